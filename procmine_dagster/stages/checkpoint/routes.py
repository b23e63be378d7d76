"""Word each listed process, judge its steps, and price each route by which it could be automated."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from procmine_dagster.advice import describe, propose
from procmine_dagster.advice.build_notes import screen_terms_sql
from procmine_dagster.advice.model import ConnectorCheck, Evidence, Profile, Proposal
from procmine_dagster.advice.step_kinds import overrule
from procmine_dagster.engine.plan import Person, Plan
from procmine_dagster.engine.schemas import column, is_close, is_in_range, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.settings import Settings
from procmine_dagster.stages.columns import PROCESS_ID, STEP_NO, bands
from procmine_dagster.stages.discover.inputs import DAY_NUMBER
from procmine_dagster.stages.redaction import person_redactor

_ROUTE_NO = column("bigint", "The route's place in the order of preference, from 1.")
_ROUTE = {
    "route_no": _ROUTE_NO,
    "route": column("varchar", "The kind of route."),
    "tool": column("varchar", "What it would be built with."),
    "is_offered": column("boolean", "Whether the route fits; if not, it is taken only where an operator asks."),
    "future_state": column("varchar", "How much the machine would do, given the connector checks."),
}

ROUTES = table(
    "routes",
    rule(lambda t: is_in_range(t, "automatable_pct"), "An automatable share is outside its range."),
    process_id=PROCESS_ID,
    **_ROUTE,
    mechanical_pct=column("double", "Share of a run in the mechanical steps that the route reaches, %."),
    assisted_pct=column("double", "Share of a run in the writing and research that the route drafts, %."),
    removed_pct=column("double", "Share of those steps' time that the route removes, %."),
    cap_pct=column("bigint", "Cap on the automatable share, %."),
    share_source=column("varchar", "Whether the share is assumed, capped or measured in a pilot."),
    **bands("automatable_pct", "Automatable share of a run, %"),
    hours=column("double", "Hours freed a year."),
    gross=column("double", "Gross saving a year."),
    effort_points=column("bigint", "Effort, from the systems, steps and kinds of input; 16 is medium."),
    difficulty=column("varchar", "Easy, Med or Hard, from the effort."),
    build_hours=column("double", "Hours to build."),
    upkeep_hours=column("double", "Hours of upkeep a year."),
    build_cost=column("double", "Estimated cost of the whole build."),
    upkeep_cost=column("double", "Estimated upkeep a year."),
    tool_monthly=column("double", "The tool's price a month."),
)

PROFILES = table(
    "profiles",
    process_id=PROCESS_ID,
    name=column("varchar", "The process's name."),
    what_it_is=column("varchar", "The process in one sentence."),
    category=column("varchar", "One of the seven categories."),
    work_nature=column("varchar", "Whether it is mechanical or creative work."),
    is_boilerplate=column("boolean", "Whether its writing is shown to be templated, which lifts the cap."),
    is_needed=column("boolean", "False where it only feeds retired tools."),
    has_redesign=column("boolean", "Whether a specific change of habit is known."),
    profile=column("varchar", "All its wording, as JSON."),
)

STEP_PROFILES = table(
    "step_profiles",
    process_id=PROCESS_ID,
    step_no=STEP_NO,
    action=column("varchar", "What is done."),
    input=column("varchar", "What the step starts from."),
    output=column("varchar", "What it leaves behind."),
    pain=column("varchar", "What makes it tiresome."),
    kind=column("varchar", "Mechanical, assisted, judgment, control or unknown."),
    is_automatable=column("boolean", "Whether a tool can do or draft it."),
    is_control=column("boolean", "Whether it is an approval, a payment, or a check of bank details or master data."),
    runs_without=column("bigint", "Runs that the rows show to lack it; none for a control."),
    is_redesigned=column("boolean", "Whether the change of habit shortens it."),
    may_stop=column("boolean", "Whether it may not be needed at all."),
    is_stopped=column("boolean", "Whether an operator has agreed to stop it."),
    reason=column("varchar", "Why it is of its kind."),
)

PROPOSALS = table(
    "proposals",
    process_id=PROCESS_ID,
    **_ROUTE,
    verified_count=column("bigint", "Connector checks that lift its future state."),
    system_count=column("bigint", "Systems to connect."),
    step_count=column("bigint", "Steps to build."),
    optional_step_count=column("bigint", "Steps to build that only some runs take."),
    document_count=column("bigint", "Documents to read."),
    free_text_count=column("bigint", "Messages and web pages to interpret."),
    control_count=column("bigint", "Controls to hand over to a person."),
    is_regulated=column("boolean", "Whether `industry` names a regulated one."),
    medium_build_hours=column("double", "The route's hours to build, at medium effort."),
    medium_upkeep_hours=column("double", "The route's hours of upkeep a year, at medium effort."),
    given_upkeep_hours=column("double", "Hours of upkeep a year, as the client gave them."),
    placeholder_fee=column("double", "A placeholder for the tool's price a month; 0 if the client has the tool."),
    given_fee=column("double", "The tool's price a month, as the client gave it."),
    proposal=column("varchar", "All its wording, as JSON."),
)

ROUTE_STEPS = table(
    "route_steps",
    process_id=PROCESS_ID,
    route_no=_ROUTE_NO,
    step_no=STEP_NO,
    **bands("removal", "Share of a step's time that goes in this future state"),
    doubt_factor=column("double", "Allowance for a step that is mechanical only in part."),
)

CONNECTOR_CHECKS = table("connector_checks", record=column("varchar", "A check that has not expired, as JSON."))


class Inputs(NamedTuple):
    settings: Settings
    checks: tuple[ConnectorCheck, ...]


def given(plan: Plan, person: Person) -> Inputs:
    return Inputs(person.settings, plan.connector_checks)


def uses_language_model(plan: Plan) -> bool:
    """Then an answer that failed last time is worth asking for again."""
    return any(person.settings.language_model for person in plan.people)


def _own(table: pd.DataFrame, process_id: str) -> pd.DataFrame:
    """One process's part of a table that is sorted by process. A slice copies no text."""
    found = np.flatnonzero(table["process_id"] == process_id)
    return table.iloc[found[0] : found[-1] + 1] if len(found) else table.iloc[:0]


