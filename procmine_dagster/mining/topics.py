"""Group the work outside routines by topic: first into cases within each day, then into clusters across days.

Knowledge work has no IDs and no order, only words that stay while the windows change. Windows that are open at any
hour, such as an inbox, say little, so they take the topic of the work around them.
"""

from collections import Counter
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from procmine_dagster.mining.hints import words
from procmine_dagster.mining.stream import Stream

SLICE_SECONDS = 90
SMOOTHING = 0.35  # weight of each neighbouring slice
CASE_DISTANCE = 0.9
CLUSTER_DISTANCE = 0.85
BLOCK = 600  # the most items that are compared with each other at once


def find_topics(stream: Stream, places: list[int], gap_seconds: float) -> list[list[list[int]]]:
    """Clusters of cases, each case a list of places, all in order of first appearance."""
    if not places:
        return []
    visits = [stream.visits[place] for place in places]
    starts = np.array([visit.start for visit in visits])
    days = np.array([visit.day for visit in visits])
    seconds = np.array([visit.seconds for visit in visits])

    terms = _terms(stream, places, starts)
    is_new = np.r_[True, (np.diff(starts // SLICE_SECONDS) != 0) | (np.diff(days) != 0)]
    slice_of = np.cumsum(is_new) - 1
    content = _unit(_sums(slice_of, np.sqrt(seconds + 1)) @ terms)
    firsts = np.flatnonzero(is_new)
    ends = np.array([visit.end for visit in visits])
    is_joined = (starts[firsts[1:]] - ends[firsts[1:] - 1] <= gap_seconds) & (np.diff(days[firsts]) == 0)
    smoothed = content
    if len(firsts) > 1:
        near = SMOOTHING * is_joined
        smoothed = _unit(sparse.diags_array([near, np.ones(len(firsts)), near], offsets=[-1, 0, 1]) @ content)

    case_of_slice = np.zeros(len(firsts), dtype=np.int64)
    count = 0
    day_starts = np.flatnonzero(np.r_[True, np.diff(days[firsts]) != 0, True])
    for first, stop in pairwise(day_starts):
        labels = _link(smoothed[first:stop], CASE_DISTANCE)
        case_of_slice[first:stop] = labels + count
        count += labels.max() + 1
    case_of = case_of_slice[slice_of]
    cluster_of = _link_in_blocks(_unit(_sums(case_of_slice, np.ones(len(firsts))) @ content))

    clusters: dict[int, dict[int, list[int]]] = {}
    for place, case in zip(places, case_of.tolist(), strict=True):
        clusters.setdefault(int(cluster_of[case]), {}).setdefault(case, []).append(place)
    return [list(cases.values()) for cases in clusters.values()]


def _terms(stream: Stream, places: list[int], starts: np.ndarray) -> sparse.csr_array:
    """Each visit's words, weighted by how few half-hours show the word, and the window."""
    windows: dict[str, int] = {}
    texts = []
    for place in places:
        visit = stream.visits[place]
        row = visit.rows[0]
        texts.append(stream.titles[row] or stream.summaries[row] or stream.screens[visit.screen].app)
    window_of = np.array([windows.setdefault(text, len(windows)) for text in texts])
    vocabulary: dict[str, int] = {}
    cells = [
        (window, vocabulary.setdefault(word, len(vocabulary)))
        for window, text in enumerate(windows)
        for word in dict.fromkeys(words(text) or [text])
    ]
    has_word = sparse.csr_array((np.ones(len(cells)), tuple(np.array(cells).T)))
    half_hour = np.unique(starts // 1800, return_inverse=True)[1]
    shown = sparse.csr_array((np.ones(len(places)), (half_hour, window_of))).sign()
    total = shown.shape[0] + 1
    word_weight = np.log(total / (shown @ has_word).sign().sum(axis=0))
    window_weight = np.log(total / shown.sum(axis=0))
    vectors = sparse.diags_array(window_weight) @ _unit(has_word @ sparse.diags_array(word_weight))
    return sparse.csr_array(vectors)[window_of]


def _sums(group_of: np.ndarray, weights: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((weights, (group_of, np.arange(len(group_of)))))


def _unit(vectors: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(vectors.multiply(vectors).sum(axis=1))
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(lengths, 1e-12)) @ vectors)


def _link(vectors: sparse.csr_array, distance: float) -> np.ndarray:
    """Average linkage on cosine distance; labels count from 0."""
    size = vectors.shape[0]
    if size < 2:
        return np.zeros(size, dtype=np.int64)
    distances = np.clip(1 - (vectors @ vectors.T).toarray()[np.triu_indices(size, 1)], 0, 1).round(9)
    return fcluster(linkage(distances, "average"), distance, "distance").astype(np.int64) - 1


def _link_in_blocks(vectors: sparse.csr_array) -> np.ndarray:
    """Link a block at a time, carrying the largest clusters so far into the next, to keep the cost linear."""
    labels = np.zeros(vectors.shape[0], dtype=np.int64)
    carried: list[int] = []
    centres = vectors[:0]
    sizes: Counter[int] = Counter()
    for first in range(0, vectors.shape[0], BLOCK):
        block = vectors[first : first + BLOCK]
        stacked = sparse.csr_array(sparse.vstack([centres, block]))
        local = _link(_unit(stacked), CLUSTER_DISTANCE)
        names = dict(zip(local[: len(carried)].tolist()[::-1], carried[::-1], strict=True))
        for at, group in enumerate(local[len(carried) :].tolist(), start=first):
            labels[at] = name = names.setdefault(group, at)
            sizes[name] += 1
        largest = sorted(names, key=lambda group: -sizes[names[group]])[: BLOCK // 3]
        carried = [names[group] for group in largest]
        centres = (_sums(local, np.ones(len(local))) @ stacked)[largest]
    return labels
