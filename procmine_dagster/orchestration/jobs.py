"""The jobs that the command line, the sensor and the schedule all launch."""

import dagster as dg

from procmine_dagster.pipeline.analysis import ANALYSIS

analyze = dg.define_asset_job(
    "analyze",
    selection=dg.AssetSelection.assets(*ANALYSIS.stages),
    description="Turn a client's captures into a ledger. Tables whose inputs have not changed are kept.",
)
