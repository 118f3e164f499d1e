"""The check of our estimates and standard errors against statsmodels."""

import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

import numpy as np

from scorecard.arrays import Floats
from scorecard.counts.design import Design, DesignBlock
from scorecard.errors import FitError
from scorecard.model.wald import Estimate

REFIT_ROWS = 200_000
TOLERANCE = 1e-6


@dataclass(frozen=True)
class CrossCheck:
    method: Literal["refit", "score and Hessian"]
    coefficients: Floats
    std_errors: Floats
    estimate_gap: float
    """The largest difference in an estimate, as a share of max(|estimate|, standard error)."""
    std_error_gap: float
    """The largest relative difference in a standard error."""


def cross_check(design: Design, ours: Estimate, *, refit: bool) -> CrossCheck:
    """Fit again from scratch, or take one Newton step from our estimate on statsmodels' own derivatives."""
    if refit:
        # Its steps are never halved, so it can diverge. The likelihood has one peak, so its derivatives then decide.
        with suppress(FitError, np.linalg.LinAlgError):
            return _compared(design, ours, refit=True)
    return _compared(design, ours, refit=False)


def _compared(design: Design, ours: Estimate, *, refit: bool) -> CrossCheck:
    with warnings.catch_warnings():
        _full_rank_glm()  # Importing statsmodels switches its warnings on.
        # Its warnings are guesses at trouble; the comparison below is the test.
        warnings.simplefilter("ignore")
        coefficients, errors = (_refit if refit else _one_step)(design, ours)
    estimate_gaps = np.abs(coefficients - ours.coefficients) / np.maximum(np.abs(ours.coefficients), ours.std_errors)
    error_gaps = np.abs(errors / ours.std_errors - 1)
    worst = int(np.argmax(np.maximum(estimate_gaps, error_gaps)))
    if not max(estimate_gaps[worst], error_gaps[worst]) <= TOLERANCE or np.isnan(errors).any():
        raise FitError(
            f"The cross-check failed on {ours.terms[worst]}: our estimate is {ours.coefficients[worst]:.9g} "
            f"(SE {ours.std_errors[worst]:.9g}), that of statsmodels {coefficients[worst]:.9g} "
            f"(SE {errors[worst]:.9g}). The fit is too unstable to print; try it without that characteristic."
        )
    method: Literal["refit", "score and Hessian"] = "refit" if refit else "score and Hessian"
    return CrossCheck(method, coefficients, errors, float(estimate_gaps.max()), float(error_gaps.max()))


@cache
def _full_rank_glm() -> Any:
    from statsmodels.genmod.generalized_linear_model import GLM

    class FullRankGLM(GLM):  # type: ignore[misc]
        def initialize(self) -> None:
            """Spares an SVD of the rows, which only counts degrees of freedom. Neither compared figure uses those."""
            self.wnobs, self.df_model = len(self.exog), self.exog.shape[1] - 1
            self.df_resid = self.wnobs - self.df_model - 1

    return FullRankGLM


def _glm(block: DesignBlock, *, sandwich: bool) -> Any:
    from statsmodels.genmod.families import Binomial

    # GLM, because Logit silently ignores weights.
    weights = {"var_weights" if sandwich else "freq_weights": block.weight}
    offset = np.broadcast_to(block.offset, block.y.shape)
    return _full_rank_glm()(block.y, block.x, family=Binomial(), offset=offset, hasconst=True, **weights)


def _refit(design: Design, ours: Estimate) -> tuple[Floats, Floats]:
    blocks = design.total(lambda b: [(b.x, b.y, b.weight, b.squares, np.broadcast_to(b.offset, b.y.shape))])
    whole = DesignBlock(*(np.concatenate(parts) for parts in zip(*blocks, strict=True)))
    sandwich = ours.score_products is not None
    fitted = _glm(whole, sandwich=sandwich).fit(
        # Its Newton takes whole steps, which are safe from even odds. Beside an offset its IRLS finds a start.
        start_params=None if np.any(whole.offset) else np.zeros(len(ours.terms)),
        method="newton",
        optim_hessian="eim",
        ridge_factor=0,
        tol=1e-6,  # Of the last step, which leaves an error near its square.
        maxiter=30,
        full_output=False,
        skip_hessian=True,
        cov_type="HC0" if sandwich else "eim",
    )
    return fitted.params, fitted.bse


def _one_step(design: Design, ours: Estimate) -> tuple[Floats, Floats]:
    sandwich, coefficients = ours.score_products is not None, ours.coefficients

    def derivatives(block: DesignBlock) -> tuple[Floats, Floats, Floats]:
        model = _glm(block, sandwich=sandwich)
        information = -model.hessian(coefficients, scale=1.0, observed=False)
        if not sandwich:
            return model.score(coefficients, scale=1.0), information, information
        if block.cluster_y is not None:
            # Each row carries the score of its whole cluster, for its share of the cluster's weight.
            whole = replace(block, y=block.cluster_y, weight=block.squares / block.weight)
            scores = _glm(whole, sandwich=True).score_obs(coefficients, scale=1.0)
            return model.score(coefficients, scale=1.0), information, scores.T * (block.weight / whole.weight) @ scores
        scores = model.score_obs(coefficients, scale=1.0)
        return scores.sum(axis=0), information, scores.T @ scores

    score, information, products = design.total(derivatives)
    bread = np.linalg.inv(information)
    return coefficients + bread @ score, np.sqrt(np.diag(bread @ products @ bread))
