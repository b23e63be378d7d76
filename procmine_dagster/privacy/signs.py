"""What the chunks of a text, the pieces between its spaces, show of the rules that are worth trying on it.

A capture has few distinct chunks, so each is examined once, and most texts are then passed without running any rule.
"""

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
UNSPACED: Final = 1 << 10  # Chinese, Japanese or Korean
