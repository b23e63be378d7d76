import json
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from datetime import date
from itertools import pairwise
from random import Random

import pytest
from click.testing import CliRunner

from benchmarks.simulator import NO_ROUTINE, STYLES, simulate, trade_names
from benchmarks.simulator.__main__ import main
from benchmarks.simulator.recorders import record_memorylane
from benchmarks.simulator.trades import load_trade
from benchmarks.simulator.wording import Wording
from benchmarks.simulator.work import WORKING_DAYS, Window, Worker


@pytest.mark.parametrize("trade", [*trade_names(), *trade_names(held_out=True)])
def test_every_template_of_a_trade_can_be_filled(trade):
    loaded = load_trade(trade)
    wording = Wording(loaded, Random(1))
    facts = wording.facts("X-##") | {"date": "d", "week": "w", "month": "m"}
    for step in (step for process in loaded.processes for step in process.steps):
        assert step.app in loaded.apps
        assert step.action in loaded.language["verbs"]
        assert not set("${}<>") & set(wording.fill(f"{step.page} {step.subject}", facts))


@pytest.mark.parametrize("style", STYLES)
def test_a_seed_repeats_and_rows_never_overlap(style):
    rows = simulate("buyer", 3, 2, style).rows
    assert rows == simulate("buyer", 3, 2, style).rows != simulate("buyer", 4, 2, style).rows
    assert all(a.start_ms <= a.end_ms <= b.start_ms for a, b in pairwise(rows))
    assert len({row.id for row in rows}) == len(rows)


def test_planted_runs_are_those_in_the_truth():
    simulation = simulate("recruiter", days=5, style="titles")
    cases = defaultdict(set)
    for row in simulation.rows:
        cases[row.process].add(row.case)
    for process in simulation.planted["processes"] + simulation.planted["too_rare"]:
        assert process["runs"] == len(cases[process["name"]])


def test_a_person_with_no_routine_has_no_process():
    simulation = simulate(NO_ROUTINE, days=2)
    assert simulation.planted["processes"] == []
    assert {row.process for row in simulation.rows} == {""}


def test_memorylane_merges_runs_under_the_first_title_and_cuts_at_five_minutes():
    wording = Wording(load_trade("claims_handler"), Random(1))
    windows = [
        Window("pdf", page, seconds, "read", "a form", wording.facts(), "p", case, start)
        for page, seconds, case, start in [("A", 70, "one", 0), ("B", 100, "two", 70), ("C", 400, "three", 170)]
    ]
    rows = record_memorylane(windows, wording)
    assert [(row.title[0], row.case, row.start_ms, row.end_ms) for row in rows] == [
        ("A", "two", 0, 170_000),
        ("C", "three", 170_000, 469_999),
        ("C", "three", 470_000, 570_000),
    ]


def test_yearly_hours_are_what_a_long_time_at_work_averages():
    trade, random = load_trade("claims_handler"), Random(1)
    worker = Worker(trade, Wording(trade, random), random, hours=3, density=1)
    seconds, days = Counter(), set()
    for window in worker.work(date(2026, 1, 5), 300):
        seconds[window.process] += window.seconds
        if window.app == "lock":
            days.add(window.start // 86400)
    for process in trade.processes[:2]:
        worked = seconds[process.name] / 3600 / len(days) * WORKING_DAYS
        assert worked == pytest.approx(worker.yearly_hours(process), rel=0.08)


def test_a_row_target_is_met_roughly():
    assert len(simulate("buyer", days=4, style="titles", rows=2500).rows) == pytest.approx(2500, rel=0.25)


def test_a_team_keeps_its_truth_out_of_the_captures(tmp_path):
    result = CliRunner().invoke(main, ["open", str(tmp_path), "--people", "2", "--days", "1", "--database"])
    assert result.exit_code == 0
    captures = sorted(path for path in (tmp_path / "captures").rglob("*") if path.is_file())
    assert [path.name for path in captures] == ["memorylane.db", "memorylane.db", "client.toml"]
    truth = tmp_path / "truth" / captures[0].parent.name
    with closing(sqlite3.connect(captures[0])) as database:
        (rows,) = database.execute("select count(*) from activities").fetchone()
    assert rows == len((truth / "truth.csv").read_text(encoding="utf-8").splitlines()) - 1
    assert json.loads((truth / "planted.json").read_text(encoding="utf-8"))["origin"] == "simulated"
