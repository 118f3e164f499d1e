"""The check of our estimates and standard errors against statsmodels."""

import warnings
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from scorecard.arrays import Floats
from scorecard.counts.design import Design, DesignBlock
from scorecard.errors import FitError
from scorecard.model.wald import Estimate

REFIT_ROWS = 200_000
TOLERANCE = 1e-6
# For a rough first fit: the goods and the bads that it takes, and the standard error at which it is of no use.
_OUTCOMES_A_TERM, _VAGUE = 50, 1.0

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


class Figures(NamedTuple):
    coefficients: Floats
    std_errors: Floats


def cross_check(design: Design, ours: Estimate, refitted: Figures | None) -> CrossCheck:
    """Against statsmodels' own fit, or else one Newton step from our estimate on statsmodels' own derivatives."""
    if refitted:
        # Its steps are never halved, so it can diverge. The likelihood has one peak, so its derivatives then decide.
        with suppress(FitError):
            return _compared("refit", refitted, ours)
    with _quietly():
        return _compared("score and Hessian", _one_step(design, ours), ours)


def refit_from_scratch(design: Design, *, sandwich: bool) -> Figures | None:
    blocks = design.total(lambda b: [(b.x, b.y, b.weight, b.squares, np.broadcast_to(b.offset, b.y.shape))])
    whole = [np.concatenate(parts) for parts in zip(*blocks, strict=True)]
    y, offset = whole[1], whole[-1]
    # Its Newton takes whole steps, which are safe from even odds. Beside an offset its IRLS finds a start.
    start = None if offset.any() else np.zeros(len(design.terms))
    # Its long first steps need few rows. Those few may have no optimum, where all the rows do.
    if (stride := int(min(y.sum(), (1 - y).sum())) // (_OUTCOMES_A_TERM * len(design.terms))) > 4:
        rough = _fitted(DesignBlock(*(part[::stride].copy() for part in whole)), start, sandwich)
        start = rough.coefficients if rough and rough.std_errors.max() < _VAGUE else start
    return _fitted(DesignBlock(*whole), start, sandwich)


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


def _quietly() -> AbstractContextManager[object]:
    """The warnings of statsmodels are guesses at trouble; the comparison is the test."""
    with warnings.catch_warnings():
        _full_rank_glm()  # Importing it switches them on.
    return warnings.catch_warnings(action="ignore")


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


def _fitted(rows: DesignBlock, start: Floats | None, sandwich: bool) -> Figures | None:
    with _quietly(), suppress(np.linalg.LinAlgError):
        fitted = _glm(rows, sandwich=sandwich).fit(
            start_params=start,
            method="newton",
            optim_hessian="eim",
            ridge_factor=0,
            maxiter=30,
            full_output=False,
            skip_hessian=True,
            cov_type="HC0" if sandwich else "eim",
        )
        return Figures(fitted.params, fitted.bse)
    return None


def _one_step(design: Design, ours: Estimate) -> Figures:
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
    return Figures(coefficients + bread @ score, np.sqrt(np.diag(bread @ products @ bread)))
