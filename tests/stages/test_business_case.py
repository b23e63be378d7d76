"""Costs, overrides and go-lives, from a capture to its ledger."""

import json
from datetime import date

import pytest
from click.testing import CliRunner

from procmine_dagster.cli import main
from procmine_dagster.engine import warehouse
from procmine_dagster.errors import InputError
from procmine_dagster.explain import explain
from procmine_dagster.home.client import Client
from procmine_dagster.operations import deciding
from procmine_dagster.settings.decisions import Decision
from procmine_dagster.stages.report.published import read_changes
from tests.builders import analyse, ledger_of, make_client, office_rows, report_of, write_capture
from tests.exports.reading import Calculator, exported

LIVE_SINCE = date(2026, 3, 16)


@pytest.fixture(scope="module")
def ledger(analysed_home):
    return ledger_of(Client(analysed_home, "acme"))


def decide(client, *decisions):
    with warehouse.connect(client) as connection:
        deciding.decide(connection, client, decisions)
    return ledger_of(analyse(client))


def test_builds_are_priced_at_a_builders_rate_and_differ(ledger):
    costs = [process.automation.automation_cost for process in ledger.processes]
    assert (ledger.meta.cost_basis.hourly_rate, ledger.meta.cost_basis.builder_hourly_rate) == (60, 100)
    assert "placeholder" in ledger.meta.cost_basis.builder_derivation
    assert [cost.build_cost for cost in costs] == [round(100 * float(cost.build_hours)) for cost in costs]
    assert costs[0].build_cost != costs[1].build_cost


def test_both_factors_stand_beside_the_share_and_the_returns_follow(analysed_home, ledger):
    orders = ledger.processes[0]
    shares, saving, cost = orders.automation.shares, orders.savings, orders.automation.automation_cost.build_cost
    assert shares.automatable_pct == round(shares.mechanical_pct * shares.removed_pct / 100 + 1e-9)
    report = report_of(Client(analysed_home, "acme"))
    assert f"{shares.mechanical_pct}% × {shares.removed_pct}% = {shares.automatable_pct}%" in report
    net = saving.net_annual_dollars_saved.base
    assert (saving.first_year_net.base, saving.three_year_net.base) == (net - cost, 3 * net - cost)
    assert saving.most_worth_paying.base == net
    assert saving.payback_months_best < saving.payback_months < saving.payback_months_worst
    assert (orders.confidence.grade, orders.money_confidence.grade) == ("High", "Low")
    assert {step.outcome for step in orders.steps} == {"assisted", "proposed_to_stop"}
    assert not any(awkward in report for awkward in ("A €", "Revisited", "skip it"))


def test_quotes_shares_and_stops_are_followed_and_the_savings_still_add_up(client, ledger):
    orders, returns = (process.id for process in ledger.processes)
    after = decide(
        client,
        Decision(process=orders, build_cost=2500, running_cost=120, pilot_share=70, route="n8n", stop_steps=("4",)),
        Decision(process=returns, build_cost=900_000),
    )
    piloted, dear = after.processes
    cost = piloted.automation.automation_cost
    assert (cost.build_cost, cost.upkeep_per_year, cost.tool_share_per_year, cost.is_quoted) == (2500, 120, 0, True)
    assert (piloted.automation.route, piloted.reconciliation.automatable_pct) == ("n8n", 70)
    assert piloted.money_confidence.grade == "High"
    assert after.exec_rollup.stopping.accepted_hours == ledger.exec_rollup.stopping.proposed_hours > 0
    assert dear.automation.verdict != "automate"
    assert "over five years" in dear.automation.why
    assert (dear.savings.annual_hours_saved.base, dear.what_if.annual_hours_saved.base > 0) == (0, True)
    assert after.exec_rollup.hours_saved_per_year.base == piloted.savings.annual_hours_saved.base
    assert [revision.causes for revision in read_changes(client).people[0].revisions] == [["decision"]]


