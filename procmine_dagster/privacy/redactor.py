"""The last layer: text that is about to leave is redacted, and then scanned."""

from collections.abc import Iterable
from functools import lru_cache

from procmine_dagster.privacy.accounts import PRIVATE_KEY
from procmine_dagster.privacy.finder import Finder, settle
from procmine_dagster.privacy.marks import LABELS, PSEUDONYM, Finding, unmask
from procmine_dagster.privacy.name_parts import Belief
from procmine_dagster.privacy.roster import Roster
from procmine_dagster.privacy.rules import Hit
from procmine_dagster.privacy.text import splice
from procmine_dagster.settings import PrivacySettings


def _is_escaped(line: str, position: int) -> bool:
    before = line[max(0, position - 16) : position]
    return (len(before) - len(before.rstrip("\\"))) % 2 == 1 and line.find('"', 0, position) >= 0


class Redactor:
    """Redacts and scans outgoing text, which may be plain, Markdown or JSON.

    A merely doubtful name is left alone here. The first layer has withheld those that the capture did not clear, and
    this one has no evidence to overrule it with.
    """

    def __init__(self, settings: PrivacySettings, terms: Iterable[str] = (), keep: Iterable[str] = ()) -> None:
        self._finder = Finder(settings, keep)
        self._roster = Roster(terms, is_prose=True)
        self._in_line = lru_cache(maxsize=50_000)(self._read_line)

    def redact(self, text: str) -> str:
        """The text with a plain label in place of every pseudonym and personal detail."""
        text = unmask(text)
        # A label changes what its neighbours stand beside. Each round removes text, so the rounds come to an end.
        while findings := self.scan(text):
            text = splice(text, ((start, end, LABELS.get(kind, LABELS["term"])) for kind, start, end in findings))
        return text

    def scan(self, text: str) -> list[Finding]:
        """Every pseudonym and personal detail in the text, in order."""
        if "PRIVATE KEY" in text and (keys := [match.span() for match in PRIVATE_KEY.finditer(text)]):
            # The one detail that spans lines.
            findings = [Finding("secret", *span) for span in keys]
            text = splice(text, ((start, end, "\n" * (end - start)) for start, end in keys))
        else:
            findings = []
        offset = 0
        for line in text.split("\n"):
            if line:
                findings += [Finding(kind, start + offset, end + offset) for kind, start, end in self._in_line(line)]
            offset += len(line) + 1
        return sorted(findings, key=lambda finding: finding.start)

    def _read_line(self, line: str) -> list[Finding]:
        reading = self._finder.read(line)
        names = [
            Hit("name", found.start, found.end)
            for found in reading.candidates
            if found.belief in (Belief.LIKELY, Belief.SURE)
        ]
        findings = []
        for hit in settle(reading, names, self._roster):
            start, end = reading.view.original_span(hit.start, hit.end)
            # In JSON the n of a line break's escape can pass for the first letter of an address.
            splits_escape = line[start] in "nrtbf" and hit.kind not in ("name", "handle") and _is_escaped(line, start)
            findings.append(Finding(hit.kind, start + 1 if splits_escape and end > start + 1 else start, end))
        return findings + [Finding(mark[1], *mark.span()) for mark in PSEUDONYM.finditer(line)]
