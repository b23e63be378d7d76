"""One person's files as one table, in time order."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from procmine_dagster.errors import InputError
from procmine_dagster.sources import activitywatch, limits
from procmine_dagster.sources.faults import FileFault
from procmine_dagster.sources.identity import assign_ids, set_aside_duplicates
from procmine_dagster.sources.model import ROW_TYPES, Capture, Pattern, Source
from procmine_dagster.sources.rows import AWAY, DAY_MS, Reading, is_kept, make_signals, no_rows, set_aside
from procmine_dagster.sources.timeline import lay_out

_YEAR_2001_MS = 978_307_200_000
_YEAR_2100_MS = 4_102_444_800_000
# After a break this long, rows that are few beside the weeks before it come from a wrong clock.
_LONG_BREAK_MS = 30 * DAY_MS
_WEEKS_BEFORE_MS = 60 * DAY_MS
_WALL_CLOCK_NOTE = (
    "The times have no offset and no `timezone` is set, so they were read as the clock showed them. "
    "A row across a clock change may be off by an hour."
)


def check_rows(reading: Reading) -> None:
    """Set aside rows whose times cannot be true, and refuse a file that holds nothing else."""
    rows = reading.rows
    was_absent = rows["set_aside_reason"].isin(["window not in focus", AWAY]).any()
    length = rows["ended_ms"] - rows["started_ms"]
    set_aside(rows, ~rows["started_ms"].between(_YEAR_2001_MS, _YEAR_2100_MS), "implausible date")
    set_aside(rows, length < 0, "end before start")
    # A tracker may go on reporting one window for as long as the person is away, which is cut off later.
    set_aside(rows, length > (31 * DAY_MS if reading.tracker else DAY_MS), "implausible length")
    if len(rows) and not is_kept(rows).any() and not was_absent:
        raise FileFault(
            f"has no usable row among its {len(rows):,}; the commonest fault is: {rows['set_aside_reason'].mode()[0]}. "
            "Check its time columns; ISO 8601, as in 2026-03-02T09:00:00+01:00, always works."
        )


def merge(readings: Sequence[Reading]) -> Capture:
    _check_clocks(readings)
    rows, signals = _gather(readings)
    notes = _shorten(rows)
    rows = set_aside_duplicates(rows)
    set_aside(rows, rows["started_ms"] > _last_credible_start(rows["started_ms"][is_kept(rows)]), "implausible date")
    order = ["started_ms", "ended_ms", "position", "app", "title", "set_aside_reason", "activity_id", "source_file"]
    rows = assign_ids(rows.sort_values(order[:1] if rows["started_ms"].is_unique else order, ignore_index=True))
    rows, said = lay_out(_with_credible_times(rows), signals)
    notes += [*said, *(note for reading in readings for note in reading.notes)]
    if any(reading.is_wall_clock for reading in readings):
        notes.append(_WALL_CLOCK_NOTE)
    sampled = {day for reading in readings for day in reading.sampled_days}
    sources = [Source(one.file, one.format, one.tier, len(one.rows), one.has_order) for one in readings]
    basis = np.where(rows["ended_ms"].isna(), "reasoned", "seen")
    return Capture(
        rows=rows.assign(duration_basis=basis)[list(ROW_TYPES)].astype(ROW_TYPES),
        sources=sorted(sources, key=lambda source: (source.tier, source.format, -source.rows_read, source.file)),
        patterns=_patterns(readings),
        sampled_days=sorted(sampled.difference(*(reading.complete_days for reading in readings))),
        notes=sorted(set(notes)),
    )


def _check_clocks(readings: Sequence[Reading]) -> None:
    timed = [one for one in readings if len(one.rows) or (one.signals is not None and len(one.signals))]
    local = [one for one in timed if one.is_wall_clock]
    if local and len(local) < len(timed):
        raise InputError(
            f"{local[0].file} has local times without an offset, and the same person's other files have absolute "
            "times. Set `timezone` in client.toml, or pass --timezone, so that they can be lined up."
        )


def _gather(readings: Sequence[Reading]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """All rows and all signals, with each tracker's tabs joined to its windows across its files."""
    timelines = [one.signals.assign(tracker=one.tracker) for one in readings if one.signals is not None]
    signals = pd.concat(timelines, ignore_index=True) if timelines else _no_signals()
    if not any(len(reading.rows) for reading in readings):
        others = [one for one in readings if one.signals is not None and len(one.signals)]
        raise InputError(
            f"{others[0].file} holds no windows, only a tracker's other records. Add its export of windows."
            if others
            else f"{readings[0].file} has no rows of activity. Check the period that was exported, and export it again."
        )
    groups: dict[str, list[pd.DataFrame]] = {}
    for number, reading in enumerate(readings):
        steps = reading.rows["started_ms"].diff()
        direction = -1 if (steps < 0).sum() > (steps > 0).sum() else 1  # it orders rows that share a time
        about = {name: getattr(reading, name) for name in ("format", "tier", "tracker", "expects_status")}
        position = reading.rows["source_row"] * direction
        rows = reading.rows.assign(**about, reading=number, source_file=reading.file, position=position)
        groups.setdefault(reading.tracker, []).append(rows)
    frames = []
    for tracker, parts in sorted(groups.items()):
        rows, own = pd.concat(parts, ignore_index=True), signals[signals["tracker"] == tracker]
        if tracker == activitywatch.NAME:
            frames.append(activitywatch.combine(rows, own))
        else:
            frames.append(activitywatch.with_tab_hosts(rows, own[own["kind"] == "tab"]))
    return pd.concat(frames, ignore_index=True), signals


