"""Which runs a client is due. The sensor asks about its files; the schedule also about anything else that ages."""

from collections.abc import Sequence
from dataclasses import dataclass

import dagster as dg

from procmine_dagster.engine import warehouse
from procmine_dagster.engine.freshness import code_digest
from procmine_dagster.engine.plan import Plan
from procmine_dagster.home.client import Client
from procmine_dagster.operations import attempts, checkpoint, status
from procmine_dagster.orchestration import runs
from procmine_dagster.orchestration.jobs import ANALYZE, Job

RETRIES = 2
_INBOX_TAG = ".dagster/procmine_inbox"  # the UI hides tags with this prefix
_RETRY_TAG = "retry"


@dataclass(frozen=True)
class Due:
    job: Job
    client: Client
    stamp: str
    cause: str
    after: str  # the id of the run that it follows
    retry: int = 0
    may_be_partial: bool = False

    def request(self) -> dg.RunRequest:
        stages = _stages_to_rerun(self.client) if self.may_be_partial else None
        return dg.RunRequest(
            run_key=f"{self.job.name}-{self.stamp}-{self.after[:8] or 'first'}",
            job_name=self.job.name,
            partition_key=self.client.name,
            asset_selection=self.job.assets_of(stages) if stages else None,
            tags={_INBOX_TAG: self.stamp, "cause": self.cause} | ({_RETRY_TAG: str(self.retry)} if self.retry else {}),
        )


def due(instance: dg.DagsterInstance, client: Client, stamp: str, jobs: Sequence[Job]) -> list[Due]:
    """For a client with no open run, whose files have this stamp."""
    return [found for job in jobs if (found := _due(instance, client, stamp, job))]


def due_for_any_reason(instance: dg.DagsterInstance, client: Client, stamp: str, jobs: Sequence[Job]) -> list[Due]:
    """This opens the warehouse, which is too slow to do every few seconds."""
    return [
        found for job in jobs if (found := _due(instance, client, stamp, job) or _aged(instance, client, stamp, job))
    ]


def _aged(instance: dg.DagsterInstance, client: Client, stamp: str, job: Job) -> Due | None:
    record = runs.last_run(instance, client.name, job)
    last = record.dagster_run if record else None
    if last and last.is_failure and last.tags.get(runs.FAULT_TAG) == code_digest():
        return None  # it would fail in the same way
    cause = status.why_out_of_date(client, job.graph, job.kind)
    return Due(job, client, stamp, cause, last.run_id if last else "") if cause else None


def _due(instance: dg.DagsterInstance, client: Client, stamp: str, job: Job) -> Due | None:
    try:
        change = attempts.change(client, job.kind)
    except Exception:  # its own run will meet the same fault, and report it under its own partition
        change = "data" if job is ANALYZE else "absent"
    if change == "absent":
        return None
    record = runs.last_run(instance, client.name, job)
    last = record.dagster_run if record else None
    if change != "none" and not (last and last.tags.get(_INBOX_TAG) == stamp and not last.is_success):
        is_partial = change == "instructions" and job is ANALYZE
        cause = "settings or decisions changed" if change == "instructions" else f"{job.kind} changed"
        return Due(job, client, stamp, cause, last.run_id if last else "", may_be_partial=is_partial)
    # These files have had a run. It is repeated only if it failed for a reason other than their content.
    if not (last and last.is_failure) or runs.has_finished_op(instance, last, job):
        return None
    retry = int(tag) + 1 if (tag := last.tags.get(_RETRY_TAG, "0")).isdecimal() else 1
    if retry > RETRIES or runs.failure_of(instance, last.run_id, job):
        return None
    return Due(job, client, stamp, "last run cut short", last.run_id, retry)


def _stages_to_rerun(client: Client) -> list[str] | None:
    """Only what lies below the decisions, or None for everything."""
    try:
        with client.lock().acquire(timeout=0), warehouse.connect(client) as connection:
            stages = checkpoint.stages_to_rerun(connection, Plan(client))
    except Exception:  # a whole run will say what is wrong
        return None
    return stages if len(stages) < len(ANALYZE.graph.stages) else None
