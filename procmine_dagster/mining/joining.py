"""Join the pieces of runs that were suspended for other work and resumed later, perhaps the next day."""

from functools import cached_property
from itertools import pairwise
from statistics import median_high

from procmine_dagster.mining.hints import Value
from procmine_dagster.mining.routine import USUAL, Routine, Run
from procmine_dagster.mining.stream import Visit
from procmine_dagster.mining.variables import Known, weigh

LOOK_BACK = 40  # unfinished pieces that are kept waiting
RARE = 0.1  # share of a screen's visits
WEEKLY = 5  # days
MAX_PIECES = 5  # into which other work may break a weekly run
SAME_DAY_SECONDS = 8 * 3600
MAX_WAIT_SECONDS = 4 * 24 * 3600  # a long weekend


class _Piece:
    def __init__(self, visits: list[Visit], routine: Routine, places: Run) -> None:
        self.visits, self.routine, self.places = visits, routine, places
        screens = tuple([visits[place].screen for place in places])
        self.first, self.reached, self.unopened, self.unfinished = routine.extent(screens)
        self.ids = {value for place in places for value in visits[place].ids}

    @cached_property
    def known(self) -> Known:
        known: Known = {}
        for place in self.places:
            known = weigh(self.routine.variables, self.visits[place], known)[1]
        return known


def join(visits: list[Visit], routine: Routine, pieces: list[Run]) -> list[Run]:
    """A piece continues an earlier one when it supplies the steps that one lacks and no value contradicts it."""
    tails = [_Piece(visits, routine, list(places)) for places in pieces]
    patience = _patience(visits, pieces, sum(max(tail.unopened, tail.unfinished) < USUAL for tail in tails))
    runs: list[Run] = []
    waiting: list[_Piece] = []
    for tail in tails:
        places = tail.places
        is_rest = tail.unopened >= USUAL
        is_whole = not is_rest and tail.unfinished < USUAL
        heads = waiting
        if not patience:
            heads = [head for head in waiting if head.unfinished >= USUAL] if is_whole else waiting
            heads = [head for head in heads if (is_rest and head.unfinished >= USUAL) or head.ids & tail.ids]
        best, best_fit = None, 0
        for head in reversed(heads):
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
            tail = _Piece(visits, routine, best.places)
        else:
            runs.append(tail.places)
        del waiting[:-LOOK_BACK]
        waiting.append(tail)
    return runs


def _patience(visits: list[Visit], pieces: list[Run], whole: int) -> float:
    """For a routine done about once a day or less, the wait within which a pause is likelier than a second run."""
    days = sorted({visits[piece[0]].day for piece in pieces})
    spacing = median_high([later - earlier for earlier, later in pairwise(days)] or [1])
    if len(pieces) > (1.6 if spacing < WEEKLY else 2.5 if whole > 1.5 * len(days) else MAX_PIECES) * len(days):
        return 0
    return max(SAME_DAY_SECONDS, 0.55 * (spacing - 1) * 24 * 3600)


def _fit(visits: list[Visit], head: _Piece, tail: _Piece, wait: float, patience: float) -> int:
    """Above zero if the tail can be the rest of the head; the higher, the surer."""
    common = [head.known[number] & values for number, values in tail.known.items() if number in head.known]
    if not all(common):
        return 0
    follows = tail.first >= head.reached - 1 and min(head.unfinished, tail.unopened) >= USUAL
    if common and (follows or _share_an_id(visits, head.ids, tail.places)):
        return 2 + follows
    if patience:
        return int(follows or wait < patience)
    # With no value to go by, both pieces must lack steps that runs hardly ever skip.
    return int(follows and head.unfinished * tail.unopened >= (0.6 if wait < SAME_DAY_SECONDS else 0.85))


def _share_an_id(visits: list[Visit], known: set[Value], tail: Run) -> bool:
    """Only an ID that few runs show proves two pieces to be one run. A week's number, say, does not."""
    return any(
        clue.chance < RARE and (clue.kind, text) in known
        for place in tail
        for clue in visits[place].clues
        for text in clue.values
    )
