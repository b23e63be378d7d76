"""Name a process with a verb and an object, from the words that all its runs share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from procmine_dagster.advice import english, lexicon, screens
from procmine_dagster.advice.model import Category
from procmine_dagster.advice.reading import DOCUMENTS, MESSAGES, READING_ACTS, Reading, Step

MAX_OBJECT_WORDS = 4


def name(reading: Reading, category: Category, main: Step) -> str:
    """Creative work is named after its assisted slice, so that no name promises to automate the writing."""
    if main.act in ("use", *READING_ACTS) and category != "Research & Synthesis":
        verb = "Work in" if main.act == "use" else "Read"
        return f"{verb} {main.place}"
    if category == "Content Generation":
        return f"Gather material for {_document(main)}"
    if category == "Research & Synthesis":
        return f"Gather sources for {_document(main)}"
    if category == "Alert Response":
        return _response_name(reading, main)
    if category == "Review Pipeline":
        return _review_name(reading, main)
    sheets = [step for step in reading.path if step.surface == "sheet" and step.act not in READING_ACTS]
    if main.surface in DOCUMENTS or (sheets and sheets[0].share > main.share and _is_made_anew(sheets[0])):
        document = main if main.surface in DOCUMENTS else sheets[0]
        return f"{'Prepare' if _is_made_anew(document) else 'Update'} {_document(document)}"
    return _entry_name(reading, main)


def distinct_names(names: Sequence[str], readings: Sequence[Reading]) -> list[str]:
    """Tell namesakes apart by a screen that only one of them has, else by cadence, else by a number."""
    result: list[str] = []
    for own, reading in zip(names, readings, strict=True):
        rivals = [other for text, other in zip(names, readings, strict=True) if text == own and other is not reading]
        options = _qualified(own, reading, rivals, len(names))
        result.append(next(text for text in options if text.casefold() not in map(str.casefold, result)))
    return result


def _qualified(own: str, reading: Reading, rivals: list[Reading], count: int) -> Iterator[str]:
    if not rivals:
        yield own
    theirs = {step.place for rival in rivals for step in rival.steps}
    yield from (f"{own}, using {step.place}" for step in reading.path if step.place not in theirs)
    if all(rival.evidence.cadence != reading.evidence.cadence for rival in rivals):
        yield f"{own} ({reading.evidence.cadence})"
    yield own
    yield from (f"{own} (variant {number})" for number in range(2, count + 2))


def _is_made_anew(step: Step) -> bool:
    return "…" in step.label


def _document(step: Step) -> str:
    words = screens.name_words(step.label.partition(": ")[0])
    while words and lexicon.fold(words[-1]) in lexicon.word_set("breaks"):
        words.pop()
    kind = {"sheet": "sheet", "slides": "deck", "document": "document", "design": "design"}.get(step.surface, "")
    if not words or not kind:
        return f"the {kind} in {step.app}" if kind else step.place
    says_its_kind = words[-1].lower() in lexicon.word_set("document_kinds")
    return f"the {' '.join(words)}" + ("" if says_its_kind else f" {kind}")


def _title_noun(step: Step) -> list[str]:
    """The first stretch of a title's words that is neither a command nor a preposition."""
    words: list[str] = []
    for word in screens.name_words(step.label):
        folded = lexicon.fold(word)
        is_command = folded in lexicon.word_set("commands")
        if not (is_command or folded in lexicon.word_set("breaks") or folded in lexicon.word_set("determiners")):
            words.append(word)
        elif words:
            break
    if len(words) > 1 and words[-1].lower() in lexicon.word_set("tools"):
        words.pop()
    return [] if all(word.lower() in lexicon.word_set("generic") for word in words) else words[:MAX_OBJECT_WORDS]


