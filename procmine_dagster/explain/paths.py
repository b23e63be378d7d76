"""The figures of a ledger, and finding one by the path that a user types."""

import difflib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from procmine_dagster import knowledge, markup
from procmine_dagster.engine.schemas import sql_types
from procmine_dagster.errors import InputError
from procmine_dagster.stages import ANALYSIS

Path = tuple[str | int, ...]

_RANGE = ("low", "base", "high")
_MAIN_PARTS = ("base", "value", "median", "hourly_rate")  # what a path means when it stops one step short
_MOST_SUGGESTIONS = 6


def figures(ledger: Mapping[str, Any]) -> dict[Path, Any]:
    """Every number, every figure that is null for want of a value, and the texts that quote figures."""
    known = knowledge.load("figures")
    return {
        path: value
        for path, value in _leaves(ledger, ())
        if type(value) in (int, float)
        or (value is None and cell_of(pattern(path)))
        or (value and pattern(path) in known["texts"])
    }


def cell_of(pattern: str) -> str:
    """Where a number is copied from, as "table: expression". Empty for anything else."""
    known, (part, _, name) = knowledge.load("figures"), pattern.rpartition(".")
    table = None if pattern in known["texts"] else known["tables"].get(part)
    is_number = table and sql_types(ANALYSIS.stages[table].table).get(name) in ("double", "bigint")
    return str(known["numbers"].get(pattern, f"{table}: {name}" if is_number else ""))


def spelt(path: Path) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")


def pattern(path: Path) -> str:
    return re.sub(r"\[\d+\]", "[]", spelt(path))


def without_range(path: Path) -> tuple[Path, str]:
    """The path of a range, and the suffix of the column for the end that is meant."""
    return (path[:-1], "" if path[-1] == "base" else f"_{path[-1]}") if path[-1] in _RANGE else (path, "")


def resolve(ledger: Mapping[str, Any], known: Mapping[Path, Any], typed: str) -> Path:
    """A place in a list may be `[0]`, `.0` or the entry's id, and a process's id may begin the path."""
    path = _followed(ledger, typed)
    if found := next((one for one in (path, *((*path, part) for part in _MAIN_PARTS)) if one in known), None):
        return found
    shown = markup.one_line(typed)[:120]
    if path and (below := [one for one in known if one[: len(path)] == path]):
        problem, near = "holds several figures. Name one, such as", below
    else:
        problem, near = "is not a figure of this ledger.", _near(path, known)
        if path[:1] == ("processes",) and _is_undetailed(ledger, path):
            problem = "is not worked out, as that process is not selected for detail (see `procmine decide`)."
        problem += " Did you mean" if near else ""
    names = list(dict.fromkeys(spelt(one).removesuffix(".base") for one in near if one[-1] not in ("low", "high")))
    suggestions = ":" + "".join(f"\n  {name}" for name in names[:_MOST_SUGGESTIONS]) if near else ""
    raise InputError(f"{shown!r} {problem}{suggestions}\n`procmine explain CLIENT --list` lists every figure.")


def _followed(ledger: Mapping[str, Any], typed: str) -> Path:
    parts = re.findall(r"[^\s.\[\]'\"$/]+", typed[:500].casefold())
    if parts[:1] and any(process.get("id") == parts[0] for process in ledger.get("processes", ())):
        parts.insert(0, "processes")
    path: list[str | int] = []
    here: Any = ledger
    for part in parts:
        if isinstance(here, list):
            ids = [entry.get("id") if isinstance(entry, dict) else None for entry in here]
            place = ids.index(part) if part in ids else int(part) if part.isdecimal() else None
            path.append(part if place is None else place)
            here = here[place] if place is not None and place < len(here) else None
        else:
            path.append(part)
            here = here.get(part) if isinstance(here, dict) else None
    return tuple(path)


def _near(path: Path, known: Mapping[Path, Any]) -> list[Path]:
    typed = spelt(path)
    names = {spelt(one).removesuffix(".base"): one for one in known if one[-1] not in ("low", "high")}
    ending = [name for name in names if path and name.endswith(f".{path[-1]}")] if len(path) == 1 else []
    close = difflib.get_close_matches(typed, names, _MOST_SUGGESTIONS, 0.6)
    return [names[name] for name in [*ending, *close] or [name for name in names if typed and typed in name]]


def _is_undetailed(ledger: Mapping[str, Any], path: Path) -> bool:
    processes = dict(enumerate(ledger["processes"]))
    return len(path) > 2 and path[1] in processes and processes[int(path[1])].get(path[2], True) is None


def _leaves(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict | list):
        for name, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(part, (*path, name))
    else:
        yield path, value
