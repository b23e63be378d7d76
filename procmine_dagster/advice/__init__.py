"""Names, categories, steps and routes for the processes found. It words and judges; SQL does the arithmetic."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from procmine_dagster.advice import category, process_names, profiles
from procmine_dagster.advice.connectors import current_checks, expired_checks
from procmine_dagster.advice.model import Evidence, Profile
from procmine_dagster.advice.proposals import propose
from procmine_dagster.settings import Settings

if TYPE_CHECKING:
    from procmine_dagster.privacy import Redactor

__all__ = ["current_checks", "describe", "expired_checks", "propose"]


def describe(
    processes: Sequence[Evidence], settings: Settings, answers: Path | None = None, redactor: "Redactor | None" = None
) -> list[Profile]:
    """Profile all the listed processes of one person, in the order given.

    `answers` is the private folder for a language model's answers, and `redactor` scans them.
    """
    readings = profiles.read_all(processes, settings.company)
    found = [profiles.profile(reading, category.categorise(reading), readings) for reading in readings]
    if settings.language_model:
        from procmine_dagster.advice.language_model import Wordsmith
        from procmine_dagster.privacy import Redactor

        wordsmith = Wordsmith(settings.language_model, answers, redactor or Redactor(settings.privacy))
        found = [wordsmith.reword(reading, profile, readings) for reading, profile in zip(readings, found, strict=True)]
    names = process_names.distinct_names([profile.name for profile in found], readings)
    return [profile.model_copy(update={"name": name}) for profile, name in zip(found, names, strict=True)]
