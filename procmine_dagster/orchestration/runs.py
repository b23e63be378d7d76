"""A client's runs in Dagster's history: which are open, how the last one ended, and closing those that were killed."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from filelock import FileLock

from procmine_dagster.operations.locks import is_held
from procmine_dagster.orchestration.jobs import JOBS, Job
from procmine_dagster.storage import private_folder

CLIENT_TAG = "dagster/partition"
REVIEW_TAG = "review"
WAITING = "waiting"
DECISION_TAG = "decision"
REFUSED = "refused"
FAULT_TAG = ".dagster/procmine_fault_in"  # the release that found fault with the input; the UI hides this prefix
EXIT_STATUS = "exit_status"

_Status = dg.DagsterRunStatus
_UNDER_WAY = [_Status.NOT_STARTED, _Status.STARTING, _Status.STARTED, _Status.CANCELING]
SILENT_SECONDS = 180
_LOOK_BACK = 50


def open_runs(instance: dg.DagsterInstance, client: str | None = None) -> list[dg.DagsterRun]:
    tags = {CLIENT_TAG: client} if client else None
    return list(instance.get_runs(dg.RunsFilter(statuses=[_Status.QUEUED, *_UNDER_WAY], tags=tags)))


def last_run(instance: dg.DagsterInstance, client: str, job: Job) -> dg.RunRecord | None:
    records = instance.get_run_records(dg.RunsFilter(tags={CLIENT_TAG: client}), limit=_LOOK_BACK)
    return next((record for record in records if _answers_for(job, record.dagster_run)), None)


def _answers_for(job: Job, run: dg.DagsterRun) -> bool:
    """A refused decision says nothing of the client, and nor does a few assets' success."""
    is_refusal = run.is_failure and run.tags.get(DECISION_TAG) == REFUSED
    reaches_the_end = not run.asset_selection or dg.AssetKey(list(job.graph.stages)[-1]) in run.asset_selection
    return job.is_part_of(run) and not is_refusal and (reaches_the_end or not run.is_success)


def has_finished_op(instance: dg.DagsterInstance, run: dg.DagsterRun, job: Job) -> bool:
    finished = instance.all_logs(run.run_id, of_type=dg.DagsterEventType.STEP_SUCCESS)
    return any(entry.step_key == job.op_name for entry in finished)


def failure_of(instance: dg.DagsterInstance, run_id: str, job: Job | None = None) -> tuple[str, int] | None:
    """The message and exit status that a stage failed with. A failed run with none was cut short from outside."""
    for entry in instance.all_logs(run_id, of_type=dg.DagsterEventType.STEP_FAILURE):
        if job and entry.step_key != job.op_name and any(entry.step_key == other.op_name for other in JOBS):
            continue
        failure = entry.get_dagster_event().step_failure_data.user_failure_data
        if failure and EXIT_STATUS in failure.metadata:
            return failure.description or "", int(str(failure.metadata[EXIT_STATUS].value))
    return None


@contextmanager
def alive(home: Path, run_id: str) -> Iterator[None]:
    """Hold a lock for as long as the run's process lives, since Dagster's own launcher cannot tell when one dies."""
    path = _pulse(home, run_id)
    private_folder(path.parent)
    with FileLock(path, mode=0o600, thread_local=False):
        started = path.with_suffix(".started")  # made under the lock, so a free lock means that the run died
        started.touch()
        try:
            yield
        finally:
            _forget(home, run_id)


def close_killed_runs(instance: dg.DagsterInstance, home: Path, client: str | None = None) -> int:
    """Fail the runs whose process is gone. Left open, each would keep its client's queue waiting for ever."""
    filters = dg.RunsFilter(statuses=_UNDER_WAY, tags={CLIENT_TAG: client} if client else None)
    closed = 0
    for record in instance.get_run_records(filters):
        run_id = record.dagster_run.run_id
        # It may have ended while we looked, so its status is read again.
        if _is_dead(instance, home, record) and (run := instance.get_run_by_id(run_id)) and not run.is_finished:
            if run.status == _Status.CANCELING:
                instance.report_run_canceled(run)
            else:
                instance.report_run_failed(run, "The run's process was killed. The last report is untouched.")
            _forget(home, run_id)
            closed += 1
    return closed


def _pulse(home: Path, run_id: str) -> Path:
    return home / "dagster" / "alive" / f"{run_id}.lock"


def _forget(home: Path, run_id: str) -> None:
    for suffix in (".started", ".lock"):
        _pulse(home, run_id).with_suffix(suffix).unlink(missing_ok=True)


def _is_dead(instance: dg.DagsterInstance, home: Path, record: dg.RunRecord) -> bool:
    run = record.dagster_run
    pulse = _pulse(home, run.run_id)
    started = pulse.with_suffix(".started")
    if started.exists():
        return not is_held(pulse) and started.exists()
    if run.status == _Status.STARTING:  # it may be waiting for a worker, so it is left to Dagster's own time-out
        return False
    # The run has yet to take its lock, or has just released it. Both are brief, so after long it has died.
    latest = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
    heard_at = latest[0].timestamp if latest else record.create_timestamp.timestamp()
    return time.time() - heard_at > SILENT_SECONDS
