"""The process and run of every captured row."""

import re
from collections.abc import Iterator
from functools import cache

from procmine_dagster import markup
from procmine_dagster.engine import queries
from procmine_dagster.exports.analysis import Analysis, Person
from procmine_dagster.exports.output import Output, csv_bytes
from procmine_dagster.ledger.draft import safe_row_id
from procmine_dagster.privacy import Redactor
from procmine_dagster.wording import counted

COLUMNS = ("id", "process", "case", "tier", "match", "left_out_reason", "role", "source_row")
# Negative numbers and base64url ids start with a sign, yet can call nothing, and must stay as the capture has them.
_INERT_ID = re.compile(r"[+-][\w.:+/-]*=*")


def export(analysis: Analysis) -> Output:
    wanted = {subject.process.id for subject in analysis.subjects} if analysis.is_one_process else None
    chunks, count = [csv_bytes([COLUMNS])], 0
    for person in analysis.people:
        lines = [line for line in _lines(analysis, person) if wanted is None or line[1] in wanted]
        chunks.append(csv_bytes(lines))
        count += len(lines)
    return Output({"assignments.csv": b"".join(chunks)}, counted(count, "row"))


def row_id_cell(row_id: str, redactor: Redactor) -> str:
    safe = safe_row_id(row_id, redactor)
    return safe if _INERT_ID.fullmatch(safe) else markup.spreadsheet_cell(safe)


def _lines(analysis: Analysis, person: Person) -> Iterator[tuple[object, ...]]:
    redactor, role = analysis.redactor(person.key), markup.spreadsheet_cell(person.role)
    worded = cache(lambda reason: markup.spreadsheet_cell(redactor.redact(reason)))
    analysis.connection.execute("set variable person = ?", [person.key])
    rows = analysis.connection.execute(queries.query("reports/assignments")).fetchall()
    for row_id, *labels, reason, source_row in rows:
        yield row_id_cell(row_id, redactor), *labels, worded(reason), role, source_row
