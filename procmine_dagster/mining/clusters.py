"""Describe what was found: each cluster's kind, label and reason, and the standing of each of its runs."""

import re
from collections import Counter
from dataclasses import dataclass, field
from statistics import median

from procmine_dagster import knowledge
from procmine_dagster.cleaning.apps import OTHER_APP, OTHER_WEBSITE
from procmine_dagster.mining.hints import BLANK, is_id
from procmine_dagster.mining.judging import is_orderly
from procmine_dagster.mining.learning import Found
from procmine_dagster.mining.routine import Run, run_seconds
from procmine_dagster.mining.stream import Stream, Visit

_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]{5,}(?=\s|$|\.\w{3,4}$)")
UNNAMED_APPS = (OTHER_APP, OTHER_WEBSITE)
MINOR_SHARE = 0.02  # of the captured time
CLEAN_SHARE = 0.6  # of the usual steps, by their time, that a clean run shows


@dataclass(frozen=True)
class Case:
    places: Run
    hint: str = ""
    is_clean: bool = False
    is_id_corroborated: bool = False
    is_on_path: bool = False


@dataclass(frozen=True)
class Cluster:
    kind: str
    label: str
    reason: str
    cases: list[Case]
    steps: dict[int, bool] = field(default_factory=dict)  # each screen in order, and whether it is on the common path


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe_routine(stream: Stream, found: Found) -> Cluster:
    visits, routine = stream.visits, found.routine
    usual = routine.usual_screens
    spent: Counter[int] = Counter()
    for run in found.runs:
        for place in run:
            spent[visits[place].screen] += visits[place].weight
    typical = median(run_seconds(visits, run) for run in found.runs)
    cases = []
    for run in found.runs:
        shown = {visits[place].screen for place in run}
        share = sum(spent[screen] for screen in usual if screen in shown) / sum(spent[screen] for screen in usual)
        hint, is_corroborated = _hint(stream, run)
        is_full_length = run_seconds(visits, run) >= typical / 2
        is_clean = (len(shown) > 1 and share >= CLEAN_SHARE) or share == 1 or (bool(hint) and is_full_length)
        cases.append(Case(run, hint, is_clean, is_corroborated, is_orderly(visits, routine, run)))

    named = [screen for screen in usual if any(map(str.isalpha, stream.screens[screen].text))] or usual
    main = stream.screens[max(named, key=lambda screen: spent[screen])]
    apps = [main.app, *(stream.screens[screen].app for screen in usual)]
    label = " ".join(main.text.replace(BLANK, " ").split()).strip(" -–—|:·_.,#[]()")
    reason = (
        f"{_count(len(cases), 'run')} on {_count(len({visits[run[0]].day for run in found.runs}), 'day')}, "
        f"from {_count(sum(len(visits[place].rows) for run in found.runs for place in run), 'row')}, "
        f"share {_count(len(usual), 'screen')}. Of these runs, {sum(case.is_on_path for case in cases):,} show most "
        f"of them in the same order and {sum(case.is_id_corroborated for case in cases):,} carry one ID across screens."
    )
    return Cluster(
        "routine",
        label or next((app for app in apps if app not in UNNAMED_APPS), "Routine"),
        reason,
        cases,
        {s: s in usual for s in routine.screens},
    )


def _hint(stream: Stream, run: Run) -> tuple[str, bool]:
    """The value that best ties the run together, and whether it is an ID seen on two screens."""
    screens: dict[tuple[str, str], set[int]] = {}
    in_title = set()
    for place in run:
        visit = stream.visits[place]
        for clue in visit.clues:
            for text in sorted(clue.values):
                screens.setdefault((clue.kind, text), set()).add(visit.screen)
                if clue.is_in_title:
                    in_title.add((clue.kind, text))
    ranks = {
        value: (len(seen) > 1 and is_id(value[0]) and len(value[1]) >= 3, len(seen), is_id(value[0]))
        for value, seen in screens.items()
        if len(seen) > 1 or value in in_title
    }
    if not ranks:
        return "", False
    best = max(ranks, key=lambda value: ranks[value])
    return stream.pseudonyms.get(best[1], best[1]), ranks[best][0]


def describe_topics(stream: Stream, topics: list[list[Run]]) -> list[Cluster]:
    """Minor topics of mail and chat make one cluster, and so do those of meetings."""
    total = sum(visit.seconds for visit in stream.visits) + 1
    groups: dict[str | int, list[Run]] = {}
    for number, cases in enumerate(topics):
        kind = _kind(stream, cases)[0]
        is_minor = sum(run_seconds(stream.visits, case) for case in cases) < MINOR_SHARE * total
        groups.setdefault(kind if is_minor and kind in ("communication", "meeting") else number, []).extend(cases)
    return [_describe_topic(stream, sorted(cases)) for cases in groups.values()]


def _kind(stream: Stream, cases: list[Run]) -> tuple[str, str]:
    """The kind of a topic, and why."""
    known = knowledge.load("mining")
    spent: Counter[str] = Counter()
    for visit in (stream.visits[place] for case in cases for place in case):
        spent[visit.group] += visit.weight
    calls = sum(spent[group] for group in known["meeting_groups"]) / spent.total()
    talk = calls + sum(spent[group] for group in known["communication_groups"]) / spent.total()
    if calls > 1 / 2:
        return "meeting", f"{calls:.0%} of the time is in calls"
    if talk > 2 / 3:
        return "communication", f"{talk:.0%} of the time is in mail, chat, calendars and calls, in no repeated order"
    if len({stream.visits[case[0]].day for case in cases}) > 1:
        return "knowledge_work", "the topic comes back, but no order of screens repeats"
    return "one_off", "the topic does not come back on another day"


def _describe_topic(stream: Stream, cases: list[Run]) -> Cluster:
    visits = [stream.visits[place] for case in cases for place in case]
    apps: Counter[str] = Counter()
    for visit in visits:
        apps[visit.app] += visit.weight
    kind, why = _kind(stream, cases)
    reason = (
        f"{_count(len(cases), 'case')} on {_count(len({visit.day for visit in visits}), 'day')}, "
        f"{_count(round(sum(visit.seconds for visit in visits) / 60), 'minute')} in {_count(len(apps), 'app')}: {why}."
    )
    named = [(app, spent) for app, spent in apps.most_common() if app not in UNNAMED_APPS][:3]
    label = ", ".join(app for at, (app, spent) in enumerate(named) if not at or spent >= apps.total() / 10)
    label = label or "Various"
    if kind in ("knowledge_work", "one_off") and (plain := _plain_words(stream, visits)):
        label += f" ({', '.join(plain)})"
    return Cluster(kind, label, reason, [Case(case) for case in cases])


def _plain_words(stream: Stream, visits: list[Visit]) -> list[str]:
    """Words that the topic's documents share with another app. Only lower case will do, as a capital may be a name."""
    documents = knowledge.load("mining")["document_groups"]
    windows: Counter[tuple[str, str, bool]] = Counter()
    for visit in visits:
        app = visit.app
        windows[app, stream.titles[visit.rows.start], visit.group in documents] += visit.weight
    spent: Counter[str] = Counter()
    apps: dict[str, set[str]] = {}
    for (app, title, is_document), weight in windows.items():
        for word in dict.fromkeys(_PLAIN_WORD.findall(title)):
            apps.setdefault(word, set()).add(app)
            spent[word] += weight * is_document
    return [word for word, weight in spent.most_common() if weight and word.islower() and len(apps[word]) > 1][:2]
