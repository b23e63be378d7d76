"""A client's ledger page. It quotes only the published reports, which have been scanned."""

import re
from collections import Counter
from functools import partial

from procmine_dagster import wording
from procmine_dagster.ledger import Ledger
from procmine_dagster.ledger.changes import CHANGES_NAME
from procmine_dagster.ledger.changes_model import Changes
from procmine_dagster.ledger.team import ROLLUP_NAME
from procmine_dagster.operations import decision_ids, status
from procmine_dagster.previews.markdown import Entries, Markdown, Table, render
from procmine_dagster.previews.triage import not_reviewed, review_status
from procmine_dagster.previews.view import Team
from procmine_dagster.stages.report import published
from procmine_dagster.wording import counted, listed, number

# The overview and `procmine status` read these.
LAST_DAY, NOT_REVIEWED, NOT_APPLIED = "last_captured_day", "not_reviewed", "not_applied"


def entries(team: Team) -> Entries:
    """Plain values first, so that the page answers at a glance and Dagster can plot them."""
    client, rows = team.plan.client, team.rows("from ledger order by file_name")
    ledgers = list(published.ledgers(team.connection).values())
    path, headline = status.report(client, "captures") or (client.reports, "")
    page: Entries = {"status": f"Published. {review_status(team)}", "headline": headline}
    page |= {NOT_REVIEWED: not_reviewed(team), NOT_APPLIED: decision_ids.not_applied(team.connection, team.plan)}
    page |= _numbers(team) | of_capture(team)
    page["what_changed"] = _what_changed(published.read_changes(client))
    # A short one is shown in a table's cell, where the file's own headings would be far too large.
    changes = (client.reports / CHANGES_NAME).read_text(encoding="utf-8").partition("\n")[2]
    page["changes"] = Markdown(re.sub(r"(?m)^#+ ", "#### ", changes))
    reports = [
        render("report", text=_without_json(row["report"]), headline=ledger.exec_rollup.headline)
        for row, ledger in zip(rows, ledgers, strict=True)
    ]
    if len(rows) == 1:
        page |= {"report": reports[0], "processes": _processes(ledgers[0])}
    else:
        rollup = (client.reports / ROLLUP_NAME).read_text(encoding="utf-8")
        page["report"] = render("report", text=rollup, headline=headline)
        page["people"] = [{"role": one.meta.user_role, "headline": one.exec_rollup.headline} for one in ledgers]
    page["headline_explained"] = render("headline", ledgers=ledgers, money=wording.money)
    page["file"] = f"reports/{client.name}/{path.name}"
    if len(rows) > 1:  # by file name, since two roles may read alike once redacted
        page |= {row["file_name"]: report for row, report in zip(rows, reports, strict=True)}
    return page


def while_waiting(team: Team) -> Entries:
    page: Entries = {
        "status": review_status(team),
        NOT_REVIEWED: not_reviewed(team),
        NOT_APPLIED: decision_ids.not_applied(team.connection, team.plan),
        "next": "Read the table on the `triage` asset. Then launch `analyze` with `approve: true`, or with decisions.",
    }
    if earlier := status.report(team.plan.client, "captures"):
        page["headline_of_the_last_report"] = earlier[1]
    return page | of_capture(team)


def of_habits(team: Team) -> Entries:
    found = status.report(team.plan.client, "histories")
    if found is None:
        return {}
    path, headline = found
    return {
        "status": "Published.",
        "headline": headline,
        "report": render("report", text=path.read_text(encoding="utf-8"), headline=headline),
        "file": str(path.relative_to(team.plan.client.home)),
    }


def _without_json(report: str) -> str:
    return report.rpartition("\n```json\n")[0] + "\nThe JSON ledger is in the report's file.\n"


def _what_changed(changes: Changes | None) -> str:
    compared = [(person, person.previous) for person in (changes.people if changes else ()) if person.previous]
    if not (changes and compared):
        return "This is the first analysis."
    before = sum(previous.hours_saved_per_year.base for _, previous in compared)
    now = sum(person.now.hours_saved_per_year.base for person, _ in compared)
    move = f"went from {number(before)} to" if number(before) != number(now) else "stayed at"
    whose = f", for the {counted(len(compared), 'person', 'people')} analysed before" * (len(changes.people) > 1)
    kinds = Counter(one.kind.lower() for person, _ in compared for one in person.processes if one.kind != "Steady")
    causes = sorted({cause for person, _ in compared for revision in person.revisions for cause in revision.causes})
    parts = [
        f"Hours saved a year {move} {number(now)}{whose}.",
        kinds and f"Processes: {listed(f'{count} {kind}' for kind, count in kinds.items())}.",
        changes.gone and f"No longer reported: {counted(len(changes.gone), 'person', 'people')}.",
        causes and f"Cause: {listed(causes)}.",
    ]
    return " ".join(str(part) for part in parts if part)


def _numbers(team: Team) -> Entries:
    """Money is named by its currency, so that a plot never joins two."""
    totals = team.rows("select currency, hours, net from team where level = 'total' order by currency")
    hours = round(sum(float(row["hours"]) for row in totals), 1)
    nets: Entries = {f"net_per_year_{row['currency']}": float(row["net"]) for row in totals}
    return {"hours_saved_per_year": hours, **nets}


def of_capture(team: Team) -> Entries:
    [row] = team.rows("select round(sum(active_hours), 1) as hours, max(last_day) as last_day from coverage")
    return {"hours_captured": float(row["hours"] or 0)} | ({LAST_DAY: str(row["last_day"])} if row["last_day"] else {})


def _processes(ledger: Ledger) -> Table:
    money = partial(wording.money, currency=ledger.meta.cost_basis.currency)
    return [
        {
            "process": f"{process.name} ({process.id})",
            "hours a year": process.annual_hours.base,
            "verdict": process.automation.verdict.replace("_", " ") if process.automation else "not detailed",
            "hours saved": process.savings.annual_hours_saved.base if process.savings else 0,
            "net a year": money(process.savings.net_annual_dollars_saved.base if process.savings else 0),
        }
        for process in ledger.processes
    ]
