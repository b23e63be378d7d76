"""A capture's hours and coverage, by the queries of an analysis but without a warehouse."""

from typing import Any

import duckdb
import pandas as pd

from procmine_dagster.cleaning import resolve_apps
from procmine_dagster.engine import queries, warehouse
from procmine_dagster.settings import Settings
from procmine_dagster.sources import Capture

Row = dict[str, Any]


def account_of(capture: Capture, settings: Settings) -> tuple[Row, Row]:
    """One person's rows of `hour_account` and `coverage`."""
    with duckdb.connect(config=warehouse.CONFIG | {"temp_directory": ""}) as connection:
        connection.execute(f"set timezone = 'UTC'; set enable_progress_bar = false; {queries.query('macros')}")

        def build(name: str, **inputs: pd.DataFrame) -> None:
            for table, rows in inputs.items():
                connection.register(table, rows.assign(person=pd.Series("", rows.index, "str")))
            connection.execute(f"create table {name} as\n{queries.query(name)}")

        options = {"timezone": pd.Series([settings.timezone], dtype="str"), "window_days": settings.window_days}
        read = capture.rows.assign(row_no=range(1, len(capture.rows) + 1))
        build("raw_activities", read_rows=read, read_options=pd.DataFrame(options))
        kept = connection.execute("select row_no from raw_activities where set_aside_reason = ''").df()["row_no"]
        rows = read.loc[read["row_no"].isin(kept), ["row_no", "app", "title", "url", "summary"]].assign(screen_ids="")
        rows = rows.assign(**resolve_apps(rows, settings.apps))
        is_noise = rows["noise_reason"] != ""
        build("clean_activities", cleaned_rows=rows[~is_noise])
        build("hour_account", noise_rows=rows[is_noise])
        build(
            "coverage",
            cost_basis=pd.DataFrame({"hours_per_day": [settings.year.hours_per_day]}),
            capture_sources=pd.DataFrame(map(vars, capture.sources)),
            sampled_days=pd.DataFrame({"day": pd.to_datetime(capture.sampled_days)}),
        )
        [account], [coverage] = (warehouse.records(connection, f"from {name}") for name in ("hour_account", "coverage"))
    return account, coverage
