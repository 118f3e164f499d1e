"""The check of our estimates and standard errors against statsmodels."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from scorecard.arrays import Floats
from scorecard.counts.design import Design, DesignBlock
from scorecard.errors import FitError
from scorecard.model.glm import Figures, fit_glm, glm, quietly
from scorecard.model.wald import Estimate
from scorecard.second_process import begun

REFIT_ROWS = 200_000
TOLERANCE = 1e-6

Method = Literal["refit", "score and Hessian"]


@dataclass(frozen=True)
class CrossCheck:
    method: Method
    coefficients: Floats
    std_errors: Floats
    estimate_gap: float
    """The largest difference in an estimate, as a share of max(|estimate|, standard error)."""
    std_error_gap: float
    """The largest relative difference in a standard error."""


def cross_check(design: Design, ours: Estimate, refitted: Figures | None) -> CrossCheck:
    """Against statsmodels' own fit, or else one Newton step from our estimate on statsmodels' own derivatives."""
    if refitted:
        # Its steps are never halved, so it can diverge. The likelihood has one peak, so its derivatives then decide.
        with suppress(FitError):
            return _compared("refit", refitted, ours)
    with quietly():
        return _compared("score and Hessian", _one_step(design, ours), ours)


def refit_from_scratch(design: Design, *, sandwich: bool) -> Figures | None:
    blocks = design.total(lambda b: [(b.x, b.y, b.weight, np.broadcast_to(b.offset, b.y.shape))])
    whole = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
    return begun(partial(fit_glm, *whole, sandwich=sandwich))()


def _compared(method: Method, theirs: Figures, ours: Estimate) -> CrossCheck:
    coefficients, errors = theirs
    gaps = np.abs(coefficients - ours.coefficients) / np.maximum(np.abs(ours.coefficients), ours.std_errors)
    error_gaps = np.abs(errors / ours.std_errors - 1)
    worst = int(np.argmax(np.maximum(gaps, error_gaps)))
    if not max(gaps[worst], error_gaps[worst]) <= TOLERANCE or np.isnan(errors).any():
        raise FitError(
            f"The cross-check failed on {ours.terms[worst]}: our estimate is {ours.coefficients[worst]:.9g} "
            f"(SE {ours.std_errors[worst]:.9g}), that of statsmodels {coefficients[worst]:.9g} "
            f"(SE {errors[worst]:.9g}). The fit is too unstable to print; try it without that characteristic."
        )
    return CrossCheck(method, coefficients, errors, float(gaps.max()), float(error_gaps.max()))


def _one_step(design: Design, ours: Estimate) -> Figures:
    sandwich, coefficients = ours.score_products is not None, ours.coefficients

    def derivatives(block: DesignBlock) -> tuple[Floats, Floats, Floats]:
        model = glm(block.x, block.y, block.weight, block.offset, sandwich=sandwich)
        information = -model.hessian(coefficients, scale=1.0, observed=False)
        if not sandwich:
            return model.score(coefficients, scale=1.0), information, information
        if block.cluster_y is not None:
            # Each row carries the score of its whole cluster, for its share of the cluster's weight.
            weight = block.squares / block.weight
            whole = glm(block.x, block.cluster_y, weight, block.offset, sandwich=True)
            scores = whole.score_obs(coefficients, scale=1.0)
            return model.score(coefficients, scale=1.0), information, scores.T * (block.weight / weight) @ scores
        scores = model.score_obs(coefficients, scale=1.0)
        return scores.sum(axis=0), information, scores.T @ scores

    score, information, products = design.total(derivatives)
    bread = np.linalg.inv(information)
    return Figures(coefficients + bread @ score, np.sqrt(np.diag(bread @ products @ bread)))
