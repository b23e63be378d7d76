"""Read a person's files."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from procmine_dagster.home import private_folder
from procmine_dagster.pipeline.plan import InputFile, Person, Plan
from procmine_dagster.pipeline.stage import Rows, Step, Task
from procmine_dagster.sources.model import ReadOptions


def given(_: Plan, person: Person) -> tuple[tuple[InputFile, ...], ReadOptions, int]:
    settings = person.settings
    return person.files, ReadOptions(settings.timezone, settings.date_order), settings.window_days


@contextmanager
def _scratch_in(folder: Path) -> Iterator[None]:
    """Readers unpack captures into temporary files. Kept here, what a killed run leaves is private and gets purged."""
    private_folder(folder.parent)
    usual, tempfile.tempdir = tempfile.tempdir, str(private_folder(folder))
    try:
        yield
    finally:
        tempfile.tempdir = usual
        shutil.rmtree(folder, ignore_errors=True)


def _read(task: Task) -> dict[str, Rows]:
    from procmine_dagster.sources import read_captures

    files, options, window_days = task.given
    with _scratch_in(task.client.warehouse_folder / "scratch" / task.person):
        capture = read_captures([file.path for file in files], options)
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


STEP = Step(
    _read,
    feeds={
        "read_rows": """source_file varchar, source_row bigint, activity_id varchar, started_ms bigint, ended_ms bigint,
            app varchar, title varchar, url varchar, summary varchar, screen_text varchar, duration_basis varchar,
            set_aside_reason varchar, row_no bigint""",
        "read_options": "timezone varchar, window_days bigint",
    },
    keeps={
        "capture_sources": "file varchar, format varchar, tier integer, rows_read bigint",
        "capture_notes": "note varchar",
        "capture_patterns": "pattern_no bigint, name varchar, runs bigint, mean_minutes double, activity_ids varchar[]",
        "sampled_days": "day date",
    },
    is_heavy=True,
)
