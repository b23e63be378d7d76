"""Find the steps that only copy what a system already holds, and that may not be needed at all."""

from collections.abc import Sequence

from procmine_dagster.advice import english, lexicon, step_names
from procmine_dagster.advice.steps import READING_ACTS, WRITING_ACTS, Reading, Step


def stop_question(step: Step, reading: Reading, everyone: Sequence[Reading]) -> str:
    """What to ask the owner of a step that lists in a sheet what the same run has just entered in a system."""
    is_a_list = step.surface == "sheet" and "…" not in step.label and step.act in WRITING_ACTS
    original = _original(step, reading) if is_a_list and step.is_on_path else None
    if not original or step.shows("check", "decide") or step.has_cue("formula"):
        return ""
    app = step_names.app_name(original.app)
    question = (
        f"Does anyone need {step.place} for something that {app} cannot show? It seems to repeat {original.place}."
    )
    is_consulted = any(
        other.place == step.place and other.act in (*READING_ACTS, "check")
        for process in everyone
        for other in process.steps
    )
    return question + f" Other work looks things up in it, and would have to use {app} instead." * is_consulted


def _original(step: Step, reading: Reading) -> Step | None:
    """The entry that the step repeats: longer than it, and of the same thing unless the sheet is named as a list."""
    is_a_register = any(
        word in lexicon.word_set("registers") for word in map(lexicon.fold, step_names.name_words(step.label))
    )
    for other in reversed(reading.path):
        is_an_entry = other.surface == "system" and other.act in ("enter", "transfer") and not other.is_stateless
        if is_an_entry and other.no < step.no and other.minutes > step.minutes:
            return other if is_a_register or _nouns(step) & _nouns(other) else None
    return None


def _nouns(step: Step) -> set[str]:
    said = (word for phrase in step.said.phrases for word in phrase.noun.split())
    words = {english.singular(lexicon.fold(word)) for word in (*said, *step_names.name_words(step.label))}
    return words - lexicon.word_set("generic") - lexicon.word_set("breaks") - lexicon.word_set("commands")
