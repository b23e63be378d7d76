"""Give each cluster an id that is the same in any home, and that a process keeps when new data changes it a little."""

import hashlib
import json
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pandas as pd

from procmine_dagster.errors import InputError
from procmine_dagster.home.client import Client
from procmine_dagster.mining.clusters import Labels
from procmine_dagster.mining.model import LISTED_KINDS
from procmine_dagster.mining.stream import rows_of
from procmine_dagster.storage import write_files

FORMAT_VERSION = 1
MIN_LIKENESS = 0.5  # more alike than not
NEAR_MS = 120_000  # about the length of a step


@dataclass(frozen=True)
class Trace:
    """What a routine is recognised by: its screens, and the moments at which its runs began."""

    screens: frozenset[str]
    starts: frozenset[int]

    def likeness(self, other: "Trace") -> tuple[float, float]:
        """The stronger and the weaker of the two agreements. Runs are compared over the time that both cover."""
        first, last = max(min(self.starts), min(other.starts)), min(max(self.starts), max(other.starts))
        in_reach = sum(first <= start <= last for start in self.starts | other.starts)
        by_runs = len(self.starts & other.starts) / max(in_reach, 1)
        by_screens = len(self.screens & other.screens) / max(len(self.screens | other.screens), 1)
        return max(by_runs, by_screens), min(by_runs, by_screens)

    def continues(self, old: "Trace") -> int:
        """The old runs that begin when one of these does, or nearly: a run that loses its first step begins later."""
        if self.screens.isdisjoint(old.screens):
            return len(self.starts & old.starts)
        starts = sorted(self.starts)
        return sum(bisect_left(starts, at - NEAR_MS) < bisect_right(starts, at + NEAR_MS) for at in old.starts)


def assign_ids(routines: dict[int, Trace], known: dict[str, Trace]) -> dict[int, str]:
    """Ids by cluster number. Pairs with most runs in common are matched first, and no known id goes to a stranger."""
    pairs = [
        (len(trace.starts & old.starts), likeness, name, number)
        for name, old in known.items()
        for heir in [_heir(old, routines)]
        for number, trace in routines.items()
        if (likeness := trace.likeness(old))[0] >= MIN_LIKENESS or number == heir
    ]
    ids: dict[int, str] = {}
    for _, _, name, number in sorted(pairs, reverse=True):
        if number not in ids and name not in ids.values():
            ids[number] = name
    taken = set(known)
    for number, trace in sorted(routines.items(), key=lambda item: min(item[1].starts)):
        if number not in ids:
            ids[number] = _new_id("p", sorted(trace.screens), taken)
    return ids


def _heir(old: Trace, routines: dict[int, Trace]) -> int | None:
    """The largest part of a process whose runs are now found in several, or with other steps."""
    shared = {number: trace.continues(old) for number, trace in routines.items()}
    first = min((min(trace.starts) for trace in routines.values()), default=0)
    in_window = sum(start >= first for start in old.starts)
    if sum(shared.values()) < max(1, MIN_LIKENESS * in_window):
        return None
    return max(shared, key=lambda number: (len(routines[number].starts & old.starts), shared[number]))


def _new_id(prefix: str, signature: object, taken: set[str]) -> str:
    digests = (hashlib.sha256(json.dumps([signature, salt]).encode()).hexdigest()[:6] for salt in count())
    name = next(f"{prefix}-{digest}" for digest in digests if f"{prefix}-{digest}" not in taken)
    taken.add(name)
    return name


def known_ids(client: Client, person: str) -> set[str]:
    """Of the routines of this and every earlier analysis."""
    return set(_read_known(id_store(client, person)))


def id_store(client: Client, person: str) -> Path:
    return client.warehouse_folder / "process-ids" / f"{person}.json"


def _read_known(path: Path) -> dict[str, Trace]:
    if not path.exists():
        return {}
    stored = json.loads(path.read_text(encoding="utf-8"))
    if stored["format_version"] > FORMAT_VERSION:
        raise InputError("The stored process ids are of a later format than this procmine reads. Upgrade procmine.")
    return {name: Trace(frozenset(t["screens"]), frozenset(t["starts"])) for name, t in stored["processes"].items()}


def _write_known(path: Path, known: dict[str, Trace]) -> None:
    processes = {name: {"screens": sorted(t.screens), "starts": sorted(t.starts)} for name, t in sorted(known.items())}
    write_files({path: json.dumps({"format_version": FORMAT_VERSION, "processes": processes})})


def identify(client: Client, person: str, labels: Labels, activities: pd.DataFrame) -> dict[int, str]:
    """The id of each cluster number. Those of processes are stored for the next analysis."""
    screens, starts = defaultdict(set), defaultdict(set)
    for number, app, screen, is_on_path in rows_of(labels.steps, "cluster_no", "app", "screen", "is_on_path"):
        if is_on_path:
            screens[number].add(f"{app}: {screen}")
    firsts = labels.rows[["row_no", "case_no"]].dropna().drop_duplicates("case_no")
    firsts = firsts.merge(activities[["row_no", "started_ms"]])
    cluster_of = dict(rows_of(labels.cases, "case_no", "cluster_no"))
    for case_no, started_ms in rows_of(firsts, "case_no", "started_ms"):
        starts[cluster_of[case_no]].add(started_ms)
    kinds = {number: kind for number, kind in sorted(rows_of(labels.clusters, "cluster_no", "kind")) if starts[number]}
    listed = {n: Trace(frozenset(screens[n]), frozenset(starts[n])) for n in kinds if kinds[n] in LISTED_KINDS}

    path = id_store(client, person)
    known = _read_known(path)
    ids = assign_ids(listed, known)
    _write_known(path, known | {ids[number]: trace for number, trace in listed.items()})
    taken: set[str] = set()
    return ids | {n: _new_id("x", [kind, min(starts[n])], taken) for n, kind in kinds.items() if n not in listed}
