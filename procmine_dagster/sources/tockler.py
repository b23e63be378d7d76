"""Tockler, which keeps windows, the person's status and manual entries as three parallel timelines."""

from dataclasses import replace

import pandas as pd

from procmine_dagster.sources.database import Database
from procmine_dagster.sources.intervals import complement, cut_to, union
from procmine_dagster.sources.reading import Reading, make_rows, make_signals
from procmine_dagster.sources.times import utc_ms

NAME = "Tockler"
TRACKS = ["AppTrackItem", "StatusTrackItem", "LogTrackItem"]
_COLUMNS = {
    "activity_id": "id",
    "track": "taskname",
    "app": "app",
    "title": "title",
    "url": "url",
    "start": "begindate",
    "end": "enddate",
}


def matches(database: Database) -> bool:
    return database.has("trackitems", "taskname", "app", "begindate", "enddate")


def read(database: Database) -> Reading:
    cells = database.read("trackitems", _COLUMNS)
    rows = make_rows(cells, utc_ms(cells["start"]), utc_ms(cells["end"]))
    return split_tracks(Reading("Tockler database", 1, rows), cells["track"])


def split_tracks(reading: Reading, track: pd.Series) -> Reading:
    """Only windows are rows. Adding the other timelines would count the same time again."""
    rows = reading.rows
    is_away = (track == "StatusTrackItem") & rows["app"].isin(["IDLE", "OFFLINE"])
    notes = list(reading.notes)
    if (track == "LogTrackItem").any():
        notes.append("Tockler's manual entries were left out, because they cover the same time as its windows.")
    windows = rows[~track.isin(TRACKS[1:])]
    return replace(reading, rows=windows, tracker=NAME, signals=make_signals(rows[is_away], "away"), notes=notes)


def combine(rows: pd.DataFrame, signals: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Take idle time out of the windows."""
    return (cut_to(rows, complement(union(signals))) if len(signals) else rows), []
