"""Find people's names in one text, from the word lists and the words around them."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from procmine_dagster.privacy.lexicon import Word, compiled, cue, is_common_given, listed, look_up
from procmine_dagster.privacy.rules import precedes, with_cues
from procmine_dagster.privacy.tokens import Tokens, pieces

_LONGEST_NAME = 5
# As directories and citations write a name: "Vries, A.B. de (Anneke)".
_INITIALS_AFTER = re.compile(r", [A-Z]\.(?: ?[A-Z]\.){0,3}(?:(?: [a-z]{2,3}){0,2} \([^\W\d_]{2,20}\))?")


class Belief(IntEnum):
    """How good the case for a name is."""

    NONE = 0
    DOUBTFUL = 1  # goes to review, unless the rest of the capture settles it
    LIKELY = 2  # a name, unless the rest of the capture shows otherwise
    SURE = 3
    COMPANY = 4


class Candidate(NamedTuple):
    """Words that may be a name."""

    start: int
    end: int
    words: tuple[Word, ...]  # without initials and particles
    belief: Belief


@lru_cache(maxsize=200_000)
def may_start_name(written: str) -> bool:
    """Whether a word is worth a closer look. Most texts have no such word."""
    return any(_is_notable(look_up(piece)) for piece in pieces(written))


def _is_notable(word: Word) -> bool:
    if word.is_capitalised or word.is_caseless:
        return not word.is_ordinary or word.is_given or word.is_surname or _is_title_or_initial(word)
    return word.is_listed or word.key in _cue_keys("titles")


def _is_usual_surname(word: Word) -> bool:
    return word.is_surname and word.key not in listed("rarely_surname") and not word.is_thing


def _is_usual_given(word: Word) -> bool:
    return word.is_given and not word.is_thing and word.key not in listed("rarely_given")


def _is_product(word: Word) -> bool:
    return word.key in listed("things")


def _capitalised_pair(first: Word, second: Word) -> Belief:
    if first.is_sure_given:
        if second.is_surname or _is_usual_given(second):
            return Belief.SURE
        if second.is_unknown:
            return Belief.SURE if is_common_given(first.key) else Belief.LIKELY
        if second.is_weakly_ordinary or second.is_thing:
            return Belief.LIKELY if is_common_given(first.key) and not _is_product(second) else Belief.NONE
        return Belief.NONE
    if first.is_given:
        if second.is_listed:
            return Belief.LIKELY if first.is_thing else Belief.SURE
        if second.is_unknown:
            return Belief.LIKELY if _is_usual_given(first) or first.key == "jan" else Belief.DOUBTFUL
        if first.is_thing:
            return Belief.NONE
        is_name = _is_usual_surname(second) or (_is_usual_given(first) and _is_usual_given(second))
        return Belief.LIKELY if is_name or (_is_usual_given(first) and second.key in listed("colours")) else Belief.NONE
    if first.is_ordinary:
        is_abbreviation = first.is_upper and not second.is_upper and len(first.key) <= 3
        is_name = _is_usual_surname(first) and _is_usual_given(second)
        return (Belief.DOUBTFUL if is_abbreviation else Belief.LIKELY) if is_name else Belief.NONE
    if second.is_listed or (first.is_surname and (_is_usual_given(second) or second.key == "jan")):
        return Belief.LIKELY
    is_possible = second.is_unknown or _is_usual_surname(second)
    return Belief.DOUBTFUL if is_possible else Belief.NONE


def _lower_case_pair(first: Word, second: Word, gap: str) -> Belief:
    """Without capitals the lists must carry the case alone."""
    if min(len(first.key), len(second.key)) < 3 or (len(first.key + second.key) < 7 and not first.is_caseless):
        return Belief.NONE
    if (first.is_given and second.is_listed and second.is_surname) or (first.is_listed and second.is_sure_given):
        return Belief.LIKELY if first.is_listed or gap != " " or first.key == "jan" else Belief.NONE
    if first.is_sure_given and (first.is_caseless or is_common_given(first.key) or len(first.key) > 4):
        return Belief.LIKELY if not second.is_ordinary or _is_usual_surname(second) else Belief.NONE
    return Belief.LIKELY if first.is_listed and second.key == "jan" and gap != " " else Belief.NONE


def _is_second_syllable(tokens: Tokens, index: int) -> bool:
    """The end of a romanised Korean or Chinese given name, such as Min-seo."""
    if tokens.gap(index) != "-" or tokens.words[index].is_capitalised or not tokens.words[index - 1].is_capitalised:
        return False
    word = tokens.words[index]
    is_short = max(len(word.key), len(tokens.words[index - 1].key)) <= 5
    return is_short and not word.is_thing and (word.is_given or word.key not in compiled("english"))


def _pair(tokens: Tokens, index: int) -> tuple[Belief, int]:
    """The case for a word and the next being one name, and that next word."""
    first = tokens.words[index]
    following = tokens.next_part(index)
    if following is None:
        if tokens.gap(index + 1) not in (", ", ",", ",+") or not first.is_capitalised:
            return Belief.NONE, index
        second = tokens.words[index + 1]  # surname first
        is_surname = _is_usual_surname(first) or not first.is_ordinary
        is_given = second.is_sure_given or (second.is_given and not first.is_ordinary and not first.is_unknown)
        starts_own_name = first.is_given and tokens.next_part(index + 1) is not None
        is_name = is_surname and is_given and second.is_capitalised and not starts_own_name
        return Belief.LIKELY if is_name else Belief.NONE, index + 1
    second = tokens.words[following]
    if first.is_capitalised and second.is_capitalised:
        belief = _capitalised_pair(first, second)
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


def _extend(tokens: Tokens, first: int, last: int) -> int:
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
        is_part = word.is_listed or (word.is_capitalised and (_is_usual_surname(word) or _is_usual_given(word)))
        needs_surname = last == first or tokens.words[last].is_sure_given or following > last + 1
        is_unknown_part = word.is_unknown or (word.is_weakly_ordinary and needs_surname)
        is_unknown_part = is_unknown_part and word.is_capitalised and word.is_upper == tokens.words[last].is_upper
        if not (is_part or is_unknown_part) or (last > first and word.key in listed("trades")):
            break
        last = following
    return last


def _is_whole_title(tokens: Tokens, first: int, last: int) -> bool:
    """Whether the words are all that a messenger's window says, as in "Chat | X | Microsoft Teams"."""
    text, start, end = tokens.text, tokens.starts[first], tokens.ends[last]
    if with_cues(r" \((?:DM|@|\ufffc)|(?:, [^|]{1,60})? [|–-] <messengers>(?! \w)").match(text, end):
        return start == 0 or precedes(r"[|)*!] ", text, start)
    return False


