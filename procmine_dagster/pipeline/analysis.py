"""The stages that turn captures into a ledger, in the order of the method."""

from procmine_dagster.pipeline import gates
from procmine_dagster.pipeline.publishing import publish_reports
from procmine_dagster.pipeline.stage import Graph, Stage
from procmine_dagster.pipeline.steps import (
    advising,
    cleaning,
    costing,
    deciding,
    discovering,
    drafting,
    identifying,
    reading,
    teaming,
)

GROUND, DISCOVER, CHECKPOINT, QUANTIFY, REPORT = "1_ground", "2_discover", "3_checkpoint", "4_quantify", "5_report"

ANALYSIS = Graph(
    Stage("raw_activities", GROUND, gates.RAW_ACTIVITIES, reading.STEP, reading.given),
    Stage("clean_activities", GROUND, gates.CLEAN_ACTIVITIES, cleaning.STEP, cleaning.given),
    Stage("cost_basis", GROUND, gates.COST_BASIS, costing.STEP, costing.given),
    Stage("coverage", GROUND, gates.COVERAGE),
    Stage("baseline", GROUND, gates.BASELINE),
    Stage("sessions", DISCOVER, gates.SESSIONS, discovering.STEP, lambda _, person: person.settings.gap_minutes),
    Stage("cases", DISCOVER, gates.CASES),
    Stage("left_out", DISCOVER, gates.LEFT_OUT),
    Stage("clusters", DISCOVER, gates.CLUSTERS, identifying.STEP),
    Stage("sensitivity", DISCOVER, gates.SENSITIVITY),
    Stage("process_rows", CHECKPOINT, gates.PROCESS_ROWS, deciding.STEP, deciding.given),
    Stage("workload", CHECKPOINT, gates.WORKLOAD),
    Stage("step_times", CHECKPOINT, gates.STEP_TIMES),
    Stage("triage", CHECKPOINT, gates.TRIAGE, advising.STEP, advising.given, is_volatile=advising.uses_language_model),
    Stage("steps", QUANTIFY, gates.STEPS, is_after_review=True),
    Stage("automation", QUANTIFY, gates.AUTOMATION, is_after_review=True),
    Stage("savings", QUANTIFY, gates.SAVINGS, is_after_review=True),
    Stage("totals", QUANTIFY, gates.TOTALS, is_after_review=True),
    Stage("systems", QUANTIFY, gates.SYSTEMS, is_after_review=True),
    Stage("cross_check", QUANTIFY, gates.CROSS_CHECK, is_after_review=True),
    Stage(
        "team",
        QUANTIFY,
        gates.TEAM,
        teaming.STEP,
        given_to_client=teaming.given,
        per_person=False,
        is_after_review=True,
    ),
    Stage("review", REPORT, gates.REVIEW, drafting.STEP, drafting.given, is_after_review=True),
    Stage("ledger", REPORT, gates.LEDGER, is_after_review=True, publish=publish_reports),
)
