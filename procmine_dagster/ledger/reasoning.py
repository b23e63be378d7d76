"""The ledger's account of itself: why each cluster is or is not a process, the cross-check and the final review."""

from procmine_dagster.ledger.facts import Facts, Row
from procmine_dagster.ledger.processes import tier_note
from procmine_dagster.ledger.refusals import refusals
from procmine_dagster.privacy import UNNAMED
from procmine_dagster.wording import counted, listed, number, sentence

_KINDS = {
    "routine": "Routine",
    "recurring": "Recurring knowledge work",
    "knowledge_work": "Knowledge work",
    "communication": "Mail and chat",
    "meeting": "Meetings",
    "one_off": "One-off work",
}
_LEFT_OUT = {
    "interruption": ("Interruptions", "They fell inside a run and fed nothing into it, so they are cut from its time."),
    "personal_messaging": ("Personal messaging", "It is not operational work."),
    "learning": ("Learning", "Studying is not a process to automate."),
    "browsing": ("General browsing", "It led into no repeated piece of work."),
    "programming": ("Programming", "Writing and reviewing code is out of scope."),
    "entertainment": ("Entertainment", "It is not operational work."),
    "inbox_triage": ("Inbox and chat triage", "It set off no repeated work in another app."),
    "file_management": ("File management", "It stood alone, outside any repeated piece of work."),
    "meeting": ("Meetings", "Time in a meeting is not a process to automate."),
    "client_list": ("The client's discard list", "The settings rule these apps out."),
    "unnamed": (UNNAMED, "They are in no process, and an app or site is named only on evidence that it is work."),
    "one_off": ("Stray rows", "They belong to no run."),
}


def reasoning_log(facts: Facts) -> list[Row]:
    """Listed processes first, then whatever was ruled out, largest first."""
    members = {row["cluster_no"]: row["process_id"] for row in facts.rows("process_members")}
    entries = [_cluster_entry(facts, row, members.get(row["cluster_no"])) for row in facts.rows("clusters")]
    entries += [_left_out_entry(row) for row in facts.rows("left_out") if row["kind"] in ("discard", "interruption")]
    order = ("process", "candidate", "not_a_process")
    return sorted(entries, key=lambda entry: (order.index(entry["verdict"]), -entry["hours"], entry["id"]))


def _cluster_entry(facts: Facts, cluster: Row, process_id: str | None) -> Row:
    runs = cluster["clean_count"] + cluster["possible_count"]
    name = f"{_KINDS[cluster['kind']]}: {facts.row('named_clusters', cluster_no=cluster['cluster_no'])['label']}"
    verdict, why = "not_a_process", [sentence(cluster["reason"])]
    if process_id == cluster["cluster_id"]:
        work = facts.row("workload", process_id=process_id)
        name, verdict = facts.profiles[cluster["cluster_id"]].name, work["tier"]
        why.append(tier_note(facts, work))
        if work["interruption_count"]:
            cut = counted(work["interruption_count"], "interruption")
            why.append(f"Cut out: {cut}, {number(work['interruption_minutes'])} min in all.")
    decisions = facts.rows("decision_log", process_id=cluster["cluster_id"], is_applied=True)
    return {
        "id": cluster["cluster_id"],
        "candidate": name,
        "verdict": verdict,
        "why": " ".join([*why, *(f"Operator: {row['text']}" for row in decisions)]),
        "common_path_coverage_pct": cluster["path_pct"] if cluster["tier"] != "excluded" else 0,
        "case_n": runs,
        "hours": cluster["hours"],
        "evidence": cluster["evidence"],
    }


def _left_out_entry(row: Row) -> Row:
    name, why = _LEFT_OUT[row["reason"]]
    where = f", with time in {listed(row['apps'][:3])}" if row["apps"] else ""
    return {
        "id": "",
        "candidate": name,
        "verdict": "not_a_process",
        "why": f"{counted(row['row_count'], 'row')}{where}. {why}",
        "common_path_coverage_pct": 0,
        "case_n": 0,
        "hours": row["hours"],
        "evidence": row["evidence"],
    }


def cross_check(facts: Facts) -> list[Row]:
    return [_pattern_entry(facts, row) for row in facts.rows("cross_check")]


def _pattern_entry(facts: Facts, row: Row) -> Row:
    minutes = f", {number(row['their_minutes'])} min on average" if row["their_minutes"] else ""
    entry = {"pattern": row["name"], "their_frequency": counted(row["their_runs"], "run") + minutes}
    if row["process_id"] is None:
        return entry | {"our_frequency": "no match", "discrepancy_note": "Most of its rows are in no listed process."}
    differing = [name for name in ("runs", "minutes") if row[f"do_{name}_differ"]]
    note = f"The {listed(differing)} differ by over a quarter; ours are used." if differing else "They agree."
    return entry | {
        "our_frequency": f"{counted(row['our_runs'], 'run')}, {number(row['our_minutes'])} min at the median",
        "discrepancy_note": f"Matches “{facts.profiles[row['process_id']].name}”. {note}",
    }


def review(facts: Facts, processes: list[Row]) -> Row:
    names = {process["id"]: f"{process['name']} ({process['id']})" for process in processes}

    def decisions(is_applied: bool) -> list[str]:
        rows = facts.rows("decision_log", is_applied=is_applied)
        return [f"{names.get(row['process_id'], row['process_id'])}: {row['text']}" for row in rows]

    is_by_rules = all(profile.worded_by == "rules" for profile in facts.profiles.values())
    return {
        "verdict": "passed",
        "checkpoint": ("adjusted" if decisions(True) else "approved") if facts.unreviewed == {} else "auto-passed",
        "not_reviewed": [
            f"{name}: {facts.unreviewed[key]} since the review"
            for key, name in names.items()
            if facts.unreviewed and key in facts.unreviewed
        ],
        "decisions": decisions(True),
        "unmatched_decisions": decisions(False) + [f"{names[key]}: {text}" for key, text in refusals(facts.tables)],
        "demoted": [process["name"] for process in processes if process["tier"] == "candidate"],
        "stripped": [_stripped(row) for row in facts.rows("privacy_counts")],
        "threshold_sensitivity": _sensitivity(facts),
        "reproducibility_note": "The same captures, settings and decisions give the same report, byte for byte"
        + ("." if is_by_rules else ", as long as the language model's stored answers are kept."),
    }


def _stripped(row: Row) -> str:
    if row["kind"] == "doubtful":
        return f"doubtful text, withheld until an operator reviews it: {number(row['count'])}"
    return f"{row['kind'].replace('_', ' ')}: {number(row['count'])}"


def _sensitivity(facts: Facts) -> str:
    trials = facts.rows("sensitivity")
    if not any(row["process_count"] for row in trials):
        return "Only work with a fixed order of screens is read again at other gaps, and none was found."
    gaps, counts, minutes = (
        listed(number(row[column]) for row in trials) for column in ("gap_minutes", "process_count", "minutes")
    )
    if not any(row["process_shift_pct"] or row["time_shift_pct"] for row in trials):
        return f"Splitting the busiest day at gaps of {gaps} minutes changes neither its routines nor their time."
    is_sensitive = any(row["is_sensitive"] for row in trials)
    result = "That is a shift of over 25%, so treat the counts with care." if is_sensitive else "No shift is over 25%."
    return f"Split at gaps of {gaps} minutes, the busiest day has {counts} routines in {minutes} minutes. {result}"
