"""The best way to cut a table into rectangles, each cut going right across the piece that it cuts.

Dynamic programming over all rectangles makes it exact, so it finds a chequerboard, where no first cut gains anything.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from scorecard.arrays import Floats
from scorecard.binning.limits import OVERWHELMING
from scorecard.card.grid import Rectangle
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts, log_likelihood


@dataclass(frozen=True)
class Tiler:
    down: Sequence[int]
    across: Sequence[int]
    worth: Floats
    """At [top, bottom, left, right], ends excluded: the log-likelihood as one cell, or -inf if it is too thin."""

    @classmethod
    def of(
        cls,
        block: Counts,
        down: Sequence[int],
        across: Sequence[int],
        whole: Counts,
        rules: BinningConfig,
        least_rows: int,
    ) -> Self:
        """A cell obeys the size rules of a bin. `whole` holds all development rows."""

        def sums(values: Floats) -> Floats:
            corner = np.pad(values.reshape(len(down), len(across)).cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
            bands = corner[None] - corner[:, None]
            return np.asarray(np.maximum(bands[:, :, None] - bands[:, :, :, None], 0))

        of_goods, of_bads = (side.sum() for side in whole.effective())
        goods, bads = sums(block.goods * of_goods / whole.goods.sum()), sums(block.bads * of_bads / whole.bads.sum())
        rows, fewer = sums(block.distinct), np.minimum(sums(block.distinct_goods), sums(block.distinct_bads))
        share = np.minimum(rows / whole.distinct.sum(), sums(block.count) / whole.count.sum()) + 1e-12
        allowed = (rows >= least_rows) & (share >= (rules.min_share or 0)) & (fewer >= (rules.min_bads or 0))
        usual = (share >= rules.usual_share) & (fewer >= rules.usual_bads)
        allowed[0, -1, 0, -1] = usual[0, -1, 0, -1] = True
        return cls(down, across, np.where(allowed, log_likelihood(goods, bads) - OVERWHELMING * ~usual, -np.inf))

    def best(self, penalty: float) -> tuple[float, list[Rectangle]]:
        """The log-likelihood less `penalty` for each cell, and the cells."""
        height, width, best = len(self.down), len(self.across), self.worth - penalty
        if not (height and width):
            return 0.0, []
        for tall, wide in product(range(1, height + 1), range(1, width + 1)):
            top, left = np.arange(height - tall + 1)[:, None], np.arange(width - wide + 1)
            bottom, right = top + tall, left + wide
            y, x = top + np.arange(1, tall)[:, None, None], left + np.arange(1, wide)[:, None, None]
            ways = (
                best[top, bottom, left, right][None],
                best[top, y, left, right] + best[y, bottom, left, right],
                best[top, bottom, left, x] + best[top, bottom, x, right],
            )
            best[top, bottom, left, right] = np.concatenate(ways).max(axis=0)

        def cells(top: int, bottom: int, left: int, right: int) -> list[Rectangle]:
            # Among ways that are equal but for rounding, the first.
            reached = best[top, bottom, left, right] - 1e-7
            halves = [((top, y, left, right), (y, bottom, left, right)) for y in range(top + 1, bottom)]
            halves += [((top, bottom, left, x), (top, bottom, x, right)) for x in range(left + 1, right)]
            if self.worth[top, bottom, left, right] - penalty >= reached:
                return [(tuple(self.down[top:bottom]), tuple(self.across[left:right]))]
            one, other = next(pair for pair in halves if best[pair[0]] + best[pair[1]] >= reached)
            return cells(*one) + cells(*other)

        return float(best[0, height, 0, width]), cells(0, height, 0, width)
