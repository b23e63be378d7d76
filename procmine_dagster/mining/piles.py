"""Count the runs of a batch that is worked step by step: every document is opened, then every record is entered.

Several records in a row on one screen may also be the attachments of one run. They are runs if the other steps then
take that many times as long.
"""

import math
from collections import defaultdict
from collections.abc import Container
from itertools import pairwise
from statistics import median

from procmine_dagster.mining.evidence import MOST, NEARLY_ALL, SEVERAL
from procmine_dagster.mining.hints import Value
from procmine_dagster.mining.judging import is_orderly
from procmine_dagster.mining.model import Run
from procmine_dagster.mining.routine import Routine, run_seconds
from procmine_dagster.mining.steps import REACH
from procmine_dagster.mining.stream import Stream, Visit


def with_piles(stream: Stream, routine: Routine, runs: list[Run], taken: Container[int]) -> list[Run]:
    """The runs with the records that were opened just before theirs, which the decoder finds no run for."""
    visits, seen = stream.visits, set[int]()
    gathered = []
    for run in runs:
        pile = []
        for place in run if routine.numbered else ():
            screen, before = visits[place].screen, place - 1
            while screen in routine.numbered and before >= 0 and visits[before + 1].pause <= stream.gap_seconds:
                visit = visits[before]
                if before in taken or before in seen or (visit.can_be_step and visit.screen != screen):
                    break
                pile += [before] * visit.can_be_step
                seen.add(before)
                before -= 1
        gathered.append(sorted(run + pile))
    pile_count = sum(len(more) > len(run) for more, run in zip(gathered, runs, strict=True))
    return gathered if pile_count >= max(SEVERAL, (1 - NEARLY_ALL) * len(runs)) else runs


def is_only_piles(stream: Stream, runs: list[Run], others: Container[int]) -> bool:
    """Whether these runs on one screen mostly lead, record by record, into runs that are among the other places."""
    visits, leading = stream.visits, set[int]()
    for place in sorted((place for run in runs for place in run), reverse=True):
        is_followed = place + 1 in others or place + 1 in leading
        if is_followed and visits[place + 1].screen == visits[place].screen:
            leading.add(place)
    return sum(run[0] in leading for run in runs) >= MOST * len(runs)


def deal_piles(stream: Stream, runs: list[Run]) -> list[Run]:
    """One run for each record of a pile. A visit that served several is in each; `label_rows` deals out its rows."""
    visits = stream.visits
    piled = _piled_batches(visits, Routine(visits, runs), runs)
    replaced = {run[0] for batch, _ in piled for run in batch}
    dealt = [run for batch, screen in piled for run in _deal(visits, _places(batch), screen)]
    return sorted([run for run in runs if run[0] not in replaced] + dealt)


def _piled_batches(visits: list[Visit], routine: Routine, runs: list[Run]) -> list[tuple[list[Run], int]]:
    """The batches whose runs are tangled, each with the screen that shows most of its records."""
    screens = sorted(routine.record_screens)
    piled, alone, totals, shares = [], [], [], []
    for batch in _batches(runs) if screens and len(routine.screens) > 1 else ():
        places = _places(batch)
        screen = max(screens, key=lambda screen: len(_records(visits, places, screen)))
        count = len(_records(visits, places, screen))
        others = [place for place in places if visits[place].screen != screen]
        rest = run_seconds(visits, others) + 1
        if count == 1:
            alone.append(rest)
        elif any(_is_next_record(visits[one], visits[other], screen) for one, other in pairwise(places)):
            totals.append(rest)
            shares.append(rest / count)
            # A row is never divided. With too few, most runs would get no share of the time, and look short.
            has_rows = sum(len(visits[place].rows) for place in others) >= count
            if has_rows and (count != len(batch) or not all(is_orderly(visits, routine, run) for run in batch)):
                piled.append((batch, screen))
    if min(len(alone), len(totals)) < SEVERAL:
        return []
    as_many, as_one = (abs(math.log(median(seconds) / median(alone))) for seconds in (shares, totals))
    return piled if as_many < as_one else []


def _batches(runs: list[Run]) -> list[list[Run]]:
    batches: list[list[Run]] = []
    end = -math.inf
    for run in sorted(runs):
        if run[0] > end + REACH:
            batches.append([])
        batches[-1].append(run)
        # A run that is put aside and finished later does not tie the batches between into one.
        end = max(end, next((one for one, other in pairwise(run) if other > one + SEVERAL * REACH), run[-1]))
    return batches


def _places(batch: list[Run]) -> Run:
    return sorted(place for run in batch for place in run)


def _records(visits: list[Visit], places: Run, screen: int) -> list[tuple[Value, ...]]:
    return list(dict.fromkeys(visits[p].record for p in places if visits[p].screen == screen and visits[p].record))


def _is_next_record(one: Visit, other: Visit, screen: int) -> bool:
    has_records = bool(one.record and other.record)
    return one.screen == other.screen == screen and has_records and one.record != other.record


def _deal(visits: list[Visit], places: Run, screen: int) -> list[Run]:
    """A visit goes to the record that it shows. The rows of each other step go to the records in turn."""
    records = _records(visits, places, screen)
    runs: list[set[int]] = [set() for _ in records]
    rows: dict[int, Run] = defaultdict(list)
    for place in places:
        visit = visits[place]
        if visit.record in records:
            runs[records.index(visit.record)].add(place)
        else:
            rows[visit.screen] += [place] * len(visit.rows)
    for found in rows.values():
        for at, place in enumerate(found):
            runs[at * len(runs) // len(found)].add(place)
    return [sorted(run) for run in runs]
