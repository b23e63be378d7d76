"""Surnames in what was typed into a search engine, where no capital sets them apart."""

from collections.abc import Iterator

from procmine_dagster.privacy.lexicon import Word, cue
from procmine_dagster.privacy.name_parts import Belief
from procmine_dagster.privacy.names import Candidate
from procmine_dagster.privacy.rules import with_cues
from procmine_dagster.privacy.spelling import name_odds
from procmine_dagster.privacy.tokens import Tokens

_SPELT_LIKE_A_NAME = 1.5  # log odds; higher than elsewhere, since queries are full of jargon and slips


def is_search_engine(words: set[str]) -> bool:
    """Whether a chunk with these lower-case words could be part of a search engine's name."""
    return not cue("searches").keys.isdisjoint(words)


def _may_be_name(word: Word) -> bool:
    if word.is_capitalised or word.is_caseless or len(word.key) < 4:
        return False
    return word.is_listed or (word.is_unknown and len(word.key) > 4 and name_odds(word.key) > _SPELT_LIKE_A_NAME)


def find_searched_names(text: str) -> Iterator[Candidate]:
    """The words of a title's query that are no ordinary ones and could be names, each with its particles."""
    engine = with_cues(" [-–|] <searches>").search(text)
    if engine is None:
        return
    tokens = Tokens(text[: engine.start()])
    for index, word in enumerate(tokens.words):
        if _may_be_name(word):
            first = index
            while index - first < 2 and tokens.gap(first) == " " and tokens.words[first - 1].is_particle:
                first -= 1
            yield Candidate(tokens.starts[first], tokens.ends[index], (word,), Belief.DOUBTFUL)
