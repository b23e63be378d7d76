"""Find people's names in one text, from the word lists and the words around them."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from procmine_dagster.privacy.lexicon import Word, cue, is_common_given, listed, look_up
from procmine_dagster.privacy.rules import precedes, with_cues
from procmine_dagster.privacy.tokens import Tokens, pieces

_LONGEST_NAME = 5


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
        return not word.is_ordinary or word.is_given or word.is_surname
    return word.is_listed


def _is_usual_surname(word: Word) -> bool:
    return word.is_surname and word.key not in listed("rarely_surname") and word.key not in listed("things")


def _is_usual_given(word: Word) -> bool:
    return word.is_given and word.key not in listed("rarely_given")


def _capitalised_pair(first: Word, second: Word) -> Belief:
    if first.is_sure_given:
        if second.is_unknown:
            return Belief.SURE if is_common_given(first.key) else Belief.LIKELY
        return Belief.SURE if second.is_surname or _is_usual_given(second) else Belief.NONE
    if first.is_given:
        if second.is_listed:
            return Belief.SURE
        if second.is_unknown:
            return Belief.LIKELY if _is_usual_given(first) or first.key == "jan" else Belief.DOUBTFUL
        is_name = _is_usual_surname(second) or (_is_usual_given(first) and _is_usual_given(second))
        return Belief.LIKELY if is_name or (_is_usual_given(first) and second.key in listed("colours")) else Belief.NONE
    if first.is_ordinary:
        return Belief.LIKELY if _is_usual_surname(first) and _is_usual_given(second) else Belief.NONE
    if second.is_listed or (first.is_surname and second.is_given and second.key != "bill"):
        return Belief.LIKELY
    is_possible = second.is_unknown or _is_usual_surname(second)
    return Belief.DOUBTFUL if is_possible else Belief.NONE


def _lower_case_pair(first: Word, second: Word, gap: str) -> Belief:
    """Without capitals the lists must carry the case alone."""
    if min(len(first.key), len(second.key)) < 3:
        return Belief.NONE
    if (first.is_given and second.is_listed and second.is_surname) or (first.is_listed and second.is_sure_given):
        return Belief.LIKELY if first.is_listed or gap != " " or first.key == "jan" else Belief.NONE
    if first.is_sure_given and (first.is_caseless or is_common_given(first.key)):
        return Belief.LIKELY if not second.is_ordinary or _is_usual_surname(second) else Belief.NONE
    return Belief.LIKELY if first.is_listed and second.key == "jan" and gap != " " else Belief.NONE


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
        if following > index + 1 and first.is_sure_given and tokens.words[following - 1].is_particle:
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
        if word.is_capitalised != tokens.words[last].is_capitalised or tokens.gap(following) == ".":
            break
        is_part = word.is_listed or (word.is_capitalised and (_is_usual_surname(word) or _is_usual_given(word)))
        is_unknown_part = word.is_unknown and word.is_capitalised and word.is_upper == tokens.words[last].is_upper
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
    if before.isdisjoint(_cue_keys(name)) and not (name == "people" and "1" in tokens.gap(index)[-5:]):
        if index or name != "people":
            return False
    separator = r"[.,]? |[._]" if name == "titles" else r":? |[_-]| [-–] " if name == "people" else r":? |_"
    return precedes(rf"<{name}>(?:{separator})", tokens.text, tokens.starts[index])


@lru_cache
def _cue_keys(name: str) -> frozenset[str]:
    return frozenset(look_up(key).key for key in cue(name).keys if key)


def _by_context(tokens: Tokens, first: int, last: int, belief: Belief) -> Belief:
    """Raise the case for words that the lists alone leave open."""
    word = tokens.words[first]
    if not word.is_capitalised and not word.is_caseless:
        is_lone_given = word.is_sure_given and len(word.key) > 3 and is_common_given(word.key)
        is_cued = word.is_listed and (_has_cue(tokens, first, "people") or _has_cue(tokens, first, "titles"))
        return Belief.LIKELY if is_lone_given or is_cued else belief
    could_be_name = not word.is_ordinary or _is_usual_given(word) or word.key == "jan"
    if (could_be_name or word.is_surname) and word.key not in listed("things") and _has_cue(tokens, first, "titles"):
        return Belief.SURE
    if could_be_name and (_has_cue(tokens, first, "people") or _is_whole_title(tokens, first, last)):
        return Belief.LIKELY if last > first or not word.is_unknown else Belief.DOUBTFUL
    if belief:
        return belief
    if word.is_caseless:
        return Belief.DOUBTFUL if word.is_sure_given and len(word.key) > 3 else Belief.NONE
    has_initial = first > 0 and tokens.words[first - 1].is_initial and tokens.gap(first) in (". ", ".")
    if not word.is_ordinary and (
        (has_initial and word.is_listed) or with_cues(r",? et al\b|, [A-Z]\.").match(tokens.text, tokens.ends[first])
    ):
        return Belief.LIKELY
    starts_phrase = tokens.gap(first + 1) == " " and tokens.words[first + 1].is_capitalised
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
        if first <= done or not (word.is_given or _is_notable(word)):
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
            yield Candidate(start, tokens.ends[last], parts or (word,), belief)
            done = last
