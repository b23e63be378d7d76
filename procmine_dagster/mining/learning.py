"""From proposals to routines: guess the runs, learn a model from them, read the stream again, and repeat."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from procmine_dagster.mining.adoption import adopt
from procmine_dagster.mining.fusing import fuse
from procmine_dagster.mining.guessing import guess_runs
from procmine_dagster.mining.joining import join
from procmine_dagster.mining.judging import MOST, weigh_evidence
from procmine_dagster.mining.proposals import propose
from procmine_dagster.mining.pruning import prune
from procmine_dagster.mining.reading import Reader
from procmine_dagster.mining.routine import Routine, Run, find_path, run_seconds
from procmine_dagster.mining.splitting import split
from procmine_dagster.mining.stream import Stream, Visit

ROUNDS = 4  # at most; reading stops once no routine gains or loses a screen
MIN_STEP_SHARE = 0.08  # a screen in fewer of the runs is a stray, not an optional step


@dataclass
class Found:
    routine: Routine
    runs: list[Run]
    owned: set[int]  # the screens most of whose visits are in these runs


def learn(stream: Stream, gap_seconds: float) -> tuple[list[Found], Reader]:
    """The routines with their runs, and a reader that has learned them."""
    visits = stream.visits
    places: dict[int, list[int]] = defaultdict(list)
    for place, visit in enumerate(visits):
        if visit.can_be_step:
            places[visit.screen].append(place)
    sightings = Counter({screen: len(found) for screen, found in places.items()})

    found = _fit(stream, _first_guesses(stream, places), sightings, is_strict=False)
    for round_no in range(1, ROUNDS + 1):
        steps = [set(one.routine.path) for one in found]
        runs = reread(_reader(visits, found, sightings), range(len(visits)), gap_seconds)
        if round_no < ROUNDS:
            runs = adopt(visits, fuse(stream, runs), gap_seconds)
        found = _fit(stream, prune(stream, runs), sightings, is_strict=round_no > 1)
        if round_no > 1 and [set(one.routine.path) for one in found] == steps:
            break

    kinds = [(one, split(stream, one.runs)) for one in found]
    models = [one if len(parts) == 1 else _model(visits, part, sightings) for one, parts in kinds for part in parts]
    return [model for model in models if model], _reader(visits, found, sightings)


def _first_guesses(stream: Stream, places: dict[int, list[int]]) -> list[list[Run]]:
    """The runs of each proposal. A bystander blurs where runs begin, so guess again once it is gone."""
    visits = stream.visits

    def guess(screens: Iterable[int], own: set[int]) -> list[Run]:
        return guess_runs(visits, sorted(place for screen in screens for place in places[screen]), own)

    proposals = [p for p in propose(visits) if len(p.screens) > 1 or not stream.screens[p.screens[0]].is_open_ended]
    guesses = [guess(proposal.screens, proposal.own) for proposal in proposals]
    return [
        runs if kept is runs else guess({visits[place].screen for run in kept for place in run}, proposal.own)
        for proposal, runs, kept in zip(proposals, guesses, prune(stream, guesses), strict=True)
        if kept
    ]


def reread(reader: Reader, places: range, gap_seconds: float) -> list[list[Run]]:
    """Each routine's runs among some places."""
    pieces = reader.read(places, gap_seconds)
    return [
        _without_glances(reader.visits, routine, join(reader.visits, routine, some), owned)
        for routine, some, owned in zip(reader.routines, pieces, reader.owned, strict=True)
    ]


def _reader(visits: list[Visit], found: list[Found], sightings: Counter[int]) -> Reader:
    taken = {place for one in found for run in one.runs for place in run}
    background = sightings - Counter([visits[place].screen for place in taken])
    return Reader(visits, [one.routine for one in found], [one.owned for one in found], background)


def _model(visits: list[Visit], runs: list[Run], sightings: Counter[int]) -> Found | None:
    """Learn from the runs, without the screens that too few of them show."""
    shown = [[visits[place].screen for place in run] for run in runs]
    seen = Counter([screen for screens in shown for screen in set(screens)])
    steps = {screen for screen, count in seen.items() if count >= max(2, MIN_STEP_SHARE * len(runs))}
    if len(runs) > 3:  # two sightings make a step only among few runs, and if it takes real time
        inside = [visits[place] for run in runs for place in run] if len(runs) <= 8 else []
        least = MIN_STEP_SHARE * sum(visit.seconds for visit in inside)
        steps = {s for s in steps if seen[s] > 2 or sum(visit.seconds for visit in inside if visit.screen == s) > least}
    if len(steps) < len(seen):
        runs = [kept for run in runs if (kept := [place for place in run if visits[place].screen in steps])]
    if len(runs) < 2:
        return None
    counts = Counter([screen for screens in shown for screen in screens])
    owned = {screen for screen in steps if counts[screen] >= MOST * sightings[screen]}
    return Found(Routine(visits, find_path(visits, runs), runs), runs, owned)


def _fit(stream: Stream, guesses: list[list[Run]], sightings: Counter[int], is_strict: bool) -> list[Found]:
    found = []
    for runs in guesses:
        model = _model(stream.visits, runs, sightings)
        evidence = weigh_evidence(stream, model.routine, model.runs, model.owned) if model else None
        if model and evidence and (evidence.is_routine if is_strict else evidence.is_plausible):
            found.append(model)
    return found


def _without_glances(visits: list[Visit], routine: Routine, runs: list[Run], owned: set[int]) -> list[Run]:
    """Shared screens make a run only if they are most of the steps, and a single screen only if it is not brief."""
    usual = median(run_seconds(visits, run) for run in runs) if runs else 0
    kept = []
    for run in runs:
        screens = {visits[place].screen for place in run}
        if screens.isdisjoint(owned):
            is_run = len(screens) > max(1, len(routine.usual_screens) / 2)
        else:
            least = 0.1 if visits[run[0]].clues else 0.3
            is_run = len(screens) > 1 or run_seconds(visits, run) >= least * usual
        if is_run:
            kept.append(run)
    return kept
