"""L1 and L2 penalties on the WoE coefficients, given or chosen by cross-validation."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from scorecard.arrays import Floats
from scorecard.binning.woe import BinTable
from scorecard.config.modelling import ModelConfig
from scorecard.counts.design import WoeDesign
from scorecard.counts.folds import count_outside_folds, in_inner_fold
from scorecard.errors import FitError
from scorecard.model.newton import newton
from scorecard.model.objective import evaluate
from scorecard.model.penalty import Penalty
from scorecard.model.woe_model import WoeProblem

_STEPS = np.geomspace(0.002, 1, 10)
Setting = Literal["l1", "l2", "ridge"]


@dataclass(frozen=True)
class PenaltyPath:
    setting: Setting
    chosen: float
    strengths: tuple[float, ...]
    coefficients: Mapping[str, tuple[float, ...]]
    """Of each characteristic at each strength; empty for the ridge of `method: bins`."""
    held_out: tuple[float, ...] = ()
    """The cross-validated log-likelihood at each strength, less the best; empty where the strength was given."""


def shrunk(
    problem: WoeProblem, tables: Mapping[str, BinTable], settings: ModelConfig, kept: Collection[str]
) -> tuple[Floats, tuple[PenaltyPath, ...]]:
    """The intercept and coefficients. Only a kept characteristic may be negative. L2 is chosen before L1."""
    design, given = problem.design, {"l1": settings.l1, "l2": settings.l2}
    fitter = _Fitter(problem.null_start(), np.array([False, *(name not in kept for name in design.woe)]))
    strengths = {key: 0.0 if value == "auto" else value for key, value in given.items()}
    at_null, paths = evaluate(design, fitter.start), []
    order: tuple[Setting, ...] = ("l2", "l1")
    for setting in (key for key in order if given[key] and design.woe):
        # At the top of the L1 path every coefficient is zero, and of the L2 path, at most half its size.
        top = np.abs(at_null.gradient[1:]).max() if setting == "l1" else np.diag(at_null.information)[1:].max()
        grid = sorted({0.0, strengths[setting], *(float(f"{step * top:.2g}") for step in _STEPS)})
        trials = [strengths | {setting: strength} for strength in grid]
        held_out = _cross_validate(design, tables, fitter, trials) if given[setting] == "auto" else np.zeros(0)
        if len(held_out):
            strengths[setting] = grid[int(held_out.argmax())]
        along = np.array(list(fitter.along(design, trials)))[:, 1:].T
        by_name = dict(zip(design.woe, map(tuple, along.tolist()), strict=True))
        behind = tuple((held_out - held_out.max(initial=-np.inf)).tolist())
        paths.append(PenaltyPath(setting, strengths[setting], tuple(grid), by_name, behind))
    return next(fitter.along(design, [strengths], tolerance=1e-9)), tuple(paths)


@dataclass(frozen=True)
class _Fitter:
    start: Floats
    nonnegative: np.typing.NDArray[np.bool_]

    def along(self, design: WoeDesign, trials: list[dict[str, float]], tolerance: float = 1e-5) -> Iterator[Floats]:
        point, slopes = self.start, (np.arange(len(self.start)) > 0).astype(np.float64)
        for trial in trials:
            penalty = Penalty(trial["l1"] * slopes, np.diag(trial["l2"] * slopes), self.nonnegative)
            point = newton(design, point, tolerance, penalty).coefficients
            yield point


def _cross_validate(
    design: WoeDesign, tables: Mapping[str, BinTable], fitter: _Fitter, trials: list[dict[str, float]]
) -> Floats:
    held_out = np.zeros(len(trials))
    for fold, counts in enumerate(count_outside_folds(design.rows, {n: len(woe) for n, woe in design.woe.items()})):
        outside, whole = next(iter(counts.values())), next(iter(tables.values())).counts
        if not (outside.goods.any() and outside.bads.any()) or outside.rows.sum() == whole.rows.sum():
            raise FitError(
                "There are too few separate rows to cross-validate. Give model.l1 or model.l2 as a number, not auto."
            )
        # The WoE is learned again, or the held-out rows would have helped to set it.
        woe = {name: replace(tables[name], counts=counts[name]).woe for name in design.woe}
        train, test = (replace(design, woe=woe, rows=in_inner_fold(design.rows, fold, inside=i)) for i in (False, True))
        held_out += [evaluate(test, point).log_likelihood for point in fitter.along(train, trials)]
    return held_out
