"""Writes invented rows in each format that procmine reads."""

import csv
import json
import sqlite3
import uuid
from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from procmine_dagster.sources import Capture, ReadOptions, read_captures

NINE = int(datetime(2026, 3, 16, 9, tzinfo=UTC).timestamp() * 1000)  # a Monday
DAY = 86_400


class Row(NamedTuple):
    id: str
    start: int  # Unix milliseconds
    end: int
    app: str = "Excel"
    title: str = "Budget.xlsx"
    url: str = ""
    summary: str = ""
    screen_text: str = ""


def at(seconds: float) -> int:
    """Milliseconds, that many seconds after nine on the first morning."""
    return NINE + round(seconds * 1000)


def iso(ms: int) -> str:
    return (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=ms)).isoformat(timespec="milliseconds")


def some_rows(count: int = 6, first: int = 0) -> list[Row]:
    """Back-to-back rows of 90 seconds, each with its own title."""
    screens = [("Outlook", "Invoice {}, overdue", ""), ("Chrome", 'Bill "{}"; Café', "books.example.com")]
    rows = []
    for number in range(first, first + count):
        app, title, url = screens[number % 2]
        name = str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))
        rows.append(Row(name, at(90 * number), at(90 * number + 90), app, title.format(number), url, "Read it."))
    return rows


def read(*paths: Path, **options: Any) -> Capture:
    return read_captures(paths, ReadOptions(**options))


def kept(capture: Capture) -> list[Row]:
    rows = capture.rows[capture.rows["set_aside_reason"] == ""].astype(object)
    names = ["activity_id", "started_ms", "ended_ms", "app", "title", "url", "summary", "screen_text"]
    return [Row(*values) for values in rows[names].where(rows.notna(), None).itertuples(index=False)]


def spans(capture: Capture) -> list[tuple[float, float]]:
    """The kept rows, in seconds after nine."""
    return [((row.start - NINE) / 1000, (row.end - NINE) / 1000) for row in kept(capture)]


def reasons(capture: Capture) -> dict[str, int]:
    return capture.rows["set_aside_reason"].value_counts().drop("", errors="ignore").to_dict()


def write_text(path: Path, text: str, encoding: str = "utf-8") -> Path:
    path.write_bytes(text.encode(encoding))
    return path


def write_table(path: Path, records: Iterable[Sequence[Any]], separator: str = ",", encoding: str = "utf-8") -> Path:
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(records)
    return path


def table_of(rows: Iterable[Row]) -> list[list[str]]:
    header = ["id", "start", "end", "app", "title", "url", "summary"]
    return [header, *([row.id, iso(row.start), iso(row.end), *row[3:7]] for row in rows)]


def write_csv(path: Path, rows: Iterable[Row]) -> Path:
    return write_table(path, table_of(rows))


def write_json(path: Path, document: Any) -> Path:
    return write_text(path, json.dumps(document))


def write_database(path: Path, tables: dict[str, Iterable[Sequence[Any]]]) -> Path:
    """Add tables, each given as `name(column, ...)`, to a database in WAL mode."""
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("pragma journal_mode = wal")
        for definition, records in tables.items():
            connection.execute(f"create table {definition}")
            marks = ", ".join("?" * (definition.count(",") + 1))
            connection.executemany(f"insert into {definition.partition('(')[0]} values ({marks})", records)
    return path


def write_memorylane(path: Path, rows: Iterable[Row]) -> Path:
    """A current MemoryLane database, with the vector table that cannot be opened without its extension."""
    columns = "id, start_timestamp integer, end_timestamp integer, app_name, window_title, tld, summary, ocr_text"
    write_database(path, {f"activities({columns})": (row._replace(url=row.url or None) for row in rows)})
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("pragma writable_schema = on")
        connection.execute(
            "insert into sqlite_master values ('table', 'activities_vec', 'activities_vec', 0, "
            "'CREATE VIRTUAL TABLE activities_vec USING vec0(id TEXT PRIMARY KEY, embedding float[384])')"
        )
    return path


def event(start: float, duration: float, **data: Any) -> dict[str, Any]:
    """An ActivityWatch event, `start` seconds after nine."""
    return {"timestamp": iso(at(start)), "duration": duration, "data": data}


def bucket(name: str, events: Sequence[dict[str, Any]], host: str = "pc") -> dict[str, Any]:
    """An ActivityWatch bucket. `name` starts with window, afk or web."""
    kind = {"win": "currentwindow", "afk": "afkstatus", "web": "web.tab.current"}[name[:3]]
    return {"id": f"aw-watcher-{name}_{host}", "type": kind, "hostname": host, "events": events[::-1]}


def write_activitywatch(path: Path, *buckets: dict[str, Any]) -> Path:
    return write_json(path, {"buckets": {one["id"]: one for one in buckets}})
