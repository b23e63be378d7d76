import duckdb
import pytest

from procmine_dagster.engine import queries, schemas
from procmine_dagster.stages import ANALYSIS, HABITS

STAGES = ANALYSIS.stages | HABITS.stages
TABLES = {name: table for stage in STAGES.values() for name, table in (stage.tables | stage.feeds).items()}


@pytest.fixture(scope="module")
def empty_warehouse():
    with duckdb.connect() as connection:
        connection.execute(queries.query("macros"))
        for table in TABLES.values():
            connection.execute(f"create table {schemas.definition(table)}")
        yield connection


@pytest.mark.parametrize("name", STAGES)
def test_a_query_gives_the_declared_columns_so_that_storing_them_rounds_nothing(empty_warehouse, name):
    def types(sql):
        found = empty_warehouse.sql(sql)
        return {c: str(t).replace("INTEGER", "BIGINT") for c, t in zip(found.columns, found.types, strict=True)}

    assert types(queries.query(name)) == types(f"from {name}")


@pytest.mark.parametrize("name", STAGES)
def test_a_gate_has_checks_and_its_query_is_used(name):
    stage = STAGES[name]
    own = [table.checks or any(column.checks for column in table.columns.values()) for table in stage.tables.values()]
    assert stage.reconciliation or any(own)
    assert bool(stage.reconciliation) == (queries.SQL_FOLDER / "gates" / f"{name}.sql").is_file()


def test_every_column_is_described():
    assert [f"{name}.{c}" for name, t in TABLES.items() for c, one in t.columns.items() if not one.description] == []
