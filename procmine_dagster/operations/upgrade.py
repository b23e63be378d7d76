"""Open a warehouse that another release may have built, by analysing the client again where that is needed."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from procmine_dagster.engine import layout, runner, warehouse
from procmine_dagster.engine.graph import Graph
from procmine_dagster.engine.plan import Plan, person_key
from procmine_dagster.home import editing, inbox
from procmine_dagster.home.client import Client
from procmine_dagster.stages import ANALYSIS
from procmine_dagster.storage import private_folder, write_files

progress = logging.getLogger("procmine.progress")

# Every release's `raw_activities` has these columns. Rows that were set aside for good are not brought back.
_STORED_ROWS = """
select activity_id as id, strftime(epoch_ms(started_ms), '%Y-%m-%dT%H:%M:%S.%gZ') as start,
    strftime(epoch_ms(ended_ms), '%Y-%m-%dT%H:%M:%S.%gZ') as "end", app, title, url, summary, screen_text
from raw_activities where person = $person and set_aside_reason = '' order by row_no
"""


@contextmanager
def connect(client: Client, graph: Graph = ANALYSIS) -> Iterator[DuckDBPyConnection]:
    """Figures are explained by evaluating the SQL that made them, so tables of other SQL cannot be served."""
    with warehouse.connect(client) as connection:
        ensure_current(connection, client, graph)
        yield connection


def ensure_current(connection: DuckDBPyConnection, client: Client, graph: Graph = ANALYSIS) -> None:
    if not layout.is_outdated(connection, graph):
        return
    kept = f" Earlier reports stay in {client.reports / 'history'}" if graph is ANALYSIS else ""
    progress.info("%s was analysed by another release, and is analysed again.%s", client.name, kept)
    if graph is ANALYSIS and not inbox.entries(client, "captures"):
        _restore_captures(connection, client)
    plan = Plan(client)
    # An approval from before they listed processes let the last report through, so the upgrade does not wait either.
    had_passed = graph is ANALYSIS and plan.decisions is not None and plan.decisions.approved is None
    runner.run(connection, graph, plan, ["raw_activities"])  # this release may refuse a capture that another misread
    runner.run(connection, graph, plan, may_wait=not had_passed)


def _restore_captures(connection: DuckDBPyConnection, client: Client) -> None:
    """The captures have left the inbox, so the stored rows stand in for them until the next `analyze` replaces them."""
    people = [key for (key,) in connection.execute("select distinct person from raw_activities order by 1").fetchall()]
    subfolders = [path.name for root in inbox.roots(client, "captures") for path in root.iterdir()]
    folders = {person_key(name): name for name in ("", *subfolders, *Plan(client).settings().people)}
    submission = inbox.submission_folder(client, "captures")
    private_folder(submission.parent)
    for key in people:
        folder = folders.get(key, key)
        if key not in folders:  # the folder's name cannot be recovered from the key, so the person gets a new key
            _change_key(client, key, person_key(folder))
        path = private_folder(submission / folder) / "stored-rows.csv"
        connection.sql(_STORED_ROWS, params={"person": key}).df().to_csv(path, index=False)


def _change_key(client: Client, old: str, new: str) -> None:
    """Carry over all that is stored under a person's key: process ids, selections, approvals and earlier analyses."""
    for path in client.warehouse_folder.glob(f"*/{old}.*"):
        path.rename(path.with_name(path.name.replace(old, new)))
    records = [*client.warehouse_folder.glob("*.json"), *client.warehouse_folder.glob("history/*.json")]
    texts = {path: path.read_text(encoding="utf-8") for path in records}
    write_files({path: text.replace(f'"{old}"', f'"{new}"') for path, text in texts.items() if old in text})
    documents = {path: editing.document_of(path) for path in editing.copies_of(client, inbox.DECISIONS_FILE)}
    for path, document in documents.items():
        if own := [entry for entry in document.get("approved", ()) if entry.get("person") == old]:
            for entry in own:
                entry["person"] = new
            editing.save_documents({path: document})
