"""Run a job from the command line, on the home's instance, so that the run shows in the UI."""

from collections.abc import Sequence

import dagster as dg

from procmine_dagster.errors import InputError, ProcmineError
from procmine_dagster.home import Client
from procmine_dagster.orchestration.failures import EXIT_STATUS
from procmine_dagster.orchestration.instance import open_instance
from procmine_dagster.orchestration.partitions import CLIENTS_NAME
from procmine_dagster.orchestration.resources import Warehouses

_FROM_COMMAND_LINE = {"procmine/launched_by": "command line"}
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def launch(definitions: dg.Definitions, job: str, client: Client, assets: Sequence[str] | None = None) -> None:
    """Run the job, or some of its assets, for one client. A failure is raised with the message the UI shows."""
    with client.lock(), open_instance(client.home) as instance:
        _close_abandoned_runs(instance, client)
        instance.add_dynamic_partitions(CLIENTS_NAME, [client.name])
        result = definitions.resolve_job_def(job).execute_in_process(
            run_config=_QUIET,
            instance=instance,
            partition_key=client.name,
            asset_selection=[dg.AssetKey(name) for name in assets] if assets else None,
            resources={"warehouses": Warehouses(home=str(client.home))},
            tags=_FROM_COMMAND_LINE,
            raise_on_error=False,
        )
    if result.success:
        return
    for event in result.get_step_failure_events():
        if failure := event.step_failure_data.user_failure_data:
            status = failure.metadata.get(EXIT_STATUS)
            kind = InputError if status and status.value == InputError.exit_status else ProcmineError
            raise kind(failure.description)
    raise ProcmineError("The run failed before it could say why; its log is in `procmine ui`. Is the disk full?")


def _close_abandoned_runs(instance: dg.DagsterInstance, client: Client) -> None:
    """A command-line run holds the client's lock, so one still open once we hold it was killed.

    Left open, it would keep the client's queued runs waiting for ever.
    """
    open_runs = dg.RunsFilter(
        statuses=[dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED],
        tags={"dagster/partition": client.name, **_FROM_COMMAND_LINE},
    )
    for run in instance.get_runs(open_runs):
        instance.report_run_failed(run, "The command was killed before this run ended.")
