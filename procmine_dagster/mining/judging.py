"""Decide whether runs that look alike are a routine. Only a routine can be advised for automation, so be strict.

A routine needs three things: a screen of its own that ties it to one job, a steady order, and enough repetition.
"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from procmine_dagster import knowledge
from procmine_dagster.mining.routine import Routine, Run, run_seconds, sample_of, tied_ids
from procmine_dagster.mining.stream import Stream, Visit

MOST = 0.6  # the share that counts as most: of a screen's visits, of a path's steps, of runs that carry an ID
ORDERLY = 0.4  # share of runs that must keep the order
ORDERLY_UNANCHORED = 0.6  # the same when no screen has a fixed title or an ID
MAX_LEAK = 0.3
OFTEN = 8  # runs
MIN_SECONDS = 30  # a shorter run is finding one's way, not a task
LONG_SECONDS = 240
MIN_TOTAL_SECONDS = 15 * 60  # in all runs together, unless IDs prove them
WEEK = 5  # days from the first run to the last


@dataclass(frozen=True)
class Evidence:
    """What a set of runs shows. Shares are measured on an even sample."""

    run_count: int  # those that keep the order
    orderly_share: float
    days: list[int]
    span_share: float  # of the capture or of four weeks, from the first run to the last
    seconds: float  # the median run
    step_count: int
    app_count: int
    own_count: int  # usual screens that serve mainly these runs
    has_fixed: bool  # one of them has an ID, or is a system's screen or a document whose name stays
    has_special: bool  # one of them is in an app made for one job
    has_system: bool  # and that app is known to be a business system
    has_topic: bool  # a telling word stays in its titles in two apps
    discard_count: int  # usual screens that are presumed not to be work
    batch_share: float  # runs that another follows at once
    id_share: float  # distinct IDs for each run
    value_share: float  # distinct values of any kind, such as names, for each run
    tied_share: float  # runs with one ID on two screens
    leak_share: Callable[[], float]  # runs whose topic goes on in other apps, as that of one-off work does; costly

    @property
    def is_plausible(self) -> bool:
        """Worth reading the stream again for."""
        is_paperwork = self.own_count >= 3 and self.run_count >= OFTEN and not self.discard_count
        if self.discard_count == self.step_count:
            return False
        return (self.has_fixed or self.has_special or is_paperwork) and self.seconds >= MIN_SECONDS / 2

    @property
    def is_routine(self) -> bool:
        return self.is_plausible and self._is_steady and self._is_repeated

    @property
    def _is_steady(self) -> bool:
        if self.step_count == 1:  # there is no order to go by, only an ID that changes
            return self.has_fixed and self.has_special and self.id_share >= MOST and self.run_count >= OFTEN
        if self._has_ids or (self.has_special and self.id_share >= MOST and self.run_count >= 4 * OFTEN):
            return self.orderly_share >= ORDERLY / 2
        if not self.has_system and self.leak_share() > MAX_LEAK:
            return False  # a topic that is everywhere for a while is a project
        if self.id_share < MOST and not self.has_system:
            if (self.has_topic or not self.has_special) and self.span_share < 0.5:
                return False  # so are documents that come and go
            if not self.has_special and self.step_count == 2 and self.batch_share > 0.5 > self.value_share:
                return False  # so is going back and forth between two of them
            if len(self.days) <= 2 and len(self.days) < self.run_count < 2 * OFTEN:
                return False  # and so are one or two sittings of going round the same windows
        return self.orderly_share >= (ORDERLY if self.has_fixed else ORDERLY_UNANCHORED)

    @property
    def _has_ids(self) -> bool:
        return self.run_count >= 3 and min(self.tied_share, self.id_share) >= MOST

    @property
    def _is_repeated(self) -> bool:
        if self.seconds < MIN_SECONDS:
            return False
        if self._has_ids:
            return True
        if self.run_count * self.seconds < MIN_TOTAL_SECONDS:
            return False
        if self.run_count >= OFTEN:
            return self.app_count > 1 or self.id_share >= MOST or self.seconds >= 4 * MIN_SECONDS
        is_spread = self.days[-1] - self.days[0] >= WEEK or (len(self.days) > 1 and self.step_count >= 3)
        return self.own_count >= 2 and is_spread and (len(self.days) > 2 or self.seconds >= LONG_SECONDS)


def is_orderly(visits: list[Visit], routine: Routine, run: Run) -> bool:
    """It passes most of the usual steps in their order. Revisits are free, and captures miss a step now and then."""
    usual = routine.usual_screens
    screens = [visits[place].screen for place in run]
    if len(usual) > 1 and screens[0] == usual[-1] and routine.apps[usual[-1]] == routine.apps[routine.path[0]]:
        screens[0] = routine.path[0]  # one row holds the end of the run before and the start of this one
        if screens[0] not in usual and usual[-1] not in screens:
            screens.append(usual[-1])
    shown = [screen for screen in dict.fromkeys(screens) if screen in usual]
    ahead = iter(routine.path)
    return len(shown) >= max(min(2, len(usual)), MOST * len(usual)) and all(screen in ahead for screen in shown)


def weigh_evidence(stream: Stream, routine: Routine, runs: list[Run], owned: set[int]) -> Evidence | None:
    """None if not even two runs keep an order."""
    visits, screens, usual = stream.visits, stream.screens, routine.usual_screens
    sample = sample_of(runs, 60)
    orderly = [run for run in sample if is_orderly(visits, routine, run)]
    if not usual or len(orderly) < 2:
        return None
    by_screen: dict[int, list[Visit]] = {screen: [] for screen in routine.screens}
    for visit in (visits[place] for run in sample for place in run):
        by_screen[visit.screen].append(visit)
    own = [by_screen[screen] for screen in usual if screen in owned and by_screen[screen]]
    days = sorted({visits[run[0]].day for run in orderly})
    known = knowledge.load("mining")
    named = {(screens[screen].app, word) for screen in usual for word in stream.telling_words(screens[screen].text)}
    return Evidence(
        run_count=round(len(orderly) * len(runs) / len(sample)),
        orderly_share=len(orderly) / len(sample),
        days=days,
        span_share=(days[-1] - days[0] + 1) / min(visits[-1].day - visits[0].day + 1, 28),
        seconds=median(run_seconds(visits, run) for run in orderly),
        step_count=len(usual),
        app_count=len({screens[screen].app for screen in usual}),
        own_count=len(own),
        has_fixed=any(_is_fixed(stream, found) for found in own),
        has_special=any(
            not screens[found[0].screen].is_general or found[0].group in known["look_up_groups"] for found in own
        ),
        has_system=any(
            not (screens[found[0].screen].is_general or found[0].discard_reason or found[0].group in ("", "Other"))
            for found in own
        ),
        has_topic=len(named) > len({word for _, word in named}),
        discard_count=sum(bool(visit.discard_reason) for screen in usual for visit in by_screen[screen][:1]),
        batch_share=routine.batch_share,
        id_share=len({value for run in sample for place in run for value in visits[place].ids}) / len(sample),
        value_share=len({clue.values for run in sample for p in run for clue in visits[p].clues}) / len(sample),
        tied_share=sum(bool(tied_ids(visits, run)) for run in sample) / len(sample),
        leak_share=lambda: _leak_share(stream, sample),
    )


def _is_fixed(stream: Stream, found: list[Visit]) -> bool:
    """Whether the screen of these visits is the same place each time, rather than any document or message."""
    first, screen = found[0], stream.screens[found[0].screen]
    if first.discard_reason:
        return False
    if sum(bool(visit.ids) for visit in found) >= len(found) / 2:
        return True
    is_document = first.group in knowledge.load("mining")["document_groups"]
    return not screen.has_free_text and (is_document or not screen.is_general)


def _leak_share(stream: Stream, runs: list[Run]) -> float:
    """A single leak may be luck."""
    count = sum(_leaks(stream, run) for run in runs)
    return count / len(runs) if count > 1 else 0


def _leaks(stream: Stream, run: Run) -> bool:
    """Whether another app, just before, after or within the run, shows telling words of its titles."""
    visits = stream.visits
    apps = {visits[place].app for place in run}
    near = [visit for place in run for visit in visits[max(0, place - 2) : place + 3]]
    outside = {stream.titles[visit.rows.start] for visit in near if visit.app not in apps}
    inside = {word for place in run for word in stream.telling_words(stream.titles[visits[place].rows.start])}
    return any(not inside.isdisjoint(stream.telling_words(title)) for title in outside)
