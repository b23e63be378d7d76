from procmine_dagster.pipeline import lineage
from procmine_dagster.pipeline.analysis import ANALYSIS
from procmine_dagster.pipeline.habits import HABITS
from tests.builders import table


def test_the_stored_lineage_is_that_of_the_sql():
    is_current = lineage.STORED.read_text(encoding="utf-8") == lineage.stored_text([ANALYSIS, HABITS])
    assert is_current, "Run `python -m procmine_dagster.pipeline.lineage`."


def test_a_column_is_followed_through_ctes_and_macros():
    sources = ["automation.automatable_pct", "workload.per_run_min", "workload.runs_per_year"]
    assert lineage.derive(ANALYSIS, "savings")["hours"] == sources


def test_lineage_has_the_columns_of_the_real_tables(client):
    for name in ANALYSIS.stages:
        columns = [row["column_name"] for row in table(client, f"describe {name}")]
        assert list(lineage.column_lineage(ANALYSIS, name)) == columns
