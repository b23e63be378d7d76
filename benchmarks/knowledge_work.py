"""Simulates people who do recurring knowledge work, and measures what procmine makes of them.

The simulation shares its author's assumptions, so it guards against regressions and proves nothing about real work.
It is the only source of true yearly hours, which the ranges are checked against. See docs/knowledge-work.md.
"""

import csv
import json
import math
import random
import sys
import tomllib
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from string import Template
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.bench import Bench, ranges
from benchmarks.scoring import Json, Score, read_labels, read_ledger

TRADES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
MONDAY = datetime(2026, 3, 2, 8, 30, tzinfo=UTC)
DAYS = 40
SPREAD = 0.35  # of the logarithm of a run's length
FEWEST_RUNS = 3  # a process with fewer in the capture may be listed or not
NAMES = {
    "firms": ("Ash Brook Crag Dale Fen Glen Holt Kirk Lind Marsh", "bury field gate ley mont stead wick worth"),
    "matters": ("agency border carbon dealer export harbour patent retail", "limits grants rights launch rules terms"),
    "jobs": ("bike chair door garden hall kiosk lift map roof van", "audit order party plan repair sale survey trial"),
}
TALK = [
    ("Microsoft Outlook", "Inbox - Outlook"),
    ("Microsoft Outlook", "Calendar - Outlook"),
    ("Slack", "general (Channel) - Slack"),
]
PROJECT = [
    ("Microsoft Word", "Northstar charter.docx - Word"),
    ("Microsoft Word", "Northstar risks.docx - Word"),
    ("Microsoft Excel", "Northstar budget.xlsx - Excel"),
    ("Microsoft PowerPoint", "Northstar steering.pptx - PowerPoint"),
    ("Google Chrome", "Northstar roadmap - Miro - Google Chrome"),
]
JOB = [
    ("Microsoft Word", "$subject.docx - Word"),
    ("Microsoft Excel", "$subject.xlsx - Excel"),
    ("Microsoft PowerPoint", "$subject.pptx - PowerPoint"),
    ("Google Chrome", "$subject - Google Search - Google Chrome"),
]


class Sitting(NamedTuple):
    windows: list[tuple[str, str]]
    shares: list[float]
    minutes: float
    process: str = ""
    case: str = ""


def subjects(kind: str, chance: random.Random) -> list[str]:
    firsts, seconds = (words.split() for words in NAMES[kind])
    names = [f"{first}{'' if kind == 'firms' else ' '}{second}" for first in firsts for second in seconds]
    return chance.sample(names, len(names))


def plan(trade: str, chance: random.Random) -> dict[int, list[Sitting]]:
    """The sittings of each working day. Runs that the capture's first or last day cuts off are kept, in part."""
    names = {kind: subjects(kind, chance) for kind in NAMES}
    days = defaultdict(list)
    for process in TRADES[trade]:
        if every := process.get("every"):
            starts = list(range(chance.randrange(every), DAYS, every))
        else:
            starts = [day for day in range(-3, DAYS) for _ in range(4) if chance.random() < process["per_week"] / 20]
        for number, day in enumerate(starts):
            facts = {"date": f"{date_of(day):%Y-%m-%d}", "number": number + 10}
            facts["subject"] = names[process["subjects"]].pop() if "subjects" in process else ""
            steps = [step for step in process["steps"] if chance.random() < step[3]]
            windows = [(app, Template(title).substitute(facts)) for app, title, _, _ in steps]
            minutes = process["minutes"] * chance.lognormvariate(0, SPREAD)
            count = chance.randint(1, min(3, math.ceil(minutes / 50)))
            for _ in range(count):
                shares = [step[2] * chance.lognormvariate(0, 0.7) for step in steps]
                days[day].append(
                    Sitting(windows, shares, minutes / count, process["name"], f"{process['name']} {number}")
                )
                day += chance.randint(0, 2)
    for day in range(DAYS):
        job = [(app, Template(title).substitute(subject=names["jobs"][day])) for app, title in chance.sample(JOB, 2)]
        days[day] += [Sitting(job, [3, 1], chance.uniform(10, 50)), Sitting(TALK, [3, 1, 2], chance.uniform(20, 70))]
        days[day] += [Sitting([("Zoom", "Zoom Meeting")], [1], 40)] * chance.randint(0, 3)
        days[day] += [Sitting(chance.sample(PROJECT, 3), [4, 2, 1], chance.uniform(30, 90))] * (chance.random() < 0.4)
    return days


