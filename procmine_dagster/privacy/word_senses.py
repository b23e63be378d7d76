"""What one word of an outgoing text is, taken by itself."""

import re
from enum import Enum, auto
from functools import lru_cache

from procmine_dagster.privacy import vocabulary
from procmine_dagster.privacy.lexicon import compiled, is_common_given, listed, look_up
from procmine_dagster.privacy.spelling import name_odds
from procmine_dagster.privacy.text import fold

# Log odds from spelling, below which a long word in no list, and one derived from listed words, pass for foreign.
_WORD_LIKE_ODDS, _NAME_LIKE_ODDS = -2.5, 2.0
_LONGEST_ABBREVIATION = 5
_PLURAL_ABBREVIATION = re.compile("[A-Z]{2,5}s")


class Sense(Enum):
    ENGLISH = auto()  # or an abbreviation, a brand or a place
    FOREIGN = auto()  # a word of another language, by a list or by its make-up
    EITHER = auto()  # a word that is, or is rare enough to be, somebody's name too
    NAME = auto()
    UNKNOWN = auto()


@lru_cache(maxsize=50_000)
def sense_of(written: str) -> Sense:
    """The project's own lists come first, then the compiled ones, then the word's make-up and spelling."""
    written = written[:-1] if _PLURAL_ABBREVIATION.fullmatch(written) else written
    key = fold(written)
    if key not in compiled("english") and len(key) > 5 and (american := _americanised(key)) in compiled("english"):
        return Sense.EITHER if vocabulary.is_name(key) else sense_of(american)
    if len(key) == 1 or key in listed("words") or key in listed("legal_forms"):
        return Sense.ENGLISH
    if written.isupper() and len(key) <= _LONGEST_ABBREVIATION and not (len(key) > 3 and is_familiar(key)):
        return Sense.EITHER if vocabulary.is_name(key) else Sense.ENGLISH
    if key in listed("given") and key not in listed("given_or_word"):
        return Sense.NAME
    is_name = vocabulary.is_name(key) or is_word_and_given(key)
    if any(key in listed(name) for name in ("things", "places", "trades")) or key in compiled("english"):
        return Sense.EITHER if is_name or vocabulary.is_in("rare_english", key) else Sense.ENGLISH
    if len(key) <= 3:
        return Sense.EITHER if is_name or (written.istitle() and not vocabulary.is_attested(key)) else Sense.ENGLISH
    if is_name:
        is_listed = key in compiled("surnames") or is_common_given(key) or vocabulary.is_in("common_surnames", key)
        is_word = key in compiled("foreign") or (key in compiled("things") and not is_familiar(key))
        return Sense.EITHER if is_word or (vocabulary.is_attested(key) and not is_listed) else Sense.NAME
    if key in compiled("things") or vocabulary.is_in("places", key) or vocabulary.is_english_compound(key):
        return Sense.ENGLISH
    return Sense.FOREIGN if vocabulary.is_attested(key) else _guessed_sense(key)


def is_familiar(key: str) -> bool:
    """A name that many people have."""
    is_surname = vocabulary.is_in("frequent_surnames", key) or key in listed("surnames")
    return is_surname or is_common_given(key) or is_word_and_given(key)


def is_surely_word(key: str) -> bool:
    """Whether a foreign word is too long, or ends too typically, to be a name that no list has."""
    if vocabulary.is_name(key) or len(key) < 8:
        return False
    is_compound = len(key) > 9 and name_odds(key) < 0 and vocabulary.is_compound(key)
    return vocabulary.is_attested(key) or is_compound or key.endswith(tuple(listed("word_endings")))


def is_word_and_given(key: str) -> bool:
    """Such as Sue, Mark and April."""
    return key in listed("given_or_word") or key in listed("seldom_given") or key in listed("rarely_given")


def _americanised(key: str) -> str:
    """The English list spells as America does."""
    for british, american in (("is(?=e|ing|ation)", "iz"), ("ys(?=e|ing)", "yz"), ("our", "or"), ("ll(?=e|ing)", "l")):
        key = re.sub(f"(?<=...){british}", american, key)
    return key


def _guessed_sense(key: str) -> Sense:
    if look_up(key).is_listed or _holds_name(key):
        return Sense.NAME
    if re.fullmatch("[b-df-hj-np-tv-xz]{,5}", key):  # as in mstr and tmpl
        return Sense.ENGLISH
    is_word_like = len(key) > 7 and name_odds(key) < _WORD_LIKE_ODDS
    is_derived = name_odds(key) < _NAME_LIKE_ODDS and (vocabulary.is_compound(key) or vocabulary.is_inflected(key))
    return Sense.FOREIGN if is_word_like or is_derived else Sense.UNKNOWN


def _holds_name(key: str) -> bool:
    """As user names are made: jsmith, peterb, johnsmith."""
    is_plural = key.endswith("s") and vocabulary.is_plain(key[:-1])
    if not is_plural and any(len(rest) > 3 and is_familiar(rest) for rest in (key[1:], key[:-1])):
        return True
    if key[1:] in listed("surnames") or (
        len(key) > 5 and vocabulary.is_name(key[1:]) and not vocabulary.is_attested(key[1:])
    ):
        return True
    return any(is_common_given(key[:cut]) and vocabulary.is_name(key[cut:]) for cut in range(3, len(key) - 3))
