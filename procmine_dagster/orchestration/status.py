"""How each client stands, from its runs and its files."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dagster as dg

from procmine_dagster import markup
from procmine_dagster.errors import InputError
from procmine_dagster.home import inbox
from procmine_dagster.home.client import Client
from procmine_dagster.operations import attempts, messages, status
from procmine_dagster.operations.listing import list_inbox, why_ignored
from procmine_dagster.orchestration import runs
from procmine_dagster.orchestration.instance import open_instance
from procmine_dagster.orchestration.jobs import ANALYZE, JOBS, Job
from procmine_dagster.previews.report import NOT_APPLIED, NOT_REVIEWED

FAILED, WAITING = "failed", "waiting for review"
_STATES = {"QUEUED": "queued", "SUCCESS": "done", "FAILURE": FAILED, "CANCELED": "cancelled"}


@dataclass(frozen=True)
class JobStatus:
    job: Job
    state: str
    report: tuple[Path, str] | None = None  # with its headline
    run: dg.RunRecord | None = None
    reason: str = ""  # of a failure, as the run history has it
    has_changed: bool = False  # the inbox, since that run


def job_status(instance: dg.DagsterInstance, client: Client, job: Job) -> JobStatus | None:
    """None if the client has nothing for this job, and never had."""
    record, report = runs.last_run(instance, client.name, job), status.report(client, job.kind)
    try:
        change = attempts.change(client, job.kind)
    except OSError:
        change = "data"
    if change == "absent" and not report and not (record and record.dagster_run.is_failure and _is_own(record, job)):
        return None
    if not record:
        return JobStatus(job, "has no run in the history" if report else "not run yet", report)
    run = record.dagster_run
    state, reason = _STATES.get(run.status.value, "running"), ""
    if run.is_success and job is ANALYZE and run.tags.get(runs.REVIEW_TAG) == runs.WAITING:
        state = WAITING
    elif state == FAILED and runs.has_finished_op(instance, run, job):  # the run's other job failed
        state = "done"
    elif state == FAILED:
        reason, _ = runs.failure_of(instance, run.run_id, job) or ("The run was cut short.", 1)
    return JobStatus(job, state, report, record, reason, run.is_finished and change in ("data", "instructions"))


def latest_metadata(instance: dg.DagsterInstance, client: Client, asset: str) -> dict[str, Any]:
    latest = dg.AssetRecordsFilter(dg.AssetKey(asset), asset_partitions=[client.name])
    events = [record.asset_materialization for record in instance.fetch_materializations(latest, limit=1).records]
    return {name: entry.value for event in events if event for name, entry in event.metadata.items()}


def review_notes(instance: dg.DagsterInstance, client: Client, one: JobStatus) -> list[str]:
    """What the review has yet to cover, and which of its decisions had no effect."""
    page = latest_metadata(instance, client, "ledger") if one.job is ANALYZE and one.state != FAILED else {}
    return [str(page[name]) for name in (NOT_REVIEWED, NOT_APPLIED) if name in page]


def unread_files(client: Client) -> list[Path]:
    with suppress(OSError, InputError):  # its run says what is wrong
        return inbox.unread(client)
    return []


def status_lines(home: Path, wanted: Sequence[str] = ()) -> Iterator[str]:
    listing = list_inbox(home)
    names = {*listing.files, *status.analysed_clients(home)}
    if unknown := [name for name in wanted if name not in names]:
        raise InputError(f"There is no client {markup.one_line(unknown[0])} in this home. Check the name and --home.")
    if not names:
        yield f"No clients yet. Drop a capture into {home / 'inbox'}, or run `procmine analyze`."
    else:
        with open_instance(home) as instance:
            runs.close_killed_runs(instance, home)
            for name in wanted or sorted(names, key=lambda name: (name.casefold(), name)):
                yield from _client_lines(instance, Client(home, name))
    for stray in [] if wanted else sorted(listing.strays):
        yield f"Ignored in the inbox: {stray!r}. {why_ignored(home, stray)}"


def _is_own(record: dg.RunRecord, job: Job) -> bool:
    return record.dagster_run.job_name == job.name


def _client_lines(instance: dg.DagsterInstance, client: Client) -> Iterator[str]:
    found = [one for job in JOBS if (one := job_status(instance, client, job))]
    for one in found:
        when = f", {one.run.update_timestamp.astimezone():%Y-%m-%d %H:%M}" if one.run else ""
        yield f"{client.name}: {one.job.name} {one.state}{when}{'; its inbox has changed since' * one.has_changed}"
        yield from (_indented(*detail) for detail in _details(client, one))
        yield from (_indented("Review", note) for note in review_notes(instance, client, one))
    if not found:
        yield f"{client.name}: no capture or history yet"
    if unread := unread_files(client):
        yield _indented("Not read", ", ".join(path.name for path in unread))


def _details(client: Client, one: JobStatus) -> Iterator[tuple[str, str]]:
    if one.state == WAITING:
        yield "Next", "Read the triage table with `procmine decide`, or in the UI."
    if one.run and one.reason:
        yield "Reason", messages.kept(client, one.run.dagster_run.run_id) or one.reason
    if one.run or one.report:
        yield "Gates", status.gates(client, one.job.graph)
    if one.report:
        yield from zip(("Report", "Headline"), map(str, one.report), strict=True)


def _indented(label: str, text: str) -> str:
    return f"  {label + ':':<10}{markup.one_line(text)}"
