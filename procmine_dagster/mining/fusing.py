"""Fuse routines that turn out to be parts of one: two halves, or two ways of doing a single step."""

from collections import Counter
from itertools import combinations, pairwise

from procmine_dagster.mining.routine import USUAL, Run
from procmine_dagster.mining.stream import Stream, Visit, agree, is_near

ALWAYS = 0.7  # share of both routines' runs that must meet, when no value ties them
OFTEN = 0.5  # share of one routine's runs, when values do


def fuse(stream: Stream, routines: list[list[Run]]) -> list[list[Run]]:
    routines = [runs for runs in routines if runs]
    while fused := _halves(stream.visits, routines) or _alternatives(stream, routines):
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
        if len(met) < 2 or max(shares) < OFTEN:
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


def _alternatives(stream: Stream, routines: list[list[Run]]) -> tuple[int, int, list[Run]] | None:
    """Two routines with the same usual screens, but for one document or message, or but for steps one skips."""
    visits = stream.visits
    usual, known = [], []
    for runs in routines:
        seen = Counter(screen for run in runs for screen in {visits[place].screen for place in run})
        usual.append({screen for screen, count in seen.items() if count >= USUAL * len(runs)})
        known.append(set(seen))
    for one, other in combinations(range(len(routines)), 2):
        shared = usual[one] & usual[other]
        if len(shared) < 2:
            continue
        mine, theirs = usual[one] - known[other], usual[other] - known[one]
        longer = [visits[place] for run in routines[one if mine else other] for place in run]
        extra = sum(visit.seconds for visit in longer if visit.screen in mine | theirs)
        is_subset = not (mine and theirs) and extra <= sum(visit.seconds for visit in longer) / 2
        is_swap = len(mine) == len(theirs) == 1 and all(stream.screens[screen].is_general for screen in mine | theirs)
        if is_subset or is_swap:
            return one, other, routines[one] + routines[other]
    return None
