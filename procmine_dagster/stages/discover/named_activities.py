"""Apply the naming rule, and review the text that it lets through. Later stages take captured text only from here."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from procmine_dagster.cleaning.apps import OTHER_WEBSITE
from procmine_dagster.engine.plan import Person, Plan
from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.mining.hints import BLANK
from procmine_dagster.privacy import UNNAMED, naming
from procmine_dagster.privacy.naming import FoundStep
from procmine_dagster.privacy.outgoing import Outgoing
from procmine_dagster.privacy.review import Review
from procmine_dagster.privacy.work_tools import WorkTools, declared_tools, is_public_site
from procmine_dagster.settings import PrivacySettings
from procmine_dagster.stages.ground.clean_activities import CLEAN_ACTIVITIES, working_names
from procmine_dagster.stages.withheld import write_review_file

_SHOWN = "Empty unless the row is in a shown step. Personal details are pseudonyms."
_CLUSTER_NO = column("bigint", "The cluster, as in `clusters`.")

NAMED_ACTIVITIES = table(
    "named_activities",
    **{name: CLEAN_ACTIVITIES.columns[name] for name in ("row_no", "activity_id", "day", "started_ms", "ended_ms")},
    duration_ms=CLEAN_ACTIVITIES.columns["duration_ms"],
    duration_basis=CLEAN_ACTIVITIES.columns["duration_basis"],
    app=column("varchar", f"The app or site if there is evidence that it is work, and else “{UNNAMED}”."),
    function_group=column("varchar", "What a named app is for; Other for the rest."),
    left_out_reason=column("varchar", "Why the row is in no run, or empty. It is `unnamed` if the app is."),
    is_shown=column("boolean", "The row is in a step whose words may be shown."),
    title=column("varchar", f"The window's title. {_SHOWN}"),
    url=column("varchar", f"The page's address. {_SHOWN}"),
    summary=column("varchar", f"The recorder's summary. {_SHOWN}"),
    screen_ids=column("varchar", f"ID-like tokens of the screen's text. {_SHOWN}"),
)

NAMED_CLUSTERS = table(
    "named_clusters",
    cluster_no=_CLUSTER_NO,
    cluster_id=column("varchar", "The id by which an operator releases it."),
    work_evidence=column(
        "varchar", "released, business_system, record_ids, work_channel or work_tools. With none it is not confirmed."
    ),
    is_named=column("boolean", "Words of its titles may be shown."),
    label=column("varchar", "Its main named apps, or the words that an operator released."),
)

NAMED_STEPS = table(
    "named_steps",
    cluster_no=_CLUSTER_NO,
    step_no=column("bigint", "The step's place in its cluster, from 1."),
    app=NAMED_ACTIVITIES.columns["app"],
    screen=column("varchar", f"The constant words of its titles, with {BLANK} for what varies or is withheld."),
    is_on_path=column("boolean", "Most runs take it."),
    is_shown=column("boolean", "Its words may be shown."),
)

NAMED_PATTERNS = table(
    "named_patterns",
    pattern_no=column("bigint", "A pattern of the capture tool's, as in `capture_patterns`."),
    name=column("varchar", "The tool's name for it if most of its rows are in shown steps, and else its number."),
)

WITHHELD_TEXT = table(
    "withheld_text",
    text=column("varchar", "Constant text of a named process that waits for an operator. As private as the capture."),
    reason=column("varchar", "Why it is in doubt."),
    row_count=column("bigint", "The rows of shown steps that hold it."),
)

NAMED_APPS = table("named_apps", app=column("varchar", "An app with evidence that it is work."))

REVIEWED_ROWS = table(
    "reviewed_rows",
    row_no=column("bigint", "A row from which the review withheld something."),
    title=column("varchar", "Its title, with pseudonyms for that."),
    url=column("varchar", "Its address, likewise."),
    summary=column("varchar", "Its summary, likewise."),
)


class Inputs(NamedTuple):
    privacy: PrivacySettings
    declared_tools: tuple[str, ...]
    working_names: tuple[str, ...]


def given(plan: Plan, person: Person) -> Inputs:
    return Inputs(person.settings.privacy, declared_tools(person.settings), working_names(person.settings))


def _labelled_rows(task: Task[Inputs]) -> pd.DataFrame:
    tables = task.tables
    rows = tables["clean_activities"].merge(tables["row_labels"], on="row_no")
    rows["cluster_no"] = rows["case_no"].map(tables["case_labels"].set_index("case_no")["cluster_no"])
    rows["is_in_private_window"] = rows["row_no"].isin(tables["private_window_rows"]["row_no"])
    hinted = rows[rows["step_no"].notna() & (rows["hint"] != "")]
    texts = (hinted["title"] + " " + hinted["url"] + " " + hinted["summary"] + " " + hinted["screen_ids"]).str.lower()
    is_tied = [hint in text for hint, text in zip(hinted["hint"].str.lower().tolist(), texts.tolist(), strict=True)]
    rows["is_tied"] = pd.Series(is_tied, index=hinted.index, dtype=bool).reindex(rows.index, fill_value=False)
    return rows.sort_values("row_no", ignore_index=True)


def _share_of_screen(rows: pd.DataFrame, is_counted: pd.Series, *within: str) -> pd.Series:
    """For each row, the share of all rows of its screen that are counted and agree with it in these columns."""
    screen = [rows["app"], rows["screen"]]
    counted = is_counted.groupby([*screen, *(rows[name] for name in within)]).transform("sum")
    return counted / is_counted.groupby(screen).transform("size")


def _open_to_anyone(task: Task[Inputs], in_steps: pd.DataFrame, tools: WorkTools) -> pd.Series:
    programs = in_steps["row_no"].map(task.tables["raw_activities"].set_index("row_no")["app"])
    windows = list(zip(in_steps["app"].tolist(), programs.tolist(), in_steps["url"].tolist(), strict=True))
    is_open = {window: tools.is_open_to_anyone(window[0], is_public_site(*window[1:])) for window in set(windows)}
    return pd.Series([is_open[window] for window in windows], index=in_steps.index, dtype=bool)


def _record_time(in_steps: pd.DataFrame, with_ids: list[int]) -> pd.Series:
    """For each row, the time that runs with IDs spend in its app. Sites with no name are told apart by their IDs."""
    series = in_steps["hint"].where(in_steps["app"] == OTHER_WEBSITE, "").str.replace(r"\d", "0", regex=True)
    spent = in_steps["duration_ms"].where(in_steps["cluster_no"].isin(with_ids), 0)
    return spent.groupby([in_steps["app"], series]).transform("sum")


def _found_steps(
    task: Task[Inputs], rows: pd.DataFrame, tools: WorkTools, with_ids: list[int]
) -> dict[int, list[FoundStep]]:
    is_step = rows["step_no"].notna()
    in_steps = rows.assign(own_share=_share_of_screen(rows, is_step, "cluster_no"))[is_step]
    is_open = _open_to_anyone(task, in_steps, tools)
    at_work = in_steps["row_no"].mask(is_open).groupby(in_steps["case_no"])
    in_steps = in_steps.assign(
        is_open_to_anyone=is_open,
        is_enclosed=in_steps["row_no"].between(at_work.transform("min"), at_work.transform("max")),
        record_share=_record_time(in_steps, with_ids) / max(rows["duration_ms"].sum(), 1),
    )
    flags = ("is_tied", "is_in_private_window", "is_open_to_anyone", "is_enclosed")
    measures = dict.fromkeys((*flags, "record_share", "own_share"), "mean") | {"case_no": "nunique"}
    by_step = in_steps.groupby(["cluster_no", "step_no"]).agg(measures).to_dict("index")
    runs = rows.groupby("cluster_no")["case_no"].nunique().to_dict()
    steps = defaultdict(list)
    for step in task.records("step_labels"):
        if its := by_step.get((step["cluster_no"], step["step_no"])):
            steps[step["cluster_no"]].append(
                FoundStep(
                    **{name: step[name] for name in ("step_no", "app", "screen", "is_on_path")},
                    **{name: its[name] >= 0.5 for name in flags},
                    record_share=its["record_share"],
                    run_share=its["case_no"] / runs[step["cluster_no"]],
                    own_share=its["own_share"],
                )
            )
    return steps


def _name(task: Task[Inputs]) -> dict[str, Rows]:
    privacy, declared, keep = task.given
    tools, rows = WorkTools(declared), _labelled_rows(task)
    clusters = {row["cluster_no"]: row for row in task.records("clusters")}
    with_ids = [number for number, cluster in clusters.items() if cluster["has_record_ids"]]
    steps = _found_steps(task, rows, tools, with_ids)
    systems = {app for number in with_ids for app in naming.in_house_systems(steps[number], tools)}
    taught = {row["cluster_no"] for row in task.records("cluster_labels") if row["taught_as"]}
    evidence = {
        number: naming.work_evidence(
            steps[number],
            tools,
            systems,
            has_record_ids=cluster["has_record_ids"],
            is_released=cluster["cluster_id"] in privacy.released or number in taught,
        )
        for number, cluster in clusters.items()
    }
    is_in_work = rows["cluster_no"].map(evidence).isin(naming.NAMING_EVIDENCE)
    shares = _share_of_screen(rows, is_in_work)
    share_in_work = shares.groupby([rows["cluster_no"], rows["step_no"]]).mean().to_dict()
    work_apps = {app for number in clusters for app in naming.apps_inside(steps[number], evidence[number])}
    shown = {
        (number, step.step_no): step
        for number in clusters
        for step in steps[number]
        if naming.is_step_shown(
            step, steps[number], evidence[number], tools, work_apps, share_in_work[number, step.step_no]
        )
    }
    named = naming.named_apps(rows["app"].unique(), shown.values(), tools)

    is_shown = pd.MultiIndex.from_frame(rows[["cluster_no", "step_no"]]).isin(list(shown)) if shown else False
    shown_rows = rows[(rows["step_no"].notna() & is_shown).to_numpy()]
    outgoing = Outgoing(Review(privacy, [*keep, *named]), task.client.pseudonym_key())
    screens = outgoing.screens(shown_rows, {place: step.screen for place, step in shown.items()})
    patterns = _pattern_names(task, set(shown_rows["activity_id"].tolist()), outgoing)
    withheld = outgoing.withheld(shown_rows, task.records("doubtful_text"))
    write_review_file(task.client, task.person, withheld)

    spent: dict[int, dict[str, int]] = defaultdict(dict)
    by_app = rows.groupby(["cluster_no", "app"], as_index=False)[["duration_ms"]].sum()
    for number, app, duration_ms in by_app.itertuples(index=False):
        spent[number][app] = duration_ms
    return {
        "named_apps": [{"app": app} for app in named],
        "named_clusters": [
            {
                "cluster_no": number,
                "cluster_id": cluster["cluster_id"],
                "work_evidence": evidence[number],
                "is_named": evidence[number] in naming.NAMING_EVIDENCE,
                "label": privacy.released.get(cluster["cluster_id"]) or naming.label_by_tools(spent[number], named),
            }
            for number, cluster in clusters.items()
        ],
        "named_steps": [
            step
            | {
                "app": step["app"] if step["app"] in named else UNNAMED,
                "screen": screens.get((step["cluster_no"], step["step_no"]), BLANK),
                "is_shown": (step["cluster_no"], step["step_no"]) in shown,
            }
            for step in task.records("step_labels")
        ],
        "named_patterns": patterns,
        "reviewed_rows": outgoing.changed_rows(shown_rows),
        "withheld_text": [entry._asdict() for entry in withheld],
    }


def _pattern_names(task: Task[Inputs], shown_ids: set[str], outgoing: Outgoing) -> list[dict[str, object]]:
    """The capture tool names whatever recurs, lunch included."""
    captured = set(task.tables["clean_activities"]["activity_id"].tolist())
    names = []
    for pattern in task.records("capture_patterns"):
        cited = captured.intersection(pattern["activity_ids"] or ())
        is_work = 2 * len(cited & shown_ids) > len(cited)
        name = outgoing.text(pattern["name"]) if is_work else f"Unnamed pattern {pattern['pattern_no']}"
        names.append({"pattern_no": pattern["pattern_no"], "name": name})
    return names


STAGE = Stage(
    NAMED_ACTIVITIES,
    gate="Every row is kept, and none without evidence of work shows its text or its kind.",
    reconciliation=[
        rule(lambda t: (t.row_count == t.clean_count) & (t.duration_ms == t.clean_ms), "Naming lost or added time."),
        rule(lambda t: t.unfounded_text_count == 0, "A row outside every named process still has its text."),
        rule(lambda t: t.hinting_count == 0, "An unnamed row shows what kind of app it was in."),
    ],
    step=Step(
        _name,
        reads={
            "clean_activities": "row_no, activity_id, duration_ms, app, title, url, summary, screen_ids",
            "raw_activities": "row_no, app",
            "private_window_rows": "row_no",
            "doubtful_text": "text, reason, pseudonym",
            "row_labels": "row_no, case_no, step_no, screen, hint",
            "case_labels": "case_no, cluster_no",
            "cluster_labels": "cluster_no, taught_as",
            "step_labels": "cluster_no, step_no, app, screen, is_on_path",
            "clusters": "cluster_no, cluster_id, has_record_ids",
            "capture_patterns": "pattern_no, name, activity_ids",
        },
        keeps=[NAMED_CLUSTERS, NAMED_STEPS, NAMED_PATTERNS, WITHHELD_TEXT],
        feeds=[NAMED_APPS, REVIEWED_ROWS],
        is_heavy=True,
    ),
    given=given,
)
