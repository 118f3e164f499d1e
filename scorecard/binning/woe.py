"""Weight of evidence and information value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.binning.many_levels import HeldOut
from scorecard.binning.optimiser import shape_of
from scorecard.card.bins import Bins
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts, ratio

EVIDENCE_ROWS = 10
# Nothing merges a blank, special or (other) row or holds it to a shape, so it needs more rows than a bin does.
TRUSTED_ROWS = 100
DOUBT_ERRORS = 2


@dataclass(frozen=True, eq=False)
class BinTable:
    """A characteristic's bins with their development counts."""

    bins: Bins
    counts: Counts
    manual: bool = False
    rules: BinningConfig = field(default_factory=BinningConfig)
    joins: Mapping[int, int] = field(default_factory=dict)
    """Rows that share the WoE of another row, from their counts together."""
    neutral_blanks: bool = False
    known: Counts | None = None
    """The rows with a known outcome, where `counts` holds inferred ones too."""
    held_out: HeldOut | None = None
    """Where many levels were grouped by their outcomes. The IV screen and the fit then use it."""

    @property
    def unknown_is_neutral(self) -> bool:
        return self.rules.unknown == "neutral"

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
        return np.where(self.set_by_hand, self.pooled.rows > 0, self.pooled.distinct >= EVIDENCE_ROWS - 1e-9)

    @cached_property
    def zeroed(self) -> Flags:
        """Rows whose WoE is set to 0."""
        forced = (self.hosts == self.bins.missing_row) & self.neutral_blanks
        return np.asarray(forced | (~self.evidence & self.unknown_is_neutral))

    @cached_property
    def _pooled_known(self) -> Counts:
        return self.pooled if self.known is None else self.known.merged(self.hosts, len(self.bins))[self.hosts]

    @cached_property
    def small(self) -> Flags:
        """Blank, special and (other) rows that miss the size rules, and so earn only what they prove."""
        own, whole, share = self._pooled_known, self.known or self.counts, self.rules.usual_share - 1e-12
        large = own.distinct >= max(TRUSTED_ROWS, share * whole.distinct.sum())
        large &= own.count >= share * whole.count.sum()
        large &= np.minimum(own.distinct_goods, own.distinct_bads) >= self.rules.usual_bads
        return np.asarray((self.hosts >= self.bins.ordinary) & self.evidence & ~self.zeroed & ~large)

    @cached_property
    def units(self) -> Floats:
        """For each row, the weight that is one good's worth of evidence, and one bad's: 1 in plain data."""
        own, whole = self.pooled, self.counts
        good, bad = whole.goods.sum() / whole.good_rows.sum(), whole.bads.sum() / whole.bad_rows.sum()
        # The row's own weights count, or a few heavy applicants would pass for many.
        effect = ratio(own.good_squares / good**2 + own.bad_squares / bad**2, own.goods / good + own.bads / bad)
        return np.outer([good, bad], effect * own.rows / np.maximum(self._pooled_known.rows, 1))

    @cached_property
    def plain_woe(self) -> Floats:
        """ln(share of goods / share of bads), with 0.5 added to both where either is 0."""
        goods, bads = self.counts.effective()
        shared_goods, shared_bads = (np.bincount(self.hosts, side, len(side))[self.hosts] for side in (goods, bads))
        half = np.where(np.minimum(shared_goods, shared_bads) == 0, 0.5, 0.0)
        return np.asarray(np.log(((shared_goods + half) / goods.sum()) / ((shared_bads + half) / bads.sum())))

    @property
    @np.errstate(divide="ignore", invalid="ignore")  # For rows without evidence, whose answer is not used.
    def _proven(self) -> Floats:
        """The lower end of a confidence interval for the WoE."""
        seen = np.array([self.pooled.goods, self.pooled.bads]) / self.units + 0.5 * self.one_outcome
        goods, bads = seen * self.units
        woe = np.log((goods / self.counts.goods.sum()) / (bads / self.counts.bads.sum()))
        return np.asarray(woe - DOUBT_ERRORS * np.sqrt((1 / seen).sum(axis=0)))

    @cached_property
    def woe(self) -> Floats:
        """A row without evidence gets the worst WoE, or 0. A small row rises above that only as far as it proves."""
        woe = self.completed(self.plain_woe)
        if not self.small.any():
            return woe
        proven = np.maximum(self._proven, 0.0 if self.unknown_is_neutral else self._worst(woe))
        return np.where(self.small, np.minimum(woe, proven), woe)

    @property
    def lowered(self) -> Flags:
        """Small rows whose WoE is below that of their counts."""
        return self.small & (self.woe < self.plain_woe)

    def _worst(self, values: Floats) -> float:
        own = self.evidence & ~self.zeroed
        return float(values[own].min()) if own.any() else 0.0

    def restrained(self, values: Floats, coefficient: float) -> Floats:
        """Log-odds that were not made from the WoE, with no small row above what its WoE earns in the other rows."""
        sound = self.evidence & ~self.zeroed & ~self.small
        if not (sound.any() and self.small.any()):
            return values
        if coefficient < 0:
            return np.where(self.small, values[sound].min(), values)
        earned = np.interp(self.woe, np.sort(self.woe[sound]), np.sort(values[sound]))
        earned += coefficient * np.maximum(self.woe - self.woe[sound].max(), 0)
        return np.where(self.small, np.minimum(values, earned), values)

    def completed(self, values: Floats) -> Floats:
        """With 0 in the rows that are neutral, and the worst value in the others that lack evidence."""
        return np.where(self.zeroed, 0.0, np.where(self.evidence, values, self._worst(values)))

    @property
    def iv_parts(self) -> Floats:
        goods, bads = self.counts.goods, self.counts.bads
        return (ratio(goods, goods.sum()) - ratio(bads, bads.sum())) * self.woe + 0.0

    @cached_property
    def iv(self) -> float:
        return float(self.iv_parts.sum())

    @property
    def held_out_iv(self) -> float:
        """What can be counted on from rows that did not choose the groups."""
        return self.held_out.iv(self.woe) if self.held_out else self.iv

    @property
    def shape(self) -> str:
        """Of the bad rate over the bins in order; "groups" for levels that have none."""
        if not self.bins.in_order:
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
