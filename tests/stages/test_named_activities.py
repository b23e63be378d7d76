"""The naming rule, on captures whose sites are in no list."""

import re
from datetime import datetime, timedelta

import pytest

from procmine_dagster.home import privacy_choices
from procmine_dagster.operations import withheld
from procmine_dagster.privacy import UNNAMED
from procmine_dagster.stages import ANALYSIS
from tests.builders import ORDERS, analyse, ledger_of, make_client, report_of, table
from tests.privacy.captures import PRIVATE_WORDS, daily, private_life


def apps_of(client):
    return {share.app for share in ledger_of(client).baseline.app_time_share}


@pytest.fixture(scope="module")
def lunches(tmp_path_factory):
    return analyse(make_client(tmp_path_factory.mktemp("lunches"), private_life()))


def test_no_table_after_the_naming_stage_holds_a_private_word(lunches):
    private = ANALYSIS.ancestors(ANALYSIS.stages["named_activities"])
    for name in (name for name, stage in ANALYSIS.owners.items() if stage not in private):
        content = str(table(lunches, f"from {name}")).lower()
        assert [word for word in PRIVATE_WORDS if word in content] == [], name


def test_what_is_not_named_shares_one_line_and_still_counts(lunches):
    baseline = ledger_of(lunches).baseline
    assert apps_of(lunches) == {"Outlook", "Adobe Acrobat", "NetSuite", "Excel", "Word", UNNAMED}
    assert baseline.app_time_share[-1].app == UNNAMED
    assert sum(share.hours for share in baseline.app_time_share) == pytest.approx(
        baseline.total_active_hours.value, abs=0.3
    )
    assert "identifies the person" in report_of(lunches)


def test_an_unknown_system_is_named_for_its_changing_record_ids(tmp_path):
    steps = [("Zorbex", "Open claim {id}", "", 90), ("Zorbex", "Assess claim {id}", "", 200)]
    client = analyse(make_client(tmp_path, daily(steps, runs=6)))
    assert "Zorbex" in apps_of(client)
    assert [process.tier for process in ledger_of(client).processes] == ["process"]


def afternoons(steps, runs, mornings=ORDERS):
    """A routine each morning, and these steps after lunch with records of their own."""
    later = [
        row
        | {"id": f"late-{row['id']}", "title": row["title"].replace("AB-4", "XY-7")}
        | {time: (datetime.fromisoformat(row[time]) + timedelta(hours=4)).isoformat() for time in ("start", "end")}
        for row in daily(steps, runs)
    ]
    return daily(mornings, runs=12) + later


def slips(host):
    return [("chrome", f"{page} {{id}} - Wagerly - Google Chrome", host, 90) for page in ("Open slip", "Settle slip")]


@pytest.mark.parametrize(
    "steps",
    [
        slips("wagerly.example"),
        slips(""),
        [("chrome", "Slip {id} - Google Chrome", "", 200)],
        [("chrome", "slip {id} - Google Search - Google Chrome", "google.com", 30), *slips("wagerly.example")],
    ],
    ids=["with its address", "by its titles", "with no name", "reached by a search"],
)
def test_changing_ids_alone_do_not_name_a_site_that_anyone_can_open(tmp_path, steps):
    client = analyse(make_client(tmp_path, afternoons(steps, runs=5)))
    assert [process.tier for process in ledger_of(client).processes] == ["process", "candidate"]
    assert not re.search("wagerly|slip", report_of(client) + str(table(client, "from named_activities")), re.I)


@pytest.mark.parametrize(
    ("steps", "runs"),
    [
        (slips("wagerly.example"), 14),
        (slips("wagerly.acme.internal"), 5),
        ([*slips("wagerly.example"), ("EXCEL", "Payouts.xlsx - Excel", "", 40)], 5),
        ([("Wagerly", "Open slip {id}", "", 90), ("Wagerly", "Settle slip {id}", "", 90)], 5),
    ],
    ids=["a main part of the day", "on the company's network", "logged in a workbook", "an installed program"],
)
def test_an_in_house_system_is_named(tmp_path, steps, runs):
    client = analyse(make_client(tmp_path, afternoons(steps, runs)))
    assert [process.tier for process in ledger_of(client).processes] == ["process", "process"]
    assert "Wagerly" in apps_of(client)


@pytest.mark.parametrize(
    ("place", "page", "is_named"),
    [(0, "Admirers", False), (4, "Admirers", False), (2, "Stock levels", True), (4, "Book order pickup", True)],
    ids=["before", "after", "inside", "after, on the run's topic"],
)
def test_a_site_in_every_run_is_named_only_if_it_is_part_of_the_work(tmp_path, place, page, is_named):
    steps = [*ORDERS[:place], ("chrome", f"{page} - Lumea - Google Chrome", "lumea.example", 60), *ORDERS[place:]]
    client = analyse(make_client(tmp_path, daily(steps, runs=6)))
    assert ("Lumea" in report_of(client), page in report_of(client)) == (is_named, is_named)


