"""An explanation, as data. Its text has already passed the redactor."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

Key = tuple[tuple[str, Any], ...]  # names a row of a table: by its person in a team, then by any other columns


class Support(NamedTuple):
    """What a quantity and all its inputs rest on. It is gathered on the way up: a team's graph is slow to walk."""

    keys: frozenset[Key] = frozenset()
    cited: frozenset[Key] = frozenset()  # those of them that were measured or counted
    uses_working_days: bool = False

    @staticmethod
    def of(parts: Iterable["Support"]) -> "Support":
        keys, cited, uses_days = zip(Support(), *parts, strict=True)
        return Support(_union(keys), _union(cited), any(uses_days))


def _union(sets: Iterable[frozenset[Key]]) -> frozenset[Key]:
    """The largest set itself where it holds the others, as it mostly does."""
    largest, *others = sorted(sets, key=len, reverse=True)
    return largest if all(other is largest or other <= largest for other in others) else largest.union(*others)


@dataclass(frozen=True)
class Quantity:
    """One value on the way to a figure."""

    id: str
    name: str  # as the formula that uses it spells it
    label: str
    value: Any
    basis: str
    asset: str
    source: str  # its SQL file, or the setting or decision that gives it
    key: Key = ()
    formula: str = ""
    worked: str = ""  # the formula with its values filled in
    given: tuple[tuple[str, Any], ...] = ()  # the values that chose this case of the formula
    over: str = ""  # which rows an aggregate takes in
    members: tuple[Key, ...] = ()  # those rows, unless they are runs or captured rows
    is_measured: bool = False  # taken straight from runs or captured rows
    inputs: tuple["Quantity", ...] = field(default=(), compare=False, repr=False)
    support: Support = field(default=Support(), compare=False, repr=False)


@dataclass(frozen=True)
class CitedRow:
    id: str  # the capture's own
    day: str
    ms: int  # less any time that an earlier row already covers
    run: str | None
    is_clean: bool | None
    step: int | None
    start: str  # ISO 8601, in the person's zone
    app: str


class CitedRun(NamedTuple):
    id: str
    day: str
    ms: int
    is_clean: bool


@dataclass(frozen=True)
class Citation:
    """The captured rows of one process, cluster or app, or of the whole capture. They are read when asked for."""

    title: str
    process: str | None
    _load_rows: Callable[[], list[CitedRow]]
    _load_runs: Callable[[], tuple[list[CitedRun], int]]

    @cached_property
    def rows(self) -> list[CitedRow]:
        return self._load_rows()

    @cached_property
    def runs_and_day_count(self) -> tuple[list[CitedRun], int]:
        return self._load_runs()


@dataclass(frozen=True)
class Explanation:
    figure: str
    value: Any
    basis: str
    role: str
    quantities: list[Quantity]  # several where the figure is a text that quotes several
    subject: Callable[[Key], str]  # how a reader knows a row
    note: str = ""
    assumptions: list[str] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)
    working_days: list[str] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)


def walk(quantities: list[Quantity]) -> list[Quantity]:
    """Every quantity that these rest on, once each, depth first."""
    found: dict[str, Quantity] = {}
    waiting = quantities[::-1]
    while waiting:
        quantity = waiting.pop()
        if quantity.id not in found:
            found[quantity.id] = quantity
            waiting += quantity.inputs[::-1]
    return list(found.values())
