"""Whether a warehouse's tables were built by this release's SQL and schemas, which is what `explain` evaluates."""

from functools import cache

from duckdb import DuckDBPyConnection

from procmine_dagster.engine import queries, schemas
from procmine_dagster.engine.freshness import digest
from procmine_dagster.engine.graph import Graph


def is_outdated(connection: DuckDBPyConnection, graph: Graph) -> bool:
    """False for a graph that has never been built."""
    return any(stored != _layout(graph) for stored, _ in _stored(connection, graph))


def adopt(connection: DuckDBPyConnection, graph: Graph) -> None:
    """Drop what another layout left, since its tables may no longer exist or may now mean something else."""
    stored = _stored(connection, graph)
    if stored and not is_outdated(connection, graph):
        return
    for _, tables in stored:
        for table in tables:
            connection.execute(f'drop table if exists "{table}"')
        for record in ("builds", "verdicts", "row_digests"):
            connection.execute(f"delete from {record} where list_contains(?, asset)", [tables])
    connection.execute("delete from layouts where graph = ?", [graph.name])
    connection.execute("insert into layouts values (?, ?, ?)", [graph.name, _layout(graph), list(graph.owners)])


def _stored(connection: DuckDBPyConnection, graph: Graph) -> list[tuple[str, list[str]]]:
    return connection.execute("select digest, tables from layouts where graph = ?", [graph.name]).fetchall()


@cache
def _layout(graph: Graph) -> str:
    tables = [schemas.definition(table) for stage in graph.stages.values() for table in stage.tables.values()]
    # A table looks stale when its stage has other parents than it was built with, so those count as layout too.
    reads = [sorted(stage.reads) for stage in graph.stages.values()]
    return digest(tables, reads, [queries.query(name) for name in ("macros", *graph.stages)])
