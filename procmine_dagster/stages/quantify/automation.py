"""The verdict, route and cost of each selected process, decided once for everyone who does it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandera.pandas as pa

from procmine_dagster.advice import portfolio
from procmine_dagster.advice.portfolio import Option, Part
from procmine_dagster.advice.sharing import group_processes, screen_shares
from procmine_dagster.engine.freshness import digest
from procmine_dagster.engine.plan import Plan
from procmine_dagster.engine.schemas import column, is_close, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.stages.columns import AT_HEADCOUNT, PROCESS_ID, bands

Row = dict[str, Any]

_BUILD_NO = column("bigint", "Shared by the people's processes that are one build, with one verdict.")
_IS_PER_SEAT = column("boolean", "Whether each person needs a subscription to the tool.")
_CHOSEN_ROUTE_NO = column("bigint", "The first route that pays, or else the one that comes nearest.")

AUTOMATION = table(
    "automation",
    process_id=PROCESS_ID,
    build_no=_BUILD_NO,
    shared_by=column("bigint", "People who share the build."),
    chosen_route_no=_CHOSEN_ROUTE_NO,
    verdict=column("varchar", "What to do.", pa.Check.isin(["kill", "leave_as_is", "redesign", "automate"])),
    reason=column("varchar", "Which test gave the verdict."),
    is_counted=column("boolean", "Whether it is in the headline: confirmed, with the verdict automate."),
    route=column("varchar", "The kind of route."),
    tool=column("varchar", "What it would be built with."),
    future_state=column("varchar", "How much the machine does if the verdict is followed."),
    is_big_bet=column("boolean", "Whether it needs a new platform, a developer or over three days to build."),
    mechanical_pct=column("double", "Share of a run in the mechanical steps that the route reaches, %."),
    assisted_pct=column("double", "Share of a run in the writing and research that the route drafts, %."),
    removed_pct=column("double", "Share of those steps' time that the route removes, %."),
    share_source=column("varchar", "Whether the share is assumed, capped or measured in a pilot."),
    **bands("automatable_pct", "Automatable share of a run, %"),
    automatability=column("bigint", "Automatability, 1 to 5."),
    difficulty=column("varchar", "Easy, Med or Hard."),
    priority_rank=column("bigint", "Its place among the person's processes, by hours and automatability."),
    is_quoted=column("boolean", "Whether the build cost is an operator's quote."),
    is_running_cost_decided=column("boolean", "Whether the running cost is an operator's figure."),
    build_hours=column("double", "Estimated hours of the whole build."),
    upkeep_hours=column("double", "Estimated hours of upkeep a year, for the whole build."),
    whole_build_cost=column("double", "Cost of the whole build."),
    whole_upkeep=column("double", "Upkeep a year of the whole build."),
    builder_rate=column("double", "What an hour of this build and its upkeep costs."),
    share_so_far=column("double", "The share of this person and those before them in the build."),
    cost_share=column("double", "This person's share of the build's saving, and so of its costs."),
    **bands("build_cost", "This person's part of the one-time build cost"),
    upkeep_cost=column("double", "This person's part of the upkeep a year."),
    tool_monthly=column("double", "The tool's price a month."),
    tool_yearly=column("double", "Price a year of a subscription to the tool."),
    is_per_seat=_IS_PER_SEAT,
    pool_gross=column("double", "Gross saving of all that share the subscription."),
    own_fee=column("double", "The part of that subscription which this process bears."),
    whole_fee=column("double", "Subscriptions a year of the whole build."),
    build_gross=column("double", "Gross saving a year of everyone who shares the build."),
    tool_cost=column("double", "Share of the tool's price a year."),
    build_net=column("double", "Net saving a year of everyone who shares the build."),
    payback_months=column("double", "Months for the whole build to pay back; null if it never does."),
    **AT_HEADCOUNT,
)

PROCESS_GROUPS = table(
    "process_groups",
    process_id=PROCESS_ID,
    group_no=column("bigint", "Shared by the people's processes that are the same work."),
)

ROUTE_CHOICES = table(
    "route_choices",
    process_id=PROCESS_ID,
    build_no=_BUILD_NO,
    tie_no=column("bigint", "Orders the people of a build, so that rounding falls the same way in any home."),
    chosen_route_no=_CHOSEN_ROUTE_NO,
    is_built=column("boolean", "Whether it is among the builds that share their tool's fee."),
    is_per_seat=_IS_PER_SEAT,
    decided_verdict=column("varchar", "The verdict that an operator gave for the build."),
    headcount=column("bigint", "People who do this work, as client.toml gives it."),
    observed_count=column("bigint", "People observed."),
)


def given(plan: Plan) -> int | None:
    """The headcount."""
    return (plan.people[0].settings if len(plan.people) == 1 else plan.settings()).headcount


def _members(task: Task) -> list[Row]:
    """Each selected process of each person, with all that is known of it. Those with most hours come first."""
    keyed = {
        name: {(row["person"], row["process_id"]): row for row in task.records(name)}
        for name in ("profiles", "process_decisions")
    }
    basis = {row["person"]: row for row in task.records("cost_basis")}
    routes: dict[tuple[str, str], dict[str, Row]] = defaultdict(dict)
    for route in sorted(task.records("routes"), key=lambda route: route["route_no"]):
        routes[route["person"], route["process_id"]][route["route"]] = route
    members = []
    for row in task.records("triage"):
        key = row["person"], row["process_id"]
        if row["is_selected"]:
            members.append(row | basis[key[0]] | keyed["profiles"][key] | keyed["process_decisions"][key])
            members[-1]["routes"] = routes[key]
    return sorted(members, key=lambda member: (-member["annual_hours"], member["role"], member["process_id"]))


def _builds(members: list[Row], groups: dict[tuple[str, str], int]) -> dict[int, list[Row]]:
    """People share a build unless it is live for some, can save nothing for some, or was decided for one role."""
    builds = defaultdict(list)
    for member in members:
        can_save = any(route["hours"] for route in member["routes"].values())
        own_verdict = member["verdict"] if member["is_verdict_for_role"] else None
        group = groups[member["person"], member["process_id"]]
        builds[group, member["tier"], member["is_live"], can_save, own_verdict].append(member)
    return {_number(min((m["role"], m["process_id"]) for m in build)): build for build in builds.values()}


def _number(name: object) -> int:
    """A running count would renumber everyone's rows, and so redraft every report, when one person gains a process."""
    return int(digest(name)[:12], 16)


