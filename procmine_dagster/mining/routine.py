"""The model of one routine: a path of screens, with the odds of each move, learned from the runs found so far."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from procmine_dagster.mining.evidence import NEARLY_ALL, SEVERAL, SOME, sample_of
from procmine_dagster.mining.hints import DATE, is_id
from procmine_dagster.mining.model import Run
from procmine_dagster.mining.stream import Field, Visit
from procmine_dagster.mining.variables import Variable, find_variables

END = -1  # in place of a screen: the run ends
SAMPLE = 100  # runs from which a model is learned
USUAL = 0.5  # a step in at least this share of runs is on the common path

# What is expected of any routine before its own runs are seen. Moves are weighed against the next usual step's 1.
PRIOR_RUNS = 3  # the runs that this expectation is worth
ANY_MOVE = 0.01
LOOK_BACK = 0.15  # to the step before
CARRY_ON = 1.5  # from a look back, to where the run had got to
REVISIT_LOG_SECONDS = -0.7  # a revisit takes half as long as the first visit

State = tuple[int, int]  # the furthest position reached on the path, and the screen now showing
START: State = (-1, END)


@dataclass(frozen=True, slots=True)
class Move:
    """With log-normal durations, a visit of log length x adds `slope` * (x - `middle`) to the log odds of the move."""

    state: State
    log_odds: float
    slope: float
    middle: float


class Extent(NamedTuple):
    """How much of the path a part of a run covers."""

    first: int  # the position at which it begins
    reached: int
    unopened: float  # how usual the most usual step is among those before it
    unfinished: float  # and among those after it
    covered: float  # the share of a usual run's steps that lie within it


class Routine:
    """A run moves forward along `path`, may skip steps, and may revisit those it has passed."""

    def __init__(self, visits: list[Visit], runs: list[Run]) -> None:
        self._visits, self._runs, self._sample = visits, runs, sample_of(runs, SAMPLE)
        self.run_count = len(runs)
        seen = Counter([screen for run in self._sample for screen in dict.fromkeys(visits[p].screen for p in run)])
        self.path = _find_path(visits, runs, seen)
        self.screens = list(dict.fromkeys(self.path))
        self.usual_screens = [screen for screen in self.screens if seen[screen] >= USUAL * len(self._sample)]
        self._positions = {screen: position for position, screen in enumerate(self.screens)}
        self._last_usual = self._positions[self.usual_screens[-1]] if self.usual_screens else 0
        self._moves: dict[State, dict[int, Move]] = {}
        self._extents: dict[tuple[int, ...], Extent] = {}

    @cached_property
    def batch_share(self) -> float:
        """How often a run is followed at once by another. Few runs are no reason to expect it."""
        batched = sum(later[0] - earlier[-1] <= 2 for earlier, later in pairwise(self._runs))
        return (batched + ANY_MOVE * SEVERAL) / (self.run_count + SEVERAL)

    @cached_property
    def variables(self) -> dict[Field, Variable]:
        return find_variables(self._visits, self._sample)

    @cached_property
    def naming(self) -> set[int]:
        """Screens in whose titles a run's record goes by a name, which it takes from one to the next."""
        named: dict[int, set[int]] = defaultdict(set)
        for field, variable in self.variables.items():
            if field.is_in_title and field.kind != DATE and not is_id(field.kind):
                named[variable.number].add(field.screen)
        return {screen for screens in named.values() if len(screens) > 1 for screen in screens}

    @cached_property
    def numbered(self) -> set[int]:
        """Screens that nearly always show an ID in a run. Without one, the window is probably another document."""
        shown: dict[int, list[bool]] = defaultdict(list)
        for visit in (self._visits[place] for run in self._sample for place in run):
            shown[visit.screen].append(bool(visit.title_ids))
        return {screen for screen, found in shown.items() if len(found) >= SEVERAL and fmean(found) >= NEARLY_ALL}

    @property
    def record_screens(self) -> set[int]:
        """Screens that tell one record from the next: by its ID or, failing that, by its name."""
        return self.numbered or self.naming

    @cached_property
    def _log_lengths(self) -> dict[tuple[int, int], list[float]]:
        """Those of the visits to each screen, by the position that they reach. A revisit reaches none: -1."""
        lengths = defaultdict(list)
        for run in self._sample:
            state = START
            for visit in (self._visits[place] for place in run):
                if visit.screen != state[1] or len(self.path) == 1:
                    before, state = state, self.advance(state, visit.screen)
                    lengths[visit.screen, state[0] if state[0] > before[0] else -1].append(visit.log_seconds)
        return dict(lengths)

    @cached_property
    def presence(self) -> list[float]:
        """For each position on the path, the share of runs that reach it."""
        lengths = self._log_lengths
        return [len(lengths.get((screen, at), ())) / len(self._sample) for at, screen in enumerate(self.path)]

    @cached_property
    def _counts(self) -> dict[State, Counter[int]]:
        """The moves made from each state. The decoder follows one run at a time, so a long absence ends this one."""
        counts: dict[State, Counter[int]] = defaultdict(Counter)
        every = {place for run in self._runs for place in run}
        for run in self._sample:
            state, before = START, run[0]
            for place in run:
                screen = self._visits[place].screen
                if place > before + SEVERAL or not every.isdisjoint(range(before + 1, place)):
                    counts[state][END] += 1
                    state = START
                if screen != state[1] or place == before + 1:  # else it is back from an interruption
                    counts[state][screen] += 1
                    state = self.advance(state, screen)
                before = place
            counts[state][END] += 1
        return counts

    @cached_property
    def _durations(self) -> dict[tuple[int, int], tuple[float, float]]:
        """A step takes longer the first time than on a revisit, which tells a new run from a look back."""
        durations: dict[tuple[int, int], tuple[float, float]] = {}
        for screen in self.screens:
            positions = [-1, *(at for at, step in enumerate(self.path) if step == screen)]
            roles = {at: self._log_lengths.get((screen, at), []) for at in positions}
            if every := [length for found in roles.values() for length in found]:
                overall = fmean(every)
                means = {
                    at: (sum(found) + PRIOR_RUNS * (overall + REVISIT_LOG_SECONDS * (at < 0)))
                    / (len(found) + PRIOR_RUNS)
                    for at, found in roles.items()
                }
                spread = sum((length - means[at]) ** 2 for at, found in roles.items() for length in found)
                variance = (spread + PRIOR_RUNS) / (len(every) + PRIOR_RUNS)
                durations |= {(screen, at): ((m - overall) / variance, (m + overall) / 2) for at, m in means.items()}
        return durations

    def advance(self, state: State, screen: int) -> State:
        """A path may close on a screen that it has shown before. That step counts only after the last usual one."""
        position, current = state
        if screen == self.path[-1] and screen != current and position >= self._last_usual:
            return len(self.path) - 1, screen
        return max(position, self._positions.get(screen, -1)), screen

    def extent(self, screens: tuple[int, ...]) -> Extent:
        if screens not in self._extents:
            state = reduce(self.advance, screens, START)
            first = (
                len(self.path) - 1
                if screens == (self.path[-1],)
                else min(map(self._positions.__getitem__, screens[:3]))
            )
            before, after = self.presence[:first], self.presence[state[0] + 1 :]
            covered = sum(self.presence[first : state[0] + 1]) / sum(self.presence)
            self._extents[screens] = Extent(first, state[0], max(before, default=0), max(after, default=0), covered)
        return self._extents[screens]

    def moves(self, state: State) -> dict[int, Move]:
        """For each screen, and for the end, the odds that it comes next."""
        if state not in self._moves:
            prior, counts = self._prior(state), self._counts[state]
            total, weight = counts.total() + PRIOR_RUNS, PRIOR_RUNS / sum(prior.values())
            self._moves[state] = moves = {}
            for screen, share in prior.items():
                after = self.advance(state, screen)
                duration = self._durations.get((screen, after[0] if after[0] > state[0] else -1), (0, 0))
                moves[screen] = Move(after, math.log((counts[screen] + weight * share) / total), *duration)
        return self._moves[state]

    def _prior(self, state: State) -> dict[int, float]:
        position, current = state
        prior = dict.fromkeys([*self.screens, END], ANY_MOVE)
        skipping = 1.0
        for ahead in range(position + 1, len(self.path)):
            share = min((self.presence[ahead] * self.run_count + 1) / (self.run_count + 1), NEARLY_ALL)
            prior[self.path[ahead]] += skipping * share
            skipping *= 1 - share
        prior[END] += skipping
        if position > 0 and current == self.path[position]:
            prior[self.path[position - 1]] += LOOK_BACK
        elif position > 0:
            prior[self.path[position]] += CARRY_ON
        return prior


