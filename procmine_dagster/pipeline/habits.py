"""The stages that turn a client's histories into habits. They share no table with the stages for captures."""

import json
from pathlib import PurePosixPath

import pandas as pd

from procmine_dagster.habits.reports.publish import publish
from procmine_dagster.pipeline.gates import gate, rule
from procmine_dagster.pipeline.plan import Plan
from procmine_dagster.pipeline.stage import Graph, Stage, Step
from procmine_dagster.pipeline.steps import habits as steps
from procmine_dagster.settings import Settings

GROUP = "habits"
_EVENT_COLUMNS = "event_no, file, line, source, kind, session_no, at_seconds, day, seconds, tool, text"


def _settings(plan: Plan) -> Settings:
    return plan.settings("histories")


def _is_rederived(rows: pd.DataFrame) -> pd.Series:
    freq, minutes, value, score = (rows[name].astype(float) for name in ("freq", "minutes", "weekly_value", "score"))
    is_close = ((freq * minutes * 4.33 - value).abs() < 0.011) & (
        (value / rows["variance"] ** 1.5 - score).abs() < 0.011
    )
    return is_close | ((freq.isna() | minutes.isna()) & value.isna() & score.isna())


def _is_grounded(rows: pd.DataFrame) -> pd.Series:
    has_rate = (rows["freq_basis"] != "measured") | (rows["dated_count"] >= 3)
    has_minutes = (rows["minutes_basis"] != "measured") | (rows["timed_count"] >= 2)
    return has_rate & has_minutes & (rows["freq"].isna() == (rows["freq_basis"] == "unknown"))


def _is_readable(rows: pd.DataFrame) -> pd.Series:
    files = dict(zip(rows["path"], rows["text"], strict=True))
    try:
        scored, candidates = (json.loads(files[name]) for name in ("scored.json", "candidates.json"))
    except (KeyError, ValueError):
        return pd.Series([False])
    return pd.Series([{row["id"] for row in scored} == {row["id"] for row in candidates}])


def _stays_inside(rows: pd.DataFrame) -> pd.Series:
    return rows["path"].map(lambda path: not path.startswith("/") and ".." not in PurePosixPath(path).parts)


HABITS = Graph(
    Stage(
        "habit_events",
        GROUP,
        gate(
            "Every entry that was kept is stored once, with its place and a possible time.",
            rule(
                lambda t: (t.row_count == t.read_count) & (t.distinct_count == t.row_count),
                "Entries were lost or doubled on the way in.",
            ),
            rule(lambda t: t.unplaced_count == 0, "An entry has no file and line."),
            rule(lambda t: t.impossible_time_count == 0, "An entry has an impossible time."),
        ),
        Step(
            steps.read,
            keeps={"habit_reading": "reason varchar, entry_count bigint", "habit_terms": "term varchar"},
            feeds={
                "history_rows": "event_no bigint, file varchar, line bigint, source varchar, kind varchar, "
                "session_no bigint, at_seconds double, seconds double, tool varchar, text varchar, zone varchar"
            },
        ),
        given_to_client=lambda plan: (plan.histories, _settings(plan).timezone, steps.privacy_of(_settings(plan))),
        per_person=False,
    ),
    Stage(
        "habit_occurrences",
        GROUP,
        gate(
            "Each habit has three or more occurrences, and they are its own.",
            rule(lambda t: t.occurrence_count >= 3, "A habit has fewer than three occurrences."),
            rule(lambda t: t.shared_count == 0, "An entry is counted in two habits."),
            rule(lambda t: t.foreign_count == 0, "A habit cites an entry of the wrong kind."),
        ),
        Step(
            steps.find,
            reads={"habit_events": _EVENT_COLUMNS},
            keeps={
                "habit_forms": "habit_id varchar, kind varchar, is_scheduled boolean, complexity int, detail varchar"
            },
            feeds={
                "habit_members": "habit_id varchar, occurrence_no int, event_no bigint, similarity double, "
                "is_corrected boolean"
            },
        ),
        given_to_client=lambda plan: _settings(plan).habits.model_dump(include={"min_count", "shingle_similarity"}),
        per_person=False,
    ),
    Stage(
        "habit_scores",
        GROUP,
        gate(
            "Scores re-derive, and nothing is called measured that was not.",
            rule(_is_rederived, "A score does not follow from its frequency, minutes and variance."),
            rule(_is_grounded, "A rate or a time is called measured without the times to measure it."),
            rule(lambda t: t.variance.between(1, 5), "A variance is outside 1 to 5."),
        ),
        Step(
            steps.supply,
            reads={"habit_forms": "habit_id"},
            feeds={"habit_supplied": "habit_id varchar, minutes_each double, per_week double"},
        ),
        given_to_client=lambda plan: _settings(plan).habits,
        per_person=False,
    ),
    Stage(
        "habit_rhythms",
        GROUP,
        gate(
            "Each trend agrees with its counts.",
            rule(
                lambda t: (t.trend != "emerging") | (t.later_count > t.earlier_count),
                "An emerging habit is not growing.",
            ),
            rule(
                lambda t: (t.trend != "declining") | (t.later_count < t.earlier_count),
                "A declining habit is not fading.",
            ),
        ),
        per_person=False,
    ),
    Stage(
        "habit_patterns",
        GROUP,
        gate(
            "Patterns rest on ten or more conversations, and their scores are in range.",
            rule(lambda t: t.conversation_count <= t.scope_count, "A pattern is in more conversations than there are."),
            rule(lambda t: t.scope_count >= 10, "Patterns were scored on fewer than ten conversations."),
            rule(lambda t: t.total_score.between(0, 50), "A total is outside 0 to 50."),
        ),
        Step(
            steps.scope,
            reads={"habit_events": "kind, session_no, day, text"},
            keeps={"habit_conversations": "session_no bigint, day date, last_day date, domain varchar"},
            feeds={
                "habit_weights": "frequency double, consistency double, complexity double, time_savings double, "
                "error_reduction double"
            },
        ),
        given_to_client=lambda plan: _settings(plan).habits,
        per_person=False,
    ),
    Stage(
        "habit_report",
        GROUP,
        gate(
            "The privacy scan is clean, every fix is proven, and the lists agree.",
            rule(
                lambda t: t.finding_count == 0,
                "The privacy scan found a personal detail in the finished text.",
                "If it is harmless, add it to `privacy.always_keep`.",
            ),
            rule(lambda t: ~t.is_unproven, "A fix would be handed over without a passing proof."),
            rule(_is_readable, "scored.json and candidates.json do not list the same habits."),
            rule(_stays_inside, "A file would be written outside the report's folder."),
        ),
        Step(
            steps.draft,
            reads={
                "habit_events": "event_no, file, line, source, kind, day, tool, text",
                "habit_reading": "*",
                "habit_terms": "term",
                "habit_forms": "habit_id, detail",
                "habit_occurrences": "habit_id, event_nos, source, session_no, day",
                "habit_scores": "*",
                "habit_rhythms": "*",
                "habit_patterns": "*",
                "habit_conversations": "*",
            },
            feeds={"habit_drafts": "path varchar, text varchar, finding_count int, is_unproven boolean"},
        ),
        given_to_client=lambda plan: (_settings(plan).habits, steps.privacy_of(_settings(plan))),
        per_person=False,
        publish=lambda connection, plan: publish(
            plan.client, dict(connection.execute("select path, text from habit_report").fetchall())
        ),
    ),
)
