"""Cutting rows to stretches of time."""

import numpy as np
import pandas as pd

from procmine_dagster.sources import limits
from procmine_dagster.sources.faults import OverLimit
from procmine_dagster.sources.reading import is_kept, set_aside

Spans = tuple[np.ndarray, np.ndarray]  # starts and ends, in order and apart


def union(rows: pd.DataFrame, bridge_ms: int = 0) -> Spans:
    """The time that the rows cover, with gaps of up to `bridge_ms` closed."""
    rows = rows.sort_values("started_ms")
    starts, reach = rows["started_ms"].to_numpy(float), rows["ended_ms"].cummax().to_numpy(float)
    if not len(starts):
        return starts, reach
    is_break = starts[1:] > reach[:-1] + bridge_ms
    return starts[np.r_[True, is_break]], reach[np.r_[is_break, True]]


def complement(spans: Spans) -> Spans:
    return np.r_[-np.inf, spans[1]], np.r_[spans[0], np.inf]


def cut_to(rows: pd.DataFrame, spans: Spans) -> pd.DataFrame:
    """Keep each row's time inside the spans. A row over several becomes several; one outside all is set aside."""
    is_open = (is_kept(rows) & rows["ended_ms"].notna()).to_numpy()
    start, end = rows["started_ms"].to_numpy(float), rows["ended_ms"].to_numpy(float)
    first = np.searchsorted(spans[1], start, "right")
    after = np.where(end > start, np.searchsorted(spans[0], end, "left"), np.searchsorted(spans[0], end, "right"))
    is_cut = is_open & (after > first)
    pieces = np.where(is_cut, after - first, 1)
    if pieces.sum() > limits.ROWS:
        raise OverLimit(limits.ROWS, "rows")
    source = np.repeat(np.arange(len(rows)), pieces)
    span = first[source] + np.arange(len(source)) - np.repeat(pieces.cumsum() - pieces, pieces)
    result, inside = rows.iloc[source].reset_index(drop=True), is_cut[source]
    result.loc[inside, "started_ms"] = np.maximum(start[source][inside], spans[0][span[inside]])
    result.loc[inside, "ended_ms"] = np.minimum(end[source][inside], spans[1][span[inside]])
    set_aside(result, (is_open & ~is_cut)[source], "away from the computer")
    return result
