"""Judge whether some runs are the same treatment of different pieces of work, and how strong the evidence is.

Screens that keep each other's company are not enough, as a project's do too. Something must show that each run is a new
piece of work: a new record, a new period, or one more pass through a fixed order. The strongest sign is the evidence.
"""

import math
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import median

from procmine_dagster import knowledge
from procmine_dagster.cleaning.apps import OTHER_WEBSITE
from procmine_dagster.mining.evidence import (
    CONVINCING,
    LEAST_CHANCE,
    MOST,
    NEARLY_ALL,
    SEVERAL,
    SOME,
    SUGGESTIVE,
    sample_of,
    surprise,
)
from procmine_dagster.mining.hints import BLANK, DATE, DOUBTFUL, TEXT, words
from procmine_dagster.mining.joining import spacing_of
from procmine_dagster.mining.model import Run
from procmine_dagster.mining.routine import Routine, run_seconds
from procmine_dagster.mining.screens import UNKNOWN_GROUPS, Screen
from procmine_dagster.mining.steps import REACH, is_simple
from procmine_dagster.mining.stream import Stream, Visit

SAMPLE = 100  # runs; more would only raise evidence that is convincing already
PERIODS = {"day": range(1, 6), "week": range(6, 9), "fortnight": range(12, 17), "month": range(27, 36)}  # days apart
# Real browsing is full of short paths that recur. With no record in a system or a document to show that one is work:
NAVIGATION_SECONDS = 60  # a run shorter than this, in one app, is only how the person gets somewhere
LEAST_SECONDS = 15 * 60  # and all runs together must take this long


@dataclass(frozen=True, order=True)
class Sign:
    """What shows the runs to be different pieces of work."""

    evidence: float = 0
    share: float = 0  # of the runs, those that show it
    wording: str = ""  # what those runs do

    @property
    def is_worth_listing(self) -> bool:
        """A near-miss has too few runs. Many runs that only half agree are noise."""
        return self.evidence >= (SUGGESTIVE if self.share >= NEARLY_ALL else CONVINCING)


def is_orderly(visits: list[Visit], routine: Routine, run: Run) -> bool:
    """It passes most of the usual steps in their order. Revisits are free, and captures miss a step now and then."""
    usual = routine.usual_screens
    shown = [screen for screen in dict.fromkeys(visits[place].screen for place in run) if screen in usual]
    ahead = iter(routine.path)
    return len(shown) >= MOST * len(usual) and all(screen in ahead for screen in shown)


def judge(stream: Stream, routine: Routine, runs: list[Run], share: float = 1) -> Sign:
    """`share` is the part that these runs are of all that pass through the same screens."""
    work = _Work(stream, routine, runs, share)
    if len(work.full) < 2 or not work.own or not work.is_mostly_usual:
        return Sign()
    if work.is_knowledge_work:
        return work.by_periods()
    if not work.is_long or work.is_navigation:
        return work.by_records()
    return max(work.by_records(), work.by_periods(), work.by_order())


