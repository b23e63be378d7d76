from datetime import date

import pytest
from click.testing import CliRunner

from procmine_dagster.cli import main
from procmine_dagster.engine import warehouse
from procmine_dagster.engine.plan import Plan
from procmine_dagster.errors import GateError, InputError
from procmine_dagster.home.decisions import record
from procmine_dagster.operations import checkpoint
from procmine_dagster.settings.decisions import Decision
from tests.builders import analyse, ledger_of, make_client, office_rows, report_of, table, write_capture


@pytest.fixture
def ids(client):
    """Of the orders and of the returns."""
    return [process.id for process in ledger_of(client).processes]


def decide(client, *decisions):
    record(client, decisions)
    with warehouse.connect(client) as connection:
        stages = checkpoint.stages_to_rerun(connection, Plan(client))
    assert "clusters" not in stages
    return ledger_of(analyse(client, stages))


def test_the_checkpoint_passes_by_itself_until_it_is_approved(client):
    assert ledger_of(client).review.checkpoint == "auto-passed"
    assert decide(client).review.checkpoint == "approved"


def test_selecting_one_leaves_the_other_listed_but_out_of_the_headline(client, ids):
    ledger = decide(client, Decision(process=ids[0], select=True, reason="Agreed with the client."))
    assert [(p.selected_for_detail, p.savings is None) for p in ledger.processes] == [(True, False), (False, True)]
    assert ledger.exec_rollup.hours_saved_per_year.base == ledger.processes[0].savings.annual_hours_saved.base
    assert ledger.review.checkpoint == "adjusted"
    assert ledger.processes[0].operator_decisions == ["Selected for detail. Reason given: Agreed with the client."]


def test_a_dropped_process_stays_in_the_reasoning_log(client, ids):
    ledger = decide(client, Decision(process=ids[0], drop=True))
    assert [process.id for process in ledger.processes] == ids[1:]
    [entry] = [entry for entry in ledger.reasoning_log if entry.id == ids[0]]
    assert (entry.verdict, entry.why.endswith("Operator: Dropped.")) == ("not_a_process", True)


def test_merging_pools_runs_and_steps(client, ids):
    [merged] = decide(client, Decision(process=ids[1], merge_into=ids[0])).processes
    assert (merged.id, merged.frequency.occurrences_clean, len(merged.steps)) == (ids[0], 90, 7)


def test_rescoping_takes_a_step_out_of_the_time(client, ids):
    before = ledger_of(client).processes[0]
    after = decide(client, Decision(process=ids[0], without_steps=("excel",))).processes[0]
    assert [step.app for step in after.steps] == [step.app for step in before.steps if step.app != "Excel"]
    lost = before.time_per_instance_min.median - after.time_per_instance_min.median
    assert lost == pytest.approx(before.steps[-1].time_min, abs=0.2)


def test_overrides_reach_the_figures_and_are_labelled(client, ids):
    before = ledger_of(client).processes[0]
    overrides = Decision(process=ids[0], name="Key orders", runs_per_year=2000, automatable={"3": False})
    ledger = decide(client, overrides, Decision(process=ids[1], verdict="kill"))
    orders, returns = ledger.processes
    assert (orders.name, orders.reconciliation.frequency_per_year) == ("Key orders", 2000)
    assert orders.frequency.per_year.low == orders.frequency.per_year.high == 2000
    assert (orders.steps[2].automatable, orders.steps[2].note) == (False, "The operator decided this.")
    assert orders.reconciliation.automatable_pct < before.reconciliation.automatable_pct
    assert (returns.automation.future_state, returns.automation.why) == ("eliminated", "The operator decided this.")
    assert len(ledger.review.decisions) == 4


def test_an_absurd_frequency_trips_the_ceiling_and_says_how_to_mend_it(client, ids):
    with pytest.raises(GateError, match="Lower `runs_per_year`"):
        decide(client, Decision(process=ids[0], runs_per_year=900_000))


def test_a_decision_that_no_longer_matches_is_reported(client, ids):
    ledger = decide(client, Decision(process="p-000000", drop=True), Decision(process=ids[0], without_steps=("SAP",)))
    assert len(ledger.review.unmatched_decisions) == 2
    assert report_of(client).count("A decision no longer matches") == 2


def test_decisions_and_ids_survive_new_data_that_changes_a_routine(client, ids):
    decide(client, Decision(process=ids[0], name="Key orders"))
    rows = [row | {"title": row["title"].replace("Order_Log", "Sales_Book")} for row in office_rows(days=12)]
    write_capture(client.inbox / "capture.csv", rows)
    ledger = ledger_of(analyse(client))
    assert [process.id for process in ledger.processes] == ids
    assert ledger.processes[0].name == "Key orders"


