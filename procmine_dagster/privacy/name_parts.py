"""Judge whether neighbouring words make one name, from the word lists alone."""

import re
from enum import IntEnum

from procmine_dagster.privacy.lexicon import Word, compiled, is_common_given, is_word, listed
from procmine_dagster.privacy.tokens import Tokens

_LONGEST_NAME = 5
_PINYIN = re.compile(r"(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])[aeiou]{1,3}(?:ng?)?){2}")


class Belief(IntEnum):
    """How good the case for a name is."""

    NONE = 0
    DOUBTFUL = 1  # goes to review, unless the rest of the capture settles it
    LIKELY = 2  # a name, unless the rest of the capture shows otherwise
    SURE = 3
    COMPANY = 4


def is_usual_surname(word: Word) -> bool:
    return word.is_surname and word.key not in listed("rarely_surname") and not word.is_thing


def is_usual_given(word: Word) -> bool:
    return word.is_given and not word.is_thing and word.key not in listed("rarely_given")


def is_product(word: Word) -> bool:
    return word.key in listed("things")


def _is_pinyin(word: Word) -> bool:
    """Two syllables of romanised Chinese, which is how most given names in it are built."""
    return len(word.key) > 4 and not is_word(word.key) and not word.is_thing and bool(_PINYIN.fullmatch(word.key))


def _capitalised_pair(first: Word, second: Word) -> Belief:
    if any(one.key in listed("surnames") and _is_pinyin(other) for one, other in ((first, second), (second, first))):
        return Belief.LIKELY
    if first.is_sure_given:
        if second.is_surname or is_usual_given(second):
            return Belief.SURE
        if second.is_unknown:
            return Belief.SURE if is_common_given(first.key) else Belief.LIKELY
        if second.is_weakly_ordinary or second.is_thing:
            return Belief.LIKELY if is_common_given(first.key) and not is_product(second) else Belief.NONE
        return Belief.NONE
    if first.is_given:
        if second.is_listed:
            return Belief.LIKELY if first.is_thing else Belief.SURE
        if second.is_unknown:
            return Belief.LIKELY if is_usual_given(first) or first.key == "jan" else Belief.DOUBTFUL
        if first.is_thing:
            return Belief.NONE
        if second.is_weakly_ordinary and is_usual_given(first) and not is_word(second.key):
            return Belief.LIKELY
        is_name = is_usual_surname(second) or (is_usual_given(first) and is_usual_given(second))
        return Belief.LIKELY if is_name or (is_usual_given(first) and second.key in listed("colours")) else Belief.NONE
    if first.is_ordinary:
        if is_usual_surname(first) and second.is_weakly_ordinary and not is_word(second.key):
            return Belief.DOUBTFUL if len(first.key) > 2 else Belief.NONE
        is_abbreviation = first.is_upper and not second.is_upper and len(first.key) <= 3
        is_name = is_usual_surname(first) and is_usual_given(second)
        return (Belief.DOUBTFUL if is_abbreviation else Belief.LIKELY) if is_name else Belief.NONE
    if second.is_listed or (first.is_surname and (is_usual_given(second) or second.key == "jan")):
        return Belief.LIKELY
    is_possible = second.is_unknown or is_usual_surname(second)
    is_possible = is_possible or (second.is_weakly_ordinary and (first.is_listed or not is_word(second.key)))
    return Belief.DOUBTFUL if is_possible else Belief.NONE


def _lower_case_pair(first: Word, second: Word, gap: str) -> Belief:
    """Without capitals the lists must carry the case alone."""
    if min(len(first.key), len(second.key)) < 3 or (len(first.key + second.key) < 7 and not first.is_caseless):
        return Belief.NONE
    if (first.is_given and second.is_listed and second.is_surname) or (first.is_listed and second.is_sure_given):
        return Belief.LIKELY if first.is_listed or gap != " " or first.key == "jan" else Belief.NONE
    is_odd = second.is_weakly_ordinary and not first.is_caseless and (gap != " " or not is_word(second.key))
    if first.is_sure_given and (first.is_caseless or is_common_given(first.key) or len(first.key) > 4):
        return Belief.LIKELY if not second.is_ordinary or is_usual_surname(second) or is_odd else Belief.NONE
    return Belief.LIKELY if first.is_listed and second.key == "jan" and gap != " " else Belief.NONE


