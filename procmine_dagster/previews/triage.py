"""The checkpoint's table, read from the triage asset alone, so that it also shows while a client waits for review."""

from procmine_dagster.previews.markdown import Entries, render
from procmine_dagster.previews.view import Row, Team, View
from procmine_dagster.stages import approval
from procmine_dagster.stages.checkpoint.process_rows import step_label
from procmine_dagster.wording import counted, listed

_MOST_EXCLUSIONS = 5
_MOST_IDS = 5
_STEPS = """select process_id, step_no, app, screen, time_min, is_automatable
    from step_times join step_profiles using (person, process_id, step_no) where person = $1 order by step_no"""
_EXCLUDED = """select cluster_id, n.label, kind, hours, reason
    from clusters join named_clusters as n using (person, cluster_id)
    where person = $1 and tier = 'excluded' order by hours desc, cluster_id"""


def entries(team: Team) -> Entries:
    """Everyone is shown, since an approval covers the whole table."""
    unreviewed = approval.unreviewed(team.connection, team.plan) if team.plan.decisions else None
    marks = {
        view.person.key: None if unreviewed is None else unreviewed.get(view.person.key, {}) for view in team.views
    }
    people = team.remembered("triage", _of_person, marks)
    status = f"{review_status(team)} {not_reviewed(team)}".strip()
    return {
        "status": status,
        "triage_table": render("triage", people=people, status=status, client=team.plan.client.name),
        "processes": [
            {"role": person["role"]} | row if len(people) > 1 else row for person in people for row in person["rows"]
        ],
    }


def _of_person(view: View, unreviewed: dict[str, approval.Change] | None) -> Row:
    steps, excluded = view.rows(_STEPS), view.rows(_EXCLUDED)
    decisions = view.rows("from decision_log where person = $1 order by entry_no")
    triage = view.rows("from triage where person = $1 order by list_rank")
    processes = [_process(view, row, steps, unreviewed) for row in triage]
    markdown = render(
        "triage_person",
        money=view.money,
        processes=processes,
        decisions=[_redacted(view, row, "text") for row in decisions],
        excluded=[_redacted(view, row, "label", "reason") for row in excluded[:_MOST_EXCLUSIONS]],
        excluded_count=len(excluded),
    )
    rows = [
        {"id": row["process_id"], "name": row["name"], "hours a year": row["annual_hours"], "review": row["review"]}
        for row in processes
    ]
    return {"role": view.role, "markdown": markdown, "rows": rows}


def review_status(team: Team) -> str:
    is_waiting = approval.is_waiting(team.connection, team.plan)
    if team.plan.decisions is None:
        return "Waiting for review." if is_waiting else "Nobody has reviewed the triage table, so it passed by itself."
    if not_reviewed(team):
        return "Waiting for review again." if is_waiting else "An operator reviewed an earlier triage table."
    return "An operator has reviewed the triage table."


def not_reviewed(team: Team) -> str:
    """What an earlier review does not cover. It names processes by id alone, since the overview repeats it."""
    changes = approval.unreviewed(team.connection, team.plan).values() if team.plan.decisions else ()
    named = list(dict.fromkeys(f"{name} is {change}" for own in changes for name, change in own.items()))
    more = [counted(len(named) - _MOST_IDS, "more process", "more processes")] if len(named) > _MOST_IDS else []
    return f"Since the last review, {listed([*named[:_MOST_IDS], *more])}." if named else ""


def _process(view: View, row: Row, steps: list[Row], unreviewed: dict[str, approval.Change] | None) -> Row:
    own = [step for step in steps if step["process_id"] == row["process_id"]]
    return _redacted(view, row, "name", "what_it_is") | {
        "review": "not reviewed" if unreviewed is None else unreviewed.get(row["process_id"], "reviewed"),
        "steps": [step | {"label": view.redacted(step_label(step["app"], step["screen"]))} for step in own],
    }


def _redacted(view: View, row: Row, *columns: str) -> Row:
    return row | {column: view.redacted(row[column]) for column in columns}