def _has_cue(tokens: Tokens, index: int, name: str) -> bool:
    before = {word.key for word in tokens.words[max(0, index - 3) : index]}
    may_be_one_to_one = name == "people" and (index == 0 or "1" in tokens.gap(index)[-5:])  # a cue with no letters
    if before.isdisjoint(_cue_keys(name)) and not may_be_one_to_one:
        return False
    separator = r"[.,]? |[._]" if name == "titles" else r":? |[_-]| [-–] " if name == "people" else r":? |_"
    return precedes(rf"<{name}>(?:{separator})", tokens.text, tokens.starts[index])


@lru_cache
def _cue_keys(name: str) -> frozenset[str]:
    return frozenset(look_up(key).key for key in cue(name).keys if key)


def _is_among_names(tokens: Tokens, index: int) -> bool:
    """Whether a word is listed beside a given name, as in "Sam & Priya" or "Iris/Carien"."""
    for step in (-1, 1):
        other = index + step
        if 0 <= other < len(tokens.words) and tokens.words[other].key in listed("and"):
            other += step
        elif tokens.gap(max(index, other)).strip() not in ("/", "&", ",", "+", "<>", "___"):
            continue
        if 0 <= other < len(tokens.words):
            word = tokens.words[other]
            if word.is_capitalised and word.is_sure_given and len(word.key) > 3:
                return True
    return False


