"""A first guess at a proposal's runs, good enough to learn its first model from."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median, median_high

from procmine_dagster.mining.joining import MAX_PIECES, WEEKLY
from procmine_dagster.mining.routine import SAMPLE, START, Routine, Run, State, find_path, sample_of, tied_ids
from procmine_dagster.mining.stream import Visit, differ, is_near

FEW_SITTINGS = 6


def guess_runs(visits: list[Visit], places: list[int], own: set[int]) -> list[Run]:
    """`places` are all visits to the proposal's screens, and `own` the screens it shares least with others."""
    if len({visits[place].screen for place in places}) == 1:
        lone = Routine(visits, [visits[places[0]].screen], [places[:1]])
        return [run for sitting in _sittings(visits, places) for run in _cut(visits, sitting, lone, {})]
    sittings = _sittings(visits, places)
    shown = [{visits[place].screen for place in sitting} for sitting in sittings]
    sittings = [sitting for sitting, screens in zip(sittings, shown, strict=True) if len(screens) > 1 and screens & own]

    # Within a batch, the order of screens is a circle. Only the start of a sitting shows where the circle begins.
    pieces = [_cut(visits, sitting, None, {}) for sitting in sample_of(sittings, SAMPLE)]
    telling = [_telling(visits, some, own) for some in pieces]
    heads = [head for some in telling for head in some[:1]]
    if not heads:
        return []
    others = [piece for some in telling for piece in some[1:]]
    sample = heads + others[:: max(1, 3 * len(others) // len(heads))] if len(heads) >= 4 else heads * 3 + others
    routine = Routine(visits, find_path(visits, sample), sample)
    firsts: dict[int, list[float]] = defaultdict(list)
    for head in heads:
        for screen, place in {visits[place].screen: place for place in reversed(head)}.items():
            firsts[screen].append(visits[place].seconds)
    typical = {screen: median(seconds) for screen, seconds in firsts.items()}
    runs = [run for sitting in sittings for run in _cut(visits, sitting, routine, typical)]
    is_unsure = len(sittings) <= FEW_SITTINGS and (len(routine.usual_screens) < 3 or len(runs) < 3 * len(sittings))
    if is_unsure and len({value for run in runs for value in tied_ids(visits, run)[:1]}) < 0.6 * len(runs):
        runs = [piece for some in pieces for piece in some]  # too little to tell a short batch from a long run

    company = Counter(visits[place].screen for run in _telling(visits, runs, own) for place in run)
    sightings = Counter(visits[place].screen for place in places)
    alone = {screen for screen in own if company[screen] >= sightings[screen] / 2}
    covered = {place for run in runs for place in run}
    runs += [[place] for place in places if place not in covered]
    runs = sorted(run for run in runs if _telling(visits, [run], own) or visits[run[0]].screen in alone)
    return _whole_days(visits, runs)


def _whole_days(visits: list[Visit], runs: list[Run]) -> list[Run]:
    """Long work that comes round once a week or less is seldom done without a break. Its pieces are one run."""
    days: dict[int, list[Run]] = defaultdict(list)
    for run in runs:
        days[visits[run[0]].day].append(run)
    spacing = median_high([later - earlier for earlier, later in pairwise(days)] or [0])
    if spacing < WEEKLY or len(runs) > MAX_PIECES * len(days):
        return runs
    whole = []
    for pieces in days.values():
        places = sorted(place for piece in pieces for place in piece)
        firsts = [visits[piece[0]].screen for piece in pieces]
        shown = [{visits[place].screen for place in piece} for piece in pieces]
        is_batch = len(set(firsts)) == 1 and all(screens == shown[0] for screens in shown)
        whole += pieces if is_batch or len(_cut(visits, places, None, {})) > 1 else [places]
    return whole


def _sittings(visits: list[Visit], places: list[int]) -> list[Run]:
    sittings: list[Run] = []
    for place in places:
        if not sittings or not is_near(visits, sittings[-1][-1], place):
            sittings.append([])
        sittings[-1].append(place)
    return sittings


def _telling(visits: list[Visit], runs: list[Run], own: set[int]) -> list[Run]:
    return [run for run in runs if len(screens := {visits[place].screen for place in run}) > 1 and screens & own]


def _cut(visits: list[Visit], sitting: Run, routine: Routine | None, typical: dict[int, float]) -> list[Run]:
    """Cut wherever a title names another case, or the path, if it is known yet, starts over."""
    runs: list[Run] = []
    latest: dict[int, Visit] = {}
    state = START
    for at, place in enumerate(sitting):
        visit = visits[place]
        is_new = not runs
        if runs:
            # Item after item on one screen in the middle of a run is a list being worked through.
            is_loop = visit.screen == visits[runs[-1][-1]].screen != visits[runs[-1][0]].screen
            is_new = bool(visit.clues) and not is_loop and any(differ(visit, other) for other in latest.values())
            if routine and not is_new:
                ahead = (visits[later].screen for later in sitting[at + 1 : at + 4])
                is_new = _starts_over(routine, state, visit, ahead, typical)
                is_new = (is_new or _has_new_id(routine, state, visit, latest)) and not _is_tied(visit, latest)
        if is_new:
            runs.append([])
            latest, state = {}, START
        runs[-1].append(place)
        latest[visit.screen] = visit
        if routine:
            state = routine.advance(state, visit.screen)
    return runs


def _starts_over(routine: Routine, state: State, visit: Visit, ahead: Iterator[int], typical: dict[int, float]) -> bool:
    """Whether going back to this screen begins the path anew, judged by the screens just ahead."""
    usual, path = routine.usual_screens, routine.path
    if visit.screen not in usual[:2] or visit.screen == state[1] or routine.advance(state, visit.screen)[0] > state[0]:
        return False
    if len(usual) == 2:  # going back a step and starting over look the same, but for how long they take
        is_done = state[0] >= path.index(usual[1]) and state[1] == path[state[0]]
        return is_done and visit.seconds >= 0.6 * typical.get(visit.screen, 0)
    skipped = path[path.index(visit.screen) + 1 : state[0]]
    following = next((screen for screen in ahead if screen != visit.screen), None)
    is_late = state[0] >= path.index(usual[-1]) or (visit.screen == usual[0] and state[1] == path[state[0]])
    return is_late and following in skipped and following in usual and following != state[1]


def _has_new_id(routine: Routine, state: State, visit: Visit, latest: dict[int, Visit]) -> bool:
    """A summary's IDs may be a list of items. Only one that is new after the last step shows a new run."""
    if not (visit.ids and routine.usual_screens) or state[0] < routine.path.index(routine.usual_screens[-1]):
        return False
    known = {value for other in latest.values() for value in other.ids}
    shown = set(visit.ids)
    return bool({kind for kind, _ in shown} & {kind for kind, _ in known}) and known.isdisjoint(shown)


def _is_tied(visit: Visit, latest: dict[int, Visit]) -> bool:
    if visit.ids and any(visit.ids == other.ids for other in latest.values() if other.screen == visit.screen):
        return True
    titles = {clue.values for clue in visit.clues if clue.is_in_title}
    return bool(titles) and any(clue.values in titles for other in latest.values() for clue in other.clues)
