"""One page for the observed person: every name from their screen that would reach the client."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from procmine_dagster import markup
from procmine_dagster.engine import queries, warehouse
from procmine_dagster.exports.analysis import Analysis, Person
from procmine_dagster.exports.documents import templates
from procmine_dagster.exports.output import Output
from procmine_dagster.privacy import UNNAMED
from procmine_dagster.privacy.text import HAS_CONTENT
from procmine_dagster.wording import counted

# How a report sets off words that it took from titles and summaries: in quotation marks, or as a file's name.
_QUOTED = re.compile(r"“([^”]+)”|([^\s“(]*\w\.(?:xls[xmb]?|docx?|pptx?|pdf|csv|txt|xml|json|zip))\b")


def export(analysis: Analysis) -> Output:
    template = templates().get_template("disclosure.md.j2")
    pages = [template.render(_page(analysis, person)) for person in analysis.people]
    return Output({"disclosure.md": "\n---\n\n".join(pages).encode()}, counted(len(pages), "page"))


def _page(analysis: Analysis, person: Person) -> dict[str, Any]:
    redactor = analysis.redactor(person.key)
    analysis.connection.execute("set variable person = ?", [person.key])
    names: dict[str, dict[str, None]] = defaultdict(dict)
    screens: dict[str, dict[str, None]] = defaultdict(dict)
    for row in warehouse.records(analysis.connection, queries.query("reports/disclosed_names")):
        app, name = (redactor.redact(markup.one_line(row[column])) for column in ("app", "name"))
        if HAS_CONTENT.search(name):
            (screens[app] if row["kind"] == "screen" else names[row["kind"]])[name] = None
    processes = [process.name for process in person.ledger.processes]
    listed = "\n".join([*processes, *(name for group in (*names.values(), *screens.values()) for name in group)])
    quoted = {match[1] or match[2] for text in _texts(person.ledger.model_dump()) for match in _QUOTED.finditer(text)}
    [withheld] = warehouse.records(analysis.connection, queries.query("reports/withheld_counts"))
    return {
        "role": person.role,
        "window": person.ledger.meta.window,
        "apps": list(names["app"]),
        "screens": {app: list(its) for app, its in screens.items()},
        "processes": processes,
        "others": [*names["label"], *sorted(text for text in quoted if text not in listed)],
        "withheld": withheld,
        "unnamed": UNNAMED,
    }


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
