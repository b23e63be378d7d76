"""Judge whether neighbouring words make one name, from the word lists alone."""

import re
from enum import IntEnum
from functools import lru_cache

from procmine_dagster.privacy.lexicon import Word, compiled, is_common_given, is_cue_word, is_word, listed
from procmine_dagster.privacy.spelling import name_odds
from procmine_dagster.privacy.tokens import Tokens, is_trade

_LONGEST_NAME = 5
_UNLIKE_ONE_NAME, _UNLIKE_TWO_NAMES = -2.5, -4.5  # log odds from spelling
_STRAY_PART = 1.0
_PATRONYMIC = re.compile(r"(?i) (?:a/[lp]|[sd]/o|binti|bte|ibn) ")  # son of, daughter of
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


def may_be_given(word: Word) -> bool:
    """True also of a word such as Rusty, which is a given name only beside a surname."""
    return (
        is_usual_given(word)
        or word.key in listed("seldom_given")
        or (word.key in compiled("seldom_given") and not _is_office_word(word))
    )


def may_be_surname(word: Word) -> bool:
    """True also of a word such as Farthing, which is a surname only beside a given name."""
    return is_usual_surname(word) or (word.key in compiled("seldom_surnames") and not _is_office_word(word))


@lru_cache(maxsize=200_000)
def _is_office_word(word: Word) -> bool:
    lists = ("words", "trades", "rarely_surname", "rarely_given", "things", "personal_activities", "place_prefixes")
    return any(word.key in listed(name) for name in lists)


def _is_guessed_word(word: Word) -> bool:
    """Taken for an ordinary word by its shape alone."""
    return word.is_weakly_ordinary and not is_word(word.key)


def _are_strangers(first: Word, second: Word) -> bool:
    """Whether no list has either as a word, and their spelling together leaves room for a name from far away."""
    if any(word.is_ordinary and not _is_guessed_word(word) for word in (first, second)):
        return False
    odds = [0.0 if word.is_listed else name_odds(word.key) for word in (first, second)]
    return sum(odds) > (_UNLIKE_ONE_NAME if first.is_listed or second.is_listed else _UNLIKE_TWO_NAMES)


def _is_pinyin(word: Word) -> bool:
    """Two syllables of romanised Chinese, which is how most given names in it are built."""
    return len(word.key) > 4 and not is_word(word.key) and not word.is_thing and bool(_PINYIN.fullmatch(word.key))


def _after_sure_given(first: Word, second: Word) -> Belief:
    is_common = is_common_given(first.key)
    if (second.is_surname and not _is_office_word(second)) or is_usual_given(second):
        return Belief.SURE
    if second.is_surname or may_be_surname(second):
        return Belief.LIKELY
    if second.is_unknown:
        return Belief.SURE if is_common else Belief.LIKELY
    if second.is_weakly_ordinary:
        return Belief.LIKELY if is_common else Belief.DOUBTFUL
    return Belief.LIKELY if second.is_thing and is_common and not is_product(second) else Belief.NONE


def _after_given_or_word(first: Word, second: Word) -> Belief:
    is_usual = is_usual_given(first)
    if second.is_listed:
        return Belief.LIKELY if first.is_thing else Belief.SURE
    if second.is_unknown:
        return Belief.LIKELY if is_usual or first.key == "jan" else Belief.DOUBTFUL
    if first.is_thing:
        is_possible = is_common_given(first.key) and is_usual_surname(second) and not _is_office_word(second)
        return Belief.DOUBTFUL if is_possible else Belief.NONE
    if is_usual_surname(second):
        return Belief.LIKELY
    if not is_usual:
        return Belief.NONE
    if is_usual_given(second) or second.key in listed("colours") or _is_guessed_word(second):
        return Belief.LIKELY
    is_possible = may_be_surname(second) or second.key in listed("surnames_after_given")
    return Belief.DOUBTFUL if is_possible and first.key not in listed("places") else Belief.NONE


