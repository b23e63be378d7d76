import shutil
import tomllib
from datetime import datetime, timedelta

import pytest

from procmine_dagster.engine import warehouse
from procmine_dagster.errors import InputError
from procmine_dagster.home.client import Client
from procmine_dagster.operations.deciding import decide
from procmine_dagster.settings.decisions import Decision
from procmine_dagster.settings.files import validate
from tests.builders import analyse, ledger_of, make_client, office_rows, report_of, table, write_capture


def teach(client, undo=(), **keys):
    with warehouse.connect(client) as connection:
        decide(connection, client, [Decision(**keys)] if keys else [], undo=undo)
    return {process.id: process for process in ledger_of(analyse(client)).processes}


def later(rows, days):
    def shift(moment):
        return (datetime.fromisoformat(moment) + timedelta(days=days)).isoformat()

    return [row | {"id": f"n{row['id']}", "start": shift(row["start"]), "end": shift(row["end"])} for row in rows]


def with_journal(rows):
    """Each day's writing is in one standing document, which is a project and so no process."""
    return [row | {"title": "Handbook.docx - Word"} if row["app"] == "WINWORD" else row for row in rows]


@pytest.fixture(scope="module")
def writers_home(tmp_path_factory):
    return analyse(make_client(tmp_path_factory.mktemp("writer"), with_journal(office_rows()))).home


@pytest.fixture
def writer(writers_home, tmp_path):
    return Client(shutil.copytree(writers_home, tmp_path / "home"), "acme")


def test_a_defined_process_is_measured_labelled_and_taken_back(writer):
    found = teach(writer, process="handbook", name="Keep the handbook", apps=["word"], title_words=["HANDBOOK"])
    taught = found["handbook"]
    assert (taught.name, taught.frequency.occurrences_clean, taught.frequency.cadence) == (
        "Keep the handbook",
        10,
        "daily",
    )
    assert table(writer, "select per_run_min from workload where process_id = 'handbook'") == [{"per_run_min": 150}]
    assert "Defined by the operator" in report_of(writer)
    assert "Renamed" not in report_of(writer)
    assert len(found) == 3
    assert len(teach(writer, undo=["handbook"])) == 2
    assert "operator defined" not in report_of(writer)


def test_a_definition_takes_whole_discovered_runs_and_no_single_step(writer):
    counts = sorted(process.frequency.occurrences_clean for process in ledger_of(writer).processes)
    with pytest.raises(InputError, match="matches no work"):
        teach(writer, process="log", apps=["Excel"])
    found = teach(writer, process="returns", title_words=["ticket", "return label", "refund"])
    assert sorted(process.frequency.occurrences_clean for process in found.values()) == counts == [30, 60]
    assert found["returns"].frequency.occurrences_clean == 30


def test_a_selected_exclusion_is_kept_on_a_capture_that_shares_no_row(writer):
    detailed = table(writer, "select process_id from triage where is_selected")
    [excluded] = table(writer, "select cluster_id from clusters where tier = 'excluded' order by hours desc limit 1")
    name = excluded["cluster_id"]
    assert teach(writer, process=name, select=True)[name].frequency.occurrences_clean == 10
    assert all(row in table(writer, "select process_id from triage where is_selected") for row in detailed)
    write_capture(writer.inbox / "capture.csv", later(with_journal(office_rows(days=7)), 35))
    found = {process.id: process for process in ledger_of(analyse(writer)).processes}
    assert found[name].frequency.occurrences_clean == 7


def test_a_split_divides_the_runs_and_loses_none(tmp_path):
    rows = office_rows()
    for row in [row for row in rows if "NetSuite" in row["title"]][::5]:
        row["title"] = f"Rush {row['title']}"
    client = analyse(make_client(tmp_path, rows))

    def runs():
        return table(client, "select sum(clean_count + possible_count) as n, sum(duration_ms) as ms from workload")

    before, orders = runs(), max(ledger_of(client).processes, key=lambda p: p.frequency.occurrences_clean).id
    with pytest.raises(InputError, match="all of that process's runs, or none"):
        teach(client, process="all", split_from=orders, apps=["NetSuite"])
    found = teach(client, process="rush-orders", split_from=orders, title_words=["rush"])
    totals = {name: p.frequency.occurrences_clean + p.frequency.occurrences_possible for name, p in found.items()}
    assert (totals["rush-orders"], totals[orders]) == (12, 48)
    assert runs() == before


def test_a_lesson_that_names_nothing_known_is_refused_and_not_stored(client):
    for keys in ({"process": "x-000000", "select": True}, {"process": "a", "split_from": "p-0", "apps": ["Excel"]}):
        with pytest.raises(InputError, match="is not in the triage table"):
            teach(client, **keys)
    assert not (client.inbox / "decisions.toml").exists()


def test_a_new_definition_replaces_the_last_one_whole(writer):
    teach(writer, process="handbook", apps=["Word"], title_words=["handbook"])
    teach(writer, process="handbook", apps=["Word"])
    [entry] = tomllib.loads((writer.inbox / "decisions.toml").read_text())["decision"]
    assert entry == {"process": "handbook", "apps": ["Word"]}


@pytest.mark.parametrize("keys", [{"process": "p-12ab34", "apps": ["Word"]}, {"process": "a", "split_from": "p-1"}])
def test_a_malformed_lesson_is_refused(keys):
    with pytest.raises(InputError, match=r"needs"):
        validate(Decision, keys, "decisions.toml")