def _find_path(visits: list[Visit], runs: list[Run], seen: Counter[int]) -> list[int]:
    """The screens in the order runs first reach them, then the one that runs go back to at the end, if any."""
    every = dict.fromkeys([visits[place].screen for run in runs for place in run])
    runs = sample_of(runs, SAMPLE)
    earlier: Counter[tuple[int, int]] = Counter()
    for order, count in Counter(tuple(dict.fromkeys([visits[p].screen for p in run])) for run in runs).items():
        earlier.update({(one, other): count for at, one in enumerate(order) for other in order[at + 1 :]})
    path: list[int] = []
    for screen in sorted(every, key=lambda screen: -seen[screen]):
        # Each goes where it contradicts the fewest runs.
        gains = [0]
        for other in path:
            gains.append(gains[-1] + earlier[other, screen] - earlier[screen, other])
        path.insert(gains.index(max(gains)), screen)
    usual = [screen for screen in path if seen[screen] >= USUAL * len(runs)]
    if len(usual) > 1:
        full = [run for run in runs if any(visits[place].screen == usual[-1] for place in run)]
        last, count = Counter(visits[run[-1]].screen for run in full).most_common(1)[0]
        if last in usual[:-1] and count >= max(2, SOME * len(full)):
            path.append(last)
        elif last == path[-1]:
            # Within a batch, one row may close a run and open the next, so only the first run shows both.
            framed = sum(len(run) > 2 and visits[run[0]].screen == last == visits[run[-1]].screen for run in full)
            if framed >= max(SEVERAL, (1 - NEARLY_ALL) * len(full)):
                path.insert(0, last)
    return path


def run_seconds(visits: list[Visit], run: Run) -> float:
    return sum([visits[place].seconds for place in run])
