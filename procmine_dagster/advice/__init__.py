"""Names, categories, steps and routes for the processes found. It words and judges; SQL does the arithmetic."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from procmine_dagster.advice.connectors import current_checks, expired_checks
from procmine_dagster.advice.model import Evidence, Profile
from procmine_dagster.advice.profiles import profiles_by_rule
from procmine_dagster.advice.proposals import propose
from procmine_dagster.settings import Settings

if TYPE_CHECKING:
    from procmine_dagster.privacy import Screen

__all__ = ["current_checks", "describe", "expired_checks", "propose"]


def describe(
    processes: Sequence[Evidence], settings: Settings, answers: Path | None = None, screen: "Screen | None" = None
) -> list[Profile]:
    """Profile all the listed processes of one person, in the order given.

    `answers` is the private folder for a language model's answers, and `screen` the privacy scan they must pass.
    """
    return profiles_by_rule(processes, settings.company)
