"""Weight of evidence and information value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.binning.optimiser import shape_of
from scorecard.card.bins import Bins
from scorecard.counts.table import Counts, ratio

EVIDENCE_ROWS = 10


@dataclass(frozen=True, eq=False)
class BinTable:
    """A characteristic's bins with their development counts."""

    bins: Bins
    counts: Counts
    manual: bool = False
    unknown_is_neutral: bool = False
    joins: Mapping[int, int] = field(default_factory=dict)
    """Rows that share the WoE of another row, from their counts together."""
    neutral_blanks: bool = False

    @cached_property
    def hosts(self) -> Integers:
        """For each row, the row that it is joined to, or itself."""
        return np.array([self.joins.get(row, row) for row in range(len(self.bins))])

    @cached_property
    def pooled(self) -> Counts:
        """The counts that each row's WoE comes from."""
        return self.counts.merged(self.hosts, len(self.bins))[self.hosts] if self.joins else self.counts

    @property
    def set_by_hand(self) -> Flags:
        return (self.hosts < self.bins.ordinary) & (self.manual and self.bins.ordinary > 1)

    @cached_property
    def evidence(self) -> Flags:
        """False where a row has too few applicants for a WoE of its own."""
        return np.where(self.set_by_hand, self.pooled.rows > 0, self.pooled.rows >= EVIDENCE_ROWS - 1e-9)

    @cached_property
    def zeroed(self) -> Flags:
        """Rows whose WoE is set to 0."""
        forced = (self.hosts == self.bins.missing_row) & self.neutral_blanks
        return np.asarray(forced | (~self.evidence & self.unknown_is_neutral))

    @cached_property
    def woe(self) -> Floats:
        """ln(share of goods / share of bads). A row without evidence gets the worst WoE, or 0."""
        goods, bads = self.counts.effective()
        shared_goods, shared_bads = (np.bincount(self.hosts, side, len(side))[self.hosts] for side in (goods, bads))
        half = np.where(np.minimum(shared_goods, shared_bads) == 0, 0.5, 0.0)
        return self.completed(np.log(((shared_goods + half) / goods.sum()) / ((shared_bads + half) / bads.sum())))

    def completed(self, values: Floats) -> Floats:
        """With 0 in the rows that are neutral, and the worst value in the others that lack evidence."""
        own = self.evidence & ~self.zeroed
        return np.where(own, values, np.where(self.zeroed, 0.0, values[own].min() if own.any() else 0.0))

    @property
    def iv_parts(self) -> Floats:
        goods, bads = self.counts.goods, self.counts.bads
        return (ratio(goods, goods.sum()) - ratio(bads, bads.sum())) * self.woe + 0.0

    @cached_property
    def iv(self) -> float:
        return float(self.iv_parts.sum())

    @property
    def shape(self) -> str:
        """Of the bad rate over the ranges; "groups" for levels, which have no order."""
        if self.bins.type == "category":
            return "groups"
        return shape_of(self.pooled.bad_rate[: self.bins.ordinary])

    @property
    def one_outcome(self) -> Flags:
        """Rows with evidence but no goods or no bads, whose WoE has 0.5 added to both."""
        return self.evidence & ~self.zeroed & ~((self.pooled.goods > 0) & (self.pooled.bads > 0))

    def by_woe(self, counts: Counts | None = None) -> Counts:
        """Its own or other counts from the lowest WoE to the highest, with rows of equal WoE together."""
        distinct, position = np.unique(np.round(self.woe, 12), return_inverse=True)
        counts = (counts or self.counts).merged(position, len(distinct))
        return counts[counts.count > 0]

    def same_as(self, other: "BinTable") -> bool:
        return self is other or (self.bins == other.bins and bool(np.allclose(self.woe, other.woe, rtol=0, atol=1e-10)))
