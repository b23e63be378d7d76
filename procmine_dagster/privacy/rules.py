"""The shape shared by every rule that finds a detail by its pattern."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from procmine_dagster.privacy.lexicon import cue
from procmine_dagster.privacy.text import lower_case_words

# How far from a value the words that explain it are looked for.
REACH = 40


class Hit(NamedTuple):
    """A detail that a rule found."""

    kind: str
    start: int
    end: int
    reason: str = ""  # why it is doubtful


@dataclass(frozen=True)
class Rule:
    """A pattern whose group `value`, or else whole match, is a detail.

    Every repeat in a pattern is bounded or cannot restart inside its own match, which keeps the time linear. No value
    holds a double quote, so redacting the text of a JSON document leaves it valid.
    """

    kind: str
    pattern: str  # `<name>` stands for the phrases of that cue
    accept: Callable[[re.Match[str]], object] | None = None
    after: str = ""  # a cue without which the rule is not tried
    needs: str = ""  # or a piece of text

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return with_cues(self.pattern)

    def hits(self, text: str) -> Iterator[Hit]:
        group = "value" if "value" in self._regex.groupindex else 0
        for match in self._regex.finditer(text):
            if self.accept is None or self.accept(match):
                yield Hit(self.kind, *match.span(group))


class RuleSet:
    """Rules that are each tried only on the few texts that could match them."""

    def __init__(self, *rules: Rule) -> None:
        self._rules = sorted(rules, key=lambda rule: bool(rule.after))

    @cached_property
    def keys(self) -> frozenset[str]:
        """The words without which no rule that has a cue is tried."""
        return frozenset().union(*(cue(rule.after).keys for rule in self._rules if rule.after))

    def hits(self, text: str) -> list[Hit]:
        """The details in a text."""
        words = self.keys & lower_case_words(text) if self.keys else self.keys
        return [
            hit
            for rule in self._rules
            if (words and not words.isdisjoint(cue(rule.after).keys) if rule.after else rule.needs in text)
            for hit in rule.hits(text)
        ]


@cache
def with_cues(pattern: str) -> re.Pattern[str]:
    """Compile a pattern in which `<name>` stands for a cue's phrases."""
    return re.compile(re.sub(r"(?<!\?P)<([a-z_]+)>", lambda name: cue(name[1]).pattern, pattern))


def precedes(pattern: str, text: str, position: int) -> bool:
    """Whether the text just before a position ends in the pattern."""
    return with_cues(rf"(?:{pattern})\Z").search(text, max(0, position - REACH), position) is not None
