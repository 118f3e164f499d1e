"""Proximal gradient descent in batch, mini-batch and stochastic form."""

from dataclasses import dataclass, replace
from math import inf
from numbers import Integral, Real

import numpy as np

from scorecard.arrays import Floats
from scorecard.errors import ConfigError, FitError
from scorecard.model.penalty import Penalty
from scorecard.model.softmax import Softmax


@dataclass(frozen=True)
class Descent:
    """The settings of gradient descent. The rate in epoch t, counted from 0, is rate / (1 + decay·t)."""

    batch_size: int | None = None
    """Rows for each step: None for all of them, 1 for stochastic descent."""
    rate: float | None = None
    """On standardised columns and the mean loss. None derives it from the curvature."""
    momentum: float = 0.9
    decay: float | None = None
    """None is 0 for a full batch; for smaller ones 0.01, or 1 without variance reduction."""
    variance_reduction: bool = True
    """Correct each batch by its error at the start of the epoch (SVRG), so that the noise dies out."""
    epochs: int = 1000
    tolerance: float = 1e-7
    """Stop when no slope of the mean loss, on standardised columns, is steeper than this."""
    seed: int = 0

    def __post_init__(self) -> None:
        rules = {
            "batch_size": (self.batch_size is None or _whole(self.batch_size, 1), "a whole number, 1 or more"),
            "rate": (self.rate is None or (within(self.rate) and self.rate > 0), "above 0"),
            "momentum": (within(self.momentum, 1), "at least 0 and below 1"),
            "decay": (self.decay is None or within(self.decay), "0 or more"),
            "epochs": (_whole(self.epochs, 1), "a whole number, 1 or more"),
            "tolerance": (within(self.tolerance), "0 or more"),
            "seed": (_whole(self.seed, 0), "a whole number, 0 or more"),
        }
        for name, (sound, rule) in rules.items():
            if not sound:
                raise ConfigError(f"{name} must be {rule}, not {getattr(self, name)!r}.")


@dataclass(frozen=True)
class Run:
    coefficients: Floats
    losses: tuple[float, ...]
    """The penalty less the log-likelihood, at the start and after each epoch or iteration."""
    converged: bool


def within(value: object, limit: float = inf) -> bool:
    """Whether `value` is a number from 0 up to, but not at, `limit`."""
    return isinstance(value, Real) and 0 <= float(value) < limit


def descend(model: Softmax, penalty: Penalty, settings: Descent) -> Run:
    """With Nesterov's momentum m and the rate η, under a diagonal ridge:

    ahead = β + m·(β − previous β);  z = ahead + η·gradient(ahead);  β ← sign(z)·max(|z| − η·l1, 0) / (1 + η·l2)
    """
    rows, total = len(model.x), float(model.weight.sum())
    size = min(settings.batch_size or rows, rows)
    corrected = settings.variance_reduction and size < rows
    first_rate = settings.rate or _default_rate(model, size, settings.momentum)
    decay = settings.decay
    if decay is None:
        decay = 0.0 if size == rows else 0.01 if corrected else 1.0
    l1, l2 = penalty.l1 / total, np.diag(penalty.ridge) / total
    rng = np.random.default_rng(settings.seed)

    point = previous = np.zeros(len(l1))
    slope = model.gradient(point) / total
    losses, converged = [-model.log_likelihood(point)], False
    with np.errstate(over="ignore", invalid="ignore"):
        for epoch in range(settings.epochs):
            rate, anchor = first_rate / (1 + decay * epoch), point
            shuffled = model if size == rows else _reordered(model, rng)
            for first in range(0, rows, size):
                batch = slice(first, first + size)
                ahead = point + settings.momentum * (point - previous)
                # A short last batch is scaled like the others, so that every row counts alike.
                pull = shuffled.gradient(ahead, batch) * (rows / size / total)
                if corrected:
                    pull += slope - shuffled.gradient(anchor, batch) * (rows / size / total)
                previous, point = point, _shrunk(ahead + rate * pull, rate * l1) / (1 + rate * l2)
            losses.append(penalty(point) - model.log_likelihood(point))
            if size == rows and losses[-1] > losses[-2]:
                # Momentum has overshot. Dropping it saves the swing back.
                previous = point
            slope = model.gradient(point) / total
            converged = _steepest(point, slope - l2 * point, l1) <= settings.tolerance
            if converged or not np.isfinite(losses[-1]):
                break
    # The gradient is bounded, so too large a rate tends to swing rather than overflow. The margin allows for noise.
    if not losses[-1] <= 1.1 * losses[0]:
        raise FitError(
            f"Gradient descent diverges: the loss rose from {losses[0] / total:.3g} to {losses[-1] / total:.3g}. "
            "Lower the rate or the momentum, or leave the rate unset."
        )
    return Run(point, tuple(losses), converged)


def _default_rate(model: Softmax, size: int, momentum: float) -> float:
    """One over the curvature that a batch can meet: the whole sample's, plus a row's divided by the batch size."""
    # No eigenvalue of the covariance of the classes exceeds this.
    bound = 0.25 if model.binary else 0.5
    weight = model.weight / model.weight.mean()
    whole = bound * float(np.linalg.eigvalsh((model.x.T * weight) @ model.x / len(weight))[-1])
    if size == len(weight):
        return 1 / whole
    # Heavy and outlying rows are the ones that overshoot, so the mean is weighted by the curvature itself.
    each = bound * weight * (model.x**2).sum(axis=1)
    noise = float(each @ each / each.sum()) / size
    # Momentum repeats each batch's error 1 / (1 − m) times.
    return 1 / (whole + 2 * noise / (1 - momentum))


def _reordered(model: Softmax, rng: np.random.Generator) -> Softmax:
    order = rng.permutation(len(model.x))
    return replace(model, x=model.x[order], y=model.y[order], weight=model.weight[order])


def _shrunk(values: Floats, by: Floats) -> Floats:
    """Move toward 0 and stop there, exactly."""
    return values - np.minimum(np.maximum(values, -by), by)


def _steepest(point: Floats, slope: Floats, l1: Floats) -> float:
    """The largest entry of the smallest subgradient, which is 0 only at the optimum."""
    return float(np.abs(np.where(point == 0, _shrunk(slope, l1), slope - l1 * np.sign(point))).max())


def _whole(value: object, least: int) -> bool:
    return isinstance(value, Integral) and int(value) >= least
