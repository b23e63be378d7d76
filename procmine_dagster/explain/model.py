"""An explanation, as data. Its text has already passed the privacy screen."""

from dataclasses import dataclass, field
from typing import Any

Key = tuple[tuple[str, Any], ...]  # names one of a person's rows in a table; empty where they have only one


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


@dataclass(frozen=True)
class CitedRow:
    id: str  # the capture's own
    day: str
    ms: int  # less any time that an earlier row already covers
    run: str | None = None
    is_clean: bool | None = None
    step: int | None = None


@dataclass(frozen=True)
class Citation:
    """The captured rows of one process, cluster or app, or of the whole capture."""

    title: str
    process: str | None
    rows: list[CitedRow]


@dataclass(frozen=True)
class Explanation:
    figure: str
    value: Any
    basis: str
    role: str
    quantities: list[Quantity]  # several where the figure is a text that quotes several
    note: str = ""
    subjects: dict[Key, str] = field(default_factory=dict)  # how a reader knows each row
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
