"""One column as it was stored, before it has a type. Every format is brought to this form."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scorecard.arrays import Flags, Integers
from scorecard.values.cell import number_as_level
from scorecard.values.levels import SPACES

# Which rows are in the population: a mask, or how many rows each stands for. None means all, once each.
Rows = NDArray[Any] | None


def text_array(texts: Iterable[str | None]) -> pa.Array:
    return pa.array(texts, pa.large_string())


@dataclass(frozen=True)
class Cells:
    """A row holds a stored number, or a text, or neither. At least one of the two arrays is set."""

    numbers: NDArray[Any] | None = None
    """float64 with NaN where the row holds no number, or integers. May be a view of the caller's frame."""
    codes: Integers | None = None
    """Positions in `texts`; -1 where the row holds no text."""
    texts: pa.Array = field(default_factory=lambda: text_array([]))
    order: tuple[str, ...] = ()
    """The levels of an ordered category."""

    def __len__(self) -> int:
        return len(self.stored)

    @property
    def stored(self) -> NDArray[Any]:
        """The codes, or where there are none the numbers."""
        stored = self.numbers if self.codes is None else self.codes
        assert stored is not None
        return stored

    def spread(self, per_text: NDArray[Any], elsewhere: object) -> NDArray[Any]:
        """Give each row the entry of its text."""
        lookup = np.append(per_text, np.array([elsewhere], per_text.dtype))
        return np.repeat(lookup[-1:], len(self)) if self.codes is None else lookup[self.codes]

    def text_counts(self, rows: NDArray[Any] | None = None) -> Integers:
        """How often each text occurs. `rows` is a mask, or says how many rows each one stands for."""
        if self.codes is None:
            return np.zeros(0, np.int64)
        counts = np.bincount(np.add(self.codes, 1, dtype=np.intp), rows, len(self.texts) + 1)
        return counts[1:].astype(np.int64)

    def blanks(self) -> Flags:
        blank: Flags = self.spread(flags(pc.equal(trimmed(self.texts), "")), True)
        return blank if self.numbers is None else blank & np.isnan(self.numbers)

    def as_text(self) -> "Cells":
        """The same cells with each stored number spelled out."""
        if self.numbers is None:
            return self
        codes, distinct = pd.factorize(self.numbers)
        texts = pa.concat_arrays([self.texts, text_array([number_as_level(n) for n in distinct.tolist()])])
        codes = np.where(codes >= 0, codes + len(self.texts), -1 if self.codes is None else self.codes)
        return Cells(None, narrow(codes, len(texts)), texts, self.order)

    def row_texts(self) -> pa.Array:
        """Null where a row holds none."""
        codes = np.full(len(self), -1) if self.codes is None else self.codes
        return self.texts.take(pa.array(codes, mask=codes < 0))

    def shown(self, position: int) -> str:
        """One cell, for a message."""
        if self.codes is not None and self.codes[position] >= 0:
            return str(self.texts[int(self.codes[position])].as_py()).strip(SPACES)
        if self.numbers is None or np.isnan(self.numbers[position]):
            return ""
        return number_as_level(self.numbers[position].item())


def among(values: NDArray[Any], rows: Rows) -> NDArray[Any]:
    return values if rows is None else values[rows > 0]


def first_row(found: NDArray[np.bool_], rows: Rows) -> int | None:
    if rows is not None:
        found = found & (rows > 0)
    return int(found.argmax()) if found.any() else None


def flags(array: pa.Array) -> Flags:
    return np.array(array.to_numpy(zero_copy_only=False), dtype=bool)


def matching(texts: pa.Array, pattern: str) -> Flags:
    """Which texts match the pattern from end to end."""
    if not len(texts):
        return np.zeros(0, bool)  # Arrow compiles the pattern on every call, which can take a millisecond.
    return flags(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def trimmed(texts: pa.Array) -> pa.Array:
    return pc.utf8_trim(texts, SPACES)


def narrow(codes: Integers, distinct: int) -> Integers:
    return codes.astype(np.min_scalar_type(-distinct - 1), copy=False)


def require_memory(size: int) -> None:
    """Raises MemoryError unless this many bytes can be had, where Arrow or calamine might end the process."""
    np.empty(size, np.uint8)  # Never touched, so asking costs nothing.
