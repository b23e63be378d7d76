from pathlib import Path

import dagster as dg
import pytest
import yaml
from dagster._core.instance import InstanceRef

from procmine_dagster.definitions import defs
from procmine_dagster.orchestration import server

CHECKOUT = Path(__file__).parents[2]


def test_the_definitions_load_with_their_triggers_on():
    dg.Definitions.validate_loadable(defs)
    assert {job.name for job in defs.jobs} == {"analyze", "explain", "habits"}
    triggers = {trigger.name: trigger.default_status.value for trigger in (*defs.sensors, *defs.schedules)}
    assert triggers == dict.fromkeys(["inbox", "killed_runs", "nightly_analyze", "nightly_habits"], "RUNNING")


def test_every_asset_has_a_blocking_gate_for_each_client():
    specs = {spec.key.to_user_string(): (spec, asset) for asset in defs.assets for spec in asset.specs}
    assert {"clean_activities", "sessions", "cases", "clusters", "savings", "ledger"} <= set(specs)
    for spec, asset in specs.values():
        [check] = asset.check_specs
        assert check.blocking
        assert check.partitions_def.name == spec.partitions_def.name == "clients"


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_dagster_dev_in_the_checkout_shares_the_homes_instance_and_location(tmp_path, monkeypatch):
    monkeypatch.setenv("PROCMINE_HOME", str(tmp_path / "home"))
    reference = InstanceRef.from_dir(str(tmp_path / "temporary"), config_dir=str(CHECKOUT))
    with dg.DagsterInstance.from_ref(reference) as instance:
        assert Path(instance.root_directory) == tmp_path / "home" / "dagster"
        assert not instance.telemetry_enabled
    assert yaml.safe_load((CHECKOUT / "workspace.yaml").read_text()) == yaml.safe_load(server.WORKSPACE)
