"""What a client's own files say of it: its gates, whether it is up to date, and the headline of its last report."""

import re
from contextlib import suppress
from functools import cache
from itertools import dropwhile, takewhile
from pathlib import Path

import duckdb
from filelock import Timeout

from procmine_dagster.engine import layout, warehouse
from procmine_dagster.engine.freshness import Freshness, code_digest
from procmine_dagster.engine.graph import Graph
from procmine_dagster.engine.plan import Plan
from procmine_dagster.errors import ProcmineError
from procmine_dagster.home import inbox
from procmine_dagster.home.client import CLIENT_NAME, REPORT_NAME, Client
from procmine_dagster.home.inbox import Kind
from procmine_dagster.ledger.team import ROLLUP_NAME
from procmine_dagster.operations.locks import is_in_use


def analysed_clients(home: Path) -> set[str]:
    folders = [*home.glob("warehouses/*/"), *home.glob("reports/*/")]
    return {folder.name for folder in folders if CLIENT_NAME.fullmatch(folder.name) and ".." not in folder.name}


def gates(client: Client, graph: Graph) -> str:
    """Only gates of tables that are still up to date count as passed."""
    if not client.warehouse.exists():
        return "none run"
    if is_in_use(client):
        return "unknown while the client is in use"
    try:
        with warehouse.connect(client) as connection:
            if layout.is_outdated(connection, graph):
                return "run by another release; analysed again when next used"
            freshness = Freshness(connection, graph)
    except (ProcmineError, duckdb.Error):
        return "unknown, as the warehouse cannot be opened"
    passed = 0
    for stage in graph.stages.values():
        with suppress(ProcmineError):
            freshness.require_sound([*graph.ancestors(stage), stage])
            passed += 1
    failed = [name for name in graph.stages if freshness.verdicts.get(name, (None,))[0] is False]
    return f"{passed} of {len(graph.stages)} passed" + (f"; failed: {', '.join(failed)}" if failed else "")


def why_out_of_date(client: Client, graph: Graph, kind: Kind) -> str:
    """Empty if a run would change nothing. It is for a client whose files are those of its last run."""
    try:
        if not inbox.entries(client, kind):
            return ""
        with client.lock().acquire(timeout=0), warehouse.connect(client) as connection:
            freshness, plan = Freshness(connection, graph), Plan(client)
            waits = cache(lambda: graph.checkpoint is not None and graph.checkpoint.is_waiting(connection, plan))
            stages = [stage for stage in graph.stages.values() if not stage.is_after_review]
            if layout.is_outdated(connection, graph) or any(
                build.code != code_digest() for stage in stages for build in freshness.builds[stage.name].values()
            ):
                return "new release"
            stale = [graph.stages[name] for name in freshness.out_of_date(plan)]
            if any(not stage.is_after_review or not waits() for stage in stale):
                return f"{stale[0].name} out of date"
            return "" if report(client, kind) or waits() else "report missing"
    except Timeout:
        return ""
    except (ProcmineError, duckdb.Error, OSError):  # a run will mend it, or say what is wrong
        return "warehouse unusable"


def report(client: Client, kind: Kind) -> tuple[Path, str] | None:
    """The last report written and its headline, which a run that failed since has left as they were."""
    names = (ROLLUP_NAME, REPORT_NAME) if kind == "captures" else ("habits/summary.md",)
    path = next((client.reports / name for name in names if (client.reports / name).is_file()), None)
    if path is None:
        return None
    try:
        return path, _headline(path)
    except (OSError, ValueError):
        return path, "The report can no longer be read. Run the client again."


def _headline(report: Path) -> str:
    """Every release opens each kind of report with it. Unlike the warehouse, the file can be read during a run."""
    with report.open(encoding="utf-8") as lines:
        body = dropwhile(lambda line: not line or line.startswith("#"), map(str.strip, lines))
        opening = " ".join(takewhile(bool, body))
    return re.sub(r"\\(.)|\*\*", r"\1", opening)
