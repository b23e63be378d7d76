"""Draft the files of the habits report, and scan them for personal details."""

import json
from collections.abc import Mapping
from pathlib import PurePosixPath

import pandas as pd

from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.habits.fixes.model import Proof
from procmine_dagster.habits.reports.files import report_files
from procmine_dagster.habits.reports.findings import gather
from procmine_dagster.habits.reports.publish import publish
from procmine_dagster.privacy import Redactor
from procmine_dagster.stages.habits.inputs import privacy_of


def _is_readable(rows: pd.DataFrame) -> pd.Series:
    files = dict(zip(rows["path"], rows["text"], strict=True))
    try:
        scored, candidates = (json.loads(files[name]) for name in ("scored.json", "candidates.json"))
    except (KeyError, ValueError):
        return pd.Series([False])
    return pd.Series([{row["id"] for row in scored} == {row["id"] for row in candidates}])


def _stays_inside(rows: pd.DataFrame) -> pd.Series:
    return rows["path"].map(lambda path: not path.startswith("/") and ".." not in PurePosixPath(path).parts)


HABIT_REPORT = table(
    "habit_report",
    rule(
        lambda t: t.finding_count == 0,
        "The privacy scan found a personal detail in the finished text.",
        "If it is harmless, add it to `privacy.always_keep`.",
    ),
    rule(lambda t: ~t.is_unproven, "A fix would be handed over without a passing proof."),
    rule(_is_readable, "scored.json and candidates.json do not list the same habits."),
    rule(_stays_inside, "A file would be written outside the report's folder."),
    path=column("varchar", "The file's path in the habits report."),
    text=column("varchar", "The file's content."),
    finding_count=column("bigint", "Personal details that a scan of the finished text found."),
    is_unproven=column("boolean", "Whether it belongs to a fix that has no passing proof."),
)

HABIT_DRAFTS = table(
    "habit_drafts",
    path=column("varchar", "The file's path in the habits report."),
    text=column("varchar", "The file's content."),
    finding_count=column("bigint", "Personal details that a scan of the finished text found."),
    is_unproven=column("boolean", "Whether it belongs to a fix that has no passing proof."),
)


def draft(task: Task) -> Mapping[str, Rows]:
    settings, privacy = task.given
    redactor = Redactor(privacy.settings, task.tables["habit_terms"]["term"].tolist(), privacy.keep)
    files = report_files(gather(task.tables, redactor), settings, redactor)
    proven = {path.rpartition("/")[0] for path, text in files.items() if path.endswith("/proof.json") and _passed(text)}
    return {
        "habit_drafts": [
            {
                "path": path,
                "text": text,
                "finding_count": len(redactor.scan(text)),
                "is_unproven": path.startswith(("built/", "skills/")) and "/".join(path.split("/")[:2]) not in proven,
            }
            for path, text in files.items()
        ]
    }


def _passed(proof: str) -> bool:
    return Proof.model_validate_json(proof).is_passed


STAGE = Stage(
    HABIT_REPORT,
    gate="The privacy scan is clean, every fix is proven, and the lists agree.",
    step=Step(
        draft,
        reads={
            "habit_events": "event_no, file, line, source, kind, day, tool, text",
            "habit_reading": "*",
            "habit_terms": "term",
            "habit_forms": "habit_id, detail",
            "habit_occurrences": "habit_id, event_nos, source, session_no, day, clause",
            "habit_scores": "*",
            "habit_rhythms": "*",
            "habit_patterns": "*",
            "habit_conversations": "*",
        },
        feeds=[HABIT_DRAFTS],
    ),
    given_to_client=lambda plan: (plan.settings("histories").habits, privacy_of(plan.settings("histories"))),
    per_person=False,
    publish=lambda connection, plan: publish(
        plan.client, dict(connection.execute("select path, text from habit_report").fetchall())
    ),
)
