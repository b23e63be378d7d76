"""A finished report, with the last privacy layer applied to it."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from procmine_dagster import markup
from procmine_dagster.ledger import render
from procmine_dagster.ledger.assemble import assemble
from procmine_dagster.ledger.facts import Facts
from procmine_dagster.ledger.model import Ledger
from procmine_dagster.privacy import Redactor

# Fields whose values come from a closed list, or are ids. They hold no captured text.
FIXED_FIELDS = {
    "id",
    "basis",
    "category",
    "tier",
    "verdict",
    "future_state",
    "route",
    "effort_tier",
    "work_nature",
    "grade",
}
FIXED_FIELDS |= {"feasibility", "learning", "maintenance", "difficulty", "effort", "cadence", "automation_status"}
FIXED_FIELDS |= {"checkpoint", "kind", "outcome", "source", "process_id"}


@dataclass(frozen=True)
class Draft:
    role: str
    summary: str
    report: str
    ledger: str
    privacy_finding_count: int


def safe_row_id(row_id: str, redactor: Redactor) -> str:
    """A row id as it is, since a long number there is no card, unless it has the spaces or signs of real text."""
    return redactor.redact(row_id) if any(sign in row_id for sign in " @=") else row_id


def draft_report(facts: Facts, redactor: Redactor) -> Draft:
    """Redact each field, render, and scan the finished text."""
    redact = cache(lambda text: redactor.redact(markup.one_line(text)))
    texts: dict[str, None] = {}

    def redacted(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: redacted(part, name) for name, part in value.items()}
        if isinstance(value, list):
            return [safe_row_id(part, redactor) if key == "evidence" else redacted(part) for part in value]
        if isinstance(value, float) and value.is_integer():
            return int(value)
        if isinstance(value, str) and key not in FIXED_FIELDS:
            texts[redact(value)] = None
            return redact(value)
        return value

    ledger = Ledger.model_validate(redacted(assemble(facts)))
    narrative = render.narrative(ledger)
    if redactor.scan(narrative):  # fields that are harmless apart can form a name or a number side by side
        narrative = "\n".join(redactor.redact(line) for line in narrative.split("\n"))
    findings = redactor.scan(narrative) + redactor.scan("\n".join(texts))
    json_text = render.ledger_json(ledger)
    report = render.report(narrative, json_text)
    return Draft(ledger.meta.user_role, render.summary(ledger), report, json_text, len(findings))
