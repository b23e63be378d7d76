"""Lay the clusters out as the frames of `Discovery`, and cut the stream into sessions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from procmine_dagster.mining.clusters import Cluster
from procmine_dagster.mining.model import CASE_TYPES, CLUSTER_TYPES, LABEL_TYPES, STEP_TYPES
from procmine_dagster.mining.stream import Stream


def frame(rows: Sequence[tuple[Any, ...]], types: dict[str, str]) -> pd.DataFrame:
    columns = zip(*rows, strict=True) if rows else [()] * len(types)
    return pd.DataFrame(
        {name: pd.Series(list(cells), dtype=kind) for (name, kind), cells in zip(types.items(), columns, strict=True)}
    )


def tabulate(
    stream: Stream,
    row_nos: np.ndarray,
    clusters: list[Cluster],
    left_out: dict[int, str],
    strays: dict[int, int],
    peeks: dict[int, int],
    gap_seconds: float,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The labels, cases, clusters and steps. `strays` and `peeks` are as `sort_absences` gives them."""
    visits = stream.visits
    cases = sorted(
        ((case, number) for number, cluster in enumerate(clusters, start=1) for case in cluster.cases),
        key=lambda item: item[0].places[0],
    )
    step_nos = [{screen: no for no, screen in enumerate(cluster.steps, start=1)} for cluster in clusters]
    member: dict[int, tuple[int, int | None, str]] = {}
    for case_no, (case, number) in enumerate(cases, start=1):
        for place in case.places:
            member[place] = (case_no, step_nos[number - 1].get(visits[place].screen), case.hint)
    member.update({place: member[host] for place, host in strays.items()})

    labels = []
    session_no, boundary = 0, ""
    before: tuple[object, bool, str] = (None, False, "")
    for place, visit in enumerate(visits):
        own_case, step_no, hint = member.get(place, (None, None, ""))
        host = member[peeks[place]] if place in peeks else member.get(place)
        now = (host[0], host[1] is not None, host[2]) if host else (left_out[place], False, "")
        if now != before or visit.pause > gap_seconds:
            session_no += 1
            boundary = _boundary(before, now, is_new_day=not place or visit.day != visits[place - 1].day)
        before = now
        interrupted = host[0] if host and place in peeks else None
        text = stream.screens[visit.screen].text
        labels.append((text, hint, session_no, boundary, own_case, step_no, left_out.get(place, ""), interrupted))
    by_visit = frame(labels, {name: kind for name, kind in LABEL_TYPES.items() if name != "row_no"})
    by_row = by_visit.take(np.repeat(np.arange(len(visits)), [len(visit.rows) for visit in visits]))
    by_row.insert(0, "row_no", row_nos)

    case_rows = [
        (case_no, number, case.is_clean, case.is_id_corroborated, case.is_on_path)
        for case_no, (case, number) in enumerate(cases, start=1)
    ]
    cluster_rows = [(no, cluster.kind, cluster.label, cluster.reason) for no, cluster in enumerate(clusters, start=1)]
    step_rows = [
        (number, step_no, stream.screens[screen].app, stream.screens[screen].text, is_usual)
        for number, cluster in enumerate(clusters, start=1)
        for step_no, (screen, is_usual) in enumerate(cluster.steps.items(), start=1)
    ]
    return (
        by_row.reset_index(drop=True),
        frame(case_rows, CASE_TYPES),
        frame(cluster_rows, CLUSTER_TYPES),
        frame(step_rows, STEP_TYPES),
    )


def _boundary(before: tuple[object, bool, str], now: tuple[object, bool, str], is_new_day: bool) -> str:
    """The strongest evidence for a new session. The gap is named only when nothing else changed."""
    if is_new_day:
        return "day"
    if before == now:
        return "gap"
    if before[2] != now[2]:
        return "hint"
    return "app_order" if before[1] or now[1] else "topic"
