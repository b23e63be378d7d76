import shutil

import pytest

from procmine_dagster.advice.sharing import group_processes
from procmine_dagster.engine import warehouse
from procmine_dagster.engine.plan import Plan
from procmine_dagster.errors import InputError
from procmine_dagster.home.client import Client
from procmine_dagster.operations.summary import outcome
from procmine_dagster.stages.report.published import team_ledger
from tests.builders import analyse, ledger_of, office_rows, report_of, table, write_capture

SETTINGS = """
currency = "EUR"
hourly_rate = 40
headcount = 30
[people.greta]
role = "Order clerk"
[people.henrik]
role = "Order clerk"
"""


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    client = Client(tmp_path_factory.mktemp("team"), "acme")
    for folder, orders, returns in (("greta", 8, 0), ("henrik", 6, 0), ("ingrid", 6, 6)):
        write_capture(client.inbox / folder / "capture.csv", office_rows(5, orders, returns))
    (client.inbox / "client.toml").write_text(SETTINGS)
    (client.inbox / "ingrid" / "client.toml").write_text('role = "Team lead"\nsalary = 120000')
    return analyse(client)


def ledgers(team):
    return [ledger_of(team, f"process-analysis-{role}.md") for role in ("order-clerk-1", "order-clerk-2", "team-lead")]


def test_each_role_keeps_its_rate_and_the_subtotals_add_up(team):
    assert [ledger.meta.cost_basis.hourly_rate for ledger in ledgers(team)] == [40, 40, 80]
    nets = [ledger.exec_rollup.dollars_saved_per_year_net.base for ledger in ledgers(team)]
    lines = table(team, "select coalesce(function, level) as name, net from team where level in ('role', 'total')")
    expected = {"Order clerk": nets[0] + nets[1], "Team lead": nets[2], "total": sum(nets)}
    assert min(nets) > 0
    assert {line["name"]: line["net"] for line in lines} == expected


def test_a_shared_process_is_one_line_and_is_built_once(team):
    orders, returns = table(team, "from team where level = 'process' order by people_count desc")
    assert (orders["people_count"], returns["people_count"]) == (3, 1)
    costs = [ledger.processes[0].automation.automation_cost.build_cost for ledger in ledgers(team)]
    assert orders["build_cost"] == sum(costs)
    [total] = table(team, "from team where level = 'total'")
    assert total["build_cost"] == orders["build_cost"] + returns["build_cost"]


@pytest.mark.parametrize(
    ("app", "screen", "is_shared"),
    [("xero", "new bill", True), ("xero", "new bill from", True), ("xero", "new invoice", False),
     ("xero", "", False), ("sage", "new bill", False)],
)  # fmt: skip
def test_a_screen_is_shared_though_one_persons_title_keeps_another_word(app, screen, is_shared):
    def process(app, screen):
        return {("outlook", frozenset(["invoice"])): 0.3, (app, frozenset(screen.split())): 0.7}

    numbers = group_processes({("a", "p-1"): process("xero", "new bill"), ("b", "p-2"): process(app, screen)})
    assert len(set(numbers.values())) == (1 if is_shared else 2)


def test_the_extrapolation_is_unverified_and_never_the_headline(team):
    [total] = table(team, "from team where level = 'total'")
    rollup = report_of(team, "team-rollup.md")
    headline, extrapolation = rollup.splitlines()[2], rollup.split("## Extrapolation (unverified)")[1]
    assert f"€{total['net']:,.0f} net" in headline
    assert f"€{total['net'] * 10:,.0f} a year" in extrapolation
    assert not any(ledger.exec_rollup.team_extrapolation.headcount_supplied for ledger in ledgers(team))


def test_no_output_names_a_folder(team):
    outputs = outcome(team) + "".join(f"{path.name} {path.read_text()}" for path in team.reports.rglob("*.md"))
    assert not any(name in outputs.lower() for name in ("greta", "henrik", "ingrid"))
    assert len(outcome(team).splitlines()) == 5


def test_currencies_are_not_added_and_a_leaver_is_removed(team, tmp_path):
    client = Client(shutil.copytree(team.home, tmp_path / "home"), "acme")
    (client.inbox / "client.toml").write_text('hourly_rate = 900\ncurrency = "CZK"\nrole = "Clerk"')
    (client.inbox / "ingrid" / "client.toml").write_text('role = "Team lead"\nhourly_rate = 80\ncurrency = "EUR"')
    shutil.rmtree(client.inbox / "greta")
    analyse(client)
    assert [line["currency"] for line in table(client, "from team where level = 'total'")] == ["CZK", "EUR"]
    assert "found 2 processes, 1 of them done by more than one" in outcome(client)
    assert (
        table(client, "select round(sum(cost_share), 6) as share from automation group by build_no")
        == [{"share": 1}] * 2
    )
    assert sorted(path.name for path in client.reports.glob("process*")) == [
        "process-analysis-clerk.md",
        "process-analysis-team-lead.md",
    ]
    assert len(table(client, "select distinct person from raw_activities")) == 2


