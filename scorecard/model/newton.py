"""Newton's method (iteratively reweighted least squares) with step halving."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scorecard.arrays import Floats
from scorecard.counts.design import INTERCEPT, Design
from scorecard.errors import FitError, SeparationError
from scorecard.model.objective import Evaluation, evaluate
from scorecard.model.penalty import Penalty

# Under separation each step stays near 1 in log-odds, and after about 35 rounding hides that.
MAX_ITERATIONS = 30
TOLERANCE = 1e-9
_MAX_HALVINGS = 30
_SEPARATES = "goods from bads perfectly for some applicants. Leave it out, or give it coarser bins."

Objective = Callable[[Floats], Evaluation]


@dataclass(frozen=True)
class Iteration:
    number: int
    log_likelihood: float
    largest_gradient: float
    largest_step: float | None
    """None at the starting point."""
    halvings: int


@dataclass(frozen=True)
class Solution:
    coefficients: Floats
    at_optimum: Evaluation
    trace: tuple[Iteration, ...]
    losses: tuple[float, ...] = ()
    """The penalty less the log-likelihood, at each iteration of the trace."""


def newton(
    design: Design, start: Floats | None = None, tolerance: float = TOLERANCE, penalty: Penalty | None = None
) -> Solution:
    """Maximise the log-likelihood less any penalty, until no step would move the log-odds by more than `tolerance`."""
    coefficients = np.zeros(len(design.terms)) if start is None else start
    return maximise(partial(evaluate, design), design.terms, coefficients, tolerance, penalty)


def maximise(
    objective: Objective,
    terms: Sequence[str],
    start: Floats,
    tolerance: float = TOLERANCE,
    penalty: Penalty | None = None,
    separates: str = _SEPARATES,
) -> Solution:
    """β ← β + information⁻¹·gradient, for any concave log-likelihood whose first term is an intercept.

    `separates` ends the message "<term> can separate …", for when there is no optimum.
    """
    cost: Callable[[Floats], float] = penalty or (lambda _: 0.0)
    coefficients, point = start, objective(start)
    losses = [cost(coefficients) - point.log_likelihood]
    # The typical size of each term, so that the stopping rule does not depend on units.
    size = np.sqrt(np.diag(point.information) / point.information[0, 0])
    # Under the lasso, terms that can be made from others may tie, and rounding shifts weight between them for ever.
    # Such a step moves no log-odds, which the curvature at the start can tell.
    lasso = (point.information + penalty.ridge) / point.information[0, 0] if penalty and penalty.l1.any() else None
    trace = [Iteration(0, point.log_likelihood, float(np.abs(point.gradient).max()), None, 0)]
    for number in range(1, MAX_ITERATIONS + 1):
        try:
            if penalty is None:
                step = solve(point.information, point.gradient)
            else:
                step = penalty.optimum(coefficients, point.gradient, point.information) - coefficients
        except np.linalg.LinAlgError:
            break
        if np.abs(step * size).max() <= tolerance or (lasso is not None and step @ lasso @ step <= tolerance**2):
            if penalty is None:
                # The last step is free, and leaves an answer that does not depend on the start.
                coefficients = coefficients + step
                point = replace(point, gradient=point.gradient - point.information @ step)
            return Solution(coefficients, point, tuple(trace), tuple(losses))
        step, point, halvings = _uphill(objective, cost, coefficients, step, point)
        coefficients = coefficients + step
        losses.append(cost(coefficients) - point.log_likelihood)
        gradient = float(np.abs(point.gradient).max())
        trace.append(Iteration(number, point.log_likelihood, gradient, float(np.abs(step).max()), halvings))
    raise _no_optimum(terms, point.information, size, separates, moved=len(trace) > 1)


def solve(information: Floats, right: Floats) -> Floats:
    """By Cholesky, which refuses a matrix that is not positive definite."""
    lower = np.linalg.cholesky(information)
    if (np.diag(lower) ** 2 < 1e-13 * np.diag(information)).any():
        raise np.linalg.LinAlgError("singular to working precision")
    return np.asarray(np.linalg.solve(lower.T, np.linalg.solve(lower, right)), dtype=float)


def _uphill(
    objective: Objective, penalty: Callable[[Floats], float], origin: Floats, step: Floats, here: Evaluation
) -> tuple[Floats, Evaluation, int]:
    floor = here.log_likelihood - penalty(origin) - 1e-12 * abs(here.log_likelihood)
    there, halvings = objective(origin + step), 0
    while not there.log_likelihood - penalty(origin + step) >= floor and halvings < _MAX_HALVINGS:
        step, halvings = step / 2, halvings + 1
        there = objective(origin + step)
    return step, there, halvings


def _no_optimum(terms: Sequence[str], information: Floats, size: Floats, separates: str, *, moved: bool) -> FitError:
    """Name the terms along which the likelihood is flattest."""
    size = np.where(size > 0, size, 1.0)
    slopes = [index for index, term in enumerate(terms) if index and term != INTERCEPT]
    flattest = np.abs(np.linalg.eigh(information / np.outer(size, size))[1][slopes, 0])
    flat = [terms[index] for index, part in zip(slopes, flattest, strict=True) if part > 0.3 * flattest.max()]
    names = ", ".join(dict.fromkeys(flat))
    if not moved:
        return FitError(f"The fit has no single answer: {names} can be made from other terms. Leave one out.")
    error = SeparationError(f"The fit does not converge: {names} can separate {separates}")
    error.terms = tuple(flat)
    return error
