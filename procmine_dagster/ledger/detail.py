"""The parts of a ledger's entry that only a process selected for detail has: its steps, verdict and savings."""

from procmine_dagster.advice.model import Proposal
from procmine_dagster.ledger import verdicts
from procmine_dagster.ledger.facts import Facts, Row, span
from procmine_dagster.wording import counted, listed, number, sentence

_ZERO = {"low": 0, "base": 0, "high": 0}
_SPANS = ("first_year_net", "three_year_net", "most_worth_paying")
_PAYBACKS = ("payback_months", "payback_months_best", "payback_months_worst")


def returns(row: Row) -> Row:
    """The fields of `Returns`, from a row of savings, totals or team."""
    return {name: span(row, name) for name in _SPANS} | {name: row[name] for name in _PAYBACKS}


def at_headcount(row: Row) -> Row | None:
    """From a row of automation or team."""
    if row["headcount_net"] is None or row["verdict"] in (None, "kill") or not row["automatable_pct"]:
        return None
    return {
        "headcount": row["headcount"],
        "net_annual_dollars": row["headcount_net"],
        "payback_months": row["headcount_payback_months"],
        "pays": row["pays_at_headcount"],
    }


def detail(facts: Facts, work: Row) -> Row:
    key = work["process_id"]
    steps = sorted(facts.rows("steps", process_id=key), key=lambda step: step["step_no"])
    plan, saving = facts.row("automation", process_id=key), facts.row("savings", process_id=key)
    profile, places = facts.profiles[key], {step["step_no"]: place for place, step in enumerate(steps, 1)}
    worded = {step.step_no: step for step in profile.steps}
    savings = _savings(facts, plan, saving, work)
    is_possible = plan["reason"] != "live" and plan["automatable_pct"] > 0
    notes = profile.build_notes.model_dump()
    for finding in (finding for kind in notes.keys() - {"unknowns"} for finding in notes[kind]):
        finding["step"] = places[finding["step"]]
    return {
        "steps": [
            {name: step[name] for name in ("action", "app", "input", "output", "time_min", "pain", "evidence")}
            | {"automatable": step["is_automatable"], "note": step["reason"], "on_common_path": step["is_on_path"]}
            | {name: step[name] for name in ("kind", "outcome", "minutes_after")}
            | worded[step["step_no"]].model_dump(include={"control"})
            for step in steps
        ],
        "decision_points": [point.model_dump() for point in profile.decision_points],
        "time_per_app_per_run": [
            {"app": app, "minutes": minutes} for app, minutes in {s["app"]: s["app_min"] for s in steps}.items()
        ],
        "reconciliation": {
            "per_run_min": saving["per_run_min"],
            "frequency_per_year": saving["runs_per_year"],
            "automatable_pct": saving["automatable_pct"],
            "loaded_rate": saving["hourly_rate"],
            "hours_freed": saving["hours"],
            "annual_savings": saving["gross"],
            "note": "Hours are rounded to a tenth before they are priced. The saving is gross of running costs."
            + ("" if plan["is_counted"] else " It is only what automating would give, and is not in the headline."),
        },
        "automation": _automation(facts, plan, saving, work, places),
        "scores": {
            "impact_hours": work["annual_hours"],
            "automatability": plan["automatability"],
            "effort": plan["difficulty"],
            "priority_rank": plan["priority_rank"],
        },
        "savings": savings if plan["is_counted"] else _no_savings(savings),
        "what_if": savings if is_possible and not plan["is_counted"] else None,
        "money_confidence": {"grade": saving["money_confidence"], "drivers": _money_drivers(facts, plan)},
        "steps_to_stop": [
            {
                "step": places[step["step_no"]],
                "question": worded[step["step_no"]].stop_question,
                "is_accepted": step["outcome"] == "stopped",
                "hours_per_year": span(step, "stop_hours"),
                "dollars_per_year": span(step, "stop_value"),
            }
            for step in steps
            if step["may_stop"]
        ],
        "build_notes": notes,
    }


