"""The values in a text that can tie rows to one run: IDs, pseudonyms and proper names."""

import re
from functools import cache, lru_cache, partial

from procmine_dagster import knowledge

BLANK = "…"
DATE = "date"  # the kind of a value that names a day, week, month or year
TEXT = "text"  # that of words that vary
DOUBTFUL = "doubtful"  # that of a pseudonym for words that may or may not be a name
COUNTER = "counter"  # that of a place in a document or a list
MAX_TEXT = 2000  # characters of a summary that are read
MAX_TITLE_TOKENS = 60
MAX_SCREEN_IDS = 30

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Han put no spaces between words
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_MARK = r"⟦[a-z_]+:[a-z]+⟧"
_NUMBER = (
    r"(?<![A-Za-z\d])(?:\d\d?(?:_\d\d?)+(?!\d)"  # 2_4
    r"|(?:[A-Z]{1,6}[-/]){0,2}[A-Za-z]{0,12}\d[A-Za-z\d]*(?:[-/.:,][A-Za-z]{0,12}\d[A-Za-z\d]*)*)"
)
_TOKEN = re.compile(rf"(\s*)(?:({_MARK})|({_NUMBER})|((?:{_LETTER}|[\u0300-\u036f\u0900-\u0dff])+|\S))")
_ID = re.compile(r"(?<![A-Za-z\d/-])(?:#|(?:[A-Z]{1,6}[-/]){0,2}[A-Za-z]{0,6})\d[A-Za-z\d]*(?:[-/]\d[A-Za-z\d]*)*")
_DATE = re.compile(
    r"20\d\d([-/.](0?[1-9]|1[0-2])([-/.][0-3]?\d)?|(0[1-9]|1[0-2])[0-3]\d)"  # 2026-03, 2026-03-02, 20260302
    r"|[0-3]?\d[-/.]([0-3]?\d[-/.](20)?|20)\d\d|\d\d?:\d\d.*"  # 2.3.26, 03/2026, 14:02
    r"|[0-3]?\d/[0-3]?\d"  # 8/11
    r"|(?i:[ck]?wk?|week|q)[0-5]?\d"  # W41, Q3
)
_EPISODE = re.compile(r"(?i:s\d\d?e\d+)|v?\d+(\.\d\d?){2,}")  # S01E05, or a version such as 3.11.2
_ADDRESS_ID = re.compile(r"[/=]((?:[A-Z]{1,6}-)?\d{4,12})(?=[/?&#]|$)")
_ID_PREFIX = re.compile(r"[A-Za-z/-]*")
_MARKS = re.compile(_MARK)
_DIGIT = re.compile(r"\d")
_CAPITAL = "[A-ZÀ-ÖØ-ÞĄĆČĘŁŃŘŚŠŹŻŽΑ-ΩА-Я]"
_NAME = re.compile(rf" ({_CAPITAL}(?<=[^.!?] .){_LETTER}+(?: {_CAPITAL}{_LETTER}+)*)(?![-/\w])")
_WORD = re.compile(rf"{_MARK}|[\u0900-\u0dff]{{2,}}|{_LETTER}{{2,}}|\d{{3,}}")
_ASCII_WORD = re.compile("[a-z]{2,}|[0-9]{3,}")  # the same, several times as fast
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_PAIR = re.compile(f"(?=([{_UNSPACED}]{{2}}))")

Token = tuple[str, str, str]  # the space before, the text, and its kind if it varies by its very form
Value = tuple[str, str]  # a kind, such as "INV-" or "name", and the text


def id_tokens(text: str) -> str:
    """The ID-like tokens of a text, each once, separated by spaces. A bare number may be an amount, so it is none."""
    return " ".join(list(dict.fromkeys(_ids(text)))[:MAX_SCREEN_IDS])


def _ids(text: str) -> list[str]:
    if not (digit := _DIGIT.search(text)):
        return []
    rest = text[text.rfind(" ", 0, digit.start()) + 1 :]
    return [token for chunk in rest.split(" ") if not chunk.isalpha() for token in _ids_in(chunk)]


