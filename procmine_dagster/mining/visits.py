"""Merge a person's rows into visits: unbroken stays on one screen, each with the hints that may tie it to a case."""

import re
from collections import Counter, defaultdict
from dataclasses import astuple, dataclass, fields
from functools import cache

import numpy as np
import pandas as pd

from procmine_dagster import knowledge
from procmine_dagster.mining.evidence import MOST
from procmine_dagster.mining.hints import (
    DATE,
    MAX_SCREEN_IDS,
    Value,
    address_id,
    id_kind,
    is_id,
    renumber_pseudonyms,
    text_values,
)
from procmine_dagster.mining.merging import ECHO_REACH
from procmine_dagster.mining.model import Stay
from procmine_dagster.mining.screens import Screen, find_screens

FEW_VISITS = 4  # one case may well have this many visits to a screen
_PAGE_NAME = re.compile(r"[A-Za-z][A-Za-z_-]{2,}")


@dataclass(frozen=True)
class Visits:
    """The tables that stages/discover/visits.py describes."""

    visits: pd.DataFrame
    hints: pd.DataFrame
    screens: pd.DataFrame


def texts(column: pd.Series) -> list[str]:
    """Equal texts are one object, so each is decoded and hashed once."""
    codes, distinct = column.astype("str").factorize()
    return np.array([*distinct.tolist(), ""], dtype=object)[codes].tolist()  # a missing value has the code -1


def find_visits(activities: pd.DataFrame, gap_minutes: float) -> Visits:
    """`activities` has the columns of `ACTIVITY_COLUMNS`."""
    apps, reasons, groups, urls, screen_ids = (
        texts(activities[column]) for column in ("app", "discard_reason", "function_group", "url", "screen_ids")
    )
    (titles, summaries, urls), _ = renumber_pseudonyms(texts(activities["title"]), texts(activities["summary"]), urls)
    starts, ends, days = (activities[column].to_numpy(np.int64) for column in ("started_ms", "ended_ms", "day_no"))
    is_after_pause = ((starts - np.roll(ends, 1) > gap_minutes * 60_000) | (days != np.roll(days, 1))).tolist()

    numbers: dict[tuple[str, str], int] = {}
    shown = list(map(cache(_shown), apps, titles, urls, groups))
    windows = [numbers.setdefault(window, len(numbers)) for window in zip(apps, shown, strict=True)]
    stays = [row for row, window in enumerate(windows) if not row or is_after_pause[row] or window != windows[row - 1]]
    screens, screen_of, title_values = find_screens(
        list(numbers),
        list(map(Stay, [windows[row] for row in stays], days[stays].tolist(), _spans(ends - starts, stays) / 1000)),
        dict(zip(apps, groups, strict=True)),
    )
    is_passing = [bool(_passing().fullmatch(title)) for _, title in numbers]
    row_values = _row_values(summaries, screen_ids)

    # Turning a page may change the title, but neither the screen nor the values. Another ID is another visit.
    firsts: list[int] = []
    in_texts: list[list[Value]] = []
    before = None
    for row, window in enumerate(windows):
        now = (screen_of[window], title_values[window], reasons[row], is_passing[window])
        if now != before or is_after_pause[row] or (not now[1] and _has_other_ids(in_texts[-1], row_values[row])):
            firsts.append(row)
            in_texts.append([])
        in_texts[-1] += row_values[row]
        before = now

    visited = [screen_of[windows[row]] for row in firsts]
    hints = _hints(visited, [title_values[windows[row]] for row in firsts], in_texts)
    records = {place: text for place, kind, text, is_in_title, _ in reversed(hints) if is_in_title and is_id(kind)}
    stops = np.array([*firsts, len(windows)], dtype=np.int64)[1:]
    visits = pd.DataFrame(
        {
            "visit_no": range(len(firsts)),
            "first_row_no": activities["row_no"].to_numpy(np.int64)[firsts],
            "row_count": np.diff(stops, prepend=0),
            "screen_no": visited,
            "day_no": days[firsts],
            "started_ms": starts[firsts],
            "ended_ms": ends[stops - 1],
            "duration_ms": _spans(ends - starts, firsts),
            "can_be_step": [reasons[row] != "client_list" and not is_passing[windows[row]] for row in firsts],
            "record_id": [records.get(place, "") for place in range(len(firsts))],
        }
    )
    return Visits(
        visits,
        pd.DataFrame(hints, columns=["visit_no", "kind", "text", "is_in_title", "chance"]),
        pd.DataFrame(
            [(number, *astuple(screen)) for number, screen in enumerate(screens)],
            columns=["screen_no", *(field.name for field in fields(Screen))],
        ),
    )


