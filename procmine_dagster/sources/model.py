"""The one shape that every reader yields."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import pandas as pd

ROW_TYPES = {
    "source_file": "str",  # the file's name, without folders
    "source_row": "int64",  # position in that file, from 1
    "activity_id": "str",  # the capture's own id where it has one; unique among the rows that are kept
    "started_ms": "Int64",  # Unix milliseconds; null only on a row that is set aside
    "ended_ms": "Int64",  # never before the start; null where the source records starts only
    "app": "str",  # text columns are empty, never null
    "title": "str",
    "url": "str",  # a full address or only a host
    "summary": "str",
    "screen_text": "str",
    "duration_basis": "str",  # seen, or reasoned where the length is inferred
    "set_aside_reason": "str",  # empty on a usable row, else a short phrase such as "unreadable time"
}


@dataclass(frozen=True)
class ReadOptions:
    """The settings that settle what a file leaves open."""

    timezone: str | None = None
    date_order: Literal["day_first", "month_first"] | None = None


@dataclass(frozen=True)
class Source:
    """One file that was read."""

    file: str
    format: str  # as the report words it, such as "MemoryLane database"
    tier: int  # 1 a tracker's database, 2 an export with end times, 3 start times only or a live pull
    rows_read: int


@dataclass(frozen=True)
class Pattern:
    """A repeated task that the capture tool's own miner found. It is only ever used as a cross-check."""

    name: str
    runs: int
    mean_minutes: float | None
    activity_ids: tuple[str, ...]


@dataclass(frozen=True)
class Capture:
    """All the files of one person, merged. Rows may still overlap in time; `clean_activities` trims them."""

    rows: pd.DataFrame  # ROW_TYPES; one row for each row read, so len(rows) is the sum of `rows_read`
    sources: list[Source]
    patterns: list[Pattern] = field(default_factory=list)
    sampled_days: list[date] = field(default_factory=list)  # days known to be incomplete
    notes: list[str] = field(default_factory=list)  # sentences for the report; no file names, no captured text
