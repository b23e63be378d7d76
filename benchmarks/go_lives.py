"""How near the measured saving of an automation comes to the truth: python -m benchmarks.go_lives [--trades held_out]

Each trial simulates four weeks of a trade, analyses them, and adds four more in which its busiest routine has changed:
one step is gone, and the longest has another title and may be quicker. The truth is the time so taken out.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from itertools import cycle, islice, pairwise, product
from pathlib import Path
from random import Random

from benchmarks.simulator import NO_ROUTINE, STYLES, Simulation, trade_names
from benchmarks.simulator.files import write_activities
from benchmarks.simulator.recorders import Row
from benchmarks.simulator.simulation import FIRST_DAY
from benchmarks.simulator.trades import Process, load_trade
from benchmarks.simulator.wording import Wording
from benchmarks.simulator.work import Window, Worker
from procmine_dagster.engine import runner, warehouse
from procmine_dagster.engine.plan import Plan
from procmine_dagster.home.client import Client
from procmine_dagster.stages import ANALYSIS

DAYS_A_SIDE = 20
DAYS_A_YEAR = 220
LIVE_SINCE = FIRST_DAY + timedelta(weeks=4)
NEW_TITLE = "Prefilled draft"
TOLERANCE = 0.2
BREAK_SECONDS = 3 * 3600  # a longer pause ends a day's work


@dataclass(frozen=True)
class Trial:
    name: str
    truth: float
    low: float
    measured: float
    high: float


def automate(windows: list[Window], process: Process, start: float, random: Random) -> tuple[list[Window], float]:
    """The windows once the automation is live from `start`, and the seconds that it took out."""
    longest = max(process.steps, key=lambda step: step.seconds * step.chance)
    others = [step for step in process.steps if (step.app, step.action) != (longest.app, longest.action)]
    gone = random.choice([step for step in others if step.chance == 1] or others)
    left = {(gone.app, gone.action): 0, (longest.app, longest.action): random.choice([1, 0.7, 0.4])}
    changed, saved, earlier, last_end = [], 0.0, 0.0, 0.0
    for window in windows:
        earlier = 0 if window.start - last_end > BREAK_SECONDS else earlier
        last_end = window.start + window.seconds
        part = (
            left.get((window.app, window.action)) if window.process == process.name and window.start >= start else None
        )
        moved = replace(window, start=window.start - earlier)
        if part is None:
            changed.append(moved)
            continue
        if part:
            changed.append(replace(moved, page=NEW_TITLE, seconds=window.seconds * part))
        saved, earlier = saved + window.seconds * (1 - part), earlier + window.seconds * (1 - part)
    return changed, saved


def trial(name: str, style: str, seed: int, home: Path) -> Trial:
    trade, random = load_trade(name), Random(f"{name} {style} {seed}")
    wording = Wording(trade, random)
    windows = Worker(trade, wording, random, 6, 1).work(FIRST_DAY, 2 * DAYS_A_SIDE)
    routines = [process for process in trade.processes if process.cadence == "daily" and len(process.steps) > 2]
    process = max(routines, key=lambda one: one.per_day * sum(step.seconds for step in one.steps))
    start = _seconds(LIVE_SINCE - timedelta(days=1))
    windows, saved = automate(windows, process, start, random)
    rows = STYLES[style](windows, wording)
    days = sum(
        window.start - before.start > BREAK_SECONDS for before, window in pairwise(windows) if window.start >= start
    )

    client = Client(home, f"{name}-{style}-{seed}".replace("_", "-"))
    client.inbox.mkdir(parents=True)
    (client.inbox / "client.toml").write_text(f'timezone = "{trade.timezone}"\n')
    write_activities(Simulation(trade, style, [row for row in rows if row.start_ms < start * 1000], {}), client.inbox)
    process_id = _id_of(
        process.name, rows, _analyse(client, "ledger", "select process_id, activity_id from process_rows")
    )
    (client.inbox / "decisions.toml").write_text(f'[[decision]]\nprocess = "{process_id}"\nlive_since = {LIVE_SINCE}\n')
    write_activities(Simulation(trade, style, rows, {}), client.inbox)
    found = _analyse(client, "go_lives", "select hours_low, hours, hours_high from go_lives where hours is not null")
    [(low, measured, high)] = found or [(0, 0, 0)]
    return Trial(client.name, saved / 3600 * DAYS_A_YEAR / days, low, measured, high)


def _seconds(day: date) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()


def _analyse(client: Client, last: str, sql: str) -> list[tuple]:
    names = [stage.name for stage in ANALYSIS.ancestors(ANALYSIS.stages[last])] + [last]
    with warehouse.connect(client, create=True) as connection:
        runner.run(connection, ANALYSIS, Plan(client), names)
        return connection.execute(sql).fetchall()


def _id_of(name: str, rows: list[Row], found: list[tuple]) -> str:
    """The listed process that holds most of the routine's rows, which is the one that an operator would date."""
    own = {row.id for row in rows if row.process == name}
    return next((key for key, _ in Counter(key for key, row_id in found if row_id in own).most_common(1)), "none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trades", choices=["open", "held_out"], default="open")
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0, help="of the first trial")
    parser.add_argument("--home", type=Path, help="keep the analyses here")
    args = parser.parse_args()
    kinds = product(STYLES, (name for name in trade_names(args.trades == "held_out") if name != NO_ROUTINE))
    near = inside = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed, (style, name) in enumerate(islice(cycle(kinds), args.trials), args.seed):
            one = trial(name, style, seed, args.home or Path(folder))
            near += abs(one.measured - one.truth) <= TOLERANCE * one.truth
            inside += one.low <= one.truth <= one.high
            print(
                f"{one.name:40} true {one.truth:6.1f} h, measured {one.measured:6.1f} ({one.low} to {one.high})",
                flush=True,
            )
    print(f"Within {TOLERANCE:.0%} of the truth: {near} of {args.trials}. Truth inside the range: {inside}.")


if __name__ == "__main__":
    main()
