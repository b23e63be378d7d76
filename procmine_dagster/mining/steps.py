"""Decide which screens are steps of a routine. One test serves to add a step and to drop one.

A screen is a step when it keeps the runs company far more often than chance allows, and is tied to them: it shows their
values, or it is used for little else, or it has a place of its own in their order. Merely coming next is not enough.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean, median, median_low

from procmine_dagster import knowledge
from procmine_dagster.mining.evidence import (
    LEAST_CHANCE,
    MOST,
    NEARLY_ALL,
    SEVERAL,
    SOME,
    SUGGESTIVE,
    sample_of,
    surprise,
)
from procmine_dagster.mining.hints import words
from procmine_dagster.mining.joining import is_rare
from procmine_dagster.mining.model import GLANCE_SECONDS, NEVER_WORK, Run
from procmine_dagster.mining.routine import run_seconds
from procmine_dagster.mining.stream import Stream

REACH = 3  # other screens that may lie between two steps, as an optional step and a glance at the inbox do
# Visits that may lie between two steps of one record, or that are only ever seen on the same few days. Working a
# batch step by step, or two things at once, keeps them this far apart.
FAR_REACH = 30
MAX_WALK = 18  # visits that are looked at on one side, however brief they are
SAMPLE = 80  # runs that are examined
BEFORE = -1  # in place of the step that a visit follows


class Taken(set[int]):
    """The places that other routines account for. `free` counts each screen's other visits."""

    def __init__(self, stream: Stream, places: Iterable[int] = ()) -> None:
        self._visits, self.free = stream.visits, stream.visit_counts.copy()
        self.take(places)

    def take(self, places: Iterable[int]) -> None:
        new = set(places) - self
        self.free.subtract(Counter([self._visits[place].screen for place in new]))
        self.update(new)

    def release(self, places: Iterable[int]) -> None:
        old = self.intersection(places)
        self.free.update([self._visits[place].screen for place in old])
        self.difference_update(old)


@dataclass
class Company:
    """The visits to one screen in and beside some runs, by the number of the run."""

    places: dict[int, Run] = field(default_factory=lambda: defaultdict(list))
    # By the step that it follows, how many visits from that step it is in each run.
    slots: dict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, number: int, place: int, slot: int, distance: int) -> None:
        self.places[number].append(place)
        self.slots[slot].setdefault(number, distance)

    @property
    def slot(self) -> int:
        return max(self.slots, key=lambda slot: (len(self.slots[slot]), -sum(self.slots[slot].values())))

    @property
    def distance(self) -> float:
        return median_low(self.slots[self.slot].values())


def is_simple(step_count: int, run_count: float) -> bool:
    """Some long stretch of a capture always matches another, so beyond several steps each takes a run to show."""
    return step_count <= max(SEVERAL, run_count / 2)


def beside(stream: Stream, place: int, side: int) -> list[int]:
    """The places within reach on one side, nearest first."""
    if (found := stream.surroundings.get((place, side))) is not None:
        return found
    visits, found = stream.visits, []
    seconds: dict[int, float] = {}
    lasting: set[int] = set()
    for other in range(place + side, max(-1, min(len(visits), place + side * MAX_WALK)), side):
        visit = visits[other]
        if visits[other + (side < 0)].pause > stream.gap_seconds or (
            len(lasting) == REACH and visit.screen not in lasting
        ):
            break
        if visit.can_be_step:
            found.append(other)
            seconds[visit.screen] = spent = seconds.get(visit.screen, 0) + visit.seconds
            if spent >= GLANCE_SECONDS:
                lasting.add(visit.screen)
    stream.surroundings[place, side] = found
    return found


