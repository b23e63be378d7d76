"""Cut a source into passages: the sentences that describe one piece of work."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from procmine_dagster import knowledge
from procmine_dagster.habits.mining.miner import mine
from procmine_dagster.habits.mining.requests import cluster_requests
from procmine_dagster.habits.sources import Event
from procmine_dagster.settings.habits import HabitSettings

QUESTION = re.compile(r"\W{0,3}(?:Q\d*|Question(?: \d+)?|Interviewer)\W{0,2}[:.)]\W*", re.IGNORECASE)
_SPEAKER = re.compile(r"\W{0,3}(?:A\d*|Answer(?: \d+)?|Interviewee|User|Human|Me)\W{0,2}:[*\s]*", re.IGNORECASE)
ASSISTANT = re.compile(r"\W{0,3}(?:Assistant|AI|Claude|ChatGPT)\W{0,2}:", re.IGNORECASE)
_ITEM = re.compile(r"(\s*)(?:([-*•+])|\d{1,3}[.)])\s+(?:\[.\]\s+)?")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])")
_MAX_SENTENCE = 2000


class Sentence(NamedTuple):
    line: int
    text: str
    is_step: bool = False


@dataclass
class Passage:
    sentences: list[Sentence] = field(default_factory=list)
    repeats: list[Sentence] = field(default_factory=list)  # the times that the same work was recorded
    is_shell: bool = False


@cache
def sign(name: str) -> re.Pattern[str]:
    return re.compile(knowledge.load("habit_audit")[name], re.IGNORECASE | re.VERBOSE)


def from_text(lines: Sequence[str], is_interview: bool) -> list[Passage]:
    """Passages that say the same thing three times or more, as in a diary, become one that is seen to repeat."""
    passages = [passage for passage in _split(lines, is_interview) if passage.sentences]
    repeated = set()
    for cluster in cluster_requests([" ".join(s.text for s in passage.sentences) for passage in passages]):
        passages[cluster.members[0]].repeats = [passages[member].sentences[0] for member in cluster.members]
        repeated.update(cluster.members[1:])
    return [passage for number, passage in enumerate(passages) if number not in repeated]


def _split(lines: Sequence[str], is_interview: bool) -> Iterator[Passage]:
    """A heading, a blank line, a bullet or a new statement starts a passage; in an interview only a new task does."""
    passage, is_open, is_skipping = Passage(), False, False
    for number, line in enumerate(lines, 1):
        text, item = line.strip(), _ITEM.match(line)
        if ASSISTANT.match(text) or (is_interview and (QUESTION.match(text) or text.endswith("?"))):
            # What the other party says is never evidence: a question may suggest a frequency that nobody confirms.
            is_skipping = bool(ASSISTANT.match(text))
            if is_skipping or sign("new_task").search(text):
                yield passage
                passage = Passage()
            continue
        speaker = _SPEAKER.match(text)
        is_skipping = is_skipping and not speaker
        if is_skipping or not re.search(r"\w", text):
            continue
        is_heading = text.startswith("#")
        body = (line[item.end() :] if item else text[speaker.end() :] if speaker else text.lstrip("# ")).strip()
        is_step = bool(item and (item[1] or not item[2] or is_open))
        last = passage.sentences[-1] if passage.sentences else None
        is_wrapped = bool(last and last.line == number - 1 and not item and body[:1].islower())
        follows = is_step or is_wrapped or is_interview or (is_open and not item) or sign("continuation").match(body)
        if is_heading or not follows:
            yield passage
            passage = Passage()
        passage.sentences += [Sentence(number, part[:_MAX_SENTENCE], is_step) for part in _SENTENCE_END.split(body)]
        # A line that ends in a colon announces steps. A heading may just as well stand over a list of separate tasks.
        is_open = body.endswith(":") or (is_open and is_step)
    yield passage


def from_events(events: Sequence[Event]) -> list[Passage]:
    """Each habit, then each other request, since a person may say once that they do something every week."""
    passages, used = [], set[int]()
    for habit in mine(events, HabitSettings()):
        runs = [[events[e] for e in occurrence.events] for occurrence in habit.occurrences]
        if not habit.is_scheduled and all(event.text for event in runs[0]):
            steps = [Sentence(event.line, event.text, len(runs[0]) > 1) for event in runs[0]]
            passages.append(Passage(steps, [Sentence(run[0].line, run[0].text) for run in runs], bool(habit.template)))
            used.update(e for occurrence in habit.occurrences for e in occurrence.events)
    for position, event in enumerate(events):
        if event.kind == "request" and position not in used:
            parts = _SENTENCE_END.split(event.text.partition("\n\n")[0])
            passages.append(Passage([Sentence(event.line, part) for part in parts]))
    return passages
