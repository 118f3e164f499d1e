"""A column in a few classes of like size, which is all that the screens see of it."""

from dataclasses import dataclass

import numpy as np

from scorecard.arrays import Floats, Integers

_QUANTILE_ROWS = 4_000


@dataclass(frozen=True)
class Classes:
    codes: Integers
    """From 0 to `size` - 1, in the order of the values. The last is for blanks."""
    cuts: Floats
    """A value on a cut joins the upper class."""
    size: int

    @classmethod
    def of(cls, values: Floats, ranges: int) -> "Classes":
        """At most `ranges` classes, and one for NaN."""
        some = values[:: 1 + len(values) // _QUANTILE_ROWS]
        cuts = _cuts(np.sort(some[~np.isnan(some)]), ranges)
        codes = np.zeros(len(values), np.uint8)
        # For so few cuts, much quicker than a binary search.
        for cut in cuts:
            codes += (values >= cut).view(np.uint8)
        codes[np.isnan(values)] = ranges
        return cls(codes, cuts, ranges + 1)


def _cuts(ordered: Floats, ranges: int) -> Floats:
    """A value that fills a class, such as 0, gets one to itself, and the other values share the rest."""
    starts = np.flatnonzero(ordered[1:] > ordered[:-1]) + 1
    if len(starts) < ranges:
        return ordered[starts]
    ends = np.append(starts, len(ordered))
    rows = np.diff(ends, prepend=0)
    for _ in range(3):
        ends = np.minimum(rows, ends[-1] / ranges).cumsum()
    wanted = np.linspace(0, ends[-1], ranges + 1)[1:-1]
    return np.asarray(ordered[starts[np.unique(np.searchsorted(ends[:-1], wanted).clip(max=len(starts) - 1))]])


def two_way_splits(size: int) -> Floats:
    """Each row marks one side: the classes up to a cut, without the blanks and then with them."""
    below = np.tri(size)[:-1]
    return np.vstack([below, below[:-1] + np.eye(size)[-1]])