def _automation(facts: Facts, plan: Row, saving: Row, work: Row, places: dict[int, int]) -> Row:
    profile, proposal = facts.profiles[plan["process_id"]], facts.proposals[plan["process_id"]]
    is_automated, is_live = plan["verdict"] == "automate", plan["reason"] == "live"
    return {
        "verdict": plan["verdict"],
        "why": verdicts.reason(facts, plan, work),
        "future_state": plan["future_state"],
        "route": plan["route"] if is_automated else None,
        "effort_tier": "extra_engagement" if plan["is_big_bet"] else "quick_win",
        "work_nature": profile.work_nature,
        "mechanism": "" if is_live else proposal.mechanism,
        "removes_manual_steps": [] if is_live else [places[step] for step in proposal.removes_steps],
        "feasibility": proposal.feasibility,
        "tool": plan["tool"],
        "approach": _approach(plan, proposal),
        "automatable_fraction_low": plan["automatable_pct_low"] / 100,
        "automatable_fraction_high": plan["automatable_pct_high"] / 100,
        "boilerplate": profile.boilerplate_evidence or None,
        "human_remainder": proposal.human_remainder,
        "automation_cost": {
            "build_hours": "quoted" if plan["is_quoted"] else number(plan["build_hours"]),
            "build_cost": plan["build_cost"],
            "build_cost_range": span(plan, "build_cost"),
            "is_quoted": plan["is_quoted"],
            "tool_monthly": plan["tool_monthly"],
            "tool_share_per_year": plan["tool_cost"],
            "upkeep_per_year": plan["upkeep_cost"],
            "learning": proposal.learning,
            "maintenance": proposal.maintenance,
            "working": cost_working(facts, plan),
        },
        "connector_checks_needed": proposal.checks_needed if is_automated else [],
        "connector_checks_used": [] if is_live else list(dict.fromkeys(proposal.checks_used)),
        "shares": {name: plan[name] for name in ("mechanical_pct", "assisted_pct", "removed_pct", "automatable_pct")}
        | {"source": plan["share_source"], "working": _share_working(facts, plan, proposal)},
        "minutes_after": saving["minutes_after"],
        "shared_by": plan["shared_by"],
        "at_headcount": None if is_live else at_headcount(plan),
        "redesign": _redesign(facts, saving, proposal, places) if plan["verdict"] == "redesign" else None,
    }


def _approach(plan: Row, proposal: Proposal) -> str:
    if plan["reason"] == "unconfirmed":
        return f"Ask the person how often it happens, or capture for longer, before building. {proposal.mechanism}"
    return "Keep measuring it." if plan["reason"] == "live" else proposal.approach[plan["verdict"]]


def _share_working(facts: Facts, plan: Row, proposal: Proposal) -> str:
    share = f"{number(plan['automatable_pct'])}%"
    if plan["share_source"] == "pilot":
        if facts.row("process_decisions", process_id=plan["process_id"])["pilot_share"] is None:
            return f"A colleague's pilot of the same build is taken to hold here too, which gives {share} of a run."
        return f"A pilot removed {share} of a run, as the operator recorded."
    if not proposal.removes_steps:
        return "No step is shown to be one that a tool could take on."
    parts = {
        "mechanical work that the route reaches": plan["mechanical_pct"],
        "work that AI can draft": plan["assisted_pct"],
    }
    parts = {name: pct for name, pct in parts.items() if pct} or dict.fromkeys(list(parts)[:1], 0)
    reached, removed = listed(f"{number(pct)}% {name}" for name, pct in parts.items()), number(plan["removed_pct"])
    factor = " + ".join(f"{number(pct)}%" for pct in parts.values())
    is_hands_off = proposal.future_state == "automated"
    why = "failed runs still need a person" if is_hands_off else "a person still checks the result"
    result = f"is held to the {share} cap on judgment work" if plan["share_source"] == "capped" else f"= {share}"
    return (
        f"A run is {reached}. Since {why}, {removed}% of that time is assumed to go: "
        f"{f'({factor})' if len(parts) > 1 else factor} × {removed}% {result}."
    )


def cost_working(facts: Facts, plan: Row) -> str:
    """How the build and running costs were reached."""
    proposal, rate = facts.proposals[plan["process_id"]], facts.money(plan["builder_rate"])
    build = f"The build is quoted at {facts.money(plan['whole_build_cost'])}."
    if not plan["is_quoted"]:
        build = (
            f"The build is estimated at {counted(plan['build_hours'], 'hour')} at {rate} an hour, or "
            f"{facts.money(plan['whole_build_cost'])}, for {_effort(proposal)}; it could be half or double that."
        )
    running = f"Running it costs {facts.money(plan['whole_upkeep'])} a year, as the operator recorded."
    if not plan["is_running_cost_decided"]:
        running = f"Upkeep is {counted(plan['upkeep_hours'], 'hour')} a year, {_fee(facts, plan, proposal)}."
    shared = f" {plan['shared_by']} people share it, and this person's part is {facts.money(plan['build_cost'])}."
    return f"{build}{shared * (plan['shared_by'] > 1)} {running}"


def _effort(proposal: Proposal) -> str:
    effort = proposal.effort
    counts = [
        (effort.system_count, "system", ""),
        (effort.step_count, "step", ""),
        (effort.document_count, "document to read", "documents to read"),
        (effort.free_text_count, "free-text input", ""),
        (effort.control_count, "control to hand over", "controls to hand over"),
    ]
    review = ["a review, as the industry is regulated"] * effort.is_regulated
    return listed([counted(*count) for count in counts if count[0]] + review) or "setting up"


