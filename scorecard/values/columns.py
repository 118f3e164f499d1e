"""Typed columns, and how cells become their values."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from scorecard.arrays import Integers
from scorecard.values.codes import tags_of

ColumnType = Literal["number", "category"]
InputType = Literal["number", "category", "date"]
RowIndex = Integers | slice


@dataclass(frozen=True)
class Reading:
    """How a column's cells become values. The card keeps it, so scoring reads as building did."""

    type: InputType
    missing: tuple[str, ...] = ()
    """The tokens of `data.missing`."""
    decimal: Literal[".", ","] = "."
    """Settles a number with two readings, such as 1,200."""
    formatted: bool = False
    """Whether the numbers came as text with percent or currency signs, so that an export has to expect those."""
    percent: bool = False
    """Whether those were percent signs."""
    codes: tuple[str, ...] = ()
    """The special codes that are text, among numbers."""
    date_format: str | None = None
    """How dates were written, where not as ISO days, which are always read. Their value is the days since 1970."""
    first_year: int = 1969
    """The earliest that a year of two digits can mean: 1901 to 1969."""

    @property
    def holds_text(self) -> bool:
        """Whether an export has to expect text."""
        return self.type == "category" or self.formatted or bool(self.codes)


@dataclass(frozen=True)
class NumberColumn:
    values: NDArray[Any]
    """float64 with NaN for blanks, or integers. May be a view of the caller's frame: never write to it."""

    def take(self, index: RowIndex) -> Self:
        return type(self)(self.values[index])

    def blanks(self) -> NDArray[np.bool_]:
        """A text code is no blank."""
        blank: NDArray[np.bool_] = np.isnan(self.values)
        places = np.flatnonzero(blank)
        blank[places] = tags_of(self.values[places]) == 0
        return blank


@dataclass(frozen=True)
class TextColumn:
    codes: Integers
    """Positions in `levels`; -1 is blank."""
    levels: tuple[str, ...]
    """The commonest spelling of each level. No two have the same `level_key`."""

    def take(self, index: RowIndex) -> Self:
        return type(self)(self.codes[index], self.levels)

    __getitem__ = take

    def blanks(self) -> NDArray[np.bool_]:
        return self.codes < 0


Column = NumberColumn | TextColumn
