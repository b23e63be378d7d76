"""Guess the routines and their runs, well enough to learn a first model of each.

Each recurring screen in turn is an anchor. The screen that most often keeps its runs company is added to them, the runs
are cut again, and so on until no screen attends most of the runs.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterator
from itertools import groupby, pairwise
from statistics import fmean

from procmine_dagster import knowledge
from procmine_dagster.mining.evidence import MOST, SEVERAL, SOME, sample_of
from procmine_dagster.mining.joining import is_rare, join
from procmine_dagster.mining.judging import file_words
from procmine_dagster.mining.model import Run
from procmine_dagster.mining.routine import USUAL, Routine
from procmine_dagster.mining.steps import REACH, Neighbourhood, Taken, beside, is_simple
from procmine_dagster.mining.stream import Stream, Visit, differ

SAMPLE = 32  # visits to an anchor that are examined, which keeps the cost of a frequent one down
MAX_STEPS = 12
MIN_CYCLE = 3  # screens; with two, starting over and going back look the same


def guess_routines(stream: Stream, is_plausible: Callable[[list[Run]], bool]) -> list[list[Run]]:
    """The runs of each routine. A later guess may take visits from an earlier one, since routines share screens."""
    visits = stream.visits
    guesses: list[list[Run]] = []
    owners: dict[int, int] = {}  # for each place in a guess, its number
    tried: set[int] = set()
    nothing, taken = Taken(stream), Taken(stream)
    for anchor in _anchors(stream):
        spent = owners if stream.screens[anchor].is_job else tried
        if sum(place in spent for place in stream.places[anchor]) > len(stream.places[anchor]) / 2:
            continue
        places = [place for place in stream.places[anchor] if place not in owners]
        runs = grow(stream, places, nothing)
        if _only_follows(stream, runs, owners) or _holds_piles(stream, runs, owners):
            runs = grow(stream, places, taken)
        tried.update(*runs)
        if len(runs) > 1 and is_plausible(runs if len(runs) > SEVERAL * SAMPLE else _joined(visits, runs)):
            owners |= {place: len(guesses) for run in runs for place in run}
            taken.take(place for run in runs for place in run)
            guesses.append(runs)
            # What lies inside a complete run is an optional step or an interruption, and no routine of its own.
            steps = _screens(stream, [place for run in runs for place in run])
            for run in runs:
                for before, after in pairwise(run) if _screens(stream, run) == steps else ():
                    tried.update(range(before, after) if after - before <= REACH else ())

    users = Counter(screen for runs in guesses for screen in {visits[place].screen for run in runs for place in run})
    for number, runs in enumerate(guesses):
        counts = Counter([visits[place].screen for run in runs for place in run if owners[place] == number])
        runs[:] = _accompanied(stream, [[p for p in run if owners[p] == number] for run in runs], set(counts))
        # The other visits to a step of its own are runs too, or parts of runs, that skipped the anchor.
        for screen, count in counts.items():
            is_own = users[screen] == 1 and count >= MOST * len(stream.places[screen])
            rest = [place for place in stream.places[screen] if place not in owners] if is_own else []
            if rest and runs and not stream.screens[screen].is_open_ended:
                more = _runs(stream, rest, set(counts), owners)
                owners |= {place: number for run in more for place in run}
                runs += more
        runs[:] = _joined(visits, sorted(runs)) if runs else []
    return guesses


def _joined(visits: list[Visit], parts: list[Run]) -> list[Run]:
    return join(visits, Routine(visits, parts), parts)


def _screens(stream: Stream, places: Run) -> set[int]:
    return {stream.visits[place].screen for place in places}


def _only_follows(stream: Stream, runs: list[Run], owners: dict[int, int]) -> bool:
    """Whether most runs have taken in a run of another routine that merely comes before or after them.

    A few weekly runs may well all fall in the midst of the daily work, so there it may lie on both sides.
    """
    visits, count = stream.visits, 0
    is_periodic = is_rare([visits[run[0]].day for run in runs])
    for run in runs:
        theirs, mine = [p for p in run if p in owners], [p for p in run if p not in owners]
        if len(_screens(stream, theirs)) > 1 and (
            is_periodic or not (mine and theirs[0] < mine[-1] and mine[0] < theirs[-1])
        ):
            values = {
                text for place in mine for hint in visits[place].hints if hint.is_in_title for text in hint.values
            }
            count += all(values.isdisjoint(visits[place].values) for place in theirs)
    return count > len(runs) / 2


def _holds_piles(stream: Stream, runs: list[Run], owners: dict[int, int]) -> bool:
    """Whether most runs have taken in several of another routine, as those of a list that is ticked once a pile do."""
    visits, count = stream.visits, 0
    for run in runs:
        shown = {(name, visits[p].screen) for p in run if p in owners for name in visits[p].title_names}
        carried = {name for name, screens in Counter(name for name, _ in shown).items() if screens > 1}
        count += max(Counter(screen for name, screen in shown if name in carried).values(), default=0) > 1
    return count > len(runs) / 2


def _anchors(stream: Stream) -> list[int]:
    """The screens that could be a routine's fixed point. Jobs come first, then those seen on most days."""
    known = knowledge.load("mining")
    ranks = {}
    for number, places in stream.places.items():
        screen, first, day_count = stream.screens[number], stream.visits[places[0]], stream.day_counts[number]
        has_records = len(stream.records.get(number, ())) > max(1, SOME * stream.session_counts[number])
        # A document that could be any is a project's, unless such documents bring IDs or are named alike every week.
        is_series = (
            len(file_words(screen)) > 1 and day_count > REACH and is_rare([stream.visits[p].day for p in places])
        )
        has_ids = sum(bool(stream.visits[place].ids) for place in places) >= SOME * len(places)
        is_document = first.group in known["document_groups"] and (not screen.has_free_text or is_series or has_ids)
        is_fixed = not screen.is_general or is_document or first.group in known["look_up_groups"]
        comes_back = day_count >= min(3, len(stream.days)) or is_rare([first.day, stream.visits[places[-1]].day])
        if (has_records or (is_fixed and comes_back)) and len(places) > 1 and not first.discard_reason:
            ranks[number] = (
                screen.is_job,
                has_records or not screen.is_open_ended,
                day_count,
                has_records,
                len(places),
            )
    return sorted(ranks, key=lambda screen: ranks[screen], reverse=True)