@cache
def _no_signals() -> pd.DataFrame:
    return make_signals(no_rows(), "").assign(tracker="")


def _shorten(rows: pd.DataFrame) -> list[str]:
    notes = []
    for name, length in limits.TEXT_LENGTHS.items():
        if (rows[name].str.len() > length).any():
            rows[name] = rows[name].str.slice(0, length)
            notes.append(f"Some rows had their {name.replace('_', ' ')} shortened to {length:,} characters.")
    return notes


def _last_credible_start(started_ms: pd.Series) -> float:
    """The analysis ends at the last row, so that must not be one of a few from a wrong clock, long after the rest."""
    starts = np.sort(started_ms.to_numpy())
    gaps = np.diff(starts)
    for first in np.flatnonzero(gaps > _LONG_BREAK_MS) + 1:
        before = first - np.searchsorted(starts, starts[first - 1] - _WEEKS_BEFORE_MS)
        # A real return to work lasts over a day and comes within two years; otherwise the clock was wrong.
        is_suspect = gaps[first - 1] > 730 * DAY_MS or starts[-1] - starts[first] < DAY_MS
        if len(starts) - first <= before / (2 if is_suspect else 10):
            return float(starts[first - 1])
    return np.inf


def _with_credible_times(rows: pd.DataFrame) -> pd.DataFrame:
    """Only rows that are set aside lose a time here, which leaves them without a length."""
    started = rows["started_ms"].where(rows["started_ms"].between(_YEAR_2001_MS, _YEAR_2100_MS))
    ended = rows["ended_ms"].where((rows["ended_ms"] >= started) & (rows["ended_ms"] < _YEAR_2100_MS + DAY_MS))
    return rows.assign(started_ms=started, ended_ms=ended)


def _patterns(readings: Sequence[Reading]) -> list[Pattern]:
    """Every copy of a database repeats its patterns, so an older copy adds only those that a newer one lacks."""

    def recency(reading: Reading) -> tuple[float, int, str]:
        last = np.max(reading.rows["started_ms"][is_kept(reading.rows)].to_numpy(), initial=0)
        return last, sum(pattern.runs for pattern in reading.patterns), repr(reading.patterns)

    chosen: list[Pattern] = []
    for reading in sorted((one for one in readings if one.patterns), key=recency, reverse=True):
        names = {pattern.name for pattern in chosen}
        ids = {item for pattern in chosen for item in pattern.activity_ids}
        chosen += [one for one in reading.patterns if one.name not in names and ids.isdisjoint(one.activity_ids)]
    return sorted(chosen, key=lambda pattern: (-pattern.runs, pattern.name, pattern.activity_ids))
