"""Decide whether runs that look alike are a routine. Only a routine can be advised for automation, so be strict."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from procmine_dagster import knowledge
from procmine_dagster.mining.routine import Routine, Run, run_seconds
from procmine_dagster.mining.stream import Stream, Visit, ids_of


@dataclass(frozen=True)
class Verdict:
    is_plausible: bool  # worth reading the stream again for
    is_routine: bool
    facts: dict[str, float]


def is_on_path(visits: list[Visit], routine: Routine, run: Run) -> bool:
    """It reaches every usual step, in the usual order."""
    usual = routine.usual_screens
    return [s for s in dict.fromkeys(visits[place].screen for place in run) if s in usual] == usual


def is_orderly(visits: list[Visit], routine: Routine, run: Run) -> bool:
    """It shows most of the usual steps, and those in an order that the path allows. Captures miss a step now and then."""
    usual = routine.usual_screens
    shown = [screen for screen in dict.fromkeys(visits[place].screen for place in run) if screen in usual]
    ahead = iter(routine.path)
    return len(shown) >= max(2, 0.6 * len(usual)) and all(screen in ahead for screen in shown)


def judge(stream: Stream, routine: Routine, runs: list[Run], sightings: Counter[int]) -> Verdict:
    visits = stream.visits
    usual = routine.usual_screens
    on_path = [run for run in runs if is_orderly(visits, routine, run)]
    if len(usual) < 2 or len(on_path) < 2:
        return Verdict(False, False, {})
    inside = Counter(visits[place].screen for run in runs for place in run)
    sample = {visits[place].screen: visits[place] for run in on_path for place in run}
    general = knowledge.load("mining")["general_groups"]
    own = [s for s in usual if inside[s] >= 0.7 * sightings[s] and not sample[s].discard_reason]
    days = sorted({visits[run[0]].day for run in on_path})
    facts = {
        "runs": len(runs),
        "on_path": len(on_path) / len(runs),
        "days": len(days),
        "seconds": median(run_seconds(visits, run) for run in on_path),
        "steps": len(usual),
        "own": len(own),
        "fixed": sum(not stream.screens[s].has_free_text or sample[s].group not in general for s in own),
        "ids": sum(any(ids_of(visits[place]) for place in run) for run in runs) / len(runs),
    }
    is_plausible = facts["fixed"] >= 1 and facts["seconds"] >= 20
    is_often = len(on_path) >= 8 and facts["seconds"] >= 40
    is_periodic = days[-1] - days[0] >= 5 and facts["seconds"] >= 240 and len(own) >= 2
    return Verdict(is_plausible, is_plausible and facts["on_path"] >= 0.4 and (is_often or is_periodic), facts)
