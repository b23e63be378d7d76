"""The starts and ends of a table's rows, from whichever columns it spreads them over."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from procmine_dagster.sources.bins import bin_length, end_to_end
from procmine_dagster.sources.durations import UNIT_MS, read_durations
from procmine_dagster.sources.faults import FileFault
from procmine_dagster.sources.headers import Header
from procmine_dagster.sources.model import ReadOptions
from procmine_dagster.sources.rows import DAY_MS, MINUTE_MS, Reading, make_rows, numbers, set_aside
from procmine_dagster.sources.time_words import has_half_day
from procmine_dagster.sources.times import is_time_of_day, read_times


def timed_rows(cells: pd.DataFrame, header: Header, kind: str, options: ReadOptions) -> Reading:
    if "utc" in (header.units.get("start"), header.units.get("start_date")):
        options = replace(options, timezone="UTC")
    blank = pd.Series("", index=cells.index, dtype="str")
    start, start_date, end, end_date, duration = (
        cells.get(role, blank).str.strip() for role in ("start", "start_date", "end", "end_date", "duration")
    )
    if len(start) and is_time_of_day(start).all() and (start_date == "").all():
        raise FileFault("has times of day without dates. Add a column named date, or export it with full times.")
    _check_one_clock(start, start_date)
    start = _with_date(start, start_date) if "start" in cells else start_date
    is_same_day = is_time_of_day(end) & (end_date == "")
    end = _with_date(end, end_date.mask(is_same_day, start)) if "end" in cells else end_date
    if "start_half" in cells:
        start = start + " " + cells["start_half"]
        end = end.mask(end != "", end + " " + cells.get("end_half", cells["start_half"]))
    has_length = (end != "") | (duration != "")
    (started, ended), is_wall_clock = _starts_and_ends(start, end, options)
    _check_24_hours(start, end, started, ended)
    if kind == "Excel":
        _check_not_swapped(started)
    if "start_half" in cells and "end_half" not in cells:  # the one AM or PM is the start's, and noon may lie between
        ended = started + (ended - started) % (DAY_MS / 2)
    ended = ended.mask(is_same_day & (started - ended > DAY_MS / 2), ended + DAY_MS)  # it ran past midnight
    unit = "seconds" if header.is_activitywatch and not header.units["duration"] else header.units.get("duration")
    unit = unit if unit in UNIT_MS else None
    notes: list[str] = []
    if ((end == "") & has_length).any():
        lengths, notes = read_durations(duration, unit, started)
        ended = ended.mask(end == "", started + lengths)
    if (duration != "").any() and bin_length(started) and not header.is_rescuetime:
        started, ended = _within_minutes(started, ended, cells, unit)
    if len(cells) == 0 or has_length.mean() >= 0.5:
        set_aside(cells, started.notna() & ~has_length, "no end time")
        return Reading(f"{kind} export", 2, make_rows(cells, started, ended), is_wall_clock=is_wall_clock, notes=notes)
    rows = make_rows(cells, started).assign(ended_ms=ended.round())
    return Reading(f"{kind} export with start times only", 3, rows, is_wall_clock=is_wall_clock, notes=notes)


def _within_minutes(
    started: pd.Series, ended: pd.Series, cells: pd.DataFrame, unit: str | None
) -> tuple[pd.Series, pd.Series]:
    """Where rows share a rounded start, their exact lengths say when each began."""
    lengths = ended - started
    with suppress(FileFault):  # the ends then serve, as they do in a table without durations
        exact = read_durations(cells["duration"], unit or "seconds", started)[0]
        lengths = exact.fillna(lengths) if ((exact - lengths).abs() < MINUTE_MS).mean() > 0.9 else lengths
    # A repeated line keeps its twin's start, so that it is dropped as a copy and not counted twice.
    line = cells.groupby(list(cells.columns), sort=False).ngroup()
    is_first = ~line.duplicated()
    if not started[is_first].duplicated().any():
        return started, ended
    steps = started.diff()
    turn = line[is_first].to_numpy() * (-1 if (steps < 0).sum() > (steps > 0).sum() else 1)
    moved = end_to_end(started[is_first], lengths[is_first], bin_length(started), turn)
    started = pd.Series(moved.to_numpy()[line], index=started.index)
    return started, started + lengths


def _check_one_clock(clock: pd.Series, dates: pd.Series) -> None:
    """Beside dates that carry their own time of day, a column such as Time may well be a length."""
    own = dates.str.extract(r"[T ]\d{1,2}:(\d\d)", expand=False).dropna()
    if (
        own.nunique() > 2
        and is_time_of_day(clock).any()
        and (clock[own.index].str.extract(r":(\d\d)")[0] != own).mean() > 0.5
    ):
        raise FileFault("has two columns with different start times. If one holds lengths, name it duration.")


def _check_24_hours(start: pd.Series, end: pd.Series, started: pd.Series, ended: pd.Series) -> None:
    """A 12-hour clock without AM and PM never passes 12, and its days run on from 12 to 1."""
    if start.str.contains(r"[T ](?:1[3-9]|2\d|00?):\d\d").any() or has_half_day(start):
        return
    hour, end_hour = (numbers(text.str.extract(r"[T ](\d\d?):\d\d", expand=False).fillna("")) for text in (start, end))
    hours_by_day = hour.dropna().groupby(start.str.replace(r"[T ]\d\d?:\d\d.*", "", regex=True)).agg(set)
    # A real day from 1 to 12, such as Asia's in UTC, also has the hours between.
    is_split = [bool(hours & {11, 12} and hours & {1, 2} and {6, 7, 8} - hours) for hours in hours_by_day]
    if 2 * sum(is_split) > len(is_split) or ((hour >= 11) & (end_hour <= 2) & (ended < started)).any():
        raise FileFault(
            "has times on a 12-hour clock without AM or PM. Export it with 24-hour times, or add a column of AM and PM."
        )


def _check_not_swapped(started: pd.Series) -> None:
    """A spreadsheet that takes day for month turns a week's dates into the same day of several months."""
    days = pd.to_datetime(started[started.between(1e12, 4e12)], unit="ms").dt.floor("D").drop_duplicates()
    if len(days) > 2 and days.dt.day.nunique() == 1 and days.dt.day.max() <= 12 and days.dt.year.nunique() == 1:
        raise FileFault(
            "has only one day in each month, as when a spreadsheet swaps day and month. Give the file as it was "
            "exported, or as CSV if the dates are right."
        )


def _starts_and_ends(start: pd.Series, end: pd.Series, options: ReadOptions) -> tuple[list[pd.Series], bool]:
    if (end != "").any():
        return read_times([start, end], options)
    (started,), is_wall_clock = read_times([start], options)
    return [started, started * float("nan")], is_wall_clock


def _with_date(clock: pd.Series, dates: pd.Series) -> pd.Series:
    """Put the date in front of bare times of day."""
    if not (is_bare := is_time_of_day(clock)).any():
        return clock
    serial = numbers(dates)
    if (is_serial := serial.between(30_000, 80_000)).any():  # a spreadsheet's days since 1900
        days = pd.to_datetime(serial[is_serial] // 1, unit="D", origin=pd.Timestamp("1899-12-30"))
        dates = dates.mask(is_serial, days.dt.strftime("%Y-%m-%d"))
    return clock.mask(is_bare, dates.str.replace(r"[T ]\d{1,2}:\d\d.*$", "", regex=True) + " " + clock)