def _after_word(first: Word, second: Word) -> Belief:
    if may_be_given(first) and not first.is_upper:
        if second.is_name_like:
            return Belief.LIKELY if second.is_surname else Belief.DOUBTFUL
        if is_usual_surname(second) and not _is_office_word(second):
            return Belief.DOUBTFUL
    if is_usual_surname(first) and _is_guessed_word(second):
        return Belief.DOUBTFUL if len(first.key) > 2 and name_odds(second.key) > _UNLIKE_ONE_NAME else Belief.NONE
    if is_usual_surname(first) and is_usual_given(second):
        is_abbreviation = first.is_upper and not second.is_upper and len(first.key) <= 3
        return Belief.DOUBTFUL if is_abbreviation else Belief.LIKELY
    return Belief.DOUBTFUL if second.is_sure_given and may_be_surname(first) else Belief.NONE


def _after_surname_or_unknown(first: Word, second: Word) -> Belief:
    if second.is_listed or (first.is_surname and (is_usual_given(second) or second.key == "jan")):
        return Belief.LIKELY
    is_odd = second.is_unknown or _is_guessed_word(second) or (first.is_listed and second.is_weakly_ordinary)
    if first.is_name_like:
        is_possible = is_odd or may_be_surname(second) or is_usual_given(second)
    else:
        is_possible = second.is_name_like or is_usual_surname(second)
    return Belief.DOUBTFUL if is_possible else Belief.NONE


def _capitalised_pair(first: Word, second: Word) -> Belief:
    if any(one.key in listed("surnames") and _is_pinyin(other) for one, other in ((first, second), (second, first))):
        return Belief.LIKELY
    if is_trade(second) and not (second.is_surname and first.is_given):
        return Belief.NONE
    if first.is_given:
        belief = _after_sure_given(first, second) if first.is_sure_given else _after_given_or_word(first, second)
    else:
        belief = _after_word(first, second) if first.is_ordinary else _after_surname_or_unknown(first, second)
    return Belief.DOUBTFUL if not belief and _are_strangers(first, second) else belief


def _fills_field(tokens: Tokens, index: int, following: int) -> bool:
    """Whether a possible given name and surname are a whole run of capitalised words, as in "Reg Bolt - Pay"."""
    first, second = tokens.words[index], tokens.words[following]
    if tokens.continues(index) or tokens.continues(following + 1) or first.is_upper != second.is_upper:
        return False
    if may_be_given(first) and first.key not in listed("places"):
        is_odd = second.is_unknown or _is_guessed_word(second)
        return may_be_surname(second) or second.is_name_like or (is_odd and first.is_weakly_ordinary)
    is_rare = first.is_weakly_ordinary and first.key not in compiled("english") and name_odds(first.key) > 0
    return is_rare and second.is_name_like and not _is_office_word(first)


def _lower_case_pair(first: Word, second: Word, gap: str) -> Belief:
    """Without capitals the lists must carry the case alone. A gap other than a space, as in a file name, helps."""
    if min(len(first.key), len(second.key)) < 3 or (len(first.key + second.key) < 7 and not first.is_caseless):
        return Belief.NONE
    is_tied = gap != " "
    if (first.is_given and second.is_listed and second.is_surname) or (first.is_listed and second.is_sure_given):
        if first.is_listed or is_tied or first.key == "jan":
            return Belief.LIKELY
        return Belief.DOUBTFUL if is_usual_given(first) else Belief.NONE
    if first.is_sure_given and (first.is_caseless or is_common_given(first.key) or len(first.key) > 4):
        is_odd = second.is_weakly_ordinary and not first.is_caseless and (is_tied or not is_word(second.key))
        return Belief.LIKELY if not second.is_ordinary or may_be_surname(second) or is_odd else Belief.NONE
    if not is_tied:
        is_surname = second.is_listed and second.is_surname
        is_possible = is_surname and (first.is_name_like or (first.is_weakly_ordinary and may_be_given(first)))
        return Belief.DOUBTFUL if is_possible else Belief.NONE
    if first.is_listed and second.key == "jan":
        return Belief.LIKELY
    if second.is_sure_given:
        is_possible = may_be_surname(first) or _are_strangers(first, second) or _is_guessed_word(first)
    elif first.is_listed:
        is_possible = second.is_name_like or (first.is_surname and is_usual_given(second))
    else:
        is_possible = (is_usual_given(first) and second.is_name_like) or (first.is_name_like and second.is_listed)
    return Belief.DOUBTFUL if is_possible else Belief.NONE


