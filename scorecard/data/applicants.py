"""Rows that are ready to fit on: typed columns, outcome, weight and sample."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scorecard.arrays import Flags, Floats, Integers
from scorecard.values.columns import Column, RowIndex, TextColumn

SAMPLES = ("development", "test", "out_of_time")
# Rows outside the population are marked, not removed, so that the caller's frame is never copied.
DEVELOPMENT, TEST, OUT_OF_TIME, LEFT_OUT = range(4)
# The two samples of new rows that a finished card is checked on.
WITH_OUTCOME, WITHOUT_OUTCOME = range(2)
BLANK_GROUP = "(missing)"


@dataclass(frozen=True)
class Clusters:
    """Each row's place among the rows of its sample that are equal to it in every candidate column."""

    distinct: Floats
    """Adds up to 1 over a cluster, shared between its goods and its bads as its rows are."""
    alike: Floats
    """The cluster's weight with this row's outcome, as a multiple of this row's weight."""
    unlike: Floats
    """Likewise with the other outcome."""

    def __getitem__(self, index: RowIndex) -> Self:
        return type(self)(self.distinct[index], self.alike[index], self.unlike[index])


@dataclass(frozen=True)
class Membership:
    """Each row's groups under one attribute. The arrays have a line for each group that a row can be in at once."""

    groups: tuple[str, ...]
    codes: Integers
    """Positions in `groups`."""
    shares: Floats | None = None
    """They add up to 1 for each row. None where its group is known."""

    @property
    def all_shares(self) -> Floats:
        return np.ones(self.codes.shape) if self.shares is None else self.shares

    def members(self) -> dict[int, tuple[Integers, Floats]]:
        """By position in `groups`: the rows that have a share in it, and those shares."""
        codes, shares = self.codes.ravel(), self.all_shares.ravel()
        held = np.flatnonzero(shares > 0)
        held = held[np.argsort(codes[held], kind="stable")]
        runs = np.split(held, np.flatnonzero(np.diff(codes[held])) + 1)
        return {int(codes[run[0]]): (run % self.codes.shape[1], shares[run]) for run in runs if len(run)}

    def __getitem__(self, index: RowIndex) -> Self:
        return type(self)(self.groups, self.codes[:, index], None if self.shares is None else self.shares[:, index])


@dataclass(frozen=True)
class Memberships:
    of: Mapping[str, Membership]
    """By attribute."""

    def __getitem__(self, index: RowIndex) -> Self:
        return type(self)({name: one[index] for name, one in self.of.items()})


@dataclass(frozen=True)
class Outcomes:
    """All that is known of each row apart from its characteristics."""

    bad: Flags
    sample: NDArray[np.int8]
    draw: Floats
    """Uniform on [0, 1) from the id or position, and independent of the draw that chose the sample."""
    weight: Floats | None = None
    """The weight of either kind; None when every row weighs 1."""
    rows: Floats | None = None
    """The real rows that each row stands for: the weight again if it is a frequency, else None."""
    day: NDArray[np.datetime64] | None = None
    """datetime64[D]; NaT only on rows that are left out, or whose sample does not depend on it."""
    segment: TextColumn | None = None
    clusters: Clusters | None = None
    """Set where rows repeat beyond chance."""
    groups: Memberships | None = None
    """Those of `fairness`."""

    def __len__(self) -> int:
        return len(self.bad)

    @property
    def weights(self) -> Floats:
        return np.ones(len(self)) if self.weight is None else self.weight

    @property
    def real_rows(self) -> Floats:
        return np.ones(len(self)) if self.rows is None else self.rows

    def with_goods_weighted(self, factor: float) -> Self:
        return replace(self, weight=np.where(self.bad, 1.0, factor) * self.weights)

    def take(self, index: RowIndex) -> Self:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(self, **{name: array[index] for name, array in arrays.items() if array is not None})


@dataclass(frozen=True)
class Applicants:
    columns: Mapping[str, Column]
    outcomes: Outcomes

    def take(self, index: RowIndex) -> Self:
        return type(self)(_TakenColumns(self.columns, index), self.outcomes.take(index))


Total = Callable[[Callable[[Applicants], Any]], Any]
"""Adds up a tally over all partitions."""


class _TakenColumns(Mapping[str, Column]):
    """Takes the rows of a column only when it is asked for, so one column is copied at a time."""

    def __init__(self, columns: Mapping[str, Column], index: RowIndex) -> None:
        self._columns = columns
        self._index = index

    def __getitem__(self, name: str) -> Column:
        return self._columns[name].take(self._index)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)