def _by_context(tokens: Tokens, first: int, last: int, belief: Belief) -> Belief:
    """Raise the case for words that the lists alone leave open."""
    word = tokens.words[first]
    if not word.is_capitalised and not word.is_caseless:
        is_lone_given = word.is_sure_given and len(word.key) > 3 and is_common_given(word.key)
        is_cued = word.is_listed and (_has_cue(tokens, first, "people") or _has_cue(tokens, first, "titles"))
        return Belief.LIKELY if is_lone_given or is_cued else belief
    could_be_name = not word.is_ordinary or _is_usual_given(word) or word.key == "jan"
    is_odd = word.is_surname or word.is_weakly_ordinary
    if (could_be_name or is_odd) and not _is_product(word) and _has_cue(tokens, first, "titles"):
        return Belief.SURE
    if could_be_name and (_has_cue(tokens, first, "people") or _is_whole_title(tokens, first, last)):
        return Belief.LIKELY if last > first or not word.is_unknown else Belief.DOUBTFUL
    if belief:
        return belief
    if word.is_caseless:
        return Belief.DOUBTFUL if word.is_sure_given and len(word.key) > 3 else Belief.NONE
    has_initial = first > 0 and tokens.words[first - 1].is_initial and tokens.gap(first) in (". ", ".")
    if has_initial and (word.is_unknown or word.is_weakly_ordinary or _is_usual_surname(word)) and not word.is_upper:
        return Belief.LIKELY if word.is_listed else Belief.DOUBTFUL
    if not word.is_ordinary and (
        (has_initial and word.is_listed)
        or with_cues(r",? et al\b|, [A-Z]\.|\)? \(@").match(tokens.text, tokens.ends[first])
    ):
        return Belief.LIKELY
    starts_phrase = tokens.gap(first + 1) == " " and tokens.words[first + 1].is_capitalised
    if (_is_usual_given(word) or word.is_unknown) and not starts_phrase and _is_among_names(tokens, first):
        return Belief.LIKELY if word.is_given else Belief.DOUBTFUL
    if word.is_upper and not (word.is_sure_given and is_common_given(word.key)):
        return Belief.NONE
    if word.is_upper and len(word.key) <= 4:
        return Belief.DOUBTFUL
    if word.is_sure_given:
        return Belief.LIKELY if is_common_given(word.key) or _has_cue(tokens, first, "parties") else Belief.DOUBTFUL
    if word.is_listed:
        return Belief.DOUBTFUL
    if _is_usual_given(word) and not starts_phrase and word.key not in listed("places"):
        if _has_cue(tokens, first, "parties") or tokens.text.startswith(("'s ", "’s "), tokens.ends[first]):
            return Belief.LIKELY
        if tokens.gap(first) == " " and not tokens.words[first - 1].is_capitalised:
            return Belief.DOUBTFUL
    return Belief.NONE


def _is_title_or_initial(word: Word) -> bool:
    return word.is_initial or word.key in _cue_keys("titles")


def name_start(tokens: Tokens, first: int) -> int:
    """The first word of a name, counting the initials and particles before it."""
    for _ in range(3):
        before = tokens.words[first - 1]
        is_initial = before.is_initial and tokens.gap(first) in (". ", ".")
        if not (is_initial or (before.is_particle and before.is_capitalised and tokens.gap(first) == " ")):
            break
        first -= 1
    return first


def find_names(tokens: Tokens) -> Iterator[Candidate]:
    """Every run of words that may be a name, and those that would be one if they were not a company's."""
    words = tokens.words
    done = -1
    for first, word in enumerate(words):
        is_titled = first > 0 and word.is_weakly_ordinary and _is_title_or_initial(words[first - 1])
        if first <= done or not (word.is_given or is_titled or _is_notable(word)):
            continue
        belief, last = _pair(tokens, first)
        last = _extend(tokens, first, last) if belief else first
        if belief is Belief.DOUBTFUL and words[first + 1].is_given and _pair(tokens, first + 1)[0] is Belief.SURE:
            continue  # an unknown word before a whole name is not part of it
        if belief is not Belief.SURE:
            belief = max(belief, _by_context(tokens, first, last, belief))
            if belief >= Belief.LIKELY and last == first:
                last = _extend(tokens, first, last)
        if (belief or not word.is_ordinary) and tokens.is_company(first, last):
            belief = Belief.COMPANY
        if belief:
            parts = tuple(part for part in words[first : last + 1] if len(part.key) > 1 and not part.is_particle)
            start = tokens.starts[max(name_start(tokens, first), done + 1)]
            initials = _INITIALS_AFTER.match(tokens.text, tokens.ends[last])
            end = initials.end() if initials else tokens.ends[last]
            yield Candidate(start, end, parts or (word,), belief)
            done = bisect_left(tokens.starts, end) - 1
