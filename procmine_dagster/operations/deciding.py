"""Record what an operator decides, from the command line or the Launchpad, once it is certain to do no harm."""

import tomllib
from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from procmine_dagster.engine import runner
from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.warehouse import has_table, records
from procmine_dagster.errors import GateError, InputError, ProcmineError
from procmine_dagster.home import decisions as decisions_file
from procmine_dagster.home import inbox
from procmine_dagster.home.client import Client
from procmine_dagster.operations import checkpoint, overrides
from procmine_dagster.settings.decisions import Decision, Decisions
from procmine_dagster.settings.files import validate
from procmine_dagster.stages import ANALYSIS, approval


def decide(
    connection: DuckDBPyConnection,
    client: Client,
    decisions: Sequence[Decision],
    *,
    approve: bool = False,
    undo: Sequence[str] = (),
    role: str | None = None,
) -> list[str]:
    """Returns the stages that this changes. A decision approves the table that it was made on; an undo does not."""
    if not has_table(connection, "triage"):
        raise InputError("This client has no triage table yet. Run `procmine analyze` first.")
    before = Plan(client)
    _require_decided(undo, role, before)
    resolved = checkpoint.resolve(connection, before, decisions)
    overrides.require_sensible(connection, before, resolved)
    if approve or decisions:
        approved = approval.shown(connection)
    else:
        approval.keep_approval(connection, before)
        keys = [person.key for person in before.people]
        approved = tuple(one for key in keys for one in approval.covered(client, approval.basis(before, key), key))
    text = decisions_file.revised(client, resolved, undo, role, approved)
    after = Plan(client)
    after.people, after.decisions = before.people, validate(Decisions, tomllib.loads(text), inbox.DECISIONS_FILE)
    stages = checkpoint.stages_to_rerun(connection, after)
    if resolved:
        # Where nothing else has changed, a process that these very decisions make or reshape needs no second review.
        is_own_doing = "clusters" in stages and "clusters" not in checkpoint.stages_to_rerun(connection, before)
        _try(connection, before, after, resolved, stages, may_wait=not is_own_doing)
        if is_own_doing:
            text = decisions_file.revised(client, resolved, undo, role, approval.shown(connection))
    decisions_file.save(client, text)
    approval.forget_kept(client)
    return stages


def _require_decided(undo: Sequence[str], role: str | None, plan: Plan) -> None:
    standing = {
        old.process: ""
        for old in (plan.decisions or Decisions()).decision
        if (role or "").casefold() in ("", (old.role or "").casefold())
    }
    for process in undo:
        if process not in standing:
            hint = f" {checkpoint.near(process, standing)}" if standing else ""
            raise InputError(f"Nothing was decided on {process}, so there is nothing to undo.{hint}")


def _try(
    connection: DuckDBPyConnection,
    before: Plan,
    after: Plan,
    decisions: Sequence[Decision],
    stages: list[str],
    *,
    may_wait: bool,
) -> None:
    """Build the tables as the decisions would have them, publishing nothing. The run that follows finds them done."""
    approval.keep_approval(connection, before)
    log = _log(connection)
    try:
        runner.run(connection, ANALYSIS, after, stages, is_trial=True, may_wait=may_wait)
        for decision in decisions:
            _require_applied(decision, log, _log(connection))
        overrides.require_possible(connection, after, decisions)
    except ProcmineError as refusal:
        try:
            runner.run(connection, ANALYSIS, before, checkpoint.stages_to_rerun(connection, before), is_trial=True)
        except GateError:
            if isinstance(refusal, GateError):
                return  # the gate fails without these decisions too, so they are not its cause
        raise refusal from None


def _require_applied(decision: Decision, before: list[dict[str, Any]], after: list[dict[str, Any]]) -> None:
    """It may fit only some of a team. And one that rules a process out rightly voids the earlier ones on it."""
    own = [row for row in after if row["process_id"] == decision.process]
    new = [row for row in own if row not in before]
    complaints = {row["person"]: row["text"] for row in new if not row["is_applied"]}
    applied_to = {row["person"] for row in new if row["is_applied"]}
    rules_out = decision.drop or decision.merge_into or decision.select is False
    if complaints and not (applied_to if rules_out else applied_to - set(complaints)):
        raise InputError(f"{decision.process}: {next(iter(complaints.values()))}")


def _log(connection: DuckDBPyConnection) -> list[dict[str, Any]]:
    return records(connection, "select person, process_id, text, is_applied from decision_log order by entry_no")