def _fee(facts: Facts, plan: Row, proposal: Proposal) -> str:
    fee = f"{facts.money(plan['tool_monthly'])} a month"
    if proposal.given_fee is not None:
        return f"and {plan['tool']} is {fee}, as the client gave it"
    if not plan["tool_monthly"]:
        return f"with no extra fee, assuming that the current {plan['tool']} plan covers it"
    return f"and {plan['tool']} is put at {fee}: a placeholder, not a quoted price"


def _redesign(facts: Facts, saving: Row, proposal: Proposal, places: dict[int, int]) -> Row | None:
    if not proposal.redesigned_steps:
        return None
    assumed = "" if saving["trimmed_pct"] == 100 else f" × an assumed {number(saving['trimmed_pct'])}%"
    return {
        "change": proposal.approach["redesign"],
        "steps": [places[step] for step in proposal.redesigned_steps],
        "hours_per_year": span(saving, "redesign_hours"),
        "dollars_per_year": span(saving, "redesign_value"),
        "working": f"{number(saving['redesigned_min'])} min × {number(saving['runs_per_year'])} runs ÷ 60{assumed} = "
        f"{number(saving['redesign_hours'])} h; × {facts.money(saving['hourly_rate'])} = "
        f"{facts.money(saving['redesign_value'])}",
    }


def _money_drivers(facts: Facts, plan: Row) -> str:
    is_placeholder = facts.row("cost_basis")["rate_source"] == "placeholder"
    drivers = [
        "the hourly rate is a placeholder" if is_placeholder else "the hourly rate comes from the client",
        "the build is quoted" if plan["is_quoted"] else "the build cost is an estimate",
        "the share was measured in a pilot" if plan["share_source"] == "pilot" else "the share removed is assumed",
    ]
    return sentence("; ".join(drivers))


def _savings(facts: Facts, plan: Row, saving: Row, work: Row) -> Row:
    costs = {
        "tool share": plan["tool_cost"],
        "running costs" if plan["is_running_cost_decided"] else "upkeep": plan["upkeep_cost"],
    }
    less = listed(f"{facts.money(cost)} {name}" for name, cost in costs.items() if cost)
    minutes = f"{number(work['per_run_min_low'])} to {number(work['per_run_min_high'])}"
    runs = f"{number(work['runs_per_year_low'])} to {number(work['runs_per_year_high'])}"
    share = f"{number(plan['automatable_pct_low'])} to {number(plan['automatable_pct_high'])}%"
    spreads = {
        f"How often it runs: {runs} times a year.": _spread(work, "runs_per_year"),
        f"How long a run takes: {minutes} minutes on average.": _spread(work, "per_run_min"),
        f"How much of a run the automation takes over: {share}.": _spread(plan, "automatable_pct"),
    }
    return returns(saving) | {
        "annual_hours_saved": span(saving, "hours"),
        "gross_annual_dollars_saved": span(saving, "gross"),
        "net_annual_dollars_saved": span(saving, "net"),
        "formula": (
            f"{number(saving['per_run_min'])} min × {number(saving['runs_per_year'])} runs ÷ 60 × "
            f"{number(saving['automatable_pct'])}% = {number(saving['hours'])} h; "
            f"× {facts.money(saving['hourly_rate'])} = {facts.money(saving['gross'])}"
            + (f"; less {less} = {facts.money(saving['net'])}" if less else "")
        ),
        "inputs": [
            f"{number(saving['per_run_min'])} minutes a run (reasoned; {minutes} for low and high)",
            f"{number(saving['runs_per_year'])} runs a year (estimated; {runs})",
            f"{number(saving['automatable_pct'])}% automatable (estimated; {share})",
            f"{facts.money(saving['hourly_rate'])} an hour, and {facts.money(saving['running_cost'])} a year to run",
        ],
        "dominant_uncertainty": max(spreads, key=lambda text: spreads[text]),
    }


def _no_savings(what_if: Row) -> Row:
    ranges = ("annual_hours_saved", "gross_annual_dollars_saved", "net_annual_dollars_saved", *_SPANS)
    return dict.fromkeys(ranges, _ZERO) | {
        "formula": "None is claimed: only a confirmed process with the verdict automate is in the headline",
        "inputs": [],
        "dominant_uncertainty": what_if["dominant_uncertainty"],
    }


def _spread(row: Row, column: str) -> float:
    return (row[f"{column}_high"] - row[f"{column}_low"]) / (row[column] or 1)
