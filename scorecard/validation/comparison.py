"""Two scores on the same rows: which rows they share, which way each runs, and how they differ.

Every figure follows from the counts of each distinct pair of scores.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, nan, sqrt
from typing import Literal, Self

import numpy as np
from scipy.special import ndtr

from scorecard.arrays import Flags, Floats, Integers
from scorecard.card.scorecard import Scorecard
from scorecard.card.source import Source
from scorecard.card.units import Amount, Units
from scorecard.counts.table import Counts, ratio
from scorecard.counts.tallies import count
from scorecard.data.applicants import LEFT_OUT, WITH_OUTCOME, Outcomes
from scorecard.data.scoring.new_rows import NewData
from scorecard.errors import DataError
from scorecard.validation.cutoffs import ROUNDING, approved_at, share_above
from scorecard.validation.discrimination import Z_95, Discrimination, delong_variance, discrimination, placements

Basis = Literal["card", "stated", "outcomes", "other side", "range"]


@dataclass(frozen=True, eq=False)
class Ranking:
    """One side's scores, turned so that higher is better."""

    scores: Floats
    """Distinct and rising."""
    counts: Counts
    of_pair: Integers
    """The place in `scores` of each pair."""

    @cached_property
    def power(self) -> Discrimination:
        return discrimination(self.counts)

    def approved(self, rate: float) -> Floats:
        """The part of each pair's rows that is approved."""
        return approved_at(self.counts.count, rate)[self.of_pair]

    def cutoff(self, rate: float) -> float:
        """The worst score of which any row is approved."""
        return float(self.scores[approved_at(self.counts.count, rate) > 0].min(initial=self.scores[-1]))

    def centred_ranks(self) -> Floats:
        return (0.5 - share_above(self.counts.share) - self.counts.share / 2)[self.of_pair]

    def centred_placements(self) -> Floats:
        return np.array(placements(self.counts))[:, self.of_pair] - self.power.auc


@dataclass(frozen=True)
class PairedTest:
    difference: float
    """The AUC of B less that of A."""
    std_error: float
    z: float
    p_value: float
    """Two-sided."""

    @property
    def interval(self) -> tuple[float, float]:
        return self.difference - Z_95 * self.std_error, self.difference + Z_95 * self.std_error


@dataclass(frozen=True)
class Swap:
    """What changes if B takes the place of A, and approves as many. Those swapped in are approved by B alone."""

    approved: float
    swapped_in: float
    swapped_out: float
    swapped_share: float
    bads_in: float
    bads_out: float
    bad_rate_in: float
    bad_rate_out: float
    bad_rate_a: float
    bad_rate_b: float


@dataclass(frozen=True, eq=False)
class Pairs:
    a: Ranking
    b: Ranking
    counts: Counts

    @classmethod
    def of(cls, a: Floats, b: Floats, outcomes: Outcomes) -> Self:
        (scores_a, in_a), (scores_b, in_b) = (np.unique(scores, return_inverse=True) for scores in (a, b))
        pairs, codes = np.unique(in_a.astype(np.int64) * len(scores_b) + in_b, return_inverse=True)
        of_a, of_b = np.divmod(pairs, len(scores_b))
        return cls.counted(scores_a[of_a], scores_b[of_b], count(codes, len(pairs), outcomes))

    @classmethod
    def counted(cls, a: Floats | Integers, b: Floats | Integers, counts: Counts) -> Self:
        """From each distinct pair of scores."""
        first, second = (
            Ranking(scores, counts.merged(places, len(scores)), places)
            for scores, places in (np.unique(side.astype(float), return_inverse=True) for side in (a, b))
        )
        return cls(first, second, counts)

    @cached_property
    def test(self) -> PairedTest:
        """DeLong's paired test: the variance is that of the differences between the sides' placements."""
        if np.array_equal(self.a.of_pair, self.b.of_pair):
            return PairedTest(0.0, 0.0, 0.0, 1.0)
        difference = self.b.power.auc - self.a.power.auc
        std_error = sqrt(delong_variance(self.counts, *(self.b.centred_placements() - self.a.centred_placements())))
        if abs(difference) < ROUNDING and not isnan(std_error):
            return PairedTest(0.0, std_error, 0.0, 1.0)
        # With no spread at all, as between a perfect score and a constant one, the normal theory says nothing.
        z = difference / std_error if std_error > ROUNDING else nan
        return PairedTest(difference, std_error, z, float(2 * ndtr(-abs(z))))

    @cached_property
    def rank_correlation(self) -> float:
        """Spearman's, with weights."""
        a, b, share = self.a.centred_ranks(), self.b.centred_ranks(), self.counts.share
        return float(ratio(share @ (a * b), sqrt((share @ a**2) * (share @ b**2))))

    def swap(self, rate: float) -> Swap:
        """Both sides take tied rows in the same order, so that ties alone swap nobody."""
        a, b = self.a.approved(rate), self.b.approved(rate)
        parts = (np.where(b - a > ROUNDING, b - a, 0), np.where(a - b > ROUNDING, a - b, 0), a, b)
        sizes, bads = ([float(part @ weights) for part in parts] for weights in (self.counts.count, self.counts.bads))
        share = sizes[0] / self.counts.count.sum()
        return Swap(sizes[2], sizes[0], sizes[1], share, bads[0], bads[1], *ratio(bads, sizes).tolist())

    def migration(self, bands: int) -> Floats:
        """The share in each of A's equal bands (down) and B's (across), the best first. Ties are as in `swap`."""
        rates, share = np.linspace(0, 1, bands + 1), self.counts.share
        by_b = [self.b.approved(rate) for rate in rates]
        both = [[share @ np.minimum(a, b) for b in by_b] for a in map(self.a.approved, rates)]
        return np.asarray(np.diff(np.diff(both, axis=0), axis=1).round(12) + 0.0)


