"""Dates and running numbers that are stored as plain numbers, told from amounts of the same size."""

import numpy as np

from scorecard.arrays import Floats
from scorecard.values.names import is_about

_DAY = 86_400
# Each clock's count for 1 January 1970, and its ticks in a day: Excel, SAS and Stata days, and Unix time.
_DAY_CLOCKS = ((25_569, 1), (3_653, 1), (0, 1))
_CLOCKS = (*_DAY_CLOCKS, (3_653 * _DAY, _DAY), *((0, _DAY * 1000**power) for power in range(4)))
_FEW = 30


def are_dates(header: str, values: Floats) -> bool:
    """By a name and a likely range; or, under a name that says nothing, by the values alone."""
    if not len(values) or (is_about(header, "quantity") and not is_about(header, "date_first")):
        return False
    # A few may be codes for "no date", such as 0.
    low, middle, high = np.sort(values)[[round(share * (len(values) - 1)) for share in (0.02, 0.5, 0.98)]]
    if is_about(header, "application_year") and low >= 1980 and high <= 2100:
        return True
    named = is_about(header, "date")
    for origin, ticks in _CLOCKS:
        first, typical, last = (1970 + (value - origin) / ticks / 365.25 for value in (low, middle, high))
        if named and 1980 <= typical <= 2070:
            return True
        if first >= 2000 and last <= 2040 and last - first <= 15 and _like_a_calendar(values, low, high, ticks):
            return True
    return False


def _like_a_calendar(values: Floats, low: float, high: float, ticks: int) -> bool:
    """Dates are not round, and stop dead at the last day, where amounts thin out."""
    if (values % 1).any() or len(np.unique(values)) < _FEW:
        return False
    if ticks > 1 and not (values % ticks).any():
        return True
    round_unit = 10 if ticks == 1 else 1000 * (ticks // _DAY)
    tenth = (high - low) / 10
    stops_dead = (values > high + tenth).mean() < 0.002 and (values > high - tenth).mean() > 0.06
    return bool(stops_dead and (values % round_unit == 0).mean() < 0.5)


def are_running_numbers(header: str, values: Floats, distinct: int) -> bool:
    """Whole numbers that were handed out one by one, with gaps between them."""
    count = len(values)
    if distinct <= 0.95 * count or is_about(header, "quantity"):
        return False
    if is_about(header, "identifier"):
        return True
    ranked = np.sort(values).astype(float)
    # Measured values that lay so close together would often coincide.
    middle_half = ranked[3 * count // 4] - ranked[count // 4] + 1
    ties_by_chance = (count / 2) ** 2 / (2 * middle_half)
    if ties_by_chance >= 10 and count - distinct < ties_by_chance / 10:
        return True
    steps = np.diff(values.astype(float))
    evenly = np.abs(ranked - np.linspace(ranked[0], ranked[-1], count)).max() < 0.1 * (ranked[-1] - ranked[0])
    return bool(evenly and max((steps > 0).mean(), (steps < 0).mean()) > 0.95)
