"""The Python that runs before each habit stage's query. It only moves rows between tables and functions."""

import dataclasses
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from procmine_dagster.errors import InputError
from procmine_dagster.habits.fixes.model import Proof
from procmine_dagster.habits.mining.miner import mine
from procmine_dagster.habits.mining.topics import conversations_in_scope
from procmine_dagster.habits.model import HABIT, Habit
from procmine_dagster.habits.reports.files import report_files
from procmine_dagster.habits.reports.findings import gather
from procmine_dagster.habits.sources import Event, read_histories
from procmine_dagster.pipeline.stage import Rows, Task
from procmine_dagster.privacy import Screen, pseudonymise
from procmine_dagster.settings import PrivacySettings, Settings
from procmine_dagster.settings.habits import HabitSettings

# Finding names takes sixty times the memory of the text. A name learnt in any batch is removed from all outputs.
_BATCH_CHARACTERS = 1_500_000


class Privacy(NamedTuple):
    settings: PrivacySettings
    keep: tuple[str, ...]


def privacy_of(settings: Settings) -> Privacy:
    return Privacy(settings.privacy, (*filter(None, [settings.company]), *settings.tools, *settings.automation_tools))


def read(task: Task) -> Mapping[str, Rows]:
    files, zone, privacy = task.given
    if not files:
        raise InputError(f"The inbox of {task.client.name} holds no history. Drop one in, or run `procmine habits`.")
    history = read_histories(file.path for file in files)
    counts = Counter(kept=len(history.events), files=len(files))
    counts.update(history.set_aside)
    rows = pd.DataFrame(history.events, columns=Event._fields).drop(columns=["key", "echo"])
    del history
    batches = [batch for _, batch in rows.groupby(rows["text"].map(len).cumsum() // _BATCH_CHARACTERS)] or [rows]
    key = task.client.pseudonym_key()
    scrubbed = [pseudonymise(batch, ["text", "tool", "file"], key, *privacy) for batch in batches]
    rows = pd.concat(batch.rows for batch in scrubbed).rename(columns={"at": "at_seconds"})
    rows = rows.assign(event_no=range(len(rows)), session_no=pd.factorize(rows.pop("session"))[0], zone=zone or "UTC")
    return {
        "history_rows": rows,
        "habit_reading": [{"reason": reason, "entry_count": count} for reason, count in counts.items()],
        "habit_terms": [{"term": term} for term in sorted({term for batch in scrubbed for term in batch.terms})],
    }


def find(task: Task) -> Mapping[str, Rows]:
    table = task.tables["habit_events"].sort_values("event_no").astype({"session_no": str})
    names = ("source", "kind", "line", "text", "at_seconds", "session_no", "seconds", "tool")
    columns = [table[name].astype(object).where(table[name].notna(), None).tolist() for name in names]
    habits = mine([Event(*row) for row in zip(*columns, strict=True)], HabitSettings(**task.given))
    members = [
        (habit.id, number, event, occurrence.similarity, occurrence.is_corrected)
        for habit in habits
        for number, occurrence in enumerate(habit.occurrences, 1)
        for event in occurrence.events
    ]
    return {
        "habit_forms": [_form(habit) for habit in habits],
        "habit_members": pd.DataFrame(
            members, columns=["habit_id", "occurrence_no", "event_no", "similarity", "is_corrected"]
        ),
    }


def _form(habit: Habit) -> dict[str, Any]:
    return {
        "habit_id": habit.id,
        "kind": habit.kind,
        "is_scheduled": habit.is_scheduled,
        "complexity": habit.complexity,
        "detail": HABIT.dump_json(dataclasses.replace(habit, occurrences=[])).decode(),
    }


def supply(task: Task) -> Mapping[str, Rows]:
    settings: HabitSettings = task.given
    return {
        "habit_supplied": [
            {
                "habit_id": name,
                "minutes_each": settings.minutes.get(name, settings.default_minutes),
                "per_week": settings.per_week.get(name),
            }
            for name in task.tables["habit_forms"]["habit_id"]
        ]
    }


def scope(task: Task) -> Mapping[str, Rows]:
    events = task.tables["habit_events"]
    requests = events[events["kind"] == "request"]
    days = [None if pd.isna(day) else day for day in requests["day"].tolist()]
    rows = zip(requests["session_no"].tolist(), days, requests["text"].tolist(), strict=True)
    return {
        "habit_conversations": [conversation._asdict() for conversation in conversations_in_scope(rows, task.given)],
        "habit_weights": [task.given.weights.model_dump()],
    }


def draft(task: Task) -> Mapping[str, Rows]:
    settings, privacy = task.given
    screen = Screen(privacy.settings, task.tables["habit_terms"]["term"].tolist(), privacy.keep)
    files = report_files(gather(task.tables, screen), settings, screen)
    proven = {path.rpartition("/")[0] for path, text in files.items() if path.endswith("/proof.json") and _passed(text)}
    return {
        "habit_drafts": [
            {
                "path": path,
                "text": text,
                "finding_count": len(screen.scan(text)),
                "is_unproven": path.startswith(("built/", "skills/")) and "/".join(path.split("/")[:2]) not in proven,
            }
            for path, text in files.items()
        ]
    }


def _passed(proof: str) -> bool:
    return Proof.model_validate_json(proof).is_passed
