"""Whether the PDs match the bad rates. Every function takes counts by score, with the PD of each score."""

from dataclasses import dataclass
from math import nan, sqrt

import numpy as np
from scipy.special import betainc, betaincinv, chdtrc, logit, ndtr

from scorecard.arrays import Floats, Integers
from scorecard.counts.design import ArrayDesign, DesignBlock
from scorecard.counts.table import Counts, ratio
from scorecard.errors import FitError
from scorecard.model.newton import newton
from scorecard.model.wald import Estimate


@dataclass(frozen=True)
class Bands:
    """Observed against expected bads in each of some bands of the score."""

    counts: Counts
    expected: Floats

    @classmethod
    def of(cls, counts: Counts, pd: Floats, into: Integers, size: int) -> "Bands":
        return cls(counts.merged(into, size), np.bincount(into, counts.count * pd, size).astype(float))

    @property
    def pd(self) -> Floats:
        return ratio(self.expected, self.counts.count)

    def jeffreys_p(self) -> Floats:
        """BetaCDF(PD; D + ½, N − D + ½) for N rows and D bads. Small means that the PD is too low."""
        return np.asarray(betainc(*self._posterior(), self.pd))

    def bad_rate_interval(self) -> tuple[Floats, Floats]:
        """Jeffreys' 95% interval."""
        posterior = self._posterior()
        return np.asarray(betaincinv(*posterior, 0.025), float), np.asarray(betaincinv(*posterior, 0.975), float)

    def hosmer_lemeshow(self) -> tuple[float, int]:
        """The statistic, and the number of bands that hold any rows."""
        used = self.counts.count > 0
        variance = self.expected * (1 - self.pd) * design_effect(self.counts, self.pd)
        return float(ratio((self.counts.bads - self.expected) ** 2, variance)[used].sum()), int(used.sum())

    def _posterior(self) -> tuple[Floats, Floats]:
        effect = design_effect(self.counts, self.pd)
        return self.counts.bads / effect + 0.5, self.counts.goods / effect + 0.5


def design_effect(counts: Counts, pd: Floats) -> Floats:
    """The factor by which weights raise the variance of each band's bads, if its PD is right. 1 without weights."""

    def typical_weight(weights: Floats, squares: Floats, rows: Floats) -> Floats:
        if not rows.any():
            return np.full(len(rows), (counts.good_squares.sum() + counts.bad_squares.sum()) / counts.count.sum())
        # One average row more, so that a band with no bads still says what a bad would weigh.
        return ratio(squares + squares.sum() / rows.sum(), weights + weights.sum() / rows.sum())

    of_goods = typical_weight(counts.goods, counts.good_squares, counts.good_rows)
    return (1 - pd) * typical_weight(counts.bads, counts.bad_squares, counts.bad_rows) + pd * of_goods


@dataclass(frozen=True)
class Calibration:
    brier: float
    hosmer_lemeshow: float
    hosmer_lemeshow_degrees: int
    hosmer_lemeshow_p: float
    spiegelhalter_z: float
    spiegelhalter_p: float
    slope: float
    """Of the outcome on the card's log-odds. Below 1 the PDs are too extreme."""
    slope_std_error: float
    intercept: float
    """With the card's log-odds of bad as offset. Above 0 the PDs are too low."""
    intercept_std_error: float


def calibration(counts: Counts, pd: Floats, deciles: Bands, *, fitted_here: bool) -> Calibration:
    """`fitted_here` costs the Hosmer-Lemeshow test two degrees of freedom."""
    statistic, bands = deciles.hosmer_lemeshow()
    degrees = bands - 2 * fitted_here
    z = spiegelhalter_z(counts, pd)
    return Calibration(
        float((counts.bads @ (1 - pd) ** 2 + counts.goods @ pd**2) / counts.count.sum()),
        statistic,
        max(degrees, 0),
        float(chdtrc(degrees, statistic)) if degrees > 0 else nan,
        z,
        float(2 * ndtr(-abs(z))),
        *_last_coefficient(counts, pd, with_slope=True),
        *_last_coefficient(counts, pd, with_slope=False),
    )


def spiegelhalter_z(counts: Counts, pd: Floats) -> float:
    """Σ(y − p)(1 − 2p) / √Σ(1 − 2p)²p(1 − p)"""
    variance = (counts.count * design_effect(counts, pd)) @ ((1 - 2 * pd) ** 2 * pd * (1 - pd))
    return float(ratio((counts.bads - counts.count * pd) @ (1 - 2 * pd), sqrt(variance)))


def fit_on_scores(counts: Counts, values: Floats, *, with_slope: bool) -> Estimate:
    """The log-odds of bad on one value for each score: as a term, or else as the offset."""
    weight = np.concatenate([counts.bads, counts.goods])
    squares = np.concatenate([counts.bad_squares, counts.good_squares])
    used = weight > 0
    both, bad = np.tile(values, 2)[used], np.repeat([1.0, 0.0], len(counts))[used]
    x = np.column_stack([np.ones(len(both)), both][: 1 + with_slope])
    block = DesignBlock(x, bad, weight[used], squares[used], 0.0 if with_slope else both)
    design = ArrayDesign(("(intercept)", "the score")[: 1 + with_slope], block)
    return Estimate.of(design, newton(design), sandwich=not np.array_equal(weight, squares))


def _last_coefficient(counts: Counts, pd: Floats, *, with_slope: bool) -> tuple[float, float]:
    if not (counts.goods.any() and counts.bads.any()):
        return nan, nan
    try:
        estimate = fit_on_scores(counts, logit(np.clip(pd, 1e-15, 1 - 1e-15)), with_slope=with_slope)
    except FitError:
        return nan, nan  # A small sample may have one score, or be split perfectly.
    return float(estimate.coefficients[-1]), float(estimate.std_errors[-1])
