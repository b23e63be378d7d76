"""What the ledger says of its own evidence: the source, the cost basis, the assumptions and what would sharpen it."""

from procmine_dagster.advice.costs import is_regulated
from procmine_dagster.ledger.facts import Facts, Row
from procmine_dagster.wording import counted, listed, number, sentence

_TIERS = {
    1: "1 (best): a tracker's own database",
    2: "2: an export with start and end times",
    3: "3: start times only, or a live pull",
}
_NOISE = {
    "capture_tool": "the capture tool itself",
    "system": "system windows",
    "lock_screen": "the lock screen",
    "client_list": "the client's noise list",
}
_BLIND_SPOTS = (
    "The capture has no clicks or keystrokes, and nothing of work away from this screen or while recording was paused. "
    "Run times are time on screen, so they are a lower bound."
)


def meta(facts: Facts) -> Row:
    coverage, cost, settings = facts.row("coverage"), facts.row("cost_basis"), facts.settings
    sources = facts.rows("capture_sources")
    tier = 3 if coverage["duration_basis"] != "seen" else max(source["tier"] for source in sources)
    return {
        "company": settings.company or "",
        "user_role": cost["role"],
        "department": settings.department or "",
        "location": settings.location or "",
        "data_source": listed(sorted({source["format"] for source in sources})),
        "data_quality_tier": _TIERS[tier],
        "window": facts.window,
        "activities_analyzed": coverage["activity_count"],
        "active_days": coverage["active_days"],
        "working_days": coverage["working_days"],
        "work_hours_per_day": coverage["hours_per_day"],
        "capture_coverage_pct": coverage["coverage_pct"],
        "sample_mode": coverage["is_sample"],
        "too_thin": coverage["is_too_thin"],
        "cost_basis": {
            "hourly_rate": cost["hourly_rate"],
            "currency": cost["currency"],
            "basis": "seen" if cost["rate_source"] == "given" else "estimated",
            "derivation": _derivation(facts, cost),
            "builder_hourly_rate": cost["builder_rate"],
            "builder_derivation": _builder_derivation(facts, cost),
        },
        "data_coverage_notes": " ".join(_coverage_notes(facts)),
        "blind_spots": _BLIND_SPOTS,
        "threshold_sensitive": any(row["is_sensitive"] for row in facts.rows("sensitivity")),
        "worded_by": "; ".join(sorted({profile.worded_by for profile in facts.profiles.values()})) or "rules",
    }


def _derivation(facts: Facts, cost: Row) -> str:
    rate = f"{facts.money(cost['hourly_rate'])}/hr"
    if cost["rate_source"] == "given":
        return f"{rate} loaded, as given by the client (no further on-cost applied)"
    if cost["rate_source"] == "placeholder":
        return f"{rate} is a placeholder, since no rate or salary was given (no on-cost applied)"
    salary = facts.money(cost["salary"]) if cost["salary"] % 1000 else f"{facts.money(cost['salary'] / 1000)}k"
    loading = f"x{number(cost['loading'])} on-cost over ~{number(cost['hours_per_year'])} h"
    return f"{salary} base -> {rate} loaded ({loading})"


def _builder_derivation(facts: Facts, cost: Row) -> str:
    rate = f"{facts.money(cost['builder_rate'])}/hr"
    if cost["builder_rate_source"] == "given":
        return f"{rate}, as given by the client"
    scaled = f" of twice this person's rate, as no price in {cost['currency']} is known"
    return f"{rate}, a placeholder{scaled * (cost['builder_rate_source'] == 'scaled')} (estimated)"


def _coverage_notes(facts: Facts) -> list[str]:
    coverage = facts.row("coverage")
    notes = sorted({row["note"] for row in facts.rows("capture_notes")})
    if aside := facts.rows("left_out", kind="set_aside"):
        counts = [f"{counted(row['row_count'], 'row')} ({row['reason']})" for row in aside]
        notes.append(f"Set aside: {listed(counts)}.")
    if noise := [row for row in facts.rows("left_out", kind="noise") if row["reason"] != "unlabelled"]:
        notes.append(f"Left out as noise: {listed(map(_noise, noise))}.")
    if coverage["duration_basis"] != "seen":
        notes.append("Some rows have no recorded end, so their lengths are reasoned from the gap to the next row.")
    if coverage["sampled_day_count"]:
        notes.append(f"{counted(coverage['sampled_day_count'], 'day')} came back sampled, so counts are lower bounds.")
    if short := coverage["active_days"] - coverage["working_days"]:
        notes.append(f"{counted(short, 'day')} had too little capture to count as a working day.")
    if coverage["day_cut_utc_hour"] is not None:
        why = "Work runs through midnight" if facts.settings.timezone else "No time zone was given"
        notes.append(
            f"{why}, so days are cut at the capture's quietest hour, {coverage['day_cut_utc_hour']:02}:00 UTC."
        )
    return notes or ["No row was damaged or set aside."]


def _noise(row: Row) -> str:
    apps = f": {', '.join(row['apps'])}" if row["apps"] else ""
    return f"{_NOISE.get(row['reason'], row['reason'])} ({number(row['hours'])} h{apps})"


