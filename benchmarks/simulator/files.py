"""Writes simulations as captures, with their truth beside them."""

import csv
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

import tomlkit

from benchmarks.simulator.recorders import Row
from benchmarks.simulator.simulation import Simulation

# The tool's own miner overlooks some runs, so its patterns are a second opinion and not the truth.
PATTERN_RECALL = 0.75

_SCHEMA = """
create table schema_migrations (id integer primary key, name text not null unique, applied_at integer not null);
create table activities (
    id text primary key, start_timestamp integer not null, end_timestamp integer not null, app_name text not null,
    window_title text not null, tld text, summary text not null, ocr_text text not null
);
create table sightings (
    id text primary key, title text not null, activity_ids text not null, started_at integer not null,
    ended_at integer not null, interaction_min real not null, description text not null default '',
    apps text not null default '[]', subject text not null default '', steps text not null default '[]'
);
create table clusters (
    id text primary key, label text not null, description text not null default '', mechanism text not null default ''
);
create table cluster_sightings (sighting_id text primary key, cluster_id text not null);
"""


def write_person(simulation: Simulation, folder: Path, database: bool = False) -> None:
    """Write activities.csv, truth.csv, planted.json and, if asked, memorylane.db."""
    write_activities(simulation, folder)
    _write_csv(folder / "truth.csv", "id,process,case", ((row.id, row.process, row.case) for row in simulation.rows))
    planted = json.dumps(simulation.planted, indent=1, ensure_ascii=False)
    (folder / "planted.json").write_text(planted + "\n", encoding="utf-8")
    if database:
        write_database(simulation, folder)


def write_team(people: Iterable[tuple[str, Simulation]], folder: Path, database: bool = False) -> None:
    """Write `captures/`, ready to analyze, and `truth/`, each with a folder for every named person.

    With `database`, those recorded as MemoryLane records get a database in place of a CSV file.
    """
    settings = {}
    for name, simulation in people:
        write_person(simulation, folder / "truth" / name)
        write = write_database if database and simulation.style == "memorylane" else write_activities
        write(simulation, folder / "captures" / name)
        trade = simulation.trade
        settings[name] = {"role": trade.role, "timezone": trade.timezone}
    client = tomlkit.dumps({"company": "Simulated team", "currency": "EUR", "hourly_rate": 40, "people": settings})
    (folder / "captures" / "client.toml").write_text(client, encoding="utf-8")


def write_activities(simulation: Simulation, folder: Path) -> None:
    zone = ZoneInfo(simulation.trade.timezone)

    def stamp(ms: int) -> str:
        return datetime.fromtimestamp(ms / 1000, zone).isoformat(timespec="milliseconds")

    rows = ((r.id, stamp(r.start_ms), stamp(r.end_ms), r.app, r.title, r.host, r.summary) for r in simulation.rows)
    _write_csv(folder / "activities.csv", "id,start,end,app,title,url,summary", rows)


def write_database(simulation: Simulation, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "memorylane.db").unlink(missing_ok=True)
    runs: dict[str, list[Row]] = defaultdict(list)
    for row in simulation.rows:
        runs[row.case].append(row)
    random = Random(simulation.rows[0].id)
    with closing(sqlite3.connect(folder / "memorylane.db")) as database, database:
        database.executescript(_SCHEMA)
        database.executemany(
            "insert into activities values (?, ?, ?, ?, ?, nullif(?, ''), ?, ?)", (row[:8] for row in simulation.rows)
        )
        for case, rows in runs.items():
            if not case or random.random() > PATTERN_RECALL:
                continue
            name, ids = rows[0].process, json.dumps([row.id for row in rows])
            minutes = round(sum(row.end_ms - row.start_ms for row in rows) / 60_000, 1)
            database.execute(
                "insert into sightings (id, title, activity_ids, started_at, ended_at, interaction_min)"
                " values (?, ?, ?, ?, ?, ?)",
                (case, name, ids, rows[0].start_ms, rows[-1].end_ms, minutes),
            )
            database.execute("insert or ignore into clusters (id, label) values (?, ?)", (name, name))
            database.execute("insert into cluster_sightings values (?, ?)", (case, name))


def _write_csv(path: Path, header: str, rows: Iterable[tuple[str, ...]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header.split(","))
        writer.writerows(rows)
