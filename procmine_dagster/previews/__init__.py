"""What an operator is shown of a table. People appear by role, and all text passes the redactor.

The UI shows numbers, text and tables on the asset's page. It puts long Markdown in a dialog, which opens at its end.
"""

from collections.abc import Callable
from typing import NamedTuple

from procmine_dagster.previews import drawings, report, triage
from procmine_dagster.previews.markdown import Entries, render
from procmine_dagster.previews.view import Team, View

_MOST_PEOPLE_DRAWN = 3  # pictures are large, and run history keeps every one


class Preview(NamedTuple):
    name: str
    entries: Callable[[Team], Entries]


def _drawn(name: str, draw: Callable[[View], str]) -> Preview:
    def entries(team: Team) -> Entries:
        drawn = [(view.role, draw(view)) for view in team.views[:_MOST_PEOPLE_DRAWN]]
        return {name: render("pictures", drawn=drawn, people_count=len(team.views))}

    return Preview(name, entries)


PREVIEWS = {
    "coverage": [Preview("hours_captured", report.of_capture)],
    "baseline": [_drawn("time_per_app", drawings.time_per_app)],
    "triage": [Preview("triage_table", triage.entries), _drawn("day_timeline", drawings.busiest_day)],
    "steps": [_drawn("process_maps", drawings.process_maps)],
    "savings": [_drawn("savings_ranges", drawings.savings)],
    "ledger": [Preview("report", report.entries)],
    "habit_report": [Preview("report", report.of_habits)],
}
