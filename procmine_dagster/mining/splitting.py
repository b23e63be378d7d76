"""Group runs by treatment: merge variants of one routine, and split one whose runs are of two kinds.

Runs differ in many ways that mean nothing. A supplier's name recurs in several steps, but it is the same words each
time. Wording varies, but independently from step to step. An optional step marks the runs that have it, and leaves the
rest unmarked. Two processes show what none of these do: each has words or screens that the other lacks, and different
such marks at different steps go together.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from itertools import chain

import numpy as np

from procmine_dagster.mining.evidence import NEARLY_ALL, SEVERAL, SUGGESTIVE, sample_of
from procmine_dagster.mining.hints import words
from procmine_dagster.mining.model import Run
from procmine_dagster.mining.routine import Routine
from procmine_dagster.mining.stream import Stream

MIN_RUNS = SEVERAL + 1  # on each side
FEW = 1 - NEARLY_ALL
SAMPLE = 160  # runs from which the split is learned
MAX_FEATURES = 200  # the most frequent are kept
MARKED = 0.75  # share of a side's runs that must show one of its marks
AXES = 3  # principal axes along which a split is tried

Feature = str | int  # a word, or a screen


def merge_variants(stream: Stream, routines: list[list[Run]]) -> list[list[Run]]:
    """Routines that differ only in steps that one of them skips, or in one screen or document for another."""
    merged: list[tuple[Counter[int], set[int], list[Run]]] = []
    models = [(Routine(stream.visits, runs), runs) for runs in routines if runs]
    # The shortest come first, so that each variant meets the plain routine before another variant does.
    for routine, runs in sorted(models, key=lambda model: len(model[0].usual_screens)):
        spent = Counter[int]()  # in each usual step
        for visit in (stream.visits[place] for run in sample_of(runs, SAMPLE) for place in run):
            if visit.screen in routine.usual_screens:
                spent[visit.screen] += visit.weight
        for other, screens, known in merged:
            mine, theirs = spent.keys() - screens, other.keys() - set(routine.screens)
            swapped = [stream.screens[screen] for screen in mine | theirs]
            is_alike = len({screen.app for screen in swapped}) == 1 or all(screen.is_general for screen in swapped)
            shared = max(len(spent) - len(mine), len(other) - len(theirs))
            is_swap = len(mine) == len(theirs) == 1 and (is_alike or shared > 2)
            is_most = sum(map(spent.__getitem__, mine)) < spent.total() / 2
            is_most &= sum(map(other.__getitem__, theirs)) < other.total() / 2
            if shared > 1 and is_most and (is_swap or not (mine and theirs)):
                known[:] = sorted(known + runs)
                break
        else:
            merged.append((spent, set(routine.screens), list(runs)))
    found = sorted(runs for _, _, runs in merged)
    return found if len(found) == len(models) else merge_variants(stream, found)  # a union has other usual steps


def split(stream: Stream, runs: list[Run]) -> list[list[Run]]:
    """The kinds of run, in order of first appearance; usually just one."""
    read = cache(words)
    described = cache(lambda at: _features(stream, runs[at], read))
    return [[runs[at] for at in kind] for kind in _split(list(range(len(runs))), described)]


def _split(runs: list[int], described: Callable[[int], dict[int, list[Feature]]]) -> list[list[int]]:
    if len(runs) < 2 * MIN_RUNS:
        return [runs]
    sample = [described(at) for at in runs[:: math.ceil(len(runs) / SAMPLE)]]
    by_screen: dict[int, list[Feature]] = defaultdict(list)
    for run in sample:
        for screen, found in run.items():
            by_screen[screen] += dict.fromkeys(found)
    counts = Counter(chain.from_iterable(dict.fromkeys(chain(*run.values())) for run in sample))
    features = [f for f, count in counts.most_common() if SEVERAL <= count < len(sample) and _is_plain(f)]
    del features[MAX_FEATURES:]
    if len(features) < 3:
        return [runs]
    sightings = {screen: Counter(found) for screen, found in by_screen.items()}
    homes = [max(sightings, key=lambda screen: sightings[screen][feature]) for feature in features]
    shown = _matrix(sample, features)
    centred = shown - shown.mean(axis=0)
    for axis in _axes(centred):
        side = centred @ axis > 1e-9
        for _ in range(3):
            weights, bias = _bayes(shown, side)
            side = shown @ weights + bias > 0
        if _is_two_kinds(shown, side, homes, features):
            every = _matrix([described(at) for at in runs], features) @ weights + bias > 0
            parts = [[run for run, is_in in zip(runs, every, strict=True) if is_in == which] for which in (True, False)]
            return sorted(kind for part in parts for kind in _split(part, described))
    return [runs]


def _features(stream: Stream, run: Run, read: Callable[[str], list[str]]) -> dict[int, list[Feature]]:
    """For each of a run's screens, its words, and the screen itself if its title is fixed."""
    shown: dict[int, list[Feature]] = {}
    for place in run[:30]:
        visit = stream.visits[place]
        found = shown.setdefault(visit.screen, [])
        found += read(stream.titles[visit.rows.start]) if stream.screens[visit.screen].has_free_text else [visit.screen]
        for row in visit.rows[:3]:
            found += read(stream.summaries[row])
    return shown


