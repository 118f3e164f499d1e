"""The decimal mark that a column is built with: whether 1,200 and 1.200 are about one or about a thousand."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow.compute as pc

from scorecard.arrays import Flags, Integers
from scorecard.errors import DataError
from scorecard.io.cells import Cells, Rows, first_row, matching
from scorecard.io.table import Table
from scorecard.io.written import WrittenNumbers
from scorecard.values.numbers import Mark, parse_number

USUAL_MARK: dict[str | None, Mark] = {";": ",", ",": "."}
_GLANCE = 200


@dataclass(frozen=True)
class NumberCells:
    """A column that is to be read as numbers, with what each of its texts is worth under either mark."""

    table: Table
    header: str
    rows: Rows
    cells: Cells
    written: WrittenNumbers
    counts: Integers
    """Of each text, in `rows`."""

    @classmethod
    def of(cls, table: Table, header: str, rows: Rows, blanks: tuple[str, ...], *, as_written: bool = False) -> Self:
        cells = table.cells_as_written(header) if as_written else table.cells(header)
        return cls(table, header, rows, cells, WrittenNumbers.parse(cells.texts, blanks), cells.text_counts(rows))

    def first_with(self, texts: Flags) -> int | None:
        return first_row(self.cells.spread(texts, False), self.rows) if texts.any() else None

    def refuse(self, texts: Flags, problem: str) -> None:
        if (position := self.first_with(texts)) is not None:
            raise self.table.error(self.header, position, problem)


def settle_mark(raw: NumberCells) -> Mark:
    """By the column itself where it can, and by the rest of its file where that is safe."""
    table, header, cells, written, counts = raw.table, raw.header, raw.cells, raw.written, raw.counts
    if mark := table.options.decimal:
        return mark
    if had_points(table, cells):
        return "."
    proven, ambiguous = written.proven_mark(counts), written.is_ambiguous & (counts > 0)
    if not ambiguous.any():
        # Only a text file has a habit worth remembering for the files that are scored later.
        return proven or ("," if table.separator and marks_elsewhere(table, header) == {","} else ".")
    if proven == ".":
        return proven
    elsewhere = marks_elsewhere(table, header)
    habit: set[Mark | None] = {*elsewhere} or {USUAL_MARK.get(table.separator)}
    texts = cells.texts.filter(ambiguous)
    if proven:
        # In a file of decimal points, one slip such as 1200,5 must not make 77,200 mean 77.2.
        if habit != {"."}:
            return proven
    elif written.currency[ambiguous].all() and matching(texts, ".*,.*").all():
        return "."
    elif (elsewhere == {","} and table.separator != ",") or matching(texts, r".*(\..*(€|EUR)|(€|EUR).*\.).*").all():
        return ","
    elif habit == {"."} and not matching(texts, ".*,.*").any():
        # Whoever writes three decimals uses the third, and would not pad 1.200 but leave 950 bare.
        padded = matching(texts, r".*\.[0-9]{2}0[^0-9]*")
        bare = (written.point == written.comma) & (written.point != 0) & (counts > 0)
        if not (padded.all() or (padded.any() and bare.any())):
            table.remarks[f"decimal mark of {header}"] = (
                f"In '{header}', the point in values such as {texts[0].as_py().strip()} is read as a decimal point. "
                'If it groups thousands, set data.decimal to ",".'
            )
            return "."
    position = raw.first_with(ambiguous) or 0
    raise two_readings(table, header, position, "the file does not settle which", "Set data.decimal to")


def two_readings(table: Table, header: str, position: int, doubt: str, way_out: str) -> DataError:
    point, comma, _ = parse_number(table.cells_as_written(header).shown(position))
    problem = f'could be {point:g} or {comma:g}, and {doubt}. {way_out} "." for {point:g}, or "," for {comma:g}.'
    return table.error(header, position, problem)


def had_points(table: Table, cells: Cells) -> bool:
    """Whether these are fractions that the reader of a text file has converted, which it does only on proof."""
    return bool(table.separator and cells.numbers is not None and (np.floor(cells.numbers) < cells.numbers).any())


def marks_elsewhere(table: Table, header: str) -> set[Mark]:
    """The marks that the table's other columns of numbers prove."""
    table.habits = table.habits or {name: _marks(table, table.cells(name)) for name in table.names}
    return {mark for name, marks in table.habits.items() if name != header for mark in marks}


def _marks(table: Table, cells: Cells) -> set[Mark]:
    if had_points(table, cells):
        return {"."}
    first = WrittenNumbers.parse(cells.texts[:_GLANCE], table.options.missing)
    if first.is_number.sum() <= first.is_other_text.sum():
        return set()
    # The proof is in a number's shape, and a million numbers have few shapes.
    marked = cells.texts.filter(pc.match_substring_regex(cells.texts, "[.,．，]"))
    shapes = pc.replace_substring_regex(marked, "[2-9]", "1").unique()
    return WrittenNumbers.parse(shapes, ()).proven_marks(np.ones(len(shapes), np.int64))
