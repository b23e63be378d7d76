"""Each stage as a partitioned asset, with its gate as a blocking check."""

import logging
import warnings
from collections.abc import Iterator
from pathlib import Path

import dagster as dg

from procmine_dagster.errors import GateError
from procmine_dagster.orchestration.failures import as_failure
from procmine_dagster.orchestration.metadata import definition_metadata, run_metadata
from procmine_dagster.orchestration.partitions import CLIENTS
from procmine_dagster.orchestration.resources import Warehouses
from procmine_dagster.pipeline import engine, queries
from procmine_dagster.pipeline.stage import Graph, Stage

GATE = "gate"
WAITING = "Waiting for review: read the triage table, then run `procmine decide`."

Event = dg.MaterializeResult | dg.AssetCheckResult | dg.AssetObservation
progress = logging.getLogger("procmine.progress")


def assets_of(graph: Graph) -> list[dg.AssetsDefinition]:
    with warnings.catch_warnings():
        # Partitioned checks are a preview, which is why Dagster is pinned and a test covers them.
        warnings.filterwarnings("ignore", message=".*partitions_def.*", category=dg.PreviewWarning)
        return [_asset(graph, stage) for stage in graph.stages.values()]


def _asset(graph: Graph, stage: Stage) -> dg.AssetsDefinition:
    spec = dg.AssetSpec(
        stage.name,
        deps=[parent.name for parent in graph.parents[stage.name]],
        description=queries.description(stage.name),
        group_name=stage.group,
        partitions_def=CLIENTS,
        kinds={"duckdb", "python"} if stage.step else {"duckdb"},
        metadata=definition_metadata(graph, stage),
        skippable=True,
    )
    check = dg.AssetCheckSpec(
        GATE, asset=stage.name, description=stage.gate.description, blocking=True, partitions_def=CLIENTS
    )

    @dg.multi_asset(name=stage.name, specs=[spec], check_specs=[check], can_subset=True)
    def asset(context: dg.AssetExecutionContext, warehouses: Warehouses):  # type: ignore[no-untyped-def]
        try:
            yield from _execute(context, warehouses, graph, stage)
        except Exception as error:
            failure = as_failure(error, Path(warehouses.home), context.partition_key, stage.name)
        else:
            return
        raise failure  # outside the handler, or Dagster would store the original error as its context

    return asset


def _execute(context: dg.AssetExecutionContext, warehouses: Warehouses, graph: Graph, stage: Stage) -> Iterator[Event]:
    connection, plan = warehouses.open(context.partition_key)
    if stage.is_after_review and plan.is_waiting_for_review:
        context.log.info(WAITING)
        yield dg.AssetObservation(stage.name, partition=context.partition_key, metadata={"status": WAITING})
        return
    is_building = bool(context.selected_asset_keys)
    progress.info("[%2d/%d] %s", list(graph.stages).index(stage.name) + 1, len(graph.stages), stage.name)
    rebuilt = engine.build(connection, graph, stage, plan) if is_building else 0
    verdict = engine.check(connection, stage)
    if is_building:
        if verdict.is_passed and stage.publish:
            stage.publish(connection, plan)
        metadata = run_metadata(connection, graph, stage, plan) if verdict.is_passed else {}
        yield dg.MaterializeResult(asset_key=stage.name, metadata={"people_rebuilt": rebuilt, **metadata})
    if context.selected_asset_check_keys:
        yield dg.AssetCheckResult(
            asset_key=stage.name,
            check_name=GATE,
            passed=verdict.is_passed,
            description=verdict.reason or None,
            metadata={"rows_checked": verdict.rows_checked},
        )
    if not verdict.is_passed:
        raise GateError(f"The gate of {stage.name} failed. {verdict.reason}")
