"""The last layer: text that is about to leave is redacted, and then scanned."""

import re
from collections.abc import Iterable

from procmine_dagster.privacy.marks import LABELS, PSEUDONYM, Finding, unmask
from procmine_dagster.settings import PrivacySettings

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")


class Screen:
    """Redacts and scans outgoing text."""

    def __init__(self, settings: PrivacySettings, terms: Iterable[str] = (), keep: Iterable[str] = ()) -> None:
        self._settings = settings

    def redact(self, text: str) -> str:
        return _EMAIL.sub(LABELS["email"], unmask(text))

    def scan(self, text: str) -> list[Finding]:
        return [
            Finding(kind, *m.span())
            for kind, p in (("email", _EMAIL), ("pseudonym", PSEUDONYM))
            for m in p.finditer(text)
        ]
