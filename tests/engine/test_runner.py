import stat

import pytest

from procmine_dagster.engine import runner, warehouse
from procmine_dagster.errors import GateError, InputError
from procmine_dagster.home.client import Client
from procmine_dagster.stages import ANALYSIS
from tests.builders import analyse, ledger_of, office_rows, report_of, table, write_capture


def rebuilt_by(client, change):
    def builds():
        return {(row["asset"], row["person"], row["build_id"]) for row in table(client, "from builds")}

    before = builds()
    change()
    analyse(client)
    return {(asset, person) for asset, person, _ in builds() - before}


def test_stages_come_after_what_they_read():
    order = list(ANALYSIS.stages)
    assert all(order.index(p.name) < order.index(name) for name in order for p in ANALYSIS.parents[name])


def test_touching_a_capture_rebuilds_nothing(client):
    assert rebuilt_by(client, (client.inbox / "capture.csv").touch) == set()


def test_a_new_rate_rebuilds_the_money_but_not_the_discovery(client):
    settings = client.inbox / "client.toml"
    rebuilt = rebuilt_by(client, lambda: settings.write_text(settings.read_text().replace("60", "90")))
    names = {asset for asset, _ in rebuilt}
    assert {"savings", "ledger"} <= names
    assert not names & {"raw_activities", "clean_activities", "sessions", "cases"}
    assert ledger_of(client).meta.cost_basis.hourly_rate == 90


def test_no_report_is_written_from_a_stale_table(client):
    report = report_of(client)
    write_capture(client.inbox / "capture.csv", office_rows(days=11))
    with pytest.raises(GateError, match="raw_activities is missing or out of date"):
        analyse(client, ["ledger"])
    analyse(client, ["raw_activities"])
    with pytest.raises(GateError, match="clean_activities is missing or out of date"):
        analyse(client, ["ledger"])
    assert report_of(client) == report


def test_a_new_home_with_a_new_key_gives_the_same_bytes(client, tmp_path):
    other = Client(tmp_path / "other", "renamed")
    other.inbox.mkdir(parents=True)
    for name, copy in (("capture.csv", "export.csv"), ("client.toml", "client.toml")):
        (other.inbox / copy).write_bytes((client.inbox / name).read_bytes())
    assert report_of(analyse(other)) == report_of(client)
    assert other.pseudonym_key() != client.pseudonym_key()


def test_one_more_day_rebuilds_one_person_and_equals_a_forced_run(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "BATCH_SIZE", 2)
    monkeypatch.setattr(runner, "BATCH_ROWS", 1)
    client = Client(tmp_path, "team")
    for number in range(3):
        write_capture(client.inbox / f"desk{number}" / "capture.csv", office_rows(days=5, orders=3 + number))
    analyse(client)
    more = office_rows(days=6, orders=4)
    rebuilt = rebuilt_by(client, lambda: write_capture(client.inbox / "desk1" / "capture.csv", more))
    # After the checkpoint a shared build is split anew between everyone who does the process.
    assert len({person for asset, person in rebuilt if not ANALYSIS.stages[asset].is_after_review}) == 1

    def reports():
        return {path: path.read_bytes() for path in client.reports.rglob("*.md")}

    incremental = reports()
    with warehouse.connect(client) as connection:
        runner.forget_builds(connection)
    assert len(rebuilt_by(client, lambda: None)) == sum(
        3 if stage.per_person else 1 for stage in ANALYSIS.stages.values()
    )
    assert reports() == incremental


def test_only_the_owner_can_read_a_warehouse(analysed_home):
    folder = Client(analysed_home, "acme").warehouse_folder
    assert all(not stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (folder, *folder.rglob("*.*")))


def test_a_later_warehouse_format_is_refused(client):
    table(client, "update warehouse_format set version = 99")
    with pytest.raises(InputError, match=r"format version 99.*Upgrade"):
        analyse(client)


def test_a_bad_file_in_a_large_team_names_its_role_and_the_next_run_succeeds(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "BATCH_SIZE", 2)
    client = Client(tmp_path, "team")
    for number in range(5):
        write_capture(client.inbox / f"desk{number}" / "capture.csv", office_rows(days=2))
    write_capture(client.inbox / "desk2" / "capture.csv", [{"fruit": "pear"}])
    with pytest.raises(InputError, match=r"^Person 3: capture\.csv"):
        analyse(client, ["raw_activities"])
    assert len(table(client, "from builds")) == 2
    write_capture(client.inbox / "desk2" / "capture.csv", office_rows(days=2))
    counts = table(analyse(client, ["raw_activities"]), "select count(*) as n from raw_activities group by person")
    assert counts == [{"n": len(office_rows(days=2))}] * 5