def test_a_misspelt_folder_in_the_settings_is_an_error(tmp_path):
    client = Client(tmp_path, "acme")
    write_capture(client.inbox / "greta" / "capture.csv", office_rows(1))
    (client.inbox / "client.toml").write_text('[people.gerta]\nrole = "Clerk"')
    with pytest.raises(InputError, match=r"\[people\] names no subfolder"):
        _ = Plan(client).people


def test_decisions_reach_a_whole_role_and_one_that_fits_nobody_is_in_the_rollup(team, tmp_path):
    client = Client(shutil.copytree(team.home, tmp_path / "home"), "acme")
    renaming = f'process = "{ledgers(team)[0].processes[0].id}"\nrole = "order clerk"\nname = "Key orders"'
    (client.inbox / "decisions.toml").write_text(
        f'[[decision]]\n{renaming}\n[[decision]]\nprocess = "p-0"\ndrop = true'
    )
    assert [ledger.processes[0].name == "Key orders" for ledger in ledgers(analyse(client))] == [True, True, False]
    assert report_of(client, "team-rollup.md").count("no longer matches.** Entry 2 ") == 1


def test_one_persons_report_can_be_redrafted_alone(team, tmp_path):
    client = Client(shutil.copytree(team.home, tmp_path / "home"), "acme")
    table(client, "delete from builds where asset = 'review' and person = (select min(person) from ledger)")
    assert ledgers(analyse(client)) == ledgers(team)


def test_changes_follow_the_person_when_role_numbers_shift(team, tmp_path):
    client = Client(shutil.copytree(team.home, tmp_path / "home"), "acme")
    write_capture(client.inbox / "anke" / "capture.csv", office_rows(1))
    (client.inbox / "anke" / "client.toml").write_text('role = "Order clerk"')
    newcomer, *others = report_of(analyse(client), "changes.md").split("\n## ")[1:]
    assert "first analysis" in newcomer
    assert all("Steady" in part and "Shrunk" not in part and "No longer" not in part for part in others)
    assert ledger_of(client, "process-analysis-order-clerk-1.md").exec_rollup.overall_confidence.grade == "Low"


def test_the_clients_rate_is_not_taken_for_one_in_a_persons_own_currency(tmp_path):
    client = Client(tmp_path, "acme")
    write_capture(client.inbox / "greta" / "capture.csv", office_rows(1))
    (client.inbox / "client.toml").write_text('currency = "EUR"\nhourly_rate = 40\n[people.greta]\ncurrency = "JPY"')
    with pytest.raises(InputError, match="own currency, JPY"):
        _ = Plan(client).people


def test_a_shared_process_has_one_verdict_though_it_would_not_pay_for_one_alone(team, tmp_path):
    client = Client(shutil.copytree(team.home, tmp_path / "home"), "acme")
    orders = [ledger.processes[0] for ledger in ledgers(team)]
    quote = round(0.9 * sum(process.savings.net_annual_dollars_saved.base for process in orders))
    assert quote > max(process.savings.net_annual_dollars_saved.base for process in orders)
    (client.inbox / "decisions.toml").write_text(f'[[decision]]\nprocess = "{orders[0].id}"\nbuild_cost = {quote}')
    (client.inbox / "ingrid" / "client.toml").write_text('role = "Team lead"\nsalary = 120000\ndepartment = "Sales"')
    plans = [ledger.processes[0].automation for ledger in ledgers(analyse(client))]
    assert {(plan.verdict, plan.shared_by) for plan in plans} == {("automate", 3)}
    assert sum(plan.automation_cost.build_cost for plan in plans) == quote
    with warehouse.connect(client) as connection:
        [rollup] = team_ledger(connection).currencies
    assert rollup.build_order[-1].cumulative_build_cost == rollup.total.build_cost
    assert rollup.build_order[-1].kind == "big_bet"
    assert sorted(line.name for line in rollup.departments) == ["No department given", "Sales"]
    assert all(line.build_cost or line.payback_months is None for line in rollup.processes)


def test_one_persons_pilot_holds_for_all_who_share_the_build(team, tmp_path):
    client = Client(shutil.copytree(team.home, tmp_path / "home"), "acme")
    assert {ledger.processes[0].automation.verdict for ledger in ledgers(team)} == {"automate"}
    decision = f'process = "{ledgers(team)[0].processes[0].id}"\nrole = "Order clerk 1"\npilot_share = 2'
    (client.inbox / "decisions.toml").write_text(f"[[decision]]\n{decision}")
    plans = [ledger.processes[0].automation for ledger in ledgers(analyse(client))]
    assert {(plan.shares.automatable_pct, plan.shares.source) for plan in plans} == {(2, "pilot")}
    assert "automate" not in {plan.verdict for plan in plans}
    assert ["colleague" in plan.shares.working for plan in plans] == [False, True, True]