def _is_second_syllable(tokens: Tokens, index: int) -> bool:
    """The end of a romanised Korean or Chinese given name, such as Min-seo."""
    if tokens.gap(index) != "-" or tokens.words[index].is_capitalised or not tokens.words[index - 1].is_capitalised:
        return False
    word = tokens.words[index]
    is_english = word.key in compiled("english")
    is_short = max(len(word.key), len(tokens.words[index - 1].key)) <= 5
    return is_short and not word.is_thing and (word.is_given or word.key == "young" or not is_english)


def _is_listed_surname(tokens: Tokens, index: int) -> bool:
    return (
        tokens.gap(index) == " "
        and tokens.words[index].is_capitalised
        and tokens.words[index].key in listed("surnames")
    )


def _is_plain_english(word: Word) -> bool:
    is_syllable = word.key in listed("surnames") and word.key not in listed("rarely_surname")
    return (word.key in compiled("english") or word.key in listed("words")) and not is_syllable


def _is_three_syllable_name(tokens: Tokens, index: int) -> bool:
    """A Chinese name as Malaysia writes it, surname first, in which any syllable may be an English word."""
    words = tokens.words[index : index + 3]
    return (
        words[0].key in listed("surnames")
        and tokens.gap(index + 1) == tokens.gap(index + 2) == " "
        and all(word.is_capitalised and len(word.key) <= 5 for word in words)
        and not all(_is_plain_english(word) for word in words[1:])
        and not tokens.is_company(index, index + 1)
    )


def _is_phrase(tokens: Tokens, index: int, following: int) -> bool:
    """Whether two words that might be a name read better as "Holly Lodge Fire Drill" or "Anfrage von Lindenau"."""
    first, second = tokens.words[index], tokens.words[following]
    if following > index + 1 and tokens.words[following - 1].is_particle:
        return not (first.is_name_like or first.is_given) or first.is_particle
    runs_on = tokens.gap(following + 1) == " " and tokens.words[following + 1].is_capitalised
    return first.is_ordinary and is_word(second.key) and runs_on


def _surname_first(tokens: Tokens, index: int) -> Belief:
    """The case for a name as lists write it, "Novak, Jan", or as tickets do, "NOVAK/JAN"."""
    first, gap = tokens.words[index], tokens.gap(index + 1)
    if gap not in (", ", ",", ",+", "/") or not (first.is_capitalised and tokens.words[index + 1].is_capitalised):
        return Belief.NONE
    second = tokens.words[index + 1]
    if gap == "/" and not (first.is_upper and second.is_upper):
        return Belief.NONE
    if first.is_given and not (first.is_upper and first.is_surname) and tokens.next_part(index + 1) is not None:
        return Belief.NONE  # the second starts a name of its own
    if second.is_sure_given:
        opens_part = first.is_surname if tokens.gap(index) != " " else tokens.words[index - 1].is_particle
        opens_part = opens_part and tokens.next_part(index + 1) is None
        is_name = may_be_surname(first) or not first.is_ordinary or _is_guessed_word(first) or opens_part
        return Belief.LIKELY if is_name else Belief.NONE
    if first.is_listed and (second.is_given or (may_be_given(second) and tokens.next_part(index + 1) is None)):
        return Belief.LIKELY
    if first.is_given or gap == "/":
        return Belief.NONE
    is_possible = is_usual_given(second) and (is_usual_surname(first) or first.is_name_like)
    is_possible = is_possible or (second.is_unknown and second.is_name_like and _are_strangers(first, second))
    return Belief.DOUBTFUL if is_possible else Belief.NONE


