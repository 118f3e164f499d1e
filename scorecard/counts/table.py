"""The count table: goods and bads in each of a row of bins. Count tables add up over partitions."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from scorecard.arrays import Flags, Floats, Integers
from scorecard.data.applicants import Clusters

_ROWS, _WEIGHTS, _SQUARES, _DISTINCT = range(4)
_GOOD, _BAD = range(2)


@dataclass(frozen=True, eq=False)
class Counts:
    cells: Floats
    """Real rows, weights, squared weights and distinct rows, by good and bad, by bin: shape (4, 2, bins)."""

    @classmethod
    def of(cls, goods: ArrayLike, bads: ArrayLike) -> Self:
        """A table of unweighted rows."""
        return cls(np.stack([np.array([goods, bads], dtype=float)] * 4))

    @classmethod
    def tally(
        cls,
        codes: Integers,
        size: int,
        bad: Flags,
        weight: Floats | None = None,
        rows: Floats | None = None,
        clusters: Clusters | None = None,
    ) -> Self:
        """Count rows into bins 0 to size - 1. `weight`, `rows` and `clusters` are as in `Outcomes`."""
        cell = bad * np.min_scalar_type(2 * size).type(size) + codes
        real = np.bincount(cell, rows, 2 * size)
        if weight is None:
            measures = [real] * 3
        else:
            squares = squared_weights(weight, rows)
            measures = [real, np.bincount(cell, weight, 2 * size), np.bincount(cell, squares, 2 * size)]
        measures.append(real)
        if clusters is not None:
            # A cluster's goods are one heavy good, and its bads one heavy bad.
            squares = clusters.alike if weight is None else clusters.alike * squares
            measures[_SQUARES:] = [np.bincount(cell, each, 2 * size) for each in (squares, clusters.distinct)]
        return cls(np.array(measures, dtype=float).reshape(4, 2, size))

    def __add__(self, other: Self) -> Self:
        return type(self)(self.cells + other.cells)

    def __len__(self) -> int:
        return len(self.goods)

    def __getitem__(self, index: slice | Integers | Flags) -> Self:
        return type(self)(self.cells[:, :, index])

    def merged(self, into: ArrayLike, size: int) -> Self:
        """The table with bin i added into bin `into[i]`."""
        into = np.asarray(into, dtype=np.intp)
        sums = [np.bincount(into, line, size) for line in self.cells.reshape(8, -1)]
        return type(self)(np.array(sums, dtype=float).reshape(4, 2, size))

    @property
    def goods(self) -> Floats:
        return self.cells[_WEIGHTS, _GOOD, :]

    @property
    def bads(self) -> Floats:
        return self.cells[_WEIGHTS, _BAD, :]

    @property
    def count(self) -> Floats:
        return self.goods + self.bads

    @property
    def good_rows(self) -> Floats:
        return self.cells[_ROWS, _GOOD, :]

    @property
    def bad_rows(self) -> Floats:
        return self.cells[_ROWS, _BAD, :]

    @property
    def rows(self) -> Floats:
        return self.good_rows + self.bad_rows

    @property
    def distinct_goods(self) -> Floats:
        return self.cells[_DISTINCT, _GOOD, :]

    @property
    def distinct_bads(self) -> Floats:
        return self.cells[_DISTINCT, _BAD, :]

    @property
    def distinct(self) -> Floats:
        """The rows that size rules count: a cluster of repeated rows is one."""
        return self.distinct_goods + self.distinct_bads

    @property
    def good_squares(self) -> Floats:
        return self.cells[_SQUARES, _GOOD, :]

    @property
    def bad_squares(self) -> Floats:
        return self.cells[_SQUARES, _BAD, :]

    @property
    def share(self) -> Floats:
        return ratio(self.count, self.count.sum())

    @property
    def bad_rate(self) -> Floats:
        """NaN in an empty bin."""
        return ratio(self.bads, self.count)

    @property
    def effective_rows(self) -> float:
        """(Σw)²/Σw²: the number of equally weighted rows that would be as precise."""
        return float(ratio(self.count.sum() ** 2, self.cells[_SQUARES].sum()))

    @property
    def auc(self) -> float:
        """The chance that a good lies in a later bin than a bad, with ties counted half."""
        bads_before = np.cumsum(self.bads) - self.bads / 2
        return float(ratio(self.goods @ bads_before, self.goods.sum() * self.bads.sum()))

    def effective(self) -> tuple[Floats, Floats]:
        """Goods and bads, each rescaled to sum to its (Σw)²/Σw², so that weights invent no evidence."""
        weights, sums = self.cells[_WEIGHTS], self.cells.sum(axis=2)
        scale = np.divide(sums[_WEIGHTS], sums[_SQUARES], out=np.zeros(2), where=sums[_SQUARES] > 0)
        return weights[_GOOD] * scale[_GOOD], weights[_BAD] * scale[_BAD]


def log_likelihood(goods: Floats, bads: Floats) -> Floats:
    """The binomial log-likelihood of each bin at its own bad rate; 0 for an empty one."""
    good, bad, both = (side * np.log(np.maximum(side, 1e-300)) for side in (goods, bads, goods + bads))
    return np.asarray(good + bad - both)


def squared_weights(weight: Floats, rows: Floats | None) -> Floats:
    """Σw² over the real rows that each row stands for."""
    return weight**2 if rows is None else np.nan_to_num(ratio(weight, rows)) * weight


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """top / bottom, and NaN without a warning where both are zero."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(np.divide(top, bottom), dtype=float)


def steady(weight: float) -> float:
    """A sum of weights without the digits that depend on the order of adding."""
    return float(weight) if float(weight).is_integer() else float(f"{weight:.11g}")
