"""Which column of a table is which, from the spellings in knowledge/columns.toml."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from procmine_dagster import knowledge
from procmine_dagster.sources.durations import UNIT_MS

ROWS_ABOVE_HEADER = 50
_LONGEST_SPELLING = 60
_WORDS_IN_A_SENTENCE = 5


@dataclass(frozen=True)
class Header:
    """A header row that describes a capture."""

    names: tuple[str, ...]  # every cell, without case or punctuation
    places: dict[str, int]  # role to position
    units: dict[str, str]  # role to the ending of its name, such as minutes or utc
    repeated: tuple[str, ...]  # roles that two columns claim under one name

    @property
    def activitywatch_bucket(self) -> str | None:
        """The type of bucket, where this is exactly the layout of an ActivityWatch export."""
        names = set(self.names) - {"", "id"}
        if not {"timestamp", "duration"} <= names:
            return None
        if names == {"timestamp", "duration", "status"}:
            return "afkstatus"
        if "app" not in names and {"url", "tab"} <= self.places.keys():
            return "web.tab.current"
        is_window = {"app", "title"} <= names <= {"timestamp", "duration", "app", "title", "url", "incognito"}
        return "currentwindow" if is_window and "id" not in self.names else None


def find_header(cells: Sequence[str]) -> Header | None:
    """Read a row as a header. It needs a start time and something that says what was on the screen."""
    if cells and len(cells[0].split()) >= _WORDS_IN_A_SENTENCE and squeeze(cells[0][:200]) not in _spellings():
        return None  # a title that lists the columns
    names = tuple(squeeze(cell) if len(cell) <= _LONGEST_SPELLING else "?" for cell in cells)
    claims = sorted((*_spellings()[name], place) for place, name in enumerate(names) if name in _spellings())
    places: dict[str, int] = {}
    units: dict[str, str] = {}
    for _, role, unit, place in claims:
        if role not in places:
            places[role], units[role] = place, unit
    if "app" in places:
        for role, spellings in knowledge.load("columns")["weak_roles"].items():
            for name in filter(names.__contains__, spellings):
                places.setdefault(role, names.index(name))
    repeated = tuple(role for role, place in places.items() if names.count(names[place]) > 1)
    header = Header(names, places, units, repeated)
    has_content = places.keys() & {"app", "title", "url"} or header.activitywatch_bucket
    return header if places.keys() & {"start", "start_date"} and has_content else None


@lru_cache(maxsize=4096)
def squeeze(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


@cache
def _spellings() -> dict[str, tuple[int, str, str]]:
    """Each spelling's rank, role and unit."""
    words = knowledge.load("columns")
    endings = [(squeeze(ending), unit) for unit, spellings in words["units"].items() for ending in spellings]
    found = {ending: (999, "duration", unit) for ending, unit in endings if unit in UNIT_MS and len(ending) > 2}
    for role in ("start", "start_date", "end", "end_date", "duration"):
        for rank, name in enumerate(map(squeeze, words["roles"][role])):
            for ending, unit in endings:
                found[name + ending] = found[f"{name}in{ending}"] = (rank, role, unit)
    for role, spellings in words["roles"].items():
        found |= {squeeze(name): (rank, role, "") for rank, name in enumerate(spellings)}
    return found
