"""What is known about a single word: whether it is a given name, a surname, an ordinary word, or several of these."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from procmine_dagster import knowledge
from procmine_dagster.privacy.spelling import name_odds
from procmine_dagster.privacy.text import WORD, fold
from procmine_dagster.privacy.word_lists import WordList, word_lists

# Log odds from spelling, beyond which a word that no list has is taken for a likely name, or for an ordinary word.
_NAME_LIKE, _WORD_LIKE = 0.5, -1.7
_NAME_DESPITE_PARTS = 1.2  # Tuckwell is made of two words
_CAMEL_CASE = re.compile(r"(?!Ma?c[A-Z]|(?:De|Di|Du|La|Le|Van|Fitz)[A-Z]).*[a-z][A-Z]")


@cache
def listed(name: str) -> frozenset[str]:
    """One list of privacy_words.toml. `words` takes in those of other languages."""
    own = frozenset(fold(knowledge.load("privacy_words")[name]).split())
    return own | listed("foreign_words") if name == "words" else own


@cache
def compiled(name: str) -> WordList:
    """One list of the compiled lexicon."""
    return word_lists("privacy_lexicon.json.gz")[name]


@dataclass(frozen=True)
class Cue:
    """Phrases that give away what stands beside them."""

    pattern: str  # matches any of them as whole words, in any letter case
    keys: frozenset[str]  # a text without one of these words has none of the phrases, which is quick to rule out
    words: frozenset[str]


@cache
def cue(name: str) -> Cue:
    """One list of privacy_cues.toml."""
    phrases = [phrase.strip() for phrase in knowledge.load("privacy_cues")[name].split(",")]
    choices = "|".join(re.escape(phrase) for phrase in sorted(phrases, key=len, reverse=True))
    keys = frozenset(max(WORD.findall(phrase), key=len, default="") for phrase in phrases)
    return Cue(
        rf"(?<![^\W_])(?i:{choices})(?:(?![^\W\d_])|(?<=[:/]))", keys, frozenset(WORD.findall(" ".join(phrases)))
    )


@cache
def _cue_words() -> frozenset[str]:
    names = ("titles", "people", "parties", "addressing", "deeds", "trade_papers")
    return frozenset(fold(word) for name in names for word in cue(name).words)


def is_cue_word(key: str) -> bool:
    """Whether a folded word is part of a phrase that goes before or after a name."""
    return key in _cue_words()


def endings(name: str) -> tuple[str, ...]:
    """A list of privacy_cues.toml whose entries end a word."""
    return tuple(sorted(cue(name).keys))


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """A word as it is written, with what the lists say of it."""

    key: str
    is_capitalised: bool
    is_upper: bool
    is_caseless: bool
    is_given: bool
    is_surname: bool
    is_ordinary: bool  # has some use other than as a person's name, if only as a brand or a place
    is_thing: bool  # a brand or a place
    is_weakly_ordinary: (
        bool  # rarely, by its shape or in another language: after a given name it is a surname all the same
    )
    is_sure_given: bool  # a given name and nothing else
    is_listed: bool  # a name of either kind and nothing else
    is_unknown: bool
    is_name_like: bool  # listed, or unknown and spelt like a name
    is_initial: bool
    is_particle: bool


class _Senses(NamedTuple):
    given: bool = False
    surname: bool = False
    ordinary: bool = False
    thing: bool = False
    weakly: bool = False
    name_like: bool = False


@lru_cache(maxsize=200_000)
def look_up(written: str) -> Word:
    """Classify a word. The project's own lists overrule the compiled ones."""
    key = fold(written)
    given, surname, ordinary, thing, weakly, name_like = _senses(key, is_accented=not written.isascii())
    is_upper = written.isupper()
    is_capitalised = written[0].isupper()
    is_abbreviation = is_upper and (len(key) <= 3 or (len(key) == 4 and not surname and not is_common_given(key)))
    if len(key) <= 2 or is_abbreviation or _CAMEL_CASE.match(written):
        # Nearly every short string is a name somewhere, and an abbreviation everywhere else.
        given = given and (written.istitle() or written.islower() or is_common_given(key) or key == "jan")
        ordinary, weakly = True, False
    return Word(
        key=key,
        is_capitalised=is_capitalised,
        is_upper=is_upper,
        is_caseless=not is_capitalised and not written[0].islower(),
        is_given=given,
        is_surname=surname,
        is_ordinary=ordinary,
        is_thing=thing,
        is_weakly_ordinary=weakly,
        is_sure_given=given and not ordinary,
        is_listed=(given or surname) and not ordinary,
        is_unknown=not (given or surname or ordinary),
        is_name_like=(given or surname or name_like) and not ordinary,
        is_initial=len(key) == 1 and is_upper,
        is_particle=key in listed("particles"),
    )


