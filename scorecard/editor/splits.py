"""Where to split a bin, or a cell of a cross, so that its halves fit the outcomes best."""

from dataclasses import replace

import numpy as np

from scorecard.arrays import Flags, Integers
from scorecard.card.grid import Grid
from scorecard.counts.table import Counts, log_likelihood
from scorecard.editor.opened import Opened
from scorecard.errors import ConfigError


def _fits(one: Opened, counts: Counts) -> list[tuple[bool, float]]:
    """For each place between classes, whether both sides are of the usual size, and the log-likelihood."""
    goods, bads = (
        np.array([np.cumsum(side), side.sum() - np.cumsum(side)])[:, :-1] for side in (counts.goods, counts.bads)
    )
    goods, bads = goods.clip(0), bads.clip(0)
    sizes = goods + bads
    fit = log_likelihood(goods, bads).sum(axis=0)
    large = sizes.min(axis=0) >= one.table.rules.usual_share * one.table.counts.count.sum()
    return list(zip(large.tolist(), np.where(sizes.min(axis=0) > 1e-9, fit, -np.inf).tolist(), strict=True))


def best_split(one: Opened, counts: Counts) -> int:
    """The number of classes in the first half."""
    fits = _fits(one, counts)
    if not fits or max(fits)[1] == -np.inf:
        raise ConfigError("This bin has no finer classes to split between.")
    return fits.index(max(fits)) + 1


def split_cell(one: Opened, grid: Grid, row: int) -> Grid:
    shape, rectangle = grid.table.shape, grid.rectangles[row]
    places = np.indices(shape)
    pairs = one.development(regridded(grid, places[0] * shape[1] + places[1]))
    inside: Flags = grid.table == row
    ways = []
    for axis, lines in enumerate(rectangle):
        along = pairs[inside.ravel()].merged(np.searchsorted(lines, places[axis][inside]), len(lines))
        ways += [
            (fit, axis, first) for fit, first in zip(_fits(one, along), lines[1:], strict=True) if fit[1] > -np.inf
        ]
    if not ways:
        raise ConfigError("This cell has no finer classes to split between.")
    _, axis, first = max(ways)
    return regridded(grid, np.where(inside & (places[axis] >= first), len(grid), grid.table))


def regridded(grid: Grid, table: Integers) -> Grid:
    cells: Integers = np.unique(table, return_inverse=True)[1].reshape(table.shape)
    return replace(grid, cells=tuple(map(tuple, cells.tolist())))
