"""Build a stage's table for the people whose inputs changed, and run its gate."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from typing import Any

import pyarrow
from duckdb import DuckDBPyConnection

from procmine_dagster.engine import gates, layout, tables, warehouse
from procmine_dagster.engine.freshness import Freshness, record_builds
from procmine_dagster.engine.graph import Graph
from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.stage import Stage
from procmine_dagster.engine.warehouse import AMONG_PEOPLE
from procmine_dagster.engine.workers import run_batches, stop_workers
from procmine_dagster.errors import GateError

# People are built in batches, each in one transaction: memory stays flat and a killed run keeps what it finished.
BATCH_SIZE = 10
BATCH_ROWS = 250_000  # for a stage with no heavy step, whose every batch costs the planning of its query


def _build(
    connection: DuckDBPyConnection, graph: Graph, stage: Stage, plan: Plan, sound: Collection[str]
) -> tuple[list[str], bool]:
    """Bring one table up to date. Returns who was rebuilt, and whether the others' rows have passed the gate.

    The stages in `sound` were built and checked earlier in this run.
    """
    unproven = [ancestor for ancestor in graph.ancestors(stage) if ancestor.name not in sound]
    freshness = Freshness(connection, graph, [stage, *unproven])
    freshness.require_sound(unproven, plan)
    wanted = freshness.wanted(stage, plan)
    stale = freshness.stale_people(stage, plan)
    is_first = not graph.parents[stage.name]
    if (stage.is_volatile and stage.is_volatile(plan)) or (is_first and layout.is_outdated(connection, graph)):
        stale = list(dict.fromkeys([*wanted, *stale]))
    people = [person for person in stale if person in wanted]
    is_whole = len(people) == len(wanted)
    if not is_whole and (gone := [person for person in stale if person not in wanted]):
        with _transaction(connection):
            _forget(connection, stage, gone)
    size = _batch_size(connection, stage, len(wanted)) if len(people) > 1 else 1
    batches = [people[start : start + size] for start in range(0, len(people), size)]
    with closing(run_batches(connection, stage, plan, batches)) as outputs:
        for batch, results in zip(batches, outputs, strict=True):
            with _transaction(connection):
                if is_first and batch is batches[0]:  # only now, so an unreadable capture costs no stored table
                    layout.adopt(connection, graph)
                if batch is batches[0] or not is_whole:
                    _forget(connection, stage, None if is_whole else batch)
                with tables.only(connection, graph, stage, None if len(batch) == len(wanted) else batch):
                    tables.fill(connection, stage, results)
                record_builds(connection, stage, {person: wanted[person] for person in batch})
                if stage.is_split_by_person:
                    tables.record_row_digests(connection, stage)
            pyarrow.default_memory_pool().release_unused()
    return people, not is_whole and freshness.verdicts.get(stage.name, (False,))[0]


def _batch_size(connection: DuckDBPyConnection, stage: Stage, team_size: int) -> int:
    if stage.step and stage.step.is_heavy:
        return BATCH_SIZE
    largest = "select max(estimated_size) from duckdb_tables() where table_name in ?"
    [(rows,)] = connection.execute(largest, [list(stage.reads)]).fetchall()
    return max(1, BATCH_ROWS * team_size // (rows or 1))


def check(
    connection: DuckDBPyConnection, stage: Stage, among: AbstractContextManager[None] | None = None
) -> gates.Verdict:
    """Run the gate, on the people that `among` leaves in view, and store its verdict, which holds it across runs."""
    if not warehouse.has_table(connection, stage.name):
        raise GateError(f"{stage.name} has not been built for this client. Materialize it first.")
    with _transaction(connection):
        with among or nullcontext():
            verdict = gates.verdict(connection, stage)
        connection.execute("delete from verdicts where asset = ?", [stage.name])
        connection.execute("insert into verdicts values (?, ?, ?)", [stage.name, verdict.is_passed, verdict.reason])
        if not verdict.is_passed:  # so that the next run rebuilds the table instead of trusting it
            connection.execute("delete from builds where asset = ?", [stage.name])
    return verdict


@dataclass(frozen=True)
class Outcome:
    stage: Stage
    verdict: gates.Verdict | None  # None while the client waits for review
    people_rebuilt: int = 0


def outcomes(
    connection: DuckDBPyConnection,
    graph: Graph,
    plan: Plan,
    names: Collection[str] | None = None,
    *,
    checked: Collection[str] = (),
    may_wait: bool = True,
    is_trial: bool = False,
    on_start: Callable[[Stage], None] = lambda _: None,
) -> Iterator[Outcome]:
    """Build, check and publish the named stages in turn, and run the gates of the `checked` ones too.

    A failed gate is yielded before it is raised, so that its verdict can be shown. A trial publishes nothing.
    """
    names = graph.stages if names is None else names
    checkpoint = graph.checkpoint
    if checkpoint:
        checkpoint.keep_approval(connection, plan, is_outdated=layout.is_outdated(connection, graph))
    is_waiting = cache(lambda: checkpoint and checkpoint.is_waiting(connection, plan) and may_wait)
    sound: set[str] = set()
    for stage in (stage for name, stage in graph.stages.items() if name in names or name in checked):
        on_start(stage)
        if stage.publish:  # it holds a whole team's reports at once
            stop_workers()
        if stage.is_after_review and is_waiting():
            yield Outcome(stage, None)
            continue
        rebuilt, is_rest_sound = _build(connection, graph, stage, plan, sound) if stage.name in names else ([], False)
        unchecked = rebuilt if rebuilt and is_rest_sound else None
        verdict = check(connection, stage, tables.only(connection, graph, stage, unchecked))
        if verdict.is_passed and stage.publish and stage.name in names and not is_trial:
            stage.publish(connection, plan)
        yield Outcome(stage, verdict, len(rebuilt))
        if not verdict.is_passed:
            raise GateError(f"The gate of {stage.name} failed. {verdict.reason}")
        if stage.name in names:
            sound.add(stage.name)


def run(
    connection: DuckDBPyConnection, graph: Graph, plan: Plan, names: Collection[str] | None = None, **options: Any
) -> None:
    """`outcomes`, for a caller that needs none of them."""
    list(outcomes(connection, graph, plan, names, **options))


def with_upstream(connection: DuckDBPyConnection, graph: Graph, plan: Plan, names: Collection[str]) -> set[str]:
    """The stages, and whatever they rest on that is out of date. A failed gate stays so until its inputs change."""
    stages = [graph.stages[name] for name in names]
    above = {ancestor.name for stage in stages for ancestor in graph.ancestors(stage)}
    if any(stage.is_after_review for stage in stages):  # whether they may run depends on the whole triage table
        above |= {name for name, stage in graph.stages.items() if not stage.is_after_review}
    if above <= set(names):
        return set(names)
    freshness = Freshness(connection, graph)
    stale = above.intersection(freshness.out_of_date(plan, above))
    failed = {name for name, (is_passed, _) in freshness.verdicts.items() if not is_passed}
    return {*names, *(n for n in stale if n not in failed or any(p.name in stale for p in graph.parents[n]))}


def forget_builds(connection: DuckDBPyConnection, names: Collection[str] | None = None) -> None:
    """Make the next run rebuild these tables, or all."""
    among = None if names is None else list(names)
    connection.execute("update builds set inputs = '' where coalesce(asset in ?::varchar[], true)", [among])


@contextmanager
def _transaction(connection: DuckDBPyConnection) -> Iterator[None]:
    connection.execute("begin")
    try:
        yield
    except BaseException:
        connection.execute("rollback")
        raise
    connection.execute("commit")


def _forget(connection: DuckDBPyConnection, stage: Stage, people: list[str] | None) -> None:
    """Remove these people's rows, or with None make the tables anew, and take back the verdict."""
    if people is None:
        tables.create(connection, stage)
    else:
        tables.delete(connection, stage, people)
    among = "" if people is None else f"and {AMONG_PEOPLE}"
    connection.execute(f"delete from builds where asset = ? {among}", [stage.name])
    connection.execute("delete from verdicts where asset = ?", [stage.name])
