"""Whether a word is ordinary, from longer lists and slower tests than every row of a capture could afford."""

import re
from functools import lru_cache

from procmine_dagster.privacy.lexicon import compiled, is_word, listed
from procmine_dagster.privacy.spelling import name_odds
from procmine_dagster.privacy.word_lists import word_lists

SHORTEST_PART = 4  # of a compound; nearly any three letters are a word in some language
SHORTEST_STEM = 5
LONGEST_WORD = 48
_PREFIX = re.compile("^(?:un|re|de|pre|non|sub|multi|auto|inter|over|under)")
_ENDING = re.compile("(?:s|(?:up|out|off|over|down)s?|able)$")


def is_in(name: str, key: str) -> bool:
    """Whether one list of the vocabulary has a folded word."""
    return key in word_lists("privacy_vocabulary.json.gz")[name]


def is_name(key: str) -> bool:
    """Whether any list has a folded word as somebody's name, however rare."""
    return is_in("names", key) or key in listed("given") or key in listed("surnames")


def is_attested(key: str) -> bool:
    """Whether any list has a folded word as an ordinary one."""
    return is_word(key) or is_in("words", key) or key in listed("trades")


def is_plain(key: str) -> bool:
    """An ordinary word that is seldom anything else."""
    if key in listed("words") or key in listed("rarely_surname"):
        return True
    return is_attested(key) and not (is_name(key) and (is_in("capitalised", key) or key not in compiled("english")))


@lru_cache(maxsize=50_000)
def is_compound(key: str) -> bool:
    """Whether a word is made of ordinary ones, as Zahlungsvorschlagsliste is. Winterbottom is too, but of two names."""
    for cut in range(SHORTEST_PART, min(len(key), LONGEST_WORD) - SHORTEST_PART + 1):
        heads, tail = {key[:cut], key[:cut].removesuffix("s"), key[:cut].removesuffix("n")}, key[cut:LONGEST_WORD]
        for head in (head for head in heads if len(head) >= SHORTEST_PART and is_attested(head)):
            is_long = len(key) > 10 and name_odds(key) < 0
            parts = [is_plain(head), is_plain(tail)]
            if (is_attested(tail) and (all(parts) or (len(key) > 9 and any(parts)) or is_long)) or is_compound(tail):
                return True
    return False


def is_inflected(key: str) -> bool:
    """Whether a word differs from a plain one only in its last letters, or ends as only ordinary words do."""
    if key.endswith(tuple(listed("word_endings"))):
        return True
    stems = [key[:-size] for size in (1, 2, 3) if len(key) - size >= SHORTEST_STEM]
    endings = ("", *("aeiouy" if key.isascii() else "аеиоуыья"))
    return any(is_plain(stem + ending) and not is_name(stem + ending) for stem in stems for ending in endings)


def is_english_compound(key: str) -> bool:
    """Whether a word is two everyday English ones, as picklist is, or one with a prefix or ending, as mockups is."""

    def is_everyday(part: str) -> bool:
        return (part in compiled("english") or part in listed("words")) and is_plain(part) and not is_rare(part)

    if any(
        len(stem) > 3 and stem != key and is_everyday(stem) for stem in (_PREFIX.sub("", key), _ENDING.sub("", key))
    ):
        return True
    cuts = range(3, min(len(key), LONGEST_WORD) - 2) if len(key) > 6 else ()
    return any(is_everyday(key[:cut]) and is_everyday(key[cut:]) for cut in cuts)


def is_rare(key: str) -> bool:
    """Whether a word is too seldom met in English to be its likeliest reading there."""
    return not (key in compiled("english") or key in listed("words")) or is_in("rare_english", key)
