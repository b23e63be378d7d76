"""What discovery takes and gives. All of it concerns one person."""

from dataclasses import dataclass

import pandas as pd

# The input, in order of time. Rows never overlap, may have zero length, and hold no noise.
ACTIVITY_COLUMNS = (
    "row_no",  # unique and rising, with holes where rows were left out
    "started_ms",
    "ended_ms",
    "day_no",  # the local day, as days since 1970
    "app",  # the logical app, never a browser
    "function_group",  # see cleaning.apps
    "discard_reason",  # why the app's use is presumed not to be a process, or empty
    "title",  # without the app's own suffix and counters; personal details are pseudonyms
    "url",
    "summary",
    "screen_ids",  # ID-like tokens of the screen text, separated by spaces
)

# One row for each input row.
LABEL_TYPES = {
    "row_no": "int64",
    "screen": "str",  # the title with every part that varies, and every pseudonym, replaced by "…"
    "hint": "str",  # the value that ties the row to its run, or empty
    "session_no": "int64",  # a stretch of work on one thing; every row is in exactly one
    "boundary": "str",  # why the row's session began: hint, topic, app_order, gap or day
    "case_no": "Int64",  # the run, unique across clusters; null for a row in none
    "step_no": "Int64",  # the row's step in its cluster's `steps`; null outside routines
    "left_out_reason": "str",  # empty exactly when the row is in a case; else one of LEFT_OUT_REASONS
    "interrupted_case_no": "Int64",  # the run this row was cut out of, if it fell inside one
}

LEFT_OUT_REASONS = (
    "interruption",
    "personal_messaging",
    "learning",
    "browsing",
    "programming",
    "entertainment",
    "inbox_triage",
    "file_management",
    "meeting",
    "client_list",  # the operator's own discard list
    "one_off",
)

CASE_TYPES = {
    "case_no": "int64",
    "cluster_no": "int64",
    "is_clean": "bool",  # a strict match; otherwise only a possible run
    "is_id_corroborated": "bool",  # one ID was seen in two or more of its apps or screens
    "is_on_path": "bool",  # it follows the common path
}

CLUSTER_KINDS = ("routine", "knowledge_work", "communication", "meeting", "one_off")

CLUSTER_TYPES = {
    "cluster_no": "int64",
    "kind": "str",  # only a routine can become a process or a candidate
    "label": "str",  # a few constant words that tell the cluster from the others
    "reason": "str",  # why it is of this kind, with its counts, for the reasoning log
}

# The steps of each routine, in their usual order. Every row of a routine's case has one.
STEP_TYPES = {
    "cluster_no": "int64",
    "step_no": "int64",  # from 1
    "app": "str",
    "screen": "str",
    "is_on_path": "bool",  # false for an optional step that most runs skip
}

# The day with most routine work, read again at other gaps: one row each for 3, 10 and the gap in use.
SENSITIVITY_TYPES = {
    "gap_minutes": "float64",
    "day_no": "int64",
    "process_count": "int64",
    "run_count": "int64",
    "seconds": "float64",
}


@dataclass(frozen=True)
class Discovery:
    """Frames with the columns named above."""

    labels: pd.DataFrame
    cases: pd.DataFrame
    clusters: pd.DataFrame
    steps: pd.DataFrame
    sensitivity: pd.DataFrame
    gap_minutes: float  # the gap in use, after calibration to this person's pauses
    gap_reason: str  # one sentence that says why