def test_a_build_whose_payback_only_rounds_down_to_the_limit_is_not_advised(client, ledger):
    orders = ledger.processes[0]
    [piloted, _] = decide(
        client,
        Decision(
            process=orders.id, build_cost=orders.savings.most_worth_paying.base + 1, route=orders.automation.route
        ),
    ).processes
    assert (piloted.automation.verdict != "automate", piloted.what_if.payback_months) == (True, 12)
    assert "just over 12 months" in piloted.automation.why


def test_no_spending_is_advised_on_a_candidate_though_its_figures_are_shown(tmp_path):
    rows = [row for row in office_rows(5, returns=9) if "RMA-" not in row["title"] or row["start"] < "2026-03-03"]
    client = analyse(make_client(tmp_path, rows, "hourly_rate = 200"))
    [key] = [process.id for process in ledger_of(client).processes if process.tier == "candidate"]
    candidate = decide(client, Decision(process=key, select=True)).processes[-1]
    assert (candidate.automation.verdict, candidate.savings.annual_hours_saved.base) == ("leave_as_is", 0)
    assert candidate.what_if.payback_months < 12
    assert "not confirmed" in candidate.automation.why
    assert f"### 1. {candidate.name}" in report_of(client)
    assert "A quote of up to" not in report_of(client)


@pytest.mark.parametrize(
    ("place", "change", "words"),
    [
        (0, {"pilot_share": 99}, "more than the"),
        (0, {"route": "current_automation_tool"}, "not open to it"),
        (1, {"stop_steps": ("3",)}, "is a control"),
        (0, {"live_since": date(2999, 1, 1)}, "in the future"),
    ],
)
def test_an_impossible_override_is_refused_and_changes_nothing(client, ledger, place, change, words):
    with warehouse.connect(client) as connection, pytest.raises(InputError, match=words):
        deciding.decide(connection, client, [Decision(process=ledger.processes[place].id, **change)])
    assert not (client.inbox / "decisions.toml").exists()


@pytest.mark.parametrize(
    ("flag", "value"),
    [("--build-cost", "-5"), ("--build-cost", "nan"), ("--running-cost", "lots"), ("--pilot-share", "0.6"),
     ("--pilot-share", "140"), ("--route", "magic")],
)  # fmt: skip
def test_a_nonsensical_value_is_a_usage_error(analysed_home, ledger, flag, value):
    arguments = ["decide", "acme", flag, ledger.processes[0].id, value, "--home", str(analysed_home)]
    assert CliRunner().invoke(main, arguments).exit_code == 2


def test_a_check_that_fits_nothing_lifts_nothing_until_it_is_attached(client, ledger):
    def connectors(*arguments):
        return CliRunner().invoke(
            main, ["connectors", arguments[0], "acme", *arguments[1:], "--home", str(client.home)]
        )

    connectors(
        "record", "--product", "NetSuite", "--operation", "upload a logo", "--access", "write", "--source", "Trial"
    )
    assert ledger_of(analyse(client)).exec_rollup == ledger.exec_rollup
    assert "procmine connectors attach acme 1 --process ID" in connectors("list").output
    assert connectors("attach", "1", "--process", ledger.processes[1].id).exit_code == 2
    assert connectors("attach", "1", "--process", ledger.processes[0].id).exit_code == 0
    assert ledger_of(analyse(client)).processes[0].automation.future_state == "human_in_the_loop"
    assert "on the strength of this check: NetSuite: “upload a logo”" in report_of(client)
    assert read_changes(client).people[0].processes[0].causes == ["check"]


def automated_weeks(days):
    """From the go-live on, the PDF is no longer read and the form has another title."""
    later = [row for row in office_rows(days) if row["start"] >= str(LIVE_SINCE) and row["app"] != "Acrobat"]
    return [row | {"id": f"n{row['id']}", "title": row["title"].replace("New Sales", "Edit Draft")} for row in later]


