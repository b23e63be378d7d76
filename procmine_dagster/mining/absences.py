"""Sort out the visits in and beside a run that are none of its steps: its own strays, and peeks at other things."""

from itertools import pairwise

from procmine_dagster import knowledge
from procmine_dagster.mining.routine import Run
from procmine_dagster.mining.stream import Stream, Visit


def sort_absences(stream: Stream, runs: list[Run], gap_seconds: float) -> tuple[dict[int, int], dict[int, int]]:
    """The strays and the peeks, each with the place of a run that it belongs to or interrupts.

    A stray is part of the run: it shows the run's ID, or it is a dialog of the app in use. An absence longer than
    the gap is neither, but work of its own.
    """
    visits = stream.visits
    in_runs = {place for run in runs for place in run}
    strays: dict[int, int] = {}
    peeks: dict[int, int] = {}
    for run in runs:
        ids = {value for place in run for value in visits[place].ids if value[0] != "#"}
        for place in run:
            for other in (place - 1, place + 1):
                if ids and 0 <= other < len(visits) and other not in in_runs and _shows(visits[other], ids):
                    strays.setdefault(other, place)
    talk = knowledge.load("mining")["communication_groups"]
    for run in runs:
        for before, after in pairwise(run):
            between = range(before + 1, after)
            if visits[after].start - visits[before].end > gap_seconds or not in_runs.isdisjoint(between):
                continue
            hosts = {visits[place].app: place for place in (after, before)}
            for place in between:
                visit = visits[place]
                host = hosts.get(visit.app)
                if host is not None and visit.group not in talk and visit.discard_reason == visits[host].discard_reason:
                    strays.setdefault(place, host)
                elif place not in strays:
                    peeks[place] = before
    return strays, peeks


def _shows(visit: Visit, ids: set[tuple[str, str]]) -> bool:
    """Only a title will do, as a summary also mentions what was open beside the window."""
    return visit.discard_reason != "client_list" and any(
        (clue.kind, text) in ids for clue in visit.clues if clue.is_in_title for text in clue.values
    )
