"""What every export starts from: the published ledgers, narrowed to the people and processes that were asked for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from procmine_dagster import markup
from procmine_dagster.engine import queries, warehouse
from procmine_dagster.engine.freshness import Freshness
from procmine_dagster.errors import GateError, InputError
from procmine_dagster.explain.published import Published
from procmine_dagster.home import inbox
from procmine_dagster.home.client import Client
from procmine_dagster.ledger import Ledger
from procmine_dagster.ledger.model import Process
from procmine_dagster.privacy import Redactor
from procmine_dagster.skills import NAME_LIMIT, slug
from procmine_dagster.stages import ANALYSIS

_STEP_COUNTS = ("is_on_path", "runs_seen", "runs_without", "revisits")


@dataclass(frozen=True)
class Person:
    key: str
    role: str  # as their report words it, and unique within the client
    ledger: Ledger


@dataclass(frozen=True)
class Subject:
    """One listed process of one person."""

    person: Person
    process: Process
    slug: str  # unique within the client, and the same whatever else is exported


@dataclass(frozen=True)
class Step:
    step_no: int  # the warehouse's number, which can have gaps; a reader sees the position
    name: str  # unique within the process, since mining tools merge activities of one name
    app: str
    minutes: float
    is_on_path: bool
    runs_seen: int
    runs_without: int
    revisits: int


class Analysis:
    """A client's analysis, as long as the warehouse still holds exactly what the reports were written from."""

    def __init__(self, connection: DuckDBPyConnection, client: Client, role: str | None, process: str | None) -> None:
        self.connection, self.client, self.published = connection, client, Published(connection, client)
        roles, ledgers = self.published.roles, self.published.ledgers
        everyone = [Person(key, roles[key], ledgers[key]) for key in sorted(roles, key=roles.__getitem__)]
        self.people = [person for person in everyone if role is None or person.key == self.published.person(role)]
        listed = [subject for subject in _subjects(everyone) if subject.person in self.people]
        self.subjects = [s for s in listed if process is None or _is_named(process, s.process.id, s.process.name)]
        if process is not None and not self.subjects:
            choices = _choices(f"{s.process.id} ({s.process.name})" for s in listed)
            raise InputError(f"No listed process has that id or name. The report lists: {choices or 'none'}.")
        self.is_team, self.is_one_process = len(everyone) > 1, process is not None

    def require_current(self) -> None:
        """Refuse if the inbox holds something that the report does not reflect. An emptied inbox holds nothing."""
        plan = self.published.plan
        if inbox.entries(self.client, "captures") and Freshness(self.connection, ANALYSIS).has_new_inputs(plan):
            raise GateError(
                f"The analysis of {self.client.name} is out of date: its captures, settings, decisions or connector "
                "checks have changed since. Analyse it again, then export."
            )

    def redactor(self, person: str) -> Redactor:
        return self.published.evidence(person).redactor

    def records(self, query: str) -> list[dict[str, Any]]:
        return warehouse.records(self.connection, queries.query(f"reports/{query}"))

    def steps(self, subject: Subject) -> list[Step]:
        """The ledger words only a detailed process's steps. Those of any other are redacted here."""
        rows = self._step_rows[subject.person.key, subject.process.id]
        if subject.process.steps:
            words = [(step.action, step.app) for step in subject.process.steps]
        else:
            redact = self.redactor(subject.person.key).redact
            words = [(redact(markup.one_line(row["action"])), redact(markup.one_line(row["app"]))) for row in rows]
        return [
            Step(row["step_no"], name, app, row["time_min"], *(row[key] for key in _STEP_COUNTS))
            for row, name, (_, app) in zip(rows, _numbered([action for action, _ in words]), words, strict=True)
        ]

    @cached_property
    def _step_rows(self) -> dict[tuple[str, str], list[dict[str, Any]]]:
        found: dict[tuple[str, str], list[dict[str, Any]]] = {}
        for row in self.records("process_steps"):
            found.setdefault((row["person"], row["process_id"]), []).append(row)
        return found


def _subjects(people: list[Person]) -> Iterator[Subject]:
    taken: set[str] = set()
    for person in people:
        prefix = f"{slug(person.role, 24)}-" if len(people) > 1 else ""
        for process in person.ledger.processes:
            name = stem = prefix + slug(process.name, NAME_LIMIT - len(prefix) - 4)
            number = 1
            while name in taken:
                number += 1
                name = f"{stem}-{number}"
            taken.add(name)
            yield Subject(person, process, name)


def _numbered(names: list[str]) -> list[str]:
    """The names, with its position after each that is not the only one of its kind."""
    counts = Counter(names)
    return [f"{name} ({number})" if counts[name] > 1 else name for number, name in enumerate(names, 1)]


def _is_named(wanted: str, *names: str) -> bool:
    """By the name in any letter case, or as file names spell it."""
    return any(wanted.strip().casefold() in (name.casefold(), slug(name)) for name in names)


def _choices(names: Iterable[str], limit: int = 12) -> str:
    distinct = list(dict.fromkeys(names))
    return "; ".join(distinct[:limit]) + ("; and more" if len(distinct) > limit else "")
