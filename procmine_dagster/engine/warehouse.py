"""A client's DuckDB file: opening it, and its format version."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from procmine_dagster.engine import queries
from procmine_dagster.errors import InputError, ProcmineError
from procmine_dagster.home.client import Client

CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "memory_limit": "450MB",  # a larger query spills to the client's private folder
    "threads": min(os.cpu_count() or 1, 4),  # each needs its share of that memory
}
STORAGE_ERRORS = (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException)
AMONG_PEOPLE = "person in (select unnest(getvariable('people')))"

# Each script takes a warehouse from one format version to the next, and the first makes a new one. They cover only the
# engine's own records: the stages' tables are rebuilt from the captures whenever their layout changes.
_MIGRATIONS = (
    """
    create table warehouse_format as select 0 as version;
    create table builds (asset varchar, person varchar, inputs varchar, upstream varchar, build_id varchar);
    create table verdicts (asset varchar, is_passed boolean, reason varchar);
    """,
    """
    create table layouts as
    select if(table_name like 'habit_%', 'histories', 'captures') as graph, '' as digest, list(table_name) as tables
    from duckdb_tables() where table_name not in ('warehouse_format', 'builds', 'verdicts', 'layouts') group by graph;
    create table row_digests (asset varchar, person varchar, digest varchar);
    alter table builds add column code varchar;
    """,
)
FORMAT_VERSION = len(_MIGRATIONS)


def prepare(connection: DuckDBPyConnection, client: Client) -> DuckDBPyConnection:
    """Make a fresh connection ready for the queries in sql/."""
    client.warehouse.chmod(0o600)
    version = 0
    if has_table(connection, "warehouse_format"):
        [(version,)] = connection.execute("select version from warehouse_format").fetchall()
    if version > FORMAT_VERSION:
        raise InputError(
            f"The warehouse of {client.name} has format version {version}, and this procmine reads up to "
            f"{FORMAT_VERSION}. Upgrade procmine."
        )
    if scripts := "".join(_MIGRATIONS[version:]):
        connection.execute(f"begin; {scripts} update warehouse_format set version = {FORMAT_VERSION}; commit;")
    connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")
    connection.execute(queries.query("macros"))
    return connection


@contextmanager
def connect(client: Client, *, create: bool = False) -> Iterator[DuckDBPyConnection]:
    """Open the warehouse outside a Dagster run, waiting for any run of the client to end."""
    if not (create or client.warehouse.exists()):
        raise InputError(f"There is no analysis of {client.name} in this home. Check the name and --home.")
    try:
        with client.lock(), closing(duckdb.connect(client.warehouse, config=CONFIG)) as connection:
            yield prepare(connection, client)
    except STORAGE_ERRORS as error:
        raise ProcmineError(
            f"The warehouse of {client.name} could not be read or written. Check that the disk is not full and that no "
            f"other program has {client.warehouse} open. If it is damaged, delete it and analyze again."
        ) from error


def has_table(connection: DuckDBPyConnection, name: str) -> bool:
    found = connection.execute("select 1 from duckdb_tables() where table_name = ? and not temporary", [name])
    return bool(found.fetchall())


def records(connection: DuckDBPyConnection, sql: str, *parameters: Any) -> list[dict[str, Any]]:
    """A query's rows as dictionaries."""
    result = connection.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
