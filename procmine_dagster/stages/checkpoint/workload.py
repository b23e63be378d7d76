"""How often each process runs, and how long it takes in a year."""

import pandera.pandas as pa

from procmine_dagster.engine.schemas import column, is_in_range, rule, table
from procmine_dagster.engine.stage import Stage

WORKLOAD = table(
    "workload",
    rule(lambda t: is_in_range(t, "runs_per_year") & is_in_range(t, "annual_hours"), "A range is out of order."),
    rule(lambda t: (t.tier == "process") | (t.confidence == "Low"), "A candidate is graded above Low."),
    process_id=column("varchar", "The process's id."),
    tier=column(
        "varchar", "process, or candidate if it fails the cadence gate, is in doubt or shows no evidence of work."
    ),
    cadence=column("varchar", "daily, weekly, monthly or irregular."),
    clean_count=column("bigint", "Runs that are a strict match."),
    possible_count=column("bigint", "Possible runs; they raise only the high end."),
    id_corroborated_count=column("bigint", "Runs in which one ID was seen on two screens."),
    run_days=column("bigint", "Days on which a run began."),
    row_count=column("bigint", "Captured rows in its runs."),
    duration_ms=column("bigint", "Captured time in its runs."),
    interruption_count=column("bigint", "Rows that were cut out of its runs."),
    interruption_minutes=column("double", "The time of those rows."),
    path_pct=column("double", "The share of runs that follow the common path."),
    timed_count=column("bigint", "Runs that were timed: the clean ones, or all if there is none.", pa.Check.ge(1)),
    per_run_min_low=column("double", "Minutes a run, low."),
    per_run_min=column("double", "Minutes of the median timed run."),
    per_run_min_high=column("double", "Minutes a run, high."),
    lower_quartile_min=column("double", "The minutes that a quarter of runs stay under."),
    upper_quartile_min=column("double", "The minutes that three quarters of runs stay under."),
    p90_min=column("double", "The minutes that nine runs in ten stay under."),
    period=column("varchar", "What runs are counted by: day, week or month."),
    period_count=column("bigint", "Days, weeks or months captured."),
    periods_per_year=column("bigint", "Such periods in a working year."),
    is_frequency_decided=column("boolean", "Whether an operator gave the runs a year."),
    runs_per_year_low=column("bigint", "Runs a year, low."),
    runs_per_year=column("bigint", "Clean runs scaled to a year, or the operator's figure."),
    runs_per_year_high=column("bigint", "Runs a year with the possible ones, high."),
    annual_hours_low=column("double", "Hours a year, low."),
    annual_hours=column("double", "Hours a year."),
    annual_hours_high=column("double", "Hours a year, high."),
    is_frequency_dominant=column("boolean", "Whether the count of runs is less certain than their length."),
    count_signal=column("bigint", "Confidence from the number of clean runs, 0 to 2."),
    id_signal=column("bigint", "Confidence from IDs and the common path, 0 to 2."),
    completeness_signal=column("bigint", "Confidence from a capture without gaps, 0 or 2."),
    cadence_signal=column("bigint", "Confidence from the number of days, 0 to 2."),
    confidence=column("varchar", "High, Medium or Low, from the four signals."),
    evidence=column("varchar[]", "The capture's ids of the first rows of five runs."),
)


STAGE = Stage(
    WORKLOAD,
    gate="Yearly figures have ordered ranges, and a candidate has Low confidence.",
)
