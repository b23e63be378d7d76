"""Assemble the Dagster project of one home."""

from pathlib import Path

import dagster as dg

from procmine_dagster.orchestration import triggers
from procmine_dagster.orchestration.assets import assets_of
from procmine_dagster.orchestration.explain_job import explain_job
from procmine_dagster.orchestration.jobs import JOBS
from procmine_dagster.orchestration.launchpad import Review
from procmine_dagster.orchestration.resources import Warehouses


def project(home: Path) -> dg.Definitions:
    jobs = [job.definition() for job in JOBS]
    return dg.Definitions(
        assets=[asset for job in JOBS for asset in assets_of(job.graph)],
        jobs=[*jobs, explain_job],
        sensors=[triggers.inbox_sensor(home, jobs), triggers.killed_runs_sensor(home)],
        schedules=[triggers.nightly_schedule(home, *pair) for pair in zip(JOBS, jobs, strict=True)],
        resources={"warehouses": Warehouses(home=str(home)), "review": Review.configure_at_launch()},
        # A DuckDB file takes one writer, and a process for each step would cost more than the steps do.
        executor=dg.in_process_executor,
    )
