"""Sample and search the rows of a step."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

import pyarrow
from pyarrow import compute

from procmine_dagster.advice.model import Row


def sampled_runs(rows: Iterable[Row], most_runs: int, most_rows: int) -> list[list[Row]]:
    """The first rows of a few runs, which are spread over the window."""
    by_run = defaultdict(list)
    for row in rows:
        by_run[row.run_no].append(row)
    runs, count = sorted(by_run), min(len(by_run), most_runs)
    return [by_run[runs[place * len(runs) // count]][:most_rows] for place in range(count)]


def rows_matching(rows: Sequence[Row], pattern: str, column: str = "summary") -> list[Row]:
    """Arrow's search takes linear time, whatever the pattern and the text."""
    texts = pyarrow.array([getattr(row, column) for row in rows], pyarrow.large_string())
    return list(compress(rows, compute.match_substring_regex(texts, pattern, ignore_case=True).to_pylist()))
