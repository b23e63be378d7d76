import dagster as dg
import pytest
from click.testing import CliRunner
from dagster._core.scheduler.instigation import InstigatorType, TickData, TickStatus

from procmine_dagster.cli import main
from procmine_dagster.errors import InputError
from procmine_dagster.home.client import Client
from procmine_dagster.orchestration.instance import open_instance
from procmine_dagster.orchestration.triggers import quoted
from tests.builders import make_client, office_rows, report_of, write_capture
from tests.orchestration.support import holding, run

RAW = dg.AssetKey("raw_activities")


def purge(client, *options, answer=None):
    return CliRunner().invoke(main, ["purge", client.name, "--home", str(client.home), *options], input=answer)


def add_tick(instance, name):
    """Only a running daemon makes ticks through the public interface, hence the private classes."""
    reason = f"Nothing new: {quoted(name)}."
    instance.create_tick(TickData("o", "inbox", InstigatorType.SENSOR, TickStatus.SKIPPED, 1.0, skip_reason=reason))


def test_nothing_of_a_purged_client_is_left_in_any_byte_and_others_are_untouched(client):
    home, report = client.home, report_of(client)
    rows = [row | {"title": f"{row['title']} xylophone"} for row in office_rows(days=2)]
    gone = make_client(home, rows, name="quokka")
    write_capture(home / "inbox" / "quokka.csv", rows)
    for name in ("quokka.csv-shm", "quokka.db.part"):
        (home / "inbox" / name).write_text("xylophone")
    (gone.reports / "history").mkdir(parents=True)
    (gone.reports / "history" / "old.md").write_text("xylophone")
    run(client, ["raw_activities"])
    run(gone, ["raw_activities", "cost_basis"])
    (gone.inbox / "client.toml").write_text("[[")
    with pytest.raises(InputError):
        run(gone, ["raw_activities"])
    with open_instance(home) as instance:
        add_tick(instance, "quokka")
        add_tick(instance, "acme")
    assert len(holding(home / "dagster", "quokka")) >= 5

    assert purge(gone, "--yes").exit_code == 0

    assert holding(home, "quokka") == holding(home, "xylophone") == []
    assert report_of(client) == report
    with open_instance(home) as instance:
        [kept] = instance.get_runs()
        assert instance.all_logs(kept.run_id)
        assert instance.get_dynamic_partitions("clients") == ["acme"]
        assert instance.get_latest_materialization_event(RAW).run_id == kept.run_id
        assert instance.get_latest_asset_check_evaluation_record(dg.AssetCheckKey(RAW, "gate")).run_id == kept.run_id
        assert [tick.skip_reason for tick in instance.get_ticks("o", "s")] == ["Nothing new: ‘acme’."]
    run(make_client(home, rows, name="quokka"), ["raw_activities"])


def test_nothing_is_removed_without_confirmation(tmp_path):
    client = make_client(tmp_path)
    refused = purge(client, answer="n\n")
    assert (refused.exit_code, str(client.inbox) in refused.output, client.inbox.exists()) == (1, True, True)
    assert purge(client, answer="y\n").exit_code == 0
    assert not client.inbox.exists()


def test_an_unknown_client_is_refused_and_nothing_is_made(tmp_path):
    result = purge(Client(tmp_path, "acme"), "--yes")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "There is no client acme" in result.output
