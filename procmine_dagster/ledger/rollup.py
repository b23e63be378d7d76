"""The headline, and the short texts that repeat it."""

from procmine_dagster.ledger.detail import returns
from procmine_dagster.ledger.facts import Facts, Row, span
from procmine_dagster.wording import counted, listed, number, sentence

_TOO_THIN = "Too little evidence: with under five activities, only the baseline is given."
_OTHER_WORK = {
    "knowledge_work": "knowledge work, which returns to its topics but follows no fixed steps",
    "communication": "mail and chat",
    "meeting": "meetings",
    "one_off": "one-off work",
}


def counted_processes(processes: list[Row]) -> list[Row]:
    """Those that make up the headline, by priority."""
    chosen = [p for p in processes if p["tier"] == "process" and p.get("automation", {}).get("verdict") == "automate"]
    return sorted(chosen, key=lambda process: process["scores"]["priority_rank"])


def exec_rollup(facts: Facts, processes: list[Row]) -> Row:
    totals, headcount = facts.row("totals"), facts.settings.headcount
    confirmed = [process for process in processes if process["tier"] == "process"]
    return returns(totals) | {
        "total_repetitive_hours_per_week": span(totals, "weekly_hours")
        | {"evidence": [process["frequency"]["evidence"][0] for process in confirmed[:5]]},
        "automatable_pct": span(totals, "automatable_pct"),
        "capacity_unlocked_pct": span(totals, "capacity_pct"),
        "hours_saved_per_year": span(totals, "hours")
        | {
            "error_sources": [
                f"{process['name']}: {process['savings']['dominant_uncertainty']}"
                for process in counted_processes(processes)
            ]
        },
        "dollars_saved_per_year_net": span(totals, "net"),
        "fte_capacity_unlocked_this_person": span(totals, "fte"),
        "build_cost": totals["build_cost"],
        "team_extrapolation": {
            "headcount_supplied": headcount is not None,
            "value": totals["extrapolated_net"],
            "multiplier": f"× {counted(headcount, 'person', 'people')}" if headcount else "",
        },
        "overall_confidence": {"grade": totals["confidence"], "why": _confidence_reason(facts, confirmed)},
        "money_confidence": {"grade": totals["money_confidence"], "why": _money_reason(facts, processes)},
        "build_order": _build_order(facts),
        "stopping": stopping(totals),
        "headline": _headline(facts),
        "shown_caveat": _caveat(facts),
    }


def stopping(row: Row) -> Row:
    """From a row of totals or team."""
    return {
        f"{state}_{field}": row[f"{state}_stop_{column}"]
        for state in ("proposed", "accepted")
        for field, column in (("hours", "hours"), ("dollars", "value"))
    }


def build_line(row: Row, name: str, tool: str, is_big_bet: bool) -> Row:
    """From a row of savings or team."""
    return {
        column: row[column] for column in ("process_id", "build_cost", "payback_months", "cumulative_build_cost")
    } | {
        "name": name,
        "tool": tool,
        "kind": "big_bet" if is_big_bet else "quick_win",
        "net_annual_dollars": row["net"],
        "cumulative_net_annual_dollars": row["cumulative_net"],
    }


def _build_order(facts: Facts) -> list[Row]:
    built = sorted(facts.rows("savings", is_counted=True), key=lambda row: row["build_rank"])
    plans = [facts.row("automation", process_id=row["process_id"]) for row in built]
    return [
        build_line(row, facts.profiles[row["process_id"]].name, plan["tool"], plan["is_big_bet"])
        for row, plan in zip(built, plans, strict=True)
    ]


