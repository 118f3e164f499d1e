"""One pass over the development rows finds where each of the card's numbers ends."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Self

import numpy as np

from scorecard.arrays import Integers
from scorecard.card.extremes import Extremes, Zones, far_bounds
from scorecard.card.inputs import Input
from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Partitions
from scorecard.data.applicants import DEVELOPMENT, Applicants
from scorecard.values.columns import NumberColumn


@dataclass(frozen=True)
class _Seen:
    lowest: float
    highest: float
    counts: Integers
    """Of all rows, and of those in each zone."""

    def __add__(self, other: Self) -> Self:
        return type(self)(min(self.lowest, other.lowest), max(self.highest, other.highest), self.counts + other.counts)


def with_extremes(card: Scorecard, rows: Partitions[Applicants]) -> Scorecard:
    numbers = {card.input_of(c).name: c.bins for c in card.characteristics if c.bins.type == "number"}

    def tally(part: Applicants) -> dict[str, _Seen]:
        found, development = {}, np.flatnonzero(part.outcomes.sample == DEVELOPMENT)
        times = None if part.outcomes.rows is None else part.outcomes.rows[development]
        for name, bins in numbers.items():
            column = part.columns[name]
            assert isinstance(column, NumberColumn)
            values = column.values[development].astype(float, copy=False)
            values[np.isin(values, bins.special)] = np.nan
            marks = [np.ones(len(values), bool), *Zones.of(bins.cuts).marks(values)]
            counts = [np.count_nonzero(mark) if times is None else times[mark].sum() for mark in marks]
            lowest, highest = np.fmin.reduce(values, initial=inf), np.fmax.reduce(values, initial=-inf)
            found[name] = _Seen(float(lowest), float(highest), np.array(counts))
        return found

    seen = rows.total(tally) if numbers else {}
    inputs = (_with(one, seen[one.name], numbers[one.name].cuts) if one.name in seen else one for one in card.inputs)
    return replace(card, inputs=tuple(inputs))


def _with(source: Input, seen: _Seen, cuts: Sequence[float]) -> Input:
    if seen.lowest > seen.highest:
        return source
    shares = (float(f"{count / seen.counts[0]:.3g}") for count in seen.counts[1:])
    return replace(source, extremes=Extremes(*far_bounds(seen.lowest, seen.highest, cuts), *shares))
