"""Group similar items in time proportional to their number.

Each item joins the most similar of a few earlier *leaders*, or becomes one. Candidates come from an index of keys
that similar items must share, and both the index's lists and the comparisons per item are capped, so no input makes
this quadratic. Comparing with leaders alone also keeps a chain of small differences from joining unlike items.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np

LEADERS_PER_KEY = 12
COMPARISONS_PER_ITEM = 5


def follow_leaders(
    order: Iterable[int],
    keys: Callable[[int], Sequence[int]],
    similarity: Callable[[int, int], float],
    threshold: float,
) -> list[list[int]]:
    """Groups of the items in `order`, each with its leader first. `similarity` takes a leader and an item."""
    index: dict[int, list[int]] = {}
    groups: dict[int, list[int]] = {}
    for item in order:
        own = keys(item)
        best, leader = threshold, item
        if shared := [index[key] for key in own if key in index]:
            for candidate, _ in reversed(Counter(chain.from_iterable(shared)).most_common(COMPARISONS_PER_ITEM)):
                if (score := similarity(candidate, item)) >= best:
                    best, leader = score, candidate
        groups.setdefault(leader, []).append(item)
        if leader == item:
            for key in own:
                if len(leaders := index.setdefault(key, [])) < LEADERS_PER_KEY:
                    leaders.append(item)
    return list(groups.values())


class KeyTable:
    """The keys of many items, and how common each is, in flat arrays, which take far less memory than sets."""

    def __init__(self, keys_by_item: Iterable[Iterable[int]], weights: Sequence[int]) -> None:
        flat, self._starts = array("q"), [0]
        for keys in keys_by_item:
            flat.extend(keys)
            self._starts.append(len(flat))
        self._keys = np.array(flat, dtype=np.int64)
        which = np.unique(self._keys, return_inverse=True)[1]
        self._counts = np.bincount(which, np.repeat(weights, np.diff(self._starts)))[which].astype(np.int32)

    def keys(self, item: int) -> list[int]:
        return self._keys[self._starts[item] : self._starts[item + 1]].tolist()

    def counted(self, item: int) -> list[tuple[int, int]]:
        """An item's keys, each after the total weight of the items that have it."""
        return list(
            zip(self._counts[self._starts[item] : self._starts[item + 1]].tolist(), self.keys(item), strict=True)
        )
