"""Sort out the visits in and beside a run that are none of its steps: its own detours, and interruptions."""

from itertools import pairwise

from procmine_dagster import knowledge
from procmine_dagster.cleaning.apps import OTHER_WEBSITE
from procmine_dagster.mining.model import GLANCE_SECONDS, Run
from procmine_dagster.mining.stream import Stream, Visit


def find_asides(stream: Stream, runs: list[Run]) -> tuple[dict[int, int], dict[int, int]]:
    """The detours and the interruptions, each with the place of a step that it lies beside.

    A detour is part of the run: it shows the run's ID, or it is a dialog of the app in use. An absence longer than
    the gap is neither, but work of its own.
    """
    visits = stream.visits
    in_runs = {place for run in runs for place in run}
    detours: dict[int, int] = {}
    for run in runs:
        # A bare number may count anything, so only an ID with a prefix will do.
        ids = {value for place in run for value in visits[place].ids if value[0] != "#"}
        for place in run if ids else ():
            for other in (near for near in (place - 1, place + 1) if 0 <= near < len(visits) and near not in in_runs):
                if visits[other].discard_reason != "client_list" and not ids.isdisjoint(visits[other].title_ids):
                    detours.setdefault(other, place)

    interruptions: dict[int, int] = {}
    talk = knowledge.load("mining")["communication_groups"]
    for run, before, after in ((each, *pair) for each in runs for pair in pairwise(each) if pair[1] > pair[0] + 1):
        between = range(before + 1, after)
        if visits[after].start - visits[before].end > stream.gap_seconds or not in_runs.isdisjoint(between):
            continue
        hosts = {visits[place].app: place for place in (after, before)}
        for place in between:
            visit, host = visits[place], hosts.get(visits[place].app)
            if host is not None and visit.group not in talk and visit.discard_reason == visits[host].discard_reason:
                detours.setdefault(place, host)
            elif visit.group not in talk and _is_dialog(visit, {visits[step].app for step in run}):
                detours.setdefault(place, before)
            elif place not in detours:
                interruptions[place] = before
    return detours, interruptions


def _is_dialog(visit: Visit, apps: set[str]) -> bool:
    """A moment in one of the run's apps, in the file manager, or in a browser's window that is no site's."""
    is_plain = visit.discard_reason == "file_management" or (
        not visit.discard_reason and (visit.app in apps or visit.app == OTHER_WEBSITE)
    )
    return is_plain and visit.seconds < GLANCE_SECONDS
