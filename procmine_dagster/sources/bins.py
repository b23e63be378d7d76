"""Tables whose starts are rounded to a minute or more while their lengths are exact, as RescueTime's are."""

import numpy as np
import pandas as pd

from procmine_dagster.sources.rows import HOUR_MS, MINUTE_MS


def bin_length(started_ms: pd.Series) -> int:
    """The step to which all starts are rounded, or 0 where that is under a minute."""
    starts = np.unique(started_ms.dropna().to_numpy("int64"))
    if not len(starts) or (starts % MINUTE_MS).any():
        return 0
    return int(np.gcd.reduce(np.r_[np.diff(starts), HOUR_MS]))


def end_to_end(started_ms: pd.Series, length_ms: pd.Series, bin_ms: int, turn: np.ndarray) -> pd.Series:
    """Move each start, within its bin, to where the row before it ends. `turn` orders the rows of one bin."""
    starts, lengths = started_ms.to_numpy(copy=True), length_ms.fillna(0).clip(lower=0).to_numpy()
    reach = -np.inf
    for row in np.lexsort((turn, starts)):
        # A row that outlasts its bin is in the background, so it does not delay the rows after it.
        if starts[row] < reach < starts[row] + bin_ms:
            starts[row] = reach
        reach = starts[row] + lengths[row]
    return pd.Series(starts, index=started_ms.index)