def _shown(app: str, title: str, url: str, group: str) -> str:
    """A system may have the record's number only in the address, and the page's name too if all pages share a title."""
    number = address_id(url) if url and group not in knowledge.load("mining")["general_groups"] else ""
    if not (title and number) or any(map(str.isdigit, title)):
        return title or url
    page = url.rpartition(number)[0].partition("?")[0].rstrip("/").rpartition("/")[2]
    is_named = title == app and _PAGE_NAME.fullmatch(page)
    return f"{re.sub('[-_]', ' ', page).capitalize() if is_named else title} {number}"


def _spans(lengths: np.ndarray, firsts: list[int]) -> np.ndarray:
    """The summed lengths from each of these rows up to the next."""
    return np.add.reduceat(lengths, firsts) if firsts else lengths


@cache
def _passing() -> re.Pattern[str]:
    titles = "|".join(map(re.escape, knowledge.load("mining")["passing_titles"]))
    return re.compile(rf"(?:{titles})(?:\W+(?:page|message|html|\w{{1,4}})){{0,2}}\W*", re.IGNORECASE)


def _row_values(summaries: list[str], screen_ids: list[str]) -> list[list[Value]]:
    in_summary = {summary: text_values(summary) for summary in dict.fromkeys(summaries)}
    on_screen = {ids: [(id_kind(token), token.lstrip("#")) for token in ids.split()] for ids in set(screen_ids)}
    return [in_summary[summary] + on_screen[ids] for summary, ids in zip(summaries, screen_ids, strict=True)]


def _has_other_ids(before: list[Value], now: list[Value]) -> bool:
    if not now:
        return False
    known, shown = ({value for value in values[-MAX_SCREEN_IDS:] if is_id(value[0])} for values in (before, now))
    return bool(known and shown) and known.isdisjoint(shown)


def _hints(
    screens: list[int], in_titles: list[list[Value]], in_texts: list[list[Value]]
) -> list[tuple[int, str, str, bool, float]]:
    """The values that can tell cases apart. A name outside a title counts only if a nearby screen has it too."""
    sightings = Counter(screens)
    shown = [{*in_title, *in_text} for in_title, in_text in zip(in_titles, in_texts, strict=True)]
    seen: dict[int, list[Value]] = defaultdict(list)
    for screen, values in zip(screens, shown, strict=True):
        seen[screen] += values
    counts = {screen: Counter(values) for screen, values in seen.items()}

    def is_echoed(value: Value, place: int) -> bool:
        for other in range(max(0, place - ECHO_REACH), min(len(screens), place + ECHO_REACH + 1)):
            if value in shown[other] and screens[other] != screens[place]:
                return True
        return False

    hints = []
    for place, (screen, in_title, in_text) in enumerate(zip(screens, in_titles, in_texts, strict=True)):
        if not shown[place]:
            continue
        count, total = counts[screen], sightings[screen]
        most = max(MOST * total, FEW_VISITS)  # a value on more visits tells no case from another
        kinds = set()
        for value in dict.fromkeys(in_title):
            if count[value] <= most or value[0] == DATE:
                hints.append((place, *value, True, count[value] / total))
                kinds.add(value[0])
        for value in dict.fromkeys(in_text):
            if value[0] not in kinds and count[value] <= most and (is_id(value[0]) or is_echoed(value, place)):
                hints.append((place, *value, False, count[value] / total))
    return hints
