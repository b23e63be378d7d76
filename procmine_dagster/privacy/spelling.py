"""Whether a word that no list has is spelt like a person's name: a linear model over its runs of letters."""

from __future__ import annotations

from array import array
from functools import cache, lru_cache
from importlib.resources import files
from zlib import crc32

from procmine_dagster import knowledge

BUCKETS = 1 << 17
STEPS_PER_UNIT = 32  # a weight is stored in one signed byte


def letter_runs(key: str) -> list[int]:
    """The bucket of each run of two to five letters in a folded word, whose ends count as letters."""
    marked = f"^{key}$".encode()
    return [
        crc32(marked[start : start + size]) % BUCKETS for size in range(2, 6) for start in range(len(marked) - size + 1)
    ]


@cache
def _weights() -> array[int]:
    return array("b", files(knowledge).joinpath("privacy_spelling.bin").read_bytes())


@lru_cache(maxsize=200_000)
def name_odds(key: str) -> float:
    """The log odds of a folded word being a name and not an ordinary word. Zero outside the Latin alphabet."""
    return sum(map(_weights().__getitem__, letter_runs(key))) / STEPS_PER_UNIT if key.isascii() else 0.0
