"""Turn each treatment into a process of recurring knowledge work: its runs, and how far the evidence goes."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from procmine_dagster.mining.evidence import CONVINCING
from procmine_dagster.mining.model import Case, Cluster
from procmine_dagster.mining.patterns import MIN_SUBJECTS
from procmine_dagster.mining.similarity import cluster, matrix
from procmine_dagster.mining.stream import Stream
from procmine_dagster.mining.subjects import Subject, find_subjects
from procmine_dagster.mining.themes import MINOR_SHARE
from procmine_dagster.mining.treatments import Treatment, find_treatments
from procmine_dagster.mining.unordered_steps import Steps, find_steps, fixed_tokens
from procmine_dagster.mining.windows import MAIN_SHARE, Window, time_by_window
from procmine_dagster.wording import counted

RUN_DAYS = 5  # a run is finished within a working week: more days make a project, and a longer pause a new run
NAME_DISTANCE = 0.4  # "Pricing page" and "Landing page" are two subjects
RELATED_SHARE = 1 / 3  # of a window's time that falls in the work; three processes may share a screen
CLEAN_SHARE = 0.6  # of the usual steps, by their time, that a clean run shows
MAX_NEAR_MISSES = 3  # the strongest are listed for an operator to judge; the others stay themes


@dataclass
class _Run:
    sittings: list[list[int]]
    name: Counter[str]  # the tokens that tell its subject from the others, with their seconds
    spent: Counter[Window]  # on its content

    @property
    def carried(self) -> list[str]:
        """The tokens of its name that two apps show, less the short words that any two titles share."""
        apps = Counter(token for _, token in {(window.app, token) for window in self.spent for token in window.tokens})
        words = {word for window in self.spent for word in window.words}
        names = (token for token, _ in self.name.most_common() if token in words or not token.isalpha())
        return [token for token in names if apps[token] > 1 and len(token) > 1]


def find_recurring(
    stream: Stream, window_at: dict[int, Window], sittings: list[list[int]]
) -> tuple[list[Cluster], list[list[int]]]:
    """The processes and near-misses, and the sittings or parts of sittings that they leave."""
    subjects = find_subjects(stream, window_at, sittings)
    finished = [subject for subject in subjects if not _is_project(stream, subject)]
    everywhere = time_by_window(stream, window_at, window_at)
    days_open: dict[Window, set[int]] = defaultdict(set)
    for place, window in window_at.items():
        days_open[window].add(stream.visits[place].day)
    found = []
    for treatment in find_treatments(finished):
        runs = _runs(stream, treatment)
        days = {stream.visits[run.sittings[0][0]].day for run in runs}
        if treatment.evidence:
            is_recurring = _has_new_subjects(treatment, runs)
        else:
            is_recurring = len(runs) >= MIN_SUBJECTS and not _is_kept_up(treatment, runs, days_open)
        if len(days) > 1 and is_recurring:
            found.append(_describe(stream, window_at, everywhere, treatment, runs))

    def seconds(process: Cluster) -> int:
        return sum(stream.visits[place].weight for case in process.cases for place in case.places)

    # Among many one-off jobs three will share a word, so with no evidence a near-miss must at least be worth a look.
    least = MINOR_SHARE * everywhere.total()
    near_misses = [process for process in found if process.doubt and (process.evidence or seconds(process) >= least)]
    near_misses.sort(key=lambda process: (bool(process.evidence), seconds(process)), reverse=True)
    listed = [process for process in found if not process.doubt] + near_misses[:MAX_NEAR_MISSES]
    taken = {place for process in listed for case in process.cases for place in (*case.places, *case.interruptions)}
    rest = ([place for place in sitting if place not in taken] for sitting in sittings)
    return listed, [sitting for sitting in rest if sitting]


def _stretches(stream: Stream, sittings: list[list[int]]) -> list[list[list[int]]]:
    """The sittings, cut wherever the subject was left alone for a working week."""
    stretches: list[list[list[int]]] = []
    for sitting in sorted(sittings):
        if not stretches or stream.visits[sitting[0]].day - stream.visits[stretches[-1][-1][0]].day > RUN_DAYS:
            stretches.append([])
        stretches[-1].append(sitting)
    return stretches


def _is_project(stream: Stream, subject: Subject) -> bool:
    stretches = _stretches(stream, subject.sittings)
    return any(len({stream.visits[sitting[0]].day for sitting in stretch}) > RUN_DAYS for stretch in stretches)


def _runs(stream: Stream, treatment: Treatment) -> list[_Run]:
    """Knowing the fixed words, sittings on different windows can be joined by the name that they share."""
    fixed = {token for _, token in fixed_tokens([subject.spent for subject in treatment.subjects])}
    names = [_name(treatment, subject, fixed) for subject in treatment.subjects]
    vectors = matrix([{token: math.sqrt(seconds) for token, seconds in name.items()} for name in names])
    runs = [
        _Run(
            sorted(sitting for row in rows for sitting in treatment.subjects[row].sittings),
            sum((names[row] for row in rows), Counter()),
            sum((treatment.subjects[row].spent for row in rows), Counter()),
        )
        for rows in cluster(vectors, NAME_DISTANCE)
    ]
    if treatment.evidence:
        runs = _join_unnamed(stream, [part for run in runs for part in _split_returns(stream, run)])
    elif not treatment.features[0].is_of_documents:
        runs = _join_by_day(stream, runs)
    return sorted(runs, key=lambda run: run.sittings)


def _name(treatment: Treatment, subject: Subject, fixed: set[str]) -> Counter[str]:
    name: Counter[str] = Counter()
    for window, seconds in subject.spent.items():
        if treatment.shows(window):
            name.update({token: seconds for token in window.tokens if token not in fixed})
    least = MAIN_SHARE / 2 * subject.spent.total()
    return Counter({token: seconds for token, seconds in name.items() if seconds >= least})


def _split_returns(stream: Stream, run: _Run) -> list[_Run]:
    """A subject that gets the whole treatment again is a new run. A shorter return finishes the last one."""
    stretches = _stretches(stream, run.sittings)
    lengths = [sum(stream.visits[place].weight for sitting in some for place in sitting) for some in stretches]
    parts = [_Run(stretches[0], run.name, run.spent)]
    for number in range(1, len(stretches)):
        if 2 * min(lengths[number], lengths[number - 1]) >= median(lengths):
            parts.append(_Run([], run.name, run.spent))
        parts[-1].sittings += stretches[number]
    return parts


def _join_unnamed(stream: Stream, runs: list[_Run]) -> list[_Run]:
    """Sittings on the standing screens alone show no new subject, so they belong to the nearest run that does."""
    run_on = {stream.visits[sitting[0]].day: run for run in runs if run.name for sitting in run.sittings}
    nearest_first = sorted(range(-RUN_DAYS // 2, RUN_DAYS // 2 + 1), key=abs)
    kept = []
    for run in runs:
        day = stream.visits[run.sittings[0][0]].day
        host = None if run.name else next((run_on[day + away] for away in nearest_first if day + away in run_on), None)
        if host:
            host.sittings = sorted(host.sittings + run.sittings)
        else:
            kept.append(run)
    return kept


def _join_by_day(stream: Stream, runs: list[_Run]) -> list[_Run]:
    """One errand goes over many pages, so different titles on one day, a flight's and a hotel's, show no new piece."""
    run_on: dict[int, _Run] = {}
    for run in runs:
        host = run_on.setdefault(stream.visits[run.sittings[0][0]].day, run)
        if host is not run:
            host.sittings = sorted(host.sittings + run.sittings)
            host.name, host.spent = host.name + run.name, host.spent + run.spent
    return list(run_on.values())


def _is_kept_up(treatment: Treatment, runs: list[_Run], days_open: dict[Window, set[int]]) -> bool:
    """Documents that share a word may be one project's. Those are opened in later weeks too, finished ones not."""
    anchor = treatment.features[0]
    if anchor.is_convention or not anchor.is_of_documents:
        return False
    mains = [max(filter(treatment.shows, run.spent), key=run.spent.__getitem__) for run in runs]
    return 2 * sum(max(days_open[main]) - min(days_open[main]) > RUN_DAYS for main in mains) > len(runs)


