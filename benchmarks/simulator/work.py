"""Plays out one person's days as a stream of windows, each knowing the run it belongs to."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from random import Random
from zoneinfo import ZoneInfo

from benchmarks.simulator.trades import Process, Trade
from benchmarks.simulator.wording import Facts, Wording

WORKING_DAYS, WEEKS, MONTHS = 220, 48, 12

RATED_HOURS = 4  # the screen time in a day at which a trade does its `per_day` runs
DAY_OFF = 0.06
SHORT_DAY = 0.10
SHORT_DAY_SHARE = 0.5
REVISIT = 0.15  # a run goes back to one of its steps
PEEK = 0.07  # at chat or mail, after any window of a run
SUSPEND = 0.06
OVERNIGHT = 0.25  # of the suspended runs
WEEKLY_LOAD_SPREAD = 0.15
RUN_SPREAD, STEP_SPREAD = 0.25, 0.45


@dataclass(slots=True)
class Window:
    app: str  # a key of the trade's apps
    page: str
    seconds: float
    action: str
    subject: str
    facts: Facts
    process: str = ""
    case: str = ""
    start: float = 0  # Unix seconds


Block = list[Window]


class Worker:
    """One person. `density` makes work that many times quicker and daily volumes that many times larger."""

    def __init__(self, trade: Trade, wording: Wording, random: Random, hours: float, density: float) -> None:
        self.trade, self.wording, self.random, self.hours, self.density = trade, wording, random, hours, density
        self.pace = {process.name: random.uniform(0.8, 1.25) / density for process in trade.processes}
        self.volume = {
            process.name: 1 if process.exact else random.uniform(0.75, 1.25) * density * hours / RATED_HOURS
            for process in trade.processes
        }
        self.runs = 0
        self.calendar: Facts = {}
        self.projects = [self._new_project() for _ in range(3)]

    def yearly_hours(self, process: Process) -> float:
        """The expected hours in a year of this person's work, of which any capture is only a sample."""
        means = [step.seconds * step.chance for step in process.steps]
        seconds = (sum(means) + REVISIT * sum(means) / len(means) / 2) * self.pace[process.name]
        day_share = 1 if process.exact else 1 - SHORT_DAY * (1 - SHORT_DAY_SHARE)
        daily_runs = process.per_day * self.volume[process.name] * day_share
        runs = {"weekly": WEEKS, "monthly": MONTHS}.get(process.cadence, daily_runs * WORKING_DAYS)
        return runs * seconds / 3600

    def work(self, first: date, weekdays: int) -> list[Window]:
        """All the windows of that many weekdays, some of which are taken off."""
        span = [day for n in range(weekdays * 7 // 5 + 7) if (day := first + timedelta(n)).weekday() < 5][:weekdays]
        windows: list[Window] = []
        due: list[Process] = []
        unfinished: list[Block] = []
        load = 1.0
        for day in span:
            if day.weekday() == 0:
                load = self._around(1, WEEKLY_LOAD_SPREAD)
            due += [process for process in self.trade.processes if _is_due(process, day)]
            if day not in (span[0], span[-1]) and self.random.random() < DAY_OFF:
                continue
            self.calendar = {"date": day.isoformat(), "week": f"{day.isocalendar().week}", "month": f"{day:%Y-%m}"}
            share = SHORT_DAY_SHARE if self.random.random() < SHORT_DAY else 1
            blocks = [self._run(process) for process in due] + self._batches(share * load)
            blocks += self._other_work(self.hours * share * 3600 - sum(w.seconds for block in blocks for w in block))
            self.random.shuffle(blocks)
            blocks, unfinished = self._suspend([self._triage(), *unfinished, *blocks], overnight=day != span[-1])
            windows += self._timed(blocks, day)
            due = []
        return windows

    def _around(self, mean: float, spread: float) -> float:
        return mean * self.random.lognormvariate(-(spread**2) / 2, spread)

    def _poisson(self, mean: float) -> int:
        count = 0
        while (mean := mean - self.random.expovariate(1)) > 0:
            count += 1
        return count

    def _batches(self, load: float) -> list[Block]:
        blocks = []
        for process in self.trade.processes:
            mean = process.per_day * self.volume[process.name] * load
            left = int(process.per_day) if process.exact else self._poisson(mean)
            while left:
                size = min(left, self.random.randint(1, process.batch))
                blocks.append([window for _ in range(size) for window in self._run(process)])
                left -= size
        return blocks

    def _run(self, process: Process) -> Block:
        random = self.random
        self.runs += 1
        facts = self.wording.facts(process.id) | self.calendar
        pace = self._around(self.pace[process.name], RUN_SPREAD)
        steps = [
            Window(step.app, self.wording.fill(step.page, facts), step.seconds, step.action, step.subject, facts)
            if random.random() < step.chance
            else None
            for step in process.steps
        ]
        again = random.randrange(len(steps))
        if (earlier := steps[again]) and random.random() < REVISIT:
            steps.insert(again + 2, replace(earlier, seconds=earlier.seconds / 2))
        block: Block = []
        previous = None
        for step in filter(None, steps):
            step.process, step.case = process.name, f"run-{self.runs}"
            step.seconds = self._around(step.seconds * pace, STEP_SPREAD)
            for window in self._with_glances(step, previous):
                block.append(window)
                if random.random() < PEEK:
                    block.append(self._aside(random.choice(("chat", "chat", "inbox", "inbox", "personal")), 25))
            previous = step
        return block

    def _with_glances(self, step: Window, source: Window | None) -> Block:
        """Typing and comparing go back and forth to the window before. The step's time is only shared out."""
        if not source or step.action not in ("enter", "compare", "copy", "write"):
            return [step]
        glances = min(5, self._poisson(step.seconds * self.density / 150))
        if not glances:
            return [step]
        own, glance = 0.8 * step.seconds / (glances + 1), 0.2 * step.seconds / glances
        return [
            replace(source, seconds=glance) if n % 2 else replace(step, seconds=own) for n in range(2 * glances + 1)
        ]

    def _aside(self, kind: str, seconds: float, facts: Facts | None = None) -> Window:
        """A window of work that belongs to no process, from the language's `other` table."""
        app, page, action, subject = self.random.choice(self.trade.language["other"][kind])
        facts = facts or self.wording.facts() | {"topic": self.random.choice(self.trade.language["themes"])}
        seconds = self._around(seconds / self.density, 0.7)
        return Window(app, self.wording.fill(page, facts), seconds, action, subject, facts)

    def _triage(self) -> Block:
        kinds = self.random.choices(("inbox", "message", "chat"), (3, 4, 1), k=self.random.randint(3, 10))
        return [self._aside(kind, 35) for kind in ("inbox", *kinds)]

    def _new_project(self) -> Block:
        """The few windows that one piece of knowledge work keeps coming back to."""
        facts = self.wording.facts() | {"topic": self.wording.new_topic()}
        return [self._aside("project", 100, facts) for _ in range(self.random.randint(3, 6))]

    def _knowledge_work(self) -> Block:
        """Mostly one project, interleaved with another. A project lasts for a few sittings, then ends for good."""
        main, side = self.random.sample(range(len(self.projects)), 2)
        block = []
        for _ in range(self.random.randint(5, 22)):
            luck = self.random.random()
            window = self.random.choice(self.projects[side if luck < 0.12 else main])
            block.append(replace(window, seconds=self._around(100 / self.density, 0.9)))
            if luck > 0.88:
                block.append(self._aside(self.random.choice(("chat", "inbox")), 25))
        if self.random.random() < 0.55:
            self.projects[main] = self._new_project()
        return block

    def _other_work(self, seconds: float) -> list[Block]:
        random = self.random
        blocks = [[self._aside("standing_meeting", 600)]] if random.random() < 0.6 else []
        blocks.append(self._knowledge_work())
        while sum(window.seconds for block in blocks for window in block) < seconds:
            kind = random.choices(("project", "triage", "meeting", "leisure", "chores"), (5, 3, 1, 2, 1))[0]
            if kind == "project":
                blocks.append(self._knowledge_work())
            elif kind == "triage":
                blocks.append(self._triage())
            elif kind == "meeting":
                blocks.append([self._aside(kind, 1300)])
            else:
                blocks.append([self._aside(kind, 70) for _ in range(random.randint(1, 4))])
        return blocks

    def _suspend(self, blocks: list[Block], overnight: bool) -> tuple[list[Block], list[Block]]:
        """Break off the last run of some blocks, to be finished after other work or on the next day."""
        today, tomorrow = [], []
        waiting: list[tuple[int, Block]] = []
        for at, block in enumerate(blocks):
            case = next((window.case for window in reversed(block) if window.case), "")
            own = [n for n, window in enumerate(block) if case and window.case == case]
            runs = len({window.case for window in block} - {""})
            if len(own) > 2 and self.random.random() < SUSPEND * runs:
                cut = self.random.choice(own[1:])
                block, rest = block[:cut], block[cut:]
                if overnight and self.random.random() < OVERNIGHT:
                    tomorrow.append(rest)
                else:
                    waiting.append((at + self.random.randint(1, 3), rest))
            today += [block, *(rest for when, rest in waiting if when == at)]
        return today + [rest for when, rest in waiting if when >= len(blocks)], tomorrow

    def _timed(self, blocks: list[Block], day: date) -> list[Window]:
        random = self.random
        clock = datetime.combine(day, time(8), ZoneInfo(self.trade.timezone)).timestamp() + random.uniform(0, 3600)
        lunch = len(blocks) // 2
        blocks.insert(lunch, [self._aside("lock", 200)])
        for at, block in enumerate(blocks):
            for window in block:
                window.start = clock
                clock += window.seconds + (random.expovariate(1 / 30) if random.random() < 0.05 else 0) / self.density
            away = random.choices((0, 40, 500), (5, 4, 1))[0] / self.density
            clock += 2400 if at == lunch else away * random.uniform(0.3, 1.7)
        return [window for block in blocks for window in block]


def _is_due(process: Process, day: date) -> bool:
    if process.cadence == "weekly":
        return day.weekday() == process.weekday
    next_weekday = day + timedelta(3 if day.weekday() == 4 else 1)
    return process.cadence == "monthly" and next_weekday.month != day.month
