"""A graph's tables as partitioned assets, with each stage's gate as a blocking check.

One op builds them all, as in Dagster's dbt integration. The engine already knows the order and what is up to date, and
an op for each stage would spend more on Dagster's bookkeeping than most stages take.
"""

import inspect
import logging
import time
import warnings
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import dagster as dg
from duckdb import DuckDBPyConnection

from procmine_dagster.engine import queries, runner
from procmine_dagster.engine.freshness import code_digest, data_version
from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.stage import Stage
from procmine_dagster.errors import ProcmineError
from procmine_dagster.home import inbox
from procmine_dagster.operations import attempts, decision_ids
from procmine_dagster.orchestration import metadata, runs
from procmine_dagster.orchestration.failures import as_failure
from procmine_dagster.orchestration.jobs import ANALYZE, Job
from procmine_dagster.orchestration.launchpad import Rebuild, Review
from procmine_dagster.orchestration.metadata import Metadata
from procmine_dagster.orchestration.partitions import CLIENTS
from procmine_dagster.orchestration.provenance import Provenance
from procmine_dagster.orchestration.resources import Warehouses
from procmine_dagster.orchestration.ui_wording import for_the_ui
from procmine_dagster.previews.view import Team

GATE = "gate"
_NOT_BUILT = "not built"  # the data version of an asset that has only a status

Event = dg.AssetMaterialization | dg.AssetCheckResult
progress = logging.getLogger("procmine.progress")


def assets_of(job: Job, documentation: dict[str, Metadata]) -> dg.AssetsDefinition:
    graph = job.graph
    specs = [
        dg.AssetSpec(
            name,
            deps=graph.inputs(name),
            description=_description(name, stage),
            group_name=stage.group,
            partitions_def=CLIENTS,
            kinds={"duckdb", "python"} if stage.step else {"duckdb"},
            metadata=documentation.get(name),
            code_version=code_digest(),
            skippable=True,
        )
        for name, stage in graph.assets.items()
    ]
    with warnings.catch_warnings():
        # Partitioned checks are a preview, which is why Dagster is pinned and a test covers them.
        warnings.filterwarnings("ignore", message=".*partitions_def.*", category=dg.PreviewWarning)
        checks = [
            dg.AssetCheckSpec(GATE, asset=name, description=stage.gate, blocking=True, partitions_def=CLIENTS)
            for name, stage in graph.stages.items()
        ]

        @dg.multi_asset(name=job.op_name, specs=specs, check_specs=checks, can_subset=True)
        def assets(context: dg.AssetExecutionContext, warehouses: Warehouses, review: Review, rebuild: Rebuild):  # type: ignore[no-untyped-def]
            execution = _Execution(context, job)
            try:
                yield from execution.events(warehouses, review, rebuild)
            except Exception as error:
                failure = as_failure(error, Path(warehouses.home), context, execution.stage)
            else:
                return
            raise failure  # outside the handler, or Dagster would store the original error as its context

    return assets


def _description(table: str, stage: Stage) -> str:
    if table == stage.name:
        return queries.description(table)
    purpose = (inspect.getdoc(inspect.getmodule(stage.step and stage.step.run)) or "").partition("\n")[0]
    return f"Written by the Python step of `{stage.name}`, whose gate covers it. That stage's job: {purpose}"


