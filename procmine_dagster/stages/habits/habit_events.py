"""Read a client's histories, and replace personal details with pseudonyms."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.errors import InputError
from procmine_dagster.habits.sources import Event, read_histories
from procmine_dagster.habits.sources.logins import Logins
from procmine_dagster.privacy import pseudonymise
from procmine_dagster.stages.habits.inputs import privacy_of

# Finding names takes sixty times the memory of the text. A name learnt in any batch is removed from all outputs.
_BATCH_CHARACTERS = 1_500_000

_PLACE_AND_TIME = {
    "event_no": column("bigint", "The entry's number, in the order of the files and of the entries in each."),
    "file": column("varchar", "The history file's name, without its folders."),
    "line": column("bigint", "Its line in that file; in a chat export its message's number, in a database its row."),
    "source": column("varchar", "The program that recorded it, such as zsh or codex."),
    "kind": column("varchar", "request, answer, slash, command, tool or scheduled."),
    "session_no": column("bigint", "A number for its conversation, shell session or history file."),
    "at_seconds": column("double", "When, in Unix seconds; null if the history has no times."),
}
_CONTENT = {
    "seconds": column("double", "How long a command ran, or an answer took; null if unknown."),
    "tool": column("varchar", "The assistant's tool that was called, or empty."),
    "text": column("varchar", "What was typed or run, with pseudonyms."),
}

HABIT_EVENTS = table(
    "habit_events",
    **_PLACE_AND_TIME,
    day=column("date", "The day, in the client's zone; null if unknown."),
    **_CONTENT,
)

HABIT_READING = table(
    "habit_reading",
    reason=column("varchar", "Why entries were set aside; `kept` and `files` hold the totals."),
    entry_count=column("bigint", "How many."),
)

HABIT_TERMS = table(
    "habit_terms",
    term=column("varchar", "A personal word learnt from the histories, to remove from the report."),
)

HISTORY_ROWS = table(
    "history_rows", **_PLACE_AND_TIME, **_CONTENT, zone=column("varchar", "The time zone that days are cut in.")
)


def read(task: Task) -> Mapping[str, Rows]:
    files, zone, privacy = task.given
    if not files:
        raise InputError(f"The inbox of {task.client.name} holds no history. Drop one in, or run `procmine habits`.")
    history = read_histories(file.path for file in files)
    counts = Counter(kept=len(history.events), files=len(files))
    counts.update(history.set_aside)
    rows = pd.DataFrame(history.events, columns=Event._fields).drop(columns=["key", "echo", "is_question"])
    del history
    batches = [batch for _, batch in rows.groupby(rows["text"].map(len).cumsum() // _BATCH_CHARACTERS)] or [rows]
    key = task.client.pseudonym_key()
    scrubbed = [pseudonymise(batch, ["text", "tool", "file"], key, *privacy) for batch in batches]
    logins = Logins(rows["text"][rows["kind"] != "request"], key)
    rows = pd.concat(batch.rows for batch in scrubbed).rename(columns={"at": "at_seconds"})
    rows["text"] = logins.masked(rows["text"].tolist(), rows["kind"].tolist())
    rows = rows.assign(event_no=range(len(rows)), session_no=pd.factorize(rows.pop("session"))[0], zone=zone or "UTC")
    return {
        "history_rows": rows,
        "habit_reading": [{"reason": reason, "entry_count": count} for reason, count in counts.items()],
        "habit_terms": [{"term": term} for term in sorted({term for batch in scrubbed for term in batch.terms})],
    }


STAGE = Stage(
    HABIT_EVENTS,
    gate="Every entry that was kept is stored once, with its place and a possible time.",
    reconciliation=[
        rule(
            lambda t: (t.row_count == t.read_count) & (t.distinct_count == t.row_count),
            "Entries were lost or doubled on the way in.",
        ),
        rule(lambda t: t.unplaced_count == 0, "An entry has no file and line."),
        rule(lambda t: t.impossible_time_count == 0, "An entry has an impossible time."),
    ],
    step=Step(
        read,
        keeps=[HABIT_READING, HABIT_TERMS],
        feeds=[HISTORY_ROWS],
    ),
    given_to_client=lambda plan: (
        plan.histories,
        plan.settings("histories").timezone,
        privacy_of(plan.settings("histories")),
    ),
    per_person=False,
)
