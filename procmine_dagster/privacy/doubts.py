"""The words of an outgoing text that cannot be cleared: neither ordinary nor known, or used as a name would be."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from procmine_dagster.privacy import vocabulary
from procmine_dagster.privacy.east_asian import SCRIPTS
from procmine_dagster.privacy.lexicon import compiled, is_common_given, listed, look_up
from procmine_dagster.privacy.rules import Hit, precedes
from procmine_dagster.privacy.text import BLANK, WORD, fold
from procmine_dagster.privacy.tokens import Tokens, without_opaque
from procmine_dagster.privacy.word_senses import Sense, is_familiar, is_surely_word, is_word_and_given, sense_of

A_NAME = "may be a person's name"
UNKNOWN = "is neither an ordinary word nor a known working name"

_HUMP = re.compile(r"(?<=[a-zà-ÿčěřšž])(?=[A-ZÀ-ÞČŘŠŽ])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_OPEN = (Sense.EITHER, Sense.FOREIGN)
_OFFICE_LISTS = ("words", "things", "places", "trades", "particles", "rarely_given", "given_or_word")
_TO_A_PERSON = r"(?:<addressing>|<parties>|<people>):? "
_AFTER_A_NAME = re.compile(rf"{BLANK} (?:(?:and|und|&) )?\Z")  # the rest of one that is gone, or the next of a list
_INITIAL = re.compile(r"(?<![\w.])[^\W\d_]\.\Z")
_PARTNERS = re.compile(r" (?:&|a|und|and) (?:\w+ )?(?i:syn|sons?|söhne|co|llp|partners?)\b")
_RECORD_ID = re.compile(rf"[A-Z]{{1,6}}[-/]?[\d{BLANK}…]")
_GOES_ON = re.compile(rf" (?!{_RECORD_ID.pattern})[^\W\d]")
_IN_A_NAME = (" ", "_", ".", "-", "")


class _Word(NamedTuple):
    written: str
    key: str
    start: int
    end: int
    sense: Sense


def doubtful_words(text: str, marked: str, is_kept: Callable[[str], bool]) -> Iterator[Hit]:
    """`marked` hides only the pseudonyms, and `text` the known phrases too. `is_kept` knows single folded words."""
    text = without_opaque(text)
    words = list(_words(text, is_kept))
    is_english = _is_english(text, words, is_kept)
    for index, word in enumerate(words):
        if not word.written.isascii() and SCRIPTS.search(word.written):
            yield from _unspaced_names(word)
            continue
        is_out_of_place = is_english and _is_foreign(word) and not (is_kept(word.key) or is_surely_word(word.key))
        is_name = word.sense is Sense.NAME or (word.sense in _OPEN and _is_used_as_name(text, words, index, marked))
        if (is_name or is_out_of_place or word.sense is Sense.UNKNOWN) and not _is_firm(text, word):
            yield Hit("doubtful", _with_particles(text, words, index), word.end, A_NAME if is_name else UNKNOWN)


def _is_foreign(word: _Word) -> bool:
    if word.sense is not Sense.EITHER or (word.written.isupper() and len(word.key) <= 4):
        return word.sense is Sense.FOREIGN
    if len(word.key) == 2:
        return word.key in listed("surnames")
    return not (word.key in compiled("english") or any(word.key in listed(name) for name in _OFFICE_LISTS))


def _is_english_word(key: str) -> bool:
    return (key in compiled("english") or key in listed("words")) and key not in listed("foreign_words")


def _is_english(text: str, words: list[_Word], is_kept: Callable[[str], bool]) -> bool:
    """Whether a text is English but for a word or two. Nearly any name is a word of some other language."""
    own = [word for word in words if not is_kept(word.key) and text[word.start - 1 : word.start] != "."]
    others = list(islice((word for word in own if _is_foreign(word) or word.key in listed("foreign_words")), 3))
    is_like_a_name = len(others) == 1 or (len(others) == 2 and _are_one_run(text, *others))
    return is_like_a_name and any(map(_shows_english, own))


def _shows_english(word: _Word) -> bool:
    """An abbreviation such as HTML is at home in any language."""
    is_short = len(word.key) <= (4 if word.written.isupper() else 3)
    return not is_short and _is_english_word(word.key) and word.key not in listed("international")


def _are_one_run(text: str, first: _Word, second: _Word) -> bool:
    is_alike = text[first.end : second.start] in _IN_A_NAME and first.written.istitle() == second.written.istitle()
    return is_alike and not any(word.key in listed("words") or is_surely_word(word.key) for word in (first, second))


def _with_particles(text: str, words: list[_Word], index: int) -> int:
    """Where a surname starts, as at Van in Van den Berg."""
    start = words[index].start
    for before, after in zip(words[max(0, index - 2) : index][::-1], words[index::-1], strict=False):
        if before.key not in listed("particles") or text[before.end : after.start] not in _IN_A_NAME:
            break
        start = before.start if before.written.istitle() else start
    return start


def _words(text: str, is_kept: Callable[[str], bool]) -> Iterator[_Word]:
    for match in WORD.finditer(text):
        start = match.start()
        for written, key, sense in _parts(match[0], is_kept(_folded(match[0]))):
            if is_kept(key):  # a tool called Maya must not hide Maya Stone
                sense = Sense.EITHER if vocabulary.is_name(key) else Sense.ENGLISH
            yield _Word(written, key, start, start + len(written), sense)
            start += len(written)


_folded = lru_cache(maxsize=50_000)(fold)


@lru_cache(maxsize=50_000)
def _parts(whole: str, is_kept: bool) -> tuple[tuple[str, str, Sense], ...]:
    """The words that are run together in one such as rptAgedDebtors, each as written, folded and by its sense."""
    key, parts = fold(whole), _HUMP.split(whole)
    if len(parts) > 1:
        is_listed = key in listed("legal_forms") or key in listed("words")
        parts = [whole] if is_kept or is_listed or vocabulary.is_name(key) or look_up(whole).is_thing else parts
    return tuple((written, fold(written), sense_of(written)) for written in parts)


def _is_firm(text: str, word: _Word) -> bool:
    """A trade after a name makes a firm of it, but not in novak_travel.xlsx or in Novak Medical Certificate."""
    tokens = Tokens(text)
    index = next((index for index, end in enumerate(tokens.ends) if end >= word.end), None)
    if index is None or not any(tokens.is_company(first, last) for first, last in _spans_around(tokens, index)):
        return bool(_PARTNERS.match(text, word.end))
    after = [other.key for other in tokens.words[index + 1 : index + 4]]
    if not listed("legal_forms").isdisjoint(after):
        return True
    is_a_paper = any(key in listed("personal_papers") for key in after) and after[0] in listed("personal_trades")
    return word.written[0].isupper() and not is_a_paper


def _spans_around(tokens: Tokens, index: int) -> Iterator[tuple[int, int]]:
    """A word alone, and with the capitalised word on either side."""
    yield index, index
    yield from ((first, first + 1) for first in (index - 1, index) if tokens.continues(first + 1))


def _is_used_as_name(text: str, words: list[_Word], index: int, marked: str) -> bool:
    """Whether an ordinary word pairs with another as a name, is addressed, or fills a field as a name would."""
    word, key = words[index], words[index].key
    if _is_pair(text, words, index - 1) or _is_pair(text, words, index):
        return True
    if word.sense is Sense.FOREIGN and word.written.islower() and text[word.start - 1 : word.start] != ".":
        return False  # as most words of a foreign sentence are, so the slower tests below are spared
    if precedes(r"<titles>(?:[.,]? |[._])", text, word.start):
        return word.written[0].isupper()
    ends_heading = word.written[0].isupper() and not _runs_on(text, words, index)
    if word.written[0].isupper() and _AFTER_A_NAME.search(marked, max(0, word.start - 6), word.start):
        if not _is_english_word(key) and key not in listed("things"):
            return ends_heading or vocabulary.is_name(key)
        if ends_heading and marked[word.start - 2] == BLANK and key not in listed("trades"):
            return vocabulary.is_name(key) and key not in listed("things")
    if any(key in listed(name) for name in ("things", "rarely_given", "rarely_surname", "trades")):
        return False
    if _INITIAL.search(text, max(0, word.start - 3), word.start) and is_familiar(key):
        return True
    if word.written.istitle() and _with_particles(text, words, index) < word.start and is_familiar(key):
        return True
    if word.sense is Sense.FOREIGN:  # German capitalises its nouns, so only English around it says anything
        return False
    is_usual = is_word_and_given(key) or is_common_given(key) or vocabulary.is_in("common_surnames", key)
    is_rare, is_capitalised = vocabulary.is_rare(key), vocabulary.is_in("capitalised", key)
    if word.written.istitle() and text.startswith(("'s", "’s"), word.end):
        return is_usual or is_rare or is_capitalised
    if word.written.istitle() and ends_heading and precedes(_TO_A_PERSON, text, word.start):
        return is_usual or is_rare or vocabulary.is_in("given", key)
    if _GOES_ON.match(text, word.end) or (key in listed("places") and not vocabulary.is_in("common_surnames", key)):
        return False
    if "_" in (text[word.start - 1 : word.start], text[word.end : word.end + 1]):  # a field of a file's name
        return is_capitalised and (is_usual or (is_familiar(key) and (is_rare or key in compiled("rare_english"))))
    if word.written.istitle() and len(key) > 3 and not _is_english_word(key) and vocabulary.is_in("given", key):
        return True
    is_mostly_name = is_capitalised and (is_usual or (is_rare and is_familiar(key)))
    return word.written[0].isupper() and is_mostly_name and (key not in listed("seldom_given") or index > 0)


def _runs_on(text: str, words: list[_Word], index: int) -> bool:
    """Whether a word is followed by another of the same heading."""
    after = words[index + 1 : index + 2]
    if not after or text[words[index].end : after[0].start] != " " or _RECORD_ID.match(text, after[0].start):
        return False
    return after[0].written[0].isupper()


def _is_pair(text: str, words: list[_Word], index: int) -> bool:
    """Whether a word and the next are a given name and a surname. Beside an evident name, less is needed."""
    if not 0 <= index < len(words) - 1:
        return False
    first, second = words[index : index + 2]
    is_capitalised = first.written[0].isupper()
    if text[first.end : second.start] not in _IN_A_NAME or is_capitalised != second.written[0].isupper():
        return False
    if Sense.ENGLISH in (first.sense, second.sense) or (
        second.key in listed("trades") and first.sense is not Sense.EITHER
    ):
        return False
    if first.sense is Sense.NAME and second.sense is Sense.FOREIGN:
        return is_capitalised and vocabulary.is_in("given", first.key)
    if first.sense is not Sense.EITHER:
        return (
            first.sense is not Sense.FOREIGN and is_familiar(second.key) and second.key not in listed("rarely_surname")
        )
    is_given = is_word_and_given(first.key) or is_common_given(first.key)
    is_given |= is_capitalised and vocabulary.is_in("given", first.key) and vocabulary.is_in("capitalised", first.key)
    if second.sense is not Sense.EITHER:
        return is_given and (second.sense is not Sense.FOREIGN or first.key not in listed("rarely_given"))
    if (first.key in listed("places") or first.key in listed("rarely_given")) and _runs_on(text, words, index + 1):
        return False
    if vocabulary.is_in("common_surnames", second.key) or second.key in listed("surnames"):
        return is_given
    is_whole = is_capitalised and len(second.key) > 2 and not _runs_on(text, words, index + 1)
    return is_given and is_whole and is_familiar(second.key) and second.key not in listed("rarely_surname")


def _unspaced_names(word: _Word) -> Iterator[Hit]:
    """Without spaces or a dictionary, only a run that opens with a listed surname can be told from a word."""
    if len(word.key) <= 5 and any(word.key[:size] in compiled("surnames") for size in (2, 3)):
        yield Hit("doubtful", word.start, word.end, A_NAME)
