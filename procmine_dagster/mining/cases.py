"""Find the pieces of work: first the runs of routines, then the cases in whatever is left."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from procmine_dagster.mining import other_work
from procmine_dagster.mining.interruptions import find_asides
from procmine_dagster.mining.learning import Learned, decode, learn
from procmine_dagster.mining.model import NEVER_WORK
from procmine_dagster.mining.piles import is_only_piles, with_piles
from procmine_dagster.mining.routine import run_seconds
from procmine_dagster.mining.stream import Stream

OTHER_GAPS = (3.0, 10.0)  # minutes; the specification asks how far the result depends on the gap


@dataclass(frozen=True)
class Cases:
    """The tables that stages/discover/cases.py describes."""

    visits: pd.DataFrame
    gap_trials: pd.DataFrame


def find_cases(stream: Stream) -> Cases:
    routines = learn(stream)
    in_steps = {place for one in routines if not one.is_one_screen for run in one.runs for place in run}
    routines = [one for one in routines if not (one.is_one_screen and is_only_piles(stream, one.runs, in_steps))]
    taken = {place for one in routines for run in one.runs for place in run}
    runs = []
    for number, one in enumerate(routines, start=1):
        for run in with_piles(stream, one.routine, one.runs, taken):
            runs.append((run, number))
            taken.update(run)
    detours, interruptions = find_asides(stream, [run for run, _ in runs])
    taken |= detours.keys() | interruptions.keys()
    rest = [p for p, visit in enumerate(stream.visits) if p not in taken and visit.discard_reason not in NEVER_WORK]
    cases = sorted([*runs, *((case, 0) for case in other_work.find_cases(stream, rest))])

    rows = {
        place: (place, case_no, routine_no, "step", place)
        for case_no, (places, routine_no) in enumerate(cases, start=1)
        for place in places
    }
    for role, hosts in (("detour", detours), ("interruption", interruptions)):
        rows |= {place: (place, *rows[host][1:3], role, host) for place, host in hosts.items()}
    visits = pd.DataFrame(sorted(rows.values()), columns=["visit_no", "case_no", "routine_no", "role", "host_visit_no"])
    trials = _gap_trials(stream, routines)
    return Cases(
        visits, pd.DataFrame(trials, columns=["gap_minutes", "day_no", "process_count", "run_count", "seconds"])
    )


def _gap_trials(stream: Stream, routines: list[Learned]) -> list[tuple[float, int, int, int, float]]:
    """Decode the day with most routine work again, at each gap."""
    visits = stream.visits
    if not visits:
        return []
    work: Counter[int] = Counter()
    for place in (place for routine in routines for run in routine.runs for place in run):
        work[visits[place].day] += visits[place].weight
    day = (work or Counter(visit.day for visit in visits)).most_common(1)[0][0]
    places = [place for place, visit in enumerate(visits) if visit.day == day]
    trials = []
    for minutes in sorted({*OTHER_GAPS, stream.gap_minutes}):
        found = decode(stream, routines, range(places[0], places[-1] + 1), max(minutes * 60, 1))
        runs = [run for some in found for run in some]
        seconds = round(sum(run_seconds(visits, run) for run in runs), 3)
        trials.append((minutes, day, sum(map(bool, found)), len(runs), seconds))
    return trials
