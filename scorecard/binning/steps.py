"""Real steps in the bad rate that fall between two candidate cuts, such as at a policy's limit of 637."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.binning.rounding import roundest
from scorecard.counts.table import log_likelihood

# In log-likelihood. Chance reaches it in about one column in 200, so the noise screen can still trust the fine bins.
_CLEAR_STEP = 10.0
# Places that fit this nearly as well as the best cannot be told from it.
_AS_GOOD = 2.0
_FIRST_LOOK = 1000


class Ranked(NamedTuple):
    """The ordinary values of a column, in order."""

    distinct: Floats
    below: Floats
    """The rows below each value, and last all the rows."""

    @classmethod
    def of(cls, values: Floats, rows: Floats | None, special: tuple[float, ...]) -> Self:
        order = None if rows is None else np.argsort(values)
        ordered = np.sort(values) if order is None else values[order]
        usable = np.isfinite(ordered) & ~np.isin(ordered, special)
        ordered = ordered[usable]
        is_edge = np.ones(len(ordered) + 1, bool)
        np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
        edges = np.flatnonzero(is_edge)
        below = edges.astype(float) if rows is None else np.append(0.0, np.cumsum(rows[order][usable]))[edges]
        return cls(ordered.take(edges[:-1]), below)


def step_cuts(everyone: Ranked, bads: Ranked, cuts: Sequence[float]) -> Iterator[float | None]:
    """A cut for each fine bin that clearly holds a step."""
    distinct = everyone.distinct
    edges = np.concatenate([[0], np.searchsorted(distinct, cuts), [len(distinct)]])

    def below(places: Integers) -> Floats:
        among_bads = np.searchsorted(bads.distinct, distinct[places - 1], side="right") * (places > 0)
        return np.array([everyone.below[places], bads.below[among_bads]])

    def fit(rows: Floats) -> Floats:
        return log_likelihood(np.maximum(rows[0] - rows[1], 0), rows[1])

    at_edges = below(edges)

    def gains(places: Integers) -> tuple[Floats, Integers]:
        within = np.searchsorted(edges, places, side="right") - 1
        start, here, end = at_edges[:, within], below(places), at_edges[:, within + 1]
        return fit(here - start) + fit(end - here) - fit(end - start), within

    gain, within = gains(np.arange(1, len(distinct), len(distinct) // _FIRST_LOOK + 1))
    for fine_bin in np.unique(within[gain > _CLEAR_STEP]):
        places = np.arange(edges[fine_bin] + 1, edges[fine_bin + 1])
        gain = gains(places)[0]
        good = places[gain >= gain.max() - _AS_GOOD]
        yield roundest(*map(float, distinct[[good[0] - 1, good[-1], places[gain.argmax()]]]))
