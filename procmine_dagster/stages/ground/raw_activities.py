"""Read a person's files."""

from dataclasses import dataclass, field

from procmine_dagster.engine.plan import InputFile, Person, Plan
from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.home.people import read_options
from procmine_dagster.home.scratch import private_scratch
from procmine_dagster.settings import Settings
from procmine_dagster.sources import read_captures
from procmine_dagster.sources.model import ReadOptions
from procmine_dagster.stages.ground.empty_captures import require_work

RAW_ACTIVITIES = table(
    "raw_activities",
    row_no=column("bigint", "The row's place among the person's rows, in time order."),
    activity_id=column(
        "varchar", "The capture's own id, or one made from the start and window. A row's pieces share it."
    ),
    source_file=column("varchar", "The file that it came from. Private."),
    source_row=column("bigint", "Its place in that file, from 1."),
    started_ms=column("bigint", "Start, in Unix milliseconds. Null where it could not be read."),
    ended_ms=column("bigint", "End, in Unix milliseconds, as recorded or as reasoned from the next row."),
    piece_no=column("bigint", "From 1. Away time, or a shorter row in front, splits a row into pieces."),
    recorded_ms=column("bigint", "The whole row's time before any rule, on its first piece."),
    away_ms=column("bigint", "Time away that was trimmed from the row, on its first piece."),
    hidden_ms=column("bigint", "Time behind shorter rows that was trimmed from it, on its first piece."),
    left_on_ms=column("bigint", "Time trimmed because the window stayed for over ten hours, on its first piece."),
    no_end_ms=column("bigint", "For a row with no end, the time to the next row beyond the five minutes credited."),
    day=column("date", "The person's day that it starts in. Null on a row that is set aside."),
    day_cut_utc_hour=column("bigint", "The hour at which days are cut, where that is not local midnight."),
    duration_basis=column("varchar", "seen, or reasoned where the row has no end of its own."),
    app=column("varchar", "The program as recorded; empty for a tracker's placeholder. Private."),
    title=column("varchar", "The window's title as recorded; empty for a placeholder. Private."),
    url=column("varchar", "The page's address or host. Private."),
    summary=column("varchar", "The tracker's own description of the row. Private."),
    screen_text=column("varchar", "Text read off the screen. Private."),
    set_aside_reason=column("varchar", "Why the row is not used; empty if it is."),
)

_WORKED_OUT = ("person", "no_end_ms", "day", "day_cut_utc_hour")
READ_ROWS = table("read_rows", **{name: one for name, one in RAW_ACTIVITIES.columns.items() if name not in _WORKED_OUT})

READ_OPTIONS = table(
    "read_options",
    timezone=column("varchar", "The person's zone, if one is set."),
    window_days=column("bigint", "How many days before the last row are analysed."),
)

CAPTURE_SOURCES = table(
    "capture_sources",
    file=column("varchar", "The file's name. Private."),
    format=column("varchar", "The tracker and form, as the report words it."),
    tier=column("bigint", "1 a tracker's database, 2 an export with ends, 3 starts only, totals or a live pull."),
    rows_read=column("bigint", "Rows read from it for this person."),
    has_order=column("boolean", "False where the tracker adds time up and does not say which window followed which."),
)

CAPTURE_NOTES = table(
    "capture_notes",
    note=column("varchar", "A sentence for the report on how the capture was read. It quotes nothing."),
)

CAPTURE_PATTERNS = table(
    "capture_patterns",
    pattern_no=column("bigint", "The pattern's place, the most frequent first."),
    name=column("varchar", "What the tracker's own miner calls it. Private."),
    runs=column("bigint", "How often that miner saw it."),
    mean_minutes=column("double", "Its mean length by that miner, if given."),
    activity_ids=column("varchar[]", "The rows that the miner gave to it."),
)

SAMPLED_DAYS = table(
    "sampled_days",
    day=column("date", "A day of which the tracker gave only some rows."),
)


@dataclass(frozen=True)
class Inputs:
    files: tuple[InputFile, ...]
    options: ReadOptions
    window_days: int
    # These can only refuse a capture. They change no row, so they are left out of the fingerprint.
    settings: Settings = field(repr=False)
    team: list[str] = field(repr=False)


def given(plan: Plan, person: Person) -> Inputs:
    settings = person.settings
    return Inputs(
        person.files, read_options(settings), settings.window_days, settings, [one.key for one in plan.people]
    )


def _read(task: Task[Inputs]) -> dict[str, Rows]:
    files, options, window_days = task.given.files, task.given.options, task.given.window_days
    with private_scratch(task.client):
        capture = read_captures([file.path for file in files], options, {file.path: file.parts for file in files})
    require_work(task.client, task.person, task.given.team, capture, task.given.settings)
    return {
        "read_rows": capture.rows.assign(row_no=range(1, len(capture.rows) + 1)),
        "read_options": [{"timezone": options.timezone, "window_days": window_days}],
        "capture_sources": [vars(source) for source in capture.sources],
        "capture_notes": [{"note": note} for note in capture.notes],
        "capture_patterns": [
            {"pattern_no": number, **vars(pattern)} for number, pattern in enumerate(capture.patterns, 1)
        ],
        "sampled_days": [{"day": day} for day in capture.sampled_days],
    }


STAGE = Stage(
    RAW_ACTIVITIES,
    gate="Rows read = rows kept + rows set aside, each with a reason.",
    reconciliation=[
        rule(lambda t: t.rows_read == t.rows_stored, "Rows were lost between the files and the table."),
        rule(lambda t: t.repeated_ids == 0, "Two kept rows share an id."),
        rule(lambda t: t.bad_lengths == 0, "A kept row has no length, or a negative one."),
    ],
    step=Step(
        _read,
        feeds=[READ_ROWS, READ_OPTIONS],
        keeps=[CAPTURE_SOURCES, CAPTURE_NOTES, CAPTURE_PATTERNS, SAMPLED_DAYS],
        is_heavy=True,
    ),
    given=given,
)