@dataclass(frozen=True)
class Contender:
    name: str
    card: Scorecard | None = None
    """None for a column of the data."""
    sign: int = 1
    """-1 where a higher score is worse."""
    basis: Basis | None = None
    """What settled the sign, once something has."""
    blanks: int = 0

    def printed(self, turned: Amount) -> Amount:
        """From scores where higher is better to those that the card prints, or the column holds."""
        return (self.card.units if self.card else Units(rises_with_risk=self.sign < 0)).printed(turned)


@dataclass(frozen=True)
class Comparison:
    a: Contender
    b: Contender
    everyone: Pairs
    known: Pairs | None
    """The rows with an outcome, if they hold both goods and bads."""
    left_out: int
    """The rows with a blank score on either side."""
    source: Source
    data: NewData


def compare_rows(
    sides: Sequence[Contender], scores: Sequence[Floats], outcomes: Outcomes, source: Source, data: NewData
) -> Comparison:
    rows = outcomes.sample != LEFT_OUT
    blanks = [rows & np.isnan(values) for values in scores]
    if not (shared := rows & ~blanks[0] & ~blanks[1]).any():
        names = " or ".join(f"'{side.name}'" for side, blank in zip(sides, blanks, strict=True) if blank.any())
        raise DataError(f"No row of {data.source} has both scores: each is blank under {names}.")
    known = shared & (outcomes.sample == WITH_OUTCOME)
    has_outcomes = bool(outcomes.bad[known].any() and not outcomes.bad[known].all())

    def paired(chosen: Flags, sign_a: int = 1, sign_b: int = 1) -> Pairs:
        return Pairs.of(sign_a * scores[0][chosen], sign_b * scores[1][chosen], outcomes.take(np.flatnonzero(chosen)))

    def real(chosen: Flags) -> int:
        return int(outcomes.real_rows[chosen].sum())

    a, b = (replace(side, blanks=real(blank)) for side, blank in zip(sides, blanks, strict=True))
    if not (a.basis and b.basis):
        pairs = paired(known if has_outcomes else shared)
        a, b = _directed(a, b, pairs.a, pairs, has_outcomes), _directed(b, a, pairs.b, pairs, has_outcomes)
    everyone = paired(shared, a.sign, b.sign)
    with_outcome = None
    if has_outcomes:
        with_outcome = everyone if np.array_equal(known, shared) else paired(known, a.sign, b.sign)
    return Comparison(a, b, everyone, with_outcome, real(rows & ~shared), source, data)


def _directed(side: Contender, other: Contender, ranking: Ranking, as_written: Pairs, has_outcomes: bool) -> Contender:
    """A side that has no direction yet takes it from the best evidence there is."""
    if side.basis:
        return side
    if has_outcomes:
        return replace(side, sign=-1 if ranking.power.auc < 0.5 else 1, basis="outcomes")
    if other.basis:
        return replace(side, sign=-other.sign if as_written.rank_correlation < 0 else other.sign, basis="other side")
    like_a_pd = ranking.scores[0] >= 0 and ranking.scores[-1] <= 1
    return replace(side, sign=-1 if like_a_pd else 1, basis="range")
