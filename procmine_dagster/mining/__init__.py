"""Discovery: one person's rows become sessions, runs and clusters, with no labels and no number of processes given."""

from procmine_dagster.mining.discovery import discover
from procmine_dagster.mining.model import Discovery

__all__ = ["Discovery", "discover"]
