"""How well scores tell goods from bads. Every function takes counts by rising score."""

from dataclasses import dataclass
from math import nan, sqrt

import numpy as np
from scipy.special import ndtr

from scorecard.arrays import Floats
from scorecard.counts.table import Counts, ratio

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Discrimination:
    """All NaN for a sample with no goods or no bads."""

    auc: float
    variance: float
    """Of the AUC, by DeLong's method."""
    ks: float
    ks_position: int
    """The place in the count table after which the gap is widest."""

    @property
    def gini(self) -> float:
        return 2 * self.auc - 1

    @property
    def auc_interval(self) -> tuple[float, float]:
        """At 95%."""
        low, high = np.clip(self.auc + Z_95 * sqrt(self.variance) * np.array([-1, 1]), 0, 1)
        return float(low), float(high)

    @property
    def gini_interval(self) -> tuple[float, float]:
        low, high = self.auc_interval
        return 2 * low - 1, 2 * high - 1


def cumulative_shares(counts: Counts) -> tuple[Floats, Floats]:
    """The shares of all goods and of all bads at or below each score: the points of the ROC curve."""
    return ratio(np.cumsum(counts.goods), counts.goods.sum()), ratio(np.cumsum(counts.bads), counts.bads.sum())


def discrimination(counts: Counts) -> Discrimination:
    goods, bads = cumulative_shares(counts)
    gaps = np.abs(bads - goods)
    variance = delong_variance(counts, *(placement - counts.auc for placement in placements(counts)))
    return Discrimination(counts.auc, variance, float(gaps.max()), int(gaps.argmax()))


def placements(counts: Counts) -> tuple[Floats, Floats]:
    """At each score: the share of bads that a good there outscores, and of goods that outscore a bad there."""
    goods, bads = cumulative_shares(counts)
    return bads - np.diff(bads, prepend=0) / 2, 1 - goods + np.diff(goods, prepend=0) / 2


def delong_variance(counts: Counts, of_goods: Floats, of_bads: Floats) -> float:
    """var(V₀₁)/goods + var(V₁₀)/bads from centred placements (DeLong, DeLong and Clarke-Pearson, 1988)."""
    variance = 0.0
    for weights, squares, centred in (
        (counts.goods, counts.good_squares, of_goods),
        (counts.bads, counts.bad_squares, of_bads),
    ):
        # Without weights the divisor is n(n − 1).
        divisor = weights.sum() ** 2 - squares.sum()
        variance += float(squares @ centred**2 / divisor) if divisor > 1e-9 * squares.sum() else nan
    return variance


def fall_p_value(auc_before: float, variance_before: float, now: Discrimination) -> float:
    """One-sided, for independent samples: small means that the AUC has fallen."""
    return float(ndtr(ratio(now.auc - auc_before, sqrt(variance_before + now.variance))))
