"""Typed columns, and what makes two spellings one level."""

import re
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from scorecard.arrays import Integers
from scorecard.settings.fields import ColumnType

# A fixed list rather than str.strip's, because every export has to trim the same characters.
SPACES = " \t\r\n\u00a0\u3000"
_WHOLE_NUMBER_WITH_ZEROS = re.compile(r"(-?[0-9]+)\.0+")

RowIndex = Integers | slice


def level_text(text: str) -> str:
    """A level as it is printed: trimmed, with plain spaces, and `1` where a blank in the column made it `1.0`."""
    text = text.strip(SPACES).replace("\u00a0", " ")
    whole = _WHOLE_NUMBER_WITH_ZEROS.fullmatch(text)
    return whole[1] if whole else text


def level_key(text: str) -> str:
    """What all spellings of one level, or of one column name, have in common."""
    # str.lower picks between the two Greek sigmas by position; SQL engines do not.
    return level_text(text).lower().replace("ς", "σ")


@dataclass(frozen=True)
class Reading:
    """How a column's cells become values. The card keeps it, so scoring reads as building did."""

    type: ColumnType
    missing: tuple[str, ...] = ()
    """The tokens of `data.missing`."""
    decimal: Literal[".", ","] = "."
    """Settles a number with two readings, such as 1,200."""
    formatted: bool = False
    """Whether the numbers came as text with percent or currency signs, so that an export has to expect those."""
    percent: bool = False
    """Whether those were percent signs."""


@dataclass(frozen=True)
class NumberColumn:
    values: NDArray[Any]
    """float64 with NaN for blanks, or integers. May be a view of the caller's frame: never write to it."""

    def take(self, index: RowIndex) -> Self:
        return type(self)(self.values[index])

    def blanks(self) -> NDArray[np.bool_]:
        return np.isnan(self.values)  # type: ignore[no-any-return]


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