def _is_plain(feature: Feature) -> bool:
    """A person or a number is a value of the run, and never its kind."""
    return isinstance(feature, int) or not (feature[0] == "⟦" or feature.isdigit())


def _matrix(runs: list[dict[int, list[Feature]]], features: list[Feature]) -> np.ndarray:
    columns = {feature: column for column, feature in enumerate(features)}
    shown = np.zeros((len(runs), len(features)))
    for row, run in zip(shown, runs, strict=True):
        row[[columns[feature] for feature in chain(*run.values()) if feature in columns]] = 1
    return shown


def _axes(centred: np.ndarray) -> np.ndarray:
    """The first principal axes, by subspace iteration: a full decomposition costs more than all the rest."""
    axes = np.cos(np.outer(np.arange(centred.shape[1]), np.arange(1, AXES + 1)))
    for _ in range(12):
        axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
    return axes.T


def _bayes(shown: np.ndarray, side: np.ndarray) -> tuple[np.ndarray, float]:
    """The naive Bayes rule that tells one side from the other."""
    one, other = ((shown[rows].sum(axis=0) + 0.5) / (rows.sum() + 1) for rows in (side, ~side))
    absent = np.log((1 - one) / (1 - other))
    return np.log(one / other) - absent, absent.sum() + math.log((side.sum() + 1) / ((~side).sum() + 1))


def _is_two_kinds(shown: np.ndarray, side: np.ndarray, homes: list[int], features: list[Feature]) -> bool:
    if min(side.sum(), (~side).sum()) < max(MIN_RUNS, FEW * len(side)):
        return False
    marked_steps, has_own_screen = [], []
    for rows in (side, ~side):
        inside, outside = shown[rows].mean(axis=0), shown[~rows].mean(axis=0)
        # The last term is the evidence in the mark's absence from the other side.
        marks = np.flatnonzero((outside <= FEW * inside) & (inside >= FEW) & (inside * (~rows).sum() >= SUGGESTIVE))
        if shown[rows][:, marks].any(axis=1).mean() < MARKED:
            return False
        has_own_screen.append(any(isinstance(features[mark], int) for mark in marks))
        by_step = defaultdict(list)
        for mark in marks:
            by_step[homes[mark]].append(mark)
        marked_steps.append(sum(shown[rows][:, some].any(axis=1).mean() > 0.5 for some in by_step.values()))
    # Where only one side has a screen of its own, that may be an optional step, which is described when it is skipped.
    return (max if has_own_screen[0] == has_own_screen[1] else min)(marked_steps) >= 2
