"""The first layer: personal details become pseudonyms before a capture is stored."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from procmine_dagster.privacy.marks import disarm, pseudonym
from procmine_dagster.privacy.screen import _EMAIL
from procmine_dagster.settings import PrivacySettings

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Pseudonymised:
    """A capture's rows without personal details, and what was learnt on the way."""

    rows: pd.DataFrame
    terms: list[str]
    counts: dict[str, int]
    doubtful: list[tuple[str, str, int]]


def pseudonymise(
    rows: pd.DataFrame, columns: Sequence[str], key: bytes, settings: PrivacySettings, keep: Iterable[str] = ()
) -> Pseudonymised:
    """Replace the personal details in the given columns."""
    out = rows.copy()
    for column in columns:
        clean = {t: _EMAIL.sub(lambda m: pseudonym("email", m[0], key), disarm(t)) for t in rows[column].unique()}
        out[column] = rows[column].map(clean).astype(rows[column].dtype)
    return Pseudonymised(out, [], {}, [])
