"""What a score means: its odds, and its grade."""

from dataclasses import dataclass
from math import exp, log

import numpy as np
from numpy.typing import ArrayLike

from scorecard.arrays import Floats


@dataclass(frozen=True)
class Scale:
    """score = offset + factor · ln(odds of good)"""

    factor: float
    offset: float

    def __post_init__(self) -> None:
        if not self.factor > 0:
            raise ValueError("the scale's factor must be positive")

    @classmethod
    def anchored(cls, base_score: float, base_odds: float, pdo: float) -> "Scale":
        factor = pdo / log(2)
        return cls(factor, base_score - factor * log(base_odds))

    @property
    def pdo(self) -> float:
        """The points that double the odds."""
        return self.factor * log(2)

    def odds(self, score: float) -> float:
        return exp(min((score - self.offset) / self.factor, 700))

    def pd(self, scores: ArrayLike) -> Floats:
        log_odds = (np.asarray(scores, dtype=float) - self.offset) / self.factor
        return np.asarray(1 / (1 + np.exp(np.minimum(log_odds, 700))))


@dataclass(frozen=True)
class Grade:
    name: str
    score_from: int
    pd: float | None = None
    """The master scale's, if it states one."""
    count: float = 0.0
    """In development, or in the rows of the recalibration that moved the grades."""


@dataclass(frozen=True)
class MasterGrade:
    """One grade of a master scale. With neither bound, it takes the rest."""

    name: str
    max_pd: float | None
    min_score: int | None
    pd: float | None
