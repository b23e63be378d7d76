"""Name a process with a verb and an object, from the words that all its runs share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from procmine_dagster.advice import english, lexicon, step_names
from procmine_dagster.advice.category import JUDGMENT_CATEGORIES
from procmine_dagster.advice.model import Category
from procmine_dagster.advice.steps import DOCUMENTS, MESSAGES, READING_ACTS, WRITING_ACTS, Reading, Step
from procmine_dagster.privacy import UNNAMED

MAX_OBJECT_WORDS = 4
_ENTRY_VERBS = {word: word.title() for word in ("create", "schedule", "assign", "refund", "update")} | {
    "edit": "Update"
}


def name(reading: Reading, category: Category, main: Step) -> str:
    """The name of creative work says that it is only assisted, so that no name promises to automate the writing."""
    if not reading.evidence.is_ordered and main.surface in DOCUMENTS:
        return f"Prepare {_document(main)}" + " (AI-assist only)" * (category in JUDGMENT_CATEGORIES)
    if not reading.evidence.is_ordered and main.app == UNNAMED:
        return "Unnamed recurring activity"
    if not reading.evidence.is_ordered:
        is_read = main.surface == "pdf" and not step_names.name_words(main.label)
        return f"Read documents in {step_names.app_name(main.app)}" if is_read else _own_words(main)
    if main.act in ("use", *READING_ACTS) or (main.surface == "system" and (reading.is_one_screen or main.is_inferred)):
        return _own_words(main)
    if category in JUDGMENT_CATEGORIES:
        verb = "Compile" if category == "Research & Synthesis" else "Design" if main.act == "design" else "Draft"
        return f"{verb} {_document(main)} (AI-assist only)"
    if category == "Alert Response":
        return _response_name(reading, main)
    if category == "Review Pipeline":
        return _review_name(reading, main)
    if main.surface == "sheet" and main.phrase and main.act == "enter" and not _is_made_anew(main):
        head = english.singular(main.phrase.noun.rpartition(" ")[2])
        if [head] == [english.singular(word.lower()) for word in _title_noun(main)[-1:]] and not _is_a_kind(head):
            where = main.place.removesuffix(f" in {main.app}")  # the sheet is a list of the things themselves
            return f"{english.upper_first(main.phrase.verb)} {_things([head], reading) or 'items'} in {where}"
    sheets = [step for step in reading.path if step.surface == "sheet"]
    sheets = [step for step in sheets if step.act not in READING_ACTS or main.surface in MESSAGES]
    is_sheet_work = sheets and (main.surface in MESSAGES or (sheets[0].share > main.share and _is_made_anew(sheets[0])))
    if sheets and main.surface == "system" and main.no > sheets[0].no and category == "Data Shuttle" and is_sheet_work:
        return f"Load {_document(sheets[0])} into {step_names.app_name(main.app)}"
    if main.surface in DOCUMENTS or is_sheet_work:
        document = main if main.surface in DOCUMENTS else sheets[0]
        return f"{'Prepare' if _is_made_anew(document) else 'Update'} {_document(document)}"
    return _entry_name(reading, main)


def _own_words(step: Step) -> str:
    """Where no verb is known, none is made up. A title that opens with one is a name already."""
    words = lexicon.folded_words(step.label)
    is_verb = words and ((words[0], "") in lexicon.verb_forms() or words[0] in lexicon.word_set("other_verbs"))
    if is_verb and len(words) > 1 and step.surface == "system":
        return f"{english.upper_first(step.label)} in {step_names.app_name(step.app)}"
    return f"Work {'on' if step.label else 'in'} {step.place}"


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
    for step in (step for step in reading.path if step.place not in theirs):
        app = f" in {step_names.app_name(step.app)}"
        yield f"{own}, using {step.place.removesuffix(app) if own.endswith(app) else step.place}"
    if all(rival.evidence.cadence != reading.evidence.cadence for rival in rivals):
        yield f"{own} ({reading.evidence.cadence})"
    yield own
    yield from (f"{own} (variant {number})" for number in range(2, count + 2))


def _is_made_anew(step: Step) -> bool:
    return "…" in step.label


def _is_a_kind(word: str) -> bool:
    return word.lower() in lexicon.word_set("document_kinds")


def _document(step: Step) -> str:
    words = step_names.name_words(step.label.partition(": ")[0])
    while words and step_names.is_loose_end(words[-1], follows_a_word=True):
        words.pop()
    kind = {"sheet": "sheet", "slides": "deck", "document": "document", "design": "design"}.get(step.surface, "")
    if not kind:
        return step.place
    if not words:
        said = step.phrase.noun if step.phrase else ""
        unnamed = "a sheet" if kind == "sheet" else english.plural(kind)
        return f"{f'the {said}' if said else unnamed} in {step_names.app_name(step.app)}"
    if len(words) > MAX_OBJECT_WORDS:
        return f"“{' '.join(words[: MAX_OBJECT_WORDS + 2])}{' …' * (len(words) > MAX_OBJECT_WORDS + 2)}”"
    return f"the {' '.join(words)}" + ("" if _is_a_kind(words[-1]) else f" {kind}")


def _title_noun(step: Step) -> list[str]:
    """The first stretch of a title's words that is neither a command nor a preposition."""
    words: list[str] = []
    if set(step.title_acts) == {"look_up"} and step.act in WRITING_ACTS:  # the next form was merged into this screen
        return words
    for word in step_names.name_words(step.label):
        folded = lexicon.fold(word)
        if words and folded.endswith("ed") and len(folded) > 5:  # "Score exceeded" has become a sentence
            break
        is_command = folded in lexicon.word_set("commands") or folded == lexicon.fold(step.app)
        if not (is_command or folded in lexicon.word_set("breaks") or folded in lexicon.word_set("determiners")):
            words.append(word)
        elif words:
            break
    if len(words) > 1 and words[-1].lower() in lexicon.word_set("tools") | {"details"}:
        words.pop()
    says_nothing = lexicon.word_set("generic") | lexicon.word_set("verdicts")
    return [] if all(word.lower() in says_nothing for word in words) else words[:MAX_OBJECT_WORDS]


