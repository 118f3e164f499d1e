"""The values that the search tries for each input, as they are once read."""

from collections.abc import Iterator
from datetime import date
from math import isfinite, nan
from typing import NamedTuple

import numpy as np

from scorecard.arrays import Floats
from scorecard.card.extremes import Zones
from scorecard.card.inputs import Input
from scorecard.card.scorecard import Scorecard
from scorecard.export.grammar import constants_around
from scorecard.export.pack.cells import cells_for, written
from scorecard.values.cell import read_cell
from scorecard.values.dates import EPOCH
from scorecard.values.expressions import Name, Value

# A year of month ends and starts, with a leap day, and then ever further back.
_FIRSTS = [(date(2024, month, 1) - EPOCH).days for month in range(1, 13)]
_DAYS = [*_FIRSTS, *(day - 1 for day in _FIRSTS), *(_FIRSTS[-1] - round(1.3**power) for power in range(41))]
_NUMBERS = [float(f"{digit}e{power}") for power in range(-2, 7) for digit in (1, 1.5, 2, 3, 5, 7)]
# So that what development never held is drawn too.
_SPREAD = 0.05


class Pool(NamedTuple):
    values: list[Value]
    shares: Floats
    """Roughly as in development, and 0 for a number that the feed check would count against the pack."""


def pool_of(card: Scorecard, source: Input) -> Pool:
    cells = dict.fromkeys(written(value, source.reading) for value in _candidates(card, source))
    values = [read_cell(cell, source.reading, source.name) for cell in cells]
    own = [(c.bins, c.shares) for c in card.characteristics if c.expression == Name(source.name) and c.has_counts]
    own = [(source.census.bins, np.array(source.census.shares))] if source.census else own
    usual = np.ones(len(values), bool)
    if source.reading.type == "number":
        numbers = np.array(values, dtype=float)
        odd = [mark for bins, _ in own[:1] for mark in Zones.of(bins.cuts).marks(numbers)[1:]]
        odd.append(source.extremes.outside(numbers) if source.extremes else numbers < 0)
        odd.append((numbers == 0) & (not source.extremes or source.extremes.zero < _SPREAD))
        usual = ~np.any(odd, axis=0) | np.isin(numbers, source.special)
    shares = even = usual / usual.sum()
    for bins, seen in own[:1]:
        rows = np.array([bins.assign_one(value) for value in values])
        shares = _SPREAD * even + usual * seen[rows] / np.maximum(np.bincount(rows, usual)[rows], 1)
    return Pool(values, shares / shares.sum())


def _candidates(card: Scorecard, source: Input) -> Iterator[Value]:
    name, reading = source.name, source.reading
    sides = [side for side in card.sides if name in side.expression.inputs]
    named = constants_around(card, name)
    if reading.type == "category":
        for bins in [side.bins for side in sides] + ([source.census.bins] if source.census else []):
            yield from cells_for(bins, reading) if bins.type == "category" else ()
        # With an ending too, for a formula that takes only the start of a level.
        yield from (*named, *(f"{level} 1" for level in named), "unseen", None)
        yield from (f"{group[0]} 1" for side in sides if side.expression != Name(name) for group in side.bins.groups)
        return
    # A tolerance in a constant is no value that anyone would type.
    yield from (round(float(value), 8) + step for value in named for step in (-1, 0, 1))
    if reading.type == "date":
        yield from (*map(float, _DAYS), nan)
        return
    for bins in [side.bins for side in sides if side.expression == Name(name)]:
        yield from cells_for(bins, reading)
    if source.census:
        cuts = source.census.bins.cuts
        yield from (*cuts, *(float(f"{cut * by:.2g}") for cut in cuts for by in (0.7, 1.3) if isfinite(cut * by)))
    yield from (*_NUMBERS, *(-number for number in _NUMBERS[::6]), 0.0, *map(float, source.special), nan)
    yield from reading.codes
