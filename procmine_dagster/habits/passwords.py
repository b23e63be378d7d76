"""Withhold the passwords that only their place in a command gives away, which the general scrub cannot know."""

import re
from functools import cache

from procmine_dagster import knowledge
from procmine_dagster.privacy.marks import PSEUDONYM, pseudonym

_VALUE = r"""(?P<value>'[^'\n]+'|"[^"\n]+"|[^\s|;&'"]+)"""
_SAME_COMMAND = r"[^\n|;&]{0,200}?"


@cache
def _places() -> list[tuple[str, re.Pattern[str]]]:
    """Each pattern, after a word that the text must hold for it to be worth trying."""
    known = knowledge.load("habit_commands")
    options = [
        (program, rf"\b{program}\w*\b{_SAME_COMMAND} (?:{option}){_VALUE}")
        for program, option in known["password_options"].items()
    ]
    piped = [
        (reader.split()[0], rf"\b(?:echo|printf) (?:-n |'%s(?:\\n)?' )?{_VALUE} ?\|{_SAME_COMMAND}{reader}")
        for reader in known["password_readers"]
    ]
    return [(word, re.compile(pattern)) for word, pattern in (*options, *piped)]


def without_passwords(text: str, key: bytes) -> str:
    """Text that has been pseudonymised, with these passwords as pseudonyms too. A variable is no password."""

    def withheld(found: re.Match[str]) -> str:
        value = found["value"].strip("'\"")
        if found["value"].lstrip('"').startswith(("$", "`", "-")) or PSEUDONYM.fullmatch(value):
            return found[0]
        start, end = (place - found.start() for place in found.span("value"))
        return found[0][:start] + pseudonym("secret", value, key) + found[0][end:]

    for word, place in _places():
        if word in text:
            text = place.sub(withheld, text)
    return text
