"""Where the time goes, by app."""

from procmine_dagster.engine.schemas import column, is_close, rule, table
from procmine_dagster.engine.stage import Stage

BASELINE = table(
    "baseline",
    app_rank=column("bigint", "The line's place by time, from 1. The line of unnamed apps is last."),
    app=column("varchar", "A named app, or the line that the unnamed and the least used share."),
    function_group=column("varchar", "What the app is for."),
    apps=column("varchar[]", "The values of `named_activities.app` that the line covers."),
    duration_ms=column("bigint", "The active time in it."),
    hours=column("double", "Captured hours."),
    pct=column("double", "Its share of the active time."),
)


STAGE = Stage(
    BASELINE,
    gate="App shares add to 100, and app times to the active time.",
    reconciliation=[
        rule(lambda t: is_close(t.total_pct, 100 * (t.active_ms > 0), 1.3), "App shares do not add to 100."),
        rule(lambda t: t.app_ms == t.active_ms, "App times do not add to the active time."),
    ],
)
