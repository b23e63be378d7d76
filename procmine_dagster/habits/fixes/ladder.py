"""The ladder of fixes, cheapest first, and the kinds of work that are never built."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from procmine_dagster import knowledge
from procmine_dagster.habits.model import Habit
from procmine_dagster.privacy import PSEUDONYM

FixType = Literal["rule", "script", "hook", "skill", "scheduled_agent", "mcp_server", "redesign"]
REDESIGN_VARIANCE = 4


class Rung(NamedTuple):
    label: str
    build_time: str  # a planning estimate for building it by hand


RUNGS: dict[FixType, Rung] = {
    "rule": Rung("Standing rule", "5 minutes"),
    "script": Rung("Shell script", "15 minutes"),
    "hook": Rung("Hook", "30 minutes"),
    "skill": Rung("Skill", "1 hour"),
    "scheduled_agent": Rung("Scheduled agent", "2 hours"),
    "mcp_server": Rung("MCP server", "half a day to connect an existing one"),
    "redesign": Rung("Redesign before automating", "not estimated"),
}


class Choice(NamedTuple):
    fix_type: FixType
    reason: str
    passed_over: tuple[tuple[FixType, str], ...] = ()  # each cheaper rung, and why it does not fit


def choose(habit: Habit, variance: int, cadence: str | None) -> Choice:
    """Climb until a rung covers the habit."""
    if variance >= REDESIGN_VARIANCE:
        return Choice("redesign", "It is done too differently each time for any fix to fit. Settle on one way first.")
    markers = set(habit.markers)
    is_standing = markers & {"guidance", "context", "aside", "correction"} and not markers & {"task", "material"}
    is_fetched = {"service", "material"} <= markers
    # A request about "it" or "the attached" needs something from the person each time.
    is_clockwork = cadence is not None and not habit.variable and "reference" not in markers
    ladder: list[tuple[FixType, bool, str, str]] = [
        (
            "rule",
            habit.kind == "request" and bool(is_standing),
            "It tells the assistant how to behave or what to assume, which needs saying only once.",
            "This is work to be done, and a rule only guides how work is done.",
        ),
        (
            "script",
            habit.template is not None and habit.kind != "after_edit",
            "The same commands run each time, and at most their arguments change.",
            "Someone would have to start it after every edit."
            if habit.template
            else "It needs an assistant's judgment or tools.",
        ),
        ("hook", habit.kind == "after_edit", "The same check follows an edit.", "No tool event sets it off."),
        (
            "skill",
            not is_fetched and not is_clockwork,
            "The same task comes back and needs judgment each time.",
            "The material would still be pasted in by hand."
            if is_fetched
            else "Someone would have to start it on time.",
        ),
        (
            "scheduled_agent",
            not is_fetched,
            f"It is asked for {cadence} and never changes, so it can start by itself.",
            "It cannot reach the service that holds the material.",
        ),
        ("mcp_server", True, "Material is pasted in from a service that the assistant could read itself.", ""),
    ]
    place = next(place for place, (_, fits, _, _) in enumerate(ladder) if fits)
    return Choice(ladder[place][0], ladder[place][2], tuple((rung, why_not) for rung, _, _, why_not in ladder[:place]))


def risks_of(habit: Habit, quotes: Iterable[str]) -> tuple[str, ...]:
    """Which of money, posting, deleting and messaging the habit touches. Arguments count: a message may hide in one."""
    if habit.template:
        return risks(_unquoted(habit), "in_commands")
    found = {*risks([*habit.steps, *quotes], "in_words"), *risks([t for t in habit.tools if "__" in t], "in_commands")}
    return tuple(sorted(found | set(risks(habit.steps, "in_commands") if habit.kind == "tool_sequence" else ())))


def _unquoted(habit: Habit) -> list[str]:
    """The observed commands without their commit messages, which describe work and do none."""
    commands = [command for run in habit.template.runs for command in run.commands] if habit.template else []
    return [re.sub(r"""(\bcommit\b.*?\s-\w*m\s*)(?:"[^"]*"|'[^']*'|\S+)""", r"\1", command) for command in commands]


def risks(texts: Iterable[str], table: Literal["in_commands", "in_words"]) -> tuple[str, ...]:
    text = PSEUDONYM.sub(" ", "\n".join(texts)).replace("_", " ")
    patterns = knowledge.load("habit_risks")[table]
    flags = re.IGNORECASE | re.VERBOSE | re.MULTILINE
    return tuple(sorted(name for name, pattern in patterns.items() if re.search(pattern, text, flags)))
