"""Which columns each column is made from: read off the SQL, and off what each Python step declares that it reads."""

from collections.abc import Mapping
from functools import cache
from typing import cast

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, build_scope

from procmine_dagster.engine import queries
from procmine_dagster.engine.graph import Graph
from procmine_dagster.engine.stage import Stage

Lineage = dict[str, list[str]]  # a column, to its sources as "table.column"


def column_lineage(graph: Graph, table: str) -> Lineage:
    """The sources are columns of assets. Any other table that a Python step writes is followed to its inputs."""
    stage = graph.owners[table]
    if table != stage.name:
        return {column: _through_step(graph, stage, column) for column in stage.tables[table].columns}

    def followed(source: str) -> list[str]:
        name, column = source.split(".")
        return [source] if name in graph.assets else _through_step(graph, stage, column)

    return {
        column: sorted({found for source in sources for found in followed(source)})
        for column, sources in query_lineage(parsed(graph, table)).items()
    }


def _through_step(graph: Graph, stage: Stage, column: str) -> list[str]:
    """Whatever a step reads may go into whatever it writes, since Python cannot be traced. Keys pass as they are."""
    read = _read_by_step(graph, stage)
    same = [source for source in read if source.endswith(f".{column}")]
    if column == "person" or (same and column.endswith(("_no", "_id"))):
        return same
    return [source for source in read if not source.endswith(".person")]


@cache
def _read_by_step(graph: Graph, stage: Stage) -> list[str]:
    found: set[str] = set()
    for table, wanted in stage.step.reads.items() if stage.step else ():
        read = query_lineage(qualified(f"select {wanted} from {table}", {table: declared_columns(graph)[table]}))
        found = found.union([f"{table}.person"], *read.values())
    return sorted(found)


def parsed(graph: Graph, name: str) -> Scope:
    return qualified(queries.written_out(name), _inputs(graph, name))


def qualified(sql: str, tables: Mapping[str, list[str]]) -> Scope:
    """A query with every star spelt out and every column tied to its table."""
    schema: dict[str, object] = {table: dict.fromkeys(columns, "unknown") for table, columns in tables.items()}
    tree = sqlglot.parse_one(sql, dialect="duckdb")
    scope = build_scope(
        qualify(tree, dialect="duckdb", schema=schema, quote_identifiers=False, validate_qualify_columns=False)
    )
    assert scope is not None
    return scope


def query_of(scope: Scope) -> exp.Query:
    return cast("exp.Query", scope.expression)


@cache
def declared_columns(graph: Graph) -> dict[str, list[str]]:
    """The columns of every table of the graph."""
    return {
        name: list(schema.columns)
        for stage in graph.stages.values()
        for name, schema in (stage.tables | stage.feeds).items()
    }


def query_lineage(root: Scope) -> Lineage:
    """Each column of a query, with the columns whose values go into it."""

    @cache
    def sources(scope: Scope, name: str) -> frozenset[str]:
        names = query_of(scope).named_selects
        if name not in names:
            return frozenset()
        place = names.index(name)
        if isinstance(scope.expression, exp.SetOperation):
            is_by_name = scope.expression.args.get("by_name")
            parts = [(part, query_of(part).named_selects) for part in scope.set_operation_scopes]
            return frozenset().union(*(sources(part, name if is_by_name else own[place]) for part, own in parts))
        projection = query_of(scope).selects[place]
        windows = {window.name: window for window in scope.expression.args.get("windows") or ()}
        named = [windows[window.alias] for window in projection.find_all(exp.Window) if window.alias in windows]
        tables = {alias: source for inner in scope.subquery_scopes for alias, source in inner.sources.items()}
        found: set[str] = set()
        for column in (column for part in (projection, *named) for column in part.find_all(exp.Column)):
            source = (tables | scope.sources).get(column.table)
            if isinstance(source, exp.Table) and source.name:
                found.add(f"{source.name}.{column.name}")
            elif isinstance(source, Scope):
                found |= sources(source, column.name)
        return frozenset(found)

    return {column: sorted(sources(root, column)) for column in query_of(root).named_selects}


def _inputs(graph: Graph, name: str) -> dict[str, list[str]]:
    """The columns of each table that the query reads."""
    declared = declared_columns(graph)
    return {table: declared[table] for table in sorted(queries.tables_read(name)) if table in declared}