def _evidence(task: Task) -> list[Evidence]:
    tables = task.tables
    rows = tables["process_rows"].sort_values(["process_id", "row_no"], ignore_index=True)
    for name in ("named_activities", "raw_activities", "row_labels"):
        table = tables[name].set_index("row_no").reindex(rows["row_no"])
        rows = pd.concat([rows, table.reset_index(drop=True)], axis="columns")
    rows["screen_terms"] = rows["screen_terms"].where(rows["is_shown"], "")
    steps = tables["step_times"].sort_values(["process_id", "step_no"])
    kinds = {row["cluster_id"]: row["kind"] for row in task.records("clusters")}
    return [
        Evidence(
            process_id=process["process_id"],
            cadence=process["cadence"],
            runs=process["clean_count"] + process["possible_count"],
            median_minutes=process["per_run_min"],
            rows=_own(rows, process["process_id"]),
            steps=_own(steps, process["process_id"]),
            is_ordered=kinds[process["process_id"]] == "routine",
        )
        for process in sorted(task.records("workload"), key=lambda row: (-row["duration_ms"], row["process_id"]))
    ]


def _apply_decisions(task: Task, profiles: list[Profile]) -> None:
    names = {row["process_id"]: row["name"] for row in task.records("process_decisions")}
    decided = {(row["process_id"], row["step_no"]): row for row in task.records("process_steps")}
    for profile in profiles:
        profile.name = names[profile.process_id] or profile.name
        for step in profile.steps:
            row = decided[profile.process_id, step.step_no]
            overrule(step, row["decided_automatable"], row["is_stopped"])


def _profile_row(profile: Profile, proposal: Proposal) -> dict[str, Any]:
    return profile.model_dump(include={"process_id", "name", "what_it_is", "category", "work_nature"}) | {
        "is_boilerplate": bool(profile.boilerplate_evidence),
        "is_needed": not proposal.not_needed_reason,
        "has_redesign": bool(proposal.redesigned_steps),
        "profile": profile.model_dump_json(),
    }


