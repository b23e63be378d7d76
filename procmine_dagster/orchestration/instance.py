"""The Dagster instance that a home holds."""

from pathlib import Path

import dagster as dg

from procmine_dagster.home import private_folder, write_files

_CONFIG = """\
# Written by procmine when missing; your changes are kept.
telemetry:
  enabled: false
nux:
  enabled: false
# Steps print nothing, and their output is not scanned for personal details.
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
"""


def instance_folder(home: Path) -> Path:
    """The home's DAGSTER_HOME, set up on first use."""
    folder = private_folder(home / "dagster")
    if not (folder / "dagster.yaml").exists():
        write_files({folder / "dagster.yaml": _CONFIG})
    return folder


def open_instance(home: Path) -> dg.DagsterInstance:
    from filelock import FileLock

    folder = instance_folder(home)
    with FileLock(folder / "setup.lock"):  # two first runs must not both create its databases
        return dg.DagsterInstance.from_config(str(folder))
