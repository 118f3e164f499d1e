"""Score tests of a new term against a model's residuals.

Each gives -ln p without each fold in turn, and last on all the rows. The tries within one term are allowed for.
"""

import numpy as np
from scipy.special import chdtrc

from scorecard.arrays import Floats, Integers
from scorecard.develop.search.classes import Classes, two_way_splits
from scorecard.develop.search.residuals import Residuals, outside_folds

# Added to each variance, so that one unexpected bad in a thin class proves nothing.
_DOUBT = 2.0
# Neighbouring cuts give nearly the same test: about this many count as one.
_ALIKE_SPLITS = 2


def of_classes(tallies: Floats) -> tuple[Floats, Floats]:
    """For stacked tallies of one column each. Also the variance in log-odds that each would add."""
    surplus, variance = tallies[:, 0], tallies[:, 1]
    total = variance.sum(axis=-1, keepdims=True)
    surplus = surplus - variance * surplus.sum(axis=-1, keepdims=True) / total
    splits = two_way_splits(surplus.shape[-1]).T
    inside = variance @ splits
    best = ((surplus @ splits) ** 2 / (inside * (total - inside) / total + _DOUBT)).max(axis=-1)
    whole, freedom = (surplus**2 / (variance + _DOUBT)).sum(axis=-1), (variance / (variance + _DOUBT)).sum(axis=-1)
    either = np.maximum(_surprise(best, 1) - np.log(splits.shape[1] / _ALIKE_SPLITS), _surprise(whole, freedom))
    return either - np.log(2), (whole - freedom)[:, -1] / total[:, -1, 0]


def of_grids(tallies: Floats, size: int) -> Floats:
    """For stacked tallies of a pair each: the best two-by-two contrast, or the whole grid beyond its margins."""
    surplus, variance = (tallies[:, n].reshape(len(tallies), -1, size, size) for n in range(2))
    one = two_way_splits(size)
    sides = [(a, b.T, sign) for a, s in ((one, 1), (1 - one, -1)) for b, sign in ((one, s), (1 - one, -s))]
    for axis in (-1, -2) * 3:
        surplus = surplus - variance * surplus.sum(axis, keepdims=True) / (variance.sum(axis, keepdims=True) + 1e-9)
    spreads = [a @ variance @ b + _DOUBT for a, b, _ in sides]
    contrast = sum(sign * (a @ surplus @ b) / spread for (a, b, sign), spread in zip(sides, spreads, strict=True))
    best = np.max(contrast**2 / sum(1 / spread for spread in spreads), axis=(-1, -2))
    rows, columns = ((variance.sum(axis) > 1e-9).sum(axis=-1) for axis in (-1, -2))
    tries = np.maximum((2 * rows - 3) / _ALIKE_SPLITS, 1) * np.maximum((2 * columns - 3) / _ALIKE_SPLITS, 1)
    whole = (surplus**2 / (variance + _DOUBT)).sum(axis=(-1, -2))
    freedom = (variance / (variance + _DOUBT)).sum(axis=(-1, -2)) * (1 - 1 / rows) * (1 - 1 / columns)
    return np.asarray(np.maximum(_surprise(best, 1) - np.log(tries), _surprise(whole, freedom)) - np.log(2))


def of_splits(column: Classes, effects: Floats, residuals: Residuals, sides: Floats) -> Floats:
    """For each of `sides`: whether the columns of `effects` have other coefficients inside it than outside."""
    cells: Integers = residuals.fold * column.size + column.codes
    order, terms = np.argsort(cells.astype(np.uint8), kind="stable"), effects.shape[1]
    ends = np.bincount(cells, minlength=residuals.folds * column.size).cumsum()
    parts = [(effects.take(rows, axis=0), rows) for rows in np.split(order, ends[:-1])]
    gradients = np.array([residuals.surplus[rows] @ x for x, rows in parts])
    moments = np.array([x.T @ (x * residuals.variance[rows, None]) for x, rows in parts])
    gradients = outside_folds(gradients.reshape(residuals.folds, column.size, terms), axis=0)
    moments = outside_folds(moments.reshape(residuals.folds, column.size, terms, terms), axis=0)

    def gain(marks: Floats) -> Floats:
        gradient = np.einsum("sc,fct->sft", marks, gradients)
        information = np.einsum("sc,fctu->sftu", marks, moments) + _DOUBT * np.eye(terms)
        return np.asarray((gradient * np.linalg.solve(information, gradient[..., None])[..., 0]).sum(axis=-1))

    gained = gain(sides) + gain(1 - sides) - gain(np.ones((1, column.size)))
    return np.asarray(_surprise(gained, terms) - np.log(len(sides)))


def _surprise(chi_square: Floats, freedom: Floats | float) -> Floats:
    """-ln p. Where p rounds to 0, half the statistic is near enough."""
    p = chdtrc(np.maximum(freedom, 1.0), np.maximum(chi_square, 0))
    return np.where(p > 0, -np.log(np.maximum(p, 1e-320)), chi_square / 2)
