"""What the miner finds. Positions point into the list of events that was mined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from pydantic import TypeAdapter

HabitKind = Literal["request", "conversation", "command", "sequence", "tool_sequence", "after_edit"]
LONGEST_TYPED = 50  # keys: a longer command or prompt is fetched from the history or pasted
_Item = TypeVar("_Item")


class Occurrence(NamedTuple):
    """One time that a habit happened."""

    events: tuple[int, ...]
    similarity: float  # to the habit's usual form, from 0 to 1
    is_corrected: bool = False  # the next request complained about the answer
    clause: str = ""  # where the habit is only a part of the request
    occasion: int = 0  # the same for repeats on one occasion


class Parameter(NamedTuple):
    """An argument is given with each use, and a list any number of times. A variable is withheld, and set once."""

    name: str
    role: Literal["argument", "list", "variable"] = "argument"


@dataclass(frozen=True)
class Template:
    """Commands in which what changes has become a parameter. A step is shell text mixed with parameter numbers."""

    steps: tuple[tuple[str | int, ...], ...]
    parameters: tuple[Parameter, ...]
    built_from: tuple[tuple[str, ...], ...]  # a sample of the runs that shaped it
    held_out: tuple[tuple[str, ...], ...]  # a sample of those that did not, to check it against

    def filled(self, fill: Callable[[int], str]) -> list[str]:
        return ["".join(part if isinstance(part, str) else fill(part) for part in step) for step in self.steps]

    def placeholder(self, number: int) -> str:
        name, role = self.parameters[number]
        return f"<{name}>{'...' if role == 'list' else ''}"

    def lines(self) -> list[str]:
        return self.filled(self.placeholder)

    @property
    def arguments(self) -> list[int]:
        """The parameters given with each use, in the order in which they are given: a list comes last."""
        return [n for role in ("argument", "list") for n, p in enumerate(self.parameters) if p.role == role]


@dataclass
class Habit:
    """Something repeated often enough to be more than chance."""

    kind: HabitKind
    title: str
    name: str  # the words that its id is made from
    elements: tuple[str, ...]  # what stays the same, in a form by which habits can be compared
    occurrences: list[Occurrence] = field(default_factory=list)
    id: str = ""
    constant: tuple[str, ...] = ()  # the same, as the person writes it
    variable: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()
    refinements: tuple[str, ...] = ()  # corrections that followed it more than once
    tools: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()  # what the assistant ran for it most times
    keystrokes: int = 0  # that a fix would save each time
    variants: tuple[tuple[str, int], ...] = ()  # other forms of it, with their counts, which get no place of their own

    template: Template | None = None
    scheduled_by: tuple[int, ...] = ()  # the cron jobs that run any of its steps
    is_scheduled: bool = False  # cron runs all of it

    @property
    def complexity(self) -> int:
        """An estimate from 1 up: further steps, a long instruction, conditions, pasted material and tools each add."""
        extras = sum(marker in self.markers for marker in ("decision", "material", "formatting", "tone", "context"))
        return 1 + 2 * (len(self.steps) - 1) + min(len(self.elements) // 3, 4) + extras + min(len(self.tools) // 2, 2)


HABIT = TypeAdapter(Habit)


def hold_out(items: Sequence[_Item]) -> tuple[list[_Item], list[_Item]]:
    """The occurrences that a fix is built from, and every third, which it is checked against."""
    return [item for place, item in enumerate(items) if place % 3 != 2], list(items[2::3])


def spread(items: Sequence[_Item], count: int) -> list[_Item]:
    """The first, the last, and some evenly between."""
    last = len(items) - 1
    return list(items) if last < count else [items[round(i * last / (count - 1))] for i in range(count)]
