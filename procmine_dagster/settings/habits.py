"""The `[habits]` table of client.toml."""

from procmine_dagster.settings.section import Section


class HabitSettings(Section):
    """Scope, thresholds and weights for mining habits."""
