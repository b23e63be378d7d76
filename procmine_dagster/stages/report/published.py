"""A finished analysis as typed data: the people's ledgers, the team's, and what has changed."""

from functools import lru_cache
from pathlib import Path

from duckdb import DuckDBPyConnection

from procmine_dagster.engine.warehouse import records
from procmine_dagster.home.client import Client
from procmine_dagster.ledger import Ledger
from procmine_dagster.ledger.changes_model import Changes
from procmine_dagster.ledger.team import TeamFacts, assemble_team
from procmine_dagster.ledger.team_model import TeamLedger


def ledgers(connection: DuckDBPyConnection) -> dict[str, Ledger]:
    """By person, in the order of their reports' names."""
    rows = connection.execute("select person, ledger from drafts order by file_name").fetchall()
    return dict(_parsed(tuple(rows)))


@lru_cache(maxsize=1)  # publishing, the previews and the summary each ask for the same ones
def _parsed(rows: tuple[tuple[str, str], ...]) -> dict[str, Ledger]:
    return {person: Ledger.model_validate_json(text) for person, text in rows}


def team_facts(connection: DuckDBPyConnection) -> TeamFacts:
    return TeamFacts(
        records(connection, "from team order by rowid"),
        records(connection, "from team_members"),
        records(connection, "from process_groups"),
        ledgers(connection),
        dict(connection.execute("select person, file_name from drafts order by file_name").fetchall()),
    )


def team_ledger(connection: DuckDBPyConnection) -> TeamLedger | None:
    """None for a client of one person."""
    facts = team_facts(connection)
    return assemble_team(facts) if len(facts.ledgers) > 1 else None


def changes_path(client: Client) -> Path:
    return client.warehouse_folder / "changes.json"


def read_changes(client: Client) -> Changes | None:
    """What changes.md says. None before the first report."""
    path = changes_path(client)
    return Changes.model_validate_json(path.read_bytes()) if path.exists() else None
