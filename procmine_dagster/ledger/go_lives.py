"""The ledger's entry for each automation that has gone live."""

from procmine_dagster.ledger.facts import Facts, Row, span
from procmine_dagster.wording import counted, number


def go_lives(facts: Facts) -> list[Row]:
    return [
        _entry(facts, row) for row in sorted(facts.rows("go_lives"), key=lambda r: (r["live_since"], r["process_id"]))
    ]


def _entry(facts: Facts, row: Row) -> Row:
    key, is_measured = row["process_id"], row["hours"] is not None
    successors = sorted({one["process_id"] for one in facts.rows("live_processes", live_id=key)} - {key})
    names = (facts.profiles[one].name for one in (key, *successors) if one in facts.profiles)
    return {
        name: row[name]
        for name in ("process_id", "live_since", "days_before", "days_after", "runs_before", "runs_after")
    } | {
        "name": next(names, "A process that is no longer seen"),
        "successor_ids": successors,
        "hours_per_year_before": row["hours_before"],
        "hours_per_year_after": row["hours_after"],
        "hours_saved_per_year": span(row, "hours") if is_measured else None,
        "dollars_saved_per_year": span(row, "gross") if is_measured else None,
        "working": _working(row),
    }


def _working(row: Row) -> str:
    if not row["days_after"]:
        return "No working day has been captured since, so it is too early to say."
    if row["hours"] is None and row["days_before"]:
        return "No run of it is found in the days before, so there is nothing to compare."
    if row["hours"] is None:
        return "No day before it is in this window or in an earlier analysis, so there is nothing to compare."
    change = f"{counted(abs(row['saved_min']), 'minute')} {'more' if row['saved_min'] < 0 else 'less'}"
    if not row["saved_min"]:
        text = "Its time has moved no more than chance explains."
    elif row["is_by_run"]:
        text = f"A run takes {change}, at {number(row['units_per_year'])} runs a year. "
        text += "Runs are compared, since yearly totals also move with the workload."
    else:
        text = f"The work takes {change} a day, over {counted(row['units_per_year'], 'working day')} a year."
    if row["is_by_run"] and not row["runs_after"]:
        text += " No whole run is found since, so runs are counted from the visits to the screens that stayed."
    elif row["is_by_run"] and not row["is_steady"]:
        text += " The number of runs changed too, which is put down to the workload."
    elif not row["runs_after"]:
        text += " No run is found since: check that the work has stopped, and has not moved to other screens."
    elif not row["is_steady"]:
        text += " The number of runs changed too: check that the automation did that, and not the workload."
    earlier = " The figures before it come from the last analysis before that date." * row["is_from_earlier"]
    is_short = min(row["days_after"], 10 if row["is_from_earlier"] else row["days_before"]) < 10
    return f"{text}{earlier}{' With under ten working days on one side, it is rough.' * is_short}"
