"""What MemoryLane's command line prints, and what `procmine pull` saves."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any
from zoneinfo import available_timezones

from procmine_dagster.sources.faults import Damaged, FileFault
from procmine_dagster.sources.model import Pattern, ReadOptions
from procmine_dagster.sources.reading import Reading, is_kept, no_rows

PULL_KEY = "procmine_pull"
PULL_VERSION = 1
_HOST = r"([a-z0-9-]+\.)+[a-z0-9-]+(:\d+)?|localhost(:\d+)?"
_PROGRAM = r".*\.(exe|app|bin)|zoom\.us|(com|org|net|io)\..*"


def is_timeline(document: Any) -> bool:
    return isinstance(document, dict) and (PULL_KEY in document or {"totalCount", "returnedCount"} <= document.keys())


def is_pattern_list(document: Any) -> bool:
    return isinstance(document, dict) and "observedDays" in document and isinstance(document.get("clusters"), list)


def read_patterns(document: dict[str, Any]) -> Reading:
    patterns = []
    for cluster in document["clusters"]:
        if isinstance(cluster, dict) and isinstance(runs := cluster.get("timesSeen"), int):
            name = str(cluster.get("title") or "").encode(errors="replace").decode()
            minutes = cluster.get("avgActiveMin")
            is_known = isinstance(minutes, int | float) and 0 <= minutes < 1e6
            patterns.append(Pattern(name, runs, minutes if is_known else None, ()))
    return Reading("MemoryLane command-line patterns", 2, no_rows(), patterns=patterns)


def pull_document(entries: Sequence[dict[str, str]], days: dict[date, bool], timezone: str | None) -> str:
    """The text of a saved pull. `days` says of each day whether the server gave all of its rows."""
    document = {
        PULL_KEY: PULL_VERSION,
        "timezone": timezone,
        "complete_days": [day.isoformat() for day, is_complete in days.items() if is_complete],
        "sampled_days": [day.isoformat() for day, is_complete in days.items() if not is_complete],
        "entries": entries,
    }
    return json.dumps(document, indent=1) + "\n"


def with_pull_zone(document: Any, options: ReadOptions) -> ReadOptions:
    """A pull's times are the server's local ones, so the zone that it was pulled with comes before the setting."""
    if not isinstance(document, dict) or PULL_KEY not in document:
        return options
    if document[PULL_KEY] != PULL_VERSION:
        raise FileFault("was pulled by a newer procmine. Upgrade procmine, or pull it again.")
    zone = document.get("timezone")
    if zone and str(zone) not in available_timezones():
        raise Damaged("pull")
    return replace(options, timezone=zone or options.timezone)


def describe(reading: Reading, document: Any, records: list[Any]) -> Reading:
    """Add what MemoryLane says around its rows. Any other reading is returned as it is."""
    if not is_timeline(document) and not reading.format.startswith("MemoryLane"):
        return reading
    rows = reading.rows
    # Newer builds put the site's host where the browser's name was.
    is_host = (rows["url"] == "") & rows["app"].str.fullmatch(_HOST) & ~rows["app"].str.fullmatch(_PROGRAM)
    rows["url"] = rows["url"].mask(is_host, rows["app"])
    if not is_timeline(document):
        return reading
    if PULL_KEY in document:
        try:
            complete, sampled = (
                set(map(date.fromisoformat, document[key])) for key in ("complete_days", "sampled_days")
            )
        except (KeyError, TypeError, ValueError):
            raise Damaged("pull") from None
        return replace(reading, format="MemoryLane live pull", tier=3, complete_days=complete, sampled_days=sampled)
    reading = replace(reading, format="MemoryLane command-line JSON")
    if isinstance(total := document["totalCount"], int) and total > len(records):
        reading.notes.append(f"A MemoryLane timeline holds only the newest {len(records):,} of its {total:,} rows.")
        if 0 < (oldest := rows["started_ms"][is_kept(rows)].min()) < 1e14:
            reading.sampled_days.add(datetime.fromtimestamp(oldest / 1000, UTC).date())
    return reading
