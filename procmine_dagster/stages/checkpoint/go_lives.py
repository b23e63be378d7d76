"""Follow each process whose automation went live to its successors, and measure what it has saved."""

from collections import Counter, defaultdict
from datetime import date
from typing import Any, NamedTuple

from procmine_dagster.advice.successors import Work, kinship
from procmine_dagster.engine.plan import Person, Plan
from procmine_dagster.engine.schemas import column, is_in_range, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.home.history import archives
from procmine_dagster.ledger import Ledger
from procmine_dagster.ledger.model import Process
from procmine_dagster.stages.columns import bands

GO_LIVES = table(
    "go_lives",
    rule(lambda t: t.hours.isna() | is_in_range(t, "hours"), "A measured saving is outside its range."),
    process_id=column("varchar", "The process whose automation went live."),
    live_since=column("date", "The day on which it went live."),
    days_before=column("bigint", "Working days captured before it."),
    days_after=column("bigint", "Working days captured since."),
    runs_before=column("bigint", "Runs before it."),
    runs_after=column("bigint", "Runs since, of the process and its successor."),
    is_from_earlier=column("boolean", "Whether an earlier analysis stands in for the days before."),
    is_steady=column("boolean", "Whether the number of runs moved no more than chance explains."),
    is_by_run=column("boolean", "Whether runs are compared; if not, working days are."),
    saved_min=column("double", "Minutes saved a run or, where days are compared, a working day."),
    units_per_year=column("double", "Runs a year since the go-live, or working days in a year."),
    hours_before=column("double", "Hours a year that the work took before."),
    hours_after=column("double", "Hours a year that the work takes since."),
    **bands("hours", "Hours a year saved, as measured"),
    **bands("gross", "Worth of the measured hours a year"),
)

LIVE_PROCESSES = table(
    "live_processes",
    process_id=column("varchar", "A process that is live, or that carries on the work of one."),
    live_id=column("varchar", "The process that the operator gave the go-live date for."),
)

EARLIER_WORKLOADS = table(
    "earlier_workloads",
    process_id=column("varchar", "A live process."),
    per_run_min=column("double", "Minutes a run in the last analysis before its go-live."),
    runs_per_year=column("double", "Runs a year in that analysis."),
    run_count=column("bigint", "Clean runs in that analysis."),
)


class Earlier(NamedTuple):
    """A live process as the last analysis before its go-live had it."""

    per_run_min: float
    runs_per_year: float
    run_count: int
    apps: tuple[str, ...]
    listed_ids: tuple[str, ...]  # all the processes of that analysis
    row_ids: tuple[str, ...]  # those that it cited


def given(plan: Plan, person: Person) -> dict[str, Earlier]:
    decisions = plan.decisions.decision if plan.decisions else ()
    dates = {decision.process: decision.live_since for decision in decisions if decision.live_since}
    found: dict[str, Earlier] = {}
    for archive in archives(plan.client) if dates else ():
        entry = archive.people.get(person.key)
        for process in entry.ledger.processes if entry else ():
            if entry and process.id in dates.keys() - found.keys() and entry.ledger.ends_before(dates[process.id]):
                found[process.id] = _earlier(process, entry.ledger)
        if found.keys() == dates.keys():
            break
    return dict(sorted(found.items()))


def _earlier(process: Process, ledger: Ledger) -> Earlier:
    return Earlier(
        process.time_per_instance_min.median,
        process.frequency.per_year.base,
        process.frequency.occurrences_clean,
        tuple(use.app for use in process.time_per_app_per_run or ()),
        tuple(other.id for other in ledger.processes),
        (*process.frequency.evidence, *(row_id for step in process.steps or () for row_id in step.evidence)),
    )


def _work_around(task: Task[dict[str, Earlier]], live_id: str, day: date) -> dict[str, Work]:
    """Every listed process, and the live one even if it has left the window."""
    days = task.records("coverage")[0]["working_dates"] or []
    days_before, days_after = sum(one < day for one in days), sum(one >= day for one in days)
    starts = task.tables["process_rows"].groupby(["process_id", "case_no"])["day"].min()
    steps: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for step in task.records("step_times"):
        steps[step["process_id"]].append(step)
    earlier = task.given.get(live_id)
    work = {live_id: Work(dict.fromkeys(earlier.apps if earlier else (), 1), {}, 1, 0)}
    for process_id, own in steps.items():
        shares: dict[str, float] = defaultdict(float)
        screens: dict[tuple[str, str], float] = defaultdict(float)
        for step in own:
            share = step["duration_ms"] / max(sum(one["duration_ms"] for one in own), 1)
            shares[step["app"]] += share
            screens[step["app"], step["screen"]] += share
        rate_after = (starts[process_id] >= day).sum() / max(days_after, 1)
        rate_before = (starts[process_id] < day).sum() / max(days_before, 1)
        # Where the window does not reach back, only an earlier analysis can show that a process is new.
        if not rate_before and (process_id in earlier.listed_ids if earlier else not days_before):
            rate_before = rate_after
        work[process_id] = Work(shares, screens, rate_before, rate_after)
    return work


def _renumbered(task: Task[dict[str, Earlier]], live_id: str) -> str:
    """A process that changed much may be listed under a new id, which then holds most of the rows cited for it."""
    earlier, rows = task.given.get(live_id), task.tables["process_rows"]
    if not earlier:
        return live_id
    holders = Counter(rows["process_id"][rows["activity_id"].isin(earlier.row_ids)])
    is_new = (key for key, count in holders.items() if key not in earlier.listed_ids and 2 * count > holders.total())
    return next(is_new, live_id)


def _follow(task: Task[dict[str, Earlier]]) -> dict[str, Rows]:
    dates = {row["process_id"]: row["live_since"] for row in task.records("live_dates")}
    kin: list[tuple[float, str, str]] = []
    for live_id, day in dates.items():
        work = _work_around(task, live_id, day)
        own_id = _renumbered(task, live_id)
        kin += [
            (1 if other == own_id else kinship(work[own_id], work[other]), other, live_id)
            for other in work.keys() - dates.keys()
        ]
    successors = {other: live_id for share, other, live_id in sorted(kin) if share}  # the closest comes last
    return {
        "live_processes": [
            {"process_id": process_id, "live_id": live_id}
            for process_id, live_id in ({live_id: live_id for live_id in dates} | successors).items()
        ],
        "earlier_workloads": [
            {
                "process_id": key,
                "per_run_min": e.per_run_min,
                "runs_per_year": e.runs_per_year,
                "run_count": e.run_count,
            }
            for key, e in task.given.items()
        ],
    }


STAGE = Stage(
    GO_LIVES,
    gate="Each measured saving lies within its range.",
    step=Step(
        _follow,
        reads={
            "live_dates": "*",
            "coverage": "working_dates",
            "process_rows": "process_id, case_no, day, activity_id",
            "step_times": "process_id, app, screen, duration_ms",
        },
        keeps=[LIVE_PROCESSES, EARLIER_WORKLOADS],
    ),
    given=given,
)
