"""The least that a run can cost: the stack's imports, and empty partitioned assets with a check each, on disk.

usage: python -m benchmarks.floor ASSET_COUNT FOLDER
"""

import sys
import warnings
from pathlib import Path

import dagster as dg
import duckdb  # noqa: F401
import pandera.pandas  # noqa: F401

CLIENTS = dg.DynamicPartitionsDefinition(name="clients")


def empty(number: int) -> list[dg.AssetsDefinition]:
    @dg.asset(name=f"a{number}", deps=[f"a{number - 1}"] if number else [], partitions_def=CLIENTS)
    def asset() -> dg.MaterializeResult:
        return dg.MaterializeResult()

    @dg.asset_check(asset=asset, name="gate", blocking=True, partitions_def=CLIENTS)
    def gate() -> dg.AssetCheckResult:
        return dg.AssetCheckResult(passed=True)

    return [asset, gate]


def main(count: int, folder: Path) -> None:
    warnings.simplefilter("ignore", dg.PreviewWarning)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "dagster.yaml").write_text("telemetry:\n  enabled: false\n")
    with dg.DagsterInstance.from_config(str(folder)) as instance:
        instance.add_dynamic_partitions("clients", ["client"])
        dg.materialize(
            [part for number in range(count) for part in empty(number)],
            instance=instance,
            partition_key="client",
            run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
        )


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
