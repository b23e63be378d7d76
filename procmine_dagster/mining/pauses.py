"""Calibrate the gap that hints at a boundary to the pauses this person makes."""

import numpy as np
import pandas as pd

MIN_PAUSES = 50
QUANTILE = 0.9


def calibrate_gap(activities: pd.DataFrame, gap_minutes: float) -> tuple[float, str]:
    """The gap in use and why. It is widened, at most to double, when it would cut more than a tenth of all moves."""
    pauses = (activities["started_ms"].to_numpy()[1:] - activities["ended_ms"].to_numpy()[:-1]) / 60_000
    pauses = pauses[np.diff(activities["day_no"].to_numpy()) == 0]
    if len(pauses) < MIN_PAUSES:
        return gap_minutes, f"The gap stays at {gap_minutes:g} minutes: too few pauses ({len(pauses)}) to calibrate it."
    shorter = f"{np.mean(pauses <= gap_minutes):.0%} of the {len(pauses):,} pauses between rows"
    usual = float(np.ceil(np.quantile(pauses, QUANTILE)))
    if np.mean(pauses <= gap_minutes) >= QUANTILE:
        return gap_minutes, f"The gap stays at {gap_minutes:g} minutes, since {shorter} are no longer than that."
    gap = min(usual, 2 * gap_minutes)
    return gap, f"The gap is widened to {gap:g} minutes, since only {shorter} are within {gap_minutes:g}."
