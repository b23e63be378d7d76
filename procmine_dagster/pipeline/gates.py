"""The gate of each stage of the analysis, as a pandera schema.

A rule's text is what an operator reads when it breaks, so it says what is wrong and what to do.
"""

from collections.abc import Callable

import pandas as pd
import pandera.pandas as pa

from procmine_dagster.cleaning import is_browser
from procmine_dagster.mining.model import LEFT_OUT_REASONS

_REBUILD = "Run the client again to rebuild it; if it fails again, this is a fault in procmine."


def rule(holds: Callable[[pd.DataFrame], pd.Series], fault: str, remedy: str = _REBUILD) -> pa.Check:
    """A check that every row must pass. A null never passes."""
    return pa.Check(
        lambda rows: bool(rows.empty or holds(rows).fillna(False).all()),
        description=f"{fault} {remedy}",
        ignore_na=False,
    )


def gate(summary: str, *rules: pa.Check, **columns: pa.Column) -> pa.DataFrameSchema:
    return pa.DataFrameSchema(columns, checks=list(rules), description=summary)


def _ordered(rows: pd.DataFrame, name: str) -> pd.Series:
    return (rows[f"{name}_low"] <= rows[name]) & (rows[name] <= rows[f"{name}_high"])


def _close(left: pd.Series, right: pd.Series, margin: float) -> pd.Series:
    return (left - right).abs() <= margin


_STEPS_ADD_UP = rule(lambda t: _close(t.step_min, t.per_run_min, 0.011), "Step times do not add up to the run.")

RAW_ACTIVITIES = gate(
    "Rows read = rows kept + rows set aside, each with a reason.",
    rule(lambda t: t.rows_read == t.rows_stored, "Rows were lost between the files and the table."),
    rule(lambda t: t.repeated_ids == 0, "Two kept rows share an id."),
    rule(lambda t: t.bad_lengths == 0, "A kept row has no length, or a negative one."),
)

CLEAN_ACTIVITIES = gate(
    "No overlap, no browser as an app, no noise.",
    rule(lambda t: t.overlap_count == 0, "Rows overlap in time."),
    rule(lambda t: t.noise_count == 0, "A row marked as noise is among the activities."),
    rule(
        lambda t: ~t.app.map(is_browser).astype(bool),
        "A browser is named as an app.",
        "Under [apps.names] in client.toml, give the name of the site or product instead.",
    ),
)

COST_BASIS = gate(
    "The rate is positive and has a source.",
    rule(lambda t: t.hourly_rate > 0, "The hourly rate is zero.", "Check `salary` and `hourly_rate` in client.toml."),
    rate_source=pa.Column(checks=pa.Check.isin(["given", "salary", "placeholder"])),
)

COVERAGE = gate(
    "Coverage is computed, and under 40% the capture is a sample.",
    rule(lambda t: t.is_sample == (t.coverage_pct < 40), "Sample mode does not follow from the coverage."),
    rule(lambda t: t.working_days <= t.active_days, "There are more working days than days with activity."),
)

BASELINE = gate(
    "App shares add to 100, and app times to the active time.",
    rule(lambda t: _close(t.total_pct, 100 * (t.active_ms > 0), 1.3), "App shares do not add to 100."),
    rule(lambda t: t.app_ms == t.active_ms, "App times do not add to the active time."),
)

SESSIONS = gate(
    "Each row is in one session, and whether a session has an ID is recorded.",
    rule(
        lambda t: (t.row_count == t.label_count) & (t.row_count == t.session_row_count),
        "A row is in no session, or in two.",
    ),
    rule(lambda t: t.unrecorded_hint_count == 0, "A session does not record whether it has an ID."),
)

CASES = gate(
    "Every row that is cut out or discarded has a listed reason.",
    rule(lambda t: t.is_in_case == (t.left_out_reason == ""), "A row is in no run and has no reason, or has both."),
    left_out_reason=pa.Column(checks=pa.Check.isin(["", *LEFT_OUT_REASONS])),
)

LEFT_OUT = gate(
    "Every captured row is in a run or is left out for a reason.",
    rule(lambda t: t.captured_count == t.run_row_count + t.left_out_count, "Captured rows are unaccounted for."),
)

CLUSTERS = gate(
    "Counts trace to runs, and every process passes the cadence gate.",
    rule(
        lambda t: (t.clean_count == t.recounted_clean) & (t.possible_count == t.recounted_possible),
        "A cluster's count differs from its runs.",
    ),
    rule(
        lambda t: (t.tier != "process") | (t.clean_count >= 3 - t.cadence.isin(["weekly", "monthly"]).astype(int)),
        "A process has too few clean runs for its cadence.",
    ),
    rule(lambda t: (t.kind == "routine") == (t.tier != "excluded"), "A routine was dropped instead of demoted."),
    rule(lambda t: ~t.duplicated(["person", "cluster_id"]), "Two clusters share an id."),
)

PROCESS_ROWS = gate(
    "No row belongs to two processes.",
    rule(lambda t: t.row_count == t.distinct_row_count, "A row is counted twice."),
)

