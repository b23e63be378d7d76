"""What a language model may say about a process, and the checks that hold it to the evidence."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from procmine_dagster.advice import lexicon
from procmine_dagster.advice.model import Category, Profile
from procmine_dagster.cleaning import known_app_names
from procmine_dagster.privacy import Redactor

_TERM = re.compile(r"[\w…]+(?:[.&/-][\w…]+)*")
_QUOTED = re.compile(r"[“\"]([^”\"]*)[”\"]")
_NOT_PROSE = re.compile(r"[\x00-\x1f\x7f<>`|*#%$€£¥@{}\[\]\\⟦⟧]|://")


class Answer(BaseModel):
    """Words only. No field can hold a count, a time, an amount, or whether a step is automatable."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str = Field(min_length=3, max_length=70)
    what_it_is: str = Field(min_length=10, max_length=220)
    category: Category
    step_actions: dict[int, Annotated[str, Field(min_length=3, max_length=110)]]

    @property
    def actions(self) -> list[str]:
        return [action for _, action in sorted(self.step_actions.items())]


def objection(answer: Answer, profile: Profile, apps: Iterable[str], redactor: Redactor) -> str:
    """Why the answer cannot be used, or nothing. The reason never repeats the answer's words.

    Names are held to what is constant across runs, not to the sample summaries, which mention single customers.
    """
    if sorted(answer.step_actions) != list(range(1, len(profile.steps) + 1)):
        return "it did not give one action for each step"
    texts = [answer.name, answer.what_it_is, *answer.actions]
    if any(redactor.scan(text) for text in texts):
        return "it failed the privacy scan"
    facts = [*apps, *(f"{step.place} {step.action}" for step in profile.steps)]
    for text in texts:
        if reason := _ungrounded(text, facts):
            return reason
    if len(set(answer.actions)) < len({step.action for step in profile.steps}):
        return "it gave different steps the same action"
    if not all(_opens_with_verb(text) for text in (answer.name, *answer.actions)):
        return "a name or action was not a verb and an object"
    return ""


def _ungrounded(text: str, facts: list[str]) -> str:
    known = lexicon.fold(" ".join(facts))
    terms = set(_TERM.findall(known)) | set(lexicon.WORD.findall(known))
    if any(lexicon.fold(mark) not in known for mark in _NOT_PROSE.findall(text)):
        return "it held markup, a link or an amount"
    if any(lexicon.fold(quoted).strip(".,") not in known for quoted in _QUOTED.findall(text)):
        return "it quoted text that is not constant across runs"
    apps = {lexicon.fold(name) for name in known_app_names()}
    for position, term in enumerate(_TERM.findall(text)):
        folded = lexicon.fold(term)
        if any(char.isnumeric() for char in term) and (folded not in terms or term.isdigit()):
            return "it supplied a number"
        if set(_TERM.findall(folded)) <= terms:
            continue
        if set(folded.split("-")) & lexicon.word_set("quantities"):
            return "it supplied a number"
        is_name = not term[0 if position else 1 :].islower() and len(term) > 1
        if is_name or "." in term or (folded in apps and not _is_verb(folded)):
            return "it named an app, file or party that is not in the evidence"
    return ""


def _is_verb(word: str) -> bool:
    return (word, "") in lexicon.verb_forms() or word in lexicon.word_set("other_verbs")


def _opens_with_verb(text: str) -> bool:
    words = lexicon.folded_words(text)
    return len(words) > 1 and _is_verb(words[0])
