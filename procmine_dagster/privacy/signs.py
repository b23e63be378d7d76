"""What the chunks of a text, the pieces between its spaces, show of the rules that are worth trying on it.

A capture has few distinct chunks, so each is examined once, and most texts are then passed without running any rule.
"""

import re
from typing import Final

TOKEN: Final = 1 << 0  # has the shape of a provider's token or a random one
CREDENTIAL: Final = 1 << 1
ACCOUNT: Final = 1 << 2
DIGIT: Final = 1 << 3
NUMBER_CUE: Final = 1 << 4
HEALTH: Final = 1 << 5
SPEECH: Final = 1 << 6
QUOTE: Final = 1 << 7
STREET: Final = 1 << 8
TERM: Final = 1 << 9  # has a word of a term to strip or keep
UNSPACED: Final = 1 << 10  # Chinese, Japanese, Korean or Thai
COMMAND: Final = 1 << 11  # names a program that takes a password
SPEAKER: Final = 1 << 12  # a possible name and a colon
SEARCH: Final = 1 << 13  # part of a search engine's name

_SERIAL = re.compile(r"[0-9][0-9][0-9]+")


def _zeros(number: re.Match[str]) -> str:
    digits = number[0]
    return digits if len(digits) == 4 and digits.startswith(("19", "20")) else "0" * len(digits)


def chunks_of(text: str) -> list[str]:
    """A text split at its spaces. Long numbers, years apart, become zeros, since only their place is a sign."""
    return _SERIAL.sub(_zeros, text).split(" ")
