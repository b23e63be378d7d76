"""Read the stream with every routine's model at once, and keep the likeliest reading (Viterbi, with a beam).

Each visit starts a run, continues the open one, or is background: other work, or a peek if a run is open. The
routines compete, so a shared screen goes to the one whose run it completes.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from procmine_dagster.mining.routine import END, START, Routine, Run, State
from procmine_dagster.mining.stream import BREAK_SECONDS, Visit
from procmine_dagster.mining.variables import MAX_GAIN, Known, weigh

BEAM = 7.0  # readings this much less likely than the best, in log odds, are dropped
PEEK = math.log(0.1)
LONGER_PEEK = math.log(0.4)
RESUME = math.log(0.3)  # coming back from a peek to the same screen
ACROSS_PAUSE = math.log(0.08)
MAX_LEAN = 2.0

Trail = tuple[Any, int, int, bool] | None  # the trail before, the place, the routine, and whether a run starts
Reading = tuple[float, Known, Trail]


class _Node(dict[int, tuple["_Node", float, float, float]]):
    """A state of one routine. For each screen it gives the next node and the numbers of that `Move`."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def __init__(self, number: int, routine: Routine, state: State, nodes: dict[State, "_Node"]) -> None:
        self.number, self.routine, self.nodes = number, routine, nodes
        self.screen, self.moves = state[1], routine.moves(state)
        self.ending = self.moves[END].log_odds

    def __missing__(self, screen: int) -> tuple["_Node", float, float, float]:
        move = self.moves[screen]
        if move.state not in self.nodes:
            self.nodes[move.state] = _Node(self.number, self.routine, move.state, self.nodes)
        self[screen] = found = (self.nodes[move.state], move.log_odds, move.lean, move.middle)
        return found


Key = tuple[_Node, bool, object]  # the state, whether the last visit was a peek, and the run's first value


class Reader:
    def __init__(
        self, visits: list[Visit], routines: list[Routine], owned: list[set[int]], background: Counter[int]
    ) -> None:
        """`owned` has the screens that serve mainly one routine, and `background` counts visits outside any run."""
        self.visits, self.routines, self.owned = visits, routines, owned
        total = background.total() + sum(routine.run_count for routine in routines) + 20
        self.outside = {
            screen: math.log((background[screen] + 0.3) / total) for routine in routines for screen in routine.screens
        }
        self.batch = [math.log(routine.batch_share) for routine in routines]
        self.opening = [math.log((routine.run_count + 0.5) / total) for routine in routines]
        self.starts = [_Node(number, routine, START, {}) for number, routine in enumerate(routines)]

    def read(self, places: range, gap_seconds: float, settled: Mapping[int, list[Run]]) -> list[list[Run]]:
        """Each routine's unbroken pieces of runs, in order of time. The `settled` ones keep the places they have."""
        users: dict[int, list[int]] = defaultdict(list)
        for number, routine in enumerate(self.routines):
            for screen in () if number in settled else routine.screens:
                users[screen].append(number)
        taken = {place for runs in settled.values() for run in runs for place in run}
        idle: Reading = (0.0, {}, None)
        readings: dict[Key, Reading] = {}
        for place in places:
            visit = self.visits[place]
            is_step = visit.screen in users and visit.can_be_step and place not in taken
            if readings or is_step:
                idle, readings = self._step(place, users[visit.screen] if is_step else [], idle, readings, gap_seconds)
        trail = _endings(idle, readings)[0][2]
        pieces: list[list[Run]] = [[] for _ in self.routines]
        run: Run = []
        while trail:
            trail, place, number, is_start = trail
            run.append(place)
            if is_start:
                pieces[number].append(run[::-1])
                run = []
        return [found[::-1] for found in pieces]

    def _step(
        self, place: int, users: list[int], idle: Reading, readings: dict[Key, Reading], gap_seconds: float
    ) -> tuple[Reading, dict[Key, Reading]]:
        """This runs for every visit in every round, so an option is given up as soon as it falls below the beam."""
        visit = self.visits[place]
        screen, length = visit.screen, visit.log_seconds
        outside = self.outside.get(screen, 0.0) if users else 0.0
        if users and visit.seconds > gap_seconds / 2 and not visit.ids:
            users = [number for number in users if screen not in self.routines[number].numbered]
        idle, endings = _endings(idle, readings)
        if visit.pause > BREAK_SECONDS:
            readings = {}
        pause = ACROSS_PAUSE if visit.pause > gap_seconds else 0.0
        floor = idle[0] + outside - BEAM

        # Each way into this visit: the node before, the score, the run's values, the trail, and if it is a return.
        ways = [
            (node, score + pause, known, trail, is_peek and screen == node.screen)
            for (node, is_peek, _), (score, known, trail) in readings.items()
            if node.number in users
        ]
        for number in users:
            score, trail = idle[0] + self.opening[number], idle[2]
            if number in endings and endings[number][0] + self.batch[number] > score:
                score, trail = endings[number][0] + self.batch[number], endings[number][2]
            ways.append((self.starts[number], score, {}, trail, False))

        kept: dict[Key, Reading] = {}
        for node, score, known, trail, is_return in ways:
            is_start = node.screen == END
            if is_return:
                score += RESUME
            else:
                node, log_odds, lean, middle = node[screen]
                lean *= length - middle
                score += log_odds + (MAX_LEAN if lean > MAX_LEAN else lean if lean > -MAX_LEAN else -MAX_LEAN)
            if visit.clues and score + (MAX_GAIN if known else 0) > floor:
                gain, known = weigh(node.routine.variables, visit, known)
                score += 0 if is_start else gain
            if score > floor:
                key: Key = (node, False, next(iter(known.values()), None))
                if key not in kept or score > kept[key][0]:
                    kept[key] = (score, known, (trail, place, node.number, is_start))
                    if score - BEAM > floor:
                        floor = score - BEAM

        away = pause + outside - visit.seconds / gap_seconds / 2
        for (node, is_peek, value), (score, known, trail) in readings.items():
            score += away + (LONGER_PEEK if is_peek else PEEK)
            if score > floor and ((key := (node, True, value)) not in kept or score > kept[key][0]):
                kept[key] = (score, known, trail)
        if len(kept) > 1:
            kept = {key: reading for key, reading in kept.items() if reading[0] > floor}
        return (idle[0] + outside, idle[1], idle[2]), kept


def _endings(idle: Reading, readings: dict[Key, Reading]) -> tuple[Reading, dict[int, Reading]]:
    """The best reading with no run open, and for each routine the best in which its run has just ended."""
    endings: dict[int, Reading] = {}
    for (node, is_peek, _), (score, known, trail) in readings.items():
        if not is_peek:
            score += node.ending
            if node.number not in endings or score > endings[node.number][0]:
                endings[node.number] = ending = (score, known, trail)
                if score > idle[0]:
                    idle = ending
    return idle, endings
