"""Assemble the Dagster project of one home."""

from pathlib import Path

import dagster as dg

from procmine_dagster.orchestration import triggers
from procmine_dagster.orchestration.assets import assets_of
from procmine_dagster.orchestration.documentation import documentation_of
from procmine_dagster.orchestration.jobs import JOBS
from procmine_dagster.orchestration.launchpad import Rebuild, Review
from procmine_dagster.orchestration.launchpad_jobs import explain_job, export_job
from procmine_dagster.orchestration.overview import OVERVIEW
from procmine_dagster.orchestration.resources import Warehouses


def project(home: Path, *, is_documented: bool = False) -> dg.Definitions:
    """Only the UI shows the tables' SQL, columns and lineage, so a run from the command line leaves them out."""
    jobs = [job.definition() for job in JOBS]
    documentation = documentation_of(home, [job.graph for job in JOBS]) if is_documented else {}
    return dg.Definitions(
        assets=[OVERVIEW, *(assets_of(job, documentation) for job in JOBS)],
        jobs=[*jobs, explain_job, export_job],
        sensors=[triggers.inbox_sensor(home, jobs), triggers.overview_sensor(home), triggers.killed_runs_sensor(home)],
        schedules=[triggers.nightly_schedule(home, *pair) for pair in zip(JOBS, jobs, strict=True)],
        resources={
            "warehouses": Warehouses(home=str(home)),
            "review": Review.configure_at_launch(),
            "rebuild": Rebuild.configure_at_launch(),
        },
        # A DuckDB file takes one writer.
        executor=dg.in_process_executor,
    )
