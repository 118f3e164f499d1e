"""What each cut-off would do. An applicant at or above it is approved, and a refused bad is a true positive."""

from dataclasses import dataclass

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.config.review import CutoffConfig
from scorecard.counts.table import ratio
from scorecard.validation.samples import Sample

USUAL_APPROVAL = 0.8
"""The share that is taken to be approved, where nobody has named a cut-off."""
ROUNDING = 1e-12


def share_above(share: Floats) -> Floats:
    """The share of applicants above each score, from their shares by rising score."""
    return np.append(np.cumsum(share[::-1])[-2::-1], 0.0)


def approved_at(weights: Floats, rate: float) -> Floats:
    """The part of each rising score that is approved: all above the cut-off, and at it just enough for this rate."""
    share = weights / weights.sum()
    room = rate - share_above(share)
    return np.where(room < ROUNDING, 0.0, np.where(room > share - ROUNDING, 1.0, ratio(room, share)))


def cutoff_for(weights: Floats, approval: float = USUAL_APPROVAL) -> int:
    """The position of the score that, as a cut-off, comes nearest to approving this share; the lower of two."""
    held = np.flatnonzero(weights > 0)
    approved = np.cumsum(weights[::-1])[::-1] / weights.sum()
    return int(held[np.round(np.abs(approved[held] - approval), 10).argmin()])


@dataclass(frozen=True)
class Cutoffs:
    scores: Integers
    goods_approved: Floats
    bads_approved: Floats
    goods_refused: Floats
    bads_refused: Floats

    @classmethod
    def of(cls, sample: Sample) -> "Cutoffs":
        weights = (sample.by_score.goods, sample.by_score.bads)
        approved = (np.cumsum(weight[::-1])[::-1] for weight in weights)
        refused = (np.concatenate([[0.0], np.cumsum(weight)[:-1]]) for weight in weights)
        return cls(sample.scores, *approved, *refused)

    @property
    def applicants(self) -> float:
        return float(self.goods_approved[0] + self.bads_approved[0])

    @property
    def approval_rate(self) -> Floats:
        return (self.goods_approved + self.bads_approved) / self.applicants

    @property
    def bad_rate(self) -> Floats:
        """Among the approved."""
        return ratio(self.bads_approved, self.goods_approved + self.bads_approved)

    @property
    def precision(self) -> Floats:
        return ratio(self.bads_refused, self.bads_refused + self.goods_refused)

    @property
    def recall(self) -> Floats:
        return ratio(self.bads_refused, self.bads_refused + self.bads_approved)

    @property
    def f1(self) -> Floats:
        return ratio(2 * self.bads_refused, 2 * self.bads_refused + self.goods_refused + self.bads_approved)

    def nearest_to(self, approval_rate: float) -> int:
        return int(self.scores[cutoff_for(-np.diff(self.approval_rate, append=0), approval_rate)])

    def profit(self, stakes: CutoffConfig) -> Floats:
        """For each applicant, approved or not; NaN without a gain and a loss."""
        gain, loss = stakes.gain or np.nan, stakes.loss or np.nan
        return (gain * self.goods_approved - loss * self.bads_approved) / self.applicants

    def most_profitable(self, stakes: CutoffConfig) -> int | None:
        """The highest of equally good cut-offs, which is the lowest score that was in fact approved."""
        if stakes.gain is None:
            return None
        profit = self.profit(stakes)
        return int(self.scores[np.flatnonzero(profit >= profit.max() - 1e-12 * stakes.gain)[-1]])


def break_even(sample: Sample, stakes: CutoffConfig) -> int | None:
    """The lowest score at which a loan is expected to pay, going by the card's PD."""
    if stakes.gain is None or stakes.loss is None:
        return None
    paying = sample.scores[sample.pd * (stakes.gain + stakes.loss) <= stakes.gain * (1 + 1e-12)]
    return int(paying[0]) if len(paying) else None