@pytest.mark.parametrize("keeps_earlier_days", [True, False])
def test_a_go_live_is_measured_net_of_its_successor_and_leaves_the_opportunity(
    client, ledger, keeps_earlier_days, tmp_path
):
    orders = ledger.processes[0]
    true_hours = orders.steps[1].time_min * orders.frequency.per_year.base / 60
    write_capture(client.inbox / "capture.csv", office_rows() * keeps_earlier_days + automated_weeks(20))
    after = decide(analyse(client), Decision(process=orders.id, live_since=LIVE_SINCE))
    [live] = after.go_lives
    assert live.hours_saved_per_year.base == pytest.approx(true_hours, rel=0.1)
    assert live.hours_saved_per_year.low <= true_hours <= live.hours_saved_per_year.high
    assert [
        build.process_id
        for build in after.exec_rollup.build_order
        if build.process_id in (orders.id, *live.successor_ids)
    ] == []
    assert "NetSuite" not in json.dumps([skill.model_dump() for skill in after.cowork_skills])
    [changes] = read_changes(client).people
    assert changes.previous.window == ledger.meta.window
    assert [revision.causes for revision in changes.revisions] == [["data"], ["decision"]]
    assert changes.outcomes[0].promised_hours_per_year == orders.savings.annual_hours_saved
    for field in ("hours_saved_per_year.low", "dollars_saved_per_year.base", "hours_per_year_before", "runs_after"):
        assert "sql/go_lives.sql" in explain(client, f"go_lives[0].{field}")
    calculator = Calculator(exported(client, "workbook", tmp_path / "savings.xlsx"))
    assert calculator.value(calculator.cell("Live", "Their worth")) == live.dollars_saved_per_year.base


def test_a_setting_is_named_as_the_cause_and_a_stripped_term_leaves_the_history(client):
    with (client.inbox / "client.toml").open("a", encoding="utf-8") as file:
        file.write('headcount = 12\n[privacy]\nalways_strip = ["ShipStation"]\n')
    analyse(client)
    assert "Setting: headcount and privacy changed." in report_of(client, "changes.md")
    kept = [
        *client.reports.glob("*.md"),
        *client.warehouse_folder.glob("history/*"),
        client.warehouse_folder / "changes.json",
    ]
    assert [path.name for path in kept if "shipstation" in path.read_text(encoding="utf-8").casefold()] == []
    assert ledger_of(client).processes[0].automation.at_headcount.unverified


def test_with_no_day_before_a_go_live_other_work_on_its_screens_is_no_successor(tmp_path):
    inbox = {"app": "OUTLOOK", "title": "Inbox - Outlook", "url": ""}
    rows = office_rows(5)
    orders = next(row for row in rows if "NetSuite" in row["title"])
    shown = {"Zendesk": inbox, "Acrobat": inbox}
    rows = [row | next((shown[app] for app in shown if app in row["title"] + row["app"]), {}) for row in rows]
    rows = [
        row | {"url": orders["url"], "title": row["title"].replace("ShipStation", "NetSuite")}
        if "ShipStation" in row["title"]
        else row
        for row in rows
    ]
    client = analyse(make_client(tmp_path, rows))
    first, _ = ledger_of(client).processes
    [live] = decide(client, Decision(process=first.id, live_since=date(2020, 1, 1))).go_lives
    assert (live.successor_ids, live.hours_saved_per_year) == ([], None)


def test_a_live_process_is_followed_though_it_is_listed_under_a_new_id(client, ledger):
    orders = ledger.processes[0]
    for record in client.warehouse_folder.glob("history/*.json"):
        record.write_text(record.read_text(encoding="utf-8").replace(orders.id, "p-0f0f0f"), encoding="utf-8")
    [store] = client.warehouse_folder.glob("process-ids/*.json")
    known = json.loads(store.read_text(encoding="utf-8"))
    known["processes"]["p-0f0f0f"] = {"screens": ["Mail: Gone"], "starts": [0]}
    store.write_text(json.dumps(known), encoding="utf-8")
    write_capture(client.inbox / "capture.csv", office_rows() + automated_weeks(20))
    (client.inbox / "decisions.toml").write_text(f'[[decision]]\nprocess = "p-0f0f0f"\nlive_since = {LIVE_SINCE}')
    [live] = ledger_of(analyse(client)).go_lives
    assert orders.id in live.successor_ids
    assert live.runs_before == orders.frequency.occurrences_clean
    true_hours = orders.steps[1].time_min * orders.frequency.per_year.base / 60
    assert live.hours_saved_per_year.base == pytest.approx(true_hours, rel=0.1)
