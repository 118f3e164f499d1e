"""Where the points table is in the workbook, so that formulas can read its own cells."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

from openpyxl.utils import get_column_letter

from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.reporting.document import TableBlock
from scorecard.reporting.sections.points import SHEET


@dataclass(frozen=True)
class PrintedPoints:
    letters: Mapping[str, str]
    """Of each column, by its key."""
    starts: Mapping[str, int]
    """The first row of each characteristic."""
    labels: Mapping[str, list[str]]
    """The bins of each characteristic, as printed."""

    @classmethod
    def among(cls, first_rows: Mapping[TableBlock, int], card: Scorecard) -> Self:
        table = next(table for table in first_rows if {"bin", "points"} <= {column.key for column in table.columns})
        letters = {column.key: get_column_letter(place) for place, column in enumerate(table.columns, start=1)}
        offsets = accumulate((len(c.rows) for c in card.characteristics), initial=0)
        placed, labels = list(zip(card.characteristics, offsets, strict=False)), table.frame["bin"].tolist()
        return cls(
            # Without sampling weights, the count is printed only as the number of rows.
            {"count": letters["rows"], **letters},
            {c.name: first_rows[table] + offset for c, offset in placed},
            {c.name: labels[offset : offset + len(c.rows)] for c, offset in placed},
        )

    def cell(self, key: str, characteristic: Characteristic, row: int) -> str:
        return f"'{SHEET}'!${self.letters[key]}${self.starts[characteristic.name] + row}"

    def cells(self, key: str, characteristic: Characteristic, rows: range | None = None) -> str:
        """By default, all rows of the characteristic."""
        rows = range(len(characteristic.rows)) if rows is None else rows
        last = self.starts[characteristic.name] + rows[-1]
        return f"{self.cell(key, characteristic, rows[0])}:${self.letters[key]}${last}"
