"""What a model leaves unexplained in each row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from scorecard.arrays import Floats, Integers
from scorecard.counts.table import squared_weights
from scorecard.data.applicants import Outcomes
from scorecard.develop.search.classes import Classes

FINE_RANGES = 32
_SWEEPS = 4
# What a square costs in the additive model: of a step between neighbouring classes, and of a class's own value.
_STEP, _VALUE = 30.0, 1.0


@dataclass(frozen=True)
class Residuals:
    surplus: Floats
    """The weight of goods beyond what the model expects."""
    variance: Floats
    fold: Integers
    folds: int

    @classmethod
    def of(cls, log_odds: Floats, outcomes: Outcomes, fold: Integers) -> "Residuals":
        """Scaled to the effective number of rows, so that neither weights nor repeats invent evidence."""
        good, weight = expit(log_odds), outcomes.weights
        squares = squared_weights(weight, outcomes.rows) * (outcomes.clusters.alike if outcomes.clusters else 1)
        surplus = weight * (~outcomes.bad - good)
        if outcomes.weight is None and not outcomes.clusters:
            return cls(surplus, good * (1 - good), fold, int(fold.max()) + 1)
        # Weights may depend on the outcome, as where goods were sampled down, so each side has its own.
        variance = squares * np.where(outcomes.bad, good, 1 - good) * good * (1 - good) * 2
        variance *= (squares @ (~outcomes.bad - good) ** 2) / variance.sum()
        scale = (weight @ (good * (1 - good))) / variance.sum()
        return cls(surplus * scale, variance * scale**2, fold, int(fold.max()) + 1)

    def tally(self, codes: Integers, size: int) -> Floats:
        """The surplus and its variance in each class: shape (2, folds + 1, size), as `outside_folds` has it."""
        cells = self.fold * size + codes
        sums = [np.bincount(cells, line, self.folds * size) for line in (self.surplus, self.variance)]
        return outside_folds(np.array(sums, dtype=float).reshape(2, self.folds, size), axis=1)


def outside_folds(by_fold: Floats, axis: int) -> Floats:
    """The total without each fold in turn, and last the total of all."""
    total = by_fold.sum(axis=axis, keepdims=True)
    return np.concatenate([total - by_fold, total], axis=axis)


def best_additive(log_odds: Floats, columns: Sequence[Classes], outcomes: Outcomes) -> Floats:
    """The log-odds with all that single columns could still add in fine classes, by backfitting.

    A card's bins are coarse, so its own residuals would make an additive book look as if it held ratios.
    """
    weight, log_odds = outcomes.weights, log_odds.copy()
    steps = np.diff(np.eye(FINE_RANGES + 1)[:-1], axis=0)
    values = np.zeros((len(columns), FINE_RANGES + 1))
    for _ in range(_SWEEPS):
        for term, value in zip(columns, values, strict=True):
            used = steps[: len(term.cuts)]
            cost = _STEP * len(used) / FINE_RANGES * used.T @ used + _VALUE * np.eye(term.size)
            good = expit(log_odds)
            gradient = np.bincount(term.codes, weight * (~outcomes.bad - good), term.size)
            information = np.bincount(term.codes, weight * good * (1 - good), term.size)
            step = np.linalg.solve(np.diag(information) + cost, gradient - cost @ value).clip(-1, 1)
            value += step
            log_odds += step.take(term.codes)
    return log_odds
