"""Turns programs, hosts and window titles into logical apps, and marks what is not work."""

from procmine_dagster.cleaning.apps import resolve_apps
from procmine_dagster.cleaning.catalogue import browser_names, is_browser, known_app_names

__all__ = ["browser_names", "is_browser", "known_app_names", "resolve_apps"]
