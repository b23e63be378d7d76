"""One reader per history format, all yielding `Event`s."""

from procmine_dagster.habits.sources.collect import read_histories
from procmine_dagster.habits.sources.formats import is_history
from procmine_dagster.habits.sources.model import Event, History

__all__ = ["Event", "History", "is_history", "read_histories"]
