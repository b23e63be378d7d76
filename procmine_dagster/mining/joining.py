"""Join the pieces of runs that were suspended for other work and resumed later, perhaps the next day."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from procmine_dagster.mining.routine import START, USUAL, Routine, Run
from procmine_dagster.mining.stream import Visit
from procmine_dagster.mining.variables import Known, weigh

LOOK_BACK = 40  # unfinished pieces that are kept waiting
RARE = 0.1  # share of a screen's visits
WEEKLY = 5  # days
SAME_DAY_SECONDS = 8 * 3600
MAX_WAIT_SECONDS = 4 * 24 * 3600  # a long weekend


@dataclass(eq=False, slots=True)
class _Piece:
    places: Run
    first: int  # the positions on the path at which it begins, and that it reaches
    reached: int
    unopened: float  # how usual the most usual step is among those before it, and among those after it
    unfinished: float
    known: Known


def join(visits: list[Visit], routine: Routine, pieces: list[Run]) -> list[Run]:
    """A piece continues an earlier one when it supplies the steps that one lacks and no value contradicts it."""
    patience = _patience(visits, pieces)
    runs: list[Run] = []
    waiting: list[_Piece] = []
    for places in pieces:
        tail = _piece(visits, routine, list(places))
        best, best_fit = None, 0
        is_whole = max(tail.unopened, tail.unfinished) < USUAL
        for head in reversed(waiting):
            wait = visits[places[0]].start - visits[head.places[-1]].end
            if wait > MAX_WAIT_SECONDS:
                break
            if not (is_whole and head.unfinished < USUAL) or wait < SAME_DAY_SECONDS < patience / 5:
                fit = _fit(visits, head, tail, wait, patience)
                if fit > best_fit:
                    best, best_fit = head, fit
        if best:
            waiting.remove(best)
            best.places.extend(places)
            tail = _piece(visits, routine, best.places)
        else:
            runs.append(tail.places)
        waiting = [*waiting[-LOOK_BACK:], tail]
    return runs


def _patience(visits: list[Visit], pieces: list[Run]) -> float:
    """For a routine done about once a day or less, the wait within which a pause is likelier than a second run."""
    days = sorted({visits[piece[0]].day for piece in pieces})
    spacing = median_high([later - earlier for earlier, later in pairwise(days)] or [1])
    if len(pieces) > (1.6 if spacing < WEEKLY else 2.5) * len(days):
        return 0
    return max(SAME_DAY_SECONDS, 0.55 * (spacing - 1) * 24 * 3600)


def _piece(visits: list[Visit], routine: Routine, places: Run) -> _Piece:
    state = START
    known: Known = {}
    for place in places:
        state = routine.advance(state, visits[place].screen)
        if visits[place].clues:
            known = weigh(routine.variables, visits[place], known)[1]
    first = min(routine.path.index(visits[place].screen) for place in places[:3])
    if len(places) == 1 and visits[places[0]].screen == routine.path[-1]:
        first = len(routine.path) - 1
    unopened, unfinished = max(routine.presence[:first], default=0), max(routine.presence[state[0] + 1 :], default=0)
    return _Piece(places, first, state[0], unopened, unfinished, known)


def _fit(visits: list[Visit], head: _Piece, tail: _Piece, wait: float, patience: float) -> int:
    """Above zero if the tail can be the rest of the head; the higher, the surer."""
    common = [head.known[number] & values for number, values in tail.known.items() if number in head.known]
    if not all(common):
        return 0
    follows = tail.first >= head.reached - 1 and min(head.unfinished, tail.unopened) >= USUAL
    if common and (follows or _share_an_id(visits, head.places, tail.places)):
        return 2 + follows
    if patience:
        return int(follows or wait < patience)
    # With no value to go by, both pieces must lack steps that runs hardly ever skip.
    return int(follows and head.unfinished * tail.unopened >= (0.6 if wait < SAME_DAY_SECONDS else 0.85))


def _share_an_id(visits: list[Visit], head: Run, tail: Run) -> bool:
    """Only an ID that few runs show proves two pieces to be one run. A week's number, say, does not."""
    known = {value for place in head for value in visits[place].ids}
    return any(
        clue.chance < RARE and (clue.kind, text) in known
        for place in tail
        for clue in visits[place].clues
        for text in clue.values
    )
