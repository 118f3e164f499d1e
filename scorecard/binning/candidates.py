"""The fine bins that the optimiser merges: cuts at quantiles, or one bin for each common level."""

from collections.abc import Iterable, Iterator

import numpy as np

from scorecard.arrays import Flags, Floats
from scorecard.binning.rounding import roundest, shortest_decimal
from scorecard.binning.steps import Ranked, step_cuts
from scorecard.card.bins import TRUTHS, Bins
from scorecard.counts.tallies import count
from scorecard.data.applicants import Outcomes
from scorecard.values.columns import Column, NumberColumn, TextColumn
from scorecard.values.levels import level_key

CANDIDATES = 50
# Halfway between the outer quantiles: risk moves fastest there, and an end bin can then be nearer its least size.
_TAILS = (0.5, 1.5, 2.5, CANDIDATES - 2.5, CANDIDATES - 1.5, CANDIDATES - 0.5)
# In the sample. Fewer than a level needs to be printed, so that exact counts decide that.
_LEVEL_ROWS = 3
# Keeps a card, and the lists in its SQL, of a size that can be read.
_MOST_LEVELS = 1000
_LEVEL_SHARE_OF_BADS = 0.05


def fine_bins(column: Column, outcomes: Outcomes, special: tuple[float, ...]) -> Bins:
    if isinstance(column, NumberColumn):
        rows = outcomes.clusters.distinct if outcomes.clusters else outcomes.rows
        cuts = candidate_cuts(column.values, rows, special, outcomes.bad)
        return Bins("number", cuts, special, whole=all_whole(column.values, special))
    return Bins("category", groups=tuple((level,) for level in _common_levels(column, outcomes)))


def all_whole(values: Floats, special: tuple[float, ...]) -> bool:
    """The first rows settle it for most columns that are not."""
    return all(np.isin(some[np.floor(some) < some], special).all() for some in (values[:100], values))


def candidate_cuts(
    values: Floats, rows: Floats | None, special: tuple[float, ...] = (), bad: Flags | None = None
) -> tuple[float, ...]:
    """About CANDIDATES round cuts near quantiles, closer in the tails, and one at any clear step in the bad rate."""
    everyone = Ranked.of(values, rows, special)
    if len(distinct := everyone.distinct) <= CANDIDATES + 1:
        return _in_order(map(shortest_decimal, distinct[:-1].tolist(), distinct[1:].tolist()))
    cuts = _in_order(_quantile_cuts(distinct, everyone.below[1:], np.diff(everyone.below)))
    if bad is None:
        return cuts
    at = np.flatnonzero(bad)
    bads = Ranked.of(values[at], None if rows is None else rows[at], special)
    return _in_order([*cuts, *step_cuts(everyone, bads, cuts)])


def _in_order(cuts: Iterable[float | None]) -> tuple[float, ...]:
    return tuple(sorted({cut for cut in cuts if cut is not None}))


def _quantile_cuts(distinct: Floats, below: Floats, mass: Floats) -> Iterator[float | None]:
    """The roundest cut among those nearest to each quantile. A value that fills a quantile gets one on each side."""
    # Gap i lies between distinct[i] and distinct[i + 1], with below[i] rows under it.
    quantile, last_gap = below[-1] / CANDIDATES, len(mass) - 2
    marks = quantile * np.sort(np.append(np.arange(CANDIDATES + 1), _TAILS))
    targets, borders = marks[1:-1], np.searchsorted(below, (marks[:-1] + marks[1:]) / 2)
    holder = np.searchsorted(below, targets)
    nearest = holder - (below[holder] - targets > mass[holder] / 2)
    spans = {*zip(np.minimum(borders[:-1], nearest), np.maximum(borders[1:] - 1, nearest), nearest, strict=True)}
    for heavy in np.flatnonzero(mass >= quantile):
        # None against some is a real difference. Just over 60,000 against 60,000 itself is not.
        reach = np.searchsorted(below, below[heavy] + quantile / 2) - 1 if distinct[heavy] else heavy
        spans |= {(heavy - 1, heavy - 1, heavy - 1), (heavy, max(reach, heavy), heavy)}
    first, last, gap = np.array([span for span in spans if 0 <= span[2] <= last_gap], np.intp).reshape(-1, 3).T
    ends = distinct[[np.maximum(first, 0), np.minimum(last, last_gap) + 1, gap + 1]]
    for alone, (low, high, near) in zip(first == last, ends.T.tolist(), strict=True):
        yield shortest_decimal(low, high) if alone else roundest(low, high, near)


def _common_levels(column: TextColumn, outcomes: Outcomes) -> list[str]:
    counts = count(column.codes.astype(np.intp) + 1, len(column.levels) + 1, outcomes)
    rows = counts.distinct
    crowded_out = np.sort(rows[1:])[-_MOST_LEVELS - 1] if len(column.levels) > _MOST_LEVELS else 0
    common = (rows >= _LEVEL_ROWS) & (rows > crowded_out)
    # The leak screen has to see a rare level that holds many of the bads.
    common |= counts.bad_rows > _LEVEL_SHARE_OF_BADS * counts.bad_rows.sum()
    levels = {level_key(column.levels[level]): column.levels[level] for level in np.flatnonzero(common[1:])}
    # Beside True, the level 1 is counted with it.
    return [levels[key] for key in sorted(levels) if TRUTHS.get(key) not in levels]
