"""Turn whatever a stage raises into a Dagster failure that is safe to keep in run history."""

import traceback
from contextlib import suppress
from pathlib import Path

import dagster as dg
import duckdb

from procmine_dagster.errors import ProcmineError
from procmine_dagster.home import Client, write_files
from procmine_dagster.privacy import Screen
from procmine_dagster.settings import PrivacySettings

EXIT_STATUS = "exit_status"


def as_failure(error: Exception, home: Path, client_name: str, stage: str) -> dg.Failure:
    """Only procmine's own messages are passed on. Another's may quote a capture, so it goes to a private file."""
    if isinstance(error, ProcmineError):
        return _failure(Screen(PrivacySettings()).redact(str(error)), error.exit_status)
    if isinstance(error, OSError | duckdb.IOException | duckdb.TransactionException | duckdb.FatalException):
        cause = f"{getattr(error, 'strerror', None) or 'a file could not be read or written'}. Is the disk full?"
    else:
        cause = f"an unexpected {type(error).__name__}."
    with suppress(OSError):
        log = Client(home, client_name).warehouse_folder / "last-error.log"
        write_files({log: "".join(traceback.format_exception(error))})
    where = f"warehouses/{client_name}/last-error.log"
    return _failure(f"{stage} stopped: {cause} The last report is untouched. Details are in {where}.", 1)


def _failure(message: str, exit_status: int) -> dg.Failure:
    return dg.Failure(message, metadata={EXIT_STATUS: exit_status}, allow_retries=False)