def _things(words: Sequence[str], reading: Reading) -> str:
    """Words as a plural English object, or nothing if they may be foreign and none can be translated."""
    if not words:
        return ""
    apps = {step.app.lower() for step in reading.steps}
    words = [word for word in words if word.lower() not in apps] or words
    if _may_be_foreign(words, reading):
        return next((english.plural(new) for word in words if (new := lexicon.in_english(word)) != word), "")
    plain = [word if word.isupper() else word.lower() for word in words]
    if len(plain) == 1:
        plain = [*_modifier(plain[0], reading), *plain]
    return english.plural(" ".join(plain))


def _may_be_foreign(words: Sequence[str], reading: Reading) -> bool:
    """By their own spelling, by the rest of their title, or by the person's other titles."""
    said = {word for step in reading.steps for phrase in step.said.phrases for word in phrase.noun.split()}
    titles = [title for step in reading.steps if set(words) <= set(title := step_names.name_words(step.label))]
    if all(word.lower() in said for word in words):
        return False
    own = set(chain(words, *titles))
    return not all(map(lexicon.is_english, own)) or (reading.is_foreign and len(own) < 2)


def _modifier(noun: str, reading: Reading) -> list[str]:
    """The word that the process most often puts before a noun, which turns "codes" into "discount codes"."""
    before: Counter[str] = Counter()
    # What is searched for is another one, such as a "known issue".
    sought = {p.noun.split()[0] for s in reading.steps for p in s.said.phrases if p.act == "look_up" and p.noun}
    for step in reading.steps:
        title = [word.lower() for word in _title_noun(step)]
        pairs = [*step.said.pairs.items(), *((pair, 1) for pair in pairwise(title))]
        for (first, second), count in pairs:
            is_verb = ((first, "") in lexicon.verb_forms() and not first.endswith("ing")) or first.endswith("ed")
            is_empty = first in lexicon.word_set("generic") or first in lexicon.word_set("commands") or "'" in first
            if english.singular(second) == english.singular(noun) and not (is_verb or is_empty or first in sought):
                before[first] += count
    return sorted(before, key=lambda word: (-before[word], word))[:1]


def _object(reading: Reading, *steps: Step) -> str:
    """What the process handles, from the first of the steps whose title or summaries name it."""
    for step in steps:
        said = step.phrase.noun.split() if step.phrase and "and" not in step.phrase.noun.split() else []
        for words in (_title_noun(step) if step.surface != "chat" else [], said):
            if words and (things := _things(words, reading)):
                return things
    return ""


def _record(reading: Reading) -> str:
    """The kind of record that the run's titles name, else the noun that the summaries of several steps share."""
    for step in sorted(reading.path, key=lambda step: -step.share):
        if step.record and (things := _things([step.record], reading)):
            return things
    nouns = Counter(
        noun
        for step in reading.path
        for noun in dict.fromkeys(english.singular(p.noun.rpartition(" ")[2]) for p in step.said.phrases if p.noun)
        if noun not in lexicon.word_set("generic") and noun not in ("email", "reply", "link")
    )
    return next((_things([noun], reading) for noun, count in nouns.most_common(1) if count > 1), "")


