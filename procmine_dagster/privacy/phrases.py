"""Terms matched as whole words, whatever their case, accents and separators."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from procmine_dagster.privacy.east_asian import SCRIPTS
from procmine_dagster.privacy.text import HAS_CONTENT, PlainView, fold

_LATIN_WORD = re.compile(r"[a-z]+")


@lru_cache(maxsize=4096)
def _unaccented_letter(letter: str) -> str:
    folded = fold(letter)
    return folded if len(folded) == 1 else letter


def _unaccented(text: str) -> str:
    """The text in lower case and without accents, at its full length."""
    return text.lower() if text.isascii() else "".join(map(_unaccented_letter, text))


def _pattern(term: str) -> str:
    body = r"[\s_.+-]{1,3}".join(map(re.escape, re.split(r"[\s_]+", term)))
    if SCRIPTS.search(term):
        return body
    before, after = (r"\d" if letter.isdigit() else r"[^\W\d_]" for letter in (term[0], term[-1]))
    return f"(?<!{before}){body}(?!{after})"


@lru_cache(maxsize=1024)
def _any_of(terms: frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(_pattern, sorted(terms, key=lambda term: (-len(term), term)))))


class Phrases:
    """A set of terms, each filed under its longest word so that a text is searched only for the few it could hold."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._by_key: dict[str, set[str]] = defaultdict(set)
        for term in filter(HAS_CONTENT.search, {_unaccented(PlainView(term).text.strip()) for term in terms}):
            words = [] if SCRIPTS.search(term) else _LATIN_WORD.findall(term)
            self._by_key[max(words, key=len, default="")].add(term)

    def _keys_in(self, unaccented: str) -> set[str]:
        return self._by_key.keys() & ["", *_LATIN_WORD.findall(unaccented)]

    def may_touch(self, chunk: str) -> bool:
        """Whether a text with this chunk could hold a term."""
        return bool(self._by_key and self._keys_in(_unaccented(chunk)))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the terms stand in a text."""
        if not self._by_key or not (keys := self._keys_in(text := _unaccented(text))):
            return []
        terms = frozenset().union(*(self._by_key[key] for key in keys))
        return [match.span() for match in _any_of(terms).finditer(text)]
