"""The model of one routine: a path of screens, with the odds of each move, learned from the runs read so far."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from procmine_dagster.mining.hints import Value, is_id
from procmine_dagster.mining.stream import Field, Visit
from procmine_dagster.mining.variables import Variable, find_variables

END = -1  # in place of a screen: the run ends
SAMPLE = 100  # runs from which a model is learned
PRIOR_RUNS = 3  # weight of what is expected of any routine, against what this one's runs show
USUAL = 0.5  # a step in at least this share of runs is on the common path

Run = list[int]  # places in the stream of visits
State = tuple[int, int]  # the furthest position reached on the path, and the screen now showing
START: State = (-1, END)


@dataclass(frozen=True, slots=True)
class Move:
    state: State
    log_odds: float
    lean: float  # how far the usual log duration of such a visit lies from that of its screen, in variances
    middle: float  # the log duration halfway between the two


class Extent(NamedTuple):
    """How much of the path a piece of a run covers."""

    first: int  # the position at which it begins
    reached: int
    unopened: float  # how usual the most usual step is among those before it
    unfinished: float  # and among those after it


class Routine:
    """A run moves forward along `path`, may skip steps, and may revisit those it has passed."""

    def __init__(self, visits: list[Visit], path: list[int], runs: list[Run]) -> None:
        self.path = path
        self.screens = list(dict.fromkeys(path))
        self.run_count = len(runs)
        # How often a run is followed at once by another. Few runs are no reason to expect it.
        batched = sum(later[0] - earlier[-1] <= 2 for earlier, later in pairwise(runs))
        self.batch_share = (batched + 0.1) / (len(runs) + 5)
        self.apps = {visits[place].screen: visits[place].app for run in runs for place in run}
        runs = sample_of(runs, SAMPLE)
        seen = Counter(screen for run in runs for screen in {visits[place].screen for place in run})
        self.usual_screens = [screen for screen in self.screens if seen[screen] >= USUAL * len(runs)]
        self._positions = {screen: position for position, screen in enumerate(self.screens)}
        self._last_usual = self._positions[self.usual_screens[-1]] if self.usual_screens else 0
        self._counts: dict[State, Counter[int]] = defaultdict(Counter)
        self._moves: dict[State, dict[int, Move]] = {}
        self._extents: dict[tuple[int, ...], Extent] = {}
        reached: Counter[int] = Counter()
        lengths: dict[tuple[int, int], list[float]] = defaultdict(list)
        for run in runs:
            state = START
            for place in run:
                visit = visits[place]
                if visit.screen == state[1] and visits[place - 1].screen != visit.screen:
                    continue  # back from an interruption
                after = self.advance(state, visit.screen)
                self._counts[state][visit.screen] += 1
                position = after[0] if after[0] > state[0] else -1
                reached[position] += 1
                lengths[visit.screen, position].append(visit.log_seconds)
                state = after
            self._counts[state][END] += 1
        self.presence = [reached[position] / max(1, len(runs)) for position in range(len(path))]
        self._durations = _durations(lengths, path)
        self._visits, self._sample = visits, runs

    @cached_property
    def variables(self) -> dict[Field, Variable]:
        return find_variables(self._visits, self._sample)

    @cached_property
    def numbered(self) -> set[int]:
        """Screens that nearly always show an ID in a run. Without one, the window is probably another document."""
        shown: dict[int, list[bool]] = defaultdict(list)
        for visit in (self._visits[place] for run in self._sample for place in run):
            shown[visit.screen].append(any(clue.is_in_title and is_id(clue.kind) for clue in visit.clues))
        return {screen for screen, found in shown.items() if len(found) >= 20 and fmean(found) >= 0.8}

    def advance(self, state: State, screen: int) -> State:
        """A path may close on a screen that it has shown before. That step counts only after the last usual one."""
        position, current = state
        if screen == self.path[-1] and screen != current and position >= self._last_usual:
            return len(self.path) - 1, screen
        return max(position, self._positions.get(screen, -1)), screen

    def extent(self, screens: tuple[int, ...]) -> Extent:
        if screens not in self._extents:
            state = reduce(self.advance, screens, START)
            first = min(self._positions[screen] for screen in screens[:3])
            if screens == (self.path[-1],):
                first = len(self.path) - 1
            before, after = self.presence[:first], self.presence[state[0] + 1 :]
            self._extents[screens] = Extent(first, state[0], max(before, default=0), max(after, default=0))
        return self._extents[screens]

    def moves(self, state: State) -> dict[int, Move]:
        """For each screen, and for the end, the odds that it comes next."""
        if state not in self._moves:
            prior = self._prior(state)
            counts = self._counts[state]
            total, weight = counts.total() + PRIOR_RUNS, PRIOR_RUNS / sum(prior.values())
            self._moves[state] = moves = {}
            for screen, share in prior.items():
                after = self.advance(state, screen)
                lean, middle = self._durations.get((screen, after[0] if after[0] > state[0] else -1), (0, 0))
                moves[screen] = Move(after, math.log((counts[screen] + weight * share) / total), lean, middle)
        return self._moves[state]

    def _prior(self, state: State) -> dict[int, float]:
        position, current = state
        prior = dict.fromkeys([*self.screens, END], 0.01)
        skipping = 1.0
        for ahead in range(position + 1, len(self.path)):
            share = (self.presence[ahead] * self.run_count + 0.8) / (self.run_count + 1)
            share = min(share, 0.9)
            prior[self.path[ahead]] += skipping * share
            skipping *= 1 - share
        prior[END] += skipping
        if position > 0 and current == self.path[position]:
            prior[self.path[position - 1]] += 0.15
        elif position > 0:
            prior[self.path[position]] += 1.5
        return prior


def _durations(
    lengths: dict[tuple[int, int], list[float]], path: list[int]
) -> dict[tuple[int, int], tuple[float, float]]:
    """A step takes longer the first time than on a revisit, which tells a new run from a glance back."""
    durations = {}
    for screen in dict.fromkeys(path):
        roles = {at: lengths.get((screen, at), []) for at in [-1, *(at for at, s in enumerate(path) if s == screen)]}
        every = [length for found in roles.values() for length in found]
        if not every:
            continue
        overall = fmean(every)
        means = {
            at: (sum(found) + 2 * (overall - (0.7 if at < 0 else 0))) / (len(found) + 2) for at, found in roles.items()
        }
        spread = sum((length - means[at]) ** 2 for at, found in roles.items() for length in found)
        variance = max(0.3, (spread + 2) / (len(every) + 2))
        for at, mean in means.items():
            durations[screen, at] = ((mean - overall) / variance, (mean + overall) / 2)
    return durations


def find_path(visits: list[Visit], runs: list[Run]) -> list[int]:
    """The screens in the order runs first reach them, then the one that runs go back to at the end, if any."""
    runs = sample_of(runs, SAMPLE)
    earlier: Counter[tuple[int, int]] = Counter()
    seen: Counter[int] = Counter()
    for run in runs:
        order = list(dict.fromkeys(visits[place].screen for place in run))
        seen.update(order)
        earlier.update((one, other) for at, one in enumerate(order) for other in order[at + 1 :])
    path: list[int] = []
    for screen, _ in seen.most_common():
        # Each goes where it contradicts the fewest runs.
        gains = [0]
        for other in path:
            gains.append(gains[-1] + earlier[other, screen] - earlier[screen, other])
        path.insert(gains.index(max(gains)), screen)
    usual = [screen for screen in path if seen[screen] >= USUAL * len(runs)]
    if len(usual) > 1:
        full = [run for run in runs if any(visits[place].screen == usual[-1] for place in run)]
        last, count = Counter(visits[run[-1]].screen for run in full).most_common(1)[0]
        if last in usual[:-1] and count >= max(2, 0.25 * len(full)):
            path.append(last)
        elif last == path[-1]:
            # Within a batch, one row may close a run and open the next, so only the first run shows both.
            framed = sum(len(run) > 2 and visits[run[0]].screen == last == visits[run[-1]].screen for run in full)
            if framed >= max(3, 0.12 * len(full)):
                path.insert(0, last)
    return path


def usual_screens(visits: list[Visit], runs: list[Run]) -> set[int]:
    seen = Counter([screen for run in runs for screen in {visits[place].screen for place in run}])
    return {screen for screen, count in seen.items() if count >= USUAL * len(runs)}


def tied_ids(visits: list[Visit], run: Run) -> list[Value]:
    """The IDs that a run shows on two screens or more."""
    first: dict[Value, int] = {}
    return sorted(
        {
            value
            for place in run
            for value in visits[place].ids
            if first.setdefault(value, visits[place].screen) != visits[place].screen
        }
    )


def run_seconds(visits: list[Visit], run: Run) -> float:
    return sum([visits[place].seconds for place in run])


def sample_of(runs: list[Run], size: int) -> list[Run]:
    """At most so many, evenly spread."""
    return runs if len(runs) <= size else [runs[at * len(runs) // size] for at in range(size)]
