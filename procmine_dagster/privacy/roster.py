"""The people a capture is known to mention, recognised in any spelling, order or part."""

import re
from collections.abc import Iterable, Iterator
from itertools import permutations

from procmine_dagster.privacy.east_asian import SCRIPTS
from procmine_dagster.privacy.lexicon import look_up
from procmine_dagster.privacy.names import name_start
from procmine_dagster.privacy.passages import Passages
from procmine_dagster.privacy.rules import Hit
from procmine_dagster.privacy.text import WORD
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
        self._glued: set[str] = set()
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
                self._glued.update(form for form in glued if len(form) > 5)
        self._keys = self._alone | self._glued | {first for first, _ in self._pairs}
        self._passages = Passages(self._knows, lambda tokens: list(self._among(tokens)))
        self._unspaced = re.compile("|".join(sorted(unspaced, reverse=True))) if unspaced else None

    def knows(self, chunk: str) -> bool:
        """Whether a text with this chunk could hold a known name."""
        if self._unspaced is not None and not chunk.isascii():
            return True
        return any(map(self._knows, WORD.findall(chunk)))

    def _knows(self, written: str) -> bool:
        return any(look_up(piece).key in self._keys for piece in pieces(written))

    def hits(self, text: str, chunks: list[str]) -> list[Hit]:
        """The known names in a text, given also as its chunks."""
        hits = []
        if self._unspaced is not None:  # scripts that put no spaces around a name
            hits += [Hit("name", *match.span()) for match in self._unspaced.finditer(text)]
        for shift, hit in self._passages.search(chunks) if self._keys else ():
            hits.append(Hit("name", hit.start + shift, hit.end + shift))
        return hits

    def _among(self, tokens: Tokens) -> Iterator[Hit]:
        words = tokens.words
        for index, word in enumerate(words):
            if word.key not in self._keys:
                continue
            following = index + 1 if tokens.gap(index + 1) == ", " else tokens.next_part(index)
            if following is not None and (word.key, words[following].key) in self._pairs:
                yield Hit("name", tokens.starts[index], tokens.ends[following])
            elif self._is_whole(word.key) and self._stands_alone(tokens, index):
                yield Hit("name", tokens.starts[name_start(tokens, index)], tokens.ends[index])

    def _is_whole(self, key: str) -> bool:
        return key in self._alone or (key in self._glued and not look_up(key).is_ordinary)

    def _stands_alone(self, tokens: Tokens, index: int) -> bool:
        word = tokens.words[index]
        if word.is_ordinary:
            starts_phrase = tokens.gap(index + 1) == " " and tokens.words[index + 1].is_capitalised
            if not word.is_capitalised or word.is_upper or starts_phrase:
                return False
            if self._is_prose and tokens.gap(index) not in (" ", "_", " - ", "/"):
                return False
        return not tokens.is_company(index, index)