def pair(tokens: Tokens, index: int) -> tuple[Belief, int]:
    """The case for a word and the next being one name, and that next word."""
    first = tokens.words[index]
    following = tokens.next_part(index)
    if following is None:
        return _surname_first(tokens, index), index + 1
    second = tokens.words[following]
    if first.is_particle and not first.is_capitalised:
        return Belief.NONE, index
    if first.is_capitalised and _is_second_syllable(tokens, following) and _is_listed_surname(tokens, following + 1):
        return Belief.LIKELY, following + 1
    if first.is_capitalised and second.is_capitalised:
        belief = _capitalised_pair(first, second)
        is_linked = _PATRONYMIC.fullmatch(tokens.text, tokens.ends[index], tokens.starts[following])
        if is_linked and not is_word(first.key) and not is_word(second.key):
            return Belief.SURE, following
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
        elif (second.is_upper and second.is_unknown and not first.is_upper and not first.is_given) or (
            belief is Belief.DOUBTFUL and _is_phrase(tokens, index, following)
        ):
            belief = Belief.NONE
        elif not belief and following == index + 1 and _fills_field(tokens, index, following):
            belief = Belief.DOUBTFUL
        return belief, following
    if first.is_capitalised and tokens.gap(following) == " " and not second.is_listed:
        return Belief.NONE, index
    return _lower_case_pair(first, second, tokens.gap(following)), following


def is_stray_part(word: Word) -> bool:
    """Whether a word beside a name is more likely the rest of it than a heading or a document's kind."""
    if not word.is_capitalised or word.is_upper or word.is_particle or _is_office_word(word) or is_trade(word):
        return False
    if word.key in compiled("english"):
        return word.is_weakly_ordinary and name_odds(word.key) > _STRAY_PART
    return not word.is_thing and not is_cue_word(word.key) and (len(word.key) <= 3 or name_odds(word.key) > 0)


def complete(tokens: Tokens, first: int, last: int) -> tuple[int, int]:
    """A name with the word that only a neighbour shows to belong to it, since half a name still identifies."""
    words = tokens.words
    if not words[first].is_capitalised:
        return first, last
    if tokens.gap(first) in (" ", "-") and words[first - 1].is_capitalised and not is_cue_word(words[first - 1].key):
        before = words[first - 1]
        is_hyphened = tokens.gap(first) == "-" and not before.is_upper and not is_word(before.key)
        lacks_given = first == last and not words[first].is_given and not tokens.continues(first - 1)
        if (may_be_given(before) and not before.is_upper) or is_hyphened or (lacks_given and is_stray_part(before)):
            return first - 1, last
    if first == last and tokens.continues(last + 1) and not tokens.continues(last + 2):
        after = words[last + 1]
        is_bare_initial = after.is_initial and tokens.text[tokens.ends[last + 1] : tokens.ends[last + 1] + 1] in (
            "",
            " ",
        )
        is_short = len(after.key) in (2, 3) and not after.is_upper and not _is_office_word(after)
        if is_stray_part(after) or (is_bare_initial and words[first].is_given) or (is_short and words[first].is_listed):
            return first, last + 1
    return first, last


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
        needs_surname = (
            last == first
            or (last == first + 1 and tokens.gap(last) == "-")
            or tokens.words[last].is_sure_given
            or following > last + 1
        )
        is_unknown_part = word.is_unknown or (word.is_weakly_ordinary and needs_surname)
        is_unknown_part = is_unknown_part and word.is_capitalised and word.is_upper == tokens.words[last].is_upper
        is_unknown_part = is_unknown_part or (needs_surname and word.is_upper and word.is_name_like)  # as in France
        is_part = is_part or (needs_surname and may_be_surname(word) and (word.is_capitalised or following > last + 1))
        if not (is_part or is_unknown_part) or (is_trade(word) and (last > first or not word.is_surname)):
            break
        last = following
    return last
