"""The size and shape rules of a bin: obeyed by the optimiser, and listed where manual bins break them."""

import numpy as np

from scorecard.arrays import Flags, Floats
from scorecard.binning.holding import in_line
from scorecard.binning.optimiser import spans
from scorecard.binning.woe import BinTable
from scorecard.card.grid import Grid
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts

MIN_ROWS = 30
# The log-likelihood that a bin must gain to be excused the usual sizes. Chance gives that once in 100,000 tries.
OVERWHELMING = 10.0
_MONOTONIC = {"flat", "increasing", "decreasing"}
_SHAPES_ALLOWED = {
    "auto": _MONOTONIC | {"u", "inverted_u"},
    "monotonic": _MONOTONIC,
    "increasing": {"flat", "increasing"},
    "decreasing": {"flat", "decreasing"},
    "u": _MONOTONIC | {"u"},
    "inverted_u": _MONOTONIC | {"inverted_u"},
}


def sizes(counts: Counts, whole: Counts, rules: BinningConfig) -> tuple[Flags, Floats]:
    """At [start, end]: whether counts[start:end] may be a bin, and what more it must gain for being unusually small.

    `whole` holds all development rows. A size that the analyst sets is never excused.
    """
    allowed = large_enough(counts, whole, rules.min_share or 0, rules.min_bads or 0)
    return allowed, np.where(large_enough(counts, whole, rules.usual_share, rules.usual_bads), 0, OVERWHELMING)


def large_enough(counts: Counts, whole: Counts, share: float, bads: int) -> Flags:
    least_share = share - 1e-12
    return np.asarray(
        (spans(counts.distinct) >= max(MIN_ROWS, least_share * whole.distinct.sum()))
        & (spans(counts.count) >= least_share * whole.count.sum())
        & (np.minimum(spans(counts.distinct_goods), spans(counts.distinct_bads)) >= bads)
    )


def breaches(table: BinTable, rules: BinningConfig) -> tuple[str, ...]:
    """A clause for each rule that the table breaks."""
    bins, counts = table.bins, table.counts
    found, small = [], []
    if bins.ordinary > rules.max_bins:
        found.append(f"there are {bins.ordinary} bins, where max_bins is {rules.max_bins}")
    if table.shape not in _SHAPES_ALLOWED.get(rules.shape, {table.shape}) | {"groups"}:
        actual = "rises and falls" if table.shape == "free" else f"is {table.shape.replace('_', ' ')}"
        found.append(f"the bad rate {actual}, where the shape is set to {rules.shape}")
    line = in_line(table)
    gaps = np.abs(np.diff(table.pooled.bad_rate[line]))
    if not isinstance(bins, Grid) and (close := np.flatnonzero(gaps < rules.min_gap - 1e-9)).size:
        one, other = (bins.slots[row].label for row in line[close[0] : close[0] + 2])
        found.append(
            f"the bad rates of '{one}' and '{other}' are {gaps[close[0]]:.4f} apart, where min_gap is {rules.min_gap:g}"
        )
    least_rows = max(MIN_ROWS, int(np.ceil(rules.usual_share * counts.distinct.sum())))
    for row in range(bins.ordinary if table.manual and bins.ordinary > 1 else 0):
        if not large_enough(counts[row : row + 1], counts, rules.usual_share, rules.usual_bads)[0, 1]:
            size = (
                f"{counts.distinct[row]:,.0f} rows ({counts.share[row]:.1%}) and {counts.distinct_bads[row]:,.0f} bads"
            )
            small.append(f"'{bins.slots[row].label}' has {size}")
    if small:
        needs = f"{least_rows:,} rows ({100 * rules.usual_share:g}%), {rules.usual_bads} bads and as many goods"
        found.append(f"{', '.join(small)}, where a bin needs {needs}")
    return tuple(found)
