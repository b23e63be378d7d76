"""One person's visits as the objects that the search for cases walks through."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import MISSING, dataclass, field, fields
from functools import cache, cached_property
from itertools import pairwise, permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from procmine_dagster.mining.evidence import MOST, NEARLY_ALL
from procmine_dagster.mining.hints import DATE, Value, is_id, renumber_pseudonyms
from procmine_dagster.mining.screens import Screen
from procmine_dagster.mining.visits import Visits, texts


class Field(NamedTuple):
    """Where values of one kind are seen."""

    screen: int
    kind: str
    is_in_title: bool


class Hint(NamedTuple):
    """What a visit shows in one field."""

    field: Field
    kind: str  # as in the field, and so is the next
    is_in_title: bool
    is_id: bool
    values: frozenset[str]
    chance: float  # that another visit to the screen would show the same


@dataclass(slots=True)
class Visit:
    rows: range
    app: str
    screen: int
    session: int
    day: int
    start: float
    end: float
    seconds: float
    weight: int  # its seconds, but never zero, since some captures give most rows no length
    log_seconds: float
    pause: float  # since the visit before; infinite at the start of a day
    discard_reason: str
    group: str
    can_be_step: bool  # it is neither on the operator's discard list nor a window that one only passes through
    hints: tuple[Hint, ...] = ()
    values: frozenset[str] = frozenset()  # those of all its hints
    ids: tuple[Value, ...] = ()
    title_ids: tuple[Value, ...] = ()  # a summary may also mention the record before or after, and a title does not
    title_names: tuple[Value, ...] = ()  # its rare values that are neither IDs nor dates

    @property
    def record(self) -> tuple[Value, ...]:
        return self.title_ids or self.title_names


@dataclass(frozen=True)
class Stream:
    visits: list[Visit]
    screens: list[Screen]
    titles: list[str]  # by row, as are the summaries and row numbers
    summaries: list[str]
    row_nos: list[int]
    pseudonyms: dict[str, str]  # from the renumbered pseudonyms back to the given ones
    gap_minutes: float
    surroundings: dict[tuple[int, int], list[int]] = field(default_factory=dict)  # a cache; see steps.beside

    @cached_property
    def gap_seconds(self) -> float:
        return max(self.gap_minutes * 60, 1)

    @cached_property
    def days(self) -> list[int]:
        return sorted({visit.day for visit in self.visits})

    @cached_property
    def places(self) -> dict[int, list[int]]:
        """Each screen's visits, of those that can be steps."""
        places = defaultdict(list)
        for place, visit in enumerate(self.visits):
            if visit.can_be_step:
                places[visit.screen].append(place)
        return dict(places)

    @cached_property
    def visit_counts(self) -> Counter[int]:
        return Counter({screen: len(places) for screen, places in self.places.items()})

    def free_counts(self, taken: Iterable[int]) -> Counter[int]:
        """Each screen's visits outside these places."""
        return self.visit_counts - Counter([self.visits[place].screen for place in taken])

    @cached_property
    def step_count(self) -> int:
        return sum(map(len, self.places.values()))

    @cached_property
    def _record_places(self) -> dict[Value, list[int]]:
        places = defaultdict(list)
        for place, visit in enumerate(self.visits):
            for value in visit.title_ids + visit.title_names if visit.can_be_step else ():
                places[value].append(place)
        return dict(places)

    def showing(self, value: Value, first: int, last: int) -> list[int]:
        """The visits between two places whose titles show this ID or name."""
        places = self._record_places.get(value, [])
        return places[bisect_left(places, first) : bisect_right(places, last)]

    def same_day(self, first: int, place: int, last: int) -> list[int]:
        """Those of the places from first to last that are on this place's day."""
        near = range(max(0, first), min(len(self.visits), last + 1))
        return [other for other in near if self.visits[other].day == self.visits[place].day]

    @cached_property
    def day_counts(self) -> Counter[int]:
        return Counter(screen for screen, _ in {(visit.screen, visit.day) for visit in self.visits})

    @cached_property
    def session_counts(self) -> Counter[int]:
        """For each screen, the sessions that show it. Going back and forth does not raise this count."""
        return Counter(screen for screen, _ in {(visit.screen, visit.session) for visit in self.visits})

    @cached_property
    def records(self) -> dict[int, set[tuple[str, int]]]:
        """For each screen, the IDs in its titles, with their days. A job's records may also go by a person's name."""
        records: dict[int, set[tuple[str, int]]] = defaultdict(set)
        for visit in self.visits:
            for hint in visit.hints:
                if hint.is_in_title and (hint.is_id or self.screens[visit.screen].is_job):
                    records[visit.screen].update((text, visit.day) for text in hint.values)
        return dict(records)

    @cached_property
    def separate_jobs(self) -> set[tuple[int, int]]:
        """Pairs of jobs that are not steps of one routine.

        One job may well lead straight on to another, so two are steps only if each nearly always has the other's
        records. Less is asked where a third screen takes part, since three jobs are seldom done in a row.
        """
        jobs = {screen: found for screen, found in self.records.items() if self.screens[screen].is_job}
        showings = Counter(record for found in self.records.values() for record in found)
        alone = {s for s, found in jobs.items() if sum(showings[record] == 1 for record in found) >= MOST * len(found)}

        def are_steps(one: int, other: int) -> bool:
            shared, (fewer, more) = jobs[one] & jobs[other], sorted((len(jobs[one]), len(jobs[other])))
            in_chain = sum(showings[record] > 2 for record in shared)
            is_optional = in_chain >= MOST * fewer and alone.isdisjoint((one, other))
            return len(shared) >= NEARLY_ALL * more or in_chain >= MOST * more or is_optional

        return {pair for pair in permutations(jobs, 2) if not are_steps(*pair)}


