"""ActivityWatch, whose window, away and browser buckets only make sense together, whichever files they come in."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from procmine_dagster.sources import limits
from procmine_dagster.sources.database import Database
from procmine_dagster.sources.faults import Damaged, overlong_row
from procmine_dagster.sources.intervals import cut_to, union
from procmine_dagster.sources.reading import (
    DAY_MS,
    Reading,
    collect,
    is_kept,
    make_rows,
    make_signals,
    numbers,
    set_aside,
)
from procmine_dagster.sources.times import epoch_ms, utc_ms

NAME = "ActivityWatch"
POLLING_GAP_MS = 5_000
_WINDOW, _AFK, _WEB = "currentwindow", "afkstatus", "web.tab.current"
_DATA = ["app", "title", "url", "status"]
# The name in a web bucket's id, and the programs that it can mean. The Chrome extension also runs in its relatives.
_BROWSERS = {
    "chrome": r"(google[ -])?chrom(e|ium)|brave|(ms|microsoft[ -])edge|opera|vivaldi|arc\b",
    "firefox": r"(mozilla |org\.mozilla\.)?firefox|librewolf|waterfox|zen\b|navigator",
    "edge": r"(ms|microsoft[ -])edge",
    "brave": "brave",
    "opera": "opera",
    "vivaldi": "vivaldi",
    "safari": "safari",
}
_TABS_COMPARED = 8


def is_export(document: Any) -> bool:
    if not isinstance(document, dict) or not isinstance(buckets := document.get("buckets"), dict):
        return False
    return all(isinstance(bucket, dict) for bucket in buckets.values())


def read_export(document: dict[str, Any]) -> Reading:
    cells = collect(_events(document["buckets"]), ["type", "host", "bucket", "start", "duration", *_DATA])
    started = utc_ms(cells["start"])
    rows = make_rows(cells, started, started + numbers(cells["duration"]) * 1000)
    return split_buckets(Reading("ActivityWatch JSON", 2, rows), cells)


def _events(buckets: dict[str, Any]) -> Iterator[list[str]]:
    for name, bucket in buckets.items():
        events = bucket.get("events") or []
        if not isinstance(events, list):
            raise Damaged("ActivityWatch export")
        about = [str(bucket.get("type"))[:50].strip().lower(), str(bucket.get("hostname") or "")[:200], name[:200]]
        for event in events:
            event = event if isinstance(event, dict) else {}
            yield [*about, str(event.get("timestamp")), str(event.get("duration", 0)), *_fields(event.get("data"))]


def _fields(data: Any) -> list[str]:
    values = (data.get(name) if isinstance(data, dict) else None for name in _DATA)
    fields = [value if isinstance(value, str) else "" for value in values]
    if sum(map(len, fields)) > limits.ROW_LENGTH:
        raise overlong_row(limits.ROW_LENGTH)
    return fields


def matches(database: Database) -> bool:
    return _is_python_server(database) or database.has("events", "bucketrow", "starttime", "endtime", "data")


def _is_python_server(database: Database) -> bool:
    return database.has("eventmodel", "bucket_id", "timestamp", "duration", "datastr")


def read(database: Database) -> Reading:
    about = {"type": "type", "host": "hostname"}
    if _is_python_server(database):
        buckets = database.read("bucketmodel", {"key": "key", "bucket": "id"} | about)
        columns = {"key": "bucket_id", "start": "timestamp", "duration": "duration", "data": "datastr"}
        events = database.read("eventmodel", columns)
        started = utc_ms(events["start"])
        ended = started + numbers(events["duration"]) * 1000
    else:
        buckets = database.read("buckets", {"key": "id", "bucket": "name"} | about)
        events = database.read("events", {"key": "bucketrow", "start": "starttime", "end": "endtime", "data": "data"})
        started, ended = epoch_ms(events["start"]), epoch_ms(events["end"])
    buckets = buckets.drop_duplicates("key").set_index("key").apply(lambda text: text.str.slice(0, 200))
    cells = collect(map(_parse_data, events["data"]), _DATA)
    cells = cells.join(buckets.reindex(events["key"], fill_value="").set_axis(cells.index).astype("str"))
    return split_buckets(Reading("ActivityWatch database", 1, make_rows(cells, started, ended)), cells)


def _parse_data(text: str) -> list[str]:
    try:
        return _fields(json.loads(text, strict=False))
    except (ValueError, RecursionError):
        return _fields(None)


def split_buckets(reading: Reading, cells: pd.DataFrame) -> Reading:
    """Window events are the rows. Their ids are local row numbers, which differ between copies, so they are dropped."""
    rows = reading.rows.assign(activity_id="")
    rows["host"] = rows["host"].str.lower().replace("unknown", "")
    is_active = cells["status"].str.strip().str.lower() == "not-afk" if "status" in cells else False
    kind = pd.Series(np.where(cells["type"] == _WEB, "tab", np.where(is_active, "active", "away")), index=rows.index)
    browser = cells["bucket"].str.extract(r"web-([a-z]+)", expand=False).fillna("") if "bucket" in cells else ""
    is_signal = cells["type"].isin([_AFK, _WEB])
    signals = make_signals(rows.assign(app=browser)[is_signal], kind[is_signal])
    windows = rows[cells["type"] == _WINDOW]
    windows = windows.assign(source_row=np.arange(1, len(windows) + 1), url=_host_of(windows["url"]))
    return replace(reading, rows=windows, tracker=NAME, signals=signals)


def combine(rows: pd.DataFrame, signals: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """For each computer: close the gaps that polling leaves, cut to active time, and add the front tab's host."""
    hosts = set(rows["host"]) - {""}
    if len(hosts) == 1:  # a CSV names no computer
        rows = rows.assign(host=min(hosts))
    done, notes = [], []
    for host, windows in rows.groupby("host"):
        own = signals[(signals["host"] == host) | ~signals["host"].isin(list(hosts)) | (host == "")]
        status = own[own["kind"] != "tab"]
        windows = _close_gaps(windows)
        is_watched = _is_on_days_of(windows, status)
        if (is_kept(windows) & ~is_watched).any():
            notes.append(
                "ActivityWatch's away status is missing for some or all days, so time away from the computer may "
                "count as work there."
            )
        active = union(status[status["kind"] == "active"], POLLING_GAP_MS)
        windows = pd.concat([cut_to(windows[is_watched], active), windows[~is_watched]], ignore_index=True)
        done.append(_with_hosts(windows, own[own["kind"] == "tab"]))
    return (pd.concat(done, ignore_index=True) if done else rows), notes


