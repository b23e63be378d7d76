"""Turn whatever a stage raises into a Dagster failure that is safe to keep in run history."""

import traceback
from contextlib import suppress
from pathlib import Path

import dagster as dg
import duckdb

from procmine_dagster.engine.freshness import code_digest
from procmine_dagster.engine.warehouse import STORAGE_ERRORS
from procmine_dagster.errors import InputError, ProcmineError
from procmine_dagster.home.client import Client
from procmine_dagster.operations import messages
from procmine_dagster.orchestration.runs import EXIT_STATUS, FAULT_TAG
from procmine_dagster.orchestration.ui_wording import for_the_ui
from procmine_dagster.storage import write_files


def as_failure(error: Exception, home: Path, context: dg.AssetExecutionContext, stage: str) -> BaseException:
    """Only procmine's own messages are passed on. Another's may quote a capture, so it goes to a private file."""
    if isinstance(error, RuntimeError | duckdb.InterruptException) and str(error).endswith("Query interrupted"):
        return dg.DagsterExecutionInterruptedError()  # DuckDB swallowed it; the run was stopped, and may be repeated
    try:
        client = Client(home, context.partition_key if context.has_partition_key else "")
    except InputError as refusal:  # the UI accepts any text as a partition
        return _failure(str(refusal), refusal.exit_status)
    if isinstance(error, ProcmineError):
        if not messages.kept(client, context.run.run_id):  # the first failure is the one that is reported
            messages.keep(client, context.run.run_id, str(error))
        context.instance.add_run_tags(context.run.run_id, {FAULT_TAG: code_digest()})
        return _failure(for_the_ui(messages.without_names(client, str(error))), error.exit_status)
    return _failure(f"{stage} stopped: {private_cause(client, error)} The last report is untouched.", 1)


def private_cause(client: Client, error: Exception) -> str:
    """What can be said of an error that is not procmine's own. The rest goes to a file."""
    if isinstance(error, PermissionError):
        cause = "permission denied. Check the permissions of the client's files and folders."
    elif isinstance(error, (OSError, *STORAGE_ERRORS)):
        cause = f"{getattr(error, 'strerror', None) or 'a file could not be read or written'}. Is the disk full?"
    else:
        cause = f"an unexpected {type(error).__name__}."
    with suppress(OSError):
        details = "".join(traceback.format_exception(error)).encode(errors="replace").decode()
        write_files({client.warehouse_folder / "last-error.log": details})
    return f"{cause} Details are in warehouses/{client.name}/last-error.log."


def _failure(message: str, exit_status: int) -> dg.Failure:
    return dg.Failure(message, metadata={EXIT_STATUS: exit_status}, allow_retries=False)
