"""Recognise the processes that several people of a client do."""

from collections import defaultdict
from dataclasses import dataclass

from procmine_dagster.pipeline.plan import Plan
from procmine_dagster.pipeline.stage import Rows, Step, Task
from procmine_dagster.pipeline.steps.deciding import step_label
from procmine_dagster.privacy import Screen

MIN_LIKENESS = 0.6


@dataclass
class _Group:
    screens: dict[str, float]  # of its first member, so that a chain of near matches cannot drift
    people: set[str]


def given(plan: Plan) -> tuple[dict[str, str], int | None]:
    """Each person's role without its number, and the headcount of the whole team."""
    if len(plan.people) == 1:
        return {plan.people[0].key: ""}, None
    settings = plan.settings()
    screen = Screen(settings.privacy)
    return {p.key: screen.redact(p.settings.role or "Role not given") for p in plan.people}, settings.headcount


def group_processes(screens: dict[tuple[str, str], dict[str, float]]) -> dict[tuple[str, str], int]:
    """A group number for each person's process, given each screen's share of its time.

    Processes that spend most of their time on the same screens are one.
    """
    groups: list[_Group] = []
    holding: dict[str, list[int]] = defaultdict(list)
    numbers = {}
    for (person, process_id), own in sorted(screens.items(), key=lambda item: (-len(item[1]), item[0][::-1])):
        near = {number for screen in own for number in holding[screen] if person not in groups[number].people}
        likeness = {n: sum(min(share, groups[n].screens.get(s, 0)) for s, share in own.items()) for n in sorted(near)}
        best = max(likeness, key=lambda number: likeness[number], default=None)
        if best is None or likeness[best] < MIN_LIKENESS:
            best = len(groups)
            groups.append(_Group(own, set()))
            for screen in own:
                holding[screen].append(best)
        groups[best].people.add(person)
        numbers[person, process_id] = best + 1
    return numbers


def _group(task: Task) -> dict[str, Rows]:
    roles, headcount = task.given
    screens: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for step in task.records("step_times"):
        screens[step["person"], step["process_id"]][step_label(step["app"], step["screen"]).casefold()] = step["share"]
    return {
        "team_members": [{"member": key, "function": role, "headcount": headcount} for key, role in roles.items()],
        "team_processes": [
            {"member": person, "process_id": process_id, "group_no": number}
            for (person, process_id), number in group_processes(screens).items()
        ],
    }


STEP = Step(
    _group,
    reads={
        "step_times": """process_id, app, screen,
            duration_ms / greatest(sum(duration_ms) over (partition by person, process_id), 1) as share"""
    },
    keeps={
        "team_members": "member varchar, function varchar, headcount bigint",
        "team_processes": "member varchar, process_id varchar, group_no bigint",
    },
)
