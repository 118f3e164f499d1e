"""The logistic log-likelihood and its derivatives."""

from dataclasses import dataclass

import numpy as np

from scorecard.arrays import Floats
from scorecard.counts.design import Design, DesignBlock


@dataclass(frozen=True)
class Evaluation:
    log_likelihood: float
    gradient: Floats
    information: Floats
    """Minus the Hessian."""


def evaluate(design: Design, coefficients: Floats) -> Evaluation:
    def tally(block: DesignBlock) -> tuple[float, Floats, Floats]:
        log_likelihood, residual, variance = _by_row(block, coefficients)
        scaled = block.x * np.sqrt(block.weight * variance)[:, None]
        return float(block.weight @ log_likelihood), (block.weight * residual) @ block.x, scaled.T @ scaled

    return Evaluation(*design.total(tally))


def score_products(design: Design, coefficients: Floats) -> Floats:
    """Σ w²·residual²·xx′: the middle of the sandwich covariance. A cluster of repeated rows is one term."""

    def tally(block: DesignBlock) -> Floats:
        residual = _by_row(block, coefficients)[1]
        if block.cluster_y is not None:
            residual += block.cluster_y - block.y
        scaled = block.x * (np.sqrt(block.squares) * residual)[:, None]
        return scaled.T @ scaled

    return design.total(tally)


def _by_row(block: DesignBlock, coefficients: Floats) -> tuple[Floats, Floats, Floats]:
    """Log-likelihood, y − p and p(1 − p), none of which overflows or rounds to zero in the tails."""
    sign = 2 * block.y - 1
    margin = sign * (block.x @ coefficients + block.offset)
    tail = np.exp(-np.abs(margin))
    larger = 1 / (1 + tail)
    miss = np.maximum(tail, margin <= 0) * larger
    return np.minimum(margin, 0) - np.log1p(tail), sign * miss, tail * larger**2