def _has_new_subjects(treatment: Treatment, runs: list[_Run]) -> bool:
    """The same screens day after day may be one project, or a game. Most runs must name a subject of their own,
    which they carry from one app to another or put on a document of a fixed kind."""
    kinds = {feature for feature in treatment.features if feature.word and feature.is_of_documents}

    def is_on_document(run: _Run) -> bool:
        return any(kinds.intersection(w.features) and not run.name.keys().isdisjoint(w.tokens) for w in run.spent)

    return 2 * sum(bool(run.carried) or is_on_document(run) for run in runs) > len(runs)


def _describe(
    stream: Stream, window_at: dict[int, Window], everywhere: Counter[Window], treatment: Treatment, runs: list[_Run]
) -> Cluster:
    pieces = [time_by_window(stream, window_at, (place for some in run.sittings for place in some)) for run in runs]
    during = sum(pieces, Counter())
    seen = Counter(window for spent in pieces for window in spent)
    # An inbox is open at any time, so it is no part of the work however often it is looked at.
    related = {window for window, seconds in during.items() if seconds >= RELATED_SHARE * everywhere[window]}
    usable = {window for window in related if not window.is_leisure}
    own, interruptions = [], []
    for run, spent in zip(runs, pieces, strict=True):
        named = {window for window in spent if window in related and run.name.keys() & window.tokens}
        tied = named | {
            window for window in spent if treatment.shows(window) or (window in usable and seen[window] > 1)
        }
        # With one screen known, there is no telling which other windows are foreign to the work.
        places, away = _trim(stream, window_at, run.sittings, tied if treatment.evidence else tied | usable, usable)
        own.append(places)
        interruptions.append(away)
    steps = find_steps(stream, window_at, own)
    lengths = [sum(stream.visits[place].weight for place in places) for places in own]
    least = median(lengths) / 4
    cases = []
    for run, places, away, length in zip(runs, own, interruptions, lengths, strict=True):
        step_nos = [steps.no_of[window_at[place]] for place in places]
        share = steps.share_shown(step_nos)
        is_clean = share >= CLEAN_SHARE and length >= least and bool(run.name or not treatment.evidence)
        token = next(iter(run.carried or run.name), "")
        hint = stream.pseudonyms.get(token, token)
        cases.append(Case(places, hint, is_clean, bool(run.carried), share >= CLEAN_SHARE, step_nos, away))
    reason = _reason(stream, runs, cases, steps)
    doubt = _doubt(treatment, len(runs))
    return Cluster("recurring", steps.label, reason, cases, steps.steps, treatment.evidence, doubt)


