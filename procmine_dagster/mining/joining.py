"""Join the parts of runs that were put aside for other work and taken up again, perhaps on another day."""

from collections import Counter
from functools import cached_property
from itertools import pairwise
from statistics import median_high

from procmine_dagster.mining.evidence import MOST
from procmine_dagster.mining.hints import Value
from procmine_dagster.mining.model import Run
from procmine_dagster.mining.routine import Routine
from procmine_dagster.mining.stream import Visit
from procmine_dagster.mining.variables import Known, weigh

LOOK_BACK = 40  # unfinished runs that are kept waiting
MAX_WAIT_DAYS = 4  # a long weekend; work that is further apart than this is weekly or rarer


class _Part:
    def __init__(self, visits: list[Visit], routine: Routine, places: Run) -> None:
        self.places = places
        self.first_day, self.last_day = visits[places[0]].day, visits[places[-1]].day
        self.extent = routine.extent(tuple([visits[place].screen for place in places]))
        self.is_whole = max(self.extent.unopened, self.extent.unfinished) < MOST
        self.ids: set[Value] = {value for place in places for value in visits[place].title_ids}
        names = ((visits[place].screen, name) for place in places for name in visits[place].title_names)
        self.names: set[Value] = {name for screen, name in names if screen in routine.naming}
        self._visits, self._routine = visits, routine

    @cached_property
    def known(self) -> Known:
        known: Known = {}
        for place in self.places:
            known = weigh(self._routine.variables, self._visits[place], known)[1]
        return known


def join(visits: list[Visit], routine: Routine, parts: list[Run]) -> list[Run]:
    """A part continues an earlier one of the same record or period, or one whose missing steps it supplies."""
    tails = [_Part(visits, routine, list(places)) for places in parts]
    spacing = spacing_of([tail.first_day for tail in tails])
    # Frequent work often skips a step, and a long, rare run is often broken off.
    is_frequent = spacing <= MAX_WAIT_DAYS
    whole = Counter(tail.first_day for tail in tails if (tail.extent.covered > MOST if is_frequent else tail.is_whole))
    is_periodic = median_high([whole[day] for day in {tail.first_day for tail in tails}] or [0]) <= 1
    runs: list[Run] = []
    waiting: list[_Part] = []
    by_record: dict[tuple[Value, int], _Part] = {}
    for tail in tails:
        records = sorted(tail.ids | tail.names)
        same = [by_record[key] for value in records if (key := (value, tail.first_day)) in by_record]
        heads = same if tail.is_whole and not is_periodic else [*same, *reversed(waiting)]
        fits = [_fit(head, tail, spacing if is_periodic else 0) for head in heads]
        if any(fits):
            head = heads[fits.index(max(fits))]
            head.places[:] = sorted(head.places + tail.places)
            waiting = [part for part in waiting if part.places is not head.places]
            tail = _Part(visits, routine, head.places)
        else:
            runs.append(tail.places)
        by_record.update({(value, tail.last_day): tail for value in tail.ids | tail.names})
        if is_periodic or not tail.is_whole:
            waiting = [*waiting[-LOOK_BACK:], tail]
    return runs


def is_rare(days: list[int]) -> bool:
    """Whether work on these days comes round once a week or less."""
    return spacing_of(days) > MAX_WAIT_DAYS


def spacing_of(days: list[int]) -> int:
    """The usual number of days from one of these days to the next."""
    return median_high([later - earlier for earlier, later in pairwise(sorted(set(days)))] or [1])


def _fit(head: _Part, tail: _Part, period_days: int) -> int:
    """Above zero if the tail can be the rest of the head; the higher, the surer."""
    wait = tail.first_day - head.last_day
    if wait > MAX_WAIT_DAYS:
        return 0
    one, other = head.extent, tail.extent
    lacking = one.unfinished * other.unopened if other.first >= one.reached - 1 else 0
    # A person or firm may well bring two pieces of work in a day, so a name only completes a run.
    is_same_name = not (wait or head.names.isdisjoint(tail.names) or (head.is_whole and tail.is_whole))
    is_same_record = is_same_name or not head.ids.isdisjoint(tail.ids)
    is_same_period = wait < period_days / 2 and (period_days > MAX_WAIT_DAYS or not (head.is_whole and tail.is_whole))
    if not (is_same_record or is_same_period or lacking >= MOST**2):
        return 0
    common = [head.known[number] & values for number, values in tail.known.items() if number in head.known]
    if not all(common):
        return 0
    if is_same_record:
        return 4 if not wait or not (head.is_whole or tail.is_whole) else 0
    if common and lacking >= MOST**2:
        return 3
    return 2 if lacking >= MOST else int(is_same_period)