def is_common_given(key: str) -> bool:
    """Whether a given name is familiar enough to be recognised with no capital and no surname."""
    return key in compiled("common_given") or key in listed("given")


def is_word(key: str) -> bool:
    """Whether some list has a folded word as an ordinary one."""
    return key in compiled("english") or key in compiled("foreign") or key in listed("words")


def _is_declined_given(key: str) -> bool:
    """Aleny and Aleně, from Alena."""
    return key.endswith(("y", "e")) and is_common_given(f"{key[:-1]}a")


def _senses(key: str, is_accented: bool) -> _Senses:
    given = key in compiled("given")
    surname = key in compiled("surnames") or key in listed("surnames")
    if key in listed("given_or_word") or key in listed("rarely_given") or key in listed("places"):
        return _Senses(True, surname, ordinary=True)
    if key in listed("words") or key in listed("legal_forms"):
        return _Senses(ordinary=True)
    if key in listed("things"):
        return _Senses(given, surname, ordinary=True, thing=True)
    if key in listed("given"):
        return _Senses(True, surname)
    if key in listed("trades"):
        return _Senses(False, surname, ordinary=True)
    if is_accented and key in compiled("english") and _is_declined_given(key):
        return _Senses(given=True)  # Věry, which only loses its accent to become an English word
    if key in compiled("english"):
        return _Senses(False, surname, ordinary=True, weakly=is_accented or key in compiled("rare_english"))
    if key in compiled("things") and key not in listed("surnames"):
        return _Senses(given, surname, ordinary=True, thing=True)
    if key in compiled("foreign") or key in listed("place_prefixes"):
        return _Senses(False, surname, ordinary=True, weakly=True)
    return _Senses(given, surname) if given or surname else _guessed_senses(key)


@cache
def _endings(name: str) -> tuple[str, ...]:
    return tuple(sorted(listed(name)))


def _guessed_senses(key: str) -> _Senses:
    """The senses of a word in no list, from its shape: a declined name, a surname's ending, or a word's other form."""
    if not 4 <= len(key) <= 40:
        return _Senses()
    odds = name_odds(key)
    if len(key) == 4:
        return _Senses(name_like=odds > _NAME_LIKE)
    for rule in _endings("case_endings"):
        ending, replaced = rule.split(":")
        if key.endswith(ending):
            stem = key.removesuffix(ending) + replaced
            given, surname = stem in compiled("given"), stem in compiled("surnames")
            if (given or surname) and not is_word(stem):
                return _Senses(given, surname)
    if _is_declined_given(key):
        return _Senses(given=True)
    if key.endswith(_endings("surname_endings")) or re.fullmatch("mc.+|[а-я]{3,}[ое]ва?", key):
        return _Senses(surname=True)
    if odds > _NAME_DESPITE_PARTS:
        return _Senses(name_like=True)
    looks_ordinary = (
        odds < _WORD_LIKE
        or key.endswith(_endings("word_endings"))
        or any(is_word(key[:cut]) for cut in range(max(6, len(key) - 3), len(key)))
        or any(is_word(key[cut:]) and (is_word(key[:cut]) or is_word(key[: cut - 1])) for cut in range(5, len(key) - 4))
        or re.fullmatch(r"(?:pe[mnr]|ke|ber|men)\w{4,}an", key) is not None  # Malay nouns and verbs
    )
    return _Senses(ordinary=looks_ordinary, weakly=looks_ordinary, name_like=odds > _NAME_LIKE)
