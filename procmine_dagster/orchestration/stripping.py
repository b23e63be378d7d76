"""Take new strip terms out of what Dagster has recorded of a client.

Dagster's events cannot be edited through its interface, so this reaches into its tables, as purge.py does.
"""

import json
import re
from typing import Any

import dagster as dg
from sqlalchemy import Connection, text

from procmine_dagster.home.client import Client
from procmine_dagster.operations import stripping
from procmine_dagster.orchestration import runs
from procmine_dagster.orchestration.instance import instance_folder
from procmine_dagster.orchestration.purge import compact, erase_overview
from procmine_dagster.privacy.phrases import StripTerms

# The fields of a record that hold free text, at any depth. The rest is structure, which a term must not break.
_TEXT_FIELDS = {"md_str", "text", "data", "description", "message", "user_message", "run_config"}
# A picture wraps and shortens its labels, so searching it for a term would miss some.
_PICTURE = re.compile(r"!\[[^\]]*\]\(data:[^)]*\)")
_NO_PICTURE = "This picture was removed when a strip term was added. The latest run has a new one."


def apply_new_terms(instance: dg.DagsterInstance, client: Client, current_run: str = "") -> None:
    """Call with the client's lock held. If this is cut short, the next run does the rest."""
    if new := stripping.new_terms(client):
        terms = StripTerms(new)
        stripping.strip_reports(client, terms)
        run_ids = instance.get_run_ids(dg.RunsFilter(tags={runs.CLIENT_TAG: client.name}))
        if earlier := [run_id for run_id in run_ids if run_id != current_run]:
            _strip_history(instance, client, earlier, terms)
            erase_overview(instance, client)
        stripping.mark_stripped(client)


def _strip_history(instance: Any, client: Client, run_ids: list[str], terms: StripTerms) -> None:
    folder = instance_folder(client.home)
    for run_id in run_ids:
        with instance.event_log_storage.run_connection(run_id) as connection:
            _rewrite(connection, "event_logs.event", "run_id", run_id, terms)
        with instance.event_log_storage.index_connection() as connection:
            _rewrite(connection, "event_logs.event", "run_id", run_id, terms)
            _rewrite(connection, "asset_keys.last_materialization", "last_run_id", run_id, terms)
            _rewrite(connection, "asset_check_executions.evaluation_event", "run_id", run_id, terms)
        with instance.run_storage.connect() as connection:
            _rewrite(connection, "runs.run_body", "run_id", run_id, terms)
        compact(folder / f"history/runs/{run_id}.db")
    compact(folder / "history/runs/index.db")
    compact(folder / "history/runs.db")


def _rewrite(connection: Connection, place: str, run_column: str, run_id: str, terms: StripTerms) -> None:
    table, column = place.split(".")
    query = text(f"select id, {column} from {table} where {run_column} = :run and {column} is not null")
    for row_id, body in connection.execute(query, {"run": run_id}).fetchall():
        record = json.loads(body)
        if (stripped := _stripped(record, terms)) != record:
            update = text(f"update {table} set {column} = :body where id = :id")
            connection.execute(update, {"body": json.dumps(stripped), "id": row_id})


def _stripped(value: Any, terms: StripTerms, is_text: bool = False) -> Any:
    if isinstance(value, dict):
        return {
            name: part if name.startswith("__") else _stripped(part, terms, is_text or name in _TEXT_FIELDS)
            for name, part in value.items()
        }
    if isinstance(value, list):
        return [_stripped(part, terms, is_text) for part in value]
    return terms.strip(_PICTURE.sub(_NO_PICTURE, value)) if is_text and isinstance(value, str) else value
