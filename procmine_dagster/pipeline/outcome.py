"""What a command prints once a client's run has ended well."""

from procmine_dagster.home import Client
from procmine_dagster.pipeline import warehouse
from procmine_dagster.pipeline.plan import Plan


def outcome(client: Client) -> str:
    """The five-line summary, of which the last says where the report is."""
    if Plan(client).is_waiting_for_review:
        return f"{client.name} is waiting for review. See its triage table with `procmine decide {client.name}`."
    with warehouse.connect(client) as connection:
        reports = connection.sql("select summary, file_name from ledger order by file_name").fetchall()
    return "\n\n".join(f"{summary}\nReport: {client.reports / name}" for summary, name in reports)
