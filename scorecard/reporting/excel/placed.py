"""Where tables of values and formulas lie on their sheets, so that a formula can name their cells by key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.reporting.document import TableBlock, TableColumn
from scorecard.reporting.excel.cells import ROW, Content, Live, Look
from scorecard.reporting.excel.sheet import Writer, in_column
from scorecard.reporting.sections.points import SHEET
from scorecard.values.wording import width


@dataclass(frozen=True)
class PlacedTable:
    columns: Sequence[TableColumn]
    header_row: int

    def cell(self, key: str, row: int) -> str:
        """`row` counts from 0, under the header."""
        letter = get_column_letter(1 + [column.key for column in self.columns].index(key))
        return f"${letter}${self.header_row + 1 + row}"

    def cells(self, key: str, rows: range) -> str:
        return f"{self.cell(key, rows[0])}:{self.cell(key, rows[-1])}"

    def write_header(self, writer: Writer) -> None:
        assert writer.row == self.header_row, "formulas would point at the wrong rows"
        writer.header(self.columns)

    def write_row(
        self, writer: Writer, values: Mapping[str, Content], looks: Mapping[str, Look] | None = None, look: Look = ROW
    ) -> None:
        """In a formula, `{key}` is that column's cell in this row. `looks` replaces the look of single cells."""
        own = {column.key: f"{get_column_letter(n)}{writer.row}" for n, column in enumerate(self.columns, start=1)}
        contents = (values.get(column.key) for column in self.columns)
        writer.line(
            [Live(value.formula.format_map(own)) if isinstance(value, Live) else value for value in contents],
            [(looks or {}).get(column.key) or in_column(look, column) for column in self.columns],
        )


def room_for(texts: Sequence[str], least: int, most: int) -> float:
    """The width of a column."""
    return min(max(least, *(width(text) + 4 for text in texts)), most)


def alarm(writer: Writer, cells: str, condition: str) -> None:
    """Turn cells red while a formula, written for the first of them, is true."""
    red = FormulaRule(  # type: ignore[no-untyped-call]
        formula=[condition], font=Font(bold=True, color="9C0006"), fill=PatternFill(bgColor="FFC7CE")
    )
    writer.sheet.conditional_formatting.add(cells.replace("$", ""), red)


@dataclass(frozen=True)
class PrintedPoints:
    letters: Mapping[str, str]
    """Of each column, by its key."""
    starts: Mapping[str, int]
    """The first row of each characteristic."""
    labels: Mapping[str, list[str]]
    """The bins of each characteristic, as printed."""
    bases: Sequence[str]
    """The cell with each segment's base points, if there are any."""

    @classmethod
    def among(cls, first_rows: Mapping[TableBlock, int], card: Scorecard) -> Self:
        table = next(table for table in first_rows if {"bin", "points"} <= {column.key for column in table.columns})
        letters = {column.key: get_column_letter(place) for place, column in enumerate(table.columns, start=1)}
        offsets = accumulate((len(c.rows) for c in card.characteristics), initial=len(card.base_rows))
        placed, labels = list(zip(card.characteristics, offsets, strict=False)), table.frame["bin"].tolist()
        return cls(
            # Without sampling weights, the count is printed only as the number of rows.
            {"count": letters["rows"], **letters},
            {c.name: first_rows[table] + offset for c, offset in placed},
            {c.name: labels[offset : offset + len(c.rows)] for c, offset in placed},
            [f"'{SHEET}'!${letters['points']}${first_rows[table] + n}" for n in range(len(card.base_rows))],
        )

    def cell(self, key: str, characteristic: Characteristic, row: int) -> str:
        return f"'{SHEET}'!${self.letters[key]}${self.starts[characteristic.name] + row}"

    def cells(self, key: str, characteristic: Characteristic, rows: range | None = None) -> str:
        """By default, all rows of the characteristic."""
        rows = range(len(characteristic.rows)) if rows is None else rows
        last = self.starts[characteristic.name] + rows[-1]
        return f"{self.cell(key, characteristic, rows[0])}:${self.letters[key]}${last}"
