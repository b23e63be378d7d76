"""The cost bands for a route: the client's own figures where given, else stated estimates."""

from typing import Any

from procmine_dagster import knowledge
from procmine_dagster.advice import english
from procmine_dagster.advice.model import FutureState
from procmine_dagster.advice.routes import Choice, Subject
from procmine_dagster.settings import Settings

DOLLARS = (None, "$", "USD", "US$")
PARTLY_MECHANICAL = ("check", "reply", "send", "calculate", "research", "draft", "summarise")


def bands(subject: Subject, choice: Choice, state: FutureState, settings: Settings) -> dict[str, Any]:
    """The fields of a Proposal that hold its costs and the share of time it removes."""
    defaults = knowledge.load("costs")
    given = getattr(settings.costs, choice.route).model_dump(exclude_none=True)
    band = defaults["routes"][choice.route] | given
    build = round(band["build_hours"] * defaults["difficulty"][subject.profile.difficulty], 1)
    low, base, high = getattr(settings.costs.removal, state) or _removal(subject, choice, state)
    monthly, fee = _subscription(choice, band["tool_monthly"], "tool_monthly" in given, settings)
    upkeep = band["upkeep_hours_per_year"]
    origin = "From the client's settings" if {"build_hours", "upkeep_hours_per_year"} <= set(given) else "Estimated"
    return {
        "removal_low": low,
        "removal_base": base,
        "removal_high": high,
        "build_hours_low": round(build * defaults["build_range"]["low"], 1),
        "build_hours": build,
        "build_hours_high": round(build * defaults["build_range"]["high"], 1),
        "upkeep_hours_per_year": upkeep,
        "tool_monthly": monthly,
        "learning": band["learning"],
        "maintenance": band["maintenance"],
        "cost_assumption": f"{origin}: {english.counted(build, 'hour')} to set up, {upkeep:g} a year of upkeep, {fee}.",
    }


def _removal(subject: Subject, choice: Choice, state: FutureState) -> list[float]:
    """The state's band, lowered in proportion to the time of the steps that are mechanical only in part."""
    defaults = knowledge.load("costs")
    doubtful = [step for step in choice.steps if step.is_inferred or step.act in PARTLY_MECHANICAL]
    weight = subject.share(*doubtful) / (subject.share(*choice.steps) or 1)
    return [
        round(share * (1 - weight * (1 - defaults["doubtful_step_factor"])), 2) for share in defaults["removal"][state]
    ]


def _subscription(choice: Choice, price: float, is_given: bool, settings: Settings) -> tuple[float, str]:
    """The monthly fee in the client's currency, and how it was reached.

    No exchange rate is known offline, and 30 dollars read as 30 yen would make any tool look free. So in another
    currency the fee is the same amount of working time as it is at the reference rate.
    """
    if is_given:
        return price, f"and the client's own figure of {price:,.2f} a month for {choice.tool}"
    if not price:
        return 0, f"and no extra fee, assuming the current {choice.tool} plan covers it"
    if any(choice.tool.casefold() in name.casefold().split() for name in (*settings.tools, *settings.automation_tools)):
        return 0, f"and no extra fee, as the client already has {choice.tool}"
    rate = settings.hourly_rate or (settings.salary or 0) * settings.loading / settings.year.hours
    if not rate or (settings.currency and settings.currency.upper()) in DOLLARS:
        return price, f"and a placeholder of {price:g} a month for {choice.tool}, not a quoted price"
    hours = price / knowledge.load("costs")["reference_hourly_rate"]
    return (
        round(hours * rate, 2),
        f"and the cost of {hours:g} working hours a month for {choice.tool}, as no price in {settings.currency} is set",
    )
