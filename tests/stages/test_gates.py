import pytest

from procmine_dagster.engine import runner, warehouse
from procmine_dagster.errors import GateError
from procmine_dagster.stages import ANALYSIS
from tests.builders import analyse, report_of

# A stage, a way to spoil its tables, and words of the rule that must then break.
FAULTS = [
    ("raw_activities", "delete from raw_activities where row_no = 3", "Rows were lost"),
    ("raw_activities", "update raw_activities set activity_id = 'r1' where row_no = 2", "share an id"),
    ("raw_activities", "update raw_activities set ended_ms = started_ms - 1 where row_no = 2", "negative"),
    ("clean_activities", "update clean_activities set ended_ms = ended_ms + 9000 where row_no = 1", "overlap"),
    ("clean_activities", "update clean_activities set app = 'Google Chrome' where row_no = 1", "browser"),
    ("clean_activities", "insert into noise_rows select person, 1, 'x', 'system' from coverage", "noise"),
    ("cost_basis", "update cost_basis set hourly_rate = 0", "rate is zero"),
    ("cost_basis", "update cost_basis set rate_source = 'memory'", "rate_source"),
    ("hour_account", "update raw_activities set recorded_ms = recorded_ms + 1 where row_no = 1", "missing from"),
    ("hour_account", "update hour_account set away_hours = 0.1", "do not add up"),
    ("coverage", "update coverage set coverage_pct = 39", "Sample mode"),
    ("coverage", "update coverage set working_days = 99", "working days"),
    ("named_activities", "delete from named_activities where row_no = 1", "lost or added time"),
    ("named_activities", "update named_clusters set is_named = false", "still has its text"),
    ("named_activities", "update named_activities set app = 'Other apps and sites'", "what kind of app"),
    ("baseline", "update baseline set pct = pct + 2 where app_rank = 1", "add to 100"),
    ("baseline", "update baseline set duration_ms = 1 where app_rank = 1", "active time"),
    ("visits", "delete from visits where visit_no = 0", "no visit"),
    ("cases", "insert into case_visits from case_visits limit 1", "two cases"),
    ("sessions", "delete from sessions where session_no = (select min(session_no) from sessions)", "no session"),
    ("sessions", "update sessions set has_hint = null", "has an ID"),
    ("runs", "update row_labels set case_no = null where row_no = 1", "no reason"),
    ("runs", "update row_labels set case_no = null, left_out_reason = 'whim' where row_no = 1", "left_out_reason"),
    ("left_out", "update runs set row_count = row_count + 1", "unaccounted"),
    ("clusters", "update clusters set clean_count = clean_count + 1", "differs from its runs"),
    ("clusters", "update clusters set clean_count = 2 where tier = 'process'", "too few clean runs"),
    ("clusters", "update clusters set tier = 'excluded'", "dropped instead of demoted"),
    ("clusters", "update clusters set cluster_id = 'p-1'", "share an id"),
    ("sensitivity", "delete from sensitivity where gap_minutes = 3", "reading is missing"),
    ("process_rows", "insert into process_rows from process_rows limit 1", "counted twice"),
    ("workload", "update workload set annual_hours_low = annual_hours + 1", "out of order"),
    ("workload", "update workload set tier = 'candidate', confidence = 'High'", "above Low"),
    ("step_times", "update step_times set time_min = time_min + 1", "add up"),
    ("triage", "delete from triage where list_rank = 2", "missing from the triage table"),
    ("steps", "update steps set evidence = [] where step_no = 1", "cites no row"),
    ("steps", "delete from steps where step_no = 1", "add up"),
    ("routes", "update routes set mechanical_pct = mechanical_pct + 5", "does not follow"),
    ("routes", "update routes set automatable_pct_high = 0", "outside its range"),
    ("routes", "update step_profiles set kind = 'control'", "takes over a control"),
    (
        "routes",
        "update profiles set category = 'Content Generation'; update routes set automatable_pct_high = 61",
        "60% cap",
    ),
    ("routes", "update routes set future_state = 'human_in_the_loop'", "verified write"),
    (
        "routes",
        "update routes set future_state = 'automated'; update profiles set work_nature = 'creative_judgment'",
        "Creative work",
    ),
    (
        "go_lives",
        "insert into go_lives (person, hours_low, hours, hours_high) values ('a', 2, 1, 3)",
        "outside its range",
    ),
    ("automation", "insert into automation select * replace ('kill' as verdict) from automation", "different verdicts"),
    ("automation", "update automation set build_cost = build_cost + 5", "do not add up"),
    ("automation", "update automation set reason = 'pays', payback_months = 13", "pay back"),
    ("savings", "update savings set hours = hours + 0.2", "does not follow"),
    ("savings", "update savings set net_high = net - 1", "out of order"),
    ("savings", "insert into process_rows from process_rows limit 1", "counted twice"),
    ("savings", "update savings set hours = 5000", "more than a person works"),
    ("totals", "update totals set net = net + 1", "sum of its parts"),
    ("totals", "update coverage set is_sample = true; update totals set confidence = 'High'", "above Low"),
    ("themes", "delete from themes where theme_no = 1", "miss or repeat time"),
    ("systems", "update systems set system = 'Invented'", "not in the baseline"),
    ("cross_check", "insert into cross_check (person, pattern_no) values ('a', 1), ('a', 1)", "two processes"),
    ("team", "update team set net = net + 1 where level = 'role'", "do not add up"),
    ("review", "update review set is_passed = false where check_name = 'privacy_scan'", "personal detail"),
    ("review", "update review set is_passed = false where check_name <> 'privacy_scan'", "differs from the tables"),
    ("ledger", "update ledger set report = replace(report, '\"meta\"', '\"mate\"')", "does not end with its ledger"),
    ("ledger", "delete from ledger", "does not end with its ledger"),
]


def test_every_gate_has_a_fault_that_trips_it():
    assert {stage for stage, _, _ in FAULTS} == set(ANALYSIS.stages)


@pytest.mark.parametrize(("stage", "spoil", "reason"), FAULTS)
def test_gate_trips(client, stage, spoil, reason):
    with warehouse.connect(client) as connection:
        assert runner.check(connection, ANALYSIS.stages[stage]).is_passed
        connection.execute(spoil)
        verdict = runner.check(connection, ANALYSIS.stages[stage])
    assert not verdict.is_passed
    assert reason in verdict.reason


def test_failed_gate_blocks_a_later_downstream_run_and_a_full_run_mends_it(client):
    report = report_of(client)
    with warehouse.connect(client) as connection:
        connection.execute("update clean_activities set app = 'Firefox', title = 'SECRET'")
        assert "Firefox" not in runner.check(connection, ANALYSIS.stages["clean_activities"]).reason
    with pytest.raises(GateError, match="gate of clean_activities failed"):
        analyse(client, ["ledger"])
    assert report_of(client) == report
    assert report_of(analyse(client)) == report
