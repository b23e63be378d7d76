"""Look-ups in the word lists of knowledge/verbs.toml and knowledge/surfaces.toml."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from procmine_dagster import knowledge
from procmine_dagster.privacy.lexicon import compiled

WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")


class Verb(NamedTuple):
    base: str  # with its particle, as in "look up"
    act: str
    is_inflected: bool  # a base form may well be a noun, as in "the daily update"


@lru_cache(maxsize=16_384)
def fold(text: str) -> str:
    """Lower case without accents, which is how the lists are spelt."""
    if text.isascii():
        return text.lower()
    return "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))


def folded_words(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(knowledge.load("verbs")["words"][name].split())


class WordList:
    """Words in which a first or last * stands for any letters. It is far cheaper to build than a pattern."""

    def __init__(self, patterns: str) -> None:
        kinds: dict[tuple[bool, bool], list[str]] = defaultdict(list)
        for pattern in patterns.split():
            kinds[pattern.startswith("*"), pattern.endswith("*")].append(pattern.strip("*"))
        self._whole, self._parts = frozenset(kinds[False, False]), kinds[True, True]
        self._starts, self._ends = tuple(kinds[False, True]), tuple(kinds[True, False])

    def __contains__(self, word: str) -> bool:
        is_at_an_end = word in self._whole or word.startswith(self._starts) or word.endswith(self._ends)
        return is_at_an_end or any(part in word for part in self._parts)


word_list = cache(WordList)


@lru_cache(maxsize=16_384)
def cues_of(word: str) -> tuple[str, ...]:
    """The cue lists that hold a folded word."""
    return tuple(name for name, words in knowledge.load("verbs")["cues"].items() if word in word_list(words))


@lru_cache(maxsize=16_384)
def title_act(word: str) -> str:
    """The act that a folded word of a title points to, or nothing."""
    acts = knowledge.load("verbs")["acts"]
    return next((name for name, act in acts.items() if word in word_list(act["titles"])), "")


@lru_cache(maxsize=16_384)
def foreign_act(word: str) -> str:
    """The act that a folded word of a summary in another language shows, or nothing."""
    acts = knowledge.load("foreign_verbs")["acts"]
    return next((act for act, stems in acts.items() if word in word_list(stems)), "")


def is_english(word: str) -> bool:
    """In the dictionary, an acronym, or two words run together, as in "payslip"."""
    known, folded = compiled("english"), fold(word).removesuffix("'s").removesuffix("’s")
    if not word.replace("’", "").isascii() or folded in word_set("foreign"):
        return False
    if word.isupper() or all(part in known for part in folded.split("-")):
        return True
    is_compound = any(folded[:cut] in known and folded[cut:] in known for cut in range(3, len(folded) - 3))
    return is_compound and folded not in compiled("foreign")


def act_wording(act: str, kind: str) -> str:
    return str(knowledge.load("verbs")["acts"][act].get(kind, ""))


@cache
def verb_forms() -> dict[tuple[str, str], Verb]:
    """Every form of every verb, keyed by the form and its particle. Spellings that English lacks do no harm."""
    lists = knowledge.load("verbs")
    irregular = {base: past for past, base in lists["irregular"].items()}
    forms = {}
    for act, entry in lists["acts"].items():
        for listed in entry["verbs"].split():
            stem, _, particle = listed.partition("-")
            if stem in ("cross", "double", "re"):
                stem, particle = listed, ""
            base = f"{stem} {particle}".strip()
            forms[stem, particle] = Verb(base, act, False)
            roots = (stem.removesuffix("e"), stem + stem[-1])
            inflected = [root + ending for root in roots for ending in ("ed", "ing")]
            inflected += [stem[:-1] + "ied", irregular.get(stem, stem + "ed")]
            forms.update({(form, particle): Verb(base, act, True) for form in inflected})
    return forms


@cache
def _english_nouns() -> dict[str, str]:
    return {word: english for english, words in knowledge.load("verbs")["nouns"].items() for word in words.split()}


def in_english(word: str) -> str:
    """A noun in English, if it is listed. A compound such as Auftragserfassung is its first part and a command."""
    folded, nouns = fold(word), _english_nouns()
    if folded in nouns:
        return nouns[folded]
    ends = (end for end in range(len(folded) - 4, 4, -1) if folded[:end] in nouns)
    commands = word_list(knowledge.load("verbs")["words"]["compound_commands"])
    return next((nouns[folded[:end]] for end in ends if folded[end:] in commands), word)


@cache
def _surfaces(table: str) -> dict[str, str]:
    return {word: name for name, words in knowledge.load("surfaces")[table].items() for word in words.split()}


def surface_of_file(name: str) -> str:
    """The surface that a file name's ending shows, or nothing if it is no file name."""
    _, dot, ending = name.rpartition(".")
    return _surfaces("endings").get(ending.lower(), "") if dot else ""


def surface_of_app(app: str, function_group: str, holds_the_request: bool) -> str:
    lists = knowledge.load("surfaces")
    if function_group in lists["mixed_groups"]:
        by_word = _surfaces("app_words")
        return next((by_word[word] for word in reversed(folded_words(app)) if word in by_word), "system")
    if function_group in lists["ticket_groups"] and holds_the_request:
        return "ticket"
    return str(lists["groups"].get(function_group, "system"))
