import csv
import os
import sqlite3
import subprocess
import sys

import pytest
from click.testing import CliRunner
from sqlalchemy.exc import OperationalError

from procmine_dagster.cli import main
from procmine_dagster.home.client import Client
from tests.builders import ledger_of, office_rows, report_of, write_capture
from tests.sources.builders import some_rows, write_memorylane


def procmine(home, *arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "--home", str(home)], catch_exceptions=False)


def test_a_capture_becomes_a_report_that_can_be_exported_and_decided_on(tmp_path):
    rows = office_rows(days=5)
    capture = write_capture(tmp_path / "capture.csv", rows)
    before = capture.read_bytes(), capture.stat().st_mtime_ns
    client = Client(tmp_path / "home", "acme")
    result = procmine(client.home, "analyze", capture, "--client", "acme", "--timezone", "Europe/Vienna")
    assert result.exit_code == 0, result.output
    assert len(result.stdout.splitlines()) == 5
    assert result.stdout.endswith(f"{client.reports / 'process-analysis.md'}\n")
    assert "clean_activities" in result.stderr
    assert (capture.read_bytes(), capture.stat().st_mtime_ns) == before

    orders = ledger_of(client).processes[0].id
    assert procmine(client.home, "export", "acme", "assignments", "--out", tmp_path / "out.csv").exit_code == 0
    with (tmp_path / "out.csv").open(encoding="utf-8") as file:
        lines = list(csv.DictReader(file))
    assert [line["id"] for line in lines] == [row["id"] for row in rows]
    assert len({line["case"] for line in lines if line["process"] == orders}) == 30

    assert orders in procmine(client.home, "decide", "acme").stdout
    result = procmine(client.home, "decide", "acme", "--rename", orders, "Key orders")
    assert "clean_activities" not in result.stderr
    assert ledger_of(client).processes[0].name == "Key orders"


def truncated_database(path):
    write_memorylane(path, some_rows(400))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize(
    "make",
    [lambda path: None, lambda path: path.touch(), lambda path: path.write_bytes(b"\x89PNG\r\n"), truncated_database],
    ids=["missing", "empty", "foreign", "truncated"],
)
def test_a_bad_file_gets_one_message_and_the_last_report_stays(client, tmp_path, make):
    report = report_of(client)
    make(tmp_path / "sent.db")
    result = procmine(client.home, "analyze", tmp_path / "sent.db", "--client", "acme")
    [message] = [line for line in result.stderr.splitlines() if not line.startswith("[")]
    assert (result.exit_code, result.stdout) == (2, "")
    assert "sent.db" in message
    assert report_of(client) == report
    assert not list(client.inbox.rglob("sent.db"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--client", "../x"], "not a valid client name"),
        (["--client", "x", "--timezone", "Sydney"], "not a time zone"),
        (["--client", "x", "--settings", "rates.toml"], "Did you mean `salary`"),
    ],
)
def test_bad_usage_exits_2_and_creates_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rates.toml").write_text("salery = 90000")
    result = procmine(tmp_path / "home", "analyze", write_capture(tmp_path / "a.csv", office_rows(1)), *arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert not (tmp_path / "home").exists()


def test_an_error_does_not_repeat_a_personal_detail_from_a_file_name(tmp_path):
    result = procmine(tmp_path, "analyze", tmp_path / "log of petra@example.org .csv", "--client", "x")
    assert "does not exist" in result.stderr
    assert "petra" not in result.stderr


def test_killing_runs_leaves_the_last_report_whole_and_the_next_run_succeeds(client):
    report = report_of(client)
    capture = write_capture(client.inbox / "capture.csv", office_rows(orders=8))
    command = [sys.executable, "-m", "procmine_dagster", "analyze", capture, "--client", "acme", "--home", client.home]
    for stage in ("clean_activities", "triage", "review"):
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
            assert any(line.endswith(f"] {stage}\n") for line in run.stderr)
            run.kill()
        assert report_of(client) == report
    assert procmine(client.home, "analyze", capture, "--client", "acme").exit_code == 0
    assert ledger_of(client).processes[0].frequency.occurrences_clean == 80


def test_run_history_that_cannot_be_written_gets_one_message(client, monkeypatch):
    def full(*_):
        raise OperationalError("insert", None, sqlite3.OperationalError("database or disk is full"))

    monkeypatch.setattr("procmine_dagster.orchestration.launch.open_instance", full)
    result = procmine(client.home, "analyze", client.inbox / "capture.csv", "--client", "acme")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "database or disk is full" in result.stderr


def test_a_damaged_warehouse_gets_one_message(client):
    client.warehouse.write_bytes(b"damaged" * 4096)
    result = procmine(client.home, "explain", "acme", "--list")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "delete it and analyze again" in result.stderr


def test_help_does_not_import_the_heavy_libraries():
    code = "import sys, procmine_dagster.cli; print({'dagster', 'pandas', 'duckdb'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_mistyped_id_in_decisions_toml_is_refused_and_an_unknown_one_is_pointed_out(client):
    report, orders = report_of(client), ledger_of(client).processes[0].id

    def analyze_with(process):
        (client.inbox / "decisions.toml").write_text(f'[[decision]]\nprocess = "{process}"\ndrop = true')
        return procmine(client.home, "analyze", client.inbox / "capture.csv", "--client", "acme")

    result = analyze_with(orders[:-1])
    assert (result.exit_code, f"Did you mean {orders}?" in result.stderr, report_of(client)) == (2, True, report)
    result = analyze_with("p-000000")
    assert (result.exit_code, "not applied: p-000000" in result.stderr) == (0, True)
    assert "not applied: p-000000" in procmine(client.home, "status").stdout


def test_a_narrow_code_page_does_not_fail_a_command(client):
    command = [sys.executable, "-m", "procmine_dagster", "status", "--home", client.home]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "latin-1"}, capture_output=True)
    assert (done.returncode, b"worth \\u20ac" in done.stdout) == (0, True)