def grow(stream: Stream, places: Run, taken: Taken) -> list[Run]:
    """The first guess at the runs of the routine around these visits to one screen."""
    visits, anchor = stream.visits, stream.visits[places[0]].screen
    sample, steps = sample_of(places, SAMPLE), {anchor}
    while len(steps) < MAX_STEPS:
        runs = _accompanied(stream, _runs(stream, sample, steps, taken), steps)
        if len(runs) == 1 and len(places) >= SAMPLE / 2:
            # All of it was done in one go, so whatever comes between its steps is all that there is to go by.
            runs = [[place for _, place in part] for _, part in groupby(enumerate(runs[0]), lambda at: at[1] - at[0])]
        if len(runs) < 2:
            return []
        sampled = sum(visits[place].screen == anchor for run in runs for place in run) / len(places)
        around = Neighbourhood(stream, runs, taken, sampled, SAMPLE)
        usual = [screen for screen in around.company if screen not in steps and around.share(screen) >= MOST]
        usual.sort(key=lambda screen: around.company[screen].distance / around.share(screen))
        if (best := next(filter(around.is_step, usual), None)) is None:
            # Long, uncut runs keep company with anything. Now that they are cut, an early companion may fail the test.
            steps = {anchor, *(s for s in around.steps - {anchor} if around.share(s) >= USUAL and around.is_step(s))}
            break
        steps.add(best)
        if not is_simple(len(steps) - REACH, len(runs) / sampled):
            return runs  # it will not be believed, and these visits need not be tried again
    if len(steps) == 1 and anchor not in stream.records:
        return []
    return _accompanied(stream, _runs(stream, places, steps, taken, by_texts=len(steps) < MIN_CYCLE), steps)


def _accompanied(stream: Stream, runs: list[Run], steps: set[int]) -> list[Run]:
    return [run for run in runs if len(_screens(stream, run)) >= min(2, max(1, len(steps)))]


