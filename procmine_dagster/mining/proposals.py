"""Propose routines: sets of screens that keep each other's company far more often than chance allows.

Each recurring screen in turn is an anchor. A chain grows outwards from its sightings for as long as most of them
agree on what comes next. Sets may overlap, since one workbook can serve several routines.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from procmine_dagster.mining.stream import BREAK_SECONDS, Visit, differ

SAMPLE = 60  # sightings of an anchor that are examined
AGREEMENT = 0.55  # share of them in which a screen must be there
REACH = 2  # foreign visits that a walk looks at before it stops
MAX_WALK = 30
MAX_SCREENS = 24
SURPRISE = 4.0  # minus the logarithm of the chance that a screen was there by luck


@dataclass
class _Proposal:
    core: list[int]
    sightings: int
    extras: list[tuple[list[int], int]] = field(default_factory=list)  # screens that only some runs add, and how often


def propose(visits: list[Visit]) -> list[list[int]]:
    """Sets of screens, the most frequent first."""
    places: dict[int, list[int]] = defaultdict(list)
    for place, visit in enumerate(visits):
        if visit.discard_reason != "client_list":
            places[visit.screen].append(place)
    spans = {screen: _sightings(visits, found) for screen, found in places.items() if len(found) > 1}
    rates = {screen: len(found) / len(visits) for screen, found in spans.items()}

    proposals: list[_Proposal] = []
    by_screen: dict[int, list[_Proposal]] = defaultdict(list)
    for anchor in sorted(spans, key=lambda screen: -len(spans[screen])):
        found = spans[anchor]
        if len(found) < 2:
            break
        chain = _grow(visits, anchor, found[:: math.ceil(len(found) / SAMPLE)], rates)
        if len(chain) < 2:
            continue
        rivals = list({id(rival): rival for screen in chain for rival in by_screen[screen]}.values())
        if proposal := _place(chain, len(found), rivals):
            proposals.append(proposal)
            for screen in proposal.core:
                by_screen[screen].append(proposal)
    return [screens for proposal in proposals for screens in _variants(proposal)]


def _sightings(visits: list[Visit], places: list[int]) -> list[tuple[int, int]]:
    """The first and last place of each sighting. Going back and forth to a screen is one sighting."""
    spans = [(places[0], places[0])]
    for place in places[1:]:
        first, last = spans[-1]
        is_near = place - last <= 2 and visits[place].start - visits[last].end < BREAK_SECONDS
        if is_near and (place - last == 1 or not differ(visits[last], visits[place])):
            spans[-1] = (first, place)
        else:
            spans.append((place, place))
    return spans


def _grow(visits: list[Visit], anchor: int, spans: list[tuple[int, int]], rates: dict[int, float]) -> list[int]:
    """The anchor and its companions."""
    sides: dict[int, set[int]] = {-1: set(), 1: set()}
    inside = [{visit.screen for visit in visits[first : min(last, first + 4 * MAX_WALK)]} for first, last in spans]
    chain = [anchor]
    while len(chain) < MAX_SCREENS:
        best = (AGREEMENT * len(spans), 0, -1)
        for side, passed in sides.items():
            counts: Counter[int] = Counter()
            for span, within in zip(spans, inside, strict=True):
                counts.update(within | _walk(visits, span[side > 0], side, passed, sides[-side]))
            for screen, count in counts.items():
                is_better = (count, -screen) > (best[0], -best[2]) and screen not in chain
                if is_better and _surprise(count, len(spans), REACH * rates.get(screen, 1)) >= SURPRISE:
                    best = (count, side, screen)
        if not best[1]:
            break
        sides[best[1]].add(best[2])
        chain.append(best[2])
    return chain


def _walk(visits: list[Visit], start: int, side: int, passed: set[int], opposite: set[int]) -> set[int]:
    """The first screens beyond those already in the chain, without crossing into another run."""
    found: set[int] = set()
    anchor = visits[start]
    foreign = 0
    seen = {anchor.screen: anchor}
    for place in range(start + side, max(-1, min(len(visits), start + side * MAX_WALK)), side):
        visit = visits[place]
        if visits[place + (side < 0)].pause > BREAK_SECONDS:
            break
        if visit.screen in passed or visit.screen == anchor.screen:
            if differ(seen.setdefault(visit.screen, visit), visit) and visits[place - side].screen != visit.screen:
                break
            continue
        if visit.screen in opposite and abs(place - start) > 1:
            break
        found.add(visit.screen)
        foreign += 0.5 if visit.discard_reason else 1  # type: ignore[assignment]
        if foreign >= REACH:
            break
    return found


def _surprise(count: int, tries: int, chance: float) -> float:
    """Chernoff's bound on the binomial tail, as minus its logarithm."""
    share = count / tries
    if share <= chance:
        return 0
    rest = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0
    return tries * (share * math.log(share / chance) + rest)


def _place(chain: list[int], sightings: int, rivals: list[_Proposal]) -> _Proposal | None:
    """Make the chain a proposal of its own, or fold it into one that it merely varies."""
    anchor = chain[0]
    for rival in sorted(rivals, key=lambda rival: -len(set(chain) & set(rival.core))):
        shared = [screen for screen in chain if screen in rival.core]
        own = [screen for screen in chain if screen not in rival.core]
        lacking = len(rival.core) - len(shared)
        if not own:
            return None
        if anchor in rival.core:
            if len(shared) >= 2 and sightings >= 0.6 * rival.sightings:
                rival.core += own
                return None
            continue
        if len(shared) < 2:
            continue
        if len(own) == 1 and lacking and len(shared) >= max(2, 2 * lacking) + (lacking == 1):
            rival.core += own
            return None
        if not lacking:
            if not any(set(own) & set(screens) for screens, _ in rival.extras):
                rival.extras.append((own, sightings))
            return None
    return _Proposal(chain, sightings)


def _variants(proposal: _Proposal) -> list[list[int]]:
    """Extras are optional steps, unless they share the runs out among themselves: then each marks a routine."""
    extras = [(screens, count) for screens, count in proposal.extras]
    taken = sum(count for _, count in extras) / proposal.sightings
    if len(extras) > 1 and 0.8 <= taken <= 1.25 and len(proposal.core) <= 2 * max(len(own) for own, _ in extras):
        return [proposal.core + screens for screens, _ in extras]
    return [proposal.core + [screen for screens, _ in extras for screen in screens]]
