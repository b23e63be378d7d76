"""Find personal details and replace them: with pseudonyms on the way in, with plain labels on the way out."""

from procmine_dagster.privacy.capture import Pseudonymised, pseudonymise
from procmine_dagster.privacy.marks import PSEUDONYM, UNNAMED, Finding, unmask
from procmine_dagster.privacy.redactor import Redactor

__all__ = ["PSEUDONYM", "UNNAMED", "Finding", "Pseudonymised", "Redactor", "pseudonymise", "unmask"]
