"""The fine bins that the optimiser merges: cuts at quantiles, or one bin for each common level."""

from decimal import ROUND_FLOOR, Context

import numpy as np

from scorecard.arrays import Floats
from scorecard.card.bins import TRUTHS, Bins
from scorecard.counts.tallies import count
from scorecard.data.applicants import Outcomes
from scorecard.values.columns import Column, NumberColumn, TextColumn
from scorecard.values.levels import level_key

CANDIDATES = 50
# Halfway between the outer quantiles: risk moves fastest there, and an end bin can then be nearer its least size.
_TAILS = (0.5, 1.5, 2.5, CANDIDATES - 2.5, CANDIDATES - 1.5, CANDIDATES - 0.5)
# A spreadsheet keeps 15 digits, and the printed cut has to be the real one.
_ROUND_DOWN = [Context(prec=digits, rounding=ROUND_FLOOR) for digits in range(1, 16)]
# Well under the 1% at which levels are pooled, so that exact counts decide and not the sample.
_LEVEL_SHARE = 0.005
_LEVEL_SHARE_OF_BADS = 0.05


def fine_bins(column: Column, outcomes: Outcomes, special: tuple[float, ...]) -> Bins:
    if isinstance(column, NumberColumn):
        return Bins("number", candidate_cuts(column.values, outcomes.rows, special), special)
    return Bins("category", groups=tuple((level,) for level in _common_levels(column, outcomes)))


def candidate_cuts(values: Floats, rows: Floats | None, special: tuple[float, ...] = ()) -> tuple[float, ...]:
    """About CANDIDATES cuts at quantiles, closer in the tails. A value that fills a quantile gets one each side."""
    usable = np.isfinite(values) & ~np.isin(values, special) if special else np.isfinite(values)
    if rows is None:
        distinct, ties = np.unique(values[usable], return_counts=True)
        mass = ties.astype(float)
    else:
        distinct, position = np.unique(values[usable], return_inverse=True)
        mass = np.bincount(position, rows[usable]).astype(float)
    # Gap i lies between distinct[i] and distinct[i + 1].
    gaps = np.arange(len(distinct) - 1) if len(distinct) <= CANDIDATES + 1 else _quantile_gaps(mass)
    cuts = (shortest_decimal(float(distinct[gap]), float(distinct[gap + 1])) for gap in gaps)
    return tuple(cut for cut in cuts if cut is not None)


def _quantile_gaps(mass: Floats) -> np.typing.NDArray[np.intp]:
    below = np.cumsum(mass)
    quantile = below[-1] / CANDIDATES
    targets = quantile * np.append(np.arange(1, CANDIDATES), _TAILS)
    holder = np.searchsorted(below, targets)
    nearer_before = below[holder] - targets > mass[holder] / 2
    heavy = np.flatnonzero(mass >= quantile)
    gaps = np.unique(np.concatenate([holder - nearer_before, heavy - 1, heavy]))
    return gaps[(gaps >= 0) & (gaps < len(mass) - 1)]


def shortest_decimal(below: float, above: float) -> float | None:
    """The decimal of fewest digits with below < cut <= above, or None if it would need over 15."""
    if below < 0 <= above:
        return 0.0
    exact = repr(above)
    return next((cut for down in _ROUND_DOWN if (cut := float(down.create_decimal(exact))) > below), None)


def _common_levels(column: TextColumn, outcomes: Outcomes) -> list[str]:
    counts = count(column.codes.astype(np.intp) + 1, len(column.levels) + 1, outcomes)
    common = counts.rows >= _LEVEL_SHARE * counts.rows.sum()
    # The leak screen has to see a rare level that holds many of the bads.
    common |= counts.bad_rows > _LEVEL_SHARE_OF_BADS * counts.bad_rows.sum()
    levels = {level_key(column.levels[level]): column.levels[level] for level in np.flatnonzero(common[1:])}
    # Beside True, the level 1 is counted with it.
    return [levels[key] for key in sorted(levels) if TRUTHS.get(key) not in levels]
