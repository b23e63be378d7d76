"""A process's steps once their evidence has been interpreted, and the questions that advice asks of them."""

from dataclasses import dataclass
from functools import cached_property

from procmine_dagster.advice import lexicon, step_names
from procmine_dagster.advice.model import Evidence, Row
from procmine_dagster.advice.phrases import Phrase, Said
from procmine_dagster.advice.statements import Clause, Statement, recurring, sampled_clauses

GLANCE_SHARE = 0.03  # of a run: a look at the inbox this brief did not start it
PROMPT_SHARE = 0.15  # of the runs: a brief first look is often missed, or merged into the row before
LONG_STEP_MINUTES = 8  # longer than filling in one form takes

MESSAGES = ("email", "chat", "ticket")
DOCUMENTS = ("sheet", "document", "slides", "design")
READING_ACTS = ("read", "collect", "look_up", "research")
WRITING_ACTS = ("enter", "transfer", "calculate")
CREATIVE_ACTS = ("draft", "design", "summarise")


@dataclass(frozen=True)
class Step:
    no: int
    app: str
    group: str
    surface: str
    label: str
    is_on_path: bool
    minutes: float
    share: float  # of a typical run's time
    runs_seen: int
    visits: int
    revisits: int
    act: str
    is_inferred: bool
    title_acts: tuple[str, ...]
    said: Said
    record: str  # the word that its title puts before an ID, such as "Claim"
    has_reference: bool  # its title holds an ID, as the title of an existing record does
    spread: float  # the upper quartile of its time in a run over the lower; 1 if there are too few runs to tell

    @cached_property
    def place(self) -> str:
        return step_names.place(self.label, self.app, self.surface)

    @property
    def is_alarm(self) -> bool:
        """Whether the screen itself announces trouble or asks a question."""
        return self.is_titled("alert") or (self.surface in MESSAGES and "?" in self.label)

    @property
    def is_stateless(self) -> bool:
        """Whether it is a stand-alone form that works something out and saves nothing."""
        last = lexicon.folded_words(self.app)[-1:] or [""]
        return self.surface == "system" and last[0] in lexicon.word_set("stateless_tools")

    @property
    def is_returned_to(self) -> bool:
        return self.revisits >= 0.5 * self.runs_seen

    @property
    def phrase(self) -> Phrase | None:
        return next((phrase for phrase in self.said.phrases if phrase.act == self.act), None)

    def shows(self, *acts: str) -> bool:
        """Whether any of the acts is part of the step, even if another names it."""
        return any(act in acts for act in (self.act, *self.title_acts, *(p.act for p in self.said.phrases)))

    def is_titled(self, cue: str) -> bool:
        return any(cue in lexicon.cues_of(word) for word in lexicon.folded_words(self.label))

    def has_cue(self, name: str) -> bool:
        said = (word for word, share in self.said.word_shares.items() if share >= 0.4)
        return self.is_titled(name) or any(name in lexicon.cues_of(word) for word in said)


@dataclass(frozen=True)
class Reading:
    """What one process's evidence is taken to show."""

    evidence: Evidence
    steps: list[Step]
    runs_per_day: float  # on the days that have any
    distinct_hints: int
    is_foreign: bool  # the person's titles are in another language, so an unknown word is not given an English plural

    @cached_property
    def path(self) -> list[Step]:
        return [step for step in self.steps if step.is_on_path] or self.steps

    @cached_property
    def clauses(self) -> dict[int, list[list[Clause]]]:
        return sampled_clauses(self.evidence)

    @cached_property
    def statements(self) -> dict[int, list[Statement]]:
        return recurring(self.clauses)

    @property
    def is_one_screen(self) -> bool:
        """Whether all that is known of the work is the title of one screen."""
        return len({step.place for step in self.path}) == 1 and not any(step.said.phrases for step in self.path)

    def rows_of(self, step: Step) -> list[Row]:
        return self.evidence.rows_by_step[step.no]

    @property
    def is_regular(self) -> bool:
        """Whether it is a sitting of its own, and not one of several items in a day."""
        return self.runs_per_day < 1.5 and self.evidence.median_minutes >= 5

    @cached_property
    def prompt(self) -> Step | None:
        """The message or alarm that sets a run off."""
        if not self.evidence.is_ordered:
            return None
        first, last = self.path[0], self.path[-1]
        for step in self.steps:
            if step.no > first.no or step.runs_seen < PROMPT_SHARE * self.evidence.runs:
                continue
            is_slight = step.share < GLANCE_SHARE or not step.label or step.has_cue("queue")
            is_read = step.surface in MESSAGES and step.act != "send" and not (self.is_regular and is_slight)
            is_raised = (
                step.surface == "system" and step.act == "read" and any(s.has_cue("alert") for s in (step, last))
            )
            if is_read or step.is_alarm or (is_raised and (last.app == step.app or step.has_cue("alert"))):
                return step
        if last.surface == "email" and first.surface == "system" and last.share >= 0.4 and not self.is_regular:
            return first if not self.share(*WRITING_ACTS, "decide", "check") else None  # it is seen, then passed on
        # In a batch, one row holds the answer to one ticket and the reading of the next.
        is_worked_through = last.surface == "ticket" and last.shows("read") and not self.is_regular
        return last if is_worked_through else next((step for step in self.path[1:2] if _is_a_feed(step)), None)

    def share(self, *acts: str) -> float:
        return sum(step.share for step in self.steps if step.act in acts)


def _is_a_feed(step: Step) -> bool:
    """A list of alerts, which stays open between runs and so may not be the first screen of one."""
    return step.surface == "system" and step.is_alarm and not step.has_reference and step.act in READING_ACTS