def _money_reason(facts: Facts, processes: list[Row]) -> str:
    chosen = counted_processes(processes)
    if not chosen:
        return "No saving is claimed."
    plans = [process["automation"] for process in chosen]
    open_points = {
        "the hourly rate is a placeholder": facts.row("cost_basis")["rate_source"] == "placeholder",
        "build costs are estimates, not quotes": not all(plan["automation_cost"]["is_quoted"] for plan in plans),
        "the shares removed are assumed, not piloted": any(plan["shares"]["source"] != "pilot" for plan in plans),
    }
    reasons = "; ".join(point for point, is_open in open_points.items() if is_open)
    return sentence(reasons or "the builds are quoted and the shares piloted, so it is as sure as the counts")


def _decision_asked(facts: Facts, processes: list[Row]) -> str:
    asks = []
    if order := _build_order(facts):
        plan = facts.row("automation", process_id=order[0]["process_id"])
        name, cost = order[0]["name"], facts.money(plan["whole_build_cost"])
        if plan["route"] == "current_stack" and not plan["is_quoted"]:  # a product's features are never asserted
            asks.append(f"confirm that {plan['tool']} offers what is proposed")
        asks.append(
            f"approve the quoted build of “{name}”, at {cost}"
            if plan["is_quoted"]
            else f"get a quote for “{name}”, estimated at {cost}, and pilot it"
        )
    stops = [(p, stop) for p in processes for stop in p.get("steps_to_stop", ()) if not stop["is_accepted"]]
    if stops:
        process, stop = max(stops, key=lambda pair: pair[1]["hours_per_year"]["base"])
        asks.append(f"ask whether {process['steps'][stop['step'] - 1]['output']} is still needed")
    return sentence(
        "; ".join(asks[:-1] + ["and " * (len(asks) > 1) + ask for ask in asks[-1:]]) or "no spending is asked for"
    )


def bottom_line(facts: Facts, processes: list[Row]) -> Row:
    totals = facts.row("totals")
    chosen = counted_processes(processes)
    how = "Nothing here is worth building on this evidence."
    if facts.rows("decision_log", is_applied=True):
        how = "With the operator's decisions, nothing is left to build."
    if chosen:
        tools = listed(dict.fromkeys(process["automation"]["tool"] for process in chosen))
        what = {1: "it", 2: "both"}.get(len(chosen), f"all {len(chosen)}")
        is_shared = any(process["automation"]["shared_by"] > 1 for process in chosen)
        cost = f"{facts.money(totals['build_cost'])} once" + ", as this person's part" * is_shared
        how = f"Start with “{_build_order(facts)[0]['name']}”. Building {what}, with {tools}, costs about {cost}."
    elif facts.rows("go_lives"):
        how = "Beyond what is already live, nothing is worth building on this evidence."
    return {
        "automatable_task_count": totals["automate_count"],
        "hours_saved_per_year": span(totals, "hours"),
        "dollars_saved_per_year_net": span(totals, "net"),
        "capacity_unlocked_pct_per_person": totals["capacity_pct"],
        "capacity_unlocked_pct_per_role": totals["capacity_pct"],
        "how": how,
        "decision_asked": _decision_asked(facts, processes),
    }


def narrative_summary(facts: Facts, processes: list[Row]) -> str:
    """Under 100 words, which is why a long name is cut."""
    totals, coverage = facts.row("totals"), facts.row("coverage")
    if coverage["is_too_thin"]:
        return _TOO_THIN
    seen = f"We looked at {_observed(facts)}"
    if not totals["automate_count"]:
        rest = [row for row in facts.rows("clusters", tier="excluded") if row["hours"]]
        most = f" The largest part of the rest is {_OTHER_WORK[_largest_kind(rest)]}." if rest else ""
        return f"{seen}. {_headline(facts)}{most} These are estimates, with {totals['confidence'].lower()} confidence."
    first = next(process for process in processes if process["id"] == _build_order(facts)[0]["process_id"])
    name = " ".join(first["name"].split()[:10])
    return (
        f"{seen}. We found {counted(totals['process_count'], 'repeated process', 'repeated processes')}, taking about "
        f"{number(totals['weekly_hours'])} hours a week. Automating {totals['automate_count']} would free "
        f"{number(totals['hours'])} hours a year ({number(totals['hours_low'])} to {number(totals['hours_high'])}), "
        f"worth {facts.money(totals['net'])} after running costs{_placeholder(facts)}. Start with “{name}”: it takes "
        f"{number(first['annual_hours']['base'])} hours a year, of which about "
        f"{number(first['reconciliation']['automatable_pct'])}% could go. These are estimates from one person, with "
        f"{totals['confidence'].lower()} confidence in the counts and "
        f"{totals['money_confidence'].lower()} in the money."
    )