def _step_rows(profile: Profile, proposal: Proposal) -> list[dict[str, Any]]:
    return [
        step.model_dump(include=set(STEP_PROFILES.columns))
        | {
            "process_id": profile.process_id,
            "is_automatable": step.is_automatable,
            "is_control": step.control is not None,
            "is_redesigned": step.step_no in proposal.redesigned_steps,
            "may_stop": bool(step.stop_question),
        }
        for step in profile.steps
    ]


def _proposal_row(route_no: int, proposal: Proposal) -> dict[str, Any]:
    extra = {"route_no": route_no, "verified_count": len(proposal.checks_used), "proposal": proposal.model_dump_json()}
    return proposal.model_dump(include=set(PROPOSALS.columns)) | proposal.effort.model_dump() | extra


def _advise(task: Task[Inputs]) -> dict[str, Rows]:
    settings, checks = task.given
    evidence = _evidence(task)
    redactor = person_redactor(task, settings) if settings.language_model else None
    profiles = describe(evidence, settings, task.client.warehouse_folder / "answers", redactor)
    _apply_decisions(task, profiles)
    proposals = propose(list(zip(evidence, profiles, strict=True)), settings, checks)
    by_process = {key: list(own) for key, own in groupby(proposals, lambda proposal: proposal.process_id)}
    numbered = [pair for own in by_process.values() for pair in enumerate(own, 1)]
    return {
        "profiles": [_profile_row(profile, by_process[profile.process_id][0]) for profile in profiles],
        "step_profiles": [
            row for profile in profiles for row in _step_rows(profile, by_process[profile.process_id][0])
        ],
        "proposals": [_proposal_row(*pair) for pair in numbered],
        "route_steps": [
            {"process_id": proposal.process_id, "route_no": route_no, **removal.model_dump()}
            for route_no, proposal in numbered
            for removal in proposal.removals
        ],
        "connector_checks": [{"record": check.model_dump_json()} for check in checks],
    }


STAGE = Stage(
    ROUTES,
    gate="Each automatable share follows from its steps, no route takes a control, and both caps hold.",
    reconciliation=[
        rule(
            lambda t: (
                is_close(t.mechanical_pct + t.assisted_pct, t.rederived_pct, 1.01)
                & (t.automatable_pct <= (t.mechanical_pct + t.assisted_pct) * (t.removed_pct + 0.5) / 100 + 0.5)
            ),
            "The automatable share does not follow from the steps.",
        ),
        rule(lambda t: ~t.reaches_a_kept_step, "A route takes over a control, a judgment or a step that may stop."),
        rule(
            lambda t: (
                ~t.category.isin(["Content Generation", "Research & Synthesis"])
                | t.is_boilerplate
                | (t.automatable_pct_high <= 60)
            ),
            "Judgment work is above the 60% cap.",
        ),
        rule(
            lambda t: ~t.future_state.isin(["human_in_the_loop", "automated"]) | (t.verified_count > 0),
            "A process is past AI-augmented with no verified write.",
        ),
        rule(
            lambda t: (t.work_nature == "mechanical") | (t.future_state != "automated"),
            "Creative work is marked as fully automated.",
        ),
    ],
    step=Step(
        _advise,
        reads={
            "process_rows": "process_id, row_no, case_id, step_no, activity_id",
            "named_activities": f"row_no, {DAY_NUMBER}, duration_ms / 1000 as seconds, is_shown, title, summary",
            "raw_activities": f"row_no, {screen_terms_sql('screen_text')} as screen_terms",
            "row_labels": "row_no, hint",
            "clusters": "cluster_id, kind",
            "workload": "process_id, cadence, clean_count, possible_count, per_run_min, duration_ms",
            "step_times": """process_id, step_no, app, function_group, screen, is_on_path, time_min, runs_seen, visits,
            revisits""",
            "process_steps": "process_id, step_no, decided_automatable, is_stopped",
            "process_decisions": "process_id, name",
            "personal_terms": "term",
        },
        keeps=[PROFILES, STEP_PROFILES, PROPOSALS, ROUTE_STEPS, CONNECTOR_CHECKS],
        is_heavy=True,
    ),
    given=given,
    is_volatile=uses_language_model,
)
