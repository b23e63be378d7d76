"""One simulated capture with its truth."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cache
from random import Random
from statistics import median
from typing import Any

from benchmarks.simulator.recorders import Row, record_memorylane, record_titles
from benchmarks.simulator.trades import Trade, load_trade
from benchmarks.simulator.wording import Wording
from benchmarks.simulator.work import Window, Worker

STYLES = {"memorylane": record_memorylane, "titles": record_titles}
FIRST_DAY = date(2026, 9, 28)  # a Monday from which five weeks hold two month ends


@dataclass(frozen=True)
class Simulation:
    trade: Trade
    style: str
    rows: list[Row]
    planted: dict[str, Any]  # the content of planted.json


def simulate(
    trade: str, seed: int = 1, days: int = 25, style: str = "memorylane", rows: int | None = None, hours: float = 6
) -> Simulation:
    """Simulate `days` weekdays of about `hours` at the screen. The same arguments always give the same result.

    `rows` makes the work quicker or slower until the capture has about that many rows.
    """
    return _simulate(trade, seed, days, style, hours, _density_for(trade, days, style, hours, rows) if rows else 1)


@cache
def _density_for(trade: str, days: int, style: str, hours: float, rows: int) -> float:
    density = 1.0
    for _ in range(3):
        density *= rows / len(_simulate(trade, 0, days, style, hours, density).rows)
    return density


def _simulate(name: str, seed: int, days: int, style: str, hours: float, density: float) -> Simulation:
    trade = load_trade(name)
    random = Random(f"{name} {seed} {style}")
    wording = Wording(trade, random)
    worker = Worker(trade, wording, random, hours, density)
    windows = worker.work(FIRST_DAY, days)
    rows = STYLES[style](windows, wording)
    text = "\n".join(part for row in rows for part in (row.title, row.summary, row.screen_text))
    planted = {
        "origin": "simulated",
        "role": trade.role,
        "timezone": trade.timezone,
        "active_hours": round(sum(row.end_ms - row.start_ms for row in rows) / 3.6e6, 3),
        **_planted_processes(worker, windows),
        "must_not_appear": [value for value in wording.private if value in text],
        "should_appear": trade.should_appear,
    }
    return Simulation(trade, style, rows, planted)


def _planted_processes(worker: Worker, windows: list[Window]) -> dict[str, list[dict[str, Any]]]:
    """Processes seen too rarely to count as repeated are listed apart, so that nobody is asked to find them."""
    seconds: Counter[tuple[str, str]] = Counter()
    for window in windows:
        seconds[window.process, window.case] += window.seconds
    listed: dict[str, list[dict[str, Any]]] = {"processes": [], "too_rare": []}
    for process in worker.trade.processes:
        minutes = [total / 60 for (name, _), total in seconds.items() if name == process.name]
        enough = 2 if process.cadence in ("weekly", "monthly") else 3
        listed["processes" if len(minutes) >= enough else "too_rare"].append(
            {
                "name": process.name,
                "category": process.category,
                "cadence": process.cadence,
                "runs": len(minutes),
                "median_minutes": round(median(minutes), 2) if minutes else None,
                "yearly_hours": round(worker.yearly_hours(process), 2),
            }
        )
    return listed
