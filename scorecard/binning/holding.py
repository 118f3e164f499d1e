"""Whether the order of a characteristic's bins holds in other rows, and how to mend it. All from counts alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.binning.optimiser import spans
from scorecard.binning.woe import EVIDENCE_ROWS, BinTable
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.counts.table import Counts, log_likelihood

# Two bins of equal risk are this far reversed one time in twenty, and two that are truly in order less often.
CLEAR_Z = 1.645


@dataclass(frozen=True)
class Reversal:
    """Neighbouring rows of a table, of which the one that was safer in development has the higher bad rate."""

    safer: int
    riskier: int
    z: float

    @property
    def clear(self) -> bool:
        """More than chance explains."""
        return self.z > CLEAR_Z


def in_line(table: BinTable) -> Integers:
    """The ordinary rows as neighbours: in their own order if they have one, or else by development bad rate."""
    rows = np.arange(table.bins.ordinary)
    return rows if table.bins.in_order else np.argsort(table.pooled.bad_rate[rows].round(12), kind="stable")


def reversed_pairs(table: BinTable, counts: Counts) -> list[Reversal]:
    """`counts` are those of a sample or a period in the table's rows. A joined row counts with its bin."""
    line = in_line(table)
    rate, (goods, bads) = table.pooled.bad_rate[line], _lined_up(table, counts)
    rises = np.sign(np.diff(rate).round(12))
    z = rises * _z(goods[:-1], bads[:-1], goods[1:], bads[1:])
    safer, riskier = np.where(rises > 0, [line[:-1], line[1:]], [line[1:], line[:-1]]).tolist()
    return [Reversal(safer[n], riskier[n], float(z[n])) for n in np.flatnonzero(z > 1e-9)]


def merged_to_hold(table: BinTable, periods: Sequence[Counts], *, strict: bool = False) -> Bins:
    """The bins after the fewest merges that leave no clear reversal in any period; with `strict`, none at all.

    Among equals, those that fit development best. A cross is returned as it is, since its cells must be rectangles.
    """
    bins, line = table.bins, in_line(table)
    if isinstance(bins, Grid) or len(line) < 2 or not periods:
        return bins
    runs = [line[start:end] for start, end in pairwise(_edges(table, periods, 1e-9 if strict else CLEAR_Z))]
    if len(runs) == len(line):
        return bins
    if bins.type == "number":
        return replace(bins, cuts=tuple(bins.cuts[run[0] - 1] for run in runs[1:]))
    return replace(bins, groups=tuple(tuple(chain(*(bins.groups[row] for row in run))) for run in runs))


def _edges(table: BinTable, periods: Sequence[Counts], limit: float) -> tuple[int, ...]:
    """Exact: whether a bin may follow depends on the one before it alone."""
    line = in_line(table)
    good, bad = (spans(side[line]).clip(0) for side in (table.pooled.goods, table.pooled.bads))
    rate, fit = bad / np.maximum(good + bad, 1e-300), log_likelihood(good, bad)
    goods, bads = np.array([[spans(side) for side in _lined_up(table, one)] for one in periods]).swapaxes(0, 1)
    # By the last bin: the number of bins so far, their fit and their edges.
    best: dict[tuple[int, int], tuple[int, float, tuple[int, ...]]]
    best = {(0, end): (1, fit[0, end], (0, end)) for end in range(1, len(line) + 1)}
    for edge in range(1, len(line)):
        for end in range(edge + 1, len(line) + 1):
            z = _z(goods[:, :edge, edge], bads[:, :edge, edge], goods[:, edge, end, None], bads[:, edge, end, None])
            holds = (np.sign((rate[edge, end] - rate[:edge, edge]).round(12)) * z <= limit).all(axis=0)
            if before := [best[start, edge] for start in np.flatnonzero(holds).tolist() if (start, edge) in best]:
                size, so_far, edges = max(before)
                best[edge, end] = size + 1, so_far + fit[edge, end], (*edges, end)
    return max(found for (_, end), found in best.items() if end == len(line))[2]


def most_similar(table: BinTable, row: int) -> int | None:
    """The ordinary bin whose own bad rate is nearest to that of a blank, a code or (other). None if it has no rows."""
    gaps = np.abs(table.counts.bad_rate[: table.bins.ordinary] - table.counts.bad_rate[row])
    return None if np.isnan(gaps).all() else int(np.nanargmin(gaps))


def _lined_up(table: BinTable, counts: Counts) -> tuple[Floats, Floats]:
    """Goods and bads at their weighted bad rates, scaled to as many rows as they are worth."""
    counts = counts.merged(table.hosts, len(table.bins))
    scale, line = np.nan_to_num(counts.effective_rows / max(counts.count.sum(), 1e-300)), in_line(table)
    return counts.goods[line] * scale, counts.bads[line] * scale


def _z(goods: Floats, bads: Floats, next_goods: Floats, next_bads: Floats) -> Floats:
    """The standard errors by which the first bad rate is above the next; 0 where either has too few rows to say."""
    rows, next_rows = np.maximum(goods + bads, 1e-9), np.maximum(next_goods + next_bads, 1e-9)
    pooled = (bads + next_bads) / (rows + next_rows)
    error = np.sqrt(np.maximum(pooled * (1 - pooled) * (1 / rows + 1 / next_rows), 1e-12))
    return np.where(
        np.minimum(rows, next_rows) >= EVIDENCE_ROWS - 1e-6, (bads / rows - next_bads / next_rows) / error, 0.0
    )
