"""Fuse routines that turn out to be parts of one: two halves, or two ways of doing a single step."""

from collections import Counter
from itertools import combinations, pairwise

from procmine_dagster.mining.routine import USUAL, Run
from procmine_dagster.mining.stream import Stream, Visit, agree, differ, is_near

ALWAYS = 0.7  # share of both routines' runs that must meet, when no value ties them
FEW_RUNS = 6
OFTEN = 0.5  # share of one routine's runs, when values do


def fuse(stream: Stream, routines: list[list[Run]]) -> list[list[Run]]:
    routines = [runs for runs in routines if runs]
    while (
        fused := _halves(stream.visits, routines)
        or _companions(stream.visits, routines)
        or _alternatives(stream, routines)
    ):
        one, other, runs = fused
        routines[min(one, other)] = sorted(runs)
        del routines[max(one, other)]
    return routines


def _halves(visits: list[Visit], routines: list[list[Run]]) -> tuple[int, int, list[Run]] | None:
    """Two routines of which one keeps taking over where the other stops."""
    owner = {
        place: (number, at) for number, runs in enumerate(routines) for at, run in enumerate(runs) for place in run
    }
    meetings: dict[tuple[int, int], dict[int, int]] = {}
    for earlier, later in pairwise(sorted(owner)):
        (one, head), (other, tail) = owner[earlier], owner[later]
        if one != other and routines[other][tail][0] == later and is_near(visits, earlier, later):
            meetings.setdefault((one, other), {})[head] = tail
    for (one, other), met in sorted(meetings.items(), key=lambda item: -len(item[1])):
        heads, tails = routines[one], routines[other]
        shares = len(met) / len(heads), len(met) / len(tails)
        if len(met) < 2 or max(shares) < OFTEN or min(shares) < OFTEN / 2:
            continue
        tied = sum(
            any(agree(visits[a], visits[b]) for a in heads[head][-8:] for b in tails[tail][:8])
            for head, tail in met.items()
        )
        if min(shares) >= ALWAYS or tied >= len(met) / 2:
            runs = [sorted(run + tails[met[at]]) if at in met else run for at, run in enumerate(heads)]
            joined = set(met.values())
            return one, other, runs + [run for at, run in enumerate(tails) if at not in joined]
    return None


def _companions(visits: list[Visit], routines: list[list[Run]]) -> tuple[int, int, list[Run]] | None:
    """Two rare routines that share a screen and always fall on the same days. A pause can hide that they meet."""
    rare = {number: runs for number, runs in enumerate(routines) if len(runs) <= FEW_RUNS}
    screens = {number: {visits[place].screen for run in runs for place in run} for number, runs in rare.items()}
    for one, other in combinations(rare, 2):
        if len(rare[one]) == len(rare[other]) > 1 and screens[one] & screens[other]:
            pairs = list(zip(rare[one], rare[other], strict=True))
            meet = any(is_near(visits, *sorted([min(a, b)[-1], max(a, b)[0]])) for a, b in pairs)
            if meet and all(abs(visits[a[0]].day - visits[b[0]].day) <= 1 for a, b in pairs):
                return one, other, [sorted(a + b) for a, b in pairs]
    return None


def _alternatives(stream: Stream, routines: list[list[Run]]) -> tuple[int, int, list[Run]] | None:
    """Two routines with the same usual screens, but for one document or message, or but for steps one skips."""
    visits = stream.visits
    usual, common, known = [], [], []
    for runs in routines:
        seen = Counter(screen for run in runs for screen in {visits[place].screen for place in run})
        usual.append({screen for screen, count in seen.items() if count >= USUAL * len(runs)})
        common.append({screen for screen, count in seen.items() if count >= len(runs) / 3})
        known.append({screen for screen, count in seen.items() if count >= len(runs) / 10})
    for one, other in combinations(range(len(routines)), 2):
        shared = (usual[one] | usual[other]) & known[one] & known[other]
        if len(shared) < 2:
            continue
        mine, theirs = usual[one] - known[other], usual[other] - known[one]
        if len(mine) + len(theirs) > 2:  # one message or document for another, as well as a skipped step
            loose = [
                {s: stream.screens[s].app for s in side if stream.screens[s].is_open_ended} for side in (mine, theirs)
            ]
            mine -= {screen for screen, app in loose[0].items() if app in loose[1].values()}
            theirs -= {screen for screen, app in loose[1].items() if app in loose[0].values()}
        longer = [visits[place] for run in routines[one if mine else other] for place in run]
        extra = sum(visit.seconds for visit in longer if visit.screen in mine | theirs)
        is_subset = not (mine and theirs) and extra <= sum(visit.seconds for visit in longer) / 2
        ones, others = usual[one] - common[other], usual[other] - common[one]
        if len(ones) == len(others) == 1 and bool(mine) != bool(theirs):
            # A capture may name a stay in one app after whichever of its screens came first.
            is_subset |= len({stream.screens[screen].app for screen in ones | others}) == 1
        swapped = [stream.screens[screen] for screen in mine | theirs]
        is_swap = len(mine) == len(theirs) == 1 and (
            swapped[0].app == swapped[1].app or all(screen.is_general for screen in swapped)
        )
        if is_subset or is_swap:
            return one, other, _mend(visits, routines[one], routines[other])
    return None


def _mend(visits: list[Visit], ones: list[Run], others: list[Run]) -> list[Run]:
    """Both routines' runs. Where the two took turns within one case, as rivals for it, the pieces are one run."""
    runs: list[Run] = []
    source = None
    for run, is_first in sorted([(run, True) for run in ones] + [(run, False) for run in others]):
        if runs and source != is_first and is_near(visits, runs[-1][-1], run[0]):
            pairs = [(visits[a], visits[b]) for a in runs[-1][-8:] for b in run[:8]]
            if any(agree(*pair) for pair in pairs) and not any(differ(*pair) for pair in pairs):
                run = sorted(runs.pop() + run)
        runs.append(run)
        source = is_first
    return runs
