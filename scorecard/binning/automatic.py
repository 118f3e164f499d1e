"""From counted fine bins to the optimal bins of one characteristic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise
from typing import Self

import numpy as np

from scorecard.arrays import Integers
from scorecard.binning.limits import MIN_ROWS, sizes
from scorecard.binning.many_levels import MANY_LEVELS, Credibility, HeldOut, class_starts
from scorecard.binning.optimiser import Gap, Optimiser, rates_of, shape_of
from scorecard.binning.rounding import rounder_starts
from scorecard.binning.smoothing import smoothed
from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.card.bins import Bins
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts
from scorecard.values.levels import level_key

# Smoothing blurs a real step. That shows as a loss of real log-likelihood beyond what noise explains.
_CLEAR_LOSS = 8.0
# With so few places to cut, smoothing gains nothing.
_FEW_VALUES = 20


@dataclass(frozen=True)
class CountedBins:
    bins: Bins
    counts: Counts

    @property
    def has_many_levels(self) -> bool:
        common = self.counts.distinct[: self.bins.ordinary] >= EVIDENCE_ROWS
        return not self.bins.in_order and int(common.sum()) > MANY_LEVELS

    def pooled(self) -> Self:
        """With rare levels in (other), and the rest in the order of their bad rate."""
        if self.bins.in_order:
            return self
        rows, rate = self.counts.distinct, np.round(self.counts.bad_rate, 12)
        least = EVIDENCE_ROWS if self.has_many_levels else MIN_ROWS
        common = [row for row in range(self.bins.ordinary) if rows[row] >= least]
        if self.has_many_levels:
            rate[common] = Credibility.of(self.counts[np.array(common)]).rates()
        common.sort(key=lambda row: rate[row])
        into = np.full(len(self.bins), len(common) + len(self.bins.text_codes))
        into[common] = np.arange(len(common))
        bins = replace(self.bins, groups=tuple(self.bins.groups[row] for row in common))
        into[self.bins.ordinary :] = np.arange(bins.ordinary, len(bins))
        return type(self)(bins, self.counts.merged(into, len(bins)))

    def merged(self, starts: tuple[int, ...]) -> Self:
        """With the ordinary bins joined so that a new one starts at each of `starts`."""
        runs = [range(start, end) for start, end in pairwise([0, *starts, self.bins.ordinary]) if end]
        bins, into = joined(self.bins, runs)
        return type(self)(bins, self.counts.merged(into, len(bins)))


def joined(bins: Bins, runs: Sequence[Sequence[int]]) -> tuple[Bins, Integers]:
    """With each run of ordinary rows as one bin, and the new row of each old one."""
    if bins.type == "number":
        new = replace(bins, cuts=tuple(bins.cuts[run[0] - 1] for run in runs[1:]))
    else:
        groups = (tuple(chain(*(bins.groups[row] for row in run))) for run in runs)
        new = replace(bins, groups=tuple(g if bins.ordered else tuple(sorted(g, key=level_key)) for g in groups))
    into = np.arange(len(bins)) - bins.ordinary + new.ordinary
    for row, run in enumerate(runs):
        into[list(run)] = row
    return new, into


def optimal_bins(fine: CountedBins, rules: BinningConfig) -> CountedBins:
    pooled = fine.pooled()
    if fine.has_many_levels:
        return _credible_groups(pooled, rules)
    ordinary = slice(pooled.bins.ordinary)
    goods, bads = (side[ordinary] for side in pooled.counts.effective())
    allowed, surcharge = sizes(pooled.counts[ordinary], pooled.counts, rules)
    ranges = pooled.bins.in_order
    gap = _gap(pooled.counts[ordinary], rules)
    optimiser = Optimiser(goods, bads, allowed, rules.max_bins, rules.penalty, surcharge=surcharge, gap=gap)
    starts = optimiser.best(rules.shape if ranges else "increasing").starts
    if ranges and starts and len(goods) > _FEW_VALUES:
        # The real counts have settled the shape and the number of bins. Smoothed ones are better at placing the cuts.
        shape = shape_of(rates_of(starts, goods, bads))
        placing = Optimiser(goods, bads, allowed, len(starts) + 1, 0, smoothed(goods, bads), surcharge, gap)
        placed = () if shape == "flat" else placing.best(shape).starts
        rounder = partial(rounder_starts, cuts=pooled.bins.cuts, goods=goods, bads=bads)
        least = optimiser.objective(starts) - _CLEAR_LOSS
        choices = (rounder(placed, fit=placing.objective), placed)
        close = next((choice for choice in choices if optimiser.objective(choice) > least), None)
        starts = rounder(starts, fit=optimiser.objective) if close is None else close
    return pooled.merged(_worth_their_penalty(starts, optimiser))


def _gap(counts: Counts, rules: BinningConfig) -> Gap | None:
    return Gap(rules.min_gap, counts.goods, counts.bads) if rules.min_gap else None


def _worth_their_penalty(starts: tuple[int, ...], real: Optimiser) -> tuple[int, ...]:
    """Smoothed rates always differ, so they can part neighbours that the real counts cannot tell apart."""
    while starts:
        fewer = max((starts[:n] + starts[n + 1 :] for n in range(len(starts))), key=real.objective)
        if real.objective(fewer) <= real.objective(starts):
            break
        starts = fewer
    return starts


def _credible_groups(ranked: CountedBins, rules: BinningConfig) -> CountedBins:
    """The optimiser sees the credible bad rates, so it makes no more groups than the real spread supports."""
    levels = ranked.counts[: ranked.bins.ordinary]
    rates, rows = Credibility.of(levels).rates(), np.add(*levels.effective())
    starts = class_starts(rates, rows)
    classes = ranked.merged(starts)
    counts = classes.counts[: classes.bins.ordinary]
    goods, bads = (np.add.reduceat(rows * side, [0, *starts]) for side in (1 - rates, rates))
    allowed, surcharge = sizes(counts, classes.counts, rules)
    optimiser = partial(
        Optimiser,
        *counts.effective(),
        allowed,
        rules.max_bins,
        rules.penalty,
        surcharge=surcharge,
        gap=_gap(counts, rules),
    )
    return classes.merged(_worth_their_penalty(optimiser((goods, bads)).best("increasing").starts, optimiser()))


def held_out(fine: CountedBins, grouped: Bins) -> HeldOut | None:
    """For automatic groups of many levels, which cannot be judged on the rows that chose them."""
    if not fine.has_many_levels:
        return None
    ranked = fine.pooled()
    return HeldOut.of(ranked.bins, ranked.counts, grouped)
