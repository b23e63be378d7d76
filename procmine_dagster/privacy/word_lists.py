"""The long word lists that ship compressed, held without an object for each word."""

import gzip
import json
import re
from bisect import bisect
from functools import cache
from importlib.resources import files

from procmine_dagster import knowledge

_PAGE = re.compile(".{1,500} ")


class WordList:
    """Sorted words, searched as a printed dictionary is. As sets the lists would cost each process 100 MB."""

    def __init__(self, words: str) -> None:
        self._pages = [f" {page}" for page in _PAGE.findall(f"{words} ")]

    def __contains__(self, word: str) -> bool:
        return f" {word} " in self._pages[bisect(self._pages, f" {word}!") - 1]  # "!" sorts just after the space


@cache
def word_lists(file_name: str) -> dict[str, WordList]:
    """The lists of one file in `knowledge`, by name."""
    packed = files(knowledge).joinpath(file_name).read_bytes()
    return {name: WordList(words) for name, words in json.loads(gzip.decompress(packed)).items()}
