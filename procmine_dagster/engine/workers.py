"""Run a stage's Python step for batches of people, over the cores where that pays."""

import gc
import multiprocessing
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, wait

import loky
import pyarrow
import pyarrow.compute
from duckdb import DuckDBPyConnection

from procmine_dagster.engine.freshness import WHOLE_CLIENT, given
from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.stage import Frames, Rows, Stage, Step, Task
from procmine_dagster.engine.warehouse import AMONG_PEOPLE
from procmine_dagster.errors import InputError

Result = Mapping[str, pyarrow.Table]
Call = tuple[Step, Task, str]  # with the role that names the person in an error

MAX_WORKERS = 4
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_running: set[Executor] = set()


def run_batches(
    connection: DuckDBPyConnection, stage: Stage, plan: Plan, batches: list[list[str]]
) -> Generator[list[Result], None, None]:
    """Each batch's results, by person. They are empty for a stage that has no step."""
    step = stage.step
    if not (step and batches):
        yield from ([] for _ in batches)
        return
    inputs = given(stage, plan)
    roles = {person.key: person.role for person in plan.people} if len(inputs) > 1 else {}

    def calls(batch: list[str]) -> list[Call]:
        tables = _tables(connection, stage, step, batch, is_everyone=len(batch) == len(inputs))
        return [(step, Task(plan.client, key, inputs[key], Frames(tables[key])), roles.get(key, "")) for key in batch]

    # A daemon, such as a fleet's worker, may not start processes.
    workers = 1 if multiprocessing.current_process().daemon else min(loky.cpu_count(), MAX_WORKERS)
    if step.is_heavy and workers > 1 and sum(map(len, batches)) >= step.spread_from:
        yield from _spread(map(calls, batches), workers)
    else:
        yield from ([_call(*call) for call in calls(batch)] for batch in batches)


def _tables(
    connection: DuckDBPyConnection, stage: Stage, step: Step, people: list[str], *, is_everyone: bool
) -> dict[str, dict[str, pyarrow.Table]]:
    tables: dict[str, dict[str, pyarrow.Table]] = {person: {} for person in people}
    connection.execute("set variable people = ?", [[*people, WHOLE_CLIENT]])
    where = "" if is_everyone else f"where {AMONG_PEOPLE}"
    for table, columns in step.reads.items():
        wanted = "*" if columns == "*" else f"person, {columns}"
        rows = connection.sql(f"select {wanted} from {table} {where}").to_arrow_table()
        for person in people:
            tables[person][table] = _rows_of(person, rows) if stage.per_person else rows
    return tables


def _rows_of(person: str, rows: pyarrow.Table) -> pyarrow.Table:
    is_theirs = pyarrow.compute.is_in(rows["person"], pyarrow.array([person, WHOLE_CLIENT]))
    return rows.drop_columns("person").filter(is_theirs)


def _spread(batches: Iterable[list[Call]], workers: int) -> Iterator[list[Result]]:
    """Workers go on with the next batch while the caller stores one."""
    executor = loky.get_reusable_executor(workers, timeout=30, env=_ONE_THREAD)
    _running.add(executor)
    queued: list[list[Future[Result]]] = []
    try:
        for calls in batches:
            queued.append([executor.submit(_call, *call) for call in calls])
            if len(queued) > 1:
                yield [future.result() for future in queued[0]]
                del queued[0]
        yield [future.result() for future in queued[0]]
    finally:  # after a failure, nothing may go on working in the client's folder
        wait([future for futures in queued for future in futures if not future.cancel()])


def stop_workers() -> None:
    """Workers wait for the next stage, and meanwhile keep their memory."""
    while _running:
        _running.pop().shutdown()


def _call(step: Step, task: Task, role: str) -> Result:
    was_collecting = gc.isenabled()
    if step.is_heavy:  # it makes millions of small objects that live to its end, and scanning them costs a third
        gc.disable()
    try:
        return {table: _as_arrow(rows, task.person) for table, rows in step.run(task).items()}
    except InputError as error:
        raise InputError(f"{role}: {error}" if role else str(error)) from None
    finally:
        if was_collecting:
            gc.enable()


def _as_arrow(rows: Rows, person: str) -> pyarrow.Table:
    is_list = isinstance(rows, list)
    table = pyarrow.Table.from_pylist(rows) if is_list else pyarrow.Table.from_pandas(rows, preserve_index=False)
    if "person" in table.column_names:  # a step over the whole client may say whose each row is
        return table
    return table.append_column("person", pyarrow.repeat(person, len(table)))
