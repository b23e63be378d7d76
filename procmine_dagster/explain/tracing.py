"""Follow a cell of a table back through the SQL, down to runs, captured rows, settings and decisions."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from procmine_dagster import knowledge
from procmine_dagster.engine.stage import Stage
from procmine_dagster.errors import GateError
from procmine_dagster.explain import formulas, relations
from procmine_dagster.explain.evaluation import BRANCH, BRANCH_ROW, Evaluator, Row
from procmine_dagster.explain.model import Key, Quantity, Support
from procmine_dagster.explain.relations import Relation
from procmine_dagster.stages import ANALYSIS

_BASES = ("seen", "reasoned", "estimated")  # from strong to weak
_READ_FROM_ROWS = ("coverage", "baseline")
_JUDGED_IN_DAYS = ("working_days", "days_per_week", "deep_work_pct")


@dataclass
class Tracer:
    """For a whole client, since people share builds. It remembers what it has traced, as figures share most inputs."""

    connection: DuckDBPyConnection
    roles: Mapping[str, str]  # by person
    _traced: dict[tuple[Relation, str, int], Quantity] = field(default_factory=dict)
    _inputs: dict[tuple[Relation, str, int], Quantity] = field(default_factory=dict)
    _indexes: dict[Relation, tuple[dict[int, tuple[Key, str]], dict[Key, list[int]]]] = field(default_factory=dict)

    def key(self, person: str | None, *parts: tuple[str, Any]) -> Key:
        """A row's key names its person only where there are several."""
        return (("person", person), *parts) if person and len(self.roles) > 1 else parts

    def cell(self, table: str, expression: str, key: Key) -> Quantity:
        """A column of a stored table, or a small expression over its columns."""
        if expression.isidentifier():
            stored = relations.table(table)
            return self._input(stored, expression, self._row_at(stored, key))
        reading = relations.reading(table, expression)
        quantity = self._trace(reading, "figure", self._row_at(reading, key))
        own = label(table, expression, "as the ledger gives it")
        return replace(quantity, id=f"{quantity.id}({expression})", label=own, asset="ledger", source="ledger/")

    def rows(self, table: str) -> list[tuple[Key, Row]]:
        """A stored table, in its own order."""
        stored = relations.table(table)
        return [(self._index(stored)[0][number][0], row) for number, row in sorted(self._rows(stored).items())]

    def _input(self, relation: Relation, column: str, number: int) -> Quantity:
        """A quantity under the name that a formula knows it by."""
        if (relation, column, number) not in self._inputs:
            quantity = self._trace(relation, column, number)
            own = label(relation.stage, column, quantity.label)
            is_known_so = (quantity.name, quantity.label) == (column, own)
            self._inputs[relation, column, number] = (
                quantity if is_known_so else replace(quantity, name=column, label=own)
            )
        return self._inputs[relation, column, number]

    def _trace(self, relation: Relation, column: str, number: int) -> Quantity:
        if (relation, column, number) not in self._traced:
            find: Callable[[Relation, str, int], Quantity]
            if relation.scope:
                find = self._from_branch if relation.branches else self._computed
            else:
                find = self._stored if relation.name == relation.stage else self._handed_in
            self._traced[relation, column, number] = find(relation, column, number)
        return self._traced[relation, column, number]

    def _stored(self, table: Relation, column: str, number: int) -> Quantity:
        """What the table's query gives now must be what it holds."""
        query, key = relations.query(table.name), self._index(table)[0][number][0]
        place = self._index(table)[1][key].index(number)
        quantity = self._trace(query, column, self._row_at(query, key, place))
        if not is_same(quantity.value, self._rows(table)[number][column]):
            raise out_of_step(table.stage)
        return quantity

    def _handed_in(self, relation: Relation, column: str, number: int) -> Quantity:
        known = knowledge.load("figures")
        origin = known["origins"].get(f"{relation.name}.{column}") or known["origins"].get(relation.name)
        return self._leaf(relation, column, number, known["basis"].get(column, "estimated"), origin or relation.name)

    def _from_branch(self, union: Relation, column: str, number: int) -> Quantity:
        assert union.scope
        row = self._rows(union)[number]
        if row[BRANCH_ROW] is not None:
            branch = union.branches[row[BRANCH]]
            name = column if union.scope.expression.args.get("by_name") else branch.columns[union.columns.index(column)]
            if name in branch.columns:
                return self._trace(branch, name, row[BRANCH_ROW])
        return self._leaf(union, column, number, "reasoned", f"sql/{union.stage}.sql")

    def _leaf(self, relation: Relation, column: str, number: int, basis: str, source: str) -> Quantity:
        key, value = self._index(relation)[0][number][0], self._rows(relation)[number][column]
        named = self._named(relation, column, number)
        return Quantity(*named, value, basis, relation.stage, source, key, support=Support(frozenset([key])))

    def _computed(self, relation: Relation, column: str, number: int) -> Quantity:
        row, formula = self._rows(relation)[number], relation.formulas[column]
        case = formula.case(tuple(bool(row[test]) for test in formula.tests))
        inputs: dict[str, Quantity] = {}
        members: list[Key] = []
        for term in case.terms:
            for source, probe, names in term.reads:
                keys = self._index(source)[0]
                found = sorted({one for one in row[probe] or () if one is not None}, key=lambda one: _order(keys[one]))
                members += [keys[one][0] for one in found] if term.over else []
                inputs |= {part.id: part for one in found for name in names if (part := self._input(source, name, one))}
        given = tuple((term.column, row[term.sql]) for term in case.deciding)
        if case.is_plain_column and inputs and all(value is None for _, value in given):
            return next(iter(inputs.values()))  # merely passed on
        key, is_measured = self._index(relation)[0][number][0], any(term.is_measured for term in case.terms)
        cited = [key] * is_measured + ([] if inputs else members)
        own = Support(frozenset([key, *members]), frozenset(cited), column == "working_days")
        return Quantity(
            *self._named(relation, column, number),
            value=row[column],
            basis=self._basis(relation, column, row, inputs.values(), is_measured),
            asset=relation.stage,
            source=f"sql/{relation.stage}.sql",
            key=key,
            formula=case.text,
            worked=formulas.filled(case.working, [row[term.sql] for term in case.terms]) if case.working else "",
            given=given,
            over=next((term.over for term in reversed(case.terms) if term.over), ""),
            members=tuple(dict.fromkeys(members)),
            is_measured=is_measured,
            inputs=tuple(inputs.values()),
            support=Support.of([own, *(part.support for part in inputs.values())]),
        )

    def _basis(self, relation: Relation, column: str, row: Row, inputs: Iterable[Quantity], is_measured: bool) -> str:
        if stated := knowledge.load("figures")["basis"].get(column):
            return str(stated)
        if relation.stage in _READ_FROM_ROWS and is_measured and column not in _JUDGED_IN_DAYS:
            return self._duration_bases[row["person"]] if column.endswith("_ms") else "seen"
        bases = [quantity.basis for quantity in inputs]
        return max(["reasoned", *bases] if is_measured or not bases else bases, key=_BASES.index)

    def _named(self, relation: Relation, column: str, number: int) -> tuple[str, str, str]:
        place = relation.stage if relation.name == relation.stage else f"{relation.stage}.{relation.name}"
        return f"{place}.{column}{self._index(relation)[0][number][1]}", column, label(relation.stage, column)

    def _row_at(self, relation: Relation, key: Key, place: int = 0) -> int:
        numbers = self._index(relation)[1].get(key, [])
        if place >= len(numbers):
            raise out_of_step(relation.stage)
        return numbers[place]

    def _index(self, relation: Relation) -> tuple[dict[int, tuple[Key, str]], dict[Key, list[int]]]:
        """Each row's key and the end of its quantities' ids, and each key's rows. Few keys have more than one."""
        if relation not in self._indexes:
            numbers: dict[Key, list[int]] = defaultdict(list)
            for number, row in self._rows(relation).items():
                parts = [(name, row[name]) for name in relation.key_columns if row[name] is not None]
                numbers[self.key(row.get(relation.person_column or ""), *parts)].append(number)
            keys = {}
            for key, own in numbers.items():
                if len(own) > 1:
                    own.sort(key=lambda one: repr([self._rows(relation)[one][name] for name in relation.columns]))
                words = ", ".join(self.roles[part] if name == "person" else str(part) for name, part in key)
                for place, number in enumerate(own):
                    keys[number] = key, (f"[{words}]" if key else "") + (f"#{place + 1}" if place else "")
            self._indexes[relation] = keys, numbers
        return self._indexes[relation]

    def _rows(self, relation: Relation) -> dict[int, Row]:
        return self._evaluator.rows(relation)

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self.connection)

    @cached_property
    def _duration_bases(self) -> dict[str, str]:
        return dict(self.connection.execute("select person, duration_basis from coverage").fetchall())


