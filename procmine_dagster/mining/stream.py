"""One person's rows as a stream of visits: unbroken stays on one window, each with its screen and its values."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from procmine_dagster import knowledge
from procmine_dagster.mining.hints import Value, id_kind, is_id, text_values
from procmine_dagster.mining.screens import ECHO_REACH, Screen, find_screens

BREAK_SECONDS = 45 * 60  # after this long away, whatever comes next starts afresh
CONSTANT_SHARE = 0.6  # a value on more of a screen's visits than this tells no run from another
ANYWHERE = 0.3  # a screen whose likeliest neighbour explains less of its visits has no place of its own
_PSEUDONYM = re.compile(r"⟦([a-z_]+):[a-z]+⟧")


class Field(NamedTuple):
    """Where values of one kind are seen."""

    screen: int
    kind: str
    is_in_title: bool


@dataclass(frozen=True, slots=True)
class Clue:
    """What a visit shows in one field."""

    field: Field
    values: frozenset[str]
    chance: float  # that another run would show the same there

    @property
    def kind(self) -> str:
        return self.field.kind

    @property
    def is_in_title(self) -> bool:
        return self.field.is_in_title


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
    is_anywhere: bool = False  # its screen turns up next to anything, as an inbox does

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
    general = set(knowledge.load("mining")["general_groups"])
    general_apps = {app for app, group in set(zip(apps, groups, strict=True)) if group in general}
    screens, screen_of, title_values = find_screens(
        list(numbers), [windows[row] for row in firsts], [days[row] for row in firsts], general_apps
    )
    # Turning a page may change the title, but neither the screen nor the values.
    shows = {row: (screen_of[windows[row]], title_values[windows[row]], reasons[row]) for row in firsts}
    firsts[1:] = [row for last, row in pairwise(firsts) if pauses[row] > gap_seconds or shows[row] != shows[last]]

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
    _mark_anywhere(visits)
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
    """Keep the values that can tell runs apart. One that is not in a title counts only if a nearby screen has it too."""
    sightings = Counter(visit.screen for visit in visits)
    shown = [{*in_title, *in_text} for in_title, in_text in zip(in_titles, in_texts, strict=True)]
    counts = Counter((visit.screen, value) for visit, values in zip(visits, shown, strict=True) for value in values)
    for place, visit in enumerate(visits):
        if not shown[place]:
            continue
        screen, total = visit.screen, sightings[visit.screen]
        limit = max(CONSTANT_SHARE * total, 4)
        fields: dict[Field, set[str]] = defaultdict(set)
        for value in in_titles[place]:
            if counts[screen, value] <= limit:
                fields[Field(screen, value[0], True)].add(value[1])
        near = range(max(0, place - ECHO_REACH), min(len(visits), place + ECHO_REACH + 1))
        for value in in_texts[place]:
            if (
                (screen, value[0], True) not in fields
                and counts[screen, value] <= limit
                and any(value in shown[other] and visits[other].screen != screen for other in near)
            ):
                fields[Field(screen, value[0], False)].add(value[1])
        visit.clues = tuple(
            Clue(field, frozenset(texts), min(1.0, sum(counts[screen, (field.kind, text)] for text in texts) / total))
            for field, texts in fields.items()
        )


def _mark_anywhere(visits: list[Visit]) -> None:
    sightings = Counter(visit.screen for visit in visits)
    closest: Counter[int] = Counter()
    for (one, other), count in Counter(pairwise(visit.screen for visit in visits)).items():
        if one != other and count > 1:
            surplus = count - sightings[one] * sightings[other] / len(visits)
            closest[one], closest[other] = max(closest[one], round(surplus)), max(closest[other], round(surplus))
    for visit in visits:
        total = sightings[visit.screen]
        visit.is_anywhere = (total >= 8 or bool(visit.discard_reason)) and closest[visit.screen] < ANYWHERE * total


def ids_of(visit: Visit) -> list[Value]:
    """The visit's IDs. Short numbers are counters and dates more often than they are IDs."""
    return [
        (clue.kind, text) for clue in visit.clues if is_id(clue.kind) for text in sorted(clue.values) if len(text) >= 4
    ]


def is_near(visits: list[Visit], earlier: int, later: int) -> bool:
    """Whether at most one visit lies between two places, not counting a few peeks."""
    if later - earlier > 5 or visits[later].start - visits[earlier].end > BREAK_SECONDS:
        return False
    return later - earlier <= 2 or sum(not visit.is_anywhere for visit in visits[earlier + 1 : later]) <= 1


def agree(one: Visit, other: Visit) -> bool:
    """Whether two visits show one same value."""
    return any(not mine.values.isdisjoint(theirs.values) for mine in one.clues for theirs in other.clues)


def differ(one: Visit, other: Visit) -> bool:
    """Whether the titles of two visits name different things of one kind."""
    return any(
        mine.kind == theirs.kind and mine.values.isdisjoint(theirs.values)
        for mine in one.clues
        if mine.is_in_title
        for theirs in other.clues
        if theirs.is_in_title and (one.screen == other.screen or (is_id(mine.kind) and mine.kind != "#"))
    )
