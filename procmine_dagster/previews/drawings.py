"""The pictures of a person's tables."""

from collections import defaultdict
from itertools import groupby
from zoneinfo import ZoneInfo

from procmine_dagster import pictures
from procmine_dagster.previews.view import View
from procmine_dagster.wording import number

_MOST_LANES = 12
_NONE_SELECTED = "No process is selected for detail."
_RANGES_NOTE = "Estimated. A bar runs from low to high, and its ring is the base. Grey is not counted in the headline."

_BUSIEST_DAY = """
with busiest as (
    select a.day
    from clean_activities as a
    left join process_rows as r using (person, row_no)
    where a.person = $1
    group by a.day
    order by count(distinct r.process_id) desc, sum(r.duration_ms) desc, sum(a.duration_ms) desc, a.day
    limit 1
)
select a.day, a.started_ms, a.ended_ms, t.list_rank, t.name
from clean_activities as a
left join process_rows as r using (person, row_no)
left join triage as t using (person, process_id)
where a.person = $1 and a.day in (from busiest)
order by a.row_no
"""


def time_per_app(view: View) -> str:
    rows = view.rows("select app, hours, pct from baseline where person = $1 order by app_rank")
    if not rows:
        return "No activity was captured."
    bars = [
        pictures.Bar(view.redacted(row["app"]), row["hours"], f"{number(row['hours'])} h · {number(row['pct'])}%")
        for row in rows
    ]
    note = "Captured hours and share of active time. Noise is left out."
    return pictures.framed("Time per app", note, pictures.bars(bars)).markdown()


def busiest_day(view: View) -> str:
    """The day that shows the most processes."""
    rows = view.rows(_BUSIEST_DAY)
    if not rows:
        return "No activity was captured."
    listed = sorted({(row["list_rank"], row["name"]) for row in rows if row["list_rank"]})
    labels = {rank: view.redacted(name) for rank, name in listed[:_MOST_LANES]}
    stretches = defaultdict(list)
    for row in rows:
        stretches[row["list_rank"] if row["list_rank"] in labels else None].append((row["started_ms"], row["ended_ms"]))
    lanes = [pictures.Lane(label, stretches[rank]) for rank, label in labels.items()]
    lanes.append(pictures.Lane("Everything else", stretches[None], is_process=False))
    title = f"The day with the most processes: {rows[0]['day']:%A %Y-%m-%d}"
    return pictures.day_timeline(title, lanes, ZoneInfo(view.person.settings.timezone or "UTC")).markdown()


def process_maps(view: View) -> str:
    rows = view.rows(
        """select s.*, t.name, w.per_run_min
        from steps as s join triage as t using (person, process_id) join workload as w using (person, process_id)
        where s.person = $1 order by t.list_rank, s.step_no"""
    )
    maps = []
    for (key, name, minutes), group in groupby(rows, lambda row: (row["process_id"], row["name"], row["per_run_min"])):
        steps = [
            pictures.MapStep(
                view.redacted(row["action"]),
                view.redacted(row["app"]),
                row["time_min"],
                row["is_automatable"],
                row["is_on_path"],
                row["runs_seen"],
            )
            for row in group
        ]
        maps.append(pictures.process_map(f"{view.redacted(name)} ({key}): {number(minutes)} min a run", steps))
    return "\n\n".join(picture.markdown() for picture in maps) or _NONE_SELECTED


def savings(view: View) -> str:
    rows = view.rows(
        """select s.*, t.name from savings as s join triage as t using (person, process_id)
        where s.person = $1 order by s.is_counted desc, s.net desc, t.list_rank"""
    )
    if not rows:
        return _NONE_SELECTED
    [cost] = view.rows("select rate_source from cost_basis where person = $1")
    rate = ", at a placeholder rate" if cost["rate_source"] == "placeholder" else ""
    charts = []
    for column, title, show in (
        ("net", f"Net saving a year, in {view.currency}{rate}", view.money),
        ("hours", "Hours freed a year", lambda value: f"{number(value)} h"),
    ):
        spans = []
        for row in rows:
            low, base, high = row[f"{column}_low"], row[column], row[f"{column}_high"]
            caption = f"{show(base)} ({show(low)} to {show(high)})"
            spans.append(pictures.Span(view.redacted(row["name"]), low, base, high, caption, row["is_counted"]))
        charts.append(pictures.framed(title, _RANGES_NOTE, pictures.ranges(spans, show)).markdown())
    return "\n\n".join(charts)
