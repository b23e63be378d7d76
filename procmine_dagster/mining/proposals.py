"""Propose routines: sets of screens that keep each other's company far more often than chance allows.

Each recurring screen in turn is an anchor. A chain grows outwards from its sightings for as long as most of them
agree on what comes next. Sets may overlap, since one workbook can serve several routines.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from procmine_dagster.mining.stream import BREAK_SECONDS, Visit, agree, differ, is_near

SAMPLE = 60  # sightings of an anchor that are examined
AGREEMENT = 0.55  # share of them in which a screen must be there
FIRM = 0.8  # from this share on, the company is more than a habit of the schedule
REACH = 2  # foreign visits that a walk looks at before it stops
MAX_WALK = 30
MAX_SCREENS = 24
SURPRISE = 4.0  # minus the logarithm of the chance that a screen was there by luck


@dataclass
class _Chain:
    """An anchor, which comes first, and its companions."""

    screens: list[int]
    sightings: int
    support: dict[int, float]  # the share of the anchor's sightings that each companion attends
    sides: dict[int, int]  # -1 before the anchor, 1 after it
    tied: set[int]  # companions that show one of the anchor's values


@dataclass
class _Proposal:
    core: list[int]
    sightings: int
    extras: list[tuple[list[int], _Chain]] = field(default_factory=list)  # screens that only some runs add


def propose(visits: list[Visit]) -> list[list[int]]:
    """Sets of screens, the most frequent first."""
    places: dict[int, list[int]] = defaultdict(list)
    for place, visit in enumerate(visits):
        if visit.discard_reason != "client_list":
            places[visit.screen].append(place)
    spans = {screen: _sightings(visits, found) for screen, found in places.items() if len(found) > 1}
    rates = {screen: len(found) / len(visits) for screen, found in spans.items()}

    anchors = sorted((screen for screen in spans if len(spans[screen]) > 1), key=lambda screen: -len(spans[screen]))
    chains = [_grow(visits, anchor, spans[anchor], rates) for anchor in anchors]

    proposals: list[_Proposal] = []
    by_screen: dict[int, list[_Proposal]] = defaultdict(list)
    for chain in _without_neighbours([chain for chain in chains if len(chain.screens) > 1]):
        rivals = list({id(rival): rival for screen in chain.screens for rival in by_screen[screen]}.values())
        if proposal := _place(chain, rivals):
            proposals.append(proposal)
            for screen in proposal.core:
                by_screen[screen].append(proposal)
    return [screens for proposal in proposals for screens in _variants(proposal)]


def _without_neighbours(chains: list[_Chain]) -> list[_Chain]:
    """Drop loose companions that firmly belong elsewhere: routines are often done one after the other."""
    firm = {chain.screens[0]: {s for s in chain.screens if chain.support[s] >= FIRM} for chain in chains}
    homes: dict[int, list[set[int]]] = defaultdict(list)
    for chain in chains:
        if len(screens := firm[chain.screens[0]]) > 1:
            for screen in screens:
                if chain.sightings >= 3:
                    homes[screen].append(screens)
    for chain in chains:
        anchor = chain.screens[0]
        chain.screens[2:] = [
            screen
            for screen in chain.screens[2:]
            if screen in firm[anchor] | chain.tied or not homes[screen] or any(anchor in home for home in homes[screen])
        ]
    return chains


def _sightings(visits: list[Visit], places: list[int]) -> list[tuple[int, int]]:
    """The first and last place of each sighting. Going back and forth to a screen is one sighting."""
    spans = [(places[0], places[0])]
    for place in places[1:]:
        first, last = spans[-1]
        if is_near(visits, last, place) and (place - last == 1 or not differ(visits[last], visits[place])):
            spans[-1] = (first, place)
        else:
            spans.append((place, place))
    return spans


def _grow(visits: list[Visit], anchor: int, every: list[tuple[int, int]], rates: dict[int, float]) -> _Chain:
    spans = every[:: math.ceil(len(every) / SAMPLE)]
    inside = [{visit.screen: visit for visit in visits[first : min(last, first + MAX_WALK)]} for first, last in spans]
    chain = _Chain([anchor], len(every), {anchor: 1}, {anchor: 0}, set())
    while len(chain.screens) < MAX_SCREENS:
        options = []
        for side in (-1, 1):
            met = [
                within | _walk(visits, span[side > 0], side, chain.sides)
                for span, within in zip(spans, inside, strict=True)
            ]
            options += [
                (count, -screen, side, met)
                for screen, count in Counter(screen for found in met for screen in found).items()
                if count >= AGREEMENT * len(spans)
                and screen not in chain.sides
                and surprise(count, len(spans), REACH * rates.get(screen, 1)) >= SURPRISE
            ]
        if not options:
            break
        count, screen, side, met = max(options, key=lambda option: option[:3])
        screen = -screen
        chain.screens.append(screen)
        chain.support[screen], chain.sides[screen] = count / len(spans), side
        pairs = [(visits[span[0]], found[screen]) for span, found in zip(spans, met, strict=True) if screen in found]
        if sum(agree(*pair) for pair in pairs) >= count / 2:
            chain.tied.add(screen)
    return chain


def _walk(visits: list[Visit], start: int, side: int, sides: dict[int, int]) -> dict[int, Visit]:
    """The first screens beyond those already in the chain, without crossing into another run."""
    found: dict[int, Visit] = {}
    foreign = 0.0
    seen: dict[int, Visit] = {}
    for place in range(start + side, max(-1, min(len(visits), start + side * MAX_WALK)), side):
        visit = visits[place]
        if visits[place + (side < 0)].pause > BREAK_SECONDS or visit.screen == visits[start].screen:
            break
        if visit.screen not in sides:
            found.setdefault(visit.screen, visit)
            foreign += 0.3 if visit.is_anywhere else 1
            if foreign >= REACH:
                break
        elif sides[visit.screen] == -side and abs(place - start) > 1:
            foreign += 1
            if foreign >= REACH:
                break
        elif differ(seen.setdefault(visit.screen, visit), visit) and visits[place - side].screen != visit.screen:
            break
    return found


def surprise(count: int, tries: int, chance: float) -> float:
    """Chernoff's bound on the binomial tail, as minus its logarithm."""
    share = count / tries
    if share <= chance:
        return 0
    rest = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0
    return tries * (share * math.log(share / chance) + rest)


