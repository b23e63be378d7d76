"""The order of discovery: routines first, then peeks and discards, then topics for whatever is left."""

from collections import Counter

import numpy as np
import pandas as pd

from procmine_dagster.mining.absences import sort_absences
from procmine_dagster.mining.clusters import describe_routine, describe_topics
from procmine_dagster.mining.learning import Found, learn, reread
from procmine_dagster.mining.model import SENSITIVITY_TYPES, Discovery
from procmine_dagster.mining.pauses import calibrate_gap
from procmine_dagster.mining.reading import Reader
from procmine_dagster.mining.routine import Run, run_seconds
from procmine_dagster.mining.stream import Visit, read_stream
from procmine_dagster.mining.tables import frame, tabulate
from procmine_dagster.mining.topics import find_topics

OTHER_GAPS = (3.0, 10.0)
NEVER_WORK = ("client_list", "personal_messaging", "entertainment")
# These are work when they serve a topic, and left out when they make up most of one.
DISCARDED_ALONE = ("learning", "browsing", "programming", "file_management")


def discover(activities: pd.DataFrame, gap_minutes: float = 5) -> Discovery:
    """Find the sessions, runs and clusters in one person's rows, which have the columns of `ACTIVITY_COLUMNS`."""
    gap, gap_reason = calibrate_gap(activities, float(gap_minutes))
    gap_seconds = max(gap * 60, 1)
    stream = read_stream(activities, gap_seconds)
    visits = stream.visits
    found, reader = learn(stream, gap_seconds)
    runs = [run for one in found for run in one.runs]
    strays, peeks = sort_absences(stream, runs, gap_seconds)
    in_runs = {place for run in runs for place in run} | set(strays)

    left_out = {place: visits[place].discard_reason or "interruption" for place in peeks}
    rest = []
    for place, visit in enumerate(visits):
        if place not in in_runs and place not in peeks:
            if visit.discard_reason in NEVER_WORK:
                left_out[place] = visit.discard_reason
            else:
                rest.append(place)

    topics = []
    for topic in find_topics(stream, rest):
        cases = []
        for case in topic:
            if reason := _discard_reason(visits, case):
                left_out.update({place: visits[place].discard_reason or reason for place in case})
            else:
                cases.append(case)
        if cases:
            topics.append(cases)
    clusters = [describe_routine(stream, one) for one in found] + describe_topics(stream, topics)

    tables = tabulate(stream, activities["row_no"].to_numpy(np.int64), clusters, left_out, strays, peeks, gap_seconds)
    return Discovery(*tables, _sensitivity(reader, found, gap), gap, gap_reason)


def _discard_reason(visits: list[Visit], case: Run) -> str:
    spent: Counter[str] = Counter()
    for place in case:
        spent[visits[place].discard_reason] += visits[place].weight
    reason, seconds = spent.most_common(1)[0]
    return reason if reason in DISCARDED_ALONE and seconds >= 0.8 * spent.total() else ""


def _sensitivity(reader: Reader, found: list[Found], gap: float) -> pd.DataFrame:
    """Read the day with most routine work again, at each gap."""
    visits = reader.visits
    if not visits:
        return frame([], SENSITIVITY_TYPES)
    routine_of = {place: number for number, one in enumerate(found) for run in one.runs for place in run}
    work: Counter[int] = Counter()
    for place in routine_of:
        work[visits[place].day] += visits[place].weight
    day = (work or Counter(visit.day for visit in visits)).most_common(1)[0][0]
    places = [place for place, visit in enumerate(visits) if visit.day == day]
    rows = []
    for minutes in sorted({*OTHER_GAPS, gap}):
        read = reread(reader, range(places[0], places[-1] + 1), max(minutes * 60, 1), {})
        runs = [run for some in read for run in some]
        routines = {routine_of[place] for run in runs for place in run if place in routine_of}
        rows.append((minutes, day, len(routines), len(runs), round(sum(run_seconds(visits, run) for run in runs), 3)))
    return frame(rows, SENSITIVITY_TYPES)
