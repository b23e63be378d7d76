"""The stages that turn a client's histories into habits. They share nothing with the captures' stages but the engine."""

import json
from pathlib import PurePosixPath

import pandas as pd
import pandera.pandas as pa

from procmine_dagster.habits import steps
from procmine_dagster.habits.reports.publish import publish
from procmine_dagster.pipeline.plan import Plan
from procmine_dagster.pipeline.stage import Stage, Step
from procmine_dagster.settings import Settings

GROUP = "habits"
_EVENT_COLUMNS = "event_no, file, line, source, kind, session_no, at_seconds, day, seconds, tool, text"


def _settings(plan: Plan) -> Settings:
    return plan.settings("histories")


def _gate(*rules: tuple[str, object]) -> pa.DataFrameSchema:
    """A gate of rules over whole rows, each with the sentence that an operator reads when it fails."""
    checks = [
        pa.Check((lambda rows, rule=rule: rows.eval(rule)) if isinstance(rule, str) else rule, description=sentence)  # type: ignore[arg-type]
        for sentence, rule in rules
    ]
    return pa.DataFrameSchema(checks=checks)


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


def _is_readable(rows: pd.DataFrame) -> bool:
    files = dict(zip(rows["path"], rows["text"], strict=True))
    try:
        scored, candidates = (json.loads(files[name]) for name in ("scored.json", "candidates.json"))
    except (KeyError, ValueError):
        return False
    return {row["id"] for row in scored} == {row["id"] for row in candidates}


def _stays_inside(rows: pd.DataFrame) -> pd.Series:
    return rows["path"].map(lambda path: not path.startswith("/") and ".." not in PurePosixPath(path).parts)


STAGES = (
    Stage(
        "habit_events",
        GROUP,
        _gate(
            ("Entries were lost or doubled on the way in.", "row_count == read_count and distinct_count == row_count"),
            ("An entry has no file and line.", "unplaced_count == 0"),
            ("An entry has an impossible time.", "impossible_time_count == 0"),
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
        _gate(
            ("A habit has fewer than three occurrences.", "occurrence_count >= 3"),
            ("An entry is counted in two habits.", "shared_count == 0"),
            ("A habit cites an entry of the wrong kind.", "foreign_count == 0"),
        ),
        Step(
            steps.find,
            reads={"habit_events": _EVENT_COLUMNS},
            keeps={
                "habit_forms": "habit_id varchar, kind varchar, is_scheduled boolean, step_count int, complexity int, "
                "detail varchar"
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
        _gate(
            ("A score does not follow from its frequency, minutes and variance.", _is_rederived),
            ("A rate or a time is called measured without the times to measure it.", _is_grounded),
            ("A variance is outside 1 to 5.", "1 <= variance <= 5"),
        ),
        Step(
            steps.supply,
            reads={"habit_forms": "habit_id"},
            feeds={"habit_supplied": "habit_id varchar, minutes double, per_week double"},
        ),
        given_to_client=lambda plan: _settings(plan).habits,
        per_person=False,
    ),
    Stage(
        "habit_rhythms",
        GROUP,
        _gate(
            ("A trend is not borne out by its counts.", "trend != 'emerging' or later_count > earlier_count"),
            ("A trend is not borne out by its counts.", "trend != 'declining' or later_count < earlier_count"),
        ),
        per_person=False,
    ),
    Stage(
        "habit_patterns",
        GROUP,
        _gate(
            ("A pattern is in more conversations than there are.", "conversation_count <= scope_count"),
            ("Patterns were scored on fewer than ten conversations.", "scope_count >= 10"),
            ("A total is outside 0 to 50.", "0 <= total_score <= 50"),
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
        _gate(
            ("The privacy scan found a personal detail in the finished text.", "finding_count == 0"),
            ("A fix would be handed over without a passing proof.", lambda rows: ~rows["is_unproven"]),
            ("scored.json and candidates.json do not list the same habits.", _is_readable),
            ("A file would be written outside the report's folder.", _stays_inside),
        ),
        Step(
            steps.draft,
            reads={
                "habit_events": "event_no, file, line, source, kind, day, text",
                "habit_reading": "*",
                "habit_terms": "term",
                "habit_forms": "habit_id, detail",
                "habit_occurrences": "habit_id, event_no, source, session_no, day",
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
