"""What a history shows. It holds counts only."""

from dataclasses import dataclass

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.history import Definition


@dataclass(frozen=True)
class StatusBands:
    """The statuses, as the tables show them."""

    starts: Floats
    names: tuple[str, ...]
    thresholds: tuple[str, ...]
    """What `bad_from` would be for each."""
    first_late: int

    def of(self, statuses: Floats) -> Integers:
        return np.maximum(np.searchsorted(self.starts, statuses, "right") - 1, 0)


@dataclass(frozen=True)
class Vintages:
    cohorts: tuple[str, ...]
    accounts: Integers
    ages: Integers
    """The months on book that each cohort has reached."""
    new_bads: Integers
    """By cohort and month on book."""

    def curve(self, cohorts: slice = slice(None)) -> tuple[Integers, Floats]:
        """The accounts old enough for each month on book, and the share ever bad by then (Kaplan and Meier)."""
        ages, new = self.ages[cohorts], self.new_bads[cohorts]
        seen = ages[:, None] > np.arange(ages.max(initial=0))
        new = new[:, : seen.shape[1]]
        at_risk = ((self.accounts[cohorts, None] - new.cumsum(axis=1) + new) * seen).sum(axis=0)
        return self.accounts[cohorts] @ seen, 1 - np.cumprod(1 - new.sum(axis=0) / np.maximum(at_risk, 1))


@dataclass(frozen=True, kw_only=True)
class Study:
    source: str
    extent: str
    definition: Definition
    """The config's, with the proposal wherever that leaves a choice open."""
    proposal: Definition
    evidence: tuple[str, ...]
    doubts: dict[str, tuple[str, str, int]]
    """By topic: what is odd, what to do, and how many."""
    bands: StatusBands
    monthly: Integers
    roll_window: int
    by_window: Integers
    reached: Integers
    cured: Integers
    vintages: Vintages
    outcomes: Integers
    """How many accounts have each of OUTCOMES."""
