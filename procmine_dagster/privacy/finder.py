"""Run every rule over a text, and settle what they found into spans that do not overlap."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from procmine_dagster import knowledge
from procmine_dagster.privacy.accounts import PRIVATE_KEY, account_details
from procmine_dagster.privacy.east_asian import SCRIPTS, find_east_asian_names
from procmine_dagster.privacy.lexicon import compiled
from procmine_dagster.privacy.names import Candidate, find_names, may_start_name
from procmine_dagster.privacy.numbers import personal_numbers
from procmine_dagster.privacy.private_life import private_details
from procmine_dagster.privacy.roster import Roster
from procmine_dagster.privacy.rules import Hit
from procmine_dagster.privacy.text import WORD, PlainView, blank, fold
from procmine_dagster.privacy.tokens import Tokens
from procmine_dagster.settings import PrivacySettings

_ASCII_LETTERS = {code: " " for code in range(128) if not chr(code).isalpha()}
_LIST_ITEM = re.compile(r"( - | ?[/&] ?|_{2,3})([A-Z][a-z]{2,20})(?! ?[^\W\d_])")
_HAS_CONTENT = re.compile(r"[^\W_]")


@lru_cache(maxsize=4096)
def _unaccented(letter: str) -> str:
    folded = fold(letter)
    return folded if len(folded) == 1 else letter


class Phrases:
    """Terms matched as whole words, whatever their case, accents and separators."""

    def __init__(self, terms: Iterable[str]) -> None:
        spellings = {"".join(map(_unaccented, PlainView(term).text.strip())) for term in terms}
        ordered = sorted(filter(_HAS_CONTENT.search, spellings), key=lambda term: (-len(term), term))
        self._keys = {max(re.findall(r"[a-z]+", term), key=len, default="") for term in ordered}
        self._regex = re.compile("|".join(map(self._pattern, ordered))) if ordered else None

    @staticmethod
    def _pattern(term: str) -> str:
        body = r"[\s_.+-]{1,3}".join(map(re.escape, re.split(r"[\s_]+", term)))
        if SCRIPTS.search(term):
            return body
        before, after = (r"\d" if letter.isdigit() else r"[^\W\d_]" for letter in (term[0], term[-1]))
        return f"(?<!{before}){body}(?!{after})"

    def spans(self, text: str, words: set[str]) -> list[tuple[int, int]]:
        """Where the terms stand in a text whose lower-case words are given."""
        if self._regex is None:
            return []
        if text.isascii():
            if "" not in self._keys and self._keys.isdisjoint(words):
                return []
            text = text.lower()
        else:
            text = "".join(map(_unaccented, text))
        return [match.span() for match in self._regex.finditer(text)]


@dataclass(slots=True)
class Reading:
    """What one text shows by itself, before the rest of the capture is consulted."""

    view: PlainView
    written: list[str]  # its words
    hits: list[Hit]
    candidates: list[Candidate]
    rest: str  # the plain text with the hits and the kept terms hidden
    tokens: Tokens | None


class Finder:
    """The rules, with one client's terms to strip and keep."""

    def __init__(self, settings: PrivacySettings, keep: Iterable[str]) -> None:
        self._strip = Phrases(settings.always_strip)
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
        self._kept_phrases = Phrases(name for name in names if not WORD.fullmatch(name.strip()))

    def read(self, original: str) -> Reading:
        """Apply every rule that needs nothing but the text."""
        view = PlainView(original)
        text = view.text
        lowered = text.lower()
        if text.isascii():
            written, words = text.translate(_ASCII_LETTERS).split(), set(lowered.translate(_ASCII_LETTERS).split())
        else:
            written, words = WORD.findall(text), set(WORD.findall(lowered))

        hits = account_details(text, lowered, words) + personal_numbers(text, words)
        hits += private_details(text, lowered, words)
        if "PRIVATE KEY" in text:
            hits += [Hit("secret", *match.span()) for match in PRIVATE_KEY.finditer(text)]
        kept = self._keep.spans(text, words)
        if hits:
            unsettled = blank(text, kept) if kept else text
            hits = [hit for hit in hits if _HAS_CONTENT.search(unsettled, hit.start, hit.end)]
        hidden = kept + self._kept_phrases.spans(text, words) + [(hit.start, hit.end) for hit in hits]
        hits += [Hit("term", *span) for span in self._strip.spans(text, words)]

        rest = blank(text, hidden) if hidden else text
        tokens, candidates = None, []
        if any(map(may_start_name, written)):
            tokens = Tokens(rest)
            candidates = list(find_names(tokens))
        if not text.isascii() and SCRIPTS.search(rest):
            candidates += find_east_asian_names(rest)
        if candidates:
            candidates = [found for found in candidates if not all(self.is_kept(word.key) for word in found.words)]
        return Reading(view, written, hits, candidates, rest, tokens)

    def is_kept(self, key: str) -> bool:
        """Whether a folded word is the name of the company or of one of its tools."""
        return key in self._kept_words


def settle(reading: Reading, names: list[Hit], roster: Roster) -> list[Hit]:
    """All of a text's details in order, as spans of its plain reading. Details that overlap become one."""
    hits = reading.hits + names + roster.unspaced_hits(reading.rest)
    if any(map(roster.knows, reading.written)):
        hits += roster.hits(reading.tokens or Tokens(reading.rest))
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


def splice(text: str, replacements: Iterable[tuple[int, int, str]]) -> str:
    """The text with each of the ordered spans replaced."""
    parts, position = [], 0
    for start, end, replacement in replacements:
        parts += [text[position:start], replacement]
        position = end
    return "".join([*parts, text[position:]])
