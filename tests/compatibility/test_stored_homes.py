"""Each format-N folder is a home as a release wrote it, from invented rows. Add folders; never write one again."""

import csv
import json
import lzma
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from procmine_dagster.cli import main
from procmine_dagster.engine import warehouse
from procmine_dagster.engine.plan import Plan
from procmine_dagster.home.client import Client
from procmine_dagster.home.history import archives
from procmine_dagster.operations import deciding
from procmine_dagster.settings.decisions import Decision
from tests.builders import analyse, ledger_of, office_rows, report_of, table, write_capture

HOMES = sorted(Path(__file__).parent.glob("format-*"))


@pytest.fixture(params=HOMES, ids=lambda path: path.name)
def stored(request, tmp_path):
    client = Client(shutil.copytree(request.param, tmp_path / "home"), "acme")
    client.warehouse.write_bytes(lzma.decompress(Path(f"{client.warehouse}.xz").read_bytes()))
    return client


def procmine(client, command, *arguments):
    result = CliRunner().invoke(main, [command, client.name, *map(str, arguments), "--home", str(client.home)])
    assert result.exit_code == 0, result.output
    return result.stdout


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {(path, value)}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf for key, part in parts for leaf in leaves(part, (*path, key))}


def test_settings_decisions_and_checks_keep_their_meaning(stored):
    plan = Plan(stored)
    [person] = plan.people
    assert (person.role, person.settings.salary, person.settings.year.working_days) == ("Order clerk", 78000, 210)
    assert person.settings.apps.names == {"ship.shipstation.com": "Dispatch"}
    assert person.settings.privacy.always_strip == ("Project Nightjar",)
    first, second = plan.decisions.decision
    assert (first.name, first.runs_per_year, second.verdict) == ("Key in the orders", 900, "leave_as_is")
    assert [(check.server, check.write) for check in plan.connector_checks] == [("NetSuite", True)]


def test_the_ledger_opens_with_every_value(stored):
    written = json.loads(report_of(stored).rpartition("```json")[2].partition("```")[0])
    assert leaves(ledger_of(stored).model_dump(mode="json")) >= leaves(written)


def test_the_warehouse_is_explained_and_exported_at_once_and_its_report_is_kept(stored, tmp_path):
    report = report_of(stored)
    answer = json.loads(procmine(stored, "explain", "exec_rollup.hours_saved_per_year", "--json"))
    assert answer["value"] == ledger_of(stored).exec_rollup.hours_saved_per_year.base > 0
    assert "habits.scored" in procmine(stored, "explain", "habits.scored[0].count")
    for kind in ("assignments", "xes", "event-log", "bpmn", "pdd", "skills", "workbook"):
        procmine(stored, "export", kind, "--out", f"{tmp_path}/{kind}/")
    [assignments] = (tmp_path / "assignments").iterdir()
    with assignments.open(encoding="utf-8") as file:
        assert {row["process"] for row in csv.DictReader(file)} >= {found.id for found in ledger_of(stored).processes}
    assert report in [path.read_text(encoding="utf-8") for path in stored.reports.glob("history/*/process-analysis.md")]


def test_status_gives_the_stored_headline_and_changes_no_report(stored):
    report = report_of(stored)
    result = CliRunner().invoke(main, ["status", "--home", str(stored.home)])
    assert ledger_of(stored).exec_rollup.headline in result.stdout
    assert report_of(stored) == report


def test_stored_rows_stand_in_for_captures_that_have_left_the_inbox(stored):
    def measured():
        return [(found.id, found.frequency.occurrences_clean) for found in ledger_of(stored).processes]

    before = measured()
    table(stored, "update layouts set digest = ''")
    (stored.inbox / "capture.csv").unlink()
    assert "hours" in procmine(stored, "explain", "exec_rollup.hours_saved_per_year")
    assert measured() == before


def test_a_capture_that_is_now_refused_costs_no_stored_row_and_no_report(stored):
    report, rows = report_of(stored), table(stored, "from raw_activities")
    table(stored, "update layouts set digest = ''")
    (stored.inbox / "capture.csv").write_text("fruit\npear\n")
    result = CliRunner().invoke(main, ["explain", "acme", "meta.active_days", "--home", str(stored.home)])
    assert (result.exit_code, "capture.csv" in result.stderr) == (2, True)
    assert (report_of(stored), table(stored, "from raw_activities")) == (report, rows)


def test_a_team_whose_folders_are_gone_keeps_its_people_and_their_process_ids(tmp_path):
    client = Client(tmp_path, "team")
    for desk in (1, 2):
        write_capture(client.inbox / f"desk{desk}" / "capture.csv", office_rows(days=4, orders=2 + desk))
    sql = "select process_id, clean_count from workload order by all"
    before = table(analyse(client), sql)
    table(client, "update layouts set digest = '', tables = list_append(tables, 'retired')")
    table(client, "create table retired as select 1")
    shutil.rmtree(client.inbox)
    procmine(client, "export", "assignments", "--out", tmp_path / "out.csv")
    assert table(client, sql) == before
    assert not table(client, "from duckdb_tables() where table_name = 'retired'")


def test_a_team_whose_folders_are_gone_keeps_its_selections_approval_and_history(tmp_path):
    client = Client(tmp_path, "team")
    for desk in (1, 2):
        write_capture(client.inbox / f"desk{desk}" / "capture.csv", office_rows(days=4, orders=2 + desk))
    excluded = table(analyse(client), "select cluster_id from clusters where tier = 'excluded' order by hours desc")
    with warehouse.connect(client) as connection:
        deciding.decide(connection, client, [Decision(process=excluded[0]["cluster_id"], select=True)])
    table(analyse(client), "update layouts set digest = ''")
    selections = sorted(path.read_bytes() for path in client.warehouse_folder.glob("*/*.selected.json"))
    for desk in (1, 2):
        shutil.rmtree(client.inbox / f"desk{desk}")
    procmine(client, "export", "assignments", "--out", tmp_path / "out.csv")
    keys = {person.key for person in Plan(client).people}
    stores = list(client.warehouse_folder.glob("*/*.selected.json"))
    assert selections and sorted(path.read_bytes() for path in stores) == selections
    assert {path.name.partition(".")[0] for path in stores} <= keys
    assert {one.person for one in Plan(client).decisions.approved} == keys
    assert all(set(archive.people) == keys for archive in archives(client))


def test_a_new_analysis_keeps_ids_decisions_and_the_earlier_report(stored):
    report, before = report_of(stored), ledger_of(stored).processes
    after = ledger_of(analyse(stored)).processes
    assert [found.id for found in after] == [found.id for found in before]
    assert (after[0].name, after[1].automation.verdict) == ("Key in the orders", "leave_as_is")
    assert report_of(stored, "history/0001/process-analysis.md") == report
