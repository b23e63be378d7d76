"""Read the stream with every routine's model at once, and keep the likeliest reading (Viterbi, with a beam).

Each visit starts a run, continues the open one, or is background: other work, or a peek if a run is open. The
routines compete, so a shared screen goes to the one whose run it completes.
"""

import math
from collections import Counter, defaultdict
from typing import Any

from procmine_dagster.mining.routine import END, START, Routine, Run, State
from procmine_dagster.mining.stream import BREAK_SECONDS, Visit
from procmine_dagster.mining.variables import Known, weigh

BEAM = 7.5  # readings this much less likely than the best, in log odds, are dropped
PEEK = math.log(0.1)
LONGER_PEEK = math.log(0.4)
RESUME = math.log(0.3)  # coming back from a peek to the same screen
ACROSS_PAUSE = math.log(0.08)
MAX_LEAN = 2.0

Trail = tuple[Any, int, int, bool] | None  # the trail before, the place, the routine, and whether a run starts
Reading = tuple[float, Known, Trail]
Key = tuple[int, State, bool, object]  # the routine, its state, whether the last visit was a peek, and the first value


class Reader:
    def __init__(
        self, visits: list[Visit], routines: list[Routine], owned: list[set[int]], background: Counter[int]
    ) -> None:
        """`owned` has the screens that serve mainly one routine, and `background` counts visits outside any run."""
        self.visits, self.routines, self.owned = visits, routines, owned
        self.users: dict[int, list[int]] = defaultdict(list)
        for number, routine in enumerate(routines):
            for screen in routine.screens:
                self.users[screen].append(number)
        total = background.total() + sum(routine.run_count for routine in routines) + 20
        self.outside = {screen: math.log((background[screen] + 0.3) / total) for screen in self.users}
        self.batch = [math.log(routine.batch_share) for routine in routines]
        self.opening = [math.log((routine.run_count + 0.5) / total) for routine in routines]

    def read(self, places: range, gap_seconds: float) -> list[list[Run]]:
        """Each routine's unbroken pieces of runs, in order of time."""
        idle: Reading = (0.0, {}, None)
        readings: dict[Key, Reading] = {}
        for place in places:
            if readings or self.visits[place].screen in self.users:
                idle, readings = self._step(place, idle, readings, gap_seconds)
        trail = max([idle, *self._endings(readings).values()], key=lambda reading: reading[0])[2]
        pieces: list[list[Run]] = [[] for _ in self.routines]
        run: Run = []
        while trail:
            trail, place, number, is_start = trail
            run.append(place)
            if is_start:
                pieces[number].append(run[::-1])
                run = []
        return [found[::-1] for found in pieces]

    def _endings(self, readings: dict[Key, Reading]) -> dict[int, Reading]:
        """For each routine, the best reading in which its run has just ended."""
        endings: dict[int, Reading] = {}
        for (number, state, is_peek, _), (score, known, trail) in readings.items():
            if not is_peek:
                score += self.routines[number].moves(state)[END].log_odds
                if number not in endings or score > endings[number][0]:
                    endings[number] = (score, known, trail)
        return endings

    def _step(
        self, place: int, idle: Reading, readings: dict[Key, Reading], gap_seconds: float
    ) -> tuple[Reading, dict[Key, Reading]]:
        visit = self.visits[place]
        screen = visit.screen
        users = self.users.get(screen, ()) if visit.can_be_step else ()
        outside = self.outside.get(screen, 0.0)
        if users and visit.seconds > gap_seconds / 2 and not visit.ids:
            users = [number for number in users if screen not in self.routines[number].numbered]
        endings = self._endings(readings)
        for ending in endings.values():
            if ending[0] > idle[0]:
                idle = ending
        options: list[tuple[Key, Reading]] = []
        length = visit.log_seconds

        for number in users:
            score, trail = idle[0] + self.opening[number], idle[2]
            if number in endings and endings[number][0] + self.batch[number] > score:
                score, trail = endings[number][0] + self.batch[number], endings[number][2]
            move = self.routines[number].moves(START)[screen]
            score += move.log_odds + max(-MAX_LEAN, min(MAX_LEAN, move.lean * (length - move.middle)))
            known = weigh(self.routines[number].variables, visit, {})[1]
            key: Key = (number, move.state, False, next(iter(known.values()), None))
            options.append((key, (score, known, (trail, place, number, True))))

        if visit.pause <= BREAK_SECONDS:
            pause = ACROSS_PAUSE if visit.pause > gap_seconds else 0.0
            for (number, state, is_peek, value), (score, known, trail) in readings.items():
                score += pause
                peek = (LONGER_PEEK if is_peek else PEEK) - visit.seconds / gap_seconds / 2
                options.append(((number, state, True, value), (score + peek + outside, known, trail)))
                if number not in users:
                    continue
                routine = self.routines[number]
                if is_peek and screen == state[1]:
                    score += RESUME
                else:
                    move = routine.moves(state)[screen]
                    score += move.log_odds + max(-MAX_LEAN, min(MAX_LEAN, move.lean * (length - move.middle)))
                    state = move.state
                if visit.clues:
                    gain, known = weigh(routine.variables, visit, known)
                    value = next(iter(known.values()), None)
                    score += gain
                options.append(((number, state, False, value), (score, known, (trail, place, number, False))))

        idle = (idle[0] + outside, idle[1], idle[2])
        floor = max([idle[0], *(reading[0] for _, reading in options)]) - BEAM
        kept: dict[Key, Reading] = {}
        for key, reading in options:
            if reading[0] > floor and (key not in kept or reading[0] > kept[key][0]):
                kept[key] = reading
        return idle, kept
