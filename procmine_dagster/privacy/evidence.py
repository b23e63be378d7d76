"""What a whole capture shows that no single title does: who its people are, and which odd words are not people."""

import re
from collections.abc import Collection, Iterator
from itertools import chain

from procmine_dagster.privacy.finder import Finder, Reading
from procmine_dagster.privacy.lexicon import Word, is_word, listed, look_up
from procmine_dagster.privacy.name_parts import Belief
from procmine_dagster.privacy.names import Candidate
from procmine_dagster.privacy.rules import Hit
from procmine_dagster.privacy.text import WORD


class Evidence:
    """Judges each possible name by how its words are used everywhere else."""

    def __init__(self, readings: Collection[Reading], finder: Finder) -> None:
        self._finder = finder
        # Only words between spaces count: file names and addresses write names in lower case too.
        chunks = set(chain.from_iterable(_without_names(one) if one.candidates else one.chunks for one in readings))
        self._in_lower_case = {
            look_up(chunk).key for chunk in " ".join(chunks).split() if chunk.islower() and chunk.isalpha()
        }
        candidates = {(found.words, found.belief): found for reading in readings for found in reading.candidates}
        self._companies = {_keys(found.words) for found in candidates.values() if found.belief is Belief.COMPANY}
        self._sure = {_keys(found.words) for found in candidates.values() if found.belief is Belief.SURE}
        self._kinds = {case: self._kind(found) for case, found in candidates.items()}
        people = {words for (words, _), kind in self._kinds.items() if kind == "name"}
        people.update(words for reading in readings if reading.hits for words in _account_owners(reading))
        self.terms = sorted({term for words in people for term in self._terms(words)})

    def names(self, reading: Reading) -> list[Hit]:
        """The candidates of one text that are names, or still in doubt."""
        return [
            Hit(kind, found.start, found.end, "may be a person's name" if kind == "doubtful" else "")
            for found in reading.candidates
            if (kind := self._kinds[found.words, found.belief])
        ]

    def _kind(self, found: Candidate) -> str | None:
        if found.belief is Belief.COMPANY:
            return None
        if found.belief is Belief.SURE or _keys(found.words) in self._sure:
            return "name"
        if found.belief is Belief.LIKELY and any(word.is_given for word in found.words):
            return "name"
        if _keys(found.words) in self._companies:
            return None
        used_as_words = [word.key in self._in_lower_case for word in found.words]
        if found.belief is Belief.LIKELY:
            return "doubtful" if any(used_as_words) else "name"
        if len(found.words) == 1 and found.words[0].is_listed:
            return "doubtful"  # people type names in lower case when they search for them
        return None if any(used_as_words) else "doubtful"

    def _terms(self, words: tuple[Word, ...]) -> Iterator[str]:
        if len(words) > 1:
            yield " ".join(_keys(words))
        # An unknown word before a whole name may be a heading in a language that the lists cover badly.
        for word in words[1:] if len(words) > 2 and words[0].is_unknown and words[1].is_given else words:
            if self._tells_alone(word) and not self._finder.is_kept(word.key):
                yield word.key

    def _tells_alone(self, word: Word) -> bool:
        """Whether one part of a known name is worth removing wherever it stands."""
        if word.is_caseless:
            return len(word.key) > 1
        if not word.is_ordinary:
            return True
        if word.is_thing or len(word.key) <= 2 or word.key in self._in_lower_case:
            return False
        if word.is_given:
            return word.key not in listed("rarely_given") and word.key not in listed("places")
        return (
            word.is_weakly_ordinary and not is_word(word.key) and not word.key.endswith(tuple(listed("word_endings")))
        )


def _keys(words: tuple[Word, ...]) -> tuple[str, ...]:
    return tuple(word.key for word in words)


def _without_names(reading: Reading) -> list[str]:
    text = reading.rest
    for found in reading.candidates[:20]:
        text = f"{text[: found.start]}{' ' * (found.end - found.start)}{text[found.end :]}"
    return text.split()


def _account_owners(reading: Reading) -> Iterator[tuple[Word, ...]]:
    """The names that addresses and user names spell out. A mailbox such as accounts.payable teaches nothing."""
    for hit in reading.hits:
        if hit.kind in ("email", "handle"):
            account = re.split("[@+]", reading.view.text[hit.start : hit.end])[0]
            words = tuple(look_up(part) for part in WORD.findall(account) if len(part) > 1)[:4]
            is_home_folder = reading.view.text.endswith(("Users/", "Users\\", "home/"), 0, hit.start)
            could_be_name = all(word.is_given or word.is_surname or word.is_unknown for word in words)
            has_initial = re.match(r"\w[._]\w", account)
            if could_be_name and (is_home_folder or has_initial or any(word.is_listed for word in words)):
                yield words
