"""The `[costs]` and `[language_model]` tables of client.toml."""

from procmine_dagster.settings.section import Section


class CostSettings(Section):
    """Overrides of the cost bands."""


class LanguageModelSettings(Section):
    """The optional language model."""
