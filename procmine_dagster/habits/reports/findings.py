"""Join the habit tables into findings. All captured text is redacted here, once, before any report sees it."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd
import pyarrow

from procmine_dagster.habits.fixes.ladder import Choice, choose, risks_of
from procmine_dagster.habits.mining.words import instruction, standing_part
from procmine_dagster.habits.model import HABIT, Habit, Template
from procmine_dagster.markup import one_line
from procmine_dagster.privacy import Screen

SAMPLES = 4
QUOTE_LENGTH = 200
_REPLAYED = 25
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
    requests: list[str]
    choice: Choice
    risks: tuple[str, ...]


@dataclass(frozen=True)
class Findings:
    habits: list[Finding]  # best first
    kinds: Counter[str]  # entries read, by kind
    reading: dict[str, int]
    undated_count: int
    conversations: pd.DataFrame  # those in scope, with their domains


def quote(text: str, screen: Screen, length: int = QUOTE_LENGTH) -> str:
    """Redacted before it is cut, since half a secret is no longer recognised, and again on its one line."""
    return screen.redact(shortened(one_line(screen.redact(text)), length))


def shortened(line: str, length: int) -> str:
    return line if len(line) <= length else (line[:length].rpartition(" ")[0] or line[:length]) + " …"


def gather(tables: Mapping[str, pd.DataFrame], screen: Screen) -> Findings:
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

    def sample(run: list[int], part: Callable[[str], str]) -> Sample:
        first = {name: values[run[0]] for name, values in columns.items()}
        said = " → ".join(quote(part(columns["text"][event]) or columns["tool"][event], screen) for event in run)
        day = None if pd.isna(first["day"]) else first["day"].isoformat()
        return Sample(screen.redact(first["file"]), first["line"], UNITS.get(first["source"], "line"), day, said)

    def samples(runs: list[list[int]], habit: Habit) -> list[Sample]:
        return [sample(run, standing_part if "aside" in habit.markers else str) for run in _spread(runs, SAMPLES)]

    findings = []
    for scores in sorted(
        _records(tables["habit_scores"]), key=lambda row: (row["rank"] is None, row["rank"], row["habit_id"])
    ):
        habit, rows = forms[scores["habit_id"]], occurrences[scores["habit_id"]]
        figures, pattern = scores | rhythms[habit.id], patterns.get(habit.id)
        runs = [row["event_nos"] for row in rows]
        is_asked = habit.kind in ("request", "conversation")
        asked = standing_part if "aside" in habit.markers else instruction
        requests = [asked(columns["text"][run[0]]) for run in _spread(runs, _REPLAYED)] if is_asked else []
        findings.append(
            Finding(
                _redacted(habit, screen),
                habit.template,
                figures,
                pattern and pattern | {"domain": screen.redact(pattern["domain"])},
                tuple(sorted({row["source"] for row in rows})),
                samples(runs, habit),
                samples([row["event_nos"] for row in rows if row["session_no"] in in_scope], habit) if pattern else [],
                samples([[job] for job in habit.scheduled_by], habit),
                requests,
                choose(habit, figures["variance"], figures["cadence"]),
                risks_of(habit, requests),
            )
        )
    typed = events[events["kind"].isin(["request", "command"])]
    return Findings(
        findings,
        Counter(events["kind"].tolist()),
        {row["reason"]: row["entry_count"] for row in _records(tables["habit_reading"])},
        int(typed["day"].isna().sum()),
        conversations.assign(
            domain=conversations["domain"].map({d: screen.redact(d) for d in conversations["domain"].unique()})
        ),
    )


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Plain values, with None for null. pandas turns whole numbers into floats in a column that has a null."""
    whole = table.astype({name: "Int64" for name in ("rank", "time_score") if name in table})
    return pyarrow.Table.from_pandas(whole, preserve_index=False).to_pylist()


def _spread(runs: list[list[int]], count: int) -> list[list[int]]:
    """The first, the last, and some evenly between."""
    last = len(runs) - 1
    return runs if last < count else [runs[round(i * last / (count - 1))] for i in range(count)]


def _redacted(habit: Habit, screen: Screen) -> Habit:
    lists: dict[str, Any] = {
        name: tuple(quote(text, screen, 700) for text in getattr(habit, name))
        for name in ("constant", "steps", "refinements", "tools")
    }
    return dataclasses.replace(habit, title=quote(habit.title, screen, 400), template=None, **lists)