def _decided(build: list[Row], key: str) -> Any:
    return next((member[key] for member in build if member[key] is not None), None)


def _options(build: list[Row]) -> list[Option]:
    """The routes that fit the member with most hours and save something for all, or else the one that was asked for."""
    common = [name for name in build[0]["routes"] if all(name in member["routes"] for member in build)]
    offered = [name for name in common if build[0]["routes"][name]["is_offered"]]
    offered = [name for name in offered if all(member["routes"][name]["hours"] for member in build)] or offered
    names = [asked] if (asked := _decided(build, "route")) in common else offered
    return [
        Option(
            name,
            build[0]["routes"][name]["tool"],
            tuple(_part(member, member["routes"][name], build) for member in build),
            build[0]["payback_limit_months"],
        )
        for name in names
    ]


def _part(member: Row, route: Row, build: list[Row]) -> Part:
    alike = [other for other in build if other["currency"] == member["currency"]]
    if member["pilot_share"] is None and (pilots := [m["pilot_share"] for m in build if m["pilot_share"] is not None]):
        hours = member["annual_hours"] * min(*pilots, route["most_pct"]) / 100
        route = route | {"hours": hours, "gross": hours * member["hourly_rate"]}
    quote, running = (_decided(alike, key) for key in ("build_cost", "running_cost"))
    return Part(
        member["person"],
        member["currency"],
        route["hours"],
        route["gross"],
        route["build_cost"] if quote is None else quote,
        route["upkeep_cost"] if running is None else running,
        route["tool_monthly"] if running is None else 0,
    )


def _is_closed(build: list[Row]) -> bool:
    """Whether the verdict is settled before any route is priced."""
    if build[0]["is_live"] or (verdict := _decided(build, "verdict")):
        return build[0]["is_live"] or verdict != "automate"
    is_small = sum(member["annual_hours"] for member in build) < build[0]["worth_changing_hours"]
    return is_small or not any(member["is_needed"] for member in build)


def _choices(builds: dict[int, list[Row]]) -> Iterator[Row]:
    closed = {number for number, build in builds.items() if _is_closed(build)}
    forced = {number for number, build in builds.items() if _decided(build, "verdict") == "automate"} - closed
    selections = portfolio.select({number: _options(build) for number, build in builds.items()}, forced, closed)
    for number, build in builds.items():
        option = selections[number].option
        for place, member in enumerate(build):
            yield {
                "person": member["person"],
                "process_id": member["process_id"],
                "build_no": number,
                "tie_no": place,
                "chosen_route_no": member["routes"][option.route]["route_no"],
                "is_built": selections[number].is_built,
                "is_per_seat": option.is_per_seat,
                "decided_verdict": _decided(build, "verdict"),
            }


def _choose(task: Task[int | None]) -> dict[str, Rows]:
    groups = group_processes(screen_shares(task.records("step_times")))
    builds = _builds(_members(task), groups)
    size = {"headcount": task.given, "observed_count": len(task.tables["cost_basis"])}
    firsts = {number: key for key, number in sorted(groups.items(), reverse=True)}
    return {
        "process_groups": [
            {"person": person, "process_id": process_id, "group_no": _number(firsts[number])}
            for (person, process_id), number in groups.items()
        ],
        "route_choices": [
            choice | size
            for tier in ("process", "candidate")  # a candidate is not in the headline, so it bears no part of a fee
            for choice in _choices({number: build for number, build in builds.items() if build[0]["tier"] == tier})
        ],
    }


STAGE = Stage(
    AUTOMATION,
    gate="A build has one verdict, its parts add up, and it is advised only if it pays back in time.",
    reconciliation=[
        rule(lambda t: t.verdict_count == 1, "People who share a build have different verdicts."),
        rule(lambda t: is_close(t.added_build_cost, t.build_cost, 1), "The parts of a build's cost do not add up."),
        rule(
            lambda t: ~t.is_advised | (t.payback_months <= t.payback_limit_months),
            "A process is to be automated though it does not pay back in time.",
        ),
    ],
    step=Step(
        _choose,
        reads={
            "step_times": """process_id, step_no, app, screen,
            duration_ms / greatest(sum(duration_ms) over (partition by person, process_id), 1) as share""",
            "triage": "process_id, tier, annual_hours, is_live, is_selected",
            "routes": """process_id, route_no, route, tool, is_offered, hours, gross, build_cost, upkeep_cost,
            tool_monthly, least(cap_pct, mechanical_pct + assisted_pct) as most_pct""",
            "profiles": "process_id, is_needed",
            "process_decisions": """process_id, verdict, is_verdict_for_role, route, build_cost, running_cost,
            pilot_share""",
            "cost_basis": "role, currency, hourly_rate, payback_limit_months, worth_changing_hours",
        },
        keeps=[PROCESS_GROUPS, ROUTE_CHOICES],
    ),
    given_to_client=given,
    per_person=False,
    is_split_by_person=True,
)