class _Execution:
    """One run's part in one graph."""

    def __init__(self, context: dg.AssetExecutionContext, job: Job) -> None:
        self.context, self.job = context, job
        self.stage, self.began = "The run", time.monotonic()  # the stage under way
        self.selected = {key.to_user_string() for key in context.selected_asset_keys}
        self.checked = {key.asset_key.to_user_string() for key in context.selected_asset_check_keys}

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(self.context.instance, self.context.partition_key)

    def events(self, warehouses: Warehouses, review: Review, rebuild: Rebuild) -> Iterator[Event]:
        graph, client = self.job.graph, warehouses.hold(self.context)
        if not inbox.entries(client, self.job.kind):
            status = f"Nothing to do: the inbox holds no {self.job.kind}."
            yield from self._unbuilt(list(graph.assets), {"status": status})
            return
        names = {graph.assets[name].name for name in self.selected}
        may_decide = self.job is ANALYZE and not self.context.run.parent_run_id  # re-executing records nothing
        try:
            refusal = review.record_releases(client) if may_decide else None
            connection = warehouses.connect(client)
            if may_decide and not refusal:
                refusal = review.record(connection, client)
        finally:
            if list(graph.stages)[-1] in names:  # the last stage needs all the others, so the whole inbox was tried
                attempts.record(client, self.job.kind)
        if rebuild.force:
            runner.forget_builds(connection, names)
        yield from self._built(connection, Plan(client), names)
        if refusal:
            # Raised last, so that the run is red and says why while the client's assets stay as they were.
            self._tag(runs.DECISION_TAG, runs.REFUSED)
            raise ProcmineError(f"Refused, and not recorded: {refusal}")

    def _built(self, connection: DuckDBPyConnection, plan: Plan, names: set[str]) -> Iterator[Event]:
        graph, team, is_waiting = self.job.graph, Team(connection, plan), False
        wanted = runner.with_upstream(connection, graph, plan, names)
        if self.job is ANALYZE:  # before any table changes, so that a refusal leaves the client as it was
            decision_ids.refuse_mistyped(connection, plan)
        for outcome in runner.outcomes(connection, graph, plan, wanted, checked=self.checked, on_start=self._start):
            stage, verdict = outcome.stage, outcome.verdict
            own = [name for name, owner in graph.assets.items() if owner is stage and stage.name in wanted]
            if verdict is None:
                is_waiting = True
                yield from self._unbuilt(own, metadata.while_waiting(team, stage.name))
                continue
            if verdict.is_passed:  # the UI would show a materialized partition in green, whatever its gate
                version = data_version(connection, stage)
                for name in own:
                    entries = metadata.of_table(team, name)
                    if name == stage.name:
                        entries["people_rebuilt"] = outcome.people_rebuilt
                        entries["seconds"] = round(time.monotonic() - self.began, 2)
                    yield self._materialized(name, version, entries)
            if stage.name in self.checked:
                yield dg.AssetCheckResult(
                    asset_key=stage.name,
                    check_name=GATE,
                    passed=verdict.is_passed,
                    description=for_the_ui(verdict.reason) or None,
                    metadata={"rows_checked": verdict.rows_checked},
                )
            if stage.name == "triage" and verdict.is_passed:  # a first analysis had no ids to compare with till now
                decision_ids.refuse_mistyped(connection, plan)
        if self.job is ANALYZE and (is_waiting or runs.REVIEW_TAG in self.context.run.tags):  # a repeat inherits tags
            self._tag(runs.REVIEW_TAG, runs.WAITING if is_waiting else "done")

    def _start(self, stage: Stage) -> None:
        self.stage, self.began = stage.name, time.monotonic()
        stages = list(self.job.graph.stages)
        progress.info("[%2d/%d] %s", stages.index(stage.name) + 1, len(stages), stage.name)

    def _unbuilt(self, names: list[str], entries: Metadata) -> Iterator[Event]:
        """Dagster fails a backfill in which an asset is skipped, and leaves its page blank. So it gets a status."""
        return (self._materialized(name, _NOT_BUILT, entries) for name in names if name in self.selected)

    def _materialized(self, name: str, version: str, entries: Metadata) -> dg.AssetMaterialization:
        tags = self.provenance.tags(version, self.job.graph.inputs(name))
        return dg.AssetMaterialization(name, metadata=entries, partition=self.context.partition_key, tags=tags)

    def _tag(self, name: str, value: str) -> None:
        self.context.instance.add_run_tags(self.context.run.run_id, {name: value})