WORKLOAD = gate(
    "Yearly figures have ordered ranges, and a candidate has Low confidence.",
    rule(lambda t: _ordered(t, "runs_per_year") & _ordered(t, "annual_hours"), "A range is out of order."),
    rule(lambda t: (t.tier == "process") | (t.confidence == "Low"), "A candidate is graded above Low."),
    timed_count=pa.Column(checks=pa.Check.ge(1)),
)

STEP_TIMES = gate("Step times add up to the run.", _STEPS_ADD_UP)

TRIAGE = gate(
    "Nothing recurring is missing, unless an operator dropped it.",
    rule(lambda t: t.is_listed | t.is_dropped, "A recurring cluster is missing from the triage table."),
)

STEPS = gate(
    "Each step cites rows, and the times add up to the run.",
    rule(lambda t: t.fewest_cited > 0, "A step cites no row."),
    _STEPS_ADD_UP,
)

AUTOMATION = gate(
    "The automatable share follows from the steps, and both caps hold.",
    rule(
        lambda t: _close(t.automatable_pct, t.rederived_pct, 0.51) | t.automatable_pct.eq(60) & t.rederived_pct.gt(60),
        "The automatable share does not follow from the steps.",
    ),
    rule(
        lambda t: (
            ~t.category.isin(["Content Generation", "Research & Synthesis"])
            | t.is_boilerplate
            | (t.automatable_pct_high <= 60)
        ),
        "Judgment work is above the 60% cap.",
    ),
    rule(
        lambda t: ~t.future_state.isin(["human_in_the_loop", "automated"]) | t.has_verified_write,
        "A process is past AI-augmented with no verified write.",
    ),
    rule(
        lambda t: (t.work_nature == "mechanical") | (t.future_state != "automated"),
        "Creative work is marked as fully automated.",
    ),
    verdict=pa.Column(checks=pa.Check.isin(["kill", "leave_as_is", "redesign", "automate"])),
)

SAVINGS = gate(
    "Savings reconcile with their printed inputs, count no row twice and stay under the ceiling.",
    rule(
        lambda t: (
            _close(t.hours, t.per_run_min * t.runs_per_year * t.automatable_pct / 6000, 0.0501)
            & _close(t.gross, t.hours * t.hourly_rate, 0.501)
            & _close(t.net, t.gross - t.running_cost, 0)
        ),
        "A saving does not follow from its inputs.",
    ),
    rule(lambda t: _ordered(t, "hours") & _ordered(t, "net"), "A range is out of order."),
    rule(lambda t: (t.rows_counted_twice == 0) & (t.process_ms <= t.active_ms), "A row is counted twice."),
    rule(
        lambda t: ~t.is_counted | t.is_verdict_decided | (t.payback_months <= t.payback_limit_months + 0.05),
        "A process is to be automated though it does not pay back in time.",
    ),
    rule(
        lambda t: t.total_hours <= t.ceiling_hours,
        "The hours saved are more than a person works in a year.",
        "Lower `runs_per_year` in decisions.toml, or check [year] in client.toml.",
    ),
)

TOTALS = gate(
    "The headline is the sum of its parts, and a sample caps confidence at Low.",
    rule(
        lambda t: _close(t.hours, t.added_hours, 0.001) & _close(t.net, t.added_net, 0),
        "The headline is not the sum of its parts.",
    ),
    rule(lambda t: ~t.is_sample | (t.confidence == "Low"), "A sample is graded above Low."),
)

SYSTEMS = gate(
    "Every system is in the baseline.",
    rule(lambda t: t.is_in_baseline, "A system is not in the baseline."),
)

CROSS_CHECK = gate(
    "Each of the capture tool's patterns is compared once.",
    rule(lambda t: ~t.duplicated(["person", "pattern_no"]), "A pattern is matched to two processes."),
)

SENSITIVITY = gate(
    "The day was read again at 3 and at 10 minutes.",
    rule(
        lambda t: t.gap_minutes.isin([3, 10]).groupby(t.person).sum() == 2,
        "The 3-minute or the 10-minute reading is missing.",
    ),
)

TEAM = gate(
    "Processes, people and roles each add up to the team's total.",
    rule(
        lambda t: _close(t.hours, t.total_hours, 0.001) & _close(t.net, t.total_net, 0),
        "The subtotals do not add up to the total.",
    ),
)

REVIEW = gate(
    "The privacy scan is clean, and the report agrees with the tables.",
    rule(
        lambda t: t.is_passed | (t.check_name != "privacy_scan"),
        "The drafted report still holds a personal detail.",
        "Look for it in the `drafts` table, and add it to `always_strip` or `always_keep` under [privacy].",
    ),
    rule(lambda t: t.is_passed | (t.check_name == "privacy_scan"), "The drafted report differs from the tables."),
)


def _parses(report: str) -> bool:
    from procmine_dagster.ledger import read_ledger

    try:
        read_ledger(report)
    except ValueError:
        return False
    return True


LEDGER = gate(
    "The report's JSON block parses back into the ledger's model.",
    rule(lambda t: t.report.map(_parses).astype(bool), "A report's ledger does not parse."),
    file_name=pa.Column(unique=True),
)
