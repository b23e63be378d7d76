"""What an operator writes: client.toml and decisions.toml."""

from procmine_dagster.settings.client import AppSettings, PrivacySettings, Settings

__all__ = ["AppSettings", "PrivacySettings", "Settings"]