class Neighbourhood:
    """What some runs of one routine keep company with."""

    def __init__(self, stream: Stream, runs: list[Run], taken: Taken, sampled: float = 1, size: int = SAMPLE) -> None:
        """`runs` are this share of all, and at most `size` of them are examined."""
        visits = stream.visits
        self.own = {place for run in runs for place in run}
        self.steps = {visits[place].screen for place in self.own}
        self.sampled = sampled * min(1, size / len(runs))
        self.stream, self.taken, self.runs = stream, taken, (runs := sample_of(runs, size))
        self.free = taken.free
        self.values = [frozenset[str]().union(*[visits[place].values for place in run]) for run in runs]
        self.company: dict[int, Company] = defaultdict(Company)
        self.rivals: dict[int, Company] = defaultdict(Company)  # the same, for visits that are taken
        self.openings: dict[int, set[int]] = defaultdict(set)  # by slot, the runs in which anything else falls there
        self.near: set[int] = set()  # the free places that were looked at
        self.is_periodic = is_rare([visits[run[0]].day for run in runs])
        for number, run in enumerate(runs):
            slot, before = BEFORE, run[0] - (run[1] - run[0] if len(run) > 1 else 1)
            for place in run:
                self.company[visits[place].screen].add(number, place, slot, place - before)
                slot, before = visits[place].screen, place
            for other, (slot, distance) in self._near(run).items():
                if (screen := visits[other].screen) in self.steps:
                    continue
                self.openings[slot].add(number)
                if other in taken:
                    self.rivals[screen].add(number, other, slot, distance)
                else:
                    self.company[screen].add(number, other, slot, distance)
                    self.near.add(other)

    def _near(self, run: Run) -> dict[int, tuple[int, int]]:
        """The places that could belong to the run, each with its slot and distance."""
        stream, visits, near = self.stream, self.stream.visits, {}
        for place, side in [(run[0], -1), *[(place, 1) for place in run if place + 1 not in self.own]]:
            slot = visits[place].screen if side > 0 else BEFORE
            for other in beside(stream, place, side):
                if other in self.own:
                    break
                near[other] = (slot, abs(other - place))
        first, last = run[0] - FAR_REACH, run[-1] + FAR_REACH
        records = dict.fromkeys([value for place in run for value in visits[place].ids or visits[place].title_names])
        far = [other for value in records for other in stream.showing(value, first, last)]
        for other in stream.same_day(first, run[0], last) if self.is_periodic else ():
            if visits[other].can_be_step and stream.day_counts[visits[other].screen] <= len(self.runs) / self.sampled:
                far.append(other)
        for other in far:
            slot = BEFORE if other < run[0] else visits[run[-1]].screen
            near.setdefault(other, (slot, max(run[0] - other, other - run[-1], 1)))
        return near

    def share(self, screen: int) -> float:
        return len(self.company[screen].places) / len(self.runs)

    def is_step(self, screen: int) -> bool:
        stream, company, count = self.stream, self.company[screen], len(self.runs)
        found = len(company.places)
        if found < 2 or self._is_other_job(screen):
            return False
        places = {place for some in company.places.values() for place in some}
        # A private chat or a video may be a step, but a few runs in which the person took a break do not show it.
        if stream.visits[min(places)].discard_reason in NEVER_WORK and found < max(2 * SEVERAL, MOST * count):
            return False
        ties = [chance for number in company.places if (chance := self._tie(screen, number))]
        evidence = surprise(len(ties), found, fmean(ties)) if ties else 0
        # Of the many screens that few runs meet, one will share a name with them by luck. It must be in its title.
        if found < (1 - NEARLY_ALL) * count:
            titled = sum(self._tie(screen, number, in_title=True) > 0 for number in company.places)
            return titled >= MOST * found and evidence >= SUGGESTIVE
        if len(ties) >= SOME * found and evidence >= SUGGESTIVE:
            return True
        if count == 2 and stream.screens[screen].is_open_ended and company.distance > 1:
            return False  # one project may well come before both
        in_slot, is_exclusive = len(company.slots[company.slot]), len(places) / self.sampled >= MOST * self.free[screen]
        if not is_exclusive and in_slot < SOME * count:
            return False
        if self._is_dialog(screen, places) or self._is_work_of_its_own(screen):
            return False
        if self.is_periodic and found >= NEARLY_ALL * count:
            if self._is_copied_into(screen):
                return True
            evidence += self._by_days(screen)
        elif company.distance > 2 * REACH:
            return False
        if evidence + self._by_place(screen) >= SUGGESTIVE:
            return True
        # Where the capture holds little else, chance explains anything. A fixed screen of every run is a step still.
        is_constant = found >= max(REACH, NEARLY_ALL * count) and in_slot >= MOST * count and company.distance < 2
        return is_exclusive and is_constant and (screen in stream.records or not stream.screens[screen].is_open_ended)

    def is_shared_step(self, screen: int) -> bool:
        """Whether a step of another routine attends most of these runs and nothing else, so that the two are one."""
        found = self.rivals[screen].places
        is_exclusive = len(set().union(*found.values())) / self.sampled >= NEARLY_ALL * len(self.stream.places[screen])
        is_usual = len(found) >= max(MOST * len(self.runs), min(len(self.runs), SEVERAL))
        return is_exclusive and is_usual and not self._is_other_job(screen)

    def _is_other_job(self, screen: int) -> bool:
        return any((screen, step) in self.stream.separate_jobs for step in self.steps)

    def _by_days(self, screen: int) -> float:
        """For rare work, the evidence in the screen being seen on its days and few others."""
        days = {self.stream.visits[self.runs[number][0]].day for number in self.company[screen].places}
        tries = len({self.stream.visits[run[0]].day for run in self.runs})
        return surprise(len(days), tries, self.stream.day_counts[screen] / len(self.stream.days))

    def _by_place(self, screen: int) -> float:
        """The evidence in where it falls, against what the person does when not at this routine or another."""
        company, free = self.company[screen], self.free
        here = len(set().union(*company.places.values())) / self.sampled
        others = self.stream.step_count - len(self.taken) - sum(free[step] for step in self.steps)
        overall = free[screen] / max(1, others + free[screen] * (screen in self.steps))
        # The rate away from the runs is the fairer, if there is enough to tell. The rule of three bounds a rare one.
        away = (max(0, free[screen] - here) + 3) / (max(0, others - len(self.near) / self.sampled) + 3)
        misses = 1 - min(1, overall, away)
        distances, width = company.slots[company.slot], company.distance
        in_slot = sum(distance <= width for distance in distances.values())
        return max(
            surprise(in_slot, len(distances.keys() | self.openings[company.slot]), 1 - misses**width),
            surprise(len(company.places), len(self.runs), 1 - misses ** (2 * max(width, REACH))),
        )

    def _tie(self, screen: int, number: int, in_title: bool = False) -> float:
        """If the screen shows a value that another step of the run shows, the chance of that; else zero."""
        visits = self.stream.visits
        shown = [hint for place in self.company[screen].places[number] for hint in visits[place].hints]
        others = self.values[number]
        if shown and screen in self.steps:
            rest = [visits[place].values for place in self.runs[number] if visits[place].screen != screen]
            others = frozenset[str]().union(*rest)
        tied = (hint for hint in shown if (hint.is_in_title or not in_title) and not hint.values.isdisjoint(others))
        return min((min(hint.chance, LEAST_CHANCE) if hint.is_id else hint.chance for hint in tied), default=0)

    def _is_copied_into(self, screen: int) -> bool:
        """Whether it is a document with which every run goes to and fro. Two or three runs show no more than that."""
        places = self.company[screen].places.values()
        is_document = self.stream.visits[min(map(min, places))].group in knowledge.load("mining")["document_groups"]
        return is_document and all(sum({p - 1, p + 1} <= self.own for p in some) >= REACH for some in places)

    def _is_dialog(self, screen: int, places: set[int]) -> bool:
        """Whether it is only moments in a window that could be anything. Copying cuts up a step, but not every time."""
        visits = [self.stream.visits[place] for place in places]
        shown = self.stream.screens[screen]
        is_anything = shown.is_open_ended or not words(shown.text) or bool(visits[0].discard_reason)
        glances = sum(visit.weight for visit in visits if visit.seconds < GLANCE_SECONDS and not visit.ids)
        return is_anything and glances >= NEARLY_ALL * sum(visit.weight for visit in visits)

    def _is_work_of_its_own(self, screen: int) -> bool:
        """Whether it is a long stay before or after the runs, which outlasts them, in an app that serves anything."""
        visits = self.stream.visits
        if not self.stream.screens[screen].is_general:
            return False
        stays, rests, has_record = [], [], []
        for number, places in self.company[screen].places.items():
            rest = [place for place in self.runs[number] if visits[place].screen != screen]
            stays.append(run_seconds(visits, places))
            rests.append(run_seconds(visits, rest))
            has_record.append(any(visits[place].ids for place in rest))
        # Writing a report may well outlast gathering its figures, but then it happens every time, and for no record.
        is_loose = self.share(screen) < NEARLY_ALL or fmean(has_record) >= MOST
        is_long = median(stays) > max(self.stream.gap_seconds, median(rests))
        return is_loose and is_long and self._inside_share(screen) < MOST

    def _inside_share(self, screen: int) -> float:
        """Of the runs that it attends, those in which it first comes between other steps."""
        inside = []
        for number, places in self.company[screen].places.items():
            rest = [place for place in self.runs[number] if self.stream.visits[place].screen != screen]
            inside.append(bool(rest) and rest[0] < places[0] < rest[-1])
        return fmean(inside)


