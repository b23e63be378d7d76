"""Passwords that only their place in a command gives away."""

import re
from functools import cache

from procmine_dagster import knowledge
from procmine_dagster.privacy.rules import Hit, Rule, RuleSet

_VALUE = r"""(?:(?P<quote>["'])(?![\s,:}\]]))?(?P<value>(?(quote)[^"'\n]{1,200}|[^\s|;&'"]{1,200}))(?(quote)["'])"""
_SAME_COMMAND = r"[^\n|;&]{0,200}?"


def _is_literal(match: re.Match[str]) -> bool:
    """False for a variable or another option. Single quotes expand nothing."""
    return match["quote"] == "'" or not match["value"].startswith(("$", "`", "-"))


@cache
def _rules() -> RuleSet:
    known = knowledge.load("privacy_commands")
    options = [
        Rule("secret", rf"\b{program}\w{{0,20}}\b{_SAME_COMMAND} (?:{option}){_VALUE}", _is_literal, needs=program)
        for program, option in known["password_options"].items()
    ]
    echoed = rf"\b(?:echo|printf) (?:-n |'%s(?:\\n)?' )?{_VALUE} ?\|{_SAME_COMMAND}"
    piped = [Rule("secret", echoed + reader, _is_literal, needs=reader) for reader in known["password_readers"]]
    return RuleSet(*options, *piped)


@cache
def _programs() -> re.Pattern[str]:
    return re.compile(rf"\b(?:echo|printf|{'|'.join(knowledge.load('privacy_commands')['password_options'])})")


def names_program(chunk: str) -> bool:
    """Whether a chunk could start a command that is given a password."""
    return _programs().search(chunk) is not None


def command_passwords(text: str) -> list[Hit]:
    """Every such password in a text."""
    return _rules().hits(text)
