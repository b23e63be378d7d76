"""The roll-up of a team, by process, person, role and department."""

from typing import NamedTuple

from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.schemas import column, is_close, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.privacy import Redactor
from procmine_dagster.stages.columns import AT_HEADCOUNT, BUILD_ORDER, RETURNS, STOPPING, bands

_DEPARTMENT = column("varchar", "The department; empty where none is given.")
_FUNCTION = column("varchar", "The role, without a person's number.")

TEAM = table(
    "team",
    level=column("varchar", "Process, person, role, department, total or app."),
    currency=column("varchar", "The currency of the line's people."),
    department=_DEPARTMENT,
    function=_FUNCTION,
    member=column("varchar", "The person's key; for a process, that of the one who does most of it."),
    process_id=column("varchar", "The process's id for that person."),
    group_no=column("bigint", "Shared by the people's processes that are the same work."),
    verdict=column("varchar", "The process's verdict; null where it is detailed for nobody."),
    is_big_bet=column("boolean", "Whether it needs a new platform, a developer or over three days to build."),
    people_count=column("bigint", "People in the line."),
    automate_count=column("bigint", "People for whom the process is to be automated."),
    hourly_rate=column("double", "The loaded hourly rate; null where the people's rates differ."),
    annual_hours=column("double", "Hours a year in confirmed processes."),
    automatable_pct=column("double", "Share of the process that automating would free, %."),
    **bands("hours", "Hours freed a year"),
    **bands("capacity_pct", "Share of the people's working year freed, %"),
    **RETURNS,
    **BUILD_ORDER,
    **STOPPING,
    **AT_HEADCOUNT,
    extrapolated_net=column("double", "Net saving at the full headcount, unverified."),
    app=column("varchar", "An app of the people's baselines."),
    app_hours=column("double", "Hours captured in the app."),
    app_pct=column("double", "Share of the captured time in the app, %."),
)

TEAM_MEMBERS = table(
    "team_members",
    member=column("varchar", "The person's key."),
    function=_FUNCTION,
    department=_DEPARTMENT,
    headcount=AT_HEADCOUNT["headcount"],
)


class Member(NamedTuple):
    member: str
    function: str
    department: str
    headcount: int | None  # of the whole team


def given(plan: Plan) -> list[Member]:
    if len(plan.people) == 1:
        return [Member(plan.people[0].key, "", "", None)]
    settings = plan.settings()
    redact = Redactor(settings.privacy).redact
    return [
        Member(
            p.key, redact(p.settings.role or "Role not given"), redact(p.settings.department or ""), settings.headcount
        )
        for p in plan.people
    ]


def _members(task: Task[list[Member]]) -> dict[str, Rows]:
    return {"team_members": [member._asdict() for member in task.given]}


STAGE = Stage(
    TEAM,
    gate="Processes, people, roles and departments each add up to the team's total.",
    reconciliation=[
        rule(
            lambda t: (
                is_close(t.hours, t.total_hours, 0.001)
                & is_close(t.net, t.total_net, 0.001)
                & is_close(t.build_cost, t.total_build_cost, 0)
            ),
            "The subtotals do not add up to the total.",
        ),
    ],
    step=Step(_members, keeps=[TEAM_MEMBERS]),
    given_to_client=given,
    per_person=False,
)
