"""From proposals to routines: guess the runs, learn a model from them, read the stream again, and repeat."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

from procmine_dagster.mining.adoption import adopt
from procmine_dagster.mining.fusing import fuse
from procmine_dagster.mining.guessing import guess_runs
from procmine_dagster.mining.joining import join
from procmine_dagster.mining.judging import Verdict, judge
from procmine_dagster.mining.proposals import propose
from procmine_dagster.mining.reading import Reader
from procmine_dagster.mining.routine import Routine, Run, find_path
from procmine_dagster.mining.stream import Stream, Visit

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
        guesses.append(guess_runs(visits, sorted(place for screen in screens for place in places[screen]), own))

    sightings = Counter({screen: len(found) for screen, found in places.items()})
    found = _fit(stream, guesses, sightings, is_final=False)
    for round_no in range(ROUNDS):
        taken = {place for one in found for run in one.runs for place in run}
        background = sightings - Counter(visits[place].screen for place in taken)
        reader = Reader(visits, [one.routine for one in found], background)
        pieces = reader.read(range(len(visits)), gap_seconds)
        runs = [_keep_runs(visits, one.routine, some) for one, some in zip(found, pieces, strict=True)]
        if round_no < ROUNDS - 1:
            runs = adopt(visits, fuse(stream, runs), gap_seconds)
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
