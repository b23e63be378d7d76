"""What is known about a single word: whether it is a given name, a surname, an ordinary word, or several of these."""

import gzip
import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from procmine_dagster import knowledge
from procmine_dagster.privacy.text import WORD, fold

_SHORTEST_COMPOUND = 9


@cache
def listed(name: str) -> frozenset[str]:
    """One list of privacy_words.toml."""
    return frozenset(fold(knowledge.load("privacy_words")[name]).split())


@cache
def _compiled() -> dict[str, frozenset[str]]:
    packed = files(knowledge).joinpath("privacy_lexicon.json.gz").read_bytes()
    return {part: frozenset(words.split()) for part, words in json.loads(gzip.decompress(packed)).items()}


def compiled(name: str) -> frozenset[str]:
    """One list of the compiled lexicon."""
    return _compiled()[name]


@dataclass(frozen=True)
class Cue:
    """Phrases that give away what stands beside them."""

    pattern: str  # matches any of them as whole words, in any letter case
    keys: frozenset[str]  # a text without one of these words has none of the phrases, which is quick to rule out


@cache
def cue(name: str) -> Cue:
    """One list of privacy_cues.toml."""
    phrases = [phrase.strip() for phrase in knowledge.load("privacy_cues")[name].split(",")]
    choices = "|".join(re.escape(phrase) for phrase in sorted(phrases, key=len, reverse=True))
    keys = frozenset(max(WORD.findall(phrase), key=len, default="") for phrase in phrases)
    return Cue(rf"(?<![^\W_])(?i:{choices})(?:(?![^\W\d_])|(?<=[:/]))", keys)


def endings(name: str) -> tuple[str, ...]:
    """A list of privacy_cues.toml whose entries end a word."""
    return tuple(sorted(cue(name).keys))


@dataclass(frozen=True, slots=True)
class Word:
    """A word as it is written, with what the lists say of it."""

    key: str
    is_capitalised: bool
    is_upper: bool
    is_caseless: bool
    is_given: bool
    is_surname: bool
    is_ordinary: bool
    is_sure_given: bool  # a given name and nothing else
    is_listed: bool  # a name of either kind and nothing else
    is_unknown: bool
    is_initial: bool
    is_particle: bool


@lru_cache(maxsize=200_000)
def look_up(written: str) -> Word:
    """Classify a word. The project's own lists overrule the compiled ones."""
    key = fold(written)
    given, surname, ordinary = _senses(key)
    is_upper = written.isupper()
    is_capitalised = written[0].isupper()
    if len(key) <= 2 or (is_upper and len(key) <= 4 and not (surname or key in compiled("common_given"))):
        # Nearly every short string is a name somewhere, and an abbreviation everywhere else.
        given, ordinary = given and not is_upper, True
    return Word(
        key=key,
        is_capitalised=is_capitalised,
        is_upper=is_upper,
        is_caseless=not is_capitalised and not written[0].islower(),
        is_given=given,
        is_surname=surname,
        is_ordinary=ordinary,
        is_sure_given=given and not ordinary,
        is_listed=(given or surname) and not ordinary,
        is_unknown=not (given or surname or ordinary),
        is_initial=len(key) == 1 and is_upper,
        is_particle=key in listed("particles"),
    )


def is_common_given(key: str) -> bool:
    """Whether a given name is familiar enough to be recognised with no capital and no surname."""
    return key in compiled("common_given") or key in listed("given")


def _senses(key: str) -> tuple[bool, bool, bool]:
    """Whether a word is a given name, a surname and an ordinary word."""
    surname = key in compiled("surnames") or key in listed("surnames")
    if key in listed("given_or_word") or key in listed("rarely_given") or key in listed("places"):
        return True, surname, True
    if key in listed("words"):
        return False, False, True
    if key in listed("things"):
        return False, surname, True
    if key in listed("given"):
        return True, surname, False
    if key in compiled("words"):
        return False, surname, True
    given = key in compiled("given")
    if given or surname:
        return given, surname, False
    return _guessed_senses(key)


@cache
def _endings(name: str) -> tuple[str, ...]:
    return tuple(sorted(listed(name)))


def _guessed_senses(key: str) -> tuple[bool, bool, bool]:
    """The senses of a word in no list, from its shape: a declined name, a surname's ending, or a compound."""
    if len(key) < 5:
        return False, False, False
    for rule in _endings("case_endings"):
        ending, replaced = rule.split(":")
        if key.endswith(ending):
            stem = key.removesuffix(ending) + replaced
            given, surname = stem in compiled("given"), stem in compiled("surnames")
            if (given or surname) and stem not in compiled("words") and stem not in listed("words"):
                return given, surname, False
    if key.endswith(_endings("surname_endings")) or re.fullmatch("mc.+|[а-я]{3,}[ое]ва?", key):
        return False, True, False
    words = compiled("words")
    is_compound = _SHORTEST_COMPOUND <= len(key) <= 40 and any(
        key[cut:] in words and (key[:cut] in words or key[: cut - 1] in words) for cut in range(5, len(key) - 3)
    )
    return False, False, is_compound or key.endswith(_endings("word_endings"))
