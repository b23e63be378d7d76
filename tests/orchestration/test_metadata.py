import re
from pathlib import Path

import dagster as dg
import pytest

from procmine_dagster.engine import warehouse
from procmine_dagster.engine.plan import Plan
from procmine_dagster.orchestration import runs
from procmine_dagster.orchestration.jobs import ANALYZE
from procmine_dagster.orchestration.metadata import of_table
from procmine_dagster.orchestration.project import project
from procmine_dagster.orchestration.ui_wording import for_the_ui
from procmine_dagster.previews.view import Team
from procmine_dagster.stages import ANALYSIS
from tests.orchestration.support import failure


def metadata_of(client, name):
    with warehouse.connect(client) as connection:
        return of_table(Team(connection, Plan(client)), name)


def ask(client, instance, job, /, **config):
    op = {"explain": "explain_figure", "export": "write_export"}[job]
    definition = project(client.home).resolve_job_def(job)
    config = {"ops": {op: {"config": {"client": client.name} | config}}}
    result = definition.execute_in_process(config, instance=instance, raise_on_error=False)
    if not result.success:
        return failure(result)
    [output] = [event.step_output_data for event in result.all_events if event.is_successful_output]
    return {name: entry.value for name, entry in output.metadata.items()}


def test_every_asset_has_all_its_metadata(client):
    for name in ANALYSIS.assets:
        assert "Not shown" not in repr(metadata_of(client, name)), name
    assert metadata_of(client, "savings")["dagster/partition_row_count"] == 2


def test_a_broken_picture_costs_only_itself(client, monkeypatch):
    monkeypatch.setattr(Team, "views", property(lambda _: int("captured text")))
    metadata = metadata_of(client, "savings")
    assert "ValueError" in metadata["savings_ranges"] and "captured" not in metadata["savings_ranges"]
    assert metadata["dagster/partition_row_count"] == 2


def test_the_explain_job_answers_and_is_no_analysis(client):
    instance = dg.DagsterInstance.ephemeral()
    answer = ask(client, instance, "explain", figure="exec_rollup.build_cost")
    assert answer["figure"].startswith("exec_rollup.build_cost = ") and "sql/totals.sql" in answer["explanation"]
    assert not re.search(r" --\w", answer["explanation"])
    assert instance.get_runs_count(dg.RunsFilter(tags={runs.CLIENT_TAG: client.name})) == 1
    assert runs.last_run(instance, client.name, ANALYZE) is None
    refusal = ask(client, instance, "explain", figure="exec_rollup.build")
    assert "exec_rollup.build_cost" in refusal and "procmine explain" not in refusal


def test_the_export_job_writes_into_the_clients_reports(client):
    instance = dg.DagsterInstance.ephemeral()
    path = ask(client, instance, "export", kind="assignments")["path"]
    assert path == str(client.reports / "exports" / "assignments.csv")
    assert Path(path).read_text().startswith("id,process,case")
    assert "Choose from deck" in ask(client, instance, "export", kind="slides")
    assert "name of an analysed client" in ask(client, instance, "export", client="acne")


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("Set `timezone` in client.toml, or pass --timezone, so that", "Set `timezone` in client.toml so that"),
        ("Analyse the client again, with --force.", "Analyse the client again, with `force` in the Launchpad."),
        ("No report. `procmine status` says why.", "No report. The `overview` asset says why."),
    ],
)
def test_a_message_names_the_controls_of_the_ui(message, reworded):
    assert for_the_ui(message) == reworded
