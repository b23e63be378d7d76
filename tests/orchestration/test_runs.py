import multiprocessing
import threading
import time

import dagster as dg
import pytest

from procmine_dagster.orchestration import runs
from procmine_dagster.orchestration.instance import open_instance
from tests.orchestration.support import add_run, held_elsewhere, run_from_launchpad


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        yield instance


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_run_is_closed_once_its_process_is_killed_and_not_before(tmp_path, instance):
    run = add_run(instance, "acme", "STARTED")
    context = multiprocessing.get_context("fork")
    is_running = context.Event()

    def work():
        with runs.alive(tmp_path, run.run_id):
            is_running.set()
            time.sleep(600)

    worker = context.Process(target=work)
    worker.start()
    try:
        assert is_running.wait(120)
        assert runs.close_killed_runs(instance, tmp_path) == 0
    finally:
        worker.kill()
        worker.join()
    assert runs.close_killed_runs(instance, tmp_path) == 1
    assert instance.get_run_by_id(run.run_id).is_failure
    assert runs.failure_of(instance, run.run_id) is None


def test_a_run_that_never_showed_life_is_closed_only_after_a_long_silence(tmp_path, instance, monkeypatch):
    add_run(instance, "acme", "STARTED")
    waiting_for_a_worker = add_run(instance, "beta", "STARTING")
    assert runs.close_killed_runs(instance, tmp_path) == 0
    monkeypatch.setattr(runs, "SILENT_SECONDS", -1)
    assert runs.close_killed_runs(instance, tmp_path) == 1
    assert [run.run_id for run in runs.open_runs(instance)] == [waiting_for_a_worker.run_id]


def test_a_run_from_the_ui_waits_for_a_command_that_holds_its_client(client):
    results = []
    thread = threading.Thread(target=lambda: results.append(run_from_launchpad(client, ["baseline"], {})))
    with open_instance(client.home) as instance:
        with held_elsewhere(client):
            thread.start()
            while thread.is_alive() and not any(_has_begun(instance, run) for run in instance.get_run_ids()):
                time.sleep(0.1)
            thread.join(3)
            assert not results
            assert runs.close_killed_runs(instance, client.home) == 0
        thread.join()
    assert results[0].success


def _has_begun(instance, run_id):
    return instance.all_logs(run_id, of_type=dg.DagsterEventType.STEP_START)
