"""What each candidate would add to the card, by Rao's score test: one pass over the rows, and no refit."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.special import chdtrc, expit, ndtr, ndtri

from scorecard.arrays import Integers
from scorecard.binning.columns import Candidate
from scorecard.counts.design import INTERCEPT
from scorecard.counts.table import squared_weights
from scorecard.counts.tallies import SAMPLE_ROWS
from scorecard.data.applicants import DEVELOPMENT
from scorecard.editor.fitted import Scope
from scorecard.threads import with_one_blas_thread

_COLUMNS_AT_ONCE = 16


@dataclass(frozen=True)
class Addition:
    chi2: float
    p: float
    gini: float
    """Exact if the log-odds of goods and of bads are normal, and so a guide."""


class Additions:
    """Holds each candidate's codes, a byte for each row, until its bins change."""

    def __init__(self) -> None:
        self._codes: dict[str, tuple[Candidate, Integers]] = {}
        self._last: tuple[object, dict[str, Addition]] | None = None

    def of(self, scope: Scope) -> dict[str, Addition]:
        if not self._last or self._last[0] is not scope.fit.problem:
            self._last = scope.fit.problem, self._tested(scope)
        return self._last[1]

    @with_one_blas_thread()
    def _tested(self, scope: Scope) -> dict[str, Addition]:
        candidates, wald = scope.selection.candidates, scope.fit.wald
        development = np.flatnonzero(scope.rows.outcomes.sample == DEVELOPMENT)
        sample = scope.rows.take(development[:: ceil(len(development) / SAMPLE_ROWS)])
        bad, weight = sample.outcomes.bad, sample.outcomes.weights
        # Weights of any unit are worth (Σw)²/Σw² rows.
        weight = weight * weight.sum() / squared_weights(weight, sample.outcomes.rows).sum()

        def codes(one: Candidate) -> Integers:
            if held := one.table.held_out:
                as_bad, as_good = (bins.codes(sample.columns, one.name) for bins in (held.for_bads, held.for_goods))
                return np.where(bad, as_bad, as_good)
            return one.table.bins.codes(sample.columns, one.name)

        known = self._codes
        self._codes = {n: known[n] if n in known and known[n][0] is c else (c, codes(c)) for n, c in candidates.items()}

        def woe(names: list[str]) -> np.ndarray:
            return np.array([candidates[name].table.woe.take(self._codes[name][1]) for name in names])

        x = np.vstack([np.ones(len(bad)), woe(list(scope.on_card))])
        p = expit(np.array([wald[term].estimate for term in (INTERCEPT, *scope.on_card)]) @ x)
        residual, curvature = weight * (~bad - p), weight * p * (1 - p)
        weighted = x * curvature
        inverse, slopes = np.linalg.pinv(weighted @ x.T, hermitian=True), x @ residual
        gini = scope.draft.gini["development"]
        separation = 2 * ndtri((gini + 1) / 2) ** 2
        others, found = [name for name in candidates if name not in scope.on_card], dict[str, Addition]()
        for start in range(0, len(others), _COLUMNS_AT_ONCE):
            z = woe(names := others[start : start + _COLUMNS_AT_ONCE])
            shared, alone = z @ weighted.T, np.einsum("ij,ij,j->i", z, z, curvature)
            score = z @ residual - shared @ inverse @ slopes
            variance = alone - ((shared @ inverse) * shared).sum(axis=1)
            chi2 = np.where(variance > 1e-9 * alone, score**2 / np.maximum(variance, 1e-300), 0.0)
            gains = 2 * ndtr(np.sqrt((separation + chi2 / curvature.sum()) / 2)) - 1 - abs(gini)
            for name, *own in zip(names, chi2.tolist(), chdtrc(1, chi2).tolist(), gains.tolist(), strict=True):
                found[name] = Addition(*own)
        return found