def _runs(stream: Stream, places: Run, steps: set[int], taken: Container[int], by_texts: bool = False) -> list[Run]:
    """The runs around some visits to the anchor."""
    visits = stream.visits
    sittings: list[Run] = []
    is_periodic = is_rare([visits[place].day for place in places])
    for place in places:
        if not sittings or place > sittings[-1][-1]:
            floor = sittings[-1][-1] if sittings else -1
            before = [other for other in _chain(stream, place, -1, steps, taken) if other > floor]
            sittings.append([*reversed(before), place, *_chain(stream, place, 1, steps, taken)])
    if is_periodic:  # the day is the piece of work, wherever in it a step of its own is done
        own = [p for s in steps if stream.day_counts[s] <= len(sittings) for p in stream.places[s] if p not in taken]
        by_day: dict[int, set[int]] = {visits[sitting[0]].day: set() for sitting in sittings}
        for place in (*own, *(place for sitting in sittings for place in sitting)):
            by_day.get(visits[place].day, set()).add(place)
        sittings = [sorted(found) for found in by_day.values()]
    # Within a batch the order of screens is a circle. Only the start of a sitting shows where the circle begins.
    ranks: dict[int, list[int]] = {screen: [] for screen in steps}
    for sitting in sittings:
        order = list(dict.fromkeys(visits[place].screen for place in sitting))
        for rank, screen in enumerate(order if len(order) > len(steps) / 2 else ()):
            ranks[screen].append(rank)
    position = {screen: fmean(found or [len(steps)]) for screen, found in ranks.items()}
    runs = [run for sitting in sittings for run in _cut(visits, sitting, position, by_texts)]
    return [run for run in runs if visits[places[0]].screen in _screens(stream, run)]


def _chain(stream: Stream, place: int, side: int, steps: set[int], taken: Container[int]) -> Iterator[int]:
    """The visits to these steps that follow each other within reach, to one side."""
    visits = stream.visits
    while True:
        following = place + side
        is_next = 0 <= following < len(visits) and visits[following].screen in steps and visits[following].can_be_step
        if not (is_next and visits[max(place, following)].pause <= stream.gap_seconds):
            following = next((other for other in beside(stream, place, side) if visits[other].screen in steps), -1)
        if following < 0 or following in taken:
            return
        yield (place := following)


def _cut(visits: list[Visit], sitting: Run, position: dict[int, float], by_texts: bool) -> list[Run]:
    """A new run needs a sign of a new piece of work: another value, or a completed cycle."""
    opener = min(sorted(position), key=lambda screen: position[screen])
    cycle = max(MIN_CYCLE, MOST * len(position))
    runs: list[Run] = []
    run: Run = []
    latest: dict[int, int] = {}  # the open run's last visit to each screen
    by_record: dict[tuple[str, str], Run] = {}
    cycles: list[Run] = []
    for place in sitting:
        visit = visits[place]
        known = next((by_record[value] for value in visit.title_ids if value in by_record), None)
        # A person or firm may well bring two pieces of work, so a name only supplies a step that its run lacks.
        named = [by_record[value] for value in visit.title_names if value in by_record and not visit.title_ids]
        if named and not any(one is run or visit.screen in {visits[p].screen for p in one} for one in named):
            known = named[0]
        earlier = latest.get(visit.screen)
        if known is not None:
            if known is not run:
                run, latest = known, {visits[other].screen: other for other in known}
        elif not runs or (
            earlier is not None and differ(visits[earlier], visit, by_texts) and not _is_list(visits, run, place)
        ):
            # The new piece began at the earliest of its steps that was visited since this screen showed the old one.
            since = [other for other in run if earlier is not None and other > earlier and not visits[other].title_ids]
            first = min([*since, place], key=lambda other: position[visits[other].screen])
            head = [other for other in run if other >= first]
            del run[len(run) - len(head) :]
            runs.append(run := head)
            latest = {visits[other].screen: other for other in head}
        elif visit.screen == opener and earlier is not None and len(latest) >= cycle:
            runs.append(run := [])
            cycles.append(run)
            latest = {}
        run.append(place)
        latest[visit.screen] = place
        by_record.update(dict.fromkeys(visit.title_ids + visit.title_names, run))
    # A cycle that was begun and not carried on was only a look back.
    if cycles and len(runs) > 1 and runs[-1] is cycles[-1] and len({visits[p].screen for p in runs[-1]}) < cycle:
        runs[-2:] = [sorted(runs[-2] + runs[-1])]
    return runs


def _is_list(visits: list[Visit], run: Run, place: int) -> bool:
    """Item after item on one screen in the middle of a run is a list being worked through."""
    return visits[place].screen == visits[run[-1]].screen != visits[run[0]].screen
