"""What the UI shows of an asset. Run history outlives a client's files, so it gets only counts and scanned text."""

from typing import Any

import dagster as dg
from duckdb import DuckDBPyConnection

from procmine_dagster.pipeline import queries
from procmine_dagster.pipeline.plan import Plan
from procmine_dagster.pipeline.stage import Graph, Stage


def definition_metadata(graph: Graph, stage: Stage) -> dict[str, Any]:
    return {"sql": dg.MetadataValue.md(f"`sql/{stage.name}.sql`\n\n```sql\n{queries.query(stage.name)}```")}


def run_metadata(connection: DuckDBPyConnection, graph: Graph, stage: Stage, plan: Plan) -> dict[str, Any]:
    [(row_count,)] = connection.sql(f"select count(*) from {stage.name}").fetchall()
    columns = [dg.TableColumn(name, kind) for name, kind, *_ in connection.sql(f"describe {stage.name}").fetchall()]
    return {"dagster/partition_row_count": row_count, "dagster/column_schema": dg.TableSchema(columns)}
