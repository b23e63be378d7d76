"""Join the pieces of runs that were suspended for other work and resumed later, perhaps the next day."""

from procmine_dagster.mining.routine import USUAL, Routine, Run
from procmine_dagster.mining.stream import Visit, ids_of
from procmine_dagster.mining.variables import Known, weigh

LOOK_BACK = 40  # unfinished pieces that are kept waiting
RARE = 0.1  # share of a screen's visits
MAX_WAIT_SECONDS = 4 * 24 * 3600  # a long weekend


def join(visits: list[Visit], routine: Routine, pieces: list[Run]) -> list[Run]:
    """A piece continues an earlier one when it supplies the steps that one lacks and no value contradicts it."""
    usual = [position for position, share in enumerate(routine.presence) if share >= USUAL]
    if not usual:
        return pieces
    runs: list[Run] = []
    waiting: list[tuple[Run, int]] = []
    for piece in pieces:
        first = routine.path.index(visits[piece[0]].screen)
        if len(piece) == 1 and visits[piece[0]].screen == routine.path[-1]:
            first = len(routine.path) - 1
        best, best_fit = None, 0.0
        for at in (
            range(len(waiting) - 1, -1, -1) if first > usual[0] or _reach(visits, routine, piece) < usual[-1] else ()
        ):
            head, reached = waiting[at]
            if visits[piece[0]].start - visits[head[-1]].end > MAX_WAIT_SECONDS:
                break
            fit = _fit(visits, routine, head, reached, piece, first)
            if fit > best_fit:
                best, best_fit = at, fit
        if best is None:
            run = list(piece)
            runs.append(run)
        else:
            run = waiting.pop(best)[0]
            run += piece
        waiting = [*waiting[-LOOK_BACK:], (run, _reach(visits, routine, run))]
    return runs


def _reach(visits: list[Visit], routine: Routine, run: Run) -> int:
    state = (-1, -1)
    for place in run:
        state = routine.advance(state, visits[place].screen)
    return state[0]


def _fit(visits: list[Visit], routine: Routine, head: Run, reached: int, tail: Run, first: int) -> float:
    """Above zero if the tail can be the rest of the head."""
    unfinished = max(routine.presence[reached + 1 :], default=0)
    unopened = max(routine.presence[:first], default=0)
    known: Known = {}
    for place in head:
        known = weigh(routine.variables, visits[place], known)[1]
    odds = [weigh(routine.variables, visits[place], known)[0] for place in tail] if known else [0]
    if min(odds) < 0:
        return 0
    follows = first >= reached and min(unfinished, unopened) >= USUAL
    if max(odds) > 0:
        return 2 + follows if follows or _share_an_id(visits, head, tail) else 0
    # With no value to go by, both pieces must lack steps that runs hardly ever skip.
    is_recent = visits[tail[0]].start - visits[head[-1]].end < 3600 * (4 if min(unfinished, unopened) < 0.9 else 72)
    return 1 if follows and is_recent and unfinished * unopened >= 0.6 else 0


def _share_an_id(visits: list[Visit], head: Run, tail: Run) -> bool:
    """Only an ID that few runs show proves two pieces to be one run. A week's number, say, does not."""
    known = {value for place in head for value in ids_of(visits[place])}
    return any(
        clue.chance < RARE and (clue.kind, text) in known
        for place in tail
        for clue in visits[place].clues
        for text in clue.values
    )
