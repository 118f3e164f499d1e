"""Columns with mean 0 and spread 1, on which every solver works, and the way back to their own units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scorecard.arrays import Floats
from scorecard.counts.design import INTERCEPT
from scorecard.model.penalty import Penalty


@dataclass(frozen=True)
class Standardised:
    """z = (x − mean) / spread, after a column of ones. A constant column is left out, and its coefficient is 0."""

    z: Floats
    terms: tuple[str, ...]
    spread: Floats
    back: Floats
    """β = back·b, for coefficients b on z: each slope is b / spread, and the intercept loses Σ mean·β."""

    @classmethod
    def of(cls, x: Floats, names: Sequence[str], weight: Floats) -> Self:
        varying = np.flatnonzero(np.ptp(x, axis=0))
        mean = np.average(x[:, varying], axis=0, weights=weight)
        centred = x[:, varying] - mean
        spread = np.sqrt(np.average(centred**2, axis=0, weights=weight))
        back = np.zeros((len(names) + 1, len(varying) + 1))
        back[0] = [1.0, *(-mean / spread)]
        back[varying + 1, np.arange(len(varying)) + 1] = 1 / spread
        z = np.column_stack([np.ones(len(x)), centred / spread])
        return cls(z, (INTERCEPT, *(names[index] for index in varying.tolist())), spread, back)

    def penalty(self, l1: float, l2: float, term_index: Sequence[int]) -> Penalty:
        """The penalty on coefficients in their own units, restated for z so that the optimum stays where it is."""
        each = np.concatenate([[0.0], 1 / self.spread]).take(term_index)
        return Penalty(l1 * each, np.diag(l2 * each**2), np.zeros(len(each), dtype=bool))
