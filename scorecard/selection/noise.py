"""The noise screen: a test on groups that were formed without the outcome.

Optimised bins make noise look significant, so the Wald test passes nearly every binned noise column.
"""

import numpy as np
from scipy.special import chdtrc

from scorecard.arrays import Floats
from scorecard.binning.automatic import CountedBins
from scorecard.binning.smoothing import midranks
from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.counts.table import Counts


def noise_p_value(fine: CountedBins) -> float:
    """Twice the smaller p of a rank trend test and a chi-square test; for unordered levels, the chi-square alone."""
    if not fine.bins.in_order:
        return _chi_square_p(fine.pooled().counts)
    ranges = fine.bins.ordinary
    ranks = midranks(fine.counts.rows[:ranges])
    deciles = np.minimum(np.floor(ranks * 10), 9)
    into = np.concatenate([deciles, 10 + np.arange(len(fine.bins) - ranges)])
    goods, bads = fine.counts.effective()
    trend_p = _trend_p(goods[:ranges], bads[:ranges], ranks)
    return min(1.0, 2 * min(trend_p, _chi_square_p(fine.counts.merged(into, int(into[-1]) + 1))))


def _chi_square_p(groups: Counts) -> float:
    # One bad in a group of one would look like overwhelming evidence.
    enough = groups.distinct >= EVIDENCE_ROWS
    observed = np.array(groups.effective())[:, enough]
    if observed.shape[1] < 2 or observed.sum(axis=1).min() == 0:
        return 1.0
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    return float(chdtrc(observed.shape[1] - 1, ((observed - expected) ** 2 / expected).sum()))


def _trend_p(goods: Floats, bads: Floats, ranks: Floats) -> float:
    """Cochran-Armitage, with ranks for scores."""
    total = goods + bads
    if min(goods.sum(), bads.sum()) == 0 or np.count_nonzero(total) < 2:
        return 1.0
    centred = ranks - np.average(ranks, weights=total)
    rate = bads.sum() / total.sum()
    return float(chdtrc(1, (bads @ centred) ** 2 / (rate * (1 - rate) * (total @ centred**2))))
