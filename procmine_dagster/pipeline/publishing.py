"""Write a client's reviewed reports."""

from duckdb import DuckDBPyConnection

from procmine_dagster.home import write_files
from procmine_dagster.pipeline.plan import Plan


def publish_reports(connection: DuckDBPyConnection, plan: Plan) -> None:
    """Replace the reports, and remove those of people who are no longer in the inbox."""
    folder = plan.client.reports
    reports = {folder / name: text for name, text in connection.sql("select file_name, report from ledger").fetchall()}
    write_files(reports)
    for path in {*folder.glob("process-analysis*.md"), *folder.glob(".draft-*")} - set(reports):
        path.unlink()
