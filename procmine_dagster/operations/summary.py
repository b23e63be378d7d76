"""What a command prints once a client's run has ended well."""

import logging

from procmine_dagster.engine import warehouse
from procmine_dagster.engine.plan import Plan
from procmine_dagster.home.client import Client
from procmine_dagster.ledger.team import ROLLUP_NAME, team_summary
from procmine_dagster.operations import decision_ids
from procmine_dagster.stages import approval
from procmine_dagster.stages.report.published import team_facts

_progress = logging.getLogger("procmine.progress")


def outcome(client: Client) -> str:
    """The five-line summary, of which the last says where the report is."""
    with warehouse.connect(client) as connection:
        plan = Plan(client)
        if note := decision_ids.not_applied(connection, plan):
            _progress.info(note)
        if approval.is_waiting(connection, plan):
            return f"{client.name} is waiting for review. See its triage table with `procmine decide {client.name}`."
        reports = warehouse.records(connection, "select summary, file_name from ledger")
        if len(reports) == 1:
            return f"{reports[0]['summary']}\nReport: {client.reports / reports[0]['file_name']}"
        return f"{team_summary(team_facts(connection))}\nReport: {client.reports / ROLLUP_NAME}"