def date_of(day: int) -> datetime:
    return MONDAY + timedelta(days=day // 5 * 7 + day % 5)


def simulate(trade: str, seed: int, name: str) -> list[dict[str, object]]:
    chance = random.Random(f"{trade} {seed}")
    days, stay = plan(trade, chance), chance.choice([40, 100, 240])
    rows: list[dict[str, object]] = []
    for day in range(DAYS):
        now = date_of(day)
        for sitting in chance.sample(days[day], len(days[day])):
            left = sitting.minutes * 60
            while left > 0:
                is_away = chance.random() < 0.08
                [(app, title)] = chance.choices(TALK) if is_away else chance.choices(sitting.windows, sitting.shares)
                seconds = math.ceil(chance.expovariate(1 / 30) if is_away else min(left, chance.expovariate(1 / stay)))
                left -= 0 if is_away else seconds
                start, now = now, now + timedelta(seconds=seconds)
                row = {"id": f"{name}-{len(rows)}", "start": start.isoformat(), "end": now.isoformat()}
                truth = {"process": "" if is_away else sitting.process, "case": "" if is_away else sitting.case}
                rows.append(row | {"app": app, "title": title, "seconds": seconds} | truth)
            now += timedelta(minutes=chance.choice([0, 0, 2, 15]))
    return rows


def planted(trade: str, rows: list[dict[str, object]]) -> dict[str, object]:
    lengths = defaultdict(lambda: defaultdict(float))
    for row in rows:
        lengths[row["process"]][row["case"]] += row["seconds"] / 60
    processes = []
    for process in TRADES[trade]:
        runs = list(lengths[process["name"]].values())
        per_year = 48 if process.get("every") == 5 else 220 / (process.get("every") or 5 / process["per_week"])
        hours = per_year * process["minutes"] * math.exp(SPREAD**2 / 2) / 60
        figures = {"runs": len(runs), "median_minutes": round(median(runs or [0]), 1), "yearly_hours": round(hours, 1)}
        processes += [{"name": process["name"], "category": "", **figures}] * bool(runs)
    return {
        "timezone": "UTC",
        "processes": [process for process in processes if process["runs"] >= FEWEST_RUNS],
        "too_rare": [process for process in processes if process["runs"] < FEWEST_RUNS],
    }


def write_csv(path: Path, rows: list[dict[str, object]], *columns: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def write_people(folder: Path, seeds: range) -> list[str]:
    people = {f"{trade}-{seed}": (trade, seed) for trade in TRADES for seed in seeds}
    for name, (trade, seed) in people.items():
        rows, truth = simulate(trade, seed, name), folder / "truth" / name
        for place in (folder / "captures" / name, truth):
            write_csv(place / "activities.csv", rows, "id", "start", "end", "app", "title")
        write_csv(truth / "truth.csv", rows, "id", "process", "case")
        (truth / "planted.json").write_text(json.dumps(planted(trade, rows)), encoding="utf-8")
    return list(people)


def measure(bench: Bench) -> tuple[Score, dict[str, list[Json]]]:
    """The score of all people together, and the processes listed for each."""
    folder = bench.home / "simulated" / "knowledge"
    people = write_people(folder, bench.seeds)
    reports, assignments = bench.analyze("knowledge", folder / "captures", "--timezone", "UTC")
    assigned, listed = read_labels(assignments), {}
    for ledger in map(read_ledger, reports):
        listed[ledger["themes"][0]["evidence"][0].rpartition("-")[0]] = ledger["processes"]
    return sum((bench.score(folder / "truth" / name, listed[name], assigned) for name in people), Score([], [])), listed


@click.command()
@click.option("--seed", default=101, show_default=True, help="The first seed of the simulated people.")
@click.option("--seeds", default=5, type=click.IntRange(1), show_default=True, help="People per trade.")
@click.option("--verbose", "-v", is_flag=True, help="List every process found or missed.")
def main(seed: int, seeds: int, verbose: bool) -> None:
    """Print what was found, and how often the ranges hold the truth. Exits 1 if that is under 80%."""
    with TemporaryDirectory() as scratch:
        result, listed = measure(Bench(Path(scratch), Path(scratch), verbose, range(seed, seed + seeds)))
    found = [match.listed for match in result.found]
    unplanted = [one["tier"] for some in listed.values() for one in some if one not in found]
    in_range = ranges("knowledge work", result, least_processes=1)
    click.echo(f"{result}; {sum(one['tier'] == 'process' for one in found)} of those found are confirmed")
    click.echo(f"also listed: {unplanted.count('process')} confirmed, {unplanted.count('candidate')} candidates")
    click.echo(f"{in_range.target}: {in_range.measured}")
    sys.exit(not in_range.is_met)


if __name__ == "__main__":
    main()
