"""The log-likelihood of any number of classes, of which binary regression is the case of two."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from scorecard.arrays import Flags, Floats
from scorecard.counts.design import ArrayDesign, DesignBlock
from scorecard.model.objective import Evaluation, evaluate


@dataclass(frozen=True)
class Softmax:
    """Σ w·log P(y | x), where P(k | x) = exp(x·βₖ) / Σⱼ exp(x·βⱼ)."""

    x: Floats
    """Rows by terms; the first column is all ones."""
    y: Flags
    """Rows by classes, true once in each row."""
    weight: Floats
    free: Flags
    """Classes by terms. The solvers see the free coefficients as one vector; the others stay at 0."""

    @property
    def binary(self) -> bool:
        return len(self.free) == 2

    @property
    def term_index(self) -> list[int]:
        """The column of `x` that each free coefficient multiplies."""
        return [int(term) for term in np.nonzero(self.free)[1]]

    def matrix(self, coefficients: Floats) -> Floats:
        full = np.zeros(self.free.shape)
        full[self.free] = coefficients
        return full

    def log_probabilities(self, coefficients: Floats, rows: slice = slice(None)) -> Floats:
        scores = self.x[rows] @ self.matrix(coefficients).T
        scores -= scores.max(axis=1, keepdims=True)
        return np.asarray(scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)))

    def log_likelihood(self, coefficients: Floats) -> float:
        return float(self.weight @ self.log_probabilities(coefficients)[self.y])

    def gradient(self, coefficients: Floats, rows: slice = slice(None)) -> Floats:
        """Σ w·(y − p)·x over `rows`."""
        y = self.y[rows]
        wrong = np.exp(self.log_probabilities(coefficients, rows)) * ~y
        # 1 − p as the sum of the other classes: a subtraction rounds to 0 in the tails, and hides separation.
        residual = y * wrong.sum(axis=1, keepdims=True) - wrong
        return np.asarray(((residual.T * self.weight[rows]) @ self.x[rows])[self.free])

    def __call__(self, coefficients: Floats) -> Evaluation:
        """The information between classes j and k is Σ w·pⱼ·(δⱼₖ − pₖ)·xx′."""
        if self.binary:
            block = DesignBlock(self.x, self.y[:, 1].astype(float), self.weight, self.weight)
            return evaluate(ArrayDesign((), block), coefficients)
        classes, terms = self.free.shape
        p = np.exp(self.log_probabilities(coefficients))
        others = p @ (1 - np.eye(classes))
        blocks = np.zeros((classes, terms, classes, terms))
        for j, k in combinations_with_replacement(np.flatnonzero(self.free.any(axis=1)), 2):
            covariance = p[:, j] * (others[:, j] if j == k else -p[:, k])
            blocks[j, :, k] = blocks[k, :, j] = (self.x.T * (self.weight * covariance)) @ self.x
        information = blocks[self.free][:, self.free]
        return Evaluation(self.log_likelihood(coefficients), self.gradient(coefficients), information)


def free_coefficients(classes: int, terms: int, *, penalised: bool) -> Flags:
    """Adding one vector to every βₖ changes no probability, so the first class is held at 0.

    A penalty settles the slopes by itself, and holding them would make the fit depend on the order of the classes.
    """
    free = np.ones((classes, terms), dtype=bool)
    free[0] = False
    free[0, 1:] = penalised and classes > 2
    return free
