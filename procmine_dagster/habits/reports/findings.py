"""Join the habit tables into findings. All captured text is redacted here, once, before any report sees it."""

import dataclasses
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, cast

import pandas as pd
import pyarrow

from procmine_dagster.habits.fixes.assistants import Assistant, assistant_of
from procmine_dagster.habits.fixes.ladder import RUNGS, Choice, Rung, choose, risks_of
from procmine_dagster.habits.fixes.shortcuts import SYNTAX, Shell, shortcut_name
from procmine_dagster.habits.mining import shell
from procmine_dagster.habits.mining.prose import asked
from procmine_dagster.habits.model import HABIT, Habit, Template, spread
from procmine_dagster.markup import one_line
from procmine_dagster.privacy import Redactor

SAMPLES = 4
QUOTE_LENGTH = 200
_COMPARED = 24  # occurrences that a rule or skill is built from and checked against, and other requests
UNITS = {"chatgpt": "message", "claude-ai": "message", "atuin": "row"}


class Sample(NamedTuple):
    """One occurrence, and where to look it up."""

    file: str
    line: int
    unit: str  # what `line` counts
    date: str | None
    quote: str

    @property
    def place(self) -> str:
        return f"{self.file}, {self.unit} {self.line}"


@dataclass(frozen=True)
class Finding:
    habit: Habit
    template: Template | None  # still with pseudonyms, which the proof needs to tell values apart
    figures: dict[str, Any]  # its rows of habit_scores and habit_rhythms
    pattern: dict[str, Any] | None  # its row of habit_patterns
    sources: tuple[str, ...]
    samples: list[Sample]
    scope_samples: list[Sample]  # from the conversations in scope
    cron_jobs: list[Sample]
    wordings: list[tuple[str, ...]]  # what was asked or called in a sample of its occurrences, turn by turn
    other_requests: list[str]
    shell: Shell
    shortcut: str  # what the person would type instead
    assistant: Assistant
    choice: Choice
    risks: tuple[str, ...]

    @property
    def rung(self) -> Rung:
        return RUNGS[self.choice.fix_type]

    @property
    def repays(self) -> bool:
        return bool(self.figures["minutes_ahead"] >= max(self.rung.minutes, 1))


@dataclass(frozen=True)
class Findings:
    habits: list[Finding]  # best first
    kinds: Counter[str]  # entries read, by kind
    reading: dict[str, int]
    undated_count: int
    conversations: pd.DataFrame  # those in scope, with their domains


def quote(text: str, redactor: Redactor, length: int = QUOTE_LENGTH) -> str:
    """Redacted before it is cut, since half a secret is no longer recognised, and again on its one line."""
    return redactor.redact(shortened(one_line(redactor.redact(text)), length))


def shortened(line: str, length: int) -> str:
    return line if len(line) <= length else (line[:length].rpartition(" ")[0] or line[:length]) + " …"


