"""What automating each process would save."""

from procmine_dagster.engine.schemas import column, is_close, is_in_range, rule, table
from procmine_dagster.engine.stage import Stage
from procmine_dagster.stages.columns import BUILD_ORDER, PROCESS_ID, RETURNS, bands

SAVINGS = table(
    "savings",
    process_id=PROCESS_ID,
    is_counted=column("boolean", "Whether it is in the headline; if not, the figures are only what could be."),
    per_run_min=column("double", "Minutes a run."),
    minutes_after=column("double", "Minutes a run if the verdict is followed."),
    runs_per_year=column("bigint", "Runs a year."),
    automatable_pct=column("double", "Automatable share of a run, %."),
    hourly_rate=column("double", "Loaded hourly rate."),
    **bands("hours", "Hours freed a year"),
    **bands("gross", "Gross saving a year"),
    gross_before_rounding_hours=column("double", "Gross saving a year, had the hours not been rounded first."),
    running_cost=column("double", "Running cost a year."),
    **RETURNS,
    money_confidence=column("varchar", "Confidence in the money: Low, Medium or High."),
    **BUILD_ORDER,
    redesigned_min=column("double", "Minutes of the steps that a change of habit shortens."),
    trimmed_pct=column("bigint", "Share of those steps' time that the change is assumed to save, %."),
    **bands("redesign_hours", "Hours a year that the change of habit frees"),
    **bands("redesign_value", "Worth a year of the change of habit"),
)


STAGE = Stage(
    SAVINGS,
    gate="Savings reconcile with their printed inputs, count no row twice and stay under the ceiling.",
    reconciliation=[
        rule(
            lambda t: (
                is_close(t.hours, t.per_run_min * t.runs_per_year * t.automatable_pct / 6000, 0.0501)
                & is_close(t.gross, t.hours * t.hourly_rate, 0.501)
                & is_close(t.net, t.gross - t.running_cost, 0)
            ),
            "A saving does not follow from its inputs.",
        ),
        rule(lambda t: is_in_range(t, "hours") & is_in_range(t, "net"), "A range is out of order."),
        rule(lambda t: (t.rows_counted_twice == 0) & (t.process_ms <= t.active_ms), "A row is counted twice."),
        rule(
            lambda t: t.total_hours <= t.ceiling_hours,
            "The hours saved are more than a person works in a year.",
            "Lower `runs_per_year` in decisions.toml, or check [year] in client.toml.",
        ),
    ],
)
