"""What a card reads from an applicant. Its characteristics are expressions over these."""

from dataclasses import dataclass

import numpy as np

from scorecard.arrays import Floats
from scorecard.card.bins import Bins
from scorecard.card.extremes import Extremes
from scorecard.values.columns import NumberColumn, Reading

DEFINITIONS_SHEET = "Definitions"
"""Where a workbook says how its inputs are read."""


@dataclass(frozen=True)
class Census:
    """Where an input's development values lay, for the feed check. It has no part in a score."""

    bins: Bins
    shares: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.shares) != len(self.bins):
            raise ValueError("an input has not one share for each of its bins")


@dataclass(frozen=True)
class Input:
    name: str
    reading: Reading
    extremes: Extremes | None = None
    special: tuple[float, ...] = ()
    """Codes, which are no amounts and so are never out of range."""
    census: Census | None = None
    """Where no characteristic shows the input as it is, for everyone."""

    def amounts(self, column: NumberColumn) -> Floats:
        """With NaN in place of the special codes."""
        values = column.values
        return np.where(np.isin(values, self.special, kind="sort"), np.nan, values) if self.special else values


@dataclass(frozen=True)
class Formula:
    """A derived name as the analyst wrote it, to be printed. Scorers go by the expression."""

    name: str
    text: str
    """With the formulas of any other derived names in it, so that it can be worked out from the inputs alone."""
