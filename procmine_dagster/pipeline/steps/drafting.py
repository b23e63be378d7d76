"""Draft a person's report from the finished tables, and scan it for personal details."""

from procmine_dagster.home import REPORT_NAME
from procmine_dagster.ledger.draft import draft_report
from procmine_dagster.ledger.facts import TABLES, Facts
from procmine_dagster.pipeline.plan import Person, Plan
from procmine_dagster.pipeline.screening import person_screen
from procmine_dagster.pipeline.stage import Rows, Step, Task
from procmine_dagster.privacy import Screen
from procmine_dagster.settings import Settings
from procmine_dagster.skills import slug


def report_name(plan: Plan, person: Person) -> str:
    if len(plan.people) == 1:
        return REPORT_NAME
    name = slug(Screen(person.settings.privacy).redact(person.role))
    # Roles that differ only in signs, or in a script that file names leave out, still need a file each.
    alike = [other.key for other in plan.people if slug(other.role) == slug(person.role)]
    suffix = f"-{plan.people.index(person) + 1}" if len(alike) > 1 or name != slug(person.role) else ""
    return f"process-analysis-{name}{suffix}.md"


def given(plan: Plan, person: Person) -> tuple[Settings, str, bool]:
    return person.settings, report_name(plan, person), plan.decisions is not None


def _draft(task: Task) -> dict[str, Rows]:
    settings, file_name, is_reviewed = task.given
    facts = Facts({table: task.records(table) for table in TABLES}, settings, is_reviewed)
    draft = draft_report(facts, person_screen(task, settings))
    return {"drafts": [{"file_name": file_name, **vars(draft)}]}


STEP = Step(
    _draft,
    reads={**TABLES, "personal_terms": "term"},
    keeps={
        "drafts": """file_name varchar, role varchar, summary varchar, report varchar, ledger varchar,
            privacy_finding_count bigint"""
    },
    is_heavy=True,
)
