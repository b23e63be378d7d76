import pytest

from procmine_dagster.errors import InputError
from procmine_dagster.explain import explain
from procmine_dagster.home.client import Client
from procmine_dagster.home.submission import submitted
from tests.builders import analyse, ledger_of, make_client, office_rows, report_of, write_capture

EMPTY = {
    "noise": {"app": "LockApp.exe", "title": "Lock", "url": ""},
    "away": {"status": "idle"},
    "unlabelled": {"app": "unknown", "title": "unknown", "url": ""},
}


def empty_rows(kind="noise"):
    return [row | EMPTY[kind] for row in office_rows(1)]


@pytest.mark.parametrize("kind", EMPTY)
def test_a_capture_without_work_replaces_no_report_table_or_capture(client, tmp_path, kind):
    (client.inbox / "capture.csv").rename(tmp_path / "good.csv")
    with submitted(client, "captures", [tmp_path / "good.csv"]):
        report = report_of(client)
    path = write_capture(tmp_path / "empty.csv", empty_rows(kind))
    with pytest.raises(InputError, match=f"no active time.* {kind}"), submitted(client, "captures", [path]):
        analyse(client)
    assert [path.name for path in client.inbox.rglob("*.csv")] == ["good.csv"]
    assert "sql/totals.sql" in explain(client, "exec_rollup.hours_saved_per_year")
    assert report_of(client) == report


def test_it_is_refused_under_another_folder_too_but_not_from_a_new_colleague(client):
    write_capture(client.inbox / "desk" / "capture.csv", empty_rows())
    aside = (client.inbox / "capture.csv").rename(client.home / "aside.csv")
    with pytest.raises(InputError, match="no active time"):
        analyse(client)
    aside.rename(client.inbox / "capture.csv")
    assert "Too little was captured" in report_of(analyse(client), "team-rollup.md")


def test_work_before_a_long_run_of_noise_is_analysed(client):
    rows = office_rows(4)
    write_capture(client.inbox / "capture.csv", rows[:34] + [row | EMPTY["noise"] for row in rows[34:]])
    assert ledger_of(analyse(client)).meta.active_days == 1


def test_a_first_capture_without_work_gets_its_account_of_hours(tmp_path):
    analyse(make_client(tmp_path, empty_rows()))
    assert "h are noise" in report_of(Client(tmp_path, "acme"))
