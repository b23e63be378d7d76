"""One person's rows as a stream of visits: unbroken stays on one window, each with its screen and its values."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from procmine_dagster import knowledge
from procmine_dagster.mining.hints import MAX_SCREEN_IDS, Value, id_kind, is_id, text_values, words
from procmine_dagster.mining.screens import ECHO_REACH, Screen, find_screens

BREAK_SECONDS = 45 * 60  # after this long away, whatever comes next starts afresh
CONSTANT_SHARE = 0.6  # a value on more of a screen's visits than this tells no run from another
ANYWHERE = 0.3  # a screen whose likeliest neighbour explains less of its visits has no place of its own
MAX_SERIES = 40  # screens whose numbers are compared
_PSEUDONYM = re.compile(r"⟦([a-z_]+):[a-z]+⟧")


class Field(NamedTuple):
    """Where values of one kind are seen."""

    screen: int
    kind: str
    is_in_title: bool


class Clue(NamedTuple):
    """What a visit shows in one field."""

    field: Field
    kind: str  # as in the field, and so is the next
    is_in_title: bool
    values: frozenset[str]
    chance: float  # that another run would show the same there


_Clues = tuple[tuple[Clue, ...], tuple[Value, ...]]  # and the IDs among them


@dataclass(slots=True)
class Visit:
    rows: range
    app: str
    screen: int
    day: int
    start: float
    end: float
    seconds: float
    pause: float  # since the visit before; infinite at the start of a day
    discard_reason: str
    group: str
    can_be_step: bool  # it is neither on the operator's discard list nor a window that one only passes through
    clues: tuple[Clue, ...] = ()
    ids: tuple[Value, ...] = ()  # those among its clues; short numbers are more often counters and dates
    is_anywhere: bool = False  # its screen turns up next to anything, as an inbox does
    is_open_ended: bool = False  # its screen stands for any document or message
    series: int = -1  # the same for screens whose titles show the same bare numbers
    weight: int = 1  # its seconds, but never zero, since some captures give most rows no length
    log_seconds: float = 0


@dataclass(frozen=True)
class Stream:
    visits: list[Visit]
    screens: list[Screen]
    titles: list[str]  # by row, as are the summaries
    summaries: list[str]
    pseudonyms: dict[str, str]  # from the renumbered pseudonyms back to the given ones
    everyday_words: set[str]  # those in titles on most days, such as the company's name

    def telling_words(self, title: str) -> list[str]:
        return [word for word in words(title) if word not in self.everyday_words and word.isalpha() and len(word) != 3]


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
    # Turning a page may change the title, but neither the screen nor the values. Another ID is another visit.
    is_passing = [bool(_passing().fullmatch(title)) for _, title in numbers]
    in_rows = _text_values(summaries, screen_ids)
    visits: list[Visit] = []
    in_titles: list[list[Value]] = []
    in_texts: list[list[Value]] = []
    for row, window in enumerate(windows):
        screen, in_title, in_row = screen_of[window], title_values[window], in_rows[row]
        seconds = ends[row] - starts[row]
        if (
            pauses[row] <= gap_seconds
            and (last := visits[-1]).screen == screen
            and (in_titles[-1], last.discard_reason) == (in_title, reasons[row])
            and is_passing[window] == is_passing[windows[row - 1]]
            and not (in_row and not in_title and _has_other_ids(in_texts[-1], in_row))
        ):
            last.rows, last.end = range(last.rows.start, row + 1), ends[row]
            last.seconds += seconds
            in_texts[-1] += in_row
        else:
            can_be_step = reasons[row] != "client_list" and not is_passing[window]
            span = (days[row], starts[row], ends[row], seconds, pauses[row])
            visits.append(Visit(range(row, row + 1), apps[row], screen, *span, reasons[row], groups[row], can_be_step))
            in_titles.append(in_title)
            in_texts.append(list(in_row))
    is_open_ended = [screen.is_open_ended for screen in screens]
    for visit in visits:
        visit.weight, visit.log_seconds = round(visit.seconds) + 1, math.log(visit.seconds + 3)
        visit.is_open_ended = is_open_ended[visit.screen]
    _attach_clues(visits, in_titles, in_texts)
    _mark_series(visits)
    _mark_anywhere(visits)
    return Stream(
        visits, screens, titles, summaries, {new: old for old, new in renamed.items()}, _everyday_words(titles, days)
    )


@cache
def _passing() -> re.Pattern[str]:
    titles = "|".join(map(re.escape, knowledge.load("mining")["passing_titles"]))
    return re.compile(rf"(?:{titles})(?:\W+(?:page|message|html|\w{{1,4}})){{0,2}}\W*", re.IGNORECASE)


def _text_values(summaries: list[str], screen_ids: list[str]) -> list[list[Value]]:
    in_summary = {summary: text_values(summary) for summary in dict.fromkeys(summaries)}
    return [
        in_summary[summary] + [(id_kind(token), token.lstrip("#")) for token in ids.split()]
        if ids
        else in_summary[summary]
        for summary, ids in zip(summaries, screen_ids, strict=True)
    ]


def _everyday_words(titles: list[str], days: list[int]) -> set[str]:
    seen_on: dict[str, set[int]] = defaultdict(set)
    for title, day in set(zip(titles, days, strict=True)):
        seen_on[title].add(day)
    word_days: dict[str, set[int]] = defaultdict(set)
    for title, found in seen_on.items():
        for word in words(title):
            word_days[word] |= found
    least = CONSTANT_SHARE * len(set(days))
    return {word for word, found in word_days.items() if len(found) > least}


def _has_other_ids(before: list[Value], now: list[Value]) -> bool:
    known, shown = ({value for value in values[-MAX_SCREEN_IDS:] if is_id(value[0])} for values in (before, now))
    return bool(known and shown) and known.isdisjoint(shown)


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
    """Keep the values that can tell runs apart. A name outside a title counts only if a nearby screen has it too."""
    screens = [visit.screen for visit in visits]
    sightings = Counter(screens)
    shown = [{*in_title, *in_text} for in_title, in_text in zip(in_titles, in_texts, strict=True)]
    by_screen: dict[int, list[Value]] = defaultdict(list)
    for screen, values in zip(screens, shown, strict=True):
        by_screen[screen] += values
    counts = {screen: Counter(values) for screen, values in by_screen.items()}

    @cache
    def clues(screen: int, in_title: tuple[Value, ...], in_text: tuple[Value, ...]) -> _Clues:
        count, total = counts[screen], sightings[screen]
        fields: dict[tuple[str, bool], dict[str, int]] = {}
        for values, is_in_title in ((in_title, True), (in_text, False)):
            for value in values:
                if count[value] <= max(CONSTANT_SHARE * total, 4) and (is_in_title or (value[0], True) not in fields):
                    fields.setdefault((value[0], is_in_title), {})[value[1]] = count[value]
        found = [
            Clue(field_of(screen, *field), *field, frozenset(texts), min(1.0, sum(texts.values()) / total))
            for field, texts in fields.items()
        ]
        ids = [(kind, text) for (kind, _), texts in fields.items() if is_id(kind) for text in texts if len(text) >= 4]
        return tuple(found), tuple(ids)

    field_of = cache(Field)
    for place, visit in enumerate(visits):
        in_text = in_texts[place]
        if names := {value for value in in_text if not is_id(value[0])}:
            for other in range(max(0, place - ECHO_REACH), min(len(visits), place + ECHO_REACH + 1)):
                if screens[other] != visit.screen:
                    names -= shown[other]
            in_text = [value for value in in_text if value not in names]
        if in_text or in_titles[place]:
            visit.clues, visit.ids = clues(visit.screen, tuple(in_titles[place]), tuple(in_text))


def _mark_series(visits: list[Visit]) -> None:
    """A number with no prefix may count anything. Those of two screens are comparable if they are mostly the same."""
    numbers: dict[int, set[str]] = defaultdict(set)
    for visit in visits:
        for clue in visit.clues:
            if clue.is_in_title and clue.kind == "#":
                numbers[visit.screen].update(clue.values)
    largest = sorted(numbers, key=lambda screen: -len(numbers[screen]))[:MAX_SERIES]
    series = {
        screen: next(other for other in largest if len(numbers[screen] & numbers[other]) > len(numbers[screen]) / 2)
        for screen in largest
        if len(numbers[screen]) >= 8
    }
    for visit in visits:
        visit.series = series.get(visit.screen, -1)


def _mark_anywhere(visits: list[Visit]) -> None:
    sightings = Counter(visit.screen for visit in visits)
    closest: Counter[int] = Counter()
    for (one, other), count in Counter(pairwise(visit.screen for visit in visits)).items():
        if one != other and count > 1:
            surplus = count - sightings[one] * sightings[other] / len(visits)
            closest[one], closest[other] = max(closest[one], round(surplus)), max(closest[other], round(surplus))
    for visit in visits:
        total = sightings[visit.screen]
        is_known = total >= 8 or bool(visit.discard_reason)
        visit.is_anywhere = not visit.can_be_step or (is_known and closest[visit.screen] < ANYWHERE * total)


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
    for mine in one.clues:
        if mine.is_in_title and (
            one.screen == other.screen or (one.series == other.series >= 0 if mine.kind == "#" else is_id(mine.kind))
        ):
            for theirs in other.clues:
                if theirs.is_in_title and mine.kind == theirs.kind and mine.values.isdisjoint(theirs.values):
                    return True
    return False
