"""Draft a person's report from the finished tables, and scan it for personal details."""

from typing import NamedTuple

from procmine_dagster.engine.plan import Person, Plan
from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.home.client import REPORT_NAME
from procmine_dagster.ledger.draft import draft_report
from procmine_dagster.ledger.facts import TABLES, Facts
from procmine_dagster.privacy import Redactor
from procmine_dagster.settings import Settings
from procmine_dagster.skills import slug
from procmine_dagster.stages import approval
from procmine_dagster.stages.redaction import person_redactor

REVIEW = table(
    "review",
    rule(
        lambda t: t.is_passed | (t.check_name != "privacy_scan"),
        "The drafted report still holds a personal detail.",
        "Look for it in the `drafts` table, and add it to `always_strip` or `always_keep` under [privacy].",
    ),
    rule(lambda t: t.is_passed | (t.check_name == "privacy_scan"), "The drafted report differs from the tables."),
    check_name=column(
        "varchar", "What was checked: the privacy scan, the headline against the tables, or the list of processes."
    ),
    is_passed=column("boolean", "Whether the draft passed that check."),
)

DRAFTS = table(
    "drafts",
    file_name=column("varchar", "The name that the report will have in the client's reports folder."),
    role=column("varchar", "How the report names the person."),
    summary=column("varchar", "The four lines that the command line prints."),
    report=column("varchar", "The drafted Markdown, with the JSON ledger at its end."),
    ledger=column("varchar", "The JSON ledger alone."),
    privacy_finding_count=column("bigint", "Personal details that the last scan still found in the text."),
)


def report_name(plan: Plan, person: Person) -> str:
    if len(plan.people) == 1:
        return REPORT_NAME
    name = slug(Redactor(person.settings.privacy).redact(person.role))
    # Roles that differ only in signs, or in a script that file names leave out, still need a file each.
    alike = [other.key for other in plan.people if slug(other.role) == slug(person.role)]
    suffix = f"-{plan.people.index(person) + 1}" if len(alike) > 1 or name != slug(person.role) else ""
    return f"process-analysis-{name}{suffix}.md"


class Inputs(NamedTuple):
    settings: Settings
    file_name: str
    basis: approval.Basis


def given(plan: Plan, person: Person) -> Inputs:
    return Inputs(person.settings, report_name(plan, person), approval.basis(plan, person.key))


def _draft(task: Task[Inputs]) -> dict[str, Rows]:
    settings, file_name, basis = task.given
    now = approval.found(task.records("clusters"), task.records("step_labels"), task.person)
    changes = approval.changes(approval.covered(task.client, basis, task.person), now, task.records("process_members"))
    facts = Facts({table: task.records(table) for table in TABLES}, settings, None if basis is None else changes)
    draft = draft_report(facts, person_redactor(task, settings))
    return {"drafts": [{"file_name": file_name, **vars(draft)}]}


STAGE = Stage(
    REVIEW,
    gate="The privacy scan is clean, and the report agrees with the tables.",
    step=Step(
        _draft,
        reads={**TABLES, "personal_terms": "term", "step_labels": approval.SCREENS},
        keeps=[DRAFTS],
        is_heavy=True,
        spread_from=30,
    ),
    given=given,
)