def _close_gaps(windows: pd.DataFrame) -> pd.DataFrame:
    """Extend each window to the next, so that one seen in a single poll gets its second. Repeats must go first."""
    order = ["started_ms", "ended_ms", "tier", "app", "title", "url", "source_row", "source_file"]
    windows = windows.sort_values(order, ascending=[True, False, *[True] * 6], ignore_index=True)
    is_repeat = windows[is_kept(windows)].duplicated(["started_ms", "app", "title"])
    set_aside(windows, is_repeat.reindex(windows.index, fill_value=False), "duplicate")
    following = windows["started_ms"][is_kept(windows)].shift(-1).reindex(windows.index)
    is_short = (following - windows["ended_ms"]).between(0, POLLING_GAP_MS)
    return windows.assign(ended_ms=windows["ended_ms"].mask(is_short, following))


def _is_on_days_of(windows: pd.DataFrame, status: pd.DataFrame) -> pd.Series:
    """Whether the away watcher ran at all on each window's day. Where it did not, silence does not mean away."""
    days = pd.DataFrame({name: status[name] // DAY_MS for name in ("started_ms", "ended_ms")})
    first, last = union(days)
    day = (windows["started_ms"] // DAY_MS).to_numpy()
    return pd.Series(np.searchsorted(first, day, "right") > np.searchsorted(last, day, "left"), index=windows.index)


def _with_hosts(windows: pd.DataFrame, tabs: pd.DataFrame) -> pd.DataFrame:
    """Give each browser window the host of the tab that shares its title, else the one it overlaps for longest."""
    best, url = np.zeros(len(windows)), windows["url"].to_numpy(object, copy=True)
    is_open = (is_kept(windows) & (windows["url"] == "")).to_numpy()
    for browser, own in tabs.groupby("app"):
        programs = _BROWSERS.get(str(browser)) or re.escape(str(browser)) or "|".join(_BROWSERS.values())
        places = np.flatnonzero(is_open & windows["app"].str.lower().str.match(f"(?:{programs})").to_numpy())
        own = own.sort_values(["started_ms", "ended_ms", "url", "title"]).drop_duplicates("started_ms", keep="last")
        starts, ends = own["started_ms"].to_numpy(), own["ended_ms"].to_numpy()
        hosts, titles = _host_of(own["url"]).to_numpy(object), own["title"].to_numpy(object)
        start, end, title = (windows[name].to_numpy()[places] for name in ("started_ms", "ended_ms", "title"))
        first = np.searchsorted(starts, start, "right") - 1
        for step in range(_TABS_COMPARED):
            tab = np.clip(first + step, 0, len(starts) - 1)
            overlap = np.minimum(end, ends[tab]) - np.maximum(start, starts[tab])
            is_named = np.array(
                [bool(name) and name in full for name, full in zip(titles[tab], title, strict=True)], bool
            )
            is_named &= overlap >= -POLLING_GAP_MS
            # A sliver of overlap is the previous tab, reported late.
            score = np.where(is_named, DAY_MS + overlap, np.where(2 * overlap >= end - start, overlap + 1, 0))
            is_better = score > best[places]
            best[places[is_better]], url[places[is_better]] = score[is_better], hosts[tab][is_better]
    return windows.assign(url=pd.Series(url, index=windows.index, dtype="str"))


def _host_of(url: pd.Series) -> pd.Series:
    """Only the host is taken: the rest of an address is where tokens and search terms are."""
    found = url.str.lower().str.extract(r"^https?://(?:[^/?#]*@)?([^/?#]+)", expand=False)
    return found.fillna("").astype("str")
