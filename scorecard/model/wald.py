"""Standard errors, the Wald table and the statistics of the whole fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri

from scorecard.arrays import Floats
from scorecard.counts.design import Design
from scorecard.model.newton import Solution, solve
from scorecard.model.objective import score_products


@dataclass(frozen=True)
class Estimate:
    """Coefficients with the curvature around them."""

    terms: tuple[str, ...]
    coefficients: Floats
    information: Floats
    score_products: Floats | None = None
    """Set for sampling weights, whose errors are the sandwich kind (HC0)."""

    @classmethod
    def of(cls, design: Design, solution: Solution, *, sandwich: bool = False) -> "Estimate":
        products = score_products(design, solution.coefficients) if sandwich else None
        return cls(tuple(design.terms), solution.coefficients, solution.at_optimum.information, products)

    @property
    def model_covariance(self) -> Floats:
        return solve(self.information, np.eye(len(self.terms)))

    @property
    def covariance(self) -> Floats:
        bread = self.model_covariance
        return bread if self.score_products is None else bread @ self.score_products @ bread

    @property
    def std_errors(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))

    def without(self, term: str) -> "Estimate":
        """The optimum of the quadratic approximation with one coefficient at 0 (Lawless and Singhal)."""
        rest = [index for index, other in enumerate(self.terms) if other != term]
        square = np.ix_(rest, rest)
        coefficients = solve(self.information[square], self.information[rest] @ self.coefficients)
        products = None if self.score_products is None else self.score_products[square]
        return Estimate(tuple(self.terms[i] for i in rest), coefficients, self.information[square], products)


@dataclass(frozen=True)
class WaldRow:
    """A term whose coefficient is fixed has an estimate and no other Wald figure."""

    term: str
    estimate: float
    std_error: float | None = None
    z: float | None = None
    p_value: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None


def wald_table(estimate: Estimate) -> list[WaldRow]:
    return wald_rows(estimate.terms, estimate.coefficients, estimate.std_errors)


def wald_rows(terms: Sequence[str], values: Floats, errors: Floats) -> list[WaldRow]:
    """z = β / error, its two-sided normal p-value, and the 95% interval β ± 1.96·error."""
    z, margin = values / errors, ndtri(0.975) * errors
    figures = np.column_stack([values, errors, z, 2 * ndtr(-np.abs(z)), values - margin, values + margin])
    return [WaldRow(term, *row) for term, row in zip(terms, figures.tolist(), strict=True)]


@dataclass(frozen=True)
class FitStatistics:
    rows: float
    log_likelihood: float
    deviance: float
    null_deviance: float
    aic: float
    bic: float
    lr_statistic: float
    """Under sampling weights, divided by the mean design effect (Rao and Scott)."""
    lr_degrees: int
    lr_p_value: float


def fit_statistics(estimate: Estimate, log_likelihood: float, class_weights: Sequence[float]) -> FitStatistics:
    """`class_weights` are the total weights of each outcome, on the scale on which they were fitted."""
    rows, parameters = sum(class_weights), len(estimate.terms)
    deviance = -2 * log_likelihood
    null_deviance = -2 * sum(weight * log(weight / rows) for weight in class_weights)
    statistic, degrees = max(null_deviance - deviance, 0.0), max(parameters - 1, 1)
    if estimate.score_products is not None and parameters > 1:
        effects = solve(estimate.model_covariance[1:, 1:], estimate.covariance[1:, 1:])
        statistic /= float(np.trace(effects)) / degrees
    return FitStatistics(
        rows=rows,
        log_likelihood=log_likelihood,
        deviance=deviance,
        null_deviance=null_deviance,
        aic=deviance + 2 * parameters,
        bic=deviance + log(rows) * parameters,
        lr_statistic=statistic,
        lr_degrees=degrees,
        lr_p_value=float(chdtrc(degrees, statistic)),
    )
