"""Refuse a capture with no counted time where its empty report would replace one that has some."""

from collections.abc import Collection

from procmine_dagster.cleaning import resolve_apps
from procmine_dagster.errors import InputError
from procmine_dagster.home.client import Client
from procmine_dagster.home.history import archives
from procmine_dagster.ledger import hours
from procmine_dagster.settings import Settings
from procmine_dagster.sources import Capture
from procmine_dagster.stages.ground.in_memory import account_of

_NEWEST_ROWS = 50  # work among these spares nearly every capture the whole account of its hours


def require_work(client: Client, person: str, team: Collection[str], capture: Capture, settings: Settings) -> None:
    """A first capture with no work does get a report, since its account of hours says what to fix in the recorder."""
    kept = capture.rows["set_aside_reason"] == ""
    newest = capture.rows.loc[kept[kept].index[-_NEWEST_ROWS:]]
    has_length = newest["ended_ms"] > newest["started_ms"]
    if (has_length & (resolve_apps(newest, settings.apps)["noise_reason"] == "")).any():
        return
    if not _replaces_work(client, person, team):
        return
    account, coverage = account_of(capture, settings)
    if not coverage["active_ms"]:
        causes = hours.findings(account, coverage["has_order"])
        raise InputError(
            " ".join(
                [
                    f"The capture holds no active time: {hours.equation(hours.figures(account))}.",
                    *causes,
                    "The last report and its tables stay. Give a capture with work in it.",
                ]
            )
        )


def _replaces_work(client: Client, person: str, team: Collection[str]) -> bool:
    """A newcomer's report replaces those of the people who have gone, as when a folder is renamed."""
    standing = next((archive.people for archive in archives(client)), {})
    replaced = [person] if person in standing else [key for key in standing if key not in team]
    return any(standing[key].ledger.baseline.total_active_hours for key in replaced)
