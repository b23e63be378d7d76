"""A client's tables, one person's part of them, and the redactor that their text must pass."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from procmine_dagster import markup, wording
from procmine_dagster.engine import warehouse
from procmine_dagster.engine.freshness import digest
from procmine_dagster.engine.plan import Person, Plan
from procmine_dagster.privacy import Redactor
from procmine_dagster.stages.redaction import stored_redactor

Row = dict[str, Any]


@dataclass
class View:
    connection: DuckDBPyConnection
    plan: Plan
    person: Person

    def rows(self, sql: str) -> list[Row]:
        """The query's `$1` is this person."""
        return warehouse.records(self.connection, sql, self.person.key)

    def redacted(self, text: str) -> str:
        return self._redactor.redact(markup.one_line(text))

    def money(self, value: float) -> str:
        return wording.money(value, self.currency)

    @cached_property
    def role(self) -> str:
        return self.redacted(self.person.role)

    @cached_property
    def currency(self) -> str:
        return self.rows("select currency from cost_basis where person = $1")[0]["currency"]

    @cached_property
    def _redactor(self) -> Redactor:
        return stored_redactor(self.connection, self.person.key, self.person.settings)


@dataclass
class Team:
    """Everyone of a client, even if that is one person. A run keeps it, so that each redactor is built once."""

    connection: DuckDBPyConnection
    plan: Plan

    @cached_property
    def views(self) -> list[View]:
        return [View(self.connection, self.plan, person) for person in self.plan.people]

    def rows(self, sql: str) -> list[Row]:
        return warehouse.records(self.connection, sql)

    def remembered(self, stage: str, make: Callable[[View, Any], Row], given: Mapping[str, Any]) -> list[Row]:
        """`make` for each person, or what it gave last time, if their rows of the stage and `given` are the same.

        Redacting everyone's text anew would cost a large team seconds, in a run that rebuilds one person.
        """
        execute = self.connection.execute
        execute("create table if not exists previews (asset varchar, person varchar, version varchar, content json)")
        builds = dict(execute("select person, build_id from builds where asset = ?", [stage]).fetchall())
        versions = {person: digest(builds[person], given[person]) for person in given}
        execute("delete from previews where asset = ? and version not in ?", [stage, list(versions.values())])
        stored = dict(execute("select person, content from previews where asset = ?", [stage]).fetchall())
        for view in self.views:
            if (key := view.person.key) not in stored:
                stored[key] = json.dumps(make(view, given[key]))
                execute("insert into previews values (?, ?, ?, ?)", [stage, key, versions[key], stored[key]])
        return [json.loads(stored[view.person.key]) for view in self.views]