def _is_second_syllable(tokens: Tokens, index: int) -> bool:
    """The end of a romanised Korean or Chinese given name, such as Min-seo."""
    if tokens.gap(index) != "-" or tokens.words[index].is_capitalised or not tokens.words[index - 1].is_capitalised:
        return False
    word = tokens.words[index]
    is_english = word.key in compiled("english")
    is_short = max(len(word.key), len(tokens.words[index - 1].key)) <= 5
    return is_short and not word.is_thing and (word.is_given or word.key == "young" or not is_english)


def _is_three_syllable_name(tokens: Tokens, index: int) -> bool:
    """A Chinese name as Malaysia writes it, surname first, in which any syllable may be an English word."""
    words = tokens.words[index : index + 3]
    return (
        words[0].key in listed("surnames")
        and tokens.gap(index + 1) == tokens.gap(index + 2) == " "
        and all(word.is_capitalised and len(word.key) <= 5 for word in words)
        and not all(word.key in compiled("english") or word.key in listed("words") for word in words[1:])
        and not tokens.is_company(index, index + 1)
    )


def pair(tokens: Tokens, index: int) -> tuple[Belief, int]:
    """The case for a word and the next being one name, and that next word."""
    first = tokens.words[index]
    following = tokens.next_part(index)
    if following is None:
        if tokens.gap(index + 1) not in (", ", ",", ",+") or not first.is_capitalised:
            return Belief.NONE, index
        second = tokens.words[index + 1]  # surname first
        is_surname = is_usual_surname(first) or not first.is_ordinary
        is_given = second.is_sure_given or (second.is_given and not first.is_ordinary and not first.is_unknown)
        starts_own_name = first.is_given and tokens.next_part(index + 1) is not None
        is_name = is_surname and is_given and second.is_capitalised and not starts_own_name
        return Belief.LIKELY if is_name else Belief.NONE, index + 1
    second = tokens.words[following]
    if first.is_capitalised and second.is_capitalised:
        belief = _capitalised_pair(first, second)
        if _is_three_syllable_name(tokens, index):
            return max(belief, Belief.LIKELY), index + 2
        if (
            first.is_surname
            and first.key not in listed("rarely_surname")
            and _is_second_syllable(tokens, following + 1)
        ):
            belief = max(belief, Belief.LIKELY)
        elif following > index + 1 and first.is_sure_given and tokens.words[following - 1].is_particle:
            belief = Belief.SURE
        elif second.is_upper and second.is_unknown and not first.is_upper and not first.is_given:
            belief = Belief.NONE
        return belief, following
    if first.is_capitalised and tokens.gap(following) == " " and not second.is_listed:
        return Belief.NONE, index
    return _lower_case_pair(first, second, tokens.gap(following)), following


def extend(tokens: Tokens, first: int, last: int) -> int:
    """The last word of a name that is known to reach at least this far."""
    for _ in range(_LONGEST_NAME - 2):
        following = tokens.next_part(last)
        if following is None:
            break
        word = tokens.words[following]
        if _is_second_syllable(tokens, following):
            last = following
            continue
        if word.is_capitalised != tokens.words[last].is_capitalised or tokens.gap(following) == ".":
            break
        is_part = word.is_listed or (word.is_capitalised and (is_usual_surname(word) or is_usual_given(word)))
        needs_surname = last == first or tokens.words[last].is_sure_given or following > last + 1
        is_unknown_part = word.is_unknown or (word.is_weakly_ordinary and needs_surname)
        is_unknown_part = is_unknown_part and word.is_capitalised and word.is_upper == tokens.words[last].is_upper
        if not (is_part or is_unknown_part) or (last > first and word.key in listed("trades")):
            break
        last = following
    return last