def objects(step: Step) -> list[str]:
    """The last word of each name that the title and the summaries have for what a step reads or writes."""
    names = [_title_noun(step), *(phrase.noun.split() for phrase in step.said.phrases if phrase.act == step.act)]
    heads = [lexicon.fold(words[-1]) for words in (*names, step.record.split()) if words]
    return sorted({english.singular(word) for head in heads for word in (head, lexicon.in_english(head))})


def handled(reading: Reading, main: Step) -> str:
    """What the runs are about, as a plural noun, or nothing."""
    return (main.surface == "system" and _things(_title_noun(main), reading)) or _record(reading)


def _entry_name(reading: Reading, main: Step) -> str:
    first = reading.path[0]
    asked = [english.singular(word.lower()) for word in _title_noun(first)]
    for step in reading.path[1:]:  # a request and a later screen that name the same thing show what is being made
        made = [english.singular(word.lower()) for word in _title_noun(step)]
        if first.surface in MESSAGES and asked and asked[-1:] == made[-1:] and step.act == "enter":
            return f"Create {_things(_title_noun(first), reading) or step.place}"
    if set(lexicon.folded_words(main.label)[-1:]) & lexicon.word_set("containers"):
        return f"Update {main.place}"
    app = step_names.app_name(main.app)
    things = _object(reading, main) or _record(reading)
    if main.surface in MESSAGES:
        return f"Send {main.place}"
    if not things and _title_noun(main):
        return f"Fill in {main.place}"
    things = things or _object(reading, *reading.path)
    if "transfer" in main.title_acts:
        return f"Load {things or 'data'} into {app}"
    words = {*lexicon.folded_words(main.label), "create" if main.phrase and main.phrase.verb == "create" else ""}
    verb = next((verb for word, verb in _ENTRY_VERBS.items() if word in words), "Enter")
    if not things:
        return f"{verb} data in {app}" + f" from {first.place}" * (first.app != main.app and bool(first.label))
    return f"{verb} {things} in {app}"


def _review_name(reading: Reading, main: Step) -> str:
    """What is reviewed is what the run opens with; the last screen names only the verdict."""
    words = _title_noun(main)
    if (
        words
        and main.act == "check"
        and not words[-1].endswith("ed")
        and lexicon.title_act(lexicon.fold(words[-1])) == "check"
    ):
        if main.surface in DOCUMENTS:
            return f"Complete {_document(main)}"
        activity = (
            f"“{' '.join(words)}”"
            if _may_be_foreign(words, replace(reading, is_foreign=False))
            else f"the {' '.join(words).lower()}"
        )
        return f"Complete {activity} in {step_names.app_name(main.app)}"
    first = reading.path[0]
    where = first if main.surface in DOCUMENTS and first.surface not in MESSAGES else main
    subjects = [step for step in reading.path if step.surface not in DOCUMENTS and step.act != "look_up"]
    vague = [step for step in subjects if step.is_alarm or (step.phrase and step.phrase.noun == "request")]
    things = _object(reading, *(step for step in subjects if step not in vague), main)
    return (
        f"Review {things} in {step_names.app_name(where.app)}"
        if things
        else f"Review items in {_busiest(reading).place}"
    )


def _busiest(reading: Reading) -> Step:
    """The named screen that takes most time."""
    return max(reading.path, key=lambda step: (bool(step_names.name_words(step.label)), step.share))


def _response_name(reading: Reading, main: Step) -> str:
    first = reading.prompt or reading.path[0]
    if first.surface not in MESSAGES:
        return f"Respond to {first.place}"
    is_a_question = "?" in first.label or (main.act == "reply" and first.surface != "ticket" and not first.is_alarm)
    verb = "Answer" if is_a_question else "Handle"
    kind = {"email": "emails", "ticket": "tickets"}.get(first.surface, "messages")
    if first.surface == "chat":
        return f"{verb} {kind} in {first.place}"
    titled = [step for step in reading.path if step.surface == first.surface and step.act != "send"]
    titled = [step for step in (first, *titled) if _title_noun(step)]
    if subject := next((step.label for step in titled if lexicon.title_act(lexicon.fold(step.label)) != "reply"), ""):
        return f"{verb} “{subject}” {kind}"
    work = sorted((step for step in reading.path if step.surface not in MESSAGES), key=lambda step: -step.share)
    if things := _object(reading, *(step for step in work if step.surface == "system")) or _record(reading):
        return f"{verb} {kind} about {things}"
    return f"{verb} {kind} that lead to {work[0].place}" if work else f"{verb} {kind} in {first.app}"
