"""Logistic regression from arrays or a frame: binary, softmax or one against the rest."""

from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from scorecard.arrays import Floats
from scorecard.counts.design import INTERCEPT
from scorecard.errors import ConfigError, FitError
from scorecard.model.descent import Descent, Run, descend, within
from scorecard.model.fitted import LogisticFit
from scorecard.model.inputs import column_names, read_classes, read_columns, read_weights
from scorecard.model.newton import maximise, solve
from scorecard.model.penalty import Penalty
from scorecard.model.softmax import Softmax, free_coefficients
from scorecard.model.standardised import Standardised
from scorecard.model.wald import WaldRow, wald_rows

_SOLVERS = {"newton": None, "batch": Descent(), "mini_batch": Descent(32), "stochastic": Descent(1)}
_SEPARATES = "the classes perfectly for some rows. Leave it out, or raise l2."


def fit_logistic(
    x: ArrayLike,
    y: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    l1: float = 0.0,
    l2: float = 0.0,
    multiclass: Literal["softmax", "one_against_rest"] = "softmax",
    solver: Literal["newton", "batch", "mini_batch", "stochastic"] | Descent = "newton",
) -> LogisticFit:
    """Maximise Σ w·log P(y | x) − l1·Σ|β| − ½·l2·Σβ², with an intercept that is added here and not penalised.

    A weight counts its row that many times. With two classes, `multiclass` makes no difference.
    """
    _check_options(l1, l2, multiclass, solver)
    descent = solver if isinstance(solver, Descent) else _SOLVERS[solver]
    matrix, names = read_columns(x)
    weight = read_weights(weights, len(matrix))
    classes, flags = read_classes(y, weight > 0)
    matrix, weight = matrix[weight > 0], weight[weight > 0]
    columns, penalised = Standardised.of(matrix, names, weight), bool(l1 or l2)
    if not penalised and (constant := [name for name in names if name not in columns.terms[1:]]):
        raise FitError(f"{', '.join(constant)} has one value only, and the intercept is added for you. Leave it out.")

    kind: Literal["binary", "softmax", "one_against_rest"] = "binary" if len(classes) == 2 else multiclass
    outcomes = [np.column_stack([~own, own]) for own in flags.T] if kind == "one_against_rest" else [flags]
    free = free_coefficients(outcomes[0].shape[1], len(columns.terms), penalised=penalised)
    models = [Softmax(columns.z, outcome, weight, free) for outcome in outcomes]
    penalty = columns.penalty(l1, l2, models[0].term_index)
    runs = [_run(model, columns, penalty, descent, penalised=penalised) for model in models]

    fitted = [model.matrix(run.coefficients) @ columns.back.T for model, run in zip(models, runs, strict=True)]
    estimates = fitted[0] if kind == "softmax" else np.array([each[1] for each in fitted])
    if kind == "softmax" and penalised:
        estimates[:, 0] -= estimates[:, 0].mean()
    converged, wald = all(run.converged for run in runs), None
    if converged and not penalised:
        tables = [table for pair in zip(models, runs, strict=True) for table in _wald(*pair, columns.back, names)]
        wald = dict(zip(classes.tolist()[-len(tables) :], tables, strict=True))
    return LogisticFit(
        kind=kind,
        classes=classes,
        columns=names,
        named=column_names(x) is not None,
        intercepts=estimates[:, 0],
        coefficients=estimates[:, 1:],
        loss_curve=_total_loss(runs) / float(weight.sum()),
        converged=converged,
        wald=wald,
    )


def _check_options(l1: float, l2: float, multiclass: str, solver: str | Descent) -> None:
    for name, strength in (("l1", l1), ("l2", l2)):
        if not within(strength):
            raise ConfigError(f"{name} must be a number, 0 or more, not {strength!r}.")
    if multiclass not in ("softmax", "one_against_rest"):
        raise ConfigError(f"multiclass must be softmax or one_against_rest, not {multiclass!r}.")
    if not isinstance(solver, Descent) and solver not in tuple(_SOLVERS):
        raise ConfigError(f"solver must be {', '.join(_SOLVERS)} or a Descent, not {solver!r}.")


def _run(model: Softmax, columns: Standardised, penalty: Penalty, descent: Descent | None, *, penalised: bool) -> Run:
    def by_newton() -> Run:
        terms = [columns.terms[index] for index in model.term_index]
        steadied = _steadied(model, penalty) if penalised else None
        solution = maximise(model, terms, np.zeros(len(terms)), penalty=steadied, separates=_SEPARATES)
        return Run(solution.coefficients, solution.losses, converged=True)

    if descent is None:
        return by_newton()
    run = descend(model, penalty, descent)
    if not penalised and not _near_an_optimum(model, run.coefficients):
        # Descent cannot tell slow progress from having no optimum. Newton can, and raises an error with the column.
        by_newton()
    return run


def _steadied(model: Softmax, penalty: Penalty) -> Penalty:
    """Under a ridge alone, a column's softmax slopes sum to 0, so charging for that sum leaves the optimum alone.

    Without the charge only the ridge holds the sum, and on a column in large units it is lost in rounding.
    """
    if model.binary or penalty.l1.any():
        return penalty
    term = np.array(model.term_index)
    same_column = (term[:, None] == term) & (term > 0)
    return replace(penalty, ridge=penalty.ridge + same_column * model.weight.sum() / 100)


def _near_an_optimum(model: Softmax, coefficients: Floats) -> bool:
    """Under separation, a Newton step moves some row's log-odds by about 1 however flat the loss has become."""
    point = model(coefficients)
    try:
        step = solve(point.information, point.gradient)
    except np.linalg.LinAlgError:
        return False
    return bool(np.abs(model.x @ model.matrix(step).T).max() < 0.1)


def _wald(model: Softmax, run: Run, back: Floats, names: tuple[str, ...]) -> list[tuple[WaldRow, ...]]:
    """A table for each class after the first. In the columns' own units the covariance is back·information⁻¹·back′."""
    others = len(model.free) - 1
    back = np.kron(np.eye(others), back).astype(float)
    errors = np.sqrt(np.diag(back @ solve(model(run.coefficients).information, back.T)))
    pairs = zip((back @ run.coefficients).reshape(others, -1), errors.reshape(others, -1), strict=True)
    return [tuple(wald_rows((INTERCEPT, *names), *pair)) for pair in pairs]


def _total_loss(runs: list[Run]) -> Floats:
    """One against the rest, a model that has finished keeps its last loss while the others go on."""
    length = max(len(run.losses) for run in runs)
    return np.asarray(np.sum([np.pad(run.losses, (0, length - len(run.losses)), mode="edge") for run in runs], axis=0))
