"""A person's age, however it is held, and the US rule on it (Regulation B, §1002.6(b)(2))."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

import numpy as np

from scorecard.arrays import Flags, Floats
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.values.bands import band_of
from scorecard.values.columns import Column, NumberColumn
from scorecard.values.levels import level_key
from scorecard.values.names import is_about, says, vocabulary

ELDERLY = 62
_ADULT, _OLDEST = 18, 100
# The least and the most that a year counts for.
PER_YEAR = {"years": (1, 1), "months": (12, 12), "days": (365, 365.25)}


@dataclass(frozen=True)
class Age:
    """Its figures are the column's own, negated where `falling`, so that more is always older."""

    elderly_from: tuple[float, float]
    """The least and the most at which someone may turn ELDERLY. The rule has to hold at each point between."""
    falling: bool = False
    whole: bool = True
    bands: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """For text: where each level starts, and the age that it stays under."""

    def floors(self, bins: Bins) -> Flags:
        """At [row, other]: whether the row must earn at least what the other does."""
        if bins.type == "category":
            rows = np.array([bins.row_of_level.get(key, bins.missing_row - 1) for key in self.bands])
            starts, ends = np.array(list(self.bands.values())).T
        else:
            rows, edges = np.arange(bins.ordinary), np.array([-inf, *bins.cuts, inf])
            edges = np.ceil(edges) if self.whole else edges
            edges = self.whole - edges if self.falling else edges
            starts, ends = np.minimum(edges[:-1], edges[1:]), np.maximum(edges[:-1], edges[1:])
        least, most = self.elderly_from
        elderly, younger = np.nonzero((ends[:, None] > least) & (starts < most) & (starts < ends[:, None]))
        floors = np.eye(len(bins), dtype=bool)
        floors[rows[elderly], rows[younger]] = True
        return floors

    def shortfall(self, bins: Bins, values: Floats) -> float:
        """The most by which someone of ELDERLY or over can fall below someone younger."""
        return float((values - values[:, None])[self.floors(bins)].max())


@dataclass(frozen=True, kw_only=True)
class AgeInGrid(Age):
    """Of a cross. The rule holds along the age, at each row of the other side."""

    sides: tuple[Age | None, Age | None]
    elderly_from: tuple[float, float] = (ELDERLY, ELDERLY)

    def floors(self, bins: Bins) -> Flags:
        assert isinstance(bins, Grid)
        floors = np.eye(len(bins), dtype=bool)
        for age, side, cells in zip(self.sides, bins.sides, (bins.table, bins.table.T), strict=True):
            if age:
                elderly, younger = np.nonzero(age.floors(side.bins))
                floors[cells[elderly], cells[younger]] = True
        return floors


def age_of(name: str, column: Column, told: bool | None) -> Age | None:
    """None unless both the name and the values are those of a person's age. `told` overrules the name."""
    plainly = told or is_about(name, "age") or is_about(name, "birth")
    if told is False or not (plainly or is_about(name, "any_age")):
        return None
    if not isinstance(column, NumberColumn):
        return _in_bands(column.levels) if plainly else None
    values = column.values[np.isfinite(column.values)]
    if not len(values):
        return None
    typical, whole = float(np.median(values)), not (values % 1).any()
    least_held = float(np.quantile(np.abs(values), 0.05))
    if plainly and 1890 <= typical <= 2100:
        # The youngest were adults by the year of the data, and each later year of use makes another year elderly.
        youngest = float(np.quantile(values[values <= 2100], 0.999, method="nearest"))
        return Age((-inf, ELDERLY - youngest - _ADULT), falling=True)
    named = [unit for unit, phrases in vocabulary()["units"].items() if says(name, phrases)]
    for unit in named if named and not told else PER_YEAR:
        least, most = PER_YEAR[unit]
        of_adults = _ADULT * least <= (abs(typical) if plainly else least_held) and abs(typical) <= _OLDEST * most
        # A day or a month of birth is no age.
        if of_adults and (told or unit == "days" or is_about(name, "any_age") or not is_about(name, "birth")):
            return Age((ELDERLY * least, ELDERLY * most), typical < 0, whole)
    # Codes or a scaled age: ELDERLY may lie anywhere.
    return Age((-inf, inf), whole=whole) if told else None


def _in_bands(levels: tuple[str, ...]) -> Age | None:
    found = {level_key(level): band for level in levels if (band := band_of(level))}
    starts = {band.low for band in found.values()}
    if len(found) < 2 or max(starts) < _ADULT:
        return None
    # 55-62 holds the age of 62, unless the next band starts there.
    ends = {key: b.high + (b.high not in starts - {b.low} or key.endswith("]")) for key, b in found.items()}
    return Age((ELDERLY, ELDERLY), bands={key: (band.low, ends[key]) for key, band in found.items()})
