"""Follow a process past its go-live, to the listed processes that carry on its work on other screens."""

from collections.abc import Mapping
from dataclasses import dataclass

NEW_SHARE = 0.25  # of its rate since the go-live: a process that ran more often than this before is other work
FADED_SHARE = 0.5  # of its earlier rate: below this, the live process has handed its runs on
SAME_APPS_SHARE = 0.3  # of a successor's time
TWIN_SHARE = 0.8  # of the live process's time, on screens that the other has too


@dataclass(frozen=True)
class Work:
    """A process around one go-live date."""

    app_shares: Mapping[str, float]  # of its time
    screen_shares: Mapping[tuple[str, str], float]
    rate_before: float  # runs a working day
    rate_after: float


def kinship(live: Work, other: Work) -> float:
    """How much of another process's time is in the live one's apps, or 0 where it is no successor.

    A successor began with the go-live. Sharing an app is not enough: it also keeps a screen, or the live process faded.
    An older process is one only if it is the same work, which discovery listed twice, and took over the runs.
    """
    is_new = other.rate_before < NEW_SHARE * other.rate_after
    has_faded = live.rate_after <= FADED_SHARE * live.rate_before
    share = sum(part for app, part in other.app_shares.items() if app in live.app_shares)
    keeps_a_screen = any(screen in other.screen_shares for screen in live.screen_shares)
    is_kin = (share >= SAME_APPS_SHARE and (has_faded or keeps_a_screen)) or (has_faded and keeps_a_screen)
    is_twin = sum(part for screen, part in live.screen_shares.items() if screen in other.screen_shares) >= TWIN_SHARE
    took_over = other.rate_after - other.rate_before > FADED_SHARE * (live.rate_before - live.rate_after)
    return share if (is_new and is_kin) or (has_faded and is_twin and took_over) else 0
