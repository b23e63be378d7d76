"""Find the habits, and each occurrence of them."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import pandas as pd

from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.habits.mining.miner import mine
from procmine_dagster.habits.model import HABIT, Habit
from procmine_dagster.habits.sources import Event
from procmine_dagster.settings.habits import HabitSettings

_EVENT_COLUMNS = "event_no, file, line, source, kind, session_no, at_seconds, day, seconds, tool, text"

HABIT_OCCURRENCES = table(
    "habit_occurrences",
    habit_id=column("varchar", "The habit's id, made of its own words."),
    occurrence_no=column("bigint", "The occurrence's number within its habit, from 1."),
    event_nos=column("bigint[]", "The entries that make it up."),
    event_no=column("bigint", "An entry of the occurrence; in habit_occurrences, its first."),
    source=column("varchar", "The program that recorded it, such as zsh or codex."),
    session_no=column("bigint", "A number for its conversation, shell session or history file."),
    day=column("date", "The day, in the client's zone; null if unknown."),
    seconds=column("double", "From its first command to its last, or the wait for its answer; null if unknown."),
    similarity=column("double", "Its likeness to the habit's usual form, from 0 to 1."),
    is_corrected=column("boolean", "Whether the next request complained about the answer."),
    clause=column("varchar", "The part of the request that is the habit; empty where the whole is."),
    occasion_no=column("bigint", "The occasion that it fell on, from 1; repeats on one share it."),
)

HABIT_FORMS = table(
    "habit_forms",
    habit_id=column("varchar", "The habit's id, made of its own words."),
    kind=column("varchar", "request, conversation, command, sequence, tool_sequence or after_edit."),
    is_scheduled=column("boolean", "Whether cron already runs all of it."),
    complexity=column("bigint", "An estimate from its steps, length and tools, from 1 up."),
    keystrokes=column("bigint", "The keys that a fix would save each time."),
    step_count=column("bigint", "Its commands, calls or turns."),
    detail=column("varchar", "Its wording, steps and template, as JSON."),
)

HABIT_MEMBERS = table(
    "habit_members",
    habit_id=column("varchar", "The habit's id, made of its own words."),
    occurrence_no=column("bigint", "The occurrence's number within its habit, from 1."),
    event_no=column("bigint", "An entry of the occurrence; in habit_occurrences, its first."),
    similarity=column("double", "Its likeness to the habit's usual form, from 0 to 1."),
    is_corrected=column("boolean", "Whether the next request complained about the answer."),
    clause=column("varchar", "The part of the request that is the habit; empty where the whole is."),
    occasion_no=column("bigint", "The occasion that it fell on, from 1; repeats on one share it."),
)


def find(task: Task) -> Mapping[str, Rows]:
    table = task.tables["habit_events"].sort_values("event_no").astype({"session_no": str})
    names = ("source", "kind", "line", "text", "at_seconds", "session_no", "seconds", "tool")
    columns = [table[name].astype(object).where(table[name].notna(), None).tolist() for name in names]
    habits = mine([Event(*row) for row in zip(*columns, strict=True)], HabitSettings(**task.given))
    members = [
        (habit.id, number, event, *occurrence[1:])
        for habit in habits
        for number, occurrence in enumerate(habit.occurrences, 1)
        for event in occurrence.events
    ]
    return {
        "habit_forms": [_form(habit) for habit in habits],
        "habit_members": pd.DataFrame(members, columns=[name for name in HABIT_MEMBERS.columns if name != "person"]),
    }


def _form(habit: Habit) -> dict[str, Any]:
    return {
        "habit_id": habit.id,
        "kind": habit.kind,
        "is_scheduled": habit.is_scheduled,
        "complexity": habit.complexity,
        "keystrokes": habit.keystrokes,
        "step_count": len(habit.steps),
        "detail": HABIT.dump_json(dataclasses.replace(habit, occurrences=[])).decode(),
    }


STAGE = Stage(
    HABIT_OCCURRENCES,
    gate="Each habit has three or more occurrences, and they are its own.",
    reconciliation=[
        rule(lambda t: t.occurrence_count >= 3, "A habit has fewer than three occurrences."),
        rule(lambda t: t.shared_count == 0, "An entry is counted in two habits."),
        rule(lambda t: t.foreign_count == 0, "A habit cites an entry of the wrong kind."),
    ],
    step=Step(
        find,
        reads={"habit_events": _EVENT_COLUMNS},
        keeps=[HABIT_FORMS],
        feeds=[HABIT_MEMBERS],
    ),
    given_to_client=lambda plan: plan.settings("histories").habits.model_dump(
        include={"min_count", "shingle_similarity"}
    ),
    per_person=False,
)
