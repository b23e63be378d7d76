"""The nightly schedule, and the sensors: on the inbox, for the overview, and for killed runs."""

import json
import os
import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import dagster as dg

from procmine_dagster.home.client import Client
from procmine_dagster.operations.listing import Listing, list_inbox
from procmine_dagster.operations.locks import is_in_use
from procmine_dagster.orchestration import runs
from procmine_dagster.orchestration.due import Due, due, due_for_any_reason
from procmine_dagster.orchestration.jobs import JOBS, Job
from procmine_dagster.orchestration.overview import Overview
from procmine_dagster.orchestration.partitions import CLIENTS, CLIENTS_NAME

QUIET_SECONDS = 8  # how long a client's files must stay as they are before they count as complete
_TICK_SECONDS = 30  # Dagster ends a tick at 60, so what is left after this waits for the next
_SENSOR_SECONDS = 5  # the daemon ticks no faster
_ON = dg.DefaultSensorStatus.RUNNING
_NAMES_SHOWN = 10
_COPYING, _BUSY, _UNCHANGED = "Files still being copied", "Already queued or running", "Nothing new"
_LATER = "Left for the next tick"


def quoted(client: str) -> str:
    """How a tick names a client, so that a purge can find it."""
    return f"‘{client}’"


@dataclass
class _Tick:
    """What one look at the inbox decides."""

    instance: dg.DagsterInstance
    home: Path
    listing: Listing
    due: Callable[[dg.DagsterInstance, Client, str, Sequence[Job]], list[Due]] = due
    requests: list[dg.RunRequest] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # clients, by reason

    def consider(self, names: Sequence[str], is_quiet: Callable[[str], bool], jobs: Sequence[Job] = JOBS) -> None:
        deadline = time.monotonic() + _TICK_SECONDS
        busy = {run.tags.get(runs.CLIENT_TAG) for run in runs.open_runs(self.instance)} if names else set()
        for name in names:
            client = Client(self.home, name)
            if name in busy or is_in_use(client):
                self.skipped[_BUSY].append(name)
            elif time.monotonic() > deadline:
                self.skipped[_LATER].append(name)
            elif not (found := self.due(self.instance, client, self.listing.stamp(name), jobs)):
                self.skipped[_UNCHANGED].append(name)
            elif not is_quiet(name):
                self.skipped[_COPYING].append(name)
            else:
                self.requests += [run.request() for run in found]

    @property
    def clients(self) -> list[str]:
        return list(dict.fromkeys(str(request.partition_key) for request in self.requests))

    def reasons(self) -> str:
        """A stray entry is only counted: it is not a client, so no purge would remove its name."""
        reasons = [f"{reason}: {_some(names)}." for reason, names in self.skipped.items() if names]
        if count := len(self.listing.strays):
            reasons.append(f"Entries of the inbox that are ignored: {count}. The `overview` asset says why.")
        return " ".join(reasons) or "The inbox is empty."


class _Arrivals:
    """Which clients' files the sensor has yet to deal with, and since when each has been as it is."""

    def __init__(self, home: Path) -> None:
        self.home, self._looked_at = home, time.time()
        # Only a cache: each client's record of its last run decides. It spares an idle tick from opening any file.
        self.unchanged: dict[str, str] = {}

    def look(self, seen: dict[str, float]) -> tuple[Listing, dict[str, float]]:
        """`seen` holds those times by stamp, and gains the new ones."""
        now, listing, since = time.time(), list_inbox(self.home), {}
        for name in sorted(listing.files):
            if self.unchanged.get(name) != (stamp := listing.stamp(name)):
                self.unchanged.pop(name, None)
                # A file server's clock may be wrong, but a change that is new to us came after our last look.
                since[name] = seen.setdefault(stamp, min(max(listing.changed_at(name), self._looked_at), now))
        self._looked_at = now
        return listing, since


def inbox_sensor(home: Path, jobs: Sequence[Any]) -> dg.SensorDefinition:
    arrivals = _Arrivals(home)
    unchanged = arrivals.unchanged

    @dg.sensor(name="inbox", jobs=jobs, minimum_interval_seconds=_SENSOR_SECONDS, default_status=_ON)
    def sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Runs each client whose files, settings or decisions have changed, once they are complete."""
        seen = json.loads(context.cursor or "{}")
        listing, since = arrivals.look(seen)
        wait = min(since.values(), default=0) + QUIET_SECONDS - time.time()
        if 0 < wait < _SENSOR_SECONDS:  # sooner than the next tick
            time.sleep(wait)
            listing, since = arrivals.look(seen)
        tick, now = _Tick(context.instance, home, listing), time.time()
        tick.consider(list(since), lambda name: now - since[name] >= QUIET_SECONDS)
        unchanged.update({name: listing.stamp(name) for name in tick.skipped[_UNCHANGED]})
        tick.skipped[_UNCHANGED] = [name for name in listing.files if name in unchanged]
        return dg.SensorResult(
            run_requests=tick.requests,
            dynamic_partitions_requests=[CLIENTS.build_add_request(tick.clients)] if tick.requests else None,
            skip_reason=None if tick.requests else tick.reasons(),
            cursor=json.dumps({listing.stamp(name): at for name, at in since.items() if name not in unchanged}),
        )

    return sensor


def nightly_schedule(home: Path, job: Job, definition: Any) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=f"nightly_{job.name}",
        job=definition,
        cron_schedule=os.environ.get("PROCMINE_SCHEDULE") or "0 2 * * *",
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description=f"Runs each client that is out of date: by fresh {job.kind}, an expired check or a new release.",
    )
    def schedule(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest] | dg.SkipReason:
        runs.close_killed_runs(context.instance, home)
        tick, now = _Tick(context.instance, home, list_inbox(home), due_for_any_reason), time.time()
        # Another order each night, so that a tick which runs out of time does not always miss the same clients.
        names = random.Random(date.today().toordinal()).sample(sorted(tick.listing.files), len(tick.listing.files))
        tick.consider(names, lambda name: now - tick.listing.changed_at(name) >= QUIET_SECONDS, [job])
        if not tick.requests:
            return dg.SkipReason(tick.reasons())
        context.instance.add_dynamic_partitions(CLIENTS_NAME, tick.clients)
        # A tick that launches runs cannot carry a reason. The tag names no client, since it stays with another's run.
        counts = "; ".join(f"{reason}: {len(names)}" for reason, names in tick.skipped.items())
        context.log.info(tick.reasons() if counts else "No client is skipped.")
        tag = {"other_clients_skipped": counts} if counts else {}
        return [request.with_replaced_attrs(tags={**request.tags, **tag}) for request in tick.requests]

    return schedule


def overview_sensor(home: Path) -> dg.SensorDefinition:
    overview = Overview(home)

    @dg.sensor(name="overview", minimum_interval_seconds=2 * _SENSOR_SECONDS, default_status=_ON)
    def sensor(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        """Keeps the `overview` asset up to date."""
        is_new = overview.refresh(context.instance, _TICK_SECONDS)
        return dg.SkipReason("The overview was rewritten." if is_new else "The overview is up to date.")

    return sensor


def killed_runs_sensor(home: Path) -> dg.SensorDefinition:
    @dg.sensor(name="killed_runs", minimum_interval_seconds=15, default_status=_ON)
    def sensor(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        """Ends runs whose process has died, so that their clients can run again."""
        count = runs.close_killed_runs(context.instance, home)
        return dg.SkipReason(f"Killed runs ended: {count}." if count else "No run has been killed.")

    return sensor


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(map(quoted, sorted(names)[:_NAMES_SHOWN])) + more
