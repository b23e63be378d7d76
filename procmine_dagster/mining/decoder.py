"""Decode the stream with every routine's model at once, and keep the likeliest explanation: Viterbi, with a beam.

Each visit starts a run, continues the open one, or is background: other work, or an interruption if a run is open. The
routines compete, so a shared screen goes to the one whose run it completes.
"""

import math
from collections import Counter, defaultdict
from typing import Any

from procmine_dagster.mining.model import GLANCE_SECONDS, Run
from procmine_dagster.mining.routine import END, START, Routine, State
from procmine_dagster.mining.stream import Visit
from procmine_dagster.mining.variables import MAX_GAIN, Known, weigh

BEAM = 7.0  # hypotheses this much less likely than the best, in log odds, are dropped
BREAK_SECONDS = 45 * 60  # after this long away, whatever comes next starts afresh
MAX_BY_DURATION = 2.0  # the most, in log odds, that a visit's length counts; real lengths have long tails
UNSEEN = 0.3  # visits credited to the background of every screen, so that none is impossible there
# The log chances, in any routine, of being interrupted, of staying away, of coming back to the same screen, and of
# carrying on after a pause longer than the gap.
INTERRUPT, STAY_AWAY, RESUME, ACROSS_PAUSE = map(math.log, (0.1, 0.4, 0.3, 0.08))

Trail = tuple[Any, int, int, bool] | None  # the trail before, the place, the routine, and whether a run starts
Hypothesis = tuple[float, Known, Trail]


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
        self[screen] = found = (self.nodes[move.state], move.log_odds, move.slope, move.middle)
        return found


Key = tuple[_Node, bool, object]  # the state, whether the run is interrupted, and its first value


class Decoder:
    def __init__(self, visits: list[Visit], routines: list[Routine], background: Counter[int]) -> None:
        """`background` counts each screen's visits outside any run."""
        self.visits, self.routines = visits, routines
        total = background.total() + sum(routine.run_count for routine in routines) + 1 / UNSEEN
        self.users: dict[int, list[int]] = defaultdict(list)
        for number, routine in enumerate(routines):
            for screen in routine.screens:
                self.users[screen].append(number)
        self.outside = {screen: math.log((background[screen] + UNSEEN) / total) for screen in self.users}
        self.batch = [math.log(routine.batch_share) for routine in routines]
        self.opening = [math.log(routine.run_count / total) for routine in routines]
        self.starts = [_Node(number, routine, START, {}) for number, routine in enumerate(routines)]

    def decode(self, places: range, gap_seconds: float, taken: set[int]) -> list[list[Run]]:
        """Each routine's unbroken parts of runs, in order of time, among the places that are not taken."""
        idle: Hypothesis = (0.0, {}, None)
        open_runs: dict[Key, Hypothesis] = {}
        has_glanced = False
        for place in places:
            visit = self.visits[place]
            users = self.users.get(visit.screen, []) if visit.can_be_step and place not in taken else []
            if not users and visit.seconds < GLANCE_SECONDS and visit.pause <= gap_seconds:
                has_glanced = True  # a dialog says nothing of whether the run goes on
            elif open_runs or users:
                idle, open_runs = self._step(place, users, idle, open_runs, gap_seconds, has_glanced)
                has_glanced = False
        trail = _endings(idle, open_runs)[0][2]
        parts: list[list[Run]] = [[] for _ in self.routines]
        run: Run = []
        while trail:
            trail, place, number, is_start = trail
            run.append(place)
            if is_start:
                parts[number].append(run[::-1])
                run = []
        return [found[::-1] for found in parts]

    def _step(
        self,
        place: int,
        users: list[int],
        idle: Hypothesis,
        open_runs: dict[Key, Hypothesis],
        gap_seconds: float,
        has_glanced: bool,
    ) -> tuple[Hypothesis, dict[Key, Hypothesis]]:
        """This runs for every visit in every round, so an option is given up as soon as it falls below the beam."""
        visit = self.visits[place]
        screen, length = visit.screen, visit.log_seconds
        outside = self.outside[screen] if users else 0.0
        if users and visit.seconds > gap_seconds / 2 and not visit.ids:
            users = [number for number in users if screen not in self.routines[number].numbered]
        idle, endings = _endings(idle, open_runs)
        if visit.pause > BREAK_SECONDS:
            open_runs = {}
        pause = ACROSS_PAUSE if visit.pause > gap_seconds else 0.0
        floor = idle[0] + outside - BEAM

        # Each way into this visit: the node before, the score, the run's values, the trail, and if it is a return.
        ways = [
            (node, score + pause, known, trail, (is_away or has_glanced) and screen == node.screen)
            for (node, is_away, _), (score, known, trail) in open_runs.items()
            if node.number in users
        ]
        for number in users:
            score, trail = idle[0] + self.opening[number], idle[2]
            if number in endings and endings[number][0] + self.batch[number] > score:
                score, trail = endings[number][0] + self.batch[number], endings[number][2]
            ways.append((self.starts[number], score, {}, trail, False))

        kept: dict[Key, Hypothesis] = {}
        for node, score, known, trail, is_return in ways:
            is_start = node.screen == END
            if is_return:
                score += RESUME
            else:
                node, log_odds, slope, middle = node[screen]
                score += log_odds + max(-MAX_BY_DURATION, min(MAX_BY_DURATION, slope * (length - middle)))
            if visit.hints and score + (MAX_GAIN if known else 0) > floor:
                gain, known = weigh(node.routine.variables, visit, known)
                score += 0 if is_start else gain
            if score > floor:
                key: Key = (node, False, next(iter(known.values()), None))
                if key not in kept or score > kept[key][0]:
                    kept[key] = (score, known, (trail, place, node.number, is_start))
                    if score - BEAM > floor:
                        floor = score - BEAM

        away = pause + outside - visit.seconds / gap_seconds / 2
        for (node, is_away, value), (score, known, trail) in open_runs.items():
            score += away + (STAY_AWAY if is_away else INTERRUPT)
            if score > floor and ((key := (node, True, value)) not in kept or score > kept[key][0]):
                kept[key] = (score, known, trail)
        if len(kept) > 1:
            kept = {key: hypothesis for key, hypothesis in kept.items() if hypothesis[0] > floor}
        return (idle[0] + outside, idle[1], idle[2]), kept


def _endings(idle: Hypothesis, open_runs: dict[Key, Hypothesis]) -> tuple[Hypothesis, dict[int, Hypothesis]]:
    """The best hypothesis with no run open, and for each routine the best in which its run has just ended."""
    endings: dict[int, Hypothesis] = {}
    for (node, is_away, _), (score, known, trail) in open_runs.items():
        if not is_away:
            score += node.ending
            if node.number not in endings or score > endings[node.number][0]:
                endings[node.number] = ending = (score, known, trail)
                if score > idle[0]:
                    idle = ending
    return idle, endings