def _things(words: Sequence[str], reading: Reading) -> str:
    """Words as a plural object. Words that may be foreign are quoted as they stand, since their plural is unknown."""
    translated = [lexicon.in_english(word) for word in words]
    if _is_foreign(reading) and any(new == old for new, old in zip(translated, words, strict=True)):
        return f"“{' '.join(words)}”"
    plain = [word if word.isupper() else word.lower() for word in translated]
    if len(plain) == 1:
        plain = [*_modifier(plain[0], reading), *plain]
    return english.plural(" ".join(plain))


def _is_foreign(reading: Reading) -> bool:
    words = [word for step in reading.steps for word in screens.name_words(step.label)]
    return any(
        not word.isascii() or lexicon.in_english(word) != word or lexicon.fold(word) in lexicon.word_set("foreign")
        for word in words
    )


def _modifier(noun: str, reading: Reading) -> list[str]:
    """The word that the process most often puts before a noun, which turns "codes" into "discount codes"."""
    before: Counter[str] = Counter()
    for step in reading.steps:
        title = [word.lower() for word in _title_noun(step)]
        pairs = [*step.said.pairs.items(), *((pair, 1) for pair in pairwise(title))]
        for (first, second), count in pairs:
            is_verb = ((first, "") in lexicon.verb_forms() and not first.endswith("ing")) or first.endswith("ed")
            is_empty = first in lexicon.word_set("generic") or first in lexicon.word_set("commands") or "'" in first
            if english.singular(second) == english.singular(noun) and not is_verb and not is_empty:
                before[first] += count
    return sorted(before, key=lambda word: (-before[word], word))[:1]


def _object(reading: Reading, *steps: Step) -> str:
    """What the process handles, from the first of the steps whose title or summaries name it."""
    for step in steps:
        said = step.phrase.noun.split() if step.phrase and "and" not in step.phrase.noun.split() else []
        if words := _title_noun(step) or said:
            return _things(words, reading)
    return ""


def _entry_name(reading: Reading, main: Step) -> str:
    asked = [english.singular(word.lower()) for word in _title_noun(reading.path[0])]
    for step in reading.path[1:]:  # a request and a later screen that name the same thing show what is being made
        made = [english.singular(word.lower()) for word in _title_noun(step)]
        if reading.path[0].surface in MESSAGES and asked and asked[-1:] == made[-1:] and step.act == "enter":
            main = step
    things = _object(reading, main, *reading.path)
    if main.act == "transfer" and "enter" not in main.title_acts:
        return f"Load {things or 'data'} into {main.app}"
    verb = "Update" if {"edit", "update"} & set(lexicon.folded_words(main.label)) else "Enter"
    if "create" in lexicon.folded_words(main.label) or (main.phrase and main.phrase.verb == "create"):
        verb = "Create"
    if not things:
        return f"{verb} data from {reading.path[0].app} in {main.app}"
    return f"{verb} {things} in {main.app}"


def _review_name(reading: Reading, main: Step) -> str:
    words = _title_noun(main)
    if words and main.act == "check" and lexicon.title_act(lexicon.fold(words[-1])) == "check":
        activity = f"“{' '.join(words)}”" if _is_foreign(reading) else " ".join(words).lower()
        return f"Complete the {activity} in {main.app}"
    subject = reading.path[0] if main.surface in DOCUMENTS and reading.path[0].surface not in MESSAGES else main
    things = _object(reading, subject, *reading.path)
    return f"Review {things or 'items'} in {subject.app}"


def _response_name(reading: Reading, main: Step) -> str:
    first = reading.path[0]
    verb = "Answer" if main.act == "reply" and first.surface != "ticket" else "Handle"
    kind = {"email": "emails", "ticket": "tickets"}.get(first.surface, "messages")
    words = _title_noun(first)
    if not words:
        others = [step.app for step in reading.path if step.app != first.app]
        return f"{verb} {first.app} {kind}" + (f" using {others[0]}" if others else "")
    if first.surface == "chat":
        return f"{verb} {kind} in {first.place}"
    return f"{verb} “{first.label}” {kind}"
