"""The population stability index, and what it means for samples of a given size."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtrc, chdtri, rel_entr

from scorecard.arrays import Floats, Integers
from scorecard.card.evidence import PsiLimits

SCORE = "(score)"
Verdict = Literal["stable", "inconclusive", "watch", "shift"]


@dataclass(frozen=True)
class Shares:
    """How a sample spreads over some bands."""

    count: Floats
    rows: float
    """The effective number of rows."""

    @property
    def share(self) -> Floats:
        return self.count / float(self.count.sum())


@dataclass(frozen=True)
class Stability:
    characteristic: str
    sample: str
    psi: float
    critical: float
    """The PSI that samples of these sizes from one population exceed 5% of the time."""
    verdict: Verdict
    p_value: float
    """Of a likelihood-ratio test on the same counts. Unlike the PSI's own, its tail holds in small samples."""


def stability(name: str, sample: str, expected: Shares, actual: Shares, limits: PsiLimits) -> Stability:
    """PSI = Σ(a − e)·ln(a/e). A band that is empty on one side gets half a row there."""
    # Half a row on both sides would make a PSI out of nothing but the samples' sizes.
    used = (expected.count > 0) | (actual.count > 0)
    e, a = (np.where(side.count > 0, side.share, 0.5 / side.rows)[used] for side in (expected, actual))
    psi = float((a - e) @ np.log(a / e))
    critical = critical_psi(expected.rows, actual.rows, int(used.sum()))
    return Stability(name, sample, psi, critical, _verdict(psi, critical, limits), _p_value(expected, actual))


def critical_psi(rows: float, other_rows: float, bands: int) -> float:
    return (1 / rows + 1 / other_rows) * float(chdtri(max(bands - 1, 1), 0.05))


def decile_starts(scores: Integers, count: Floats) -> Integers:
    """The lowest score of each decile but the first. Tied scores stay together, so there may be fewer."""
    scores, count = scores[count > 0], count[count > 0]
    middles = (np.cumsum(count) - count / 2) / count.sum()
    deciles = np.floor(np.round(middles * 10, 9))
    return scores[np.flatnonzero(np.diff(deciles)) + 1]


def _p_value(expected: Shares, actual: Shares) -> float:
    pooled = (expected.share * expected.rows + actual.share * actual.rows) / (expected.rows + actual.rows)
    statistic = 2 * sum(side.rows * rel_entr(side.share, pooled).sum() for side in (expected, actual))
    return float(chdtrc(max(int((pooled > 0).sum()) - 1, 1), max(float(statistic), 0.0)))


def _verdict(psi: float, critical: float, limits: PsiLimits) -> Verdict:
    if psi < limits.watch:
        return "stable"
    if psi < critical:
        return "inconclusive"
    return "watch" if psi < limits.shift else "shift"