def test_a_waiting_client_gets_a_triage_table_but_no_report_until_approved(tmp_path):
    client = analyse(make_client(tmp_path, office_rows(days=3), "wait_for_review = true"))
    assert len(table(client, "from triage")) == 2
    assert not client.reports.exists()
    record(client, [])
    assert ledger_of(analyse(client)).review.checkpoint == "approved"


def test_recording_keeps_comments_adds_to_an_entry_and_can_be_undone(client):
    path = client.inbox / "decisions.toml"
    path.write_text('# Call of 3 March\n[[decision]]\nprocess = "p-1"\nautomatable = { Excel = false }\n')
    record(client, [Decision(process="p-1", automatable={"SAP: Post": True}, live_since=date(2026, 3, 9))])
    record(client, [Decision(process="p-2", select=False)])
    assert "# Call of 3 March" in path.read_text()
    first, second = Plan(client).decisions.decision
    assert (first.automatable, first.live_since) == ({"Excel": False, "SAP: Post": True}, date(2026, 3, 9))
    record(client, [], undo=["p-1"])
    assert Plan(client).decisions.decision == (second,)


def test_the_command_line_names_steps_by_label_and_refuses_what_does_not_match(client, ids):
    with warehouse.connect(client) as connection:
        [resolved] = checkpoint.resolve(connection, Plan(client), [Decision(process=ids[0], without_steps=("4",))])
        assert resolved.without_steps == ("Excel: Order_Log.xlsx",)
        assert "4. Excel: Order_Log.xlsx" in checkpoint.triage_text(connection, Plan(client))
        for wrong in (Decision(process="p-0"), Decision(process=ids[0], automatable={"9": True})):
            with pytest.raises(InputError, match=r"Choose from p-|has no step 9"):
                checkpoint.resolve(connection, Plan(client), [wrong])


def test_what_cannot_take_effect_is_reported_and_changes_nothing(client, ids):
    ledger = decide(
        client,
        Decision(process=ids[0], role="Buyer", runs_per_year=5),
        Decision(process=ids[1], merge_into=ids[0], live_since=date(2026, 3, 9)),
    )
    assert ledger.processes[0].frequency.per_year.base == 1980
    assert len(ledger.review.unmatched_decisions) == 2
    assert "Measured" not in report_of(client, "changes.md")


def test_two_processes_cannot_be_given_one_name(client, ids):
    ledger = decide(client, *(Decision(process=name, name="Orders") for name in ids))
    assert [process.name == "Orders" for process in ledger.processes] == [True, False]
    assert "Not renamed" in ledger.review.unmatched_decisions[0]


def test_a_verdict_details_its_process_and_a_forced_loss_is_called_one(client, ids):
    forced = Decision(process=ids[1], verdict="automate", runs_per_year=3)
    returns = decide(client, Decision(process=ids[0], select=True), forced).processes[1]
    assert "does not pay back" in returns.automation.why


def test_dropping_everything_is_not_reported_as_finding_nothing(client, ids):
    ledger = decide(client, *(Decision(process=name, drop=True) for name in ids))
    assert "operator's decisions" in ledger.exec_rollup.headline
    assert "operator's decisions" in ledger.bottom_line.how


def test_a_reason_stays_with_the_decision_that_it_was_given_for(client, ids):
    record(client, [Decision(process=ids[0], name="Orders", runs_per_year=800, reason="Asked.")])
    [orders, _] = decide(client, Decision(process=ids[0], runs_per_year=900)).processes
    assert orders.operator_decisions == ["Renamed. Reason given: Asked.", "Frequency set to 900 runs a year."]


def test_undoing_nothing_is_refused_and_approves_nothing(client):
    result = CliRunner().invoke(main, ["decide", "acme", "--undo", "p-0", "--home", str(client.home)])
    assert (result.exit_code, Plan(client).decisions) == (2, None)


def test_a_go_live_date_can_be_given_after_the_process_has_gone(client, ids):
    write_capture(
        client.inbox / "capture.csv", [row for row in office_rows(15, returns=0) if row["start"] > "2026-03-16"]
    )
    with warehouse.connect(analyse(client)) as connection:
        dated = checkpoint.resolve(connection, Plan(client), [Decision(process=ids[1], live_since=date(2026, 3, 16))])
    assert decide(client, *dated).review.unmatched_decisions == []
    assert "Measured after: 0 runs in 5 working days" in report_of(client, "changes.md")


@pytest.mark.parametrize(("label", "is_applied"), [("Excel: Order_….xlsx", True), ("Excel: Price_List.xlsx", False)])
def test_a_step_is_still_known_when_other_words_of_its_title_are_blanked(client, label, is_applied):
    [step] = table(client, "select process_id from step_times where app = 'Excel'")
    record(client, [Decision(process=step["process_id"], without_steps=[label])])
    assert table(analyse(client), "select is_applied from decision_log") == [{"is_applied": is_applied}]
