"""Join the pieces of runs that were suspended for other work and resumed later, perhaps the next day."""

from procmine_dagster.mining.routine import USUAL, Routine, Run
from procmine_dagster.mining.stream import Visit, differ

LOOK_BACK = 40  # unfinished pieces that are kept waiting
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
    known: dict[str, set[str]] = {}
    for place in head:
        for clue in visits[place].clues:
            known.setdefault(clue.kind, set()).update(clue.values)
    clues = [clue for place in tail for clue in visits[place].clues if clue.kind in known]
    agreeing = [clue for clue in clues if not known[clue.kind].isdisjoint(clue.values)]
    unfinished = max(routine.presence[reached + 1 :], default=0)
    unopened = max(routine.presence[:first], default=0)
    if not (agreeing or min(unfinished, unopened) >= USUAL):
        return 0
    if any(differ(visits[one], visits[other]) for one in head[:8] for other in tail[:8]):
        return 0
    follows = first >= reached and unfinished >= USUAL and unopened >= USUAL
    if agreeing:
        is_unique = any(clue.is_in_title and clue.chance < 0.03 and clue.kind.endswith("#") for clue in agreeing)
        return 2 + follows if follows or is_unique else 0
    # With no value to go by, both pieces must lack steps that runs hardly ever skip.
    is_recent = visits[tail[0]].start - visits[head[-1]].end < 3600 * (4 if min(unfinished, unopened) < 0.9 else 72)
    return 1 if follows and not clues and is_recent and unfinished * unopened >= 0.6 else 0
