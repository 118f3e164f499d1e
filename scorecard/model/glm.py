"""The same model in statsmodels. It takes plain arrays, so that a second process need load nothing else."""

import warnings
from contextlib import AbstractContextManager, suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from scorecard.arrays import Floats
from scorecard.threads import with_one_blas_thread

# For a rough first fit: the goods and the bads that it takes, and the standard error at which it is of no use.
_OUTCOMES_A_TERM, _VAGUE = 50, 1.0


class Figures(NamedTuple):
    coefficients: Floats
    std_errors: Floats


def glm(x: Floats, y: Floats, weight: Floats, offset: Floats | float, *, sandwich: bool) -> Any:
    from statsmodels.genmod.families import Binomial

    # GLM, because Logit silently ignores weights.
    weights = {"var_weights" if sandwich else "freq_weights": weight}
    return _full_rank_glm()(y, x, family=Binomial(), offset=np.broadcast_to(offset, y.shape), hasconst=True, **weights)


@with_one_blas_thread()
def fit_glm(x: Floats, y: Floats, weight: Floats, offset: Floats, *, sandwich: bool) -> Figures | None:
    # Its Newton takes whole steps, which are safe from even odds. Beside an offset its IRLS finds a start.
    start = None if offset.any() else np.zeros(x.shape[1])
    # Its long first steps need few rows. Those few may have no optimum, where all the rows do.
    if (stride := int(min(y.sum(), (1 - y).sum())) // (_OUTCOMES_A_TERM * x.shape[1])) > 4:
        rough = _newton([part[::stride].copy() for part in (x, y, weight, offset)], start, sandwich)
        start = rough.coefficients if rough and rough.std_errors.max() < _VAGUE else start
    return _newton([x, y, weight, offset], start, sandwich)


def quietly() -> AbstractContextManager[object]:
    """The warnings of statsmodels are guesses at trouble; the comparison is the test."""
    with warnings.catch_warnings():
        _full_rank_glm()  # Importing it switches them on.
    return warnings.catch_warnings(action="ignore")


def _newton(rows: list[Floats], start: Floats | None, sandwich: bool) -> Figures | None:
    with quietly(), suppress(np.linalg.LinAlgError):
        fitted = glm(*rows, sandwich=sandwich).fit(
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


@cache
def _full_rank_glm() -> Any:
    from statsmodels.genmod.generalized_linear_model import GLM

    class FullRankGLM(GLM):  # type: ignore[misc]
        def initialize(self) -> None:
            """Spares an SVD of the rows, which only counts degrees of freedom. Neither compared figure uses those."""
            self.wnobs, self.df_model = len(self.exog), self.exog.shape[1] - 1
            self.df_resid = self.wnobs - self.df_model - 1

    return FullRankGLM
