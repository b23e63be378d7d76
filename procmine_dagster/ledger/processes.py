"""The ledger's entry for each listed process."""

from procmine_dagster.ledger.detail import detail
from procmine_dagster.ledger.facts import Facts, Row, span
from procmine_dagster.wording import counted, number, sentence

_PATH_NOTE = "An estimate of the usual way. Exceptions are not modelled, so building on it needs a hands-on look first."
_PERIODS = {"day": "working day", "week": "week", "month": "month"}


def process_entry(facts: Facts, triage: Row) -> Row:
    key = triage["process_id"]
    work, profile = facts.row("workload", process_id=key), facts.profiles[key]
    entry = {
        "id": key,
        "name": profile.name,
        "what_it_is": profile.what_it_is,
        "category": profile.category,
        "role_department": " / ".join(filter(None, [facts.row("cost_basis")["role"], facts.settings.department])),
        "selected_for_detail": triage["is_selected"],
        "tier": triage["tier"],
        "tier_note": tier_note(facts, work),
        "operator_decisions": [row["text"] for row in facts.rows("decision_log", process_id=key, is_applied=True)],
        "frequency": {
            "occurrences_clean": work["clean_count"],
            "occurrences_possible": work["possible_count"],
            "period": observed_period(work),
            "cadence": work["cadence"],
            "per_year": span(work, "runs_per_year"),
            "evidence": work["evidence"],
            "annualization_multiplier": _annualization(work),
            "id_corroborated_runs": f"{work['id_corroborated_count']} of {_all_runs(work)}",
        },
        "time_per_instance_min": {
            "n": work["timed_count"],
            "median": work["per_run_min"],
            "iqr": f"{number(work['lower_quartile_min'])} to {number(work['upper_quartile_min'])}",
            "p90": work["p90_min"],
            "evidence": work["evidence"],
        },
        "annual_hours": span(work, "annual_hours"),
        "common_path": {
            "description": profile.path_description,
            "is_ordered": _is_ordered(facts, work),
            "approx_coverage_pct": work["path_pct"],
            "note": _PATH_NOTE,
        },
        "what_varies": profile.what_varies,
        "what_constant": profile.what_constant,
        "provisional": {
            "automatable_pct": triage["automatable_pct"],
            "difficulty": triage["difficulty"],
            "capacity_pct": triage["capacity_pct"],
            "net_annual_dollars": span(triage, "net"),
        },
        "confidence": {"grade": work["confidence"], "drivers": _confidence_drivers(facts, work)},
    }
    for live in facts.rows("live_processes", process_id=key):
        entry["live_since"] = facts.row("go_lives", process_id=live["live_id"])["live_since"]
    return entry | detail(facts, work) if triage["is_selected"] else entry


def observed_period(work: Row) -> str:
    return counted(work["period_count"], "calendar " * (work["period"] == "month") + _PERIODS[work["period"]])


def tier_note(facts: Facts, work: Row) -> str:
    """Why a process is confirmed or not, and whether its words are withheld."""
    named = facts.row("named_clusters", cluster_id=work["process_id"])
    doubt = facts.row("clusters", cluster_id=work["process_id"])["doubt"]
    note = doubt or _cadence_note(facts, work)
    if named["is_named"]:
        return note
    withheld = "so its screens are not named until an operator releases them."
    if named["work_evidence"]:
        return f"{note} It has no record IDs and uses no business system, {withheld}"
    lacks = f"{doubt} It has" if doubt else "It recurs, but has"
    return f"{lacks} no record IDs and uses no business system. Nothing shows it to be work, {withheld}"


def _cadence_note(facts: Facts, work: Row) -> str:
    days = counted(facts.row("coverage")["working_days"], "working day")
    runs = counted(work["clean_count"], "clean run")
    if work["tier"] == "process":
        coverage = facts.row("coverage")
        if coverage["active_days"] > coverage["working_days"]:  # runs on those count too
            days += f" and {counted(coverage['active_days'] - coverage['working_days'], 'short day')}"
        return f"{runs} on {counted(work['run_days'], 'day')}, in a capture of {days}: {work['cadence']}."
    if work["clean_count"] >= 3:
        return f"All {runs} fell on one day of {days}, so nothing shows that it recurs."
    if work["clean_count"] == 2:
        return f"Only {runs} in {days}, with no weekly or monthly rhythm. A longer capture could confirm it."
    return f"{runs} and {number(work['possible_count'])} partial in {days}: too few to confirm."


def _is_ordered(facts: Facts, work: Row) -> bool:
    return facts.row("clusters", cluster_id=work["process_id"])["kind"] == "routine"


def _all_runs(work: Row) -> int:
    return work["clean_count"] + work["possible_count"]


def _annualization(work: Row) -> str:
    if work["is_frequency_decided"]:
        return f"set by the operator to {number(work['runs_per_year'])} a year"
    year = counted(work["periods_per_year"], _PERIODS[work["period"]])
    return f"{counted(work['clean_count'], 'run')} ÷ {observed_period(work)} × {year} = {number(work['runs_per_year'])}"


def _confidence_drivers(facts: Facts, work: Row) -> str:
    strength = ("weak", "medium", "strong")
    tie, alike = (
        ("an ID", "keep to one path") if _is_ordered(facts, work) else ("a subject's name", "use the same screens")
    )
    ids = f"{tie} ties {work['id_corroborated_count']} of {counted(_all_runs(work), 'run')} together"
    if not work["id_corroborated_count"]:
        ids = f"no {tie.split(maxsplit=1)[1]} ties its runs together"
    if work["id_signal"] == 1 and work["id_corroborated_count"] < 0.3 * _all_runs(work):
        ids += f", but {number(work['path_pct'])}% {alike}"
    drivers = [
        f"{counted(work['clean_count'], 'clean run')} ({strength[work['count_signal']]})",
        f"{ids} ({strength[work['id_signal']]})",
        f"seen on {counted(work['run_days'], 'day')} ({strength[work['cadence_signal']]})",
        *([] if work["completeness_signal"] else ["the capture is incomplete (weak)"]),
        *([] if work["tier"] == "process" else ["a candidate is always Low"]),
    ]
    return sentence("; ".join(drivers))
