"""`procmine check`: what captures hold, and what to fix in the recorder."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from procmine_dagster.home import inbox, submission
from procmine_dagster.home.people import Member, Tables, members, read_options
from procmine_dagster.ledger import hours
from procmine_dagster.settings import Settings
from procmine_dagster.settings.files import overlay, read_toml, validate
from procmine_dagster.sources import Capture, read_captures
from procmine_dagster.stages.ground.in_memory import Row, account_of
from procmine_dagster.wording import counted, listed, number


def check_captures(paths: Sequence[Path], settings_file: Path | None, timezone: str | None) -> Iterator[str]:
    """A line on how many people there are, then a paragraph on each."""
    files = submission.places(paths, "captures")
    shared = overlay(submission.settings_layers(paths, settings_file, {"timezone": timezone}))

    def tables_in(folder: str) -> Tables:
        path = files.get(Path(folder, inbox.SETTINGS_FILE))
        validate(Settings, tables := read_toml(path) if path else {}, inbox.SETTINGS_FILE)
        return tables

    entries = [inbox.Entry(path, place.parts[:-1]) for place, path in files.items() if inbox.is_data(place)]
    people = members(entries, shared, tables_in)
    yield counted(len(people), "person", "people") + (", numbered in the order of their names." if people[1:] else ".")
    for person in people:
        capture = read_captures(list(person.files), read_options(person.settings), person.files)
        yield _paragraph(person, capture, *account_of(capture, person.settings))


def _paragraph(person: Member, capture: Capture, account: Row, coverage: Row) -> str:
    formats = listed(sorted({source.format for source in capture.sources}))
    rows = counted(sum(source.rows_read for source in capture.sources), "row")
    days = "none with counted time"
    if coverage["active_days"]:
        days = (
            f"{coverage['first_day']} to {coverage['last_day']}; {counted(coverage['active_days'], 'day')} with "
            f"activity, {counted(coverage['working_days'], 'working day')}"
        )
    advice = hours.findings(account, coverage["has_order"])
    if coverage["is_sample"] and coverage["active_days"]:
        advice.append(
            f"The capture holds {number(coverage['coverage_pct'])}% of its working days; under 40% a report treats it "
            "as a sample. Keep the tracker running all day."
        )
    if coverage["sampled_day_count"]:
        advice.append(
            f"{counted(coverage['sampled_day_count'], 'day')} came back sampled. Send the tracker's database."
        )
    lines = [
        f"{person.role}: {rows} from {formats}",
        f"  Days:  {days}",
        f"  Hours: {hours.equation(hours.figures(account))}",
        *(f"  Fix:   {text}" for text in advice),
        *(f"  Note:  {text}" for text in capture.notes),
    ]
    return "\n".join(lines if advice or capture.notes else [*lines, "  Nothing to fix."])
