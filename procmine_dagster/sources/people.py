"""Whose rows they are. Folders, an archive's folders, sheets and a user column all name people; periods do not."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from procmine_dagster import knowledge
from procmine_dagster.sources.files import blaming, may_name_people, shared_parts
from procmine_dagster.sources.model import Columns, Parts
from procmine_dagster.sources.table import Table
from procmine_dagster.sources.times import month_numbers


class Given(NamedTuple):
    path: Path
    folders: tuple[str, ...]  # those that it lies in, below the client's own
    columns: Columns


@dataclass
class Holding:
    """What one person has."""

    name: str  # as a folder, sheet or column spells it; empty where nothing names them. It is private
    files: dict[Path, Parts] = field(default_factory=dict)  # with no parts where the whole file is theirs
    folders: set[str] = field(default_factory=set)  # where a client.toml of their own may lie


class _Piece(NamedTuple):
    file: Given
    part: int
    places: tuple[str, ...]  # its folders, then an archive's, then its sheet
    user: str


def find_people(files: Sequence[Given], declared: Collection[str] = ()) -> list[Holding]:
    """Sort files and their parts among people, in the order of their names. A declared name is always a person's."""
    pieces = [piece for file in files for piece in _pieces(file)]
    stems = _stems({place for piece in pieces for place in piece.places}, {name.casefold() for name in declared})
    by_place: dict[str, list[tuple[_Piece, int]]] = defaultdict(list)
    for piece in pieces:
        depth = _naming_depth(piece.places, stems)
        by_place["" if depth is None else stems[piece.places[depth]]].append((piece, depth or 0))
    people: dict[str, Holding] = {}
    for stem, members in sorted(by_place.items()):
        has_users = len({piece.user for piece, _ in members} - {""}) > 1
        # A person is named after their earliest folder, so their key survives the adding of a later month.
        name = min((piece.places if stem else piece.file.folders)[depth : depth + 1] for piece, depth in members)
        for piece, depth in members:
            user = piece.user if has_users else ""
            person = people.setdefault(user or stem, Holding(user or "".join(name)))
            person.name = person.name if user else "".join(name)
            person.files[piece.file.path] = (*person.files.get(piece.file.path, ()), (piece.part, user))
            person.folders |= {"/".join(piece.file.folders[: depth + 1])} - {""}
    for file in files:
        owners = [person for person in people.values() if file.path in person.files]
        if len(owners) == 1:
            owners[0].files[file.path] = ()
    return sorted(people.values(), key=lambda person: person.name)


def _pieces(file: Given) -> list[_Piece]:
    with blaming(file.path.name):
        if not may_name_people(file.path, file.columns):
            return [_Piece(file, 0, file.folders, "")]
        return [
            _Piece(file, number, (*file.folders, *part.folders, *filter(None, [part.sheet])), user)
            for number, part in enumerate(shared_parts(file.path, file.columns))
            if not (isinstance(part.content, Table) and part.content.cells.empty and number)
            for user in (part.content.people() if isinstance(part.content, Table) else None) or [""]
        ]


def _naming_depth(places: tuple[str, ...], stems: dict[str, str]) -> int | None:
    """Which of a file's folders is the first to name someone. In 2026/03, the 03 is a month and no staff number."""
    for depth, place in enumerate(places):
        is_month = depth > 0 and re.fullmatch(r"20\d\d \d\d?|\d\d \d\d", f"{places[depth - 1]} {place}")
        if stems[place] and not is_month:
            return depth
    return None


def _stems(names: set[str], declared: set[str]) -> dict[str, str]:
    """What is left of each name without its period, so that "Ana March 2026" and "Ana April 2026" are one person."""
    stems = {name: name.casefold() if name.casefold() in declared else _without_period(name) for name in names}
    months = [name for name, stem in stems.items() if stem in month_numbers()]
    # Beside other people, Jan and April are people too.
    if all(stem in month_numbers() for stem in stems.values() if stem) and declared.isdisjoint(stems.values()):
        stems |= dict.fromkeys(months, "")
    return stems


def _without_period(name: str) -> str:
    words = " ".join(re.findall(r"[^\W\d_]+|\d+", name.casefold()))
    rest = " ".join(_period().sub(" ", words).split())
    if _container().fullmatch(" ".join(word for word in rest.split() if word not in month_numbers())) or (
        rest != words and rest in ("to", "until", "bis")
    ):
        return ""
    return rest if rest != words else " ".join(name.casefold().split())


@cache
def _period() -> re.Pattern[str]:
    words = knowledge.load("columns")["not_people"]
    year, month, number = r"20[123]\d", f"(?:{'|'.join(month_numbers())})", r"\d\d?"
    forms = [
        rf"{year}(?:0[1-9]|1[0-2])(?:[0-3]\d)?(?: \d{{6}})?",
        rf"(?:{year} )?(?:{'|'.join(words['periods'])}) (?:{year}|{number}(?: {number})?(?: {year})?)",
        rf"{year}(?: {number})?(?: {month})?(?: {number})*",
        rf"(?:{number} )*(?:{month} )?(?:{number} )?{year}",
        rf"(?:{number} )+{month}(?: {number})?|{month}(?: {number})+",
        r"^[0-3]\d [0-3]\d(?: \d\d)?$",
        rf"^(?:{'|'.join(words['weekdays'])})(?: {number})*$",
    ]
    return re.compile(rf"\b(?:{'|'.join(forms)})\b")


@cache
def _container() -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(knowledge.load('columns')['not_people']['containers'])})(?: \d+)*")
