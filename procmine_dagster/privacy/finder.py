"""Run every rule over a text, and settle what they found into spans that do not overlap."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from operator import attrgetter, or_

from procmine_dagster import knowledge
from procmine_dagster.privacy import signs
from procmine_dagster.privacy.accounts import account_details, account_signs
from procmine_dagster.privacy.east_asian import SCRIPTS, find_east_asian_names
from procmine_dagster.privacy.lexicon import compiled
from procmine_dagster.privacy.names import Candidate, find_names, may_start_name
from procmine_dagster.privacy.numbers import number_signs, personal_numbers
from procmine_dagster.privacy.passages import Passages
from procmine_dagster.privacy.phrases import Phrases, StripTerms
from procmine_dagster.privacy.private_life import private_details, private_signs
from procmine_dagster.privacy.roster import Roster
from procmine_dagster.privacy.rules import Hit
from procmine_dagster.privacy.searches import find_searched_names, is_search_engine
from procmine_dagster.privacy.text import HAS_CONTENT, WORD, PlainView, blank, fold, lower_case_words
from procmine_dagster.settings import PrivacySettings

_LIST_ITEM = re.compile(r"( - | ?[/&] ?|_{2,3})([A-Z][a-z]{2,20})(?! ?[^\W\d_])")
_KEY = attrgetter("key")
_phrases = lru_cache(maxsize=8)(Phrases)  # a team has mostly the same terms
_NAMES = Passages(may_start_name, lambda tokens: list(find_names(tokens)))


@lru_cache(maxsize=200_000)
def _rule_signs(chunk: str) -> int:
    words = lower_case_words(chunk)
    unspaced = signs.UNSPACED if SCRIPTS.search(chunk) else 0
    search = signs.SEARCH if is_search_engine(words) else 0
    return account_signs(chunk) | number_signs(chunk, words) | private_signs(chunk, words) | unspaced | search


@dataclass(slots=True)
class Reading:
    """What one text shows by itself, before the rest of the capture is consulted."""

    view: PlainView
    hits: list[Hit]
    candidates: list[Candidate]
    rest: str  # the plain text with the hits and the kept terms hidden
    chunks: list[str]  # of the rest


class Finder:
    """The rules, with one client's terms to strip and keep."""

    def __init__(self, settings: PrivacySettings, keep: Iterable[str]) -> None:
        self._strip = StripTerms(settings.always_strip)
        self._keep = Phrases(settings.always_keep)
        window_words = knowledge.load("apps_rules")
        names = [
            *keep,
            *window_words["states"],
            *window_words["counted_words"],
            *knowledge.load("privacy_words")["thing_phrases"],
        ]
        # A tool called Maya must not hide Maya Patel, so a single word is only kept where it stands alone.
        self._kept_words = {fold(name.strip()) for name in names if WORD.fullmatch(name.strip())}
        self._kept_phrases = _phrases(frozenset(name for name in names if not WORD.fullmatch(name.strip())))
        self._signs = cache(self._chunk_signs)

    def read(self, original: str) -> Reading:
        """Apply every rule that needs nothing but the text."""
        view = PlainView(original)
        text = rest = view.text
        chunks = signs.chunks_of(text)
        hits: list[Hit] = []
        if shown := reduce(or_, filter(None, map(self._signs, chunks)), 0):
            hits, rest = self._details(text, shown)
            if rest is not text:
                chunks = signs.chunks_of(rest)
        candidates = []
        for shift, (start, end, words, belief) in _NAMES.search(chunks):
            candidates.append(Candidate(start + shift, end + shift, words, belief))
        if shown & signs.UNSPACED:
            candidates += find_east_asian_names(rest)
        if shown & signs.SEARCH:
            candidates += find_searched_names(rest)
        if candidates:
            candidates = [found for found in candidates if not self._kept_words.issuperset(map(_KEY, found.words))]
        return Reading(view, hits, candidates, rest, chunks)

    def is_kept(self, key: str) -> bool:
        """Whether a folded word is the name of the company or of one of its tools."""
        return key in self._kept_words

    def _chunk_signs(self, chunk: str) -> int:
        has_term = self._kept_phrases.may_touch(chunk) or self._strip.may_touch(chunk) or self._keep.may_touch(chunk)
        return _rule_signs(chunk) | (signs.TERM if has_term else 0)

    def _details(self, text: str, shown: int) -> tuple[list[Hit], str]:
        """Everything but the names, and the text in which those are still to be looked for."""
        hits = personal_numbers(text, shown)
        if shown != signs.DIGIT:
            hits = account_details(text, shown) + hits + private_details(text, shown)
        hidden, terms = [], []
        if shown & signs.TERM:
            if kept := self._keep.spans(text):
                unsettled = blank(text, kept)
                hits = [hit for hit in hits if HAS_CONTENT.search(unsettled, hit.start, hit.end)]
            hidden = kept + self._kept_phrases.spans(text)
            terms = [Hit("term", *span) for span in self._strip.spans(text)]
        if hits:
            hits = [hit for hit in hits if HAS_CONTENT.search(text, hit.start, hit.end)]
            hidden += [(hit.start, hit.end) for hit in hits]
        return hits + terms, blank(text, hidden) if hidden else text


def settle(reading: Reading, names: list[Hit], roster: Roster) -> list[Hit]:
    """All of a text's details in order, as spans of its plain reading. Details that overlap become one."""
    hits = reading.hits + names + roster.hits(reading.rest, reading.chunks)
    if not hits:
        return hits
    merged: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if not merged or hit.start >= merged[-1].end:
            merged.append(hit)
        else:
            previous = merged[-1]
            leading = hit if previous.kind == "doubtful" and hit.kind != "doubtful" else previous
            merged[-1] = Hit(leading.kind, previous.start, max(previous.end, hit.end), leading.reason)
    return list(_with_list_ends(reading.rest, merged))


def _with_list_ends(text: str, hits: list[Hit]) -> Iterator[Hit]:
    """Add the last of a list of people, as in "Anna - Pavel - Sunny", whose name is an ordinary word too."""
    for index, hit in enumerate(hits):
        yield hit
        item = _LIST_ITEM.match(text, hit.end) if hit.kind == "name" else None
        if item and (index + 1 == len(hits) or hits[index + 1].start >= item.end()):
            follows_name = index > 0 and text[hits[index - 1].end : hit.start] == item[1]
            if (follows_name or item[1] in text[hit.start : hit.end]) and fold(item[2]) in compiled("words_also_given"):
                yield Hit("doubtful", *item.span(2), "may be a person's name")
