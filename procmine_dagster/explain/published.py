"""A client's published ledgers, once it is certain that the warehouse still stands behind them."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial

from duckdb import DuckDBPyConnection

from procmine_dagster.engine.freshness import Freshness
from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.warehouse import has_table, records
from procmine_dagster.errors import GateError, InputError
from procmine_dagster.explain.evidence import Evidence
from procmine_dagster.explain.model import Citation, Key
from procmine_dagster.explain.person import PersonExplainer
from procmine_dagster.explain.tracing import Tracer
from procmine_dagster.home.client import Client
from procmine_dagster.ledger import Ledger
from procmine_dagster.settings import Settings
from procmine_dagster.skills import slug
from procmine_dagster.stages import ANALYSIS
from procmine_dagster.stages.report.published import ledgers

_MOST_ROLES_NAMED = 12
_REMEDY = "Run the client again or, if it is waiting for review, approve it with `procmine decide`."


@dataclass
class Published:
    """`explain` and every export start from this, so it is the one check that a warehouse matches its reports."""

    connection: DuckDBPyConnection
    client: Client
    _evidence: dict[str, Evidence] = field(default_factory=dict)
    _explainers: dict[str, PersonExplainer] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not has_table(self.connection, "ledger"):
            raise InputError(
                f"{self.client.name} has no report of a capture yet. `procmine status` says whether it failed or waits "
                "for review. A figure of the habits report starts with `habits.`"
            )
        mismatch = f"The warehouse of {self.client.name} no longer matches its report"
        try:
            Freshness(self.connection, ANALYSIS).require_sound(list(ANALYSIS.stages.values()))
        except GateError:
            raise GateError(f"{mismatch}: a run has failed or stopped since. {_REMEDY}") from None
        self._reports = records(
            self.connection, "select person, role, file_name, report from ledger order by file_name"
        )
        for row in self._reports:
            # A run can be killed between its last table and its files. A report that was moved away proves nothing.
            with suppress(FileNotFoundError):
                if (self.client.reports / row["file_name"]).read_text("utf-8", "replace") != row["report"]:
                    raise GateError(f"{mismatch}: {row['file_name']} is not what it wrote. {_REMEDY}")

    @cached_property
    def roles(self) -> dict[str, str]:
        """By person. Roles that the redactor has made alike are numbered."""
        counts = Counter(row["role"] for row in self._reports)
        return {
            row["person"]: f"{row['role']} ({number})" if counts[row["role"]] > 1 else row["role"]
            for number, row in enumerate(self._reports, 1)
        }

    @cached_property
    def ledgers(self) -> dict[str, Ledger]:
        """By person."""
        return ledgers(self.connection)

    @cached_property
    def tracer(self) -> Tracer:
        return Tracer(self.connection, self.roles)

    def person(self, role: str | None) -> str:
        """A role is known as the report spells it, in any letter case, or as its file name does."""
        if role is None and len(self.roles) == 1:
            return next(iter(self.roles))
        for spell in (str.casefold, slug):
            found = [person for person, own in self.roles.items() if role and spell(own) == spell(role.strip())]
            if len(found) == 1:
                return found[0]
        names = ", ".join(list(self.roles.values())[:_MOST_ROLES_NAMED])
        more = " and others" if len(self.roles) > _MOST_ROLES_NAMED else ""
        problem = "has no person with that role" if role else "has a ledger for each person"
        team = " The roll-up's figures begin with `team.`." if role is None else ""
        raise InputError(f"{self.client.name} {problem}. Give --role as one of: {names}{more}.{team}")

    def settings(self, person: str) -> Settings:
        """For the redactor and the zone. Every figure comes from the warehouse, whatever the inbox holds now."""
        return self._own_settings.get(person) or self.plan.settings()

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.client)

    def evidence(self, person: str) -> Evidence:
        if person not in self._evidence:
            ledger = self.ledgers[person].model_dump(mode="json")
            suffix = f", {self.roles[person]}" if len(self.roles) > 1 else ""
            self._evidence[person] = Evidence(self.connection, person, ledger, partial(self.settings, person), suffix)
        return self._evidence[person]

    def explainer(self, role: str | None = None) -> PersonExplainer:
        return self.explainer_of(self.person(role))

    def explainer_of(self, person: str) -> PersonExplainer:
        if person not in self._explainers:
            self._explainers[person] = PersonExplainer(self.evidence(person), self.tracer, self.subject)
        return self._explainers[person]

    def subject(self, key: Key) -> str:
        """What a reader knows a row by."""
        person, own = self._split(key)
        match dict(own):
            case {"level": "process", "process_id": process_id}:
                name = next(one.name for one in self.ledgers[person].processes if one.id == process_id)
                return f"{name} ({process_id}), for all who do it"
            case {"level": "person"}:
                return self.roles[person]
            case {"level": _, **line}:
                group = line.get("function") or line.get("department") or line.get("app")
                return self.evidence(person).redacted(group) if group else f"all paid in {line.get('currency')}"
        return self.roles[person] if key and not own else self.evidence(person).subject(own)

    def cite(self, key: Key) -> Citation:
        person, own = self._split(key)
        return self.evidence(person).cite(own)

    def _split(self, key: Key) -> tuple[str, Key]:
        return (key[0][1], key[1:]) if key and key[0][0] == "person" else (next(iter(self.roles)), key)

    @cached_property
    def _own_settings(self) -> dict[str, Settings]:
        with suppress(InputError):  # the captures may have left the inbox since; the client's settings then serve
            return {person.key: person.settings for person in self.plan.people}
        return {}
