"""The order that levels plainly carry. A wrong order hides signal, so whatever could be mere codes has none."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import isinf

from scorecard.values.bands import Band, band_of
from scorecard.values.levels import level_key

MOST_ORDERED = 200
_GRADE = re.compile(r"(?P<letters>(?P<letter>[a-j])(?:(?P=letter){0,2}|a{1,2}))(?P<digit>[1-9]?)(?P<sign>[-+]?)")
_SCALES = (
    ("very low", "low", "medium low", "medium", "moderate", "medium high", "high", "very high"),
    ("very poor", "poor", "fair", "average", "good", "very good", "excellent"),
    ("micro", "very small", "small", "medium", "large", "very large"),
)


def plain_order(levels: Sequence[str]) -> tuple[str, ...]:
    """Those that are amounts or words of a scale, from the least. Empty unless they are most of the levels."""
    if len(levels) > MOST_ORDERED:
        return ()
    found = max(_by_amount(levels), _by_word(levels), key=len)
    return found if 2 * len(found) > len(levels) else ()


def grade_order(levels: Sequence[str]) -> tuple[str, ...]:
    """A to G, A1 to G5, or AAA to C. Regions and products are lettered too, so the caller needs more to go by."""
    grades = {level: found for level in levels if (found := _GRADE.fullmatch(level_key(level)))}
    letters = {found["letter"] for found in grades.values()}
    if len(levels) > MOST_ORDERED or not letters >= set("abc") or 2 * len(grades) <= len(levels):
        return ()

    def rank(level: str) -> tuple[str, int, str, int]:
        found = grades[level]
        return found["letter"], -len(found["letters"]), found["digit"], ("+", "", "-").index(found["sign"])

    return tuple(sorted(grades, key=rank))


def _by_amount(levels: Sequence[str]) -> tuple[str, ...]:
    bands = {level: band for level in levels if (band := band_of(level))}
    if not bands:
        return ()
    if len(lengths := {band.years_each for band in bands.values()} - {0.0}) == 1:
        # In 0-29, 30-59 and 60+ days, all are days.
        (each,) = lengths
        bare = {level: band for level, band in bands.items() if not band.years_each}
        bands |= {n: b._replace(low=round(b.low * each, 9), high=round(b.high * each, 9)) for n, b in bare.items()}
    # child and children are one unit, and a level may leave the unit out.
    units = {band.unit for band in bands.values() if band.unit}
    unit = min(sorted(units), key=len, default="")
    if not all(other.startswith(unit[: max(len(unit) - 1, 3)]) for other in units):
        return ()
    in_order = sorted(bands, key=lambda level: (*bands[level][:2], level_key(level)))
    steps = [bands[level] for level in in_order]
    # Numbers alone, or after one word, may be branches or postcodes.
    measured = unit.startswith("time") or any(band.low < band.high for band in steps)
    if len(steps) < 2 or not measured or not all(_follows(a, b) for a, b in pairwise(steps)):
        return ()
    # 1-2 and 7-9 may be product codes. Bands leave no gap wider than themselves.
    closed = [(a, b) for a, b in pairwise(steps) if a.low < a.high and b.low < b.high]
    is_open = isinf(steps[0].low) or isinf(steps[-1].high)
    if not (is_open or units) and any(b.low - a.high > max(a.high - a.low, b.high - b.low) for a, b in closed):
        return ()
    return tuple(in_order)


def _follows(before: Band, after: Band) -> bool:
    """Bands may share an end, and two spellings may name one band."""
    return before.high <= after.low or before[:2] == after[:2]


def _by_word(levels: Sequence[str]) -> tuple[str, ...]:
    spelt = {re.sub("[-_ ]+", " ", level_key(level)): level for level in levels}
    found = max((tuple(spelt[word] for word in scale if word in spelt) for scale in _SCALES), key=len)
    return found if len(found) > 2 else ()
