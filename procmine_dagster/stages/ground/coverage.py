"""How much of the person's working time the capture covers."""

from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Stage

COVERAGE = table(
    "coverage",
    rule(lambda t: t.is_sample == (t.coverage_pct < 40), "Sample mode does not follow from the coverage."),
    rule(lambda t: t.working_days <= t.active_days, "There are more working days than days with activity."),
    first_day=column("date", "The first day with activity."),
    last_day=column("date", "The last day with activity."),
    activity_count=column("bigint", "Captured rows that are counted."),
    active_days=column("bigint", "Days with any counted time."),
    working_days=column("bigint", "Days with enough of it to count when scaling to a year."),
    working_dates=column("date[]", "Those days."),
    days_per_week=column("bigint", "Working days in a usual week: the upper quartile over weeks."),
    sampled_day_count=column("bigint", "Days of which the tracker gave only some rows."),
    day_cut_utc_hour=column("bigint", "The hour at which days are cut, where that is not local midnight."),
    active_ms=column("bigint", "Counted time, ms."),
    active_hours=column("double", "Counted time in hours, rounded."),
    duration_basis=column("varchar", "seen, or reasoned if any counted row has no end of its own."),
    deep_work_pct=column("double", "Percent of the time in blocks of ten minutes or more in one app."),
    hours_per_day=column("double", "The length of a full working day, from the settings."),
    coverage_pct=column("double", "Counted hours as a percent of the working days' full length."),
    is_sample=column("boolean", "Whether coverage is under 40%."),
    has_order=column("boolean", "False if any source leaves the order of windows unknown."),
    has_large_loss=column(
        "boolean", "Whether a quarter or more of the work is unseen, or its order is unknown. It lowers confidence."
    ),
    is_too_thin=column("boolean", "Whether there are under five rows, too few for anything but the baseline."),
)


STAGE = Stage(
    COVERAGE,
    gate="Coverage is computed, and under 40% the capture is a sample.",
)
