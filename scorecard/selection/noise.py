"""The noise screen: a test on groups that were formed without the outcome.

Optimised bins make noise look significant, so the Wald test passes nearly every binned noise column.
"""

import numpy as np
from scipy.special import chdtrc, xlogy

from scorecard.arrays import Floats
from scorecard.binning.automatic import CountedBins
from scorecard.binning.limits import MIN_ROWS
from scorecard.binning.smoothing import midranks
from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.counts.table import Counts

# The test of single levels and tails gets this share of `max_p`, so it lets in next to no noise.
_RARE_SHARE_OF_P = 0.01


def noise_p_value(fine: CountedBins) -> float:
    """The column as a whole, or one level or tail of it whose evidence the whole would dilute."""
    if not fine.bins.in_order:
        levels = fine.pooled().counts
        return min(_chi_square_p(levels), _standing_out_p(levels, levels))
    ranges = fine.counts[: fine.bins.ordinary]
    return min(_ranges_p(fine), _standing_out_p(Counts(ranges.cells.cumsum(axis=-1)), ranges))


def _standing_out_p(parts: Counts, whole: Counts) -> float:
    """The likelihood-ratio test of each part against the rest of the whole, with Bonferroni's correction."""
    totals = np.array([whole.goods.sum(), whole.bads.sum()])[:, None]
    tested = np.minimum(parts.distinct, whole.distinct.sum() - parts.distinct) >= MIN_ROWS
    if not (tested.any() and totals.all()):
        return 1.0
    effective = np.sum(whole.effective(), axis=1, keepdims=True)
    inside = np.array([parts.goods, parts.bads])[:, tested] / totals * effective

    def likelihood(sides: Floats) -> Floats:
        return np.asarray(xlogy(sides, np.maximum(sides, 1e-300) / sides.sum(axis=0)).sum(axis=0))

    gain = likelihood(inside) + likelihood(np.maximum(effective - inside, 1e-300)) - likelihood(effective)
    return float(chdtrc(1, max(2 * gain.max(), 0)) * tested.sum() / _RARE_SHARE_OF_P)


def _ranges_p(fine: CountedBins) -> float:
    """Twice the smaller p of a rank trend test and a chi-square test."""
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
    freedom, sizes = observed.shape[1] - 1, observed.sum(axis=0)
    # Groups that expect few bads widen the statistic's spread (Haldane), so it is scaled to match.
    widening = max(1.0, 1 + float((sizes / expected.prod(axis=0) - 6 / sizes).sum()) / (2 * freedom))
    return float(chdtrc(freedom / widening, ((observed - expected) ** 2 / expected).sum() / widening))


def _trend_p(goods: Floats, bads: Floats, ranks: Floats) -> float:
    """Cochran-Armitage, with ranks for scores."""
    total = goods + bads
    if min(goods.sum(), bads.sum()) == 0 or np.count_nonzero(total) < 2:
        return 1.0
    centred = ranks - np.average(ranks, weights=total)
    rate = bads.sum() / total.sum()
    return float(chdtrc(1, (bads @ centred) ** 2 / (rate * (1 - rate) * (total @ centred**2))))
