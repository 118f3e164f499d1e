"""Real steps in the bad rate that fall between two candidate cuts, such as at a policy's limit of 637."""

from collections.abc import Iterator, Sequence

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.binning.rounding import roundest
from scorecard.counts.table import log_likelihood

# In log-likelihood. Chance reaches it in about one column in 200, so the noise screen can still trust the fine bins.
_CLEAR_STEP = 10.0
# Places that fit this nearly as well as the best cannot be told from it.
_AS_GOOD = 2.0
_FIRST_LOOK = 1000


def step_cuts(distinct: Floats, rows: Floats, bads: Floats, cuts: Sequence[float]) -> Iterator[float | None]:
    """A cut for each fine bin that clearly holds a step. `rows` and `bads` are those of each distinct value."""
    rows_below, bads_below = (np.concatenate([[0.0], np.cumsum(side)]) for side in (rows, bads))
    edges = np.concatenate([[0], np.searchsorted(distinct, cuts), [len(distinct)]])

    def fit(start: Integers, end: Integers) -> Floats:
        total, bad = rows_below[end] - rows_below[start], bads_below[end] - bads_below[start]
        return log_likelihood(np.maximum(total - bad, 0), bad)

    def gains(places: Integers) -> tuple[Floats, Integers]:
        within = np.searchsorted(edges, places, side="right") - 1
        start, end = edges[within], edges[within + 1]
        return fit(start, places) + fit(places, end) - fit(start, end), within

    gain, within = gains(np.arange(1, len(distinct), len(distinct) // _FIRST_LOOK + 1))
    for fine_bin in np.unique(within[gain > _CLEAR_STEP]):
        places = np.arange(edges[fine_bin] + 1, edges[fine_bin + 1])
        gain = gains(places)[0]
        good = places[gain >= gain.max() - _AS_GOOD]
        yield roundest(*map(float, distinct[[good[0] - 1, good[-1], places[gain.argmax()]]]))
