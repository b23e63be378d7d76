"""Cut the work outside routines into sittings: what was done on one subject in one day.

Knowledge work has no IDs and no order, only words that stay while the windows change. Windows that are open at any
hour, such as an inbox, say little, so they take the topic of the work around them.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from procmine_dagster.mining.documents import split_by_subject
from procmine_dagster.mining.similarity import link, unit
from procmine_dagster.mining.stream import Stream
from procmine_dagster.mining.windows import Window, read_windows

SLICE_SECONDS = 60
MEMORY_SECONDS = 90  # a slice takes on the words of those around it, fading by a factor of e in this time
REACH = 10  # slices on either side that are near enough to count
TOPIC_DISTANCE = 0.925
APP_WEIGHT = 0.5  # of an app's name, against a word of the title
RARITY = 0.7  # the power to which the rarity of a word or window is raised
SWITCH = 0.3  # what a change of topic costs, in slices that fit perfectly
PAUSE_SECONDS = 600  # after a pause the cost fades, by a factor of e in this time


def find_sittings(stream: Stream, places: list[int]) -> list[list[int]]:
    """The places of each sitting, in order of first appearance."""
    if not places:
        return []
    window_at = read_windows(stream, places)
    return sorted(split_by_subject(stream, window_at, _topics(stream, window_at, places)))


def _topics(stream: Stream, window_at: dict[int, Window], places: list[int]) -> list[list[int]]:
    visits = [stream.visits[place] for place in places]
    starts = np.array([visit.start for visit in visits])
    seconds = np.array([visit.seconds for visit in visits])

    # A long visit is cut into parts, so that half an hour on one document weighs as much as half an hour of hopping.
    parts = np.clip(np.round(seconds / SLICE_SECONDS), 1, 60).astype(np.int64)
    visit_of = np.repeat(np.arange(len(visits)), parts)
    first_part = np.cumsum(parts) - parts
    lengths = (seconds / parts)[visit_of]
    times = starts[visit_of] + (np.arange(len(visit_of)) - first_part[visit_of] + 0.5) * lengths
    days = np.array([visit.day for visit in visits])[visit_of]
    slice_of = np.cumsum(np.r_[True, (np.diff(times // SLICE_SECONDS) != 0) | (np.diff(days) != 0)]) - 1
    content = sparse.csr_array((np.sqrt(lengths + 1), (slice_of, visit_of))) @ describe_visits(
        stream, window_at, places
    )
    counts = np.bincount(slice_of)
    slice_times, slice_days = np.bincount(slice_of, times) / counts, days[np.cumsum(counts) - 1]

    smoothing = _smoothing(slice_times)
    scores, times_by_day = [], []
    for first, stop in pairwise(np.flatnonzero(np.r_[True, np.diff(slice_days) != 0, True])):
        day, near = content[first:stop], smoothing[first:stop, first:stop]
        products = (day @ day.T).toarray()
        scores.append(_fit(link(near @ (near @ products).T, TOPIC_DISTANCE), products))
        times_by_day.append(slice_times[first:stop])
    topic_of_slice = _sharpen(scores, times_by_day)
    topics: dict[int, list[int]] = {}
    for place, topic in zip(places, topic_of_slice[slice_of[first_part + parts // 2]].tolist(), strict=True):
        topics.setdefault(topic, []).append(place)
    return list(topics.values())


def _fit(labels: np.ndarray, products: np.ndarray) -> np.ndarray:
    """How well each slice's own words fit each topic of its day."""
    member = np.eye(labels.max() + 1)[labels]
    own, dots = products.diagonal()[:, None], products @ member
    # A slice is compared with the rest of its topic, without itself.
    squares = (member * dots).sum(axis=0) - member * (2 * dots - own)
    scores = ((dots - member * own) / np.sqrt(np.maximum(squares, 1e-9) * (own.mean() + 1e-9))).round(9)
    return np.asarray(scores + 1e-6 * member)


def _sharpen(scores_by_day: list[np.ndarray], times_by_day: list[np.ndarray]) -> np.ndarray:
    """Smoothing blurs where topics meet. Give each slice the topic its own words fit, at a cost for each change.

    This is Viterbi decoding, of all days side by side. No two days share a topic's number.
    """
    lengths = np.array([len(times) for times in times_by_day])
    days, width = np.arange(len(lengths)), max(scores.shape[1] for scores in scores_by_day)
    totals, costs = np.full((lengths.max(), len(days), width), -np.inf), np.zeros((lengths.max(), len(days)))
    for day, (scores, times) in enumerate(zip(scores_by_day, times_by_day, strict=True)):
        totals[: len(times), day, : scores.shape[1]] = scores
        costs[: len(times) - 1, day] = SWITCH * np.exp(-np.maximum(np.diff(times) - SLICE_SECONDS, 0) / PAUSE_SECONDS)
    floors = np.zeros_like(costs)  # what any topic has if the best one is left for it
    for at in range(len(totals) - 1):
        floors[at] = totals[at].max(axis=1) - costs[at]
        totals[at + 1] += np.maximum(totals[at], floors[at, :, None])
    best, is_real = totals.argmax(axis=2), np.arange(len(totals))[:, None] < lengths
    for at in reversed(range(len(totals) - 1)):
        stays = is_real[at + 1] & (totals[at, days, best[at + 1]] >= floors[at])
        best[at, stays] = best[at + 1, stays]
    return np.asarray((best + days * width).T[is_real.T])


def _smoothing(times: np.ndarray) -> sparse.csr_array:
    offsets = [offset for offset in range(-REACH, REACH + 1) if abs(offset) < len(times)]
    bands = [np.exp(-np.abs(times[abs(o) :] - times[: len(times) - abs(o)]) / MEMORY_SECONDS) for o in offsets]
    return sparse.diags_array(bands, offsets=offsets, format="csr")


def describe_visits(stream: Stream, window_at: dict[int, Window], places: list[int]) -> sparse.csr_array:
    """Each visit's words, weighted by how few half-hours show the word, and the window."""
    windows: dict[Window, int] = {}
    window_of = np.array([windows.setdefault(window_at[place], len(windows)) for place in places])
    starts = np.array([stream.visits[place].start for place in places])
    vocabulary: dict[str, int] = {}
    cells = [
        (number, vocabulary.setdefault(word, len(vocabulary)))
        for window, number in windows.items()
        for word in window.terms
    ]
    has_word = sparse.csr_array((np.ones(len(cells)), tuple(np.array(cells).T)))
    half_hour = np.unique(starts // 1800, return_inverse=True)[1]
    shown = sparse.csr_array((np.ones(len(places)), (half_hour, window_of))).sign()
    total = shown.shape[0] + 1
    word_weight = np.log(total / (shown @ has_word).sign().sum(axis=0)) ** RARITY
    word_weight *= [APP_WEIGHT if word[0] == "@" else 1 for word in vocabulary]
    window_weight = np.log(total / shown.sum(axis=0)) ** RARITY
    vectors = sparse.diags_array(window_weight) @ unit(has_word @ sparse.diags_array(word_weight))
    return sparse.csr_array(vectors)[window_of]
