"""`method: bins`: a value for every bin, fitted jointly, in the shape of the WoE, smoothed and shrunk.

The unknowns are the value of a characteristic's first bin, the size of each step to the next, and the value of each
row that has no place in that order. The shape then says only that no step is negative.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from scipy.linalg import block_diag

from scorecard.arrays import Flags, Floats
from scorecard.binning.smoothing import normal_scores
from scorecard.binning.woe import BinTable
from scorecard.counts.design import WoeDesign
from scorecard.counts.folds import INNER_FOLDS, count_outside_folds, in_inner_fold
from scorecard.model.newton import newton
from scorecard.model.objective import evaluate
from scorecard.model.penalty import Penalty
from scorecard.model.shrinkage import PenaltyPath

# None is weaker, because the held-out rows helped to choose the bins and so favour too little shrinkage.
RIDGES = (0.5, 1.0, 2.0, 4.0, 8.0)
# For a few aggregated rows, which cannot be split into folds.
_USUAL_RIDGE = 1.0
# What a square costs: of a step between ranges a standard deviation apart, of a group of levels, and of a row outside
# the order, such as blanks. The ranges' mean is held near 0, since the intercept carries it.
_STEP, _GROUP, _OUTSIDE, _MEAN = 2.0, 1.0, 0.5, 100.0
# Keeps the cost finite for a characteristic that the WoE model gives nothing.
_LEAST_STRENGTH = 0.002


@dataclass(frozen=True)
class _Basis:
    """From the unknowns of one characteristic to the values of its rows."""

    rows: list[int]
    """Those that have a value of their own."""
    own: Floats
    """Gives the values of `rows`."""
    every: Floats
    """Gives the values of all rows."""
    steps: Flags
    cost: Floats
    """The ridge on the unknowns, at a strength of 1."""

    @classmethod
    def of(cls, table: BinTable, target: Floats) -> Self:
        has_own = table.evidence & ~table.zeroed & (table.hosts == np.arange(len(target)))
        chain = [int(row) for row in np.flatnonzero(has_own[: table.bins.ordinary])]
        if not table.bins.in_order:
            chain.sort(key=lambda row: target[row])
        rows = chain + [int(row) for row in np.flatnonzero(has_own) if row not in chain]
        own = np.eye(len(rows))
        # A coefficient that a penalty took to zero leaves no direction, so the WoE gives it.
        rises = np.diff((target if target.any() else table.woe)[chain], prepend=-np.inf) >= 0
        own[: len(chain), : len(chain)] = np.tri(len(chain)) * np.where(rises, 1, -1)
        every = np.zeros((len(target), len(rows)))
        every[rows] = own
        if rows:
            every[~table.evidence & ~table.zeroed] = every[min(rows, key=lambda row: table.woe[row])]
        every = np.where(table.evidence[:, None], every[table.hosts], every)
        steps = np.isin(np.arange(len(rows)), np.arange(1, len(chain)))
        return cls(rows, own, every, steps, own.T @ _cost(table, target, chain, len(rows)) @ own)

    def unknowns(self, values: Floats) -> Floats:
        return np.linalg.solve(self.own, values[self.rows]).astype(float)


def _cost(table: BinTable, target: Floats, chain: list[int], size: int) -> Floats:
    """The ridge on the values of `size` rows, `chain` first. The stronger the characteristic, the freer they are."""
    cost, ordered = _OUTSIDE * np.eye(size), slice(len(chain))
    if not table.bins.in_order:
        cost[ordered, ordered] = _GROUP * np.eye(len(chain))
    elif chain:
        share = table.pooled.rows[chain] / table.pooled.rows[chain].sum()
        steps = np.diff(np.eye(len(chain)), axis=0) / np.sqrt(np.diff(normal_scores(share)))[:, None]
        cost[ordered, ordered] = _STEP * steps.T @ steps + _MEAN * np.outer(share, share)
    goods, bads = table.counts.goods, table.counts.bads
    coefficient_times_iv = float((goods / goods.sum() - bads / bads.sum()) @ target)
    return cost / max(abs(coefficient_times_iv), table.iv / 10, _LEAST_STRENGTH)


def fit_bin_values(
    design: WoeDesign,
    tables: Mapping[str, BinTable],
    intercept: float,
    targets: Mapping[str, Floats],
    ridge: float | Literal["auto"],
) -> tuple[float, dict[str, Floats], PenaltyPath]:
    """The intercept, and each row's log-odds. `intercept` and `targets` are those of the WoE model."""
    bases = {name: _Basis.of(table, targets[name]) for name, table in tables.items()}
    terms = {f"{name} ({n + 1})": (name, column) for name, b in bases.items() for n, column in enumerate(b.every.T)}
    values, sources = {t: column for t, (_, column) in terms.items()}, {t: name for t, (name, _) in terms.items()}
    design = replace(design, woe=values, fixed={}, sources=sources)
    steps = np.concatenate([[False], *(basis.steps for basis in bases.values())])
    start = np.concatenate([[intercept], *(basis.unknowns(targets[name]) for name, basis in bases.items())])
    start[steps] = np.maximum(start[steps], 0)
    cost = block_diag(np.zeros((1, 1)), *(basis.cost for basis in bases.values()))
    unit = Penalty(np.zeros(len(start)), np.asarray(cost, dtype=float), steps)

    path = _choose_ridge(design, tables, unit, start) if ridge == "auto" else PenaltyPath("ridge", ridge, (), {})
    fitted = newton(design, start, penalty=replace(unit, ridge=unit.ridge * path.chosen)).coefficients
    parts = np.split(fitted[1:], np.cumsum([len(basis.rows) for basis in bases.values()])[:-1])
    by_name = {n: tables[n].completed(b.every @ part) for (n, b), part in zip(bases.items(), parts, strict=True)}
    return float(fitted[0]), by_name, path


def _choose_ridge(design: WoeDesign, tables: Mapping[str, BinTable], unit: Penalty, origin: Floats) -> PenaltyPath:
    """Cross-validate on each fold's quadratic around the WoE model, which takes one pass over the rows in all."""
    first = next(iter(tables))
    outside = count_outside_folds(design.rows, {first: len(tables[first].bins)})
    rows = [counts[first].rows.sum() for counts in outside]
    if max(rows) == tables[first].counts.rows.sum() or not all(c[first].auc >= 0 for c in outside):
        return PenaltyPath("ridge", _USUAL_RIDGE, (), {})
    folds = [
        evaluate(replace(design, rows=in_inner_fold(design.rows, n, inside=True)), origin) for n in range(INNER_FOLDS)
    ]
    all_gradients, all_information = np.sum([f.gradient for f in folds], 0), np.sum([f.information for f in folds], 0)
    held_out = np.zeros(len(RIDGES))
    for held in folds:
        gradient, information = all_gradients - held.gradient, all_information - held.information
        for index, ridge in enumerate(RIDGES):
            step = replace(unit, ridge=unit.ridge * ridge).optimum(origin, gradient, information) - origin
            held_out[index] += held.gradient @ step - step @ held.information @ step / 2
    return PenaltyPath("ridge", RIDGES[int(held_out.argmax())], RIDGES, {}, tuple((held_out - held_out.max()).tolist()))
