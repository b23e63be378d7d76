"""Why a process has its verdict, in a sentence or two."""

from procmine_dagster.ledger.business_case import Returns
from procmine_dagster.ledger.facts import Facts, Row
from procmine_dagster.wording import counted, number, sentence

_LONGEST_MONTHS = 60  # beyond this, a payback to the month is false precision


def payback(returns: Returns) -> str:
    """With its range."""
    if returns.payback_months is None:
        return "never"
    best, worst = duration(returns.payback_months_best), duration(returns.payback_months_worst)
    worst = "and it may never pay back" if returns.payback_months_worst is None else f"{worst} at worst"
    return f"{duration(returns.payback_months)} ({best} at best, {worst})"


def duration(months: float | None) -> str:
    """A payback as a person would say it."""
    if months is None:
        return "never"
    if months > _LONGEST_MONTHS:
        return "over five years"
    if months > 24:
        return f"about {number(round(months / 6) / 2)} years"
    return "under a month" if months < 1 else counted(months, "month")


def reason(facts: Facts, plan: Row, work: Row) -> str:
    limits, months = facts.row("cost_basis"), plan["payback_months"]
    together = f" for the {plan['shared_by']} people who do it" if plan["shared_by"] > 1 else ""
    cost = facts.money(plan["whole_build_cost"])
    build = f"the {'quoted' if plan['is_quoted'] else 'estimated'} build of {cost}"
    limit = counted(limits["payback_limit_months"], "month")
    match plan["reason"]:
        case "live":
            return _live(facts, plan["process_id"])
        case "decided":
            pays = months is not None and months <= limits["payback_limit_months"]
            doubt = ", although it does not pay back in time" if plan["verdict"] == "automate" and not pays else ""
            return f"The operator decided this{doubt}."
        case "not_needed":
            return sentence(facts.proposals[plan["process_id"]].not_needed_reason)
        case "no_mechanism":
            return _no_mechanism(facts, plan["process_id"])
        case "too_small":
            hours = "" if together else f" At {counted(work['annual_hours'], 'hour')} a year"
            least = counted(limits["worth_changing_hours"], "hour")
            return sentence(
                f"{hours or 'Even' + together} it is under the {least} that make a change worthwhile".strip()
            )
        case "unconfirmed":
            doubt = f"It is not confirmed as a process. If it does run {counted(work['runs_per_year'], 'time')} a year"
            return f"{doubt}, {build} pays back in {duration(months)}{together}."
        case "pays":
            may_lose = facts.row("savings", process_id=plan["process_id"])["net_low"] <= 0
            caution = " At the low end of its range it loses money, so pilot it first." * may_lose
            return sentence(f"{build} pays back in {duration(months)}{together}") + caution
    is_asked_for = facts.row("process_decisions", process_id=plan["process_id"])["route"]
    route = f"With {plan['tool']}" if is_asked_for else f"No route pays. Even with {plan['tool']}"
    if months is None:
        return f"{route}, running it would cost no less than it saves{together}."
    taken = "just over " * (months <= limits["payback_limit_months"]) + duration(months)
    return f"{route}, {build} would take {taken} to pay back{together}, against a limit of {limit}."


def _live(facts: Facts, process_id: str) -> str:
    live_id = facts.row("live_processes", process_id=process_id)["live_id"]
    since = facts.row("go_lives", process_id=live_id)["live_since"]
    what = "Its automation has" if live_id == process_id else f"It carries on {live_id}, whose automation has"
    return f"{what} been live since {since}, so it is no longer an opportunity."


def _no_mechanism(facts: Facts, process_id: str) -> str:
    kinds = {step.kind for step in facts.profiles[process_id].steps}
    if kinds == {"unknown"}:
        return "Too little is seen of this work to call any of it mechanical."
    if kinds == {"control"}:
        return "All of it is a control, which stays with a person."
    return "None of its steps is shown to be one that a tool could take on, so there is nothing to build."
