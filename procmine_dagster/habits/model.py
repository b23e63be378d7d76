"""What the miner finds. Positions point into the list of events that was mined."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

HabitKind = Literal["request", "conversation", "command", "sequence", "tool_sequence", "after_edit"]


class Occurrence(NamedTuple):
    """One time that a habit happened."""

    events: tuple[int, ...]
    similarity: float  # to the habit's usual form, from 0 to 1
    is_corrected: bool = False  # the next request complained about the answer


class Run(NamedTuple):
    """Commands as they were observed, with the arguments that make a template give them."""

    event: int
    arguments: tuple[str, ...]
    commands: tuple[str, ...]


@dataclass(frozen=True)
class Template:
    """Commands in which what changes has become a parameter. A step is shell text mixed with parameter numbers."""

    steps: tuple[tuple[str | int, ...], ...]
    parameters: tuple[str, ...]
    runs: tuple[Run, ...]  # a sample, with distinct arguments
    run_count: int  # how many occurrences have this shape

    def lines(self) -> list[str]:
        return ["".join(p if isinstance(p, str) else f"<{self.parameters[p]}>" for p in step) for step in self.steps]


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
    refinements: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()

    template: Template | None = None
    scheduled_by: tuple[int, ...] = ()  # the cron jobs that run any of its steps
    is_scheduled: bool = False  # cron runs all of it

    @property
    def complexity(self) -> int:
        """An estimate from 1 up: further steps, a long instruction, conditions, pasted material and tools each add."""
        extras = sum(marker in self.markers for marker in ("decision", "material", "formatting", "tone", "context"))
        return 1 + 2 * (len(self.steps) - 1) + min(len(self.elements) // 3, 4) + extras + min(len(self.tools) // 2, 2)


HABIT = TypeAdapter(Habit)
