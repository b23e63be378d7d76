"""What advice takes and gives. It words and judges; times and money are computed in SQL."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import pandas as pd
from pydantic import BaseModel

Category = Literal[
    "Data Shuttle",
    "Reporting Ritual",
    "Review Pipeline",
    "Data Entry",
    "Alert Response",
    "Content Generation",
    "Research & Synthesis",
]
Verdict = Literal["kill", "leave_as_is", "redesign", "automate"]
FutureState = Literal["no_change", "ai_augmented", "human_in_the_loop", "automated", "eliminated"]
Route = Literal["current_stack", "internal_app", "claude_cowork", "current_automation_tool", "n8n", "gumloop", "other"]
Level = Literal["low", "med", "high"]
StepKind = Literal["mechanical", "assisted", "judgment", "control", "unknown"]
ControlKind = Literal["approval", "payment", "bank_details", "master_data"]


class Row(NamedTuple):
    """A captured row of a run. Text that it lacks is empty."""

    run_no: int  # in order of time
    step_no: int
    activity_id: str
    title: str
    summary: str
    screen_terms: str


@dataclass(frozen=True)
class Evidence:
    """One listed process of one person.

    `rows` are its runs' rows in order of time: row_no, case_id, step_no, day_no, seconds, title, summary, hint,
    activity_id, screen_terms. Text still holds pseudonyms.
    `steps` has one row per step, in order: step_no (from 1), app, function_group, screen, is_on_path, time_min (its
    share of a typical run), runs_seen, visits, revisits (returns to it within a run). Counts cover all `runs`.
    """

    process_id: str
    cadence: Literal["daily", "weekly", "monthly", "irregular"]
    runs: int
    median_minutes: float
    rows: pd.DataFrame
    steps: pd.DataFrame
    is_ordered: bool = True  # false for knowledge work, whose steps are only sorted by when their time tends to fall

    @cached_property
    def rows_by_step(self) -> dict[int, list[Row]]:
        """As plain values: advice asks many small questions of each step, and a data frame is slow to filter."""
        texts = (self.rows[name].to_numpy(object, na_value="").tolist() for name in Row._fields[2:])
        found = defaultdict(list)
        for row in map(Row, self.rows["case_id"].factorize()[0].tolist(), self.rows["step_no"].tolist(), *texts):
            found[row.step_no].append(row)
        return found

    @cached_property
    def run_and_day_counts(self) -> tuple[int, int]:
        return self.rows["case_id"].nunique(), self.rows["day_no"].nunique()


class Control(BaseModel):
    """What a step guards against. A control stays with a person."""

    kind: ControlKind
    description: str


class StepProfile(BaseModel):
    step_no: int
    action: str
    input: str
    output: str
    pain: str
    kind: StepKind
    reason: str  # for its kind
    control: Control | None = None
    stop_question: str = ""  # for its owner, if the step may not be needed
    runs_without: int = 0  # those that the rows show to lack it
    is_stopped: bool = False  # an operator has accepted that it is not
    # What `propose` builds on, so that it need not read the rows again. None of it is for the ledger.
    act: str = "use"  # a key of `acts` in knowledge/verbs.toml
    surface: str = "system"  # see knowledge/surfaces.toml
    place: str = ""  # the screen or file and its app, worded to fit into a sentence
    noun: str = ""  # what the step handles, if the summaries keep naming it
    objects: list[str] = []  # folded singular nouns for what it reads or writes
    is_inferred: bool = False  # no word showed the act: it comes from the kind of app and the order of steps
    is_stateless: bool = False  # a form that works something out and saves nothing

    @property
    def is_automatable(self) -> bool:
        return self.kind in ("mechanical", "assisted")


class DecisionPoint(BaseModel):
    question: str
    branches: list[str]


class Finding(BaseModel):
    """Something that a step's summaries or screens keep showing."""

    text: str
    step: int
    seen_in: str  # such as "254 of 366 rows"
    evidence: list[str]


class BuildNotes(BaseModel):
    """What a builder can start from, and what they must still ask."""

    fields: list[Finding] = []
    rules: list[Finding] = []
    formulas: list[Finding] = []
    exceptions: list[Finding] = []
    unknowns: list[str] = []


class Profile(BaseModel):
    """What a process is, whatever is done about it."""

    process_id: str
    name: str
    what_it_is: str  # one sentence
    category: Category
    work_nature: Literal["mechanical", "creative_judgment"]
    boilerplate_evidence: str = ""  # what shows that judgment work is templated; lifts the 60% cap
    path_description: str
    what_varies: str
    what_constant: str
    steps: list[StepProfile]
    decision_points: list[DecisionPoint]
    worded_by: str = "rules"  # or the language model's name, or why the rules took over from it
    main_step_no: int = 1  # the step that the process exists for
    prompt_step_no: int | None = None  # the message or alarm that sets a run off
    handles: str = ""  # what its runs are about, as a plural noun, if the evidence names it
    leads_to_approval: bool = False  # its result is submitted for someone else to approve
    build_notes: BuildNotes = BuildNotes()


class SkillSteps(BaseModel):
    connect: str
    create: str
    run: str


class Skill(BaseModel):
    process: str
    name: str
    benefit_line: str
    trigger: str
    steps: SkillSteps
    notes: str
    connectors: list[str]
    human_approval_gate: str


class Removal(BaseModel):
    """The share of one step's time that a route removes, since a person still checks the result."""

    step_no: int
    removal_low: float
    removal: float
    removal_high: float
    doubt_factor: float


class Effort(BaseModel):
    """What a builder has to deal with. `sql/routes.sql` turns it into hours."""

    system_count: int
    step_count: int
    optional_step_count: int
    document_count: int
    free_text_count: int
    control_count: int
    is_regulated: bool


class Proposal(BaseModel):
    """One route by which a process could be automated. `sql/automation.sql` decides whether it pays."""

    process_id: str
    not_needed_reason: str = ""  # filled when the work is no longer needed, which gives the verdict kill
    route: Route
    is_offered: bool  # a route that does not fit is taken only if an operator asks for it
    tool: str  # processes that name the same tool share its monthly cost
    future_state: FutureState  # if automated; already capped by the verified connectors
    feasibility: Literal["api", "webhook", "agent", "none"]
    mechanism: str  # empty when there is none, which rules out the verdict automate
    removes_steps: list[int]
    human_remainder: str
    approach: dict[Verdict, str]  # what to do next, under each verdict
    redesigned_steps: list[int]  # those that the change under the verdict redesign shortens; empty if none is known
    removals: list[Removal]
    effort: Effort
    medium_build_hours: float
    medium_upkeep_hours: float
    given_upkeep_hours: float | None
    placeholder_fee: float  # a month, before sharing
    given_fee: float | None
    learning: Level
    maintenance: Level
    checks_needed: list[str]  # the connector checks that would lift the future state
    checks_used: list[str]  # and those that did
    skill: Skill | None


class ConnectorCheck(BaseModel):
    """A recorded verification, as the ledger shows it."""

    server: str
    operation: str
    read: bool
    write: bool
    verified_via: str
    date: str
    processes: list[str] = []  # the ids that an operator attached it to
