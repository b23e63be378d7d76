"""One page for all clients: the asset `overview`, which a sensor keeps up to date.

It is reported outside any run, and only its latest state is kept. So no client's run holds another's name, and a purge
has one record to remove.
"""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

import dagster as dg
from filelock import FileLock
from sqlalchemy import text

from procmine_dagster import markup
from procmine_dagster.home.client import Client
from procmine_dagster.operations import status
from procmine_dagster.operations.listing import list_inbox, why_ignored
from procmine_dagster.orchestration import runs
from procmine_dagster.orchestration.instance import instance_folder
from procmine_dagster.orchestration.jobs import ANALYZE, JOBS
from procmine_dagster.orchestration.metadata import Metadata, as_metadata
from procmine_dagster.orchestration.status import (
    FAILED,
    WAITING,
    job_status,
    latest_metadata,
    review_notes,
    unread_files,
)
from procmine_dagster.previews.markdown import Entries, render
from procmine_dagster.previews.report import LAST_DAY
from procmine_dagster.privacy import Redactor
from procmine_dagster.settings import PrivacySettings
from procmine_dagster.wording import counted

OVERVIEW = dg.AssetSpec(
    "overview",
    group_name="0_overview",
    description="Every client: its headline, the age of its capture, and what waits, failed or was not taken up.",
)
_NOTHING = "nothing to read"
_URGENCY = (FAILED, WAITING, _NOTHING)
_NO_RUN = ""  # the id under which Dagster files an event that belongs to no run


@dataclass(frozen=True)
class _Line:
    client: str
    state: str
    job: str = ""
    headline: str = ""
    last_day: date | None = None
    note: str = ""


@dataclass
class Overview:
    """It remembers each client's lines until its files or runs change, so an idle refresh opens no file."""

    home: Path
    _lines: dict[str, tuple[str, list[_Line]]] = field(default_factory=dict)  # with the stamp of the client's inbox
    _runs_seen_until: datetime | None = None

    def refresh(self, instance: dg.DagsterInstance, seconds: float) -> bool:
        """Whether anything has changed. Clients that the time does not reach are left for the next refresh."""
        with _lock(self.home):
            entries = self._entries(instance, time.monotonic() + seconds)
            event = dg.AssetMaterialization(OVERVIEW.key, metadata=entries)
            latest = instance.get_latest_materialization_event(OVERVIEW.key)
            if latest and latest.asset_materialization and latest.asset_materialization.metadata == event.metadata:
                return False
            instance.report_runless_asset_event(event)
            _delete_events(instance, "id < (select max(id) from event_logs where asset_key = :key)")
        return True

    def _entries(self, instance: dg.DagsterInstance, deadline: float) -> Metadata:
        self._forget_those_with_new_runs(instance)
        listing = list_inbox(self.home)
        names = sorted({*listing.files, *status.analysed_clients(self.home)}, key=str.casefold)
        self._lines = {name: self._lines[name] for name in names if name in self._lines}
        for name in names:
            stamp = listing.stamp(name)
            if self._lines.get(name, ("",))[0] != stamp and time.monotonic() < deadline:
                self._lines[name] = stamp, list(_lines(instance, Client(self.home, name)))
        lines = [line for name in names for line in self._lines.get(name, ("", [_Line(name, "")]))[1]]
        lines.sort(key=lambda line: (*_URGENCY, line.state).index(line.state))
        states, redactor = Counter(line.state for line in lines), Redactor(PrivacySettings())
        # Brackets keep these names apart from any client's.
        entries: Entries = {
            "(all)": f"{counted(len(names), 'client')}: {states[FAILED]} failed, {states[WAITING]} waiting for review."
        }
        for stray in sorted(listing.strays):
            entries[f"(not taken up) {redactor.redact(markup.one_line(stray))}"] = why_ignored(self.home, stray)
        for name in dict.fromkeys(line.client for line in lines):
            own = self._lines[name][1] if name in self._lines else []
            entries[name] = render("overview", lines=own, today=date.today(), partition=quote(name))
        return as_metadata(entries)

    def _forget_those_with_new_runs(self, instance: dg.DagsterInstance) -> None:
        since = self._runs_seen_until
        # At the first refresh nothing is remembered, so only the time of the latest update is wanted.
        records = instance.get_run_records(
            dg.RunsFilter(updated_after=since), limit=None if since else 1, order_by="update_timestamp"
        )
        for record in records:
            self._lines.pop(record.dagster_run.tags.get(runs.CLIENT_TAG, ""), None)
        self._runs_seen_until = records[0].update_timestamp if records else since or datetime.fromtimestamp(0, UTC)


def erase(instance: Any, home: Path) -> list[Path]:
    """Call once a client's files are gone; the sensor then writes it anew. Returns the SQLite files to compact."""
    with _lock(home):
        _delete_events(instance, "true")
        with instance.event_log_storage.index_connection() as connection:
            connection.execute(text("delete from asset_keys where asset_key = :key"), {"key": OVERVIEW.key.to_string()})
    return [instance_folder(home) / "history" / "runs" / f"{name}.db" for name in (_NO_RUN, "index")]


def _lock(home: Path) -> FileLock:
    return FileLock(instance_folder(home) / "overview.lock")


def _delete_events(instance: Any, condition: str) -> None:
    """Dagster has no public way to delete an event that belongs to no run."""
    storage = instance.event_log_storage
    for connect in (lambda: storage.run_connection(_NO_RUN), storage.index_connection):
        with connect() as connection:
            delete = text(f"delete from event_logs where asset_key = :key and {condition}")
            connection.execute(delete, {"key": OVERVIEW.key.to_string()})


def _lines(instance: dg.DagsterInstance, client: Client) -> Iterator[_Line]:
    found = [one for job in JOBS if (one := job_status(instance, client, job))]
    unread = _described(unread_files(client))
    if not found:
        yield _Line(client.name, _NOTHING, note=unread or "Its folder holds no capture and no history.")
    for one in found:
        assets = ("ledger", "coverage") if one.job is ANALYZE else ()  # a run may have selected either alone
        page = {name: value for asset in assets for name, value in latest_metadata(instance, client, asset).items()}
        notes = [
            one.reason,
            *review_notes(instance, client, one),
            "Its inbox has changed since." * one.has_changed,
            unread,
        ]
        last_day = date.fromisoformat(page[LAST_DAY]) if LAST_DAY in page else None
        headline = one.report[1] if one.report else ""
        yield _Line(client.name, one.state, one.job.name, headline, last_day, " ".join(filter(None, notes)))


def _described(paths: list[Path]) -> str:
    """By kind alone, since files are often named after people."""
    if not paths:
        return ""
    kinds = sorted({path.suffix.lower() for path in paths if path.suffix[1:].isalnum() and len(path.suffix) <= 5})
    return f"Not read, as neither capture nor history: {counted(len(paths), 'file')} ({', '.join(kinds) or 'no type'})."
