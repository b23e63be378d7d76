"""Label a person's rows with their sessions, runs, clusters and steps."""

from procmine_dagster.mining import discover
from procmine_dagster.mining.model import ACTIVITY_COLUMNS
from procmine_dagster.pipeline.stage import Rows, Step, Task

MIN_ACTIVITIES = 5
DAY_NUMBER = "day - date '1970-01-01' as day_no"


def _discover(task: Task) -> dict[str, Rows]:
    activities = task.tables["clean_activities"].sort_values("row_no", ignore_index=True)
    found = discover(activities, task.given)
    is_too_thin = len(activities) < MIN_ACTIVITIES
    return {
        "row_labels": found.labels,
        "case_labels": found.cases,
        "cluster_labels": found.clusters.assign(kind="one_off") if is_too_thin else found.clusters,
        "step_labels": found.steps,
        "gap_trials": found.sensitivity,
        "gap_choice": [{"gap_minutes": found.gap_minutes, "reason": found.gap_reason}],
    }


STEP = Step(
    _discover,
    reads={"clean_activities": ", ".join(DAY_NUMBER if name == "day_no" else name for name in ACTIVITY_COLUMNS)},
    keeps={
        "row_labels": """row_no bigint, screen varchar, hint varchar, session_no bigint, boundary varchar,
            case_no bigint, step_no bigint, left_out_reason varchar, interrupted_case_no bigint""",
        "case_labels": """case_no bigint, cluster_no bigint, is_clean boolean, is_id_corroborated boolean,
            is_on_path boolean""",
        "cluster_labels": "cluster_no bigint, kind varchar, label varchar, reason varchar",
        "step_labels": "cluster_no bigint, step_no bigint, app varchar, screen varchar, is_on_path boolean",
        "gap_trials": "gap_minutes double, day_no bigint, process_count bigint, run_count bigint, seconds double",
        "gap_choice": "gap_minutes double, reason varchar",
    },
    is_heavy=True,
)