def _largest_kind(clusters: list[Row]) -> str:
    return max(_OTHER_WORK, key=lambda kind: sum(row["hours"] for row in clusters if row["kind"] == kind))


def _observed(facts: Facts) -> str:
    coverage = facts.row("coverage")
    hours, days = counted(coverage["active_hours"], "hour"), counted(coverage["active_days"], "day")
    return f"{hours} of one person's screen activity over {days}"


def _placeholder(facts: Facts) -> str:
    return " at a placeholder rate" if facts.row("cost_basis")["rate_source"] == "placeholder" else ""


def _headline(facts: Facts) -> str:
    totals, coverage = facts.row("totals"), facts.row("coverage")
    if coverage["is_too_thin"]:
        return _TOO_THIN
    if not coverage["active_ms"]:
        return "Too little evidence: no row has a length. Without its end and duration columns, starts alone are used."
    found = counted(totals["process_count"], "repeated process", "repeated processes")
    if (
        not totals["process_count"]
        and facts.rows("clusters", tier="process")
        and facts.rows("decision_log", is_applied=True)
    ):
        return "Nothing to automate: no confirmed process is left after the operator's decisions."
    if not totals["process_count"]:
        return "Nothing to automate: no work repeats steadily enough, on this evidence, to count as a process."
    if not totals["automate_count"]:
        hours = number(totals["repetitive_hours"])
        return f"Nothing is recommended for automation. We found {found}, taking about {hours} hours a year in all."
    sample = f"From a sample in which repeated processes fill {number(totals['observed_pct'])}% of the time: "
    return sentence(
        f"{sample if coverage['is_sample'] else ''}automating {totals['automate_count']} of {found} would free about "
        f"{number(totals['hours'])} hours a year ({number(totals['hours_low'])} to {number(totals['hours_high'])}), "
        f"{number(totals['capacity_pct'])}% of this person's capacity, worth {facts.money(totals['net'])} net "
        f"({facts.money(totals['net_low'])} to {facts.money(totals['net_high'])}){_placeholder(facts)}"
    )


def _caveat(facts: Facts) -> str:
    coverage = facts.row("coverage")
    hours, pct = number(coverage["active_hours"]), number(coverage["coverage_pct"])
    source = f"a captured sample of {hours} h" if coverage["is_sample"] else f"{hours} h captured"
    return f"Estimated for a single observed user (n=1) from {source} (about {pct}% of work time)."


def _confidence_reason(facts: Facts, confirmed: list[Row]) -> str:
    coverage = facts.row("coverage")
    if coverage["has_large_loss"]:
        return "The capture does not show much of the work, or its order; Coverage gives the cause and the remedy."
    if coverage["is_sample"]:
        return f"The capture holds {number(coverage['coverage_pct'])}% of working time; under 40% it is only a sample."
    if coverage["sampled_day_count"]:
        return "Some days came back sampled, so the counts are incomplete."
    if not confirmed:
        return "There is no confirmed process to grade."
    if coverage["working_days"] < 5:
        return f"A year is worked out from only {counted(coverage['working_days'], 'working day')}."
    grades = [process["confidence"]["grade"] for process in confirmed]
    counts = listed(f"{grades.count(grade)} {grade}" for grade in ("High", "Medium", "Low") if grade in grades)
    return f"It is the middle grade of the confirmed processes: {counts}."
