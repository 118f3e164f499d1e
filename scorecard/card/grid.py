"""A cross: two sides, each with its own rules, and a table from their two rows to the printed row.

A scorer renders each side's `bins.rules`, and then looks up `cells[first row][second row]`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from scorecard.arrays import Integers
from scorecard.card.bins import Bins, Slot
from scorecard.values.columns import Column, ColumnType
from scorecard.values.expressions import Expression

Rectangle = tuple[tuple[int, ...], tuple[int, ...]]
"""Rows of the first side, and rows of the second."""


@dataclass(frozen=True)
class Side:
    """A value and the rules that bin it. A cross has two, and any other characteristic has one."""

    name: str
    expression: Expression
    bins: Bins

    def slots_of(self, rows: Sequence[int]) -> tuple[Slot, ...]:
        """With neighbouring ranges as one, and all groups as one."""
        bins, slots = self.bins, []
        ordinary = [row for row in rows if row < bins.ordinary]
        if bins.type == "number":
            for _, run in groupby(enumerate(ordinary), key=lambda pair: pair[1] - pair[0]):
                own = [row for _, row in run]
                slots.append(bins.span(own[0], own[-1]))
        elif levels := tuple(level for row in ordinary for level in bins.groups[row]):
            slots.append(Slot("category", "; ".join(levels), values=levels))
        return (*slots, *(bins.slots[row] for row in rows if row >= bins.ordinary))

    def label_of(self, rows: Sequence[int]) -> str:
        left = [row for row in range(len(self.bins)) if row not in rows]
        if not left:
            return f"any {self.name}"
        if len(self.bins.groups) > 1 and left[0] == len(rows) == self.bins.ordinary:
            return f"{self.name} any listed level"
        if left[0] >= self.bins.ordinary and len(rows) > self.bins.ordinary > 0:
            return f"{self.name} not {' or '.join(slot.label for slot in self.slots_of(left))}"
        return f"{self.name} {' or '.join(slot.label for slot in self.slots_of(rows))}"


@dataclass(frozen=True, kw_only=True)
class Grid(Bins):
    """Bins that are rectangles. They have no order, and no cuts, levels or rules but those of the sides.

    The ordinary ones, with a plain value on both sides, come first. The rest take a blank, a code or (other).
    """

    type: ColumnType = "category"
    sides: tuple[Side, Side]
    cells: tuple[tuple[int, ...], ...]
    """At [row of the first side][row of the second]: the printed row."""

    def __post_init__(self) -> None:
        first, second = self.sides
        if [len(line) for line in self.cells] != [len(second.bins)] * len(first.bins):
            raise ValueError("a cross lacks a cell for some pair of its sides' bins")
        if not np.array_equal(used := np.unique(self.table), np.arange(len(used))):
            raise ValueError("a cross has a cell that nobody can land in")
        if sum(len(down) * len(across) for down, across in self.rectangles) != self.table.size:
            raise ValueError("a cell of a cross is no rectangle")

    @classmethod
    def of(cls, sides: tuple[Side, Side], rectangles: Sequence[Rectangle]) -> "Grid":
        """From rectangles that tile it, which are put in the order of printing."""
        first, second = (side.bins for side in sides)
        table = np.full((len(first), len(second)), -1)

        def place(one: Rectangle) -> tuple[bool, int, int]:
            return max(one[0]) >= first.ordinary or max(one[1]) >= second.ordinary, min(one[0]), min(one[1])

        for cell, rectangle in enumerate(sorted(rectangles, key=place)):
            table[np.ix_(*rectangle)] = cell
        return cls(sides=sides, cells=tuple(map(tuple, table.tolist())))

    @cached_property
    def table(self) -> Integers:
        return np.array(self.cells)

    @cached_property
    def rectangles(self) -> tuple[Rectangle, ...]:
        """For each printed row."""
        places = (np.nonzero(self.table == cell) for cell in range(len(self)))
        return tuple((tuple(np.unique(down).tolist()), tuple(np.unique(across).tolist())) for down, across in places)

    def __len__(self) -> int:
        return int(self.table.max()) + 1

    @property
    def ordinary(self) -> int:
        first, second = (side.bins.ordinary for side in self.sides)
        return sum(down[-1] < first and across[-1] < second for down, across in self.rectangles)

    @property
    def missing_row(self) -> int:
        """Where both sides are blank."""
        return self.cells[-1][-1]

    def codes(self, columns: Mapping[str, Column], name: str) -> Integers:
        down, across = (side.bins.assign(columns[side.name]) for side in self.sides)
        return np.asarray(self.table.astype(np.min_scalar_type(len(self)))[down, across])

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(
            Slot(
                "cell",
                " & ".join(map(Side.label_of, self.sides, rectangle)),
                sides=tuple((side.name, side.slots_of(rows)) for side, rows in zip(self.sides, rectangle, strict=True)),
            )
            for rectangle in self.rectangles
        )
