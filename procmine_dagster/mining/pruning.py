"""Take from a routine the screens that only happen to lie beside its runs, such as the inbox before a batch."""

from collections import Counter, defaultdict
from statistics import median

from procmine_dagster import knowledge
from procmine_dagster.mining.judging import MOST, OFTEN
from procmine_dagster.mining.proposals import FIRM, surprise
from procmine_dagster.mining.routine import USUAL, Run, run_seconds, sample_of, usual_screens
from procmine_dagster.mining.stream import Stream, Visit

SAMPLE = 60  # runs that are examined
SURPRISE = 5.0
TIED = 1 / 3  # share of a screen's runs in which it shows a value of another step
DWARFS = 0.75  # an optional window that takes this share of its runs is work of its own


def prune(stream: Stream, routines: list[list[Run]]) -> list[list[Run]]:
    """Mail, chat, calls, leisure and documents at large are everywhere, so they must show that they belong."""
    visits = stream.visits
    known = knowledge.load("mining")
    talk = {*known["communication_groups"], *known["meeting_groups"]}
    doubtful = {visit.screen for visit in visits if visit.group in talk or visit.discard_reason or visit.is_open_ended}
    taken = {place for runs in routines for run in runs for place in run if visits[place].screen not in doubtful}
    free = Counter([visit.screen for place, visit in enumerate(visits) if place not in taken])
    samples = [sample_of(runs, SAMPLE) for runs in routines]
    usual = [usual_screens(visits, sample) for sample in samples]
    pruned = []
    for runs, sample, screens in zip(routines, samples, usual, strict=True):
        idle = _bystanders(visits, sample, doubtful, free)
        for other, theirs in zip(routines, usual, strict=True):
            # A rare routine may always fall next to a run of a frequent one.
            is_inside = len(other) >= 2 * len(runs) and len(theirs) > 2 and theirs < screens
            if is_inside and sum(_is_tied(visits, run, theirs) for run in sample) < TIED * len(sample):
                idle |= theirs
        if idle:
            runs = [kept for run in runs if (kept := [place for place in run if visits[place].screen not in idle])]
        pruned.append(runs)
    return pruned


def _bystanders(visits: list[Visit], runs: list[Run], doubtful: set[int], free: Counter[int]) -> set[int]:
    met: dict[int, list[Run]] = defaultdict(list)
    for run in runs:
        for screen in doubtful.intersection([visits[place].screen for place in run]):
            met[screen].append(run)
    idle = set()
    for screen, found in met.items():
        own = [[place for place in run if visits[place].screen == screen] for run in found]
        first, is_owned = visits[own[0][0]], sum(map(len, own)) >= MOST * free[screen]
        is_chance = len(found) < 3 and (bool(first.discard_reason) or (first.is_open_ended and not is_owned))
        if len(found) >= FIRM * len(runs) and (len(runs) >= OFTEN or is_owned) and not is_chance:
            continue
        if sum(_is_tied(visits, run, {screen}) for run in found) >= TIED * len(found):
            continue
        shares = [
            run_seconds(visits, part) / (run_seconds(visits, run) + 1) for part, run in zip(own, found, strict=True)
        ]
        is_long = len(found) < USUAL * len(runs) and median(shares) > DWARFS
        if is_chance or is_long or surprise(len(found), len(runs), 2 * free[screen] / free.total()) < SURPRISE:
            idle.add(screen)
    return idle


def _is_tied(visits: list[Visit], run: Run, screens: set[int]) -> bool:
    """Whether these screens show a value that the rest of the run shows too."""
    inside: set[str] = set()
    outside: set[str] = set()
    for place in run:
        for clue in visits[place].clues:
            (inside if visits[place].screen in screens else outside).update(clue.values)
    return not inside.isdisjoint(outside)
