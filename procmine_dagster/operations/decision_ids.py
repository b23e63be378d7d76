"""Catch the ids in a hand-edited decisions.toml that match no process."""

import difflib

from duckdb import DuckDBPyConnection

from procmine_dagster import markup
from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.warehouse import has_table
from procmine_dagster.errors import InputError
from procmine_dagster.home.inbox import DECISIONS_FILE
from procmine_dagster.stages.discover.process_ids import known_ids
from procmine_dagster.wording import counted, listed

_MISTYPED = 0.8  # one wrong, missing or swapped character of an id; two real ids are all but never so alike
_MOST_IDS = 5


def refuse_mistyped(connection: DuckDBPyConnection, plan: Plan) -> None:
    """Refuse an id that this home has never seen and that is nearly a process's id, or is its name.

    Any other unknown id may be that of work which has ended, or come from another home, so it is only reported.
    """
    decisions = plan.decisions.decision if plan.decisions else ()
    if not (decisions and has_table(connection, "clusters")):
        return
    ids = {key for (key,) in connection.execute("select cluster_id from clusters").fetchall()}
    ids |= {one.process for one in decisions if one.apps or one.title_words}
    unknown = {key for one in decisions for key in (one.process, one.merge_into, one.split_from) if key} - ids
    if not unknown:
        return
    spellings = {key: key for key in ids}
    if has_table(connection, "triage"):
        spellings |= dict(connection.execute("select lower(name), process_id from triage").fetchall())
    for typed in sorted(unknown.difference(*(known_ids(plan.client, person.key) for person in plan.people))):
        for meant in difflib.get_close_matches(typed.lower(), spellings, n=1, cutoff=_MISTYPED):
            raise InputError(
                f"{DECISIONS_FILE}: no process has the id {markup.one_line(typed)}. Did you mean {spellings[meant]}? "
                "Correct or remove the entry; until then no report is written."
            )


def not_applied(connection: DuckDBPyConnection, plan: Plan) -> str:
    """A sentence on the decisions that had no effect, or nothing. It gives ids alone, since the overview repeats it."""
    decisions = plan.decisions.decision if plan.decisions else ()
    if not (decisions and has_table(connection, "decision_log")):
        return ""
    logged = "select process_id, is_applied from decision_log union select process_id, true from process_members"
    rows = connection.execute(logged).fetchall()
    ids = {one.process for one in decisions} - {key for key, _ in rows}
    ids |= {key for key, is_applied in rows if not is_applied}
    names = listed(map(markup.one_line, sorted(ids)), _MOST_IDS)
    return f"Decisions on {counted(len(ids), 'id')} were not applied: {names}. Check {DECISIONS_FILE}." if ids else ""