def read_stream(activities: pd.DataFrame, found: Visits, sessions: pd.DataFrame, gap_minutes: float) -> Stream:
    """All of the tables are in order of time."""
    (titles, summaries), pseudonyms = renumber_pseudonyms(texts(activities["title"]), texts(activities["summary"]))
    screens = [Screen(*row) for row in rows_of(found.screens, *(each.name for each in fields(Screen)))]
    table = found.visits
    stops = table["row_count"].cumsum()
    firsts = stops - table["row_count"]
    start, end, seconds = (table[name] / 1000 for name in ("started_ms", "ended_ms", "duration_ms"))
    columns: dict[str, Iterable[Any]] = {
        "rows": map(range, firsts.tolist(), stops.tolist()),
        "app": [screens[screen].app for screen in table["screen_no"].tolist()],
        "screen": table["screen_no"].tolist(),
        "session": sessions["session_no"].tolist(),
        "day": table["day_no"].tolist(),
        "start": start.tolist(),
        "end": end.tolist(),
        "seconds": seconds.tolist(),
        "weight": (seconds.round().astype(int) + 1).tolist(),
        "log_seconds": map(math.log, (seconds + 3).tolist()),
        "pause": (start - end.shift()).where(table["day_no"].diff() == 0, math.inf).tolist(),
        "discard_reason": texts(activities["discard_reason"].take(firsts.to_numpy())),
        "group": texts(activities["function_group"].take(firsts.to_numpy())),
        "can_be_step": table["can_be_step"].tolist(),
    }
    visits = list(map(Visit, *(columns[each.name] for each in fields(Visit) if each.default is MISSING)))
    _attach_hints(visits, found.hints)
    return Stream(visits, screens, titles, summaries, activities["row_no"].tolist(), pseudonyms, gap_minutes)


def rows_of(table: pd.DataFrame, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[column].tolist() for column in columns), strict=True)


def _attach_hints(visits: list[Visit], table: pd.DataFrame) -> None:
    field_of = cache(Field)

    @cache
    def gathered(screen: int, rows: tuple[tuple[Any, ...], ...]) -> tuple[Any, ...]:
        chances: dict[Field, dict[str, float]] = {}
        ids, title_ids, names = [], [], []
        for kind, text, is_in_title, chance in rows:
            chances.setdefault(field_of(screen, kind, is_in_title), {})[text] = chance
            if is_id(kind):
                ids.append((kind, text))
                if is_in_title:
                    title_ids.append((kind, text))
            elif is_in_title and kind != DATE and chance < 1 - NEARLY_ALL:
                names.append((kind, text))
        hints = [
            Hint(where, where.kind, where.is_in_title, is_id(where.kind), frozenset(some), min(1, sum(some.values())))
            for where, some in chances.items()
        ]
        values = hints[0].values if len(hints) == 1 else frozenset([row[1] for row in rows])
        return tuple(hints), values, tuple(ids), tuple(title_ids), tuple(names)

    columns = (texts(table["kind"]), texts(table["text"]), table["is_in_title"].tolist(), table["chance"].tolist())
    rows = tuple(zip(*columns, strict=True))
    places, firsts = np.unique(table["visit_no"].to_numpy(np.int64), return_index=True)
    for place, (first, stop) in zip(places.tolist(), pairwise([*firsts.tolist(), len(rows)]), strict=True):
        visit = visits[place]
        shown = gathered(visit.screen, rows[first:stop])
        visit.hints, visit.values, visit.ids, visit.title_ids, visit.title_names = shown


def differ(one: Visit, other: Visit, by_texts: bool) -> bool:
    """Whether two visits to a screen name different things of one kind.

    Values outside the title count only `by_texts`, since a summary also mentions other records in passing.
    """
    return any(
        (by_texts or mine.is_in_title) and mine.field == theirs.field and mine.values.isdisjoint(theirs.values)
        for mine in one.hints
        for theirs in other.hints
    )
