"""Give a routine the screens that keep turning up in or beside its runs, and that no other run accounts for."""

from collections import Counter, defaultdict

from procmine_dagster.mining.proposals import surprise
from procmine_dagster.mining.routine import Run
from procmine_dagster.mining.stream import Visit

SURPRISE = 7.0


def adopt(visits: list[Visit], routines: list[list[Run]], gap_seconds: float) -> list[list[Run]]:
    """Each routine's runs, with the visits to its newly adopted screens added."""
    taken = {place for runs in routines for run in runs if len(run) > 1 for place in run}
    free = Counter(visit.screen for place, visit in enumerate(visits) if place not in taken)
    return [_adopt(visits, runs, taken, free, gap_seconds) for runs in routines]


def _adopt(visits: list[Visit], runs: list[Run], taken: set[int], free: Counter[int], gap_seconds: float) -> list[Run]:
    known = {visits[place].screen for run in runs for place in run}
    # A slot is a screen together with where it was met: right after one of the routine's screens, or before the run.
    slots: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for number, run in enumerate(runs):
        near = [(run[0] - 1, -1)] if visits[run[0]].pause <= gap_seconds else []
        for place in run:
            if place + 1 < len(visits) and visits[place + 1].pause <= gap_seconds:
                near.append((place + 1, visits[place].screen))
        for place, after in near:
            visit = visits[place]
            if place not in taken and visit.screen not in known and visit.discard_reason != "client_list":
                slots[visit.screen, after].setdefault(number, place)

    runs = [list(run) for run in runs]
    added: set[int] = set()
    for (screen, _), found in sorted(slots.items(), key=lambda item: -len(item[1])):
        found = {number: place for number, place in found.items() if place not in added}
        share, exclusive = len(found) / len(runs), len(found) / free[screen]
        is_regular = share >= 0.4 or (share >= 0.1 and exclusive >= 0.5)
        if len(found) >= 3 and is_regular and surprise(len(found), len(runs), free[screen] / free.total()) >= SURPRISE:
            for number, place in found.items():
                runs[number] = sorted([*runs[number], place])
                added.add(place)
    return runs
