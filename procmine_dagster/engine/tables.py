"""Write a stage's tables for a batch of people, and keep a query to those people."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow
from duckdb import DuckDBPyConnection

from procmine_dagster.engine import queries, schemas
from procmine_dagster.engine.graph import Graph
from procmine_dagster.engine.stage import Stage
from procmine_dagster.engine.warehouse import AMONG_PEOPLE
from procmine_dagster.engine.workers import Result

_STORED = "warehouse.main"


def create(connection: DuckDBPyConnection, stage: Stage) -> None:
    """Empty tables, in place of any that there were."""
    connection.execute("".join(f"create or replace table {schemas.definition(s)};" for s in stage.tables.values()))


def delete(connection: DuckDBPyConnection, stage: Stage, people: list[str]) -> None:
    connection.execute("set variable people = ?", [people])
    connection.execute("".join(f"delete from {table} where {AMONG_PEOPLE};" for table in stage.tables))


def fill(connection: DuckDBPyConnection, stage: Stage, results: list[Result]) -> None:
    """Store what the step gave for each person, and then the rows of the stage's query."""
    for schema in stage.feeds.values():
        connection.execute(f"create temp table {schemas.definition(schema)}")
    for table in (name for name in (*stage.tables, *stage.feeds) if name != stage.name):
        if parts := [result[table] for result in results if len(result[table])]:
            connection.register("incoming", pyarrow.concat_tables(parts, promote_options="permissive"))
            connection.execute(
                f"insert into {'temp' if table in stage.feeds else _STORED}.{table} by name from incoming"
            )
            connection.unregister("incoming")
    connection.execute(f"insert into {_STORED}.{stage.name} by name\n{queries.query(stage.name)}")
    for table in stage.feeds:
        connection.execute(f"drop table temp.{table}")


@contextmanager
def only(connection: DuckDBPyConnection, graph: Graph, stage: Stage, people: list[str] | None) -> Iterator[None]:
    """Hide other people behind temporary views, so that a query file needs no filter of its own. None hides nobody.

    Use it inside a transaction, whose rollback removes the views after a failure.
    """
    if people is None:
        yield
        return
    read = sorted(stage.reads.union(stage.tables).intersection(graph.owners))
    views = [table for table in read if graph.owners[table].has_rows_by_person]
    connection.execute("set variable people = ?", [[*people, ""]])
    connection.execute("".join(f"create temp view {t} as from {_STORED}.{t} where {AMONG_PEOPLE};" for t in views))
    yield
    connection.execute("".join(f"drop view temp.{table};" for table in views))


def record_row_digests(connection: DuckDBPyConnection, stage: Stage) -> None:
    rows = " union all ".join(
        f"select person, '{name}' || t::varchar as text from {name} as t" for name in stage.tables
    )
    connection.execute("delete from row_digests where asset = ?", [stage.name])
    connection.execute(
        f"insert into row_digests select ?, person, md5(string_agg(text order by text)) from ({rows}) group by person",
        [stage.name],
    )
