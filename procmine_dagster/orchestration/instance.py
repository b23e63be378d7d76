"""The Dagster instance that a home holds."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import dagster as dg
from filelock import FileLock

from procmine_dagster.storage import private_folder, write_files

_CONFIG = """\
# Written by procmine when missing; your changes are kept.
telemetry:
  enabled: false
nux:
  enabled: false
# Keeps run events off the terminal. They are all stored, and shown in the UI.
python_logs:
  python_log_level: CRITICAL
# Steps print nothing, and their output is not scanned for personal details.
# Dagster offers this class under no public name.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
concurrency:
  runs:
    max_concurrent_runs: 4
    tag_concurrency_limits:
      - key: dagster/partition
        value:
          applyLimitPerUniqueValue: true
        limit: 1
run_queue:
  dequeue_interval_seconds: 1
# Ends a run that never started, or never stopped when told to. The sensor `killed_runs` ends the rest.
run_monitoring:
  enabled: true
  start_timeout_seconds: 300
  poll_interval_seconds: 60
retention:
  sensor:
    purge_after_days:
      skipped: 1
"""


def current_home() -> Path:
    """The home of a process that Dagster started, which has no --home."""
    return Path(os.environ.get("PROCMINE_HOME") or "data").resolve()


def instance_folder(home: Path) -> Path:
    """The home's DAGSTER_HOME, set up on first use."""
    folder = private_folder(home / "dagster")
    if not (folder / "dagster.yaml").exists():
        write_files({folder / "dagster.yaml": _CONFIG})
    return folder


def open_instance(home: Path) -> dg.DagsterInstance:
    folder = instance_folder(home)
    with FileLock(folder / "setup.lock"):  # two first runs must not both create its databases
        return dg.DagsterInstance.from_config(str(folder))


@contextmanager
def history_kept_open(home: Path, *names: str) -> Iterator[None]:
    """Dagster reopens its SQLite files for every event, and the last connection to close one rewrites it.

    An idle connection spares that. Nothing is found, and nothing done, where the history is in PostgreSQL.
    """
    with ExitStack() as held:
        for path in (home / "dagster" / "history" / "runs" / f"{name}.db" for name in names):
            if path.exists():
                with suppress(sqlite3.Error):
                    connection = held.enter_context(closing(sqlite3.connect(path, check_same_thread=False)))
                    connection.execute("pragma schema_version").fetchall()
        yield


class HomeInstance(dg.DagsterInstance):
    """Named by the checkout's dagster.yaml, so that `dagster dev` opens the home's instance, not a temporary one."""

    def __new__(cls, *_: Any, **__: Any) -> dg.DagsterInstance:  # type: ignore[misc]
        return open_instance(current_home())

    # Dagster asks these two of any class that is named as an instance.
    config_schema: Any = staticmethod(dict)

    @staticmethod
    def config_defaults(base_dir: str) -> Any:
        with open_instance(current_home()) as instance:
            return instance.get_ref().config_defaults(base_dir)
