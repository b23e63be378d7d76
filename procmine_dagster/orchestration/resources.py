"""The resource that gives a run its client's warehouse."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import dagster as dg
from dagster_duckdb import DuckDBResource
from duckdb import DuckDBPyConnection
from pydantic import PrivateAttr

from procmine_dagster.home import Client
from procmine_dagster.pipeline import warehouse
from procmine_dagster.pipeline.plan import Plan


class Warehouses(dg.ConfigurableResource):
    """One DuckDB file for each client of a home. A run holds its client from its first asset to its end."""

    home: str
    _held: ExitStack = PrivateAttr(default_factory=ExitStack)
    _open: dict[str, tuple[DuckDBPyConnection, Plan]] = PrivateAttr(default_factory=dict)

    def client(self, name: str) -> Client:
        return Client(Path(self.home), name)

    def open(self, name: str) -> tuple[DuckDBPyConnection, Plan]:
        """The client's connection and plan, once any other run of that client has ended."""
        if name not in self._open:
            client = self.client(name)
            self._held.enter_context(client.lock())
            database = DuckDBResource(database=str(client.warehouse), connection_config=warehouse.CONFIG)
            connection = self._held.enter_context(closing(self._held.enter_context(database.get_connection())))
            self._open[name] = warehouse.prepare(connection, client), Plan(client)
        return self._open[name]

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["Warehouses"]:
        self._held, self._open = ExitStack(), {}
        with self._held:
            yield self
