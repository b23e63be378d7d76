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


def is_orderly(visits: list[Visit], routine: Routine, run: Run) -> bool:
    """It passes most of the usual steps in their order. Captures miss a step now and then."""
    usual = routine.usual_screens
    shown = [screen for screen in dict.fromkeys(visits[place].screen for place in run) if screen in usual]
    if len(shown) > 2 and shown[0] == usual[-1]:
        shown = shown[1:]  # the row that ends one run and begins the next
    ahead = iter(routine.path)
    return len(shown) >= max(min(2, len(usual)), 0.6 * len(usual)) and all(screen in ahead for screen in shown)


def judge(stream: Stream, routine: Routine, runs: list[Run], sightings: Counter[int]) -> Verdict:
    visits = stream.visits
    usual = routine.usual_screens
    orderly = [run for run in runs if is_orderly(visits, routine, run)]
    if not usual or len(orderly) < 2:
        return Verdict(False, False, {})
    inside = Counter(visits[place].screen for run in runs for place in run)
    sample = {visits[place].screen: visits[place] for run in runs for place in run}
    with_id = Counter(visits[place].screen for run in runs for place in run if ids_of(visits[place]))
    documents = knowledge.load("mining")["document_groups"]
    own = [s for s in routine.screens if inside[s] >= 0.6 * sightings[s] and s in usual]
    fixed = [
        s
        for s in own
        if not sample[s].discard_reason
        and (
            with_id[s] >= inside[s] / 2
            or (
                not stream.screens[s].has_free_text
                and (not stream.screens[s].is_general or sample[s].group in documents)
            )
        )
    ]
    special = [s for s in own if not stream.screens[s].is_general or sample[s].group == "Reference"]
    days = sorted({visits[run[0]].day for run in orderly})
    seconds = sorted(run_seconds(visits, run) for run in orderly)
    spent: Counter[int] = Counter()
    for run in runs:
        for place in run:
            spent[visits[place].screen] += visits[place].seconds
    facts = {
        "orderly": len(orderly) / len(runs),
        "days": len(days),
        "span": days[-1] - days[0],
        "seconds": median(seconds),
        "spread": (seconds[(3 * len(seconds)) // 4] + 1) / (seconds[len(seconds) // 4] + 1),
        "steps": len(usual),
        "own": len(own),
        "fixed": len(fixed),
        "special": len(special),
        "apps": len({stream.screens[s].app for s in usual}),
        "top": max(spent.values()) / (sum(spent.values()) + 1),
        "tied": sum(
            max(
                Counter(v for v, _ in {(v, visits[p].screen) for p in run for v in ids_of(visits[p])}).values(),
                default=0,
            )
            > 1
            for run in runs
        )
        / len(runs),
        "leak": _leak(stream, runs),
        "visits": median(map(len, orderly)),
        "ids": len({value for run in runs for place in run for value in ids_of(visits[place])}) / len(runs),
    }
    is_form = len(own) >= 3 and len(orderly) >= 8 and not any(sample[s].discard_reason for s in usual)
    is_plausible = bool(fixed or special or is_form) and facts["seconds"] >= 15
    is_often = len(orderly) >= 8 and facts["seconds"] >= (20 if facts["tied"] >= 0.5 else 45)
    is_periodic = (
        len(own) >= 2
        and facts["seconds"] >= (240 if len(days) == 2 else 90)
        and (facts["span"] >= 5 or (len(days) >= 2 and len(usual) >= 3))
    ) or (facts["tied"] >= 0.6 and facts["ids"] >= 0.6 and len(orderly) >= 3 and facts["seconds"] >= 30)
    if len(usual) == 1:
        is_sure = bool(fixed and special) and facts["ids"] >= 0.6 and len(days) >= 3
    else:
        is_sure = facts["orderly"] >= (0.4 if fixed else 0.7) and (bool(fixed) or facts["leak"] <= 0.3)
    return Verdict(is_plausible, is_plausible and is_sure and (is_often or is_periodic), facts)


def _leak(stream: Stream, runs: list[Run]) -> float:
    """The share of runs whose topic goes on in other windows, as that of one-off work does."""
    visits, sample = stream.visits, runs[:: len(runs) // 30 + 1]
    leaks = 0
    for run in sample:
        topics = {
            text
            for place in run
            for clue in visits[place].clues
            if clue.field[1:] == ("text", True)
            for text in clue.values
        }
        near = {other for place in run for other in range(max(0, place - 2), min(len(visits), place + 3))}
        steps = {visits[place].screen for place in run}
        titles = [
            stream.titles[visits[other].rows.start].casefold() for other in near if visits[other].screen not in steps
        ]
        leaks += any(topic in title for topic in topics if len(topic) > 3 for title in titles)
    return leaks / len(sample)
