"""The scorecard's model: the log-odds of good on the WoE of each characteristic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, log
from typing import Self

import numpy as np

from scorecard.arrays import Floats
from scorecard.binning.many_levels import HELD_OUT_ERROR
from scorecard.binning.woe import BinTable
from scorecard.counts.design import INTERCEPT, WoeDesign, correlations
from scorecard.counts.engine import Partitions
from scorecard.counts.table import Counts
from scorecard.counts.tallies import Binned, count_bins
from scorecard.errors import FitError
from scorecard.model.crosscheck import REFIT_ROWS, CrossCheck, cross_check, refit_from_scratch
from scorecard.model.newton import TOLERANCE, Iteration, Solution, maximise, newton
from scorecard.model.objective import Evaluation, evaluate
from scorecard.model.wald import Estimate, FitStatistics, WaldRow, fit_statistics, wald_table
from scorecard.selection.collinearity import Correlations
from scorecard.selection.decision import p_text

# Elimination needs z to a few digits only.
_TRIAL_TOLERANCE = 1e-4
# The step that is left is then taken too, which squares the error: far below the digits that a card keeps.
_FINAL_TOLERANCE = 1e-7
# A reader expects a trace from the null model. From this many rows that is not worth its passes.
_MANY_ROWS = 250_000


@dataclass(frozen=True)
class WoeModel:
    wald: Mapping[str, WaldRow]
    """The intercept first, then the characteristics in the card's order."""
    vif: Mapping[str, float]
    statistics: FitStatistics
    trace: tuple[Iteration, ...]
    check: CrossCheck
    sandwich: bool

    @property
    def intercept(self) -> float:
        return self.wald[INTERCEPT].estimate

    @property
    def fixed(self) -> list[str]:
        """Characteristics whose coefficient could not be estimated and is 1."""
        return [name for name, row in self.wald.items() if row.std_error is None]

    @property
    def checked(self) -> dict[str, tuple[float, float]]:
        """The estimate and standard error of statsmodels for each estimated term."""
        terms = [name for name, row in self.wald.items() if row.std_error is not None]
        pairs = zip(self.check.coefficients.tolist(), self.check.std_errors.tolist(), strict=True)
        return dict(zip(terms, pairs, strict=True))


def clauses(wald: Mapping[str, WaldRow]) -> dict[str, str]:
    return {
        name: "coefficient fixed at 1" if row.p_value is None else f"Wald {p_text(row.p_value)}"
        for name, row in wald.items()
    }


