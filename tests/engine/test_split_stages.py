"""A stage over the whole client, whose rows later stages read person by person."""

from dataclasses import replace

import pytest

from procmine_dagster.engine import layout, queries, runner, warehouse
from procmine_dagster.engine.freshness import Freshness
from procmine_dagster.engine.graph import Graph
from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.schemas import column, table
from procmine_dagster.engine.stage import Stage, Step
from procmine_dagster.home.client import Client
from tests.builders import office_rows, write_capture

SQL = {
    "sizes": "select person, size from measured",
    "ranks": "select person, rank() over (order by size) as place from sizes",
    "echoes": "select person, place from ranks",
}


@pytest.fixture
def graph(monkeypatch):
    stored = queries.query
    monkeypatch.setattr(queries, "query", lambda name: SQL.get(name) or stored(name))
    size, place = {"size": column("bigint", "Bytes.")}, {"place": column("bigint", "By size.")}
    measure = Step(lambda task: {"measured": [{"size": task.given}]}, feeds=[table("measured", **size)])
    return Graph(
        "example",
        Stage(table("echoes", **place), ""),
        Stage(table("ranks", **place), "", per_person=False, is_split_by_person=True),
        Stage(table("sizes", **size), "", step=measure, given=lambda _, person: person.files[0].path.stat().st_size),
    )


def test_only_people_whose_rows_changed_are_rebuilt(tmp_path, graph):
    client = Client(tmp_path, "team")

    def rebuilt(**days):
        for desk, count in days.items():
            write_capture(client.inbox / desk / "capture.csv", office_rows(days=count))
        with warehouse.connect(client, create=True) as connection:
            assert Freshness(connection, graph).has_new_inputs(Plan(client))
            runner.run(connection, graph, Plan(client), ["sizes", "ranks"])
            [outcome] = runner.outcomes(connection, graph, Plan(client), ["echoes"])
            assert connection.sql("select place from echoes order by 1").fetchall() == [(1,), (2,), (3,)]
            assert not Freshness(connection, graph).has_new_inputs(Plan(client))
            return outcome.people_rebuilt

    assert rebuilt(a=1, b=2, c=4) == 3
    assert rebuilt(c=5) == 0
    assert rebuilt(a=3) == 2


def test_tables_built_from_other_parents_are_of_another_layout(tmp_path, graph):
    client = Client(tmp_path, "team")
    write_capture(client.inbox / "capture.csv", office_rows(days=1))
    *earlier, echoes = graph.stages.values()
    reading_more = replace(echoes, step=Step(lambda _: {}, reads={"sizes": "size"}))
    with warehouse.connect(client, create=True) as connection:
        runner.run(connection, graph, Plan(client))

        assert not layout.is_outdated(connection, Graph("example", *earlier, echoes))
        assert layout.is_outdated(connection, Graph("example", *earlier, reading_more))
