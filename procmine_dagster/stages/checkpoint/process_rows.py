"""Apply an operator's decisions to the routines found, and log each as applied or as no longer matching."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from procmine_dagster import wording
from procmine_dagster.engine.plan import Person, Plan
from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.mining.hints import words
from procmine_dagster.settings.decisions import Decision
from procmine_dagster.stages.discover.process_ids import known_ids

PROCESS_ROWS = table(
    "process_rows",
    process_id=column("varchar", "The process's id."),
    case_id=column("varchar", "The run's id: its cluster's id and its number there."),
    case_no=column("bigint", "The run, as in `runs`."),
    is_clean=column("boolean", "Whether the run is a strict match."),
    step_no=column("bigint", "The step's place in the process, from 1."),
    row_no=column("bigint", "The row, as in `clean_activities`."),
    activity_id=column("varchar", "The capture's own id for the row."),
    day=column("date", "The row's day."),
    started_ms=column("bigint", "When the row began, in Unix milliseconds."),
    duration_ms=column("bigint", "The row's length."),
)

PROCESS_MEMBERS = table(
    "process_members",
    process_id=column("varchar", "The process's id."),
    cluster_no=column("bigint", "A cluster whose runs count as the process's; several after a merge."),
)

PROCESS_STEPS = table(
    "process_steps",
    process_id=column("varchar", "The process's id."),
    step_no=column("bigint", "The step's place in the process, from 1."),
    cluster_no=column("bigint", "A cluster whose runs count as the process's; several after a merge."),
    found_step_no=column("bigint", "The step's number in that cluster."),
    app=column("varchar", "The step's app, if that may be named."),
    screen=column("varchar", "The constant words of its titles, as far as they may be shown."),
    is_on_path=column("boolean", "Whether most runs take it."),
    decided_automatable=column("boolean", "Whether an operator called it mechanical; null if they did not say."),
    is_stopped=column("boolean", "Whether an operator agreed to stop the step."),
)

PROCESS_DECISIONS = table(
    "process_decisions",
    process_id=column("varchar", "The process's id."),
    is_selected=column("boolean", "Whether an operator selected it for detail; null if they did not say."),
    name=column("varchar", "The name that an operator gave it."),
    runs_per_year=column("bigint", "The frequency that an operator gave it."),
    verdict=column("varchar", "The verdict that an operator gave it."),
    is_verdict_for_role=column("boolean", "Whether that verdict is for one role, and not for all who share the build."),
    build_cost=column("double", "An operator's quote for the whole build."),
    running_cost=column("double", "An operator's figure for running the whole build, a year."),
    route=column("varchar", "The route that an operator asked for."),
    pilot_share=column("double", "The share of a run that a pilot removed, %."),
)

LIVE_DATES = table(
    "live_dates",
    process_id=column("varchar", "The process's id."),
    live_since=column("date", "The day on which its automation went live."),
)

DECISION_LOG = table(
    "decision_log",
    entry_no=column("bigint", "The entry's place in the log."),
    process_id=column("varchar", "The process's id."),
    text=column("varchar", "What was decided, or why it could not be applied."),
    is_applied=column("boolean", "Whether the decision took effect."),
)


@dataclass
class _Step:
    app: str
    screen: str
    is_on_path: bool
    sources: list[tuple[int, int]]  # the cluster and step numbers that discovery gave it; several after a merge
    is_automatable: bool | None = None
    is_stopped: bool = False
    found_label: str = ""  # before the naming rule, so it is never shown

    def is_named(self, reference: str | int, number: int) -> bool:
        return str(reference).casefold() in (str(number), self.app.casefold(), self.label.casefold())

    def resembles(self, reference: str | int) -> bool:
        """Which words of a title count as constant changes with the capture and the release."""
        app, _, screen = str(reference).casefold().partition(": ")
        for label in (self.label, self.found_label):
            own_app, _, own_screen = label.casefold().partition(": ")
            fewer, more = sorted((set(words(screen)), set(words(own_screen))), key=len)
            if app == own_app and fewer <= more and len(more) <= 2 * len(fewer):
                return True
        return False

    @property
    def label(self) -> str:
        return step_label(self.app, self.screen)


@dataclass
class _Process:
    cluster_nos: list[int]
    steps: list[_Step]
    overrides: dict[str, Any] = field(default_factory=dict)


def step_label(app: str, screen: str) -> str:
    """How a decision names a step in a way that outlasts renumbering."""
    return f"{app}: {screen}".strip()


class Inputs(NamedTuple):
    decisions: list[Decision]  # those that may concern this person
    for_nobody: list[Decision]  # those for a role that nobody has
    is_team: bool


def given(plan: Plan, person: Person) -> Inputs:
    decisions = plan.decisions.decision if plan.decisions else ()
    own = [decision for decision in decisions if concerns(decision, person)]
    for_nobody = [decision for decision in decisions if not any(concerns(decision, other) for other in plan.people)]
    return Inputs(own, for_nobody, len(plan.people) > 1)


def concerns(decision: Decision, person: Person) -> bool:
    return (decision.role or "").casefold() in ("", person.role.casefold(), (person.settings.role or "").casefold())


class _Checkpoint:
    def __init__(self, processes: dict[str, _Process]) -> None:
        self.processes = processes
        self.merged_into: dict[str, str] = {}
        self.live_dates: dict[str, date] = {}
        self.log: list[dict[str, Any]] = []

    def note(self, decision: Decision, text: str, *, is_applied: bool = True) -> None:
        reason = f" Reason given: {wording.sentence(decision.reason)}" if decision.reason and is_applied else ""
        self.log.append({"process_id": decision.process, "text": text + reason, "is_applied": is_applied})

    def merge(self, decision: Decision, target: str) -> None:
        while target in self.merged_into:
            target = self.merged_into[target]
        if target not in self.processes or target == decision.process:
            self.note(decision, f"Not merged: {decision.merge_into} is not another listed process.", is_applied=False)
            return
        source, kept = self.processes.pop(decision.process), self.processes[target]
        kept.cluster_nos += source.cluster_nos
        for step in source.steps:
            if same := next((other for other in kept.steps if other.label == step.label), None):
                same.sources += step.sources
            else:
                kept.steps.append(step)
        self.merged_into[decision.process] = target
        self.note(decision, f"Merged into {target}.")
        self.note(decision.model_copy(update={"process": target}), f"Includes the runs of {decision.process}.")

    def rescope(self, decision: Decision) -> None:
        process = self.processes[decision.process]
        cut = [step for reference in decision.without_steps for step in self._steps(decision, reference)]
        if cut and all(step in cut for step in process.steps):
            self.note(decision, "Not re-scoped: no step would be left. Drop the process instead.", is_applied=False)
        elif cut:
            process.steps = [step for step in process.steps if step not in cut]
            self.note(decision, f"Re-scoped to leave out {'; '.join(dict.fromkeys(step.label for step in cut))}.")

    def override(self, decision: Decision) -> None:
        for reference, is_automatable in decision.automatable.items():
            for step in self._steps(decision, reference):
                step.is_automatable = is_automatable
                self.note(decision, f"Step {step.label} marked as {'' if is_automatable else 'not '}automatable.")
        select = decision.select
        if decision.is_lesson:
            self.note(decision, _taught(decision))
            if not (decision.apps or decision.title_words):  # else every discovered process would lose its detail
                select = None
        for step in (step for reference in decision.stop_steps for step in self._steps(decision, reference)):
            step.is_stopped = True
            self.note(decision, f"Step {step.label} is to stop.")
        changes = {
            "is_selected": (select, "Selected for detail." if select else "Left out of the detail."),
            "name": (decision.name, "Named by the operator." if decision.is_lesson else "Renamed."),
            "runs_per_year": (decision.runs_per_year, f"Frequency set to {decision.runs_per_year} runs a year."),
            "verdict": (decision.verdict, f"Verdict set to {str(decision.verdict).replace('_', ' ')}."),
            "build_cost": (decision.build_cost, f"Build quoted at {wording.number(decision.build_cost or 0)}."),
            "running_cost": (
                decision.running_cost,
                f"Running cost set to {wording.number(decision.running_cost or 0)} a year.",
            ),
            "route": (decision.route, f"Route set to {decision.route}."),
            "pilot_share": (
                decision.pilot_share,
                f"A pilot removed {wording.number(decision.pilot_share or 0)}% of a run.",
            ),
        }
        overrides = self.processes[decision.process].overrides
        names = {
            p.overrides.get("name", "").casefold() for p in self.processes.values() if p.overrides is not overrides
        }
        for key, (value, text) in changes.items():
            if key == "name" and value and str(value).casefold() in names:
                self.note(decision, "Not renamed: another process was given that name.", is_applied=False)
            elif key == "verdict" and value and overrides.get("is_selected") is False:
                self.note(decision, "Not applied: a process left out of the detail has no verdict.", is_applied=False)
            elif value is not None:
                overrides[key] = value
                overrides |= {"is_verdict_for_role": bool(decision.role)} if key == "verdict" else {}
                self.note(decision, text)
        self.go_live(decision, "it is no longer counted as an opportunity")

    def go_live(self, decision: Decision, standing: str) -> None:
        if decision.live_since:
            self.live_dates[decision.process] = decision.live_since
            self.note(decision, f"Automation live since {decision.live_since}; {standing}. See changes.md.")

    def _steps(self, decision: Decision, reference: str | int) -> list[_Step]:
        steps = self.processes[decision.process].steps
        named = [step for number, step in enumerate(steps, 1) if step.is_named(reference, number)]
        if not named and len(alike := [step for step in steps if step.resembles(reference)]) == 1:
            return alike
        if not named:
            self.note(decision, f"Not applied: the process has no step {reference}.", is_applied=False)
        return named


def _taught(decision: Decision) -> str:
    if decision.split_from:
        return f"Split from {decision.split_from} by the operator."
    if decision.apps or decision.title_words:
        return "Defined by the operator, by apps and title words."
    return "Made a process by the operator; discovery had left it out."


def _found(task: Task) -> dict[str, _Process]:
    steps = defaultdict(list)
    labels = {(r["cluster_no"], r["step_no"]): step_label(r["app"], r["screen"]) for r in task.records("step_labels")}
    for row in sorted(task.records("named_steps"), key=lambda row: row["step_no"]):
        source = (row["cluster_no"], row["step_no"])
        steps[row["cluster_no"]].append(
            _Step(row["app"], row["screen"], row["is_on_path"], [source], found_label=labels[source])
        )
    listed = [row for row in task.records("clusters") if row["tier"] != "excluded"]
    return {row["cluster_id"]: _Process([row["cluster_no"]], steps[row["cluster_no"]]) for row in listed}


def _decide(task: Task[Inputs]) -> dict[str, Rows]:
    decisions, for_nobody, is_team = task.given
    checkpoint = _Checkpoint(_found(task))
    processes = checkpoint.processes
    found = set(processes)
    for decision in decisions:
        if decision.process in processes and decision.drop:
            del processes[decision.process]
            checkpoint.note(decision, "Dropped.")
    for decision in decisions:
        if decision.process in processes and decision.merge_into:
            checkpoint.merge(decision, decision.merge_into)
    for decision in decisions:
        if decision.process in processes:
            checkpoint.rescope(decision)
            checkpoint.override(decision)
        elif decision.process in found:
            if decision.changed_keys - {"drop", "merge_into"}:
                checkpoint.note(decision, "Not applied: the process was dropped or merged.", is_applied=False)
        elif decision.live_since and decision.process in known_ids(task.client, task.person):
            checkpoint.go_live(decision, "it is no longer seen")  # which is what a successful automation looks like
        elif decision.role or not is_team:  # else it may be a colleague's, and the roll-up reports it if not
            cause = "no listed process has this id"
            if decision.is_lesson:
                cause = (
                    "it matches all of that process's runs, or none" if decision.split_from else "it matches no work"
                )
            checkpoint.note(decision, f"Not applied: {cause}.", is_applied=False)
    for decision in for_nobody:
        checkpoint.note(decision, "Not applied: nobody has the role that it names.", is_applied=False)
    return {
        "process_members": [
            {"process_id": name, "cluster_no": number} for name, p in processes.items() for number in p.cluster_nos
        ],
        "process_steps": [
            {
                "process_id": name,
                "step_no": number,
                "cluster_no": cluster_no,
                "found_step_no": found_step_no,
                "app": step.app,
                "screen": step.screen,
                "is_on_path": step.is_on_path,
                "decided_automatable": step.is_automatable,
                "is_stopped": step.is_stopped,
            }
            for name, process in processes.items()
            for number, step in enumerate(process.steps, 1)
            for cluster_no, found_step_no in step.sources
        ],
        "process_decisions": [
            dict.fromkeys(PROCESS_DECISIONS.columns.keys() - {"person"}) | {"process_id": name, **process.overrides}
            for name, process in processes.items()
        ],
        "live_dates": [{"process_id": name, "live_since": day} for name, day in checkpoint.live_dates.items()],
        "decision_log": [{"entry_no": number, **entry} for number, entry in enumerate(checkpoint.log, 1)],
    }


STAGE = Stage(
    PROCESS_ROWS,
    gate="No row belongs to two processes.",
    reconciliation=[
        rule(lambda t: t.row_count == t.distinct_row_count, "A row is counted twice."),
    ],
    step=Step(
        _decide,
        reads={
            "clusters": "cluster_no, cluster_id, tier",
            "named_steps": "*",
            "step_labels": "cluster_no, step_no, app, screen",
        },
        keeps=[PROCESS_MEMBERS, PROCESS_STEPS, PROCESS_DECISIONS, LIVE_DATES, DECISION_LOG],
    ),
    given=given,
)
