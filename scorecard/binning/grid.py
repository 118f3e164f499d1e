"""The search for the grid of a cross, from counts alone.

sides = Side(name, expression, classes(fine, automatic_bins)), ...
crossed = Crossed(sides, counts)    # of first row * len(second side's bins) + second row
best_grid(crossed, rules)           # and selection.interaction tests the same counts
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, product

import numpy as np

from scorecard.arrays import Integers
from scorecard.binning.automatic import CountedBins, joined
from scorecard.binning.limits import MIN_ROWS
from scorecard.binning.tiling import Tiler
from scorecard.binning.woe import EVIDENCE_ROWS, TRUSTED_ROWS
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid, Rectangle, Side
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts
from scorecard.values.levels import level_key

CLASSES = 12
# The log-likelihood that a further cell must gain. No shape holds a grid back, so it is more than a bin must.
CELL_PENALTY = 3.0
_LEAST_CLASS = 0.05


@dataclass(frozen=True)
class Crossed:
    """The counts of every pair of two sides' rows, with the second side's running fastest."""

    sides: tuple[Side, Side]
    counts: Counts

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.sides[0].bins), len(self.sides[1].bins)

    def block(self, down: Sequence[int], across: Sequence[int]) -> Counts:
        return self.counts[np.add.outer(np.array(down, int) * self.shape[1], np.array(across, int)).ravel()]

    def margin(self, side: int) -> Counts:
        return self.counts.merged(np.indices(self.shape)[side].ravel(), self.shape[side])

    def tiled(self, rectangles: Sequence[Rectangle]) -> CountedBins:
        grid = Grid.of(self.sides, rectangles)
        return CountedBins(grid, self.counts.merged(grid.table.ravel(), len(grid)))


def classes(fine: CountedBins, alone: Bins) -> Bins:
    """The few bins of a side that a grid is made from. `alone` has the cuts that suit the column by itself."""
    bins, rows = fine.bins, fine.counts.distinct[: fine.bins.ordinary]
    if not bins.in_order:
        common = sorted(np.flatnonzero(rows >= MIN_ROWS), key=lambda row: (-rows[row], bins.groups[row]))
        groups = [bins.groups[row] for row in common]
        rest = [tuple(sorted(chain(*groups[CLASSES - 1 :]), key=level_key))] if len(groups) >= CLASSES else []
        return replace(bins, groups=tuple(groups[: CLASSES - 1] + rest))
    if bins.ordinary <= CLASSES:
        return bins
    below = np.cumsum(rows)[:-1] / rows.sum()
    chosen = [place for place, cut in enumerate(bins.cuts) if cut in alone.cuts][: CLASSES - 1]
    digits = [len(f"{abs(cut):.12e}".split("e")[0].rstrip("0")) for cut in bins.cuts] or [0] * len(below)
    while len(chosen) < CLASSES - 1:
        room = np.abs(below[:, None] - np.array([0, 1, *below[chosen]])).min(axis=1)
        if room.max() < (_LEAST_CLASS if chosen else 1e-9):
            break
        # The roundest of the cuts that lie near the middle of the widest class.
        chosen.append(min(np.flatnonzero(room >= 0.7 * room.max()).tolist(), key=lambda n: (digits[n], -room[n])))
    return fine.merged(tuple(place + 1 for place in sorted(chosen))).bins


def best_grid(crossed: Crossed, rules: BinningConfig, *, must_split: bool = False) -> CountedBins:
    """At most `max_bins` ordinary cells. The sides keep only the bins that some cell tells apart."""
    penalty = max(rules.penalty, CELL_PENALTY)
    tilers = [_tiler(crossed, down, across, rules) for down, across in product(*_orders(crossed))]
    while True:
        inner = max((tiler.best(penalty) for tiler in tilers), key=lambda found: round(found[0], 9))[1]
        if len(inner) <= rules.max_bins:
            break
        penalty *= 1.3
    while must_split and len(inner) == 1 and penalty > 1e-3:
        penalty /= 1.3
        inner = tilers[0].best(penalty)[1]
    found = crossed.tiled([*inner, *margins(crossed, rules)])
    assert isinstance(found.bins, Grid)
    return _without_idle_bins(found.bins, found.counts)


def full_grid(crossed: Crossed, rules: BinningConfig) -> CountedBins:
    """A cell for every pair of ordinary bins, but that thin ones are merged."""
    down, across = (range(side.bins.ordinary) for side in crossed.sides)
    return crossed.tiled([*_tiler(crossed, down, across, rules).best(-1e-6)[1], *margins(crossed, rules)])


def margins(crossed: Crossed, rules: BinningConfig) -> list[Rectangle]:
    """The cells that take a blank, a code or (other). Such a row is split by the other side only where it is large.

    The rows with least evidence go first and take the corners, so that no blank hides behind a better known one.
    """
    left, totals = [list(range(size)) for size in crossed.shape], [crossed.margin(n).distinct for n in (0, 1)]
    bins, orders = [side.bins for side in crossed.sides], _orders(crossed)

    def urgency(one: tuple[int, int]) -> tuple[bool, bool, float]:
        side, row = one
        return totals[side][row] >= EVIDENCE_ROWS, not bins[side].slots[row].is_unseen, totals[side][row]

    def turned(side: int, own: Sequence[int], other: Sequence[int]) -> Rectangle:
        return (tuple(other), tuple(own)) if side else (tuple(own), tuple(other))

    found = []
    for side, row in sorted(((n, row) for n in (0, 1) for row in left[n][bins[n].ordinary :]), key=urgency):
        left[side].remove(row)
        tiler = _tiler(crossed, *turned(side, [row], orders[1 - side][0]), rules, TRUSTED_ROWS)
        runs = [list(one[1 - side]) for one in tiler.best(max(rules.penalty, CELL_PENALTY))[1]]
        for corner in (other for other in left[1 - side] if other >= bins[1 - side].ordinary):
            if len(runs) == 1 and crossed.block(*turned(side, [row], [corner])).distinct[0] < TRUSTED_ROWS:
                runs[0].append(corner)
            else:
                found.append(turned(side, [row], [corner]))
        found += [turned(side, [row], run) for run in runs]
    return found


def _tiler(
    crossed: Crossed, down: Sequence[int], across: Sequence[int], rules: BinningConfig, least_rows: int = MIN_ROWS
) -> Tiler:
    return Tiler.of(crossed.block(down, across), down, across, crossed.counts, rules, least_rows)


def _orders(crossed: Crossed) -> list[list[list[int]]]:
    """For each side, the orders of its ordinary rows to try: levels by their risk, and by how the other side acts."""
    ordinary = tuple(slice(side.bins.ordinary) for side in crossed.sides)
    bads, rows = (one.reshape(crossed.shape)[ordinary] for one in (crossed.counts.bads, crossed.counts.count))
    sizes = [np.maximum(rows.sum(axis=1 - n), 1e-9) for n in (0, 1)]
    rates = [bads.sum(axis=1 - n) / sizes[n] for n in (0, 1)]
    found = []
    for n, side in enumerate(crossed.sides):
        if side.bins.in_order or min(rows.shape) == 0 or side.bins.ordinary < 3:
            found.append([list(range(side.bins.ordinary))])
            continue
        surprise = (bads - rows * (np.add.outer(*rates) - bads.sum() / sizes[0].sum())) / np.sqrt(np.outer(*sizes))
        pattern = np.linalg.svd(surprise.T if n else surprise)[0][:, 0] / np.sqrt(sizes[n])
        pattern *= np.sign(pattern[np.abs(pattern).round(9).argmax()])
        found.append([np.argsort(key.round(9), kind="stable").tolist() for key in (rates[n], pattern)])
    return found


def _without_idle_bins(grid: Grid, counts: Counts) -> CountedBins:
    (first, down), (second, across) = _joined(grid.sides[0], grid.table), _joined(grid.sides[1], grid.table.T)
    rectangles = [(tuple(np.unique(down[list(a)])), tuple(np.unique(across[list(b)]))) for a, b in grid.rectangles]
    small = Grid.of((first, second), rectangles)
    return CountedBins(small, counts.merged([small.table[a[0], b[0]] for a, b in rectangles], len(small)))


def _joined(side: Side, table: Integers) -> tuple[Side, Integers]:
    """With ordinary bins as one where their lines of the table are alike, and the new row of each old one."""
    alike: dict[tuple[int, ...], list[int]] = {}
    for row in range(side.bins.ordinary):
        alike.setdefault(tuple(table[row]), []).append(row)
    bins, into = joined(side.bins, list(alike.values()))
    return replace(side, bins=bins), into