def revise_steps(stream: Stream, runs: list[Run], taken: Taken) -> list[Run]:
    """The runs without the screens that fail the test, and with the visits to those that newly pass it."""
    visits, screens = stream.visits, stream.screens
    around = Neighbourhood(stream, runs, taken)
    main = max(sorted(around.steps), key=lambda screen: (not screens[screen].is_open_ended, around.share(screen)))
    shared = set(filter(around.is_shared_step, list(around.rivals)))
    steps = {main, *shared, *filter(around.is_step, list(around.company))}
    if steps == around.steps:
        return runs
    if len(runs) > SAMPLE and not steps <= around.steps:
        around = Neighbourhood(stream, runs, taken, size=len(runs))
    revised = [[place for place in run if visits[place].screen in steps] for run in runs]
    added: set[int] = set()
    for screen in sorted(steps - around.steps):
        for number, places in (around.rivals if screen in shared else around.company)[screen].places.items():
            # Between two runs of a batch, a visit goes to the earlier one unless it shows the later one's values.
            later = around.values[number + 1] - around.values[number] if number + 1 < len(runs) else set()
            mine = {place for place in places if place not in added and later.isdisjoint(visits[place].values)}
            revised[number] = sorted({*revised[number], *mine})
            added |= mine
    return sorted(run for run in revised if run)
