"""Replace personal details with pseudonyms, name the logical apps and mark the noise."""

from typing import NamedTuple

import pandas as pd
import pyarrow.compute

from procmine_dagster.cleaning import is_browser, resolve_apps
from procmine_dagster.engine.plan import Person, Plan
from procmine_dagster.engine.schemas import column, rule, table
from procmine_dagster.engine.stage import Rows, Stage, Step, Task
from procmine_dagster.mining.hints import id_tokens
from procmine_dagster.privacy import pseudonymise
from procmine_dagster.privacy.work_tools import PRIVATE_WINDOW
from procmine_dagster.settings import AppSettings, PrivacySettings, Settings

_TEXT = ["app", "title", "url", "summary", "screen_ids"]

_ROW_NO = column("bigint", "The row's place in time among the person's rows, as in `raw_activities`.")
_APP = column("varchar", "The logical app: a program or a site, never a browser. Private; see `named_activities`.")
_CONTENT = {
    "app": _APP,
    "function_group": column("varchar", "What the app is for, from the catalogue."),
    "discard_reason": column("varchar", "Why its use is presumed not to be a process, or empty."),
    "title": column("varchar", "The window's title without the app's name, with pseudonyms for personal details."),
    "url": column("varchar", "The page's address, with pseudonyms."),
    "summary": column("varchar", "The recorder's summary, with pseudonyms."),
    "screen_ids": column("varchar", "The ID-like tokens of the screen's text, separated by spaces."),
}

CLEAN_ACTIVITIES = table(
    "clean_activities",
    row_no=_ROW_NO,
    activity_id=column("varchar", "The capture's own id for the row, which evidence cites."),
    day=column("date", "The local day."),
    started_ms=column("bigint", "Its start in milliseconds since 1970 UTC, after any earlier row has ended."),
    ended_ms=column("bigint", "Its end, likewise."),
    duration_ms=column("bigint", "The time that no earlier row covers."),
    duration_basis=column("varchar", "`seen` if the end was recorded, and else `reasoned`."),
    **_CONTENT,
)

CLEANED_ROWS = table("cleaned_rows", row_no=_ROW_NO, **_CONTENT)

NOISE_ROWS = table(
    "noise_rows",
    row_no=_ROW_NO,
    app=_APP,
    noise_reason=column("varchar", "Why the row is no activity, such as lock_screen or client_list."),
)

PRIVATE_WINDOW_ROWS = table("private_window_rows", row_no=_ROW_NO)

PERSONAL_TERMS = table(
    "personal_terms",
    term=column("varchar", "A name that the capture gave away, in lower case. As private as the capture."),
)

DOUBTFUL_TEXT = table(
    "doubtful_text",
    text=column("varchar", "Text that may be personal, and was replaced. As private as the capture."),
    reason=column("varchar", "Why it is in doubt."),
    pseudonym=column("varchar", "What stands in its place."),
)

PRIVACY_COUNTS = table(
    "privacy_counts",
    kind=column("varchar", "A kind of personal detail."),
    count=column("bigint", "How many were replaced."),
)


def working_names(settings: Settings) -> tuple[str, ...]:
    """Names that the operator gave for the company and its tools, which are never a person's."""
    tools = (*settings.tools, *settings.internal_apps, *settings.automation_tools, *settings.apps.names.values())
    return tuple(name for name in (settings.company, *tools) if name)


class Inputs(NamedTuple):
    apps: AppSettings
    privacy: PrivacySettings
    working_names: tuple[str, ...]


def given(plan: Plan, person: Person) -> Inputs:
    plan.client.pseudonym_key()  # made here, before parallel steps could each make their own
    terms = person.settings.privacy.model_copy(update={"released": {}})  # a release changes no row here
    return Inputs(person.settings.apps, terms, working_names(person.settings))


def _clean(task: Task[Inputs]) -> dict[str, Rows]:
    apps, privacy, keep = task.given
    rows = task.tables["raw_activities"]
    rows = rows[rows["set_aside_reason"] == ""].sort_values("row_no", ignore_index=True)
    rows["screen_ids"] = _screen_ids(rows["screen_text"])
    in_private_windows = rows.loc[rows["title"].str.contains(PRIVATE_WINDOW), ["row_no"]]
    scrubbed = pseudonymise(rows[["row_no", *_TEXT]], _TEXT, task.client.pseudonym_key(), privacy, keep)
    resolved = resolve_apps(scrubbed.rows, apps)
    rows = scrubbed.rows.assign(**{column: resolved[column] for column in resolved.columns})
    is_noise = rows["noise_reason"] != ""
    return {
        "cleaned_rows": rows.loc[~is_noise, ["row_no", *_TEXT, "function_group", "discard_reason"]],
        "noise_rows": rows.loc[is_noise, ["row_no", "app", "noise_reason"]],
        "private_window_rows": in_private_windows,
        "doubtful_text": pd.DataFrame(scrubbed.doubtful, columns=["text", "reason", "pseudonym"]),
        "personal_terms": [{"term": term} for term in scrubbed.terms],
        "privacy_counts": [{"kind": kind, "count": count} for kind, count in sorted(scrubbed.counts.items()) if count],
    }


def _screen_ids(screens: pd.Series) -> pd.Series:
    """Screens all differ, but little is left of them without the plain words and amounts, which are never IDs."""
    plain = r"(?:^|\s)(?:(?:[^\s0-9]+|[0-9.,]+)(?:\s+|$))+"
    rests = pd.Series(pyarrow.compute.replace_substring_regex(pyarrow.array(screens), plain, " "), dtype="str")
    return rests.map({rest: id_tokens(rest) for rest in rests.unique()}).astype("str")


STAGE = Stage(
    CLEAN_ACTIVITIES,
    gate="No overlap, no browser as an app, no noise.",
    reconciliation=[
        rule(lambda t: t.overlap_count == 0, "Rows overlap in time."),
        rule(lambda t: t.noise_count == 0, "A row marked as noise is among the activities."),
        rule(
            lambda t: ~t.app.map(is_browser).astype(bool),
            "A browser is named as an app.",
            "Under [apps.names] in client.toml, give the name of the site or product instead.",
        ),
    ],
    step=Step(
        _clean,
        reads={"raw_activities": "row_no, set_aside_reason, app, title, url, summary, screen_text"},
        feeds=[CLEANED_ROWS],
        keeps=[NOISE_ROWS, PRIVATE_WINDOW_ROWS, PERSONAL_TERMS, DOUBTFUL_TEXT, PRIVACY_COUNTS],
        is_heavy=True,
    ),
    given=given,
)