@cache
def label(stage: str, column: str, otherwise: str = "") -> str:
    """The start of the column's description: in its own stage, or else in the table that it came from."""
    base, _, end = column.rpartition("_")
    if end in ("low", "high"):
        return f"{label(stage, base)}, {end}"
    own = ANALYSIS.stages[stage]
    named = _described([own], column) or knowledge.load("figures")["intermediates"].get(column) or otherwise
    return named or _described(ANALYSIS.parents[stage], column) or column.replace("_", " ")


def _described(stages: Iterable[Stage], column: str) -> str:
    schemas = (schema for stage in stages for schema in (stage.tables | stage.feeds).values())
    text = next((schema.columns[column].description for schema in schemas if column in schema.columns), "")
    start = re.split(r"[;:.](?: |$)", text or "")[0].removeprefix("The ")
    return start[:1].lower() + start[1:]


def is_same(one: Any, other: Any) -> bool:
    if formulas.is_number(one) and formulas.is_number(other):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)
    return bool(one == other)


def out_of_step(stage: str) -> GateError:
    return GateError(
        f"{stage} does not hold what sql/{stage}.sql gives now, so it cannot be explained. "
        "Analyse the client again, with --force."
    )


def _order(entry: tuple[Key, str]) -> tuple[int, str]:
    """By the end of the id, which no run changes. The shorter comes first, so step 9 is before step 10."""
    return len(entry[1]), entry[1]