@lru_cache(16_384)
def _ids_in(chunk: str) -> list[str]:
    return [
        token
        for token in _ID.findall(chunk)
        if 4 <= len(token) <= 20
        and sum(map(str.isdigit, token)) >= 3
        and (not token[0].isdigit() or sum(map(str.isupper, token)) >= 2)
    ]


@lru_cache(16_384)
def id_kind(token: str) -> str:
    """IDs with the same leading letters are taken to be of one series."""
    prefix = _ID_PREFIX.match(token)
    return f"{prefix[0] if prefix else ''}#"


def mark_kind(mark: str) -> str:
    return mark[1 : mark.index(":")]


@cache
def _months() -> frozenset[str]:
    known = knowledge.load("mining")
    names = known["months"].split()
    return frozenset([*names, *map(str.title, names), *map(str.upper, names), *known["capitalised_months"].split()])


@lru_cache(16_384)
def _number_kind(number: str) -> str:
    return DATE if _DATE.fullmatch(number) else COUNTER if _EPISODE.fullmatch(number) else id_kind(number)


def split_title(title: str) -> list[Token]:
    months = _months()
    tokens = []
    for space, mark, number, word in _TOKEN.findall(title[:MAX_TEXT])[:MAX_TITLE_TOKENS]:
        kind = mark_kind(mark) if mark else _number_kind(number) if number else DATE if word in months else ""
        tokens.append((" " if space else "", mark or number or word, kind))
    for at in range(len(tokens) - 2) if " " in title else ():
        (_, page, kind), (_, word, _), (_, pages, _) = tokens[at : at + 3]
        if kind == "#" and _is_page(page, word, pages):
            tokens[at], tokens[at + 2] = (*tokens[at][:2], COUNTER), (*tokens[at + 2][:2], COUNTER)
    return tokens


def _is_page(page: str, word: str, pages: str) -> bool:
    """As in "page 112 of 340", in any language. No document has as many pages as a year has a number."""
    is_link = word == "/" or (word.isalpha() and len(word) <= 3)
    return (
        is_link
        and page.isdecimal()
        and pages.isdecimal()
        and len(page) <= len(pages) <= 4
        and int(page) <= int(pages) < 1900
    )


def text_values(text: str) -> list[Value]:
    """The IDs, pseudonyms and proper names of a summary."""
    text = text[:MAX_TEXT]
    values = [(id_kind(token), token.lstrip("#")) for token in _ids(text)]
    if "⟦" in text:
        values += [(mark_kind(mark), mark) for mark in _MARKS.findall(text)]
    return values + [(TEXT, name.casefold()) for name in _NAME.findall(text)]


@lru_cache(4096)
def is_id(kind: str) -> bool:
    return kind.endswith("#")


def is_pseudonym(text: str) -> bool:
    return text.startswith("⟦")


def is_value(text: str, kind: str) -> bool:
    """Whether a token of a title may tell one case from another. Short numbers are more often counters."""
    return bool(kind) and kind != COUNTER and len(text) > 2


def address_id(url: str) -> str:
    """The last part of an address that is a record's number, or empty."""
    return "".join(_ADDRESS_ID.findall(url)[-1:])


def words(text: str) -> list[str]:
    """The words of a text in any script; where a script has no spaces, its pairs of characters."""
    text = text[:MAX_TEXT].casefold()
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return _WORD.findall(text) + (_PAIR.findall(text) if _IS_UNSPACED.search(text) else [])


def renumber_pseudonyms(*columns: list[str]) -> tuple[list[list[str]], dict[str, str]]:
    """Spell pseudonyms by order of first appearance, so that no result can depend on the key. Also the way back."""
    renamed: dict[str, str] = {}

    def rename(mark: re.Match[str]) -> str:
        if mark[0] not in renamed:
            letters = "".join(chr(ord("a") + int(digit)) for digit in str(len(renamed)))
            renamed[mark[0]] = f"⟦{mark_kind(mark[0])}:{letters}⟧"
        return renamed[mark[0]]

    respell = cache(partial(_MARKS.sub, rename))
    respelt = [[respell(text) if "⟦" in text else text for text in column] for column in columns]
    return respelt, {new: old for old, new in renamed.items()}
