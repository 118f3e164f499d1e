"""The noise screen of a cross: do its sides say more together than the sum of what each says alone?

The null model is additive in the sides' classes. Its margins are all that chose those classes, and a score test is
independent of the margins, so nothing that was optimised is tested.
"""

import numpy as np
from scipy.special import chdtrc, expit

from scorecard.arrays import Floats
from scorecard.binning.grid import Crossed
from scorecard.binning.smoothing import midranks
from scorecard.card.bins import Bins

# A part of the table whose bads vary less than this is too small for a chi-square.
_LEAST_VARIANCE = 3.0
_RIDGE = 1e-4


def interaction_p_value(crossed: Crossed) -> float:
    """Three times the least p of three score tests: of any one corner, of the two trends, and of a coarse table."""
    goods, bads = crossed.counts.effective()
    (height, width), rows = crossed.shape, goods + bads
    additive = np.hstack([np.kron(np.eye(height), np.ones((width, 1))), np.kron(np.ones((height, 1)), np.eye(width))])
    rate = _fitted_rates(additive, bads, rows)
    surprise, variance = bads - rows * rate, rows * rate * (1 - rate)
    weighted = additive.T * variance
    # The covariance of the surprises, once the additive model has taken its share.
    left = np.diag(variance) - weighted.T @ np.linalg.pinv(weighted @ additive, 1e-10, hermitian=True) @ weighted
    first, second = (_contrasts(side.bins, crossed.margin(n).rows) for n, side in enumerate(crossed.sides))
    corners, trends, blocks = (np.kron(one, other).astype(float) for one, other in zip(first, second, strict=True))
    blocks = blocks[blocks @ variance >= _LEAST_VARIANCE]
    tests = _any_one_p(corners, surprise, left), _any_one_p(trends, surprise, left), _all_p(blocks, surprise, left)
    return min(1.0, 3 * min(tests))


def _fitted_rates(design: Floats, bads: Floats, rows: Floats) -> Floats:
    """Newton's method in short steps. The ridge settles rows that are empty or have one outcome."""
    start, values = np.log(bads.sum() / (rows - bads).sum()), np.zeros(design.shape[1])
    for _ in range(60):
        rate = expit(start + design @ values)
        information = design.T * (rows * rate * (1 - rate)) @ design + _RIDGE * np.eye(len(values))
        step = np.linalg.solve(information, design.T @ (bads - rows * rate) - _RIDGE * values)
        values += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-7:
            break
    return np.asarray(expit(start + design @ values))


def _contrasts(bins: Bins, rows: Floats) -> tuple[Floats, Floats, Floats]:
    """Three ways to weigh a side's rows: below each cut or alone; by rank; and in thirds."""
    alone, ordinary = np.eye(len(bins)), bins.ordinary
    if not bins.in_order or not rows[:ordinary].any():
        return alone[rows > 0], alone[:0], alone
    ranks = midranks(rows[:ordinary])
    thirds = np.floor(3 * ranks) if ordinary > 4 else np.arange(ordinary)
    blocks = (np.unique(thirds)[:, None] == thirds) @ alone[:ordinary]
    apart = alone[ordinary:][rows[ordinary:] > 0]
    below = alone[:ordinary].cumsum(axis=0)[:-1]
    return np.vstack([below, apart]), (2 * ranks - 1)[None] @ alone[:ordinary], np.vstack([blocks, apart])


def _any_one_p(contrasts: Floats, surprise: Floats, covariance: Floats) -> float:
    """With Bonferroni's correction, and Bennett's bound in place of z², which overrates a few bads."""
    variance = (contrasts @ covariance * contrasts).sum(axis=1)
    if not (tested := variance > 0.1).any():
        return 1.0
    size, variance = np.abs(contrasts @ surprise)[tested], variance[tested]
    statistic = 2 * ((variance + size) * np.log1p(size / variance) - size)
    return float(chdtrc(1, max(statistic.max(), 0)) * tested.sum())


def _all_p(contrasts: Floats, surprise: Floats, covariance: Floats) -> float:
    variances, directions = np.linalg.eigh(contrasts @ covariance @ contrasts.T)
    if not (tested := variances > 0.5).any():
        return 1.0
    return float(chdtrc(tested.sum(), ((contrasts @ surprise @ directions)[tested] ** 2 / variances[tested]).sum()))
