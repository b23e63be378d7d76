"""Keep captured text plain in the formats that would otherwise give it meaning."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# An underscore inside a word is not emphasis, so names such as Q3_Budget.xlsx stay searchable.
# Nor can " ->" or " ~5" start anything.
_MARKDOWN = re.compile(
    r"[\\`*\[\]<|]|(?<! -)>|(?<! )~|~(?!\d)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|:(?=//)|(?<=\bwww)\."
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)] )")


def one_line(text: str) -> str:
    """Text without line breaks or control characters, which also makes it legal in XML."""
    return " ".join(_CONTROL.sub(" ", text).split())


def markdown(text: object) -> str:
    """Text that Markdown shows as it is, in a paragraph, heading or table cell."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", one_line(str(text))))


def spreadsheet_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
