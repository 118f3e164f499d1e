"""Text with many levels, such as dealers or states, where grouping by bad rate would find a pattern in noise.

Levels are ranked by a credible bad rate. The grouping is then judged with each row in the group that its level would
have had without that row, so that no outcome is evidence for a choice that it helped to make.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.bins import Bins
from scorecard.counts.table import Counts, ratio
from scorecard.values.levels import level_key

MANY_LEVELS = 20
# Two rows of a level are each evidence on the other, which can double the variance of a held-out figure.
HELD_OUT_ERROR = 2**0.5
_CLEAR_ERRORS = 2.5
_CLASSES = 50


@dataclass(frozen=True)
class Credibility:
    """Bühlmann's: each level's bad rate is drawn to the mean, by as much as the spread between levels is chance."""

    counts: Counts
    mean: float
    prior_rows: float

    @classmethod
    def of(cls, levels: Counts) -> Self:
        goods, bads = levels.effective()
        rows = goods + bads
        mean = float(bads.sum() / rows.sum())
        chi_square = np.nansum(ratio((bads - mean * rows) ** 2, rows * mean * (1 - mean)))
        beyond_chance = max(float(chi_square) - (len(rows) - 1), 1e-3)
        prior_rows = (rows.sum() - rows @ rows / rows.sum()) / beyond_chance - 1
        return cls(levels, mean, float(np.clip(prior_rows, 1, rows.sum())))

    def rates(self, less_goods: Floats | float = 0.0, less_bads: Floats | float = 0.0) -> Floats:
        """Of each level, with those shares of its goods and of its bads left out."""
        goods, bads = self.counts.effective()
        goods, bads = goods * (1 - less_goods), bads * (1 - less_bads)
        return np.round((bads + self.prior_rows * self.mean) / (goods + bads + self.prior_rows), 12)

    def rates_without_one(self) -> tuple[Floats, Floats]:
        """Without one of the level's goods, and without one of its bads. Σw²/(Σw)² is one row's share."""
        counts = self.counts
        good, bad = ratio(counts.good_squares, counts.goods**2), ratio(counts.bad_squares, counts.bads**2)
        return self.rates(less_goods=np.fmin(good, 1)), self.rates(less_bads=np.fmin(bad, 1))


def class_starts(rates: Floats, rows: Floats) -> tuple[int, ...]:
    """Cuts ranked levels into few enough classes for the optimiser: at quantiles, and at the widest gaps."""
    gaps = np.diff(rates)
    quantile = np.floor(np.round((np.cumsum(rows) - rows / 2) / rows.sum() * _CLASSES, 9))
    chosen = np.union1d(np.flatnonzero(np.diff(quantile)), np.argsort(-gaps.round(11), kind="stable")[:5])
    # Levels of one rate stay together.
    return tuple(int(start) for start in np.unique(np.searchsorted(rates, rates[chosen + 1])) if start)


@dataclass(frozen=True)
class HeldOut:
    """A table's groups as each development row would find them, had it been left out."""

    for_goods: Bins
    for_bads: Bins
    counts: Counts

    @classmethod
    def of(cls, ranked: Bins, counts: Counts, grouped: Bins) -> Self:
        """`ranked` has a row for each level, with `counts`, and `grouped` has runs of them."""
        levels = [group[0] for group in ranked.groups]
        credibility = Credibility.of(counts[: len(levels)])
        own = np.array([grouped.row_of_level[level_key(level)] for level in levels])
        sides = credibility.counts.effective()
        values = np.log((np.bincount(own, sides[0]) + 0.5) / (np.bincount(own, sides[1]) + 0.5))
        # The steps between groups are taken as slopes, because cuts are drawn to gaps that one row seldom crosses.
        rates, rows = credibility.rates(), np.add(*sides)
        curve = partial(np.interp, xp=np.bincount(own, rows * rates) / np.bincount(own, rows), fp=values)
        of_goods, of_bads = (
            _nearest_in_sum(values[own] + curve(without) - curve(rates), side, values)
            for without, side in zip(credibility.rates_without_one(), sides, strict=True)
        )

        def bins(rows: Integers) -> Bins:
            groups = (tuple(levels[n] for n in np.flatnonzero(rows == row)) for row in range(grouped.ordinary))
            return replace(grouped, groups=tuple(groups))

        rest = np.arange(grouped.ordinary, len(grouped))
        goods, bads = (counts.merged(np.append(rows, rest), len(grouped)).cells for rows in (of_goods, of_bads))
        return cls(bins(of_goods), bins(of_bads), Counts(np.stack([goods[:, 0], bads[:, 1]], axis=1)))

    def iv(self, woe: Floats) -> float:
        """The IV along this WoE: the squared gap between goods and bads in standard deviations, if it is clear."""
        goods, bads = self.counts.effective()
        shares = np.array([goods / goods.sum(), bads / bads.sum()])
        means = shares @ woe
        spread = np.sqrt(max(float(np.mean(shares @ woe**2 - means**2)), 1e-12))
        error = HELD_OUT_ERROR * np.sqrt(1 / goods.sum() + 1 / bads.sum())
        gap = float((means[0] - means[1]) / spread)
        return gap**2 if gap > _CLEAR_ERRORS * error else 0.0


def _nearest_in_sum(wanted: Floats, weights: Floats, values: Floats) -> Integers:
    """The nearest value for each level, heaviest first. Each rounding error is carried on, so that they cancel."""
    chosen, owed = np.zeros(len(wanted), dtype=np.intp), 0.0
    for level in np.argsort(-weights.round(6), kind="stable"):
        if weights[level] > 0:
            chosen[level] = np.abs(values - wanted[level] - owed / weights[level]).round(9).argmin()
            owed += weights[level] * (wanted[level] - values[chosen[level]])
    return chosen
