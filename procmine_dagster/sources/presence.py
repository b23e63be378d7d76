"""Whether someone was at the computer, from the tracker's away status and from what the windows show."""

import re

import pandas as pd

from procmine_dagster.cleaning.catalogue import RULES, catalogue, is_browser, keys, program_keys
from procmine_dagster.sources.intervals import TIMES, Spans, complement, cut_to, is_inside, lengths, union
from procmine_dagster.sources.rows import HOUR_MS, MINUTE_MS

# Status watchers poll, and leave gaps of this size in an unbroken stretch.
_STATUS_GAP_MS = 5_000
# Few people work on one unchanged window for longer, so it is what a window is credited when nothing else tells.
LAST_WINDOW_MS = 30 * MINUTE_MS
# Longer than a working day: the computer was left on.
LEFT_ON_MS = 10 * HOUR_MS
# Nobody types for longer without a pause of minutes: the watcher is stuck on "active".
LONGEST_ACTIVE_MS = 13 * HOUR_MS
# A meeting's window that stays in front for longer was left open after the meeting.
LONGEST_CALL_MS = 4 * HOUR_MS
# A pop-up makes two switches by itself. Five, each within an hour of the last, show that a person is there.
_SWITCHES_BY_HAND = 5
# Below this share of the recorded time, a fault of the away status is not worth a sentence.
_NOTABLE_SHARE = 0.05

_CALLS = RULES["calls"]
_SELF_RAISING = keys([*RULES["noise"]["lock_screen"], *RULES["noise"]["system"], ""])

_MISSING = (
    "The away status is missing for some or all of the time, so breaks may count as work there. "
    "Keep the tracker's away watcher running, and give its export too."
)
_STUCK = (
    "The tracker said away while the person kept switching apps, so that time counts, with any break in it. "
    "Restart the tracker's away watcher."
)
_CHANGING = (
    "Window titles kept changing in time marked away, which stays uncounted, since players and dashboards do that "
    "too. If it was work, restart the tracker's away watcher."
)


def time_present(rows: pd.DataFrame, status: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """One computer's rows, in time order, cut to when someone was there. Only an away status is absence."""
    rest = cut_to(status.loc[status["kind"] == "away", TIMES], complement(active_time(status)))
    marked_away = union(rest[lengths(rest) > 0], _STATUS_GAP_MS)
    begun_away = rows[is_inside(rows["started_ms"], marked_away)]
    by_hand = _stretches_of_switching(begun_away)
    evidence = union(pd.concat([by_hand, rows.loc[is_call(rows), TIMES]]))
    away = cut_to(pd.DataFrame(dict(zip(TIMES, marked_away, strict=True))), complement(evidence))
    pieces = cut_to(rows, complement(union(away)))

    uncounted = begun_away[~begun_away.index.isin(pieces.index)]
    notable_ms = _NOTABLE_SHARE * lengths(pieces).sum()
    unwatched = cut_to(rows, complement(union(status, _STATUS_GAP_MS)))
    faults = {
        _MISSING: rows["expects_status"].any() and lengths(unwatched).sum() > notable_ms,
        _STUCK: lengths(cut_to(begun_away, union(by_hand))).sum() > notable_ms,
        _CHANGING: uncounted["title"].nunique() > _SWITCHES_BY_HAND
        and lengths(uncounted).clip(upper=LAST_WINDOW_MS).sum() > notable_ms,
    }
    return pieces, [note for note, is_found in faults.items() if is_found]


def active_time(status: pd.DataFrame) -> Spans:
    return union(status[status["kind"] == "active"], _STATUS_GAP_MS)


def _stretches_of_switching(rows: pd.DataFrame) -> pd.DataFrame:
    """A title can change by itself, as a player's does, so only a change of app is a sign of someone."""
    ignored = [app for app in rows["app"].unique() if not _SELF_RAISING.isdisjoint(program_keys(app))]
    rows = rows[~rows["app"].isin(ignored)]
    is_after_gap = rows["started_ms"] - rows["ended_ms"].shift() > HOUR_MS
    starts = rows["started_ms"][(rows["app"] != rows["app"].shift()) | is_after_gap]
    chains = starts.groupby((starts.diff() > HOUR_MS).cumsum().to_numpy()).agg(["min", "max", "size"])
    chains = chains[chains["size"] >= _SWITCHES_BY_HAND]
    return pd.DataFrame({"started_ms": chains["min"], "ended_ms": chains["max"] + LAST_WINDOW_MS})


def is_call(rows: pd.DataFrame) -> pd.Series:
    """Rows that show a call or an online meeting, during which no key need be pressed."""
    # No tracker calls a person away in under a minute, which spares looking at most rows.
    rivals = rows.loc[lengths(rows).between(MINUTE_MS, LONGEST_CALL_MS), ["app", "title", "url"]]
    windows = list(rivals.itertuples(index=False, name=None))
    verdicts = {window: _shows_call(*window) for window in set(windows)}
    return pd.Series([verdicts[window] for window in windows], rivals.index, bool).reindex(rows.index, fill_value=False)


def _shows_call(program: str, title: str, url: str) -> bool:
    first, *others = re.split(" [-–—|] ", title[:200].lower())
    if is_browser(program) or not program:
        if re.search(_CALLS["pages"], f"{title[:200]} {url[:200]}", re.IGNORECASE):
            return True
        app = next(filter(None, map(catalogue().by_title, others)), "")
    else:
        app = catalogue().by_program(program) or program
    if app.lower() not in _CALLS["apps"] or re.fullmatch(_CALLS["sections"], re.sub(r"^\(\d+\) ", "", first)):
        return False
    # Teams names a meeting's window after its subject alone, and every other window after a section first.
    subject, *rest = title[:200].lower().split(" | ")
    is_subject = len(rest) == 1 and rest[0].startswith("microsoft teams") and " " in subject
    return is_subject or bool(re.search(_CALLS["words"], first))


def is_call_site(host: str) -> bool:
    return any(app.lower() in _CALLS["apps"] for app in catalogue().by_address(host, ""))