def assumptions(facts: Facts, processes: list[Row]) -> list[Row]:
    cost, settings = facts.row("cost_basis"), facts.settings
    general = [
        f"A year is {cost['days_per_year']} working days, {cost['weeks_per_year']} weeks, {cost['months_per_year']} "
        f"months and {number(cost['hours_per_year'])} hours; a full day is {number(cost['hours_per_day'])} hours.",
        f"The rate: {_derivation(facts, cost)}."
        + (" Rates of 50 or more are rounded to the nearest 5." if cost["rate_source"] == "salary" else ""),
        f"Building and upkeep are priced at a builder's rate: {_builder_derivation(facts, cost)}.",
        f"The window is the last {counted(settings.window_days, 'day')} of the capture at most. "
        + facts.row("gap_choice")["reason"],
        f"Automating must pay back within {counted(cost['payback_limit_months'], 'month')}, and work under "
        f"{counted(cost['worth_changing_hours'], 'hour')} a year is left as it is.",
    ]
    coverage = facts.row("coverage")
    seen_a_year = coverage["days_per_week"] * cost["weeks_per_year"]
    is_telling = facts.rows("workload") and coverage["working_days"] > 2 * coverage["days_per_week"]
    if is_telling and abs(seen_a_year / cost["days_per_year"] - 1) > 0.25:
        general.append(
            f"The capture shows {counted(coverage['days_per_week'], 'working day')} in a usual week. If that is the "
            f"person's real week, daily work is {'over' if seen_a_year < cost['days_per_year'] else 'under'}stated: "
            "the number of working days in a year then needs correcting."
        )
    if is_regulated(settings):
        general.append("The industry is regulated, so each build allows for a review and none runs without a person.")
    unknown = {
        "role": settings.role,
        "location": settings.location,
        f"currency (shown as {cost['currency']})": settings.currency,
        "the company's tools (only those seen in the capture are assumed)": settings.tools,
        "an automation owner (none is assumed)": settings.automation_owner,
        "headcount (nothing is extrapolated)": settings.headcount,
    }
    if missing := [name for name, value in unknown.items() if not value]:
        general.append(f"Not given: {listed(missing)}.")
    costs = [
        {"plain": process["automation"]["automation_cost"]["working"], "process": process["name"]}
        for process in processes
        if process["selected_for_detail"]
    ]
    return [*({"plain": text} for text in general), *(_yearly(facts, process) for process in processes), *costs]


def _yearly(facts: Facts, process: Row) -> Row:
    frequency, work = process["frequency"], facts.row("workload", process_id=process["id"])
    seen = f"Saw it {counted(frequency['occurrences_clean'], 'time')} in {frequency['period']}"
    rhythm = "at that rate" if work["cadence"] == "irregular" else work["cadence"]
    yearly = number(work["runs_per_year"])
    basis = f"the operator set it to {yearly}" if work["is_frequency_decided"] else f"assume it runs {rhythm}"
    basis += "" if work["is_frequency_decided"] else f"; so about {yearly}"
    is_skewed = work["per_run_min_low"] == work["per_run_min"] < work["per_run_min_high"] / 1.5
    skew = " Long runs take much of its time, so hours at the median run are cautious; the high end allows for them."
    return {
        "plain": f"{seen}; {basis} a year.{skew * is_skewed}",
        "process": process["name"],
        "observed_count": str(frequency["occurrences_clean"]),
        "window": facts.window,
        "assumed_cadence": work["cadence"],
        "annual_estimate": f"{yearly} runs",
    }


def what_would_sharpen(facts: Facts, processes: list[Row]) -> list[str]:
    """Two to four next steps, those that would move the figures most first."""
    coverage, cost = facts.row("coverage"), facts.row("cost_basis")
    automated = [p for p in processes if p.get("automation", {}).get("verdict") == "automate"]
    rare = [p["name"] for p in processes if p["frequency"]["occurrences_clean"] < 5]
    steps = []
    if coverage["has_large_loss"]:
        steps.append("Fix the recorder as Coverage says, and capture again: much of the work cannot be seen.")
    if coverage["is_sample"]:
        pct = number(coverage["coverage_pct"])
        steps.append(f"Record more continuously (coverage too low): the capture holds {pct}% of working time.")
    if cost["rate_source"] == "placeholder":
        steps.append("Give the real hourly rate or salary: the money figures rest on a placeholder.")
    if coverage["sampled_day_count"]:
        steps.append("Send the tracker's database, which has every row of the sampled days.")
    if unpiloted := [p for p in automated if p["automation"]["shares"]["source"] != "pilot"]:
        top = max(unpiloted, key=lambda process: process["savings"]["annual_hours_saved"]["base"])
        steps.append(f"Watch a few runs of “{top['name']}” with the person, to test which steps are really mechanical.")
    if automated and not all(p["automation"]["automation_cost"]["is_quoted"] for p in automated):
        rate = ", or give a builder's rate" * (cost["builder_rate_source"] != "given")
        steps.append(f"Get a quote for each build{rate}: the costs are planning estimates.")
    if rare:
        names = listed(f"“{name}”" for name in rare[:3])
        steps.append(f"Capture another month, or ask how often it happens: {names} had under five clean runs.")
    if not all(facts.row("named_clusters", cluster_id=process["id"])["is_named"] for process in processes):
        steps.append("Ask the person which of the listed activities and topics are work, so that they can be named.")
    if coverage["working_days"] < 40 and not rare:
        days = counted(coverage["working_days"], "working day")
        steps.append(f"Capture two full months: {days} may not show monthly work twice.")
    if not facts.settings.tools:
        owner = "" if facts.settings.automation_owner else " and who would own an automation"
        steps.append(f"List the company's tools{owner}, so that advice can use what is there.")
    while len(steps) < 2:
        spare = ("Ask the person which recurring work this report misses.", "Capture a second person in the same role.")
        steps.append(next(step for step in spare if step not in steps))
    return [sentence(step) for step in steps[:4]]
