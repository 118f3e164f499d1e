"""Columns that give the outcome away."""

import numpy as np

from scorecard.binning.automatic import CountedBins
from scorecard.binning.optimiser import spans
from scorecard.binning.woe import BinTable
from scorecard.values.wording import counted

LEAK_AUC = 0.95
_PURE_ROWS = 30
_PURE_SHARE_OF_BADS = 0.25
# A leak has its clerical errors, so a few goods do not clear it. The odds keep a book of mostly bads from looking so.
_PURE_GOODS, _PURE_ODDS = 0.05, 100


def leak_evidence(fine: CountedBins, table: BinTable) -> str | None:
    """A clause with the figure that marks the column as a leak, or None."""
    auc = table.by_woe().auc
    if auc >= LEAK_AUC:
        return f"its own AUC is {auc:.3f}, at or above {LEAK_AUC}"
    counts, ranges = fine.counts, fine.bins.ordinary if fine.bins.in_order else 0
    if not (counts.good_rows <= _PURE_GOODS * counts.rows)[counts.rows > 0].any():
        return None  # No run is purer than its purest bin.
    runs = np.triu_indices(ranges + 1, 1)
    goods, bads, good_rows, bad_rows = (
        np.concatenate([spans(line[:ranges])[runs], line[ranges:]])
        for line in (
            counts.goods / counts.goods.sum(),
            counts.bads / counts.bads.sum(),
            counts.good_rows,
            counts.bad_rows,
        )
    )
    rows = good_rows + bad_rows
    pure = (good_rows <= _PURE_GOODS * rows) & (goods * _PURE_ODDS <= bads)
    found = np.flatnonzero(pure & (rows >= _PURE_ROWS) & (bads >= _PURE_SHARE_OF_BADS - 1e-12))
    if not len(found):
        return None
    run = max(found, key=lambda run: (bads[run] - _PURE_ODDS * goods[run], -rows[run]))
    few = f"only {counted(good_rows[run], 'good')}" if good_rows[run] else "no goods"
    return f"{rows[run]:,.0f} rows with like values hold {few} and {bads[run]:.0%} of all bads"