@dataclass(frozen=True)
class WoeProblem:
    """The development rows of some characteristics, ready to be fitted."""

    names: tuple[str, ...]
    design: WoeDesign
    goods: float
    bads: float
    sandwich: bool
    correlations: Correlations
    spreads: Mapping[str, float]
    """The standard deviation of each WoE."""
    held_out: frozenset[str] = frozenset()
    """Characteristics whose rows are in their held-out groups."""
    walks: dict[tuple[str, ...], "_Walk"] = field(default_factory=dict)
    """The last for each set of names. A finer fit goes over its steps again, which needs no pass over the rows."""

    @classmethod
    def of(
        cls, rows: Partitions[Binned], tables: Mapping[str, BinTable], sandwich: bool, *, recount: bool = False
    ) -> Self:
        """`recount` is for tables that hold more than these rows, as after reject inference."""
        by_bin = {name: table.counts for name, table in tables.items()}
        if recount:
            by_bin = count_bins(rows, {name: len(table.bins) for name, table in tables.items()})
        counts = next(iter(by_bin.values()))
        # Sampling weights are scaled to a mean of 1 for each distinct row, so that their unit changes no figure.
        scale = float(counts.distinct.sum() / counts.count.sum())
        fixed = {
            name: table.woe for name, table in tables.items() if _has_no_estimate(name, table.by_woe(by_bin[name]))
        }
        woe = {name: table.woe for name, table in tables.items() if name not in fixed}
        goods, bads = float(counts.goods.sum() * scale), float(counts.bads.sum() * scale)
        design, every = WoeDesign(rows, woe, fixed, (scale, scale)), woe | fixed
        together = Correlations(tuple(every), correlations(replace(design, woe=every, fixed={})))
        spreads = {name: _spread(values, by_bin[name].share) for name, values in woe.items()}
        clustered = bool(counts.distinct.sum() < counts.rows.sum() - 0.5)
        held_out = frozenset(name for name, table in tables.items() if table.held_out)
        return cls(tuple(tables), design, goods, bads, sandwich or clustered, together, spreads, held_out)

    def only(self, names: Sequence[str]) -> Self:
        return replace(self, names=tuple(names), design=self.design.only(names))

    def with_bads_weighted(self, factor: float) -> Self:
        of_goods, of_bads = self.design.weight_scales
        design = replace(self.design, weight_scales=(of_goods, of_bads * factor))
        return replace(self, design=design, bads=self.bads * factor, walks={})

    def trial(self, start: Floats | None = None) -> "WoeTrial":
        self.walks[self.names] = _Walk(self.design, self._near_start() if start is None else start)
        return WoeTrial(self, self._estimate(_TRIAL_TOLERANCE), exact=True)

    def wald(self) -> dict[str, WaldRow]:
        """The Wald table in as few passes over the rows as may be."""
        if self.names not in self.walks:
            self.walks[self.names] = _Walk(self.design, self._near_start())
        return self._by_term(self._estimate(_FINAL_TOLERANCE))

    def fit(self) -> WoeModel:
        """The fit as a model document gives it: with its trace, and checked against statsmodels."""
        walk = self.walks.get(self.names)
        if not (walk and len(walk.seen) > 1 and self.goods + self.bads >= _MANY_ROWS):
            walk = _Walk(self.design, self.null_start())
        solution = walk.to(TOLERANCE)
        estimate = Estimate.of(self.design, solution, sandwich=self.sandwich)
        refitted = refit_from_scratch(self.design, sandwich=self.sandwich) if self._can_be_refitted() else None
        return WoeModel(
            wald=self._by_term(estimate),
            vif=dict(zip(self.names, np.diag(self.correlations.only(self.names).inverse()).tolist(), strict=True)),
            statistics=fit_statistics(estimate, solution.at_optimum.log_likelihood, (self.goods, self.bads)),
            trace=solution.trace,
            check=cross_check(self.design, estimate, refitted),
            sandwich=self.sandwich,
        )

    def _can_be_refitted(self) -> bool:
        """statsmodels holds all the rows at once, and its refit knows nothing of clusters."""
        if not self.design.rows.on_driver:
            return False
        rows, clustered = self.design.rows.total(lambda part: (len(part.outcomes), part.outcomes.clusters is not None))
        return rows <= REFIT_ROWS and not clustered

    def null_start(self) -> Floats:
        return np.array([log(self.goods / self.bads)] + [0.0] * len(self.design.woe))

    def _estimate(self, tolerance: float) -> Estimate:
        try:
            solution = self.walks[self.names].to(tolerance)
        except (FitError, np.linalg.LinAlgError):
            # From the null model Newton's method is surest, and its failure names the cause.
            del self.walks[self.names]
            solution = newton(self.design, self.null_start(), tolerance)
        return Estimate.of(self.design, solution, sandwich=self.sandwich)

    def _near_start(self) -> Floats:
        """Alone, each WoE has a coefficient of 1. Least squares shares that out among correlated ones.

        It saves passes as the last fit's coefficients would, but no card can depend on what was fitted before it.
        """
        start, names = self.null_start(), list(self.design.woe)
        if names:
            spreads = np.array([self.spreads[name] for name in names])
            start[1:] = np.clip(self.correlations.only(names).inverse() @ spreads / spreads, -1, 2)
        return start

    def _by_term(self, estimate: Estimate) -> dict[str, WaldRow]:
        rows = {row.term: row for row in wald_table(estimate)}
        return {name: rows.get(name, WaldRow(name, 1.0)) for name in (INTERCEPT, *self.names)}


@dataclass(frozen=True)
class _Walk:
    """Newton's method from one start, which remembers each point that it has evaluated."""

    design: WoeDesign
    start: Floats
    seen: dict[bytes, Evaluation] = field(default_factory=dict)

    def to(self, tolerance: float) -> Solution:
        return maximise(self._evaluate, self.design.terms, self.start, tolerance)

    def _evaluate(self, coefficients: Floats) -> Evaluation:
        if (key := coefficients.tobytes()) not in self.seen:
            self.seen[key] = evaluate(self.design, coefficients)
        return self.seen[key]


@dataclass(frozen=True)
class WoeTrial:
    """One stage of backward elimination."""

    problem: WoeProblem
    estimate: Estimate
    exact: bool

    @cached_property
    def z(self) -> dict[str, float]:
        z = dict(zip(self.estimate.terms, self.estimate.coefficients / self.estimate.std_errors, strict=True))
        z |= {name: z[name] / HELD_OUT_ERROR for name in self.problem.held_out & z.keys()}
        return {name: float(z.get(name, inf)) for name in self.problem.names}

    def without(self, name: str) -> "WoeTrial":
        problem = self.problem.only([other for other in self.problem.names if other != name])
        return WoeTrial(problem, self.estimate.without(name), exact=False)

    def refitted(self) -> "WoeTrial":
        return self.problem.trial(self.estimate.coefficients)


def _spread(values: Floats, shares: Floats) -> float:
    return max(float(np.sqrt(shares @ (values - shares @ values) ** 2)), 1e-9)


def _has_no_estimate(name: str, counts: Counts) -> bool:
    """Whether the likelihood has no peak along this WoE: all rows with both outcomes share one value."""
    highest_bad, lowest_good = np.flatnonzero(counts.bads)[-1], np.flatnonzero(counts.goods)[0]
    if highest_bad < lowest_good:
        raise FitError(f"{name} separates goods from bads perfectly, so it is the outcome by another name. Exclude it.")
    return bool(highest_bad == lowest_good)
