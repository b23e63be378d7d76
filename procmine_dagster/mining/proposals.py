"""Propose routines: sets of screens that keep each other's company far more often than chance allows.

The stream is first cut down to its skeleton, without peeks and without going back and forth. Each recurring screen in
turn is then an anchor, and a chain grows outwards from its sightings for as long as most of them agree on what comes
next. Sets may overlap, since one workbook can serve several routines.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from procmine_dagster.mining.stream import BREAK_SECONDS, Visit, agree, differ

SAMPLE = 48  # sightings of an anchor that are examined
AGREEMENT = 0.55  # share of them in which a screen must be there
FIRM = 0.8  # from this share on, the company is more than a habit of the schedule
REACH = 2  # foreign visits that a walk looks at before it stops
MAX_SCREENS = 24
SURPRISE = 6.0  # minus the logarithm of the chance that a screen was there by luck
FEW_SIGHTINGS = 30
FEW_A_DAY = 10
MIN_ALONE = 8  # sightings before a screen with no company is tried on its own


@dataclass
class Proposal:
    screens: list[int]
    own: set[int]  # those that seem to serve it alone
    core: frozenset[int] = frozenset()  # those of the chain that it began as


@dataclass
class _Chain:
    anchor: int
    sightings: int
    support: dict[int, float]  # for the anchor and each companion, the share of the sightings that it attends
    tied: set[int]  # companions that show one of the anchor's values

    @property
    def firm(self) -> set[int]:
        return {screen for screen, share in self.support.items() if share >= FIRM}


def propose(visits: list[Visit]) -> list[Proposal]:
    """The most frequent come first."""
    bones = _skeleton(visits)
    places: dict[int, list[int]] = defaultdict(list)
    for place, visit in enumerate(bones):
        if visit:
            places[visit.screen].append(place)
    rates = {screen: len(found) / len(bones) for screen, found in places.items()}
    anchors = sorted((screen for screen in places if len(places[screen]) > 1), key=lambda screen: -len(places[screen]))
    chains = [chain for anchor in anchors if len((chain := _grow(bones, anchor, places[anchor], rates)).support) > 1]

    homes: dict[int, list[set[int]]] = defaultdict(list)
    for chain in chains:
        for screen in chain.firm if len(chain.firm) > 1 else ():
            if chain.sightings >= len(places[screen]) / 2:
                homes[screen].append(chain.firm)
    proposals: list[Proposal] = []
    holders: dict[int, list[Proposal]] = defaultdict(list)
    for chain in chains:
        # Routines are often done one after the other, so a loose companion that firmly belongs elsewhere is dropped.
        screens = [
            screen
            for at, screen in enumerate(chain.support)
            if at < 2
            or screen in chain.firm | chain.tied
            or not homes[screen]
            or any(chain.anchor in home for home in homes[screen])
        ]
        frequent = {screen for screen in screens if len(places[screen]) > 1.6 * chain.sightings}
        _place(screens, frequent, chain.sightings, proposals, holders)

    # Its company may be an inbox, which is not in the skeleton, or it may be a routine by itself.
    lonely = Counter(visit.screen for visit in visits if not visit.discard_reason and not holders.get(visit.screen))
    return proposals + [Proposal([screen], {screen}) for screen, count in lonely.most_common() if count >= MIN_ALONE]


def _skeleton(visits: list[Visit]) -> list[Visit | None]:
    """The visits that move work on, with None at each long break."""
    sightings = Counter(visit.screen for visit in visits)
    days = Counter(screen for screen, _ in {(visit.screen, visit.day) for visit in visits})
    rare = {screen for screen, count in sightings.items() if count <= min(FEW_SIGHTINGS, FEW_A_DAY * days[screen])}
    bones: list[Visit | None] = []
    recent: list[Visit] = []
    for visit in visits:
        if visit.pause > BREAK_SECONDS:
            bones.append(None)
            recent = []
        if visit.is_anywhere or sightings[visit.screen] < 2:
            continue
        # Among few sightings a return after several screens is a revisit; among many it is the next run of a batch.
        if any(other.screen == visit.screen and _is_other_case(other, visit) for other in recent[:-1]):
            recent = []  # another case has begun
        memory = recent if visit.screen in rare else recent[-2:]
        if not any(other.screen == visit.screen and not differ(other, visit) for other in memory):
            bones.append(visit)
        recent = [*[other for other in recent if other.screen != visit.screen][-3:], visit]
    return [*bones, None]


def _is_other_case(one: Visit, other: Visit) -> bool:
    return differ(one, other) or (bool(one.ids and other.ids) and set(one.ids).isdisjoint(other.ids))


def _grow(bones: list[Visit | None], anchor: int, places: list[int], rates: dict[int, float]) -> _Chain:
    sample = places[:: math.ceil(len(places) / SAMPLE)]
    chain = _Chain(anchor, len(places), {anchor: 1}, set())
    sides = {anchor: 0}
    least = min(SURPRISE, math.log(len(rates)) + 0.9)  # the fewer screens there are, the fewer chances for luck
    while len(sides) < MAX_SCREENS:
        options = []
        for side in (-1, 1):
            met: dict[int, list[tuple[int, Visit]]] = defaultdict(list)
            for place in sample:
                for screen, visit in _walk(bones, place, side, sides).items():
                    met[screen].append((place, visit))
            for screen, pairs in met.items():
                if len(pairs) >= AGREEMENT * len(sample):
                    ties = sum(agree(bones[place] or visit, visit) for place, visit in pairs)
                    is_tied = ties >= max(2, len(pairs) / 2)
                    if is_tied or surprise(len(pairs), len(sample), min(0.5, REACH * rates[screen])) >= least:
                        options.append((len(pairs), is_tied, -screen, side))
        if not options:
            break
        count, is_tied, screen, side = max(options)
        chain.support[-screen], sides[-screen] = count / len(sample), side
        if is_tied:
            chain.tied.add(-screen)
    return chain


def _walk(bones: list[Visit | None], start: int, side: int, sides: dict[int, int]) -> dict[int, Visit]:
    """The first screens beyond those already in the chain, without crossing into another run."""
    found: dict[int, Visit] = {}
    foreign = 0
    for place in range(start + side, start + side * 2 * MAX_SCREENS, side):
        visit = bones[place]
        if not visit or sides.get(visit.screen) == 0:
            break
        if visit.screen not in sides:
            found.setdefault(visit.screen, visit)
        foreign += sides.get(visit.screen) != side
        if foreign >= REACH:
            break
    return found


def surprise(count: int, tries: int, chance: float) -> float:
    """Chernoff's bound on the binomial tail, as minus its logarithm."""
    share = count / tries
    if share <= chance:
        return 0
    rest = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0
    return tries * (share * math.log(share / chance) + rest)


def _place(
    screens: list[int],
    frequent: set[int],
    sightings: int,
    proposals: list[Proposal],
    holders: dict[int, list[Proposal]],
) -> None:
    """Make a chain a proposal of its own, or fold it into the one that it merely varies."""
    fresh = [screen for screen in screens if not holders[screen]]
    rivals = [rival for screen in screens for rival in holders[screen]]
    closest = max(rivals, key=lambda rival: len(set(rival.screens) & set(screens)), default=None)
    shared = set(closest.screens) & set(screens) if closest else set()
    # It may open and close on the same two screens as the other, and yet go its own way in between.
    is_apart = closest and len(shared) == 2 and closest.core - shared and sightings >= MIN_ALONE
    if closest and len(shared) >= 2 and (screens[0] in shared or (len(fresh) <= 1 and not is_apart)):
        home, added = (
            closest,
            [screen for screen in fresh if screen == screens[0] or len(shared) == len(closest.screens)],
        )
        home.screens += added
        home.own.update(set(added) - frequent)
    else:
        home, added = Proposal(screens, set(fresh) - frequent or {screens[0]}, frozenset(screens)), screens
        proposals.append(home)
    for screen in added:
        holders[screen].append(home)
