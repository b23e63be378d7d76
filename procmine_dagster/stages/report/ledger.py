"""The finished reports, which are published once the gate has passed."""

from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Stage
from procmine_dagster.stages.report.publishing import publish_reports

LEDGER = table(
    "ledger",
    role=column("varchar", "How the report names the person."),
    file_name=column("varchar", "The report's name in the client's reports folder."),
    summary=column("varchar", "The four lines that the command line prints, the headline among them."),
    report=column("varchar", "The Markdown as it is published, with the JSON ledger at its end."),
)


STAGE = Stage(
    LEDGER,
    gate="Everyone has a report of their own, which ends with the ledger that was reviewed.",
    reconciliation=[
        rule(lambda t: t.ends_with_ledger, "A report is missing, or does not end with its ledger."),
        rule(lambda t: ~t.file_name.duplicated(), "Two reports share a file name."),
    ],
    publish=publish_reports,
)
