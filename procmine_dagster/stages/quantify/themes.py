"""Where the time outside the listed processes went."""

from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Stage

THEMES = table(
    "themes",
    theme_no=column("bigint", "Its place in the list: largest first, and the unnamed apps last."),
    theme_id=column("varchar", "The id of its cluster. Empty on a line that smaller topics and stray rows share."),
    released_name=column("varchar", "The words that an operator released for it, or empty."),
    work=column("varchar", "The kind of work that takes most of its time, going by what its apps are for."),
    apps=column("varchar[]", "Up to three named apps that each take a tenth of its time."),
    day_count=column("bigint", "The days on which it was seen."),
    first_day=column("date", "The first of them."),
    last_day=column("date", "The last of them."),
    row_nos=column("bigint[]", "Its rows, as in `named_activities`."),
    duration_ms=column("bigint", "Its captured time."),
    hours=column("double", "Captured hours. It is never scaled to a year."),
    pct=column("double", "Its share of the active time."),
    evidence=column("varchar[]", "The capture's ids of its first rows."),
)


STAGE = Stage(
    THEMES,
    gate="Themes and listed processes add up to the active time.",
    reconciliation=[
        rule(lambda t: t.theme_ms + t.process_ms == t.active_ms, "Themes and processes miss or repeat time."),
    ],
)
