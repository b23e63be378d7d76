"""Give a routine the screens that keep turning up in or beside its runs, and that no other run accounts for."""

from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median

from procmine_dagster import knowledge
from procmine_dagster.mining.joining import WEEKLY
from procmine_dagster.mining.proposals import surprise
from procmine_dagster.mining.routine import Run, run_seconds
from procmine_dagster.mining.stream import Visit, agree, is_near

BRIEF_SECONDS = 15
CALL_SECONDS = 600  # so long in a chat or call, next to a few runs, is a meeting that happened to come between
RARE_SIGHTINGS = 30
SURPRISE = 7.0
BEFORE, ANYWHERE = -1, -2  # slots, beside those named by the screen that they follow


def adopt(visits: list[Visit], routines: list[list[Run]], gap_seconds: float) -> list[list[Run]]:
    """Each routine's runs, with the visits to its newly adopted screens added."""
    taken = {place for runs in routines for run in runs if _has_steps(visits, run) for place in run}
    free = Counter(visit.screen for place, visit in enumerate(visits) if place not in taken)
    rare: dict[int, Run] = defaultdict(list)
    for place, visit in enumerate(visits):
        if free[visit.screen] <= RARE_SIGHTINGS and place not in taken and not visit.discard_reason:
            rare[visit.screen].append(place)
    by_days: dict[frozenset[int], list[Run]] = defaultdict(list)
    for places in rare.values():
        by_days[frozenset([visits[place].day for place in places])].append(places)
    return [_same_days(visits, _adopt(visits, runs, taken, free, gap_seconds), by_days) for runs in routines]


def _same_days(visits: list[Visit], runs: list[Run], by_days: dict[frozenset[int], list[Run]]) -> list[Run]:
    """A screen seen on every day of a rare routine and on no other is a step, even if other work came between."""
    days = [visits[run[0]].day for run in runs]
    if len(days) < 2 or any(later - earlier < WEEKLY for earlier, later in pairwise(days)):
        return runs
    talk = knowledge.load("mining")["meeting_groups"] + knowledge.load("mining")["communication_groups"]
    for places in by_days.get(frozenset(days), ()):
        if visits[places[0]].group not in talk and visits[places[0]].can_be_step:
            parts = [[place for place in places if visits[place].day == day] for day in days]
            pairs = list(zip(runs, parts, strict=True))
            is_close = any(is_near(visits, *sorted([min(a, b)[-1], max(a, b)[0]])) for a, b in pairs)
            if is_close and all(run_seconds(visits, part) >= 0.1 * run_seconds(visits, run) for run, part in pairs):
                runs = [sorted({*run, *part}) for run, part in pairs]
    return runs


def _has_steps(visits: list[Visit], run: Run) -> bool:
    return any(visits[place].screen != visits[run[0]].screen for place in run)


def _adopt(visits: list[Visit], runs: list[Run], taken: set[int], free: Counter[int], gap_seconds: float) -> list[Run]:
    known = {visits[place].screen for run in runs for place in run}
    # A slot is a screen together with where it was met: right after one of the routine's screens, or before the run.
    slots: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for number, run in enumerate(runs):
        near = [(place, BEFORE) for place in _beside(visits, run[0], -1, taken, gap_seconds)]
        for place in run:
            if place + 1 not in taken:
                near += [(other, visits[place].screen) for other in _beside(visits, place, 1, taken, gap_seconds)]
        for place, after in near:
            if visits[place].screen not in known and visits[place].can_be_step:
                slots[visits[place].screen, after].setdefault(number, place)
                slots[visits[place].screen, ANYWHERE].setdefault(number, place)

    runs = [list(run) for run in runs]
    talk = knowledge.load("mining")["meeting_groups"] + knowledge.load("mining")["communication_groups"]
    least, total = max(2, 0.08 * len(runs)), free.total()
    added: set[int] = set()
    for (screen, after), found in sorted(slots.items(), key=lambda item: -len(item[1])):
        found = {number: place for number, place in found.items() if place not in added}
        if len(found) < least:
            continue
        share, exclusive = len(found) / len(runs), len(found) / free[screen]
        first = visits[min(found.values())]
        if (
            share < 0.4
            and first.group in talk
            and median(visits[place].seconds for place in found.values()) > CALL_SECONDS
        ):
            continue
        ways = 1 if share >= 0.4 else 3  # a rare step could have turned up at any point of a run
        if surprise(len(found), len(runs), ways * free[screen] / total) < SURPRISE:
            continue
        ties = (any(agree(visits[place], visits[other]) for other in runs[at][:12]) for at, place in found.items())
        if (share >= 0.4 and after != ANYWHERE) or exclusive >= 0.5 or sum(ties) >= len(found) / 2:
            for number, place in found.items():
                runs[number] = sorted([*runs[number], place])
                added.add(place)
    return runs


def _beside(visits: list[Visit], place: int, side: int, taken: set[int], gap_seconds: float) -> list[int]:
    """The free places on one side, up to the first that is not a peek."""
    found: list[int] = []
    for other in range(place + side, place + 4 * side, side):
        if not 0 <= other < len(visits) or other in taken or visits[other + (side < 0)].pause > gap_seconds:
            break
        if not (found and visits[other].is_anywhere):
            found.append(other)
        if not visits[other].is_anywhere and visits[other].seconds > BRIEF_SECONDS:
            break
    return found
