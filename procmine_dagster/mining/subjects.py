"""Join the sittings of different days that are spent on one subject: an account, a thesis, this week's update."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from procmine_dagster.mining.documents import standing_documents
from procmine_dagster.mining.similarity import cluster, matrix
from procmine_dagster.mining.stream import Stream
from procmine_dagster.mining.windows import WORK_SECONDS, Feature, Window, content_of, main_windows

SUBJECT_DISTANCE = 0.7


@dataclass(frozen=True, eq=False)
class Subject:
    sittings: list[list[int]]
    spent: Counter[Window]  # on its content

    @cached_property
    def by_feature(self) -> Counter[Feature]:
        seconds: Counter[Feature] = Counter()
        for window, some in self.spent.items():
            for feature in window.features:
                seconds[feature] += some
        return seconds

    def time_on(self, features: Iterable[Feature]) -> Counter[Window]:
        """On the windows that show any of these."""
        wanted = set(features)
        return Counter({window: some for window, some in self.spent.items() if not wanted.isdisjoint(window.features)})


def find_subjects(stream: Stream, window_at: dict[int, Window], sittings: list[list[int]]) -> list[Subject]:
    """Sittings are of one subject when they spend their time on the same documents.

    A web page or a screen of an app keeps its title whatever it is used for, and so does a standing document.
    """
    contents = [content_of(stream, window_at, sitting) for sitting in sittings]
    worked = [
        number
        for number, sitting in enumerate(sittings)
        if contents[number].total() >= max(WORK_SECONDS, 2 * _coding_seconds(stream, sitting))
    ]
    standing = standing_documents([contents[number] for number in worked])
    documents = [
        {
            window.tokens: math.sqrt(contents[number][window])
            for window in reversed(main_windows(contents[number]))
            if window.is_document and window not in standing
        }
        for number in worked
    ]
    return [
        Subject([sittings[worked[row]] for row in rows], sum((contents[worked[row]] for row in rows), Counter()))
        for rows in cluster(matrix(documents), SUBJECT_DISTANCE)
    ]


def _coding_seconds(stream: Stream, sitting: list[int]) -> int:
    """Where programming takes much of the time, the pages beside it are what it needed, not the work."""
    return sum(stream.visits[place].weight for place in sitting if stream.visits[place].discard_reason == "programming")
