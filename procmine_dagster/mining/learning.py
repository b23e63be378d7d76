"""From proposals to routines: guess the runs, learn a model from them, read the stream again, and repeat."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

from procmine_dagster.mining.adoption import adopt
from procmine_dagster.mining.joining import join
from procmine_dagster.mining.judging import Verdict, judge
from procmine_dagster.mining.proposals import propose
from procmine_dagster.mining.reading import Reader
from procmine_dagster.mining.routine import START, USUAL, Routine, Run, find_path
from procmine_dagster.mining.stream import BREAK_SECONDS, Stream, Visit, differ

ROUNDS = 3
MIN_STEP_SHARE = 0.08  # a screen in fewer of the runs is a stray, not an optional step


@dataclass
class Found:
    routine: Routine
    runs: list[Run]
    verdict: Verdict


def learn(stream: Stream, gap_seconds: float) -> tuple[list[Found], Reader]:
    visits = stream.visits
    places: dict[int, list[int]] = defaultdict(list)
    for place, visit in enumerate(visits):
        if visit.discard_reason != "client_list":
            places[visit.screen].append(place)
    proposals = propose(visits)
    uses = Counter(screen for screens in proposals for screen in screens)
    guesses = []
    for screens in proposals:
        own = {screen for screen in screens if uses[screen] == min(uses[other] for other in screens)}
        stretches = _stretches(visits, sorted(place for screen in screens for place in places[screen]), own)
        guesses.append(_cut_at_wraps(visits, stretches))

    sightings = Counter({screen: len(found) for screen, found in places.items()})
    found = _fit(stream, guesses, sightings, is_final=False)
    for round_no in range(ROUNDS):
        taken = {place for one in found for run in one.runs for place in run}
        background = sightings - Counter(visits[place].screen for place in taken)
        reader = Reader(visits, [one.routine for one in found], background)
        pieces = reader.read(range(len(visits)), gap_seconds)
        runs = [_keep_runs(visits, one.routine, some) for one, some in zip(found, pieces, strict=True)]
        if round_no < ROUNDS - 1:
            runs = adopt(visits, runs, gap_seconds)
        found = _fit(stream, runs, sightings, is_final=round_no > 0)
    return found, Reader(visits, [one.routine for one in found], background)


def reread(stream: Stream, reader: Reader, places: range, gap_seconds: float) -> list[list[Run]]:
    pieces = reader.read(places, gap_seconds)
    return [_keep_runs(stream.visits, routine, some) for routine, some in zip(reader.routines, pieces, strict=True)]


def _fit(stream: Stream, guesses: list[list[Run]], sightings: Counter[int], is_final: bool) -> list[Found]:
    found = []
    visits = stream.visits
    for runs in guesses:
        seen = Counter(screen for run in runs for screen in {visits[place].screen for place in run})
        steps = {screen for screen, count in seen.items() if count >= max(2, MIN_STEP_SHARE * len(runs))}
        runs = [kept for run in runs if (kept := [place for place in run if visits[place].screen in steps])]
        if len(runs) < 2:
            continue
        routine = Routine(visits, find_path(visits, runs), runs)
        verdict = judge(stream, routine, runs, sightings)
        if verdict.is_routine or (verdict.is_plausible and not is_final):
            found.append(Found(routine, runs, verdict))
    return found


def _keep_runs(visits: list[Visit], routine: Routine, pieces: list[Run]) -> list[Run]:
    """Join the pieces, and drop lone glances at a screen: those that are brief, unless their title names a case."""
    runs = join(visits, routine, pieces)
    if not runs:
        return []
    usual = median(sum(visits[place].seconds for place in run) for run in runs)
    return [
        run
        for run in runs
        if len({visits[place].screen for place in run}) > 1
        or sum(visits[place].seconds for place in run)
        >= usual * (0.15 if any(clue.is_in_title for clue in visits[run[0]].clues) else 0.3)
    ]


def _stretches(visits: list[Visit], places: list[int], own: set[int]) -> list[Run]:
    """Unbroken stays among a proposal's screens, cut wherever a title names another case."""
    stretches: list[Run] = []
    latest: dict[int, Visit] = {}
    for place in places:
        visit = visits[place]
        is_same = False
        if stretches:
            last = stretches[-1][-1]
            is_near = place - last <= 2 and visit.start - visits[last].end < BREAK_SECONDS
            is_loop = visit.screen == visits[last].screen and len(latest) > 1 and not _opens(visits, stretches, visit)
            is_same = is_near and (is_loop or not any(differ(visit, other) for other in latest.values()))
        if not is_same:
            stretches.append([])
            latest = {}
        stretches[-1].append(place)
        latest[visit.screen] = visit
    shown = [{visits[place].screen for place in stretch} for stretch in stretches]
    company = Counter(screen for screens in shown if len(screens) > 1 for screen in screens)
    alone = Counter(screen for screens in shown if len(screens) == 1 for screen in screens)
    return [
        stretch
        for stretch, screens in zip(stretches, shown, strict=True)
        if screens & own and (len(screens) > 1 or company[min(screens)] >= alone[min(screens)])
    ]


def _opens(visits: list[Visit], stretches: list[Run], visit: Visit) -> bool:
    return visits[stretches[-1][0]].screen == visit.screen


def _cut_at_wraps(visits: list[Visit], stretches: list[Run]) -> list[Run]:
    """Cut a batch wherever it has reached the end of the path and goes back to the beginning."""
    if len(stretches) < 2:
        stretches = stretches * 2
    if not stretches:
        return []
    routine = Routine(visits, find_path(visits, stretches), stretches)
    path = routine.path
    usual = [position for position, share in enumerate(routine.presence) if share >= USUAL]
    distinct = [position for position in usual if path.index(path[position]) == position]
    if len(distinct) < 2:
        return stretches
    firsts: dict[int, list[float]] = defaultdict(list)
    for stretch in stretches:
        for screen, place in {visits[place].screen: place for place in reversed(stretch)}.items():
            firsts[screen].append(visits[place].seconds)
    typical = {screen: median(seconds) for screen, seconds in firsts.items()}

    runs: list[Run] = []
    for stretch in list({stretch[0]: stretch for stretch in stretches}.values()):
        runs.append([])
        state = START
        for place in stretch:
            visit = visits[place]
            after = routine.advance(state, visit.screen)
            if after[0] == state[0] >= distinct[-1] and visit.screen != state[1]:
                position = path.index(visit.screen)
                is_far = position <= distinct[1] and position < distinct[-2]
                is_long = len(distinct) == 2 and visit.seconds >= 0.6 * typical[visit.screen]
                if (is_far or (is_long and state[1] == path[state[0]])) and not _is_tied(visits, runs[-1], visit):
                    runs.append([])
                    after = routine.advance(START, visit.screen)
            runs[-1].append(place)
            state = after
    return runs


def _is_tied(visits: list[Visit], run: Run, visit: Visit) -> bool:
    titles = {clue.values for clue in visit.clues if clue.is_in_title}
    return any(clue.values in titles for place in run[-8:] for clue in visits[place].clues)