def _place(chain: _Chain, rivals: list[_Proposal]) -> _Proposal | None:
    """Make the chain a proposal of its own, or fold it into one that it merely varies."""
    screens = chain.screens
    for rival in sorted(rivals, key=lambda rival: -len(set(screens) & set(rival.core))):
        shared = [screen for screen in screens if screen in rival.core]
        own = [screen for screen in screens if screen not in rival.core]
        lacking = len(rival.core) - len(shared)
        if len(shared) < 2:
            continue
        if screens[0] in rival.core:
            return None
        if len(own) == 1 and lacking and len(shared) > 2 * lacking:
            rival.core += own  # another way to do one step
            return None
        if not lacking:
            if not any(screens[0] in extra for extra, _ in rival.extras):
                rival.extras.append((own, chain))
            return None
    return _Proposal(screens, chain.sightings)


def _is_beside(chain: _Chain, screens: list[int]) -> bool:
    """Whether the screens are all on one side of the anchor, and no value ties them to it."""
    return len({chain.sides[screen] for screen in screens}) == 1 and chain.tied.isdisjoint(screens)


def _variants(proposal: _Proposal) -> list[list[int]]:
    """Extras are optional steps, unless they share the runs out among themselves: then each marks a routine."""
    core, extras = proposal.core, proposal.extras
    taken = sum(chain.sightings for _, chain in extras) / proposal.sightings
    if len(extras) > 1 and 0.8 <= taken <= 1.25 and len(core) <= 2 * max(len(own) for own, _ in extras):
        return [core + own for own, _ in extras]
    apart = [own for own, chain in extras if len(own) > 1 and _is_beside(chain, core)]
    return [list(dict.fromkeys(core + [screen for own, _ in extras if own not in apart for screen in own])), *apart]