def gather(tables: Mapping[str, pd.DataFrame], redactor: Redactor) -> Findings:
    events = tables["habit_events"].set_index("event_no").sort_index()
    columns = {name: events[name].tolist() for name in ("file", "line", "source", "day", "tool", "text")}
    forms = {row["habit_id"]: HABIT.validate_json(row["detail"]) for row in _records(tables["habit_forms"])}
    rhythms = {row["habit_id"]: row for row in _records(tables["habit_rhythms"])}
    patterns = {row["habit_id"]: row for row in _records(tables["habit_patterns"])}
    conversations = tables["habit_conversations"]
    in_scope = set(conversations["session_no"])
    occurrences: dict[str, list[dict[str, Any]]] = {name: [] for name in forms}
    for row in sorted(_records(tables["habit_occurrences"]), key=lambda row: (str(row["day"]), row["event_nos"])):
        occurrences[row["habit_id"]].append(row)

    def said(row: dict[str, Any]) -> tuple[str, ...]:
        return tuple(row["clause"] or columns["text"][event] or columns["tool"][event] for event in row["event_nos"])

    def sample(row: dict[str, Any]) -> Sample:
        first = {name: values[row["event_nos"][0]] for name, values in columns.items()}
        day = None if pd.isna(first["day"]) else first["day"].isoformat()
        quoted = " → ".join(quote(text, redactor) for text in said(row))
        return Sample(redactor.redact(first["file"]), first["line"], UNITS.get(first["source"], "line"), day, quoted)

    def samples(rows: list[dict[str, Any]]) -> list[Sample]:
        return [sample(row) for row in spread(rows, SAMPLES)]

    requests = spread(events.index[events["kind"] == "request"].tolist(), 4 * _COMPARED)
    commands = events[events["kind"] == "command"]
    names_taken = (
        {text.partition(" ")[0] for text in commands["text"]} | shell.programs() | shell.known("short_programs")
    )
    usual_shell = _shell_of(commands["source"].tolist(), "bash")
    findings = []
    for scores in sorted(
        _records(tables["habit_scores"]), key=lambda row: (row["rank"] is None, row["rank"], row["habit_id"])
    ):
        habit, rows = forms[scores["habit_id"]], occurrences[scores["habit_id"]]
        figures, pattern = scores | rhythms[habit.id], patterns.get(habit.id)
        sources, own = [row["source"] for row in rows], {event for row in rows for event in row["event_nos"]}
        wordings = [] if habit.template else [said(row) for row in spread(rows, _COMPARED)]
        own_shell, assistant = _shell_of(sources, usual_shell), assistant_of(sources)
        shortcut = shortcut_name(habit.template, names_taken) if habit.template else ""
        names_taken.add(shortcut)
        findings.append(
            Finding(
                _redacted(habit, redactor),
                habit.template,
                figures,
                pattern and pattern | {"domain": redactor.redact(pattern["domain"])},
                tuple(sorted(set(sources))),
                samples(rows),
                samples([row for row in rows if row["session_no"] in in_scope]) if pattern else [],
                samples([{"event_nos": [job], "clause": ""} for job in habit.scheduled_by]),
                wordings,
                [columns["text"][event] for event in islice((e for e in requests if e not in own), _COMPARED)],
                own_shell,
                shortcut,
                assistant,
                choose(habit, figures["variance"], figures["cadence"], own_shell, assistant),
                risks_of(habit, [asked(turns[0]) for turns in wordings if habit.kind != "tool_sequence"]),
            )
        )
    typed = events[events["kind"].isin(["request", "command"])]
    return Findings(
        findings,
        Counter(events["kind"].tolist()),
        {row["reason"]: row["entry_count"] for row in _records(tables["habit_reading"])},
        int(typed["day"].isna().sum()),
        conversations.assign(
            domain=conversations["domain"].map({d: redactor.redact(d) for d in conversations["domain"].unique()})
        ),
    )


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Plain values, with None for null. pandas turns whole numbers into floats in a column that has a null."""
    whole = table.astype({name: "Int64" for name in ("rank", "time_score") if name in table})
    return pyarrow.Table.from_pandas(whole, preserve_index=False).to_pylist()


def _shell_of(sources: list[str], otherwise: Shell) -> Shell:
    """atuin and assistants do not record the shell."""
    shells = Counter(source for source in sources if source in SYNTAX)
    return cast(Shell, shells.most_common(1)[0][0]) if shells else otherwise


def _redacted(habit: Habit, redactor: Redactor) -> Habit:
    lists: dict[str, Any] = {
        name: tuple(quote(text, redactor, 700) for text in getattr(habit, name))
        for name in ("constant", "steps", "refinements", "tools", "commands")
    }
    lists["variants"] = tuple((quote(title, redactor), count) for title, count in habit.variants)
    return dataclasses.replace(habit, title=quote(habit.title, redactor, 400), template=None, **lists)