def test_a_system_that_holds_work_records_names_a_process_without_ids(tmp_path):
    claims = [("Zorbex", "Open claim {id}", "", 90), ("Zorbex", "Assess claim {id}", "", 200)]
    deposits = [("EXCEL", "Deposits.xlsx", "", 60), ("Tessel", "Take payment", "", 90), ("Zorbex", "Ledger", "", 70)]
    client = analyse(make_client(tmp_path, afternoons(deposits, runs=5, mornings=claims)))
    assert [process.tier for process in ledger_of(client).processes] == ["process", "process"]
    assert "Deposits.xlsx" in report_of(client)


def test_a_site_inside_one_process_is_also_shown_at_the_edge_of_another(tmp_path):
    def bank(page):
        return ("chrome", f"{page} - Tellerly - Google Chrome", "tellerly.example", 60)

    matching = [bank("Statements"), ("chrome", "Match {id} - Xero", "go.xero.com", 90), ("EXCEL", "Cash.xlsx", "", 40)]
    rows = afternoons(matching, runs=5, mornings=[*ORDERS[:2], bank("Deposits"), *ORDERS[2:]])
    assert "Statements" in report_of(analyse(make_client(tmp_path, rows)))


def test_a_job_board_is_named_as_a_step_of_recruiting(tmp_path):
    steps = [
        ("chrome", "Review applicant - Greenhouse", "app.greenhouse.io", 120),
        ("chrome", "Search profiles - Indeed", "indeed.com", 200),
        ("EXCEL", "Shortlist.xlsx - Excel", "", 60),
    ]
    assert "Indeed" in apps_of(analyse(make_client(tmp_path, daily(steps, runs=4))))


def test_a_process_without_evidence_is_an_unnamed_candidate_until_it_is_released(tmp_path):
    steps = [("Quillo", "Draft board", "", 200), ("Marbly", "Colour queue", "", 150), ("Tessel", "Final cut", "", 90)]
    client = analyse(make_client(tmp_path, daily(steps, runs=4)))
    [process] = ledger_of(client).processes
    assert (process.tier, "Quillo" in report_of(client), "Colour" in report_of(client)) == ("candidate", False, False)
    assert f"{process.id}" in withheld.listing(client)
    assert "Marbly: Colour queue" in withheld.listing(client)

    withheld.settle(client, keep=(), strip=(), release=[process.id], forget=())
    [process] = ledger_of(analyse(client)).processes
    assert (process.tier, "Quillo" in apps_of(client)) == ("process", True)

    privacy_choices.forget(client, [process.id])
    assert "Quillo" not in report_of(analyse(client))


def test_the_settings_name_a_tool_but_the_noise_list_does_not(tmp_path):
    settings = 'tools = ["lumeadate.example"]\n[apps]\nnoise = ["Harbourside Fertility"]\n'
    client = analyse(make_client(tmp_path, private_life(days=3), settings))
    assert "LumeaDate" in apps_of(client)
    assert "noise list" in report_of(client)
    assert "Harbourside" not in report_of(client)


def test_a_number_that_never_changes_stays_in_a_name(tmp_path):
    steps = [("chrome", "Request {id} - Personio", "acme.personio.de", 90), ("EXCEL", "Fehlzeiten_2026.xlsx", "", 60)]
    client = analyse(make_client(tmp_path, daily(steps, runs=5)))
    assert {row["screen"] for row in table(client, "from named_steps")} == {"Request AB-…", "Fehlzeiten_2026.xlsx"}


def test_a_foreign_title_stays_when_an_english_summary_quotes_it(tmp_path):
    steps = [("chrome", "Bill {id} - Xero", "go.xero.com", 90), ("EXCEL", "Zahlung.xlsx", "", 60)]
    steps += [("EXCEL", "vrabcek.xlsx", "", 60)]
    rows = [row | {"summary": f"Viewed {row['title']}"} for row in daily(steps, runs=5)]
    report = report_of(analyse(make_client(tmp_path, rows)))
    assert ("Zahlung.xlsx" in report, "vrabcek" in report) == (True, False)


def test_a_constant_name_is_withheld_until_an_operator_keeps_it(tmp_path):
    steps = [("chrome", "Bill {id} - Xero", "go.xero.com", 90), ("EXCEL", "vrabcek_expenses.xlsx - Excel", "", 60)]
    rows = [row | {"summary": "Logged it for Robbo"} for row in daily(steps, runs=5)]
    client = analyse(make_client(tmp_path, rows))
    shown = report_of(client) + str(table(client, "from named_activities"))
    assert ("vrabcek" in shown, "Robbo" in shown) == (False, False)
    assert {"vrabcek", "Robbo"} == {row["text"] for row in table(client, "from withheld_text")}

    withheld.settle(client, keep=["vrabcek"], strip=(), release=(), forget=())
    assert "vrabcek_expenses.xlsx" in report_of(analyse(client))
    assert [row["text"] for row in table(client, "from withheld_text")] == ["Robbo"]
