"""The runs of the listed processes as an event log, in XES and in CSV.

An event is one stay on a step. Start and complete pairs would draw a false loop on every step in most tools.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from xml.sax.saxutils import quoteattr

from procmine_dagster import markup
from procmine_dagster.engine import queries
from procmine_dagster.errors import InputError
from procmine_dagster.exports.analysis import Analysis
from procmine_dagster.exports.assignments import row_id_cell
from procmine_dagster.exports.output import Output, csv_bytes
from procmine_dagster.ledger.draft import safe_row_id
from procmine_dagster.wording import counted

_CASE_KEYS = ("concept:name", "process", "process_id", "tier", "match")
_EVENT_KEYS = {
    "concept:name": "string",
    "time:timestamp": "date",
    "end_timestamp": "date",
    "active_seconds": "float",
    "app": "string",
    "org:resource": "string",
    "row_id": "string",
}
# In XES a lone event is one that completed, so pm4py ends it at `time:timestamp` and looks for `start_timestamp`.
_XES_KEYS = {"time:timestamp": "start_timestamp", "end_timestamp": "time:timestamp"}
_XES_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<log xes.version="1.0" xmlns="http://www.xes-standard.org/">
 <extension name="Concept" prefix="concept" uri="http://www.xes-standard.org/concept.xesext"/>
 <extension name="Time" prefix="time" uri="http://www.xes-standard.org/time.xesext"/>
 <extension name="Organizational" prefix="org" uri="http://www.xes-standard.org/org.xesext"/>
 <global scope="trace"><string key="concept:name" value=""/></global>
 <global scope="event">
  <string key="concept:name" value=""/><date key="time:timestamp" value="1970-01-01T00:00:00.000+00:00"/>
 </global>
 <classifier name="Activity" keys="concept:name"/>
"""


@dataclass(frozen=True)
class _Run:
    case: tuple[str, ...]  # in the order of _CASE_KEYS
    events: list[tuple[str, ...]]  # each in the order of _EVENT_KEYS


def xes(analysis: Analysis) -> Output:
    traces, keys = [], [_XES_KEYS.get(key, key) for key in _EVENT_KEYS]
    for run in _runs(analysis, for_cells=False):
        lines = [" <trace>" + "".join(_attribute("string", *pair) for pair in zip(_CASE_KEYS, run.case, strict=True))]
        for event in run.events:
            values = zip(_EVENT_KEYS.values(), keys, event, strict=True)
            lines.append(f"  <event>{''.join(_attribute(*value) for value in values)}</event>")
        traces.append("\n".join([*lines, " </trace>\n"]).encode())
    return Output({"event-log.xes": b"".join([_XES_HEAD.encode(), *traces, b"</log>\n"])}, counted(len(traces), "case"))


def csv(analysis: Analysis) -> Output:
    name, *others = (f"case:{key}" for key in _CASE_KEYS)
    chunks = [
        csv_bytes((run.case[0], *event, *run.case[1:]) for event in run.events)
        for run in _runs(analysis, for_cells=True)
    ]
    header = csv_bytes([(name, *_EVENT_KEYS, *others)])
    return Output({"event-log.csv": b"".join([header, *chunks])}, counted(len(chunks), "case"))


@lru_cache(maxsize=1000)
def _attribute(kind: str, key: str, value: str) -> str:
    return f'<{kind} key="{key}" value={quoteattr(markup.one_line(value))}/>'


def _runs(analysis: Analysis, *, for_cells: bool) -> Iterator[_Run]:
    if not analysis.subjects:
        raise InputError("The report lists no process, so there are no runs to export. A longer capture may show some.")
    text = markup.spreadsheet_cell if for_cells else str
    id_text = row_id_cell if for_cells else safe_row_id
    for person in analysis.people:
        subjects = {subject.process.id: subject for subject in analysis.subjects if subject.person is person}
        if not subjects:
            continue
        redactor, role = analysis.redactor(person.key), text(person.role)
        steps = {
            (key, step.step_no): (text(step.name), text(step.app))
            for key, subject in subjects.items()
            for step in analysis.steps(subject)
        }
        analysis.connection.execute("set variable person = ?", [person.key])
        rows = analysis.connection.execute(queries.query("reports/events")).fetchall()
        for (key, case_id, match), visits in groupby(rows, lambda row: row[:3]):
            if key in subjects:
                events: list[tuple[str, ...]] = []
                for *_, step_no, started_at, ended_at, seconds, row_id in visits:
                    name, app = steps[key, step_no]
                    events.append((name, started_at, ended_at, str(seconds), app, role, id_text(row_id, redactor)))
                process = subjects[key].process
                yield _Run((case_id, text(process.name), key, process.tier, match), events)
