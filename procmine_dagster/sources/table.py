"""Any table of activity, whether it came as CSV, a worksheet or JSON records."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import islice
from operator import itemgetter

import pandas as pd

from procmine_dagster.sources import activitywatch, tockler
from procmine_dagster.sources.durations import UNIT_MS, read_durations
from procmine_dagster.sources.faults import FileFault, NotACapture
from procmine_dagster.sources.headers import ROWS_ABOVE_HEADER, Header, find_header, squeeze
from procmine_dagster.sources.model import ReadOptions
from procmine_dagster.sources.reading import DAY_MS, Reading, collect, make_rows, numbers, set_aside
from procmine_dagster.sources.times import is_time_of_day, read_times

_NOTHING = ["NULL", "null", "None", "NaN", "nan", "NaT", "NA", "N/A", "n/a", "#N/A", "\\N", "-"]
_MISREAD_UTF8 = "[Â-ô][\u0080-¿Œ-˜–-™]"


class BrokenRecord(list[str]):
    """A record that its reader already knows to be unusable."""

    def __init__(self, cells: Iterable[str], reason: str) -> None:
        super().__init__(cells)
        self.reason = reason


def as_text(value: object) -> str:
    """A typed cell as the text that a CSV would hold."""
    if isinstance(value, str):
        return value
    if isinstance(value, datetime | date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.3f}s"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value) if isinstance(value, int | float) else ""


def skip_to_header(records: Iterator[Sequence[str]]) -> Header | None:
    """Consume title rows and the header. Empty rows do not count towards how far down the header may be."""
    filled = (record for record in records if any(record))
    return next(filter(None, map(find_header, islice(filled, ROWS_ABOVE_HEADER))), None)


def read_table(records: Iterator[Sequence[str]], kind: str, options: ReadOptions) -> Reading:
    """Read records from the top of a file. `kind` is how the report names it, such as CSV."""
    header = skip_to_header(records)
    if header is None:
        raise NotACapture("has no header row that procmine knows")
    if header.repeated:
        raise FileFault(f"has two columns named as its {header.repeated[0].replace('_', ' ')}. Rename or remove one.")
    cells = collect(_body(records, header), [*header.places, "set_aside_reason"])
    if "person" in cells and cells["person"][cells["person"] != ""].str.strip().str.lower().nunique() > 1:
        raise FileFault("names several people in its user column. Split it, and give each person a folder.")
    _repair_text(cells)
    reading = _with_times(cells, header, kind, options)
    if "track" in cells and cells["track"].isin(tockler.TRACKS).any():
        return tockler.split_tracks(replace(reading, format=f"Tockler {kind}"), cells["track"])
    if bucket := header.activitywatch_bucket:
        reading = replace(reading, format=f"ActivityWatch {kind}", notes=[])
        return activitywatch.split_buckets(reading, cells.assign(type=bucket))
    return reading


def _body(records: Iterable[Sequence[str]], header: Header) -> Iterator[Sequence[str]]:
    """The known columns of each record, then why it is unusable, if it is."""
    width, pick = len(header.names), itemgetter(*header.places.values())
    start = header.places.get("start", header.places.get("start_date", 0))
    for record in records:
        reason = record.reason if isinstance(record, BrokenRecord) else ""
        if len(record) < width:
            record = [*record, *[""] * (width - len(record))]
        elif len(record) > width and "".join(record[width:]).strip():
            reason = reason or "more cells than the header"
        if not reason and not record[start][:1].isdigit():
            is_header_again = squeeze(record[start][:60]) == header.names[start]
            if is_header_again or not "".join(record).strip():
                continue
        yield (*pick(record), reason)


def _repair_text(cells: pd.DataFrame) -> None:
    """Undo what a trip through a spreadsheet or a database does to text."""
    for name in cells.columns.intersection(["activity_id", "url", "summary", "end", "end_date", "duration"]):
        cells[name] = cells[name].mask(cells[name].isin(_NOTHING), "")
    if "activity_id" in cells and cells["activity_id"].str.fullmatch(r"(\d+\.0)?").all():
        cells["activity_id"] = cells["activity_id"].str.removesuffix(".0")
    for name in cells.columns.intersection(["app", "title", "summary"]):
        if (is_garbled := cells[name].str.contains(_MISREAD_UTF8)).any():
            from ftfy import fix_encoding

            repaired = {text: fix_encoding(text[:10_000]) for text in cells[name][is_garbled].unique()}
            cells[name] = cells[name].mask(is_garbled, cells[name][is_garbled].map(repaired))


def _with_times(cells: pd.DataFrame, header: Header, kind: str, options: ReadOptions) -> Reading:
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
    has_length = (end != "") | (duration != "")
    (started, ended), is_wall_clock = _starts_and_ends(start, end, options)
    ended = ended.mask(is_same_day & (started - ended > DAY_MS / 2), ended + DAY_MS)  # it ran past midnight
    notes: list[str] = []
    if ((end == "") & has_length).any():
        unit = header.units["duration"]
        lengths, notes = read_durations(duration, unit if unit in UNIT_MS else None, started)
        ended = ended.mask(end == "", started + lengths)
    if len(cells) == 0 or has_length.mean() >= 0.5:
        set_aside(cells, started.notna() & ~has_length, "no end time")
        return Reading(f"{kind} export", 2, make_rows(cells, started, ended), is_wall_clock=is_wall_clock, notes=notes)
    rows = make_rows(cells, started).assign(ended_ms=ended.round())
    return Reading(f"{kind} export with start times only", 3, rows, is_wall_clock=is_wall_clock, notes=notes)


def _check_one_clock(clock: pd.Series, dates: pd.Series) -> None:
    """Beside dates that carry their own time of day, a column such as Time may well be a length."""
    own = dates.str.extract(r"[T ]\d{1,2}:(\d\d)", expand=False).dropna()
    if (
        own.nunique() > 2
        and is_time_of_day(clock).any()
        and (clock[own.index].str.extract(r":(\d\d)")[0] != own).mean() > 0.5
    ):
        raise FileFault("has two columns with different start times. If one holds lengths, name it duration.")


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
