"""The people a capture is known to mention, recognised in any spelling, order or part."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import permutations

from procmine_dagster.privacy.east_asian import SCRIPTS
from procmine_dagster.privacy.lexicon import look_up
from procmine_dagster.privacy.names import name_start
from procmine_dagster.privacy.rules import Hit
from procmine_dagster.privacy.tokens import Tokens, pieces


class Roster:
    """Built from terms: folded names whose parts are separated by spaces.

    A term of one word is stripped wherever it stands; if it is an ordinary word too, only where it is capitalised, and
    in prose not at the start of a sentence. The parts of a longer term are stripped where two of them meet.
    """

    def __init__(self, terms: Iterable[str], is_prose: bool = False) -> None:
        self._is_prose = is_prose
        self._alone: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()
        unspaced = set()
        for term in terms:
            parts = [look_up(part).key for part in term.split()]
            if SCRIPTS.match(term):
                unspaced.add(re.escape(term))
            elif len(parts) == 1:
                self._alone.add(parts[0])
            for first, second in permutations(parts[:6], 2):
                self._pairs.add((first, second))
                # The forms that user names take.
                glued = (first + second, first[0] + second, first + second[0])
                self._alone.update(form for form in glued if len(form) > 5 and not look_up(form).is_ordinary)
        self._keys = self._alone | {first for first, _ in self._pairs}
        self.knows = lru_cache(maxsize=200_000)(self._knows)
        self._unspaced = re.compile("|".join(sorted(unspaced, reverse=True))) if unspaced else None

    def _knows(self, written: str) -> bool:
        return any(look_up(piece).key in self._keys for piece in pieces(written))

    def unspaced_hits(self, text: str) -> list[Hit]:
        """Known names in scripts that put no spaces around them."""
        if self._unspaced is None or text.isascii():
            return []
        return [Hit("name", *match.span()) for match in self._unspaced.finditer(text)]

    def hits(self, tokens: Tokens) -> Iterator[Hit]:
        """Known names among the words of a text."""
        words = tokens.words
        for index, word in enumerate(words):
            if word.key not in self._keys:
                continue
            following = index + 1 if tokens.gap(index + 1) == ", " else tokens.next_part(index)
            if following is not None and (word.key, words[following].key) in self._pairs:
                yield Hit("name", tokens.starts[index], tokens.ends[following])
            elif word.key in self._alone and self._stands_alone(tokens, index):
                yield Hit("name", tokens.starts[name_start(tokens, index)], tokens.ends[index])

    def _stands_alone(self, tokens: Tokens, index: int) -> bool:
        word = tokens.words[index]
        if word.is_ordinary:
            starts_phrase = tokens.gap(index + 1) == " " and tokens.words[index + 1].is_capitalised
            if not word.is_capitalised or word.is_upper or starts_phrase:
                return False
            if self._is_prose and tokens.gap(index) not in (" ", "_", " - ", "/"):
                return False
        return not tokens.is_company(index, index)
