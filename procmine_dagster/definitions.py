"""The Dagster project: assets, checks, jobs, triggers and resources."""

import os
from pathlib import Path

import dagster as dg

from procmine_dagster.orchestration import jobs
from procmine_dagster.orchestration.assets import assets_of
from procmine_dagster.orchestration.resources import Warehouses
from procmine_dagster.pipeline.analysis import ANALYSIS

defs = dg.Definitions(
    assets=assets_of(ANALYSIS),
    jobs=[jobs.analyze],
    resources={"warehouses": Warehouses(home=str(Path(os.environ.get("PROCMINE_HOME") or "data").resolve()))},
    # A DuckDB file takes one writer, and a process for each step would cost more than the steps do.
    executor=dg.in_process_executor,
)
