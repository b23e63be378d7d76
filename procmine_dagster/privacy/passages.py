"""The stretches of a text in which a name could stand.

Little that bears on a name reaches across an everyday lower-case word or the dash between a title's parts, so a text
falls apart at those. The pieces repeat far more often than whole texts do, and each is read once.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Generic, TypeVar

from procmine_dagster.privacy.lexicon import cue, is_cue_word, listed, look_up
from procmine_dagster.privacy.name_parts import is_stray_part
from procmine_dagster.privacy.text import WORD
from procmine_dagster.privacy.tokens import Tokens

Found = TypeVar("Found")

# A text's shape has one letter for each chunk between spaces:
#   N  holds a word that is looked for       n  the same, ending in lower case, so the next words may belong to it
#   x  an everyday lower-case word           ,  the same with a stop or comma after it
#   -  a dash                                |  a bar
#   X  an everyday capitalised word          c  ends in a cue, which may reach across a dash
#   m  a messenger, which bears on it all    M  a messenger that is looked for too
#   ?  anything else
_STRETCH = re.compile(r"(?:n[^n]{0,4}|c-|[^x,|-])+")
_SOUGHT = re.compile("[NnM]")
_SEPARATORS = {"-": "-", "–": "-", "—": "-", "·": "-", "|": "|"}
_BEFORE = {"x": "the ", ",": "the; ", "X": "The ", "-": "the - ", "|": "the | "}
_AFTER = {"x": " the", ",": " the", "-": " -", "|": " |"}


@cache
def _telling_words() -> frozenset[str]:
    """The words, cues apart, that some rule for names looks for beside one."""
    lists = map(listed, ("particles", "and", "legal_forms", "name_prefixes", "personal_papers"))
    return frozenset().union(*lists)


def _ends_in_cue(chunk: str) -> bool:
    return chunk.endswith((":1", "-1")) or not cue("people").words.isdisjoint(WORD.findall(chunk.lower())[-1:])


@lru_cache(maxsize=200_000)
def _role(chunk: str) -> str:
    if chunk in _SEPARATORS:
        return _SEPARATORS[chunk]
    if chunk[:1].isupper() and not cue("messengers").keys.isdisjoint(WORD.findall(chunk.lower())):
        return "m"
    if _ends_in_cue(chunk):
        return "c"
    letters = chunk.rstrip(".,")
    if len(letters) < 2 or not letters.isalpha():
        return "?"
    word = look_up(letters)
    if word.is_given or is_cue_word(word.key) or word.key in _telling_words():
        return "?"
    if letters.islower():
        return "x" if letters == chunk else ","
    is_telling = word.key in listed("place_prefixes") or word.key in listed("trades") or is_stray_part(word)
    return "X" if letters == chunk and word.is_capitalised and not is_telling else "?"


@lru_cache(maxsize=20_000)
def _stretches(shape: str) -> tuple[tuple[int, int, str, str], ...]:
    """The chunks at which each passage starts and stops, and words that stand in for those around it."""
    if not _SOUGHT.search(shape):
        return ()
    if "m" in shape or "M" in shape:
        return ((0, len(shape), "", ""),)
    stretches = []
    for match in _STRETCH.finditer(shape):
        if _SOUGHT.search(match[0]):
            start, stop = match.end() - len(match[0].lstrip("X")), match.end()
            before = _BEFORE[shape[start - 1]] if start else ""
            stretches.append((start, stop, before, _AFTER[shape[stop]] if stop < len(shape) else ""))
    return tuple(stretches)


class Passages(Generic[Found]):
    """Applies a search to the passages around the words that it looks for."""

    def __init__(self, is_sought: Callable[[str], bool], search: Callable[[Tokens], list[Found]]) -> None:
        def role(chunk: str) -> str:
            words = WORD.findall(chunk)
            if any(map(is_sought, words)):
                if _role(chunk) == "m":
                    return "M"
                return "N" if words[-1][0].isupper() and _role(chunk) != "c" else "n"
            return _role(chunk)

        self._role = lru_cache(maxsize=200_000)(role)
        self._search = lru_cache(maxsize=50_000)(lambda passage: search(Tokens(passage)))

    def search(self, chunks: list[str]) -> list[tuple[int, Found]]:
        """What is found in a text that is split at its spaces, each with what to add to its positions."""
        results: list[tuple[int, Found]] = []
        passed = position = 0
        for start, stop, before, after in _stretches("".join(map(self._role, chunks))):
            if found := self._search(f"{before}{' '.join(chunks[start:stop])}{after}"):
                position += len("".join(chunks[passed:start])) + start - passed
                passed = start
                for one in found:
                    results.append((position - len(before), one))
        return results
