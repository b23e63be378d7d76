"""The window that each visit shows, with the words by which knowledge work is compared."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from procmine_dagster import knowledge
from procmine_dagster.cleaning.apps import OTHER_APP, OTHER_WEBSITE
from procmine_dagster.mining.hints import words
from procmine_dagster.mining.stream import Stream

WORK_SECONDS = 180  # less time than this on something is a look at it, not work on it
MAIN_SHARE = 0.06  # of a sitting's content, that a window or word must fill to describe it
UNKNOWN_APPS = (OTHER_APP, OTHER_WEBSITE)
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z\d]{1,4}$")
_VERSION = re.compile(r"(?i)(?<![a-z])v(?:ersion)? ?\d[\d.]*|\(\d\)")
TOKEN = re.compile(r"⟦[^⟧]*⟧|\d+(?:[-_./]\d+)*|(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff])+")
# A document that is named by a date, after a person or by a code such as C1042 follows a convention, as one with a
# fixed word does. Each series of codes is a convention of its own.
_DATE = "⟦date⟧"
_CONVENTIONS = {
    _DATE: re.compile(r"(?<!\d)(?:20\d\d[-_.]?[01]\d[-_.]?[0-3]\d|\d\d?[-./]\d\d?[-./]20\d\d)(?!\d)"),
    "⟦name⟧": re.compile("⟦(?:name|doubtful):[^⟧]*⟧"),
}
_CODE = re.compile(r"(?<![^\W_])([^\W\d_]{1,12})-?(?!20\d\d(?!\d))\d{2,}(?![^\W_])")


class Feature(NamedTuple):
    """Something that many titles can have in common: a word in one kind of app, or an app made for one kind of work."""

    where: str  # the function group, or the app
    word: str = ""

    @property
    def is_of_documents(self) -> bool:
        return self.where in knowledge.load("mining")["document_groups"]

    @property
    def is_convention(self) -> bool:
        return self.word.startswith("⟦")

    @property
    def is_of_people_or_cases(self) -> bool:
        """Some people date every file, but none names every file after a person or a case."""
        return self.is_convention and self.word != _DATE


@dataclass(frozen=True, eq=False)
class Window:
    """One title in one app. Equal windows are one object."""

    app: str
    group: str
    title: str
    name: str  # the title less any version or extension
    is_document: bool
    is_talk: bool  # mail, chat, a calendar or a call
    is_content: bool  # neither talk, nor a search, folder or other window that only leads to the work

    @cached_property
    def is_passing(self) -> bool:
        return self.name.casefold() in _passing_titles()

    @cached_property
    def is_leisure(self) -> bool:
        return self.group in knowledge.load("mining")["leisure_groups"]

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        """Its words, numbers, dates and pseudonyms, in lower case."""
        return tuple(TOKEN.findall(self.name.casefold()))

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """Every word of its title once, and its app. Topics are told apart by these."""
        return tuple(dict.fromkeys([*words(self.title), f"@{self.app}"]))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Those that can say what kind of work it is, which the app's own name does not."""
        own = self.app.casefold().split()
        return tuple(
            word for word in dict.fromkeys(words(self.name)) if _is_telling(word, self.name) and word not in own
        )

    @cached_property
    def conventions(self) -> dict[str, tuple[str, ...]]:
        """Those that a document's name follows, each with its values."""
        if not self.is_document:
            return {}
        found = {mark: tuple(pattern.findall(self.name)) for mark, pattern in _CONVENTIONS.items()}
        found |= {f"⟦{code[1]}#⟧": (code[0],) for code in _CODE.finditer(self.name.casefold())}
        return {mark: values for mark, values in found.items() if values}

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        is_special = self.app not in UNKNOWN_APPS and self.group not in knowledge.load("mining")["any_subject_groups"]
        own = (Feature(self.group, word) for word in (*self.words, *self.conventions))
        return (*own, *[Feature(self.app)] * is_special)

    def has_name_of(self, other: "Window") -> bool:
        """In two apps, one shared word will do. In one app, a title may only add to the other, as a view of it does."""
        if self.app != other.app:
            return any(token in other.tokens and (token in self.words or token[0] == "⟦") for token in self.tokens)
        return set(self.tokens) <= set(other.tokens) or set(other.tokens) <= set(self.tokens)

    def is_in_series_with(self, other: "Window") -> bool:
        """Whether two titles in one app differ in one stretch, and no more than half of the shorter."""
        start = sum(takewhile(bool, map(eq, self.tokens, other.tokens)))
        end = sum(takewhile(bool, map(eq, reversed(self.tokens), reversed(other.tokens))))
        is_alike = 2 * (start + end) >= min(len(self.tokens), len(other.tokens))
        return self.app == other.app and is_alike and not self.has_name_of(other)


def read_windows(stream: Stream, places: Iterable[int]) -> dict[int, Window]:
    windows: dict[tuple[str, str, str, str], Window] = {}
    window_at: dict[int, Window] = {}
    visits, titles, summaries = stream.visits, stream.titles, stream.summaries
    for place in places:
        visit = visits[place]
        title = titles[visit.rows.start] or summaries[visit.rows.start]
        if not title and place - 1 in window_at and window_at[place - 1].app == visit.app:
            window_at[place] = window_at[place - 1]  # a menu or dialog of the window before it
            continue
        key = (visit.app, visit.group, title, visit.discard_reason)
        window_at[place] = windows.get(key) or windows.setdefault(key, _window(*key))
    return window_at


@lru_cache(maxsize=8192)  # a person's month; sittings and then clusters are found from the same windows
def _window(app: str, group: str, title: str, discard_reason: str) -> Window:
    known = knowledge.load("mining")
    name = _VERSION.sub(" ", _EXTENSION.sub("", title))
    is_talk = group in known["communication_groups"] or group in known["meeting_groups"]
    is_content = not (is_talk or discard_reason or name.casefold() in _passing_titles())
    is_document = is_content and group in known["document_groups"]
    return Window(app, group, title, name, is_document, is_talk, is_content)


@cache
def _passing_titles() -> frozenset[str]:
    return frozenset(["", *map(str.casefold, knowledge.load("mining")["passing_titles"])])


def _is_telling(word: str, title: str) -> bool:
    """In alphabetic scripts a short word is mostly an article or a preposition, unless it is written in capitals."""
    is_long = len(word) > 3 or word[0] > "\u08ff" or (len(word) == 3 and word.upper() in title)
    return is_long and word[0] != "⟦" and not word.isdigit()


def time_by_window(stream: Stream, window_at: dict[int, Window], places: Iterable[int]) -> Counter[Window]:
    spent: dict[Window, int] = defaultdict(int)  # twice as fast as a Counter
    visits = stream.visits
    for place in places:
        spent[window_at[place]] += visits[place].weight
    return Counter(spent)


def content_of(stream: Stream, window_at: dict[int, Window], places: list[int]) -> Counter[Window]:
    return time_by_window(stream, window_at, [place for place in places if window_at[place].is_content])


def main_windows(spent: Counter[Window]) -> list[Window]:
    least = MAIN_SHARE * spent.total()
    return [window for window, seconds in spent.most_common() if seconds >= least]
