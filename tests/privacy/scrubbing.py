"""Shorthand for running texts through the privacy layers."""

import pandas as pd

from procmine_dagster.privacy import Pseudonymised, Redactor, pseudonymise, unmask
from procmine_dagster.settings import PrivacySettings

REDACTOR = Redactor(PrivacySettings())


def capture(*titles: str, key: bytes = b"key", keep: tuple[str, ...] = (), **settings: object) -> Pseudonymised:
    return pseudonymise(pd.DataFrame({"title": titles}), ["title"], key, PrivacySettings(**settings), keep)


def shown(*titles: str, **options: object) -> list[str]:
    """What the first layer alone leaves of the titles of one capture."""
    return [unmask(title) for title in capture(*titles, **options).rows["title"]]
