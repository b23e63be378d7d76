"""One person's rows as a stream of visits: unbroken stays on one window, each with its screen and its values."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from procmine_dagster.mining.hints import Value, id_kind, is_id, text_values
from procmine_dagster.mining.screens import Screen, find_screens

BREAK_SECONDS = 45 * 60  # after this long away, whatever comes next starts afresh
CONSTANT_SHARE = 0.6  # a value on more of a screen's visits than this tells no run from another
_PSEUDONYM = re.compile(r"⟦([a-z_]+):[a-z]+⟧")


@dataclass(frozen=True, slots=True)
class Clue:
    """The values of one kind that a visit shows."""

    kind: str
    values: frozenset[str]
    is_in_title: bool
    chance: float  # that another run would show the same on this screen


@dataclass(slots=True)
class Visit:
    rows: range
    screen: int
    day: int
    start: float
    end: float
    seconds: float
    pause: float  # since the visit before; infinite at the start of a day
    discard_reason: str
    group: str
    clues: tuple[Clue, ...] = ()

    @property
    def log_seconds(self) -> float:
        return math.log(self.seconds + 3)


@dataclass(frozen=True)
class Stream:
    visits: list[Visit]
    screens: list[Screen]
    titles: list[str]  # by row, as are the summaries
    summaries: list[str]
    pseudonyms: dict[str, str]  # from the renumbered pseudonyms back to the given ones


def read_stream(activities: pd.DataFrame, gap_seconds: float) -> Stream:
    renamed: dict[str, str] = {}
    titles = _renumber(_texts(activities["title"]), renamed)
    summaries = _renumber(_texts(activities["summary"]), renamed)
    apps, reasons, groups, urls, screen_ids = (
        _texts(activities[column]) for column in ("app", "discard_reason", "function_group", "url", "screen_ids")
    )
    starts = (activities["started_ms"].to_numpy(np.float64) / 1000).tolist()
    ends = (activities["ended_ms"].to_numpy(np.float64) / 1000).tolist()
    days = activities["day_no"].tolist()

    numbers: dict[tuple[str, str], int] = {}
    shown = (title or _renumber([url], renamed)[0] for title, url in zip(titles, urls, strict=True))
    windows = [numbers.setdefault(window, len(numbers)) for window in zip(apps, shown, strict=True)]
    pauses = [
        starts[row] - ends[row - 1] if row and days[row] == days[row - 1] else math.inf for row in range(len(days))
    ]
    firsts = [
        row
        for row, pause in enumerate(pauses)
        if pause > gap_seconds or windows[row] != windows[row - 1] or reasons[row] != reasons[row - 1]
    ]
    screens, screen_of, title_values = find_screens(
        list(numbers), [windows[row] for row in firsts], [days[row] for row in firsts]
    )

    visits, in_titles, in_texts = [], [], []
    for first, stop in pairwise([*firsts, len(days)]):
        rows = range(first, stop)
        seconds = sum(ends[first:stop]) - sum(starts[first:stop]) if stop - first > 1 else ends[first] - starts[first]
        screen = screen_of[windows[first]]
        visits.append(
            Visit(
                rows,
                screen,
                days[first],
                starts[first],
                ends[stop - 1],
                max(seconds, 0),
                pauses[first],
                reasons[first],
                groups[first],
            )
        )
        in_titles.append(title_values[windows[first]])
        found = text_values(". ".join(summaries[first:stop])) if any(summaries[first:stop]) else []
        found += [(id_kind(token), token.lstrip("#")) for row in rows for token in screen_ids[row].split()]
        in_texts.append(found)
    _attach_clues(visits, in_titles, in_texts)
    return Stream(visits, screens, titles, summaries, {new: old for old, new in renamed.items()})


def _texts(column: pd.Series) -> list[str]:
    return column.astype("str").fillna("").tolist()


def _renumber(texts: list[str], renamed: dict[str, str]) -> list[str]:
    """Spell pseudonyms by order of first appearance, so that no result can depend on the key."""

    def rename(mark: re.Match[str]) -> str:
        if mark[0] not in renamed:
            letters = "".join(chr(ord("a") + int(digit)) for digit in str(len(renamed)))
            renamed[mark[0]] = f"⟦{mark[1]}:{letters}⟧"
        return renamed[mark[0]]

    return [_PSEUDONYM.sub(rename, text) if "⟦" in text else text for text in texts]


def _attach_clues(visits: list[Visit], in_titles: list[list[Value]], in_texts: list[list[Value]]) -> None:
    """Keep the values that can tell runs apart. Of each kind, a title's values outrank those of the text."""
    sightings = Counter(visit.screen for visit in visits)
    counts: dict[int, Counter[Value]] = defaultdict(Counter)
    for visit, in_title, in_text in zip(visits, in_titles, in_texts, strict=True):
        if in_title or in_text:
            counts[visit.screen].update({*in_title, *in_text})
    for visit, in_title, in_text in zip(visits, in_titles, in_texts, strict=True):
        if not (in_title or in_text):
            continue
        count, total = counts[visit.screen], sightings[visit.screen]
        limit = max(CONSTANT_SHARE * total, 4)
        clues: dict[str, Clue] = {}
        for values, is_in_title in ((in_title, True), (in_text, False)):
            kinds: dict[str, set[str]] = {}
            for value in values:
                if value[0] not in clues and count[value] <= limit:
                    kinds.setdefault(value[0], set()).add(value[1])
            for kind, texts in kinds.items():
                chance = min(1.0, sum(count[kind, text] for text in texts) / total)
                clues[kind] = Clue(kind, frozenset(texts), is_in_title, chance)
        visit.clues = tuple(clues.values())


def ids_of(visit: Visit) -> list[Value]:
    """The visit's IDs. Short numbers are counters and dates more often than they are IDs."""
    return [
        (clue.kind, text) for clue in visit.clues if is_id(clue.kind) for text in sorted(clue.values) if len(text) >= 4
    ]


def differ(one: Visit, other: Visit) -> bool:
    """Whether the titles of two visits name different things of one kind."""
    return any(
        mine.kind == theirs.kind and mine.values.isdisjoint(theirs.values)
        for mine in one.clues
        if mine.is_in_title
        for theirs in other.clues
        if theirs.is_in_title and (one.screen == other.screen or (is_id(mine.kind) and mine.kind != "#"))
    )