def _trim(
    stream: Stream, window_at: dict[int, Window], sittings: list[list[int]], tied: set[Window], related: set[Window]
) -> tuple[list[int], list[int]]:
    """The places of a run, and those that interrupt it.

    A run reaches from one tied window to another, so coming before or after it is not enough. A short while between
    two is a look-up or a dialog, unless it is spent on mail or news. A long while is other work.
    """
    visits = stream.visits
    own: list[int] = []
    interruptions: list[int] = []
    for sitting in sittings:
        marks = [at for at, place in enumerate(sitting) if window_at[place] in tied]
        own += [sitting[at] for at in marks]
        for before, after in pairwise(marks):
            between = sitting[before + 1 : after]
            if sum(visits[place].seconds for place in between) <= stream.gap_seconds:
                for place in between:
                    window = window_at[place]
                    is_distraction = window.is_talk or window.is_leisure
                    (interruptions if is_distraction and window not in related else own).append(place)
    return sorted(own), interruptions


def _reason(stream: Stream, runs: list[_Run], cases: list[Case], steps: Steps) -> str:
    visits = [stream.visits[place] for case in cases for place in case.places]
    return (
        f"{counted(len(runs), 'run')} in {counted(sum(len(run.sittings) for run in runs), 'sitting')} on "
        f"{counted(len({visit.day for visit in visits}), 'day')}, from "
        f"{counted(sum(len(visit.rows) for visit in visits), 'row')}, share "
        f"{counted(sum(step.is_on_path for step in steps.steps), 'screen')} in no fixed order. Of these runs, "
        f"{sum(case.is_on_path for case in cases):,} show most of them and "
        f"{sum(bool(run.name) for run in runs):,} name a subject in their titles."
    )


def _doubt(treatment: Treatment, run_count: int) -> str:
    pieces = counted(run_count, "piece")
    if not treatment.evidence:
        return (
            f"{pieces} of work have titles of one pattern, but no second app is used with most of them, so they may be "
            "unlike jobs or parts of one project."
        )
    if treatment.evidence < CONVINCING:
        return f"{pieces} of work share screens in {len(treatment.features)} apps, too seldom to rule out chance."
    return ""