class _Work:
    """Some runs, and what their usual steps are. `full` has the runs that show most of those steps."""

    def __init__(self, stream: Stream, routine: Routine, runs: list[Run], share: float) -> None:
        visits, screens, known = stream.visits, stream.screens, knowledge.load("mining")
        self.stream, self.routine, self.all_runs, self.usual = stream, routine, runs, routine.usual_screens
        self.runs = sample_of(runs, SAMPLE)
        self.full = list(filter(self._is_full, self.runs))
        self.days = sorted({visits[run[0]].day for run in runs if self._is_full(run)})
        inside = [visits[place] for run in runs for place in run]
        counts = Counter([visit.screen for visit in inside])
        first = {screen: visits[stream.places[screen][0]] for screen in self.usual}
        steps = [screen for screen in self.usual if not first[screen].discard_reason]

        # The steps that serve mainly this work, by what they are. A system's screen may serve a few routines.
        needed = {screen: share * (1 / 2 if screens[screen].is_general else SOME) for screen in steps}
        self.own = [screen for screen in steps if counts[screen] >= needed[screen] * len(stream.places[screen])]
        self.special = [screen for screen in self.own if not screens[screen].is_general]
        self.systems = [s for s in self.special if first[s].group not in UNKNOWN_GROUPS or screens[s].is_job]
        # A browser shows PDF files too.
        files = [s for s in self.own if first[s].group in known["document_groups"] or screens[s].text.endswith(".pdf")]
        self.documents = [screen for screen in files if not screens[screen].has_free_text]
        self.series = [screen for screen in files if len(file_words(screens[screen])) > 1]  # documents named alike
        self.numbered = [screen for screen in files if file_words(screens[screen]) and screen in routine.numbered]
        # A page of a site or a document whose title has a gap in it may be any project's.
        places = [s for s in self.special if not screens[s].has_free_text or s in routine.numbered]
        places += [s for s in self.documents if BLANK not in screens[s].text]
        self.has_fixed_place = bool(self.systems or self.numbered or places)
        sites = [screen for screen in self.special if screens[screen].app != OTHER_WEBSITE]
        sites += [screen for screen in self.own if first[screen].group in known["look_up_groups"]]

        seconds = sum(visit.seconds for visit in inside)
        self.is_mostly_usual = sum(visit.seconds for visit in inside if visit.screen in first) >= seconds / 2
        self.is_long = seconds >= LEAST_SECONDS
        self.is_mostly_work = sum(visit.seconds for visit in inside if visit.discard_reason) <= MOST * seconds
        # Two windows in turn are work only if one is known for it. An unknown one will do among more tools, or
        # if the work goes from screen to screen in it, or if one message after another is taken to it.
        talk = {*known["communication_groups"], *known["meeting_groups"]}
        tools = [screen for screen in steps if first[screen].group not in talk]
        is_one_site = len(sites) > len({screens[screen].app for screen in sites})
        has_messages = any(first[s].group == "Mail" and (screens[s].is_open_ended or len(steps) > 2) for s in steps)
        has_site = self.is_mostly_work and (is_one_site or (bool(sites) and (len(tools) > 2 or has_messages)))
        self.is_anchored = bool(self.systems or self.documents or has_site)

    @property
    def is_knowledge_work(self) -> bool:
        """Long runs on no record, which go back and forth between their screens, are left to `recurring`."""
        visits = self.stream.visits
        return (
            median([run_seconds(visits, run) for run in self.runs]) > 2 * LEAST_SECONDS
            and median(map(len, self.runs)) >= 2 * len(self.usual)
            and sum(bool(self._records(run)[0] & _ids(visits, run)) for run in self.runs) < MOST * len(self.runs)
        )

    @property
    def is_navigation(self) -> bool:
        is_brief = median([run_seconds(self.stream.visits, run) for run in self.runs]) < NAVIGATION_SECONDS
        return is_brief and len({self.stream.screens[screen].app for screen in self.usual}) == 1

    @property
    def is_lasting(self) -> bool:
        """A project's windows come and go, and a routine's stay."""
        captured = self.stream.days[-1] - self.stream.days[0] + 1
        return self.days[-1] - self.days[0] + 1 >= min(captured, max(PERIODS["month"])) / 2

    def _is_full(self, run: Run) -> bool:
        return len({self.stream.visits[place].screen for place in run}.intersection(self.usual)) > len(self.usual) / 2

    def _together(self, pieces: int, tries: int, least_chance: float = LEAST_CHANCE) -> float:
        """The evidence in this many pieces that bring the usual steps together, of which the first only names them."""
        sessions = sorted(self.stream.session_counts[screen] for screen in self.usual)
        chance = 1.0
        for count in sessions[1:] or sessions:
            chance *= min(count * REACH / self.stream.step_count, 0.5)
        return surprise(pieces - 1, tries - 1, max(chance, least_chance))

    def by_records(self) -> Sign:
        is_known = bool(self.systems or self.numbered or (self.documents and (self.special or self.is_long)))
        # Work may be done on a site that is presumed to be leisure, but then always on the same pages of it.
        is_work = self.is_mostly_work or not any(self.stream.screens[step].is_open_ended for step in self.usual)
        if not (is_known or (self.is_long and self.is_lasting and is_work)):
            return Sign()
        screen, is_one_screen = self.stream.screens[self.usual[0]], len(self.usual) == 1
        # A record that comes back to a job on another day, as for a second call, is a new piece of work there.
        recent: deque[set[str]] = deque(maxlen=0 if is_one_screen and screen.is_job else REACH)
        count = tied = 0
        for shared, in_title in map(self._records, self.full):
            if new := (shared | in_title).difference(*recent):
                count, tied = count + 1, tied + bool(new & shared)
            recent.append(shared | in_title)
        # Now and then a project's file, too, has a number in its name. A system may show few of its own.
        least = max(2, (SOME if self.special else MOST) * len(self.runs))
        if count < least or (is_one_screen and screen.is_open_ended and not self.numbered):
            return Sign()
        # One piece of work would show the same value again at least as often as not.
        evidence = surprise(count - 1, count - 1, 1 / 2)
        if is_one_screen and screen.is_job:
            evidence += SUGGESTIVE  # at least that much showed its title to name a job
        elif not is_one_screen and (is_known or tied >= count / 2):
            together = self._together(count, len(self.runs)) + surprise(tied, count, 1 / count)
            # A system's numbered screen would do by itself, however loosely the other steps keep to it.
            evidence = max(together, evidence if self.routine.numbered.intersection(self.systems) else 0)
        return Sign(evidence, count / len(self.runs), "bring a new record")

    def _records(self, run: Run) -> tuple[set[str], set[str]]:
        """The values that may name the run's record: those on two of its screens, and those in its titles."""
        screens: dict[str, set[int]] = defaultdict(set)
        in_title: set[str] = set()
        for visit in (self.stream.visits[place] for place in run):
            is_usual = visit.screen in self.usual
            is_job = self.stream.screens[visit.screen].is_job
            is_message = visit.group == "Mail" and self.is_anchored and len(self.usual) == 2
            for hint in visit.hints:
                # A person is as good as an ID at a fixed place of work. Words in a title may be any passing topic,
                # but where one message after another is taken to the same screen, each is a piece of work.
                is_words = hint.kind in (TEXT, DOUBTFUL)
                is_topic = is_words and hint.is_in_title and not (self.systems or is_message)
                if hint.is_id or (self.has_fixed_place and hint.kind != DATE and not is_topic):
                    for text in hint.values:
                        screens[text].add(visit.screen)
                    is_person = not is_words and len(self.usual) > 1
                    if (
                        hint.is_in_title
                        and is_usual
                        and self.has_fixed_place
                        and (hint.is_id or is_person or is_job or is_message)
                    ):
                        in_title |= hint.values
        return {text for text, found in screens.items() if len(found) > 1 and found & {*self.usual}}, in_title

    def by_periods(self) -> Sign:
        visits, days, captured = self.stream.visits, self.days, self.stream.days
        spacing = spacing_of(days)
        period = next((name for name, lengths in PERIODS.items() if spacing in lengths), "")
        if not period or len(days) < 2 or len(self.usual) < 2:
            return Sign()
        on_time = sum(later - earlier in PERIODS[period] for earlier, later in pairwise(days))
        if period == "week":  # a day off moves one run, but not the weekday of the next
            on_time = max(on_time, max(Counter(day % 7 for day in days).values()) - 1)
        # Documents named alike are no fixed place of work, so only an unbroken rhythm speaks for them.
        if not (self.is_anchored or (self.series and period != "day" and on_time >= max(3, len(days) - 2))):
            return Sign()
        expected = len(captured) if period == "day" else (captured[-1] - captured[0]) / spacing
        least = max(MOST * max(expected, len(self.all_runs)), SEVERAL * (period == "day"))
        if on_time + 1 < least or on_time <= (len(days) - 1) / 2:
            return Sign()
        # With no edition to tell periods apart, it may be one piece of work, picked up again where it was left.
        is_fixed = bool(self.systems) or len(self.special + self.documents) > 1
        is_enough = len(days) > 2 or period == "month"
        if not (self._has_editions() or (is_fixed and is_enough and is_simple(len(self.usual), len(days)))):
            return Sign()
        if period == "day":  # events at random fall exactly once in a day with a chance of 1/e at most
            counts = Counter(visits[run[0]].day for run in self.all_runs)
            rhythm = surprise(sum(count == 1 for count in counts.values()), len(captured), 1 / math.e)
        else:  # each could have fallen on any day of the week
            rhythm = surprise(on_time, len(days) - 1, 1 / 5)
        evidence = self._together(len(days), len(days), 0) + rhythm
        return Sign(evidence, len(days) / len(self.all_runs), f"fall in a {period} of their own")

    def _has_editions(self) -> bool:
        """Whether most runs have a date, or a number on their document, of their own. After two, a subject will do."""
        marked = self.documents + (self.series if len(self.days) > 2 else [])
        marks = [
            {
                hint.values
                for place in run
                for hint in self.stream.visits[place].hints
                if hint.is_in_title and (hint.kind == DATE or hint.field.screen in marked)
            }
            for run in self.full
        ]
        counts = Counter(mark for some in marks for mark in some)
        editions = {frozenset(mark for mark in some if counts[mark] <= MOST * len(marks)) for some in marks}
        return len(editions - {frozenset()}) > len(marks) / 2

    def by_order(self) -> Sign:
        visits = self.stream.visits
        is_fixed = bool(self.systems) or (self.is_lasting and self.is_anchored)
        if not (is_fixed and is_simple(len(self.usual), len(self.full))):
            return Sign()
        hits = tries = returns = 0.0
        ends = {run[-1] + distance for run in self.all_runs for distance in range(1, REACH + 1)}
        subjects: set[frozenset[str]] = set()
        for run in self.full:
            hints = (hint for place in run for hint in visits[place].hints)
            # Going back and forth can be cut into orderly runs anywhere, so there a date or name that stays counts too.
            is_to_and_fro = len(run) >= 2 * len(self.usual)
            named = {hint.values for hint in hints if hint.is_in_title and (hint.kind == TEXT or is_to_and_fro)}
            before, subjects = subjects, named
            if subjects and subjects <= before:
                returns += is_to_and_fro
                continue  # the subject of the run before, so no new piece of work
            order = {screen: at for at, screen in enumerate(dict.fromkeys(visits[place].screen for place in run))}
            # A run that follows another at once was cut where it fits, so its first step proves nothing.
            steps = [screen for screen in self.usual[run[0] in ends :] if screen in order]
            if pairs := [order[one] < order[other] for one, other in combinations(steps, 2)]:
                hits += sum(pairs) / len(pairs) * (len(steps) - 1)
                tries += len(steps) - 1
        if returns > MOST * len(self.full):
            return Sign()
        evidence = min(surprise(hits, tries, 0.5), self._together(len(self.full), len(self.runs)))
        share = sum(is_orderly(visits, self.routine, run) for run in self.runs) / len(self.runs)
        return Sign(evidence, share, "pass through its screens in the same order")


def _ids(visits: list[Visit], run: Run) -> set[str]:
    return {text for place in run for _, text in visits[place].ids}


def file_words(screen: Screen) -> list[str]:
    """The fixed words of a document's name, without its extension."""
    return words(screen.text.rsplit(".", 1)[0])
