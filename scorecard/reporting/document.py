"""A report as plain data. The page and the workbook both show one of these, so they cannot disagree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Self

import pandas as pd

from scorecard.reporting.charts import Chart
from scorecard.reporting.formats import TEXT, Format, Value


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""
    """A few words in bold before the text."""


@dataclass(frozen=True)
class Note:
    """Small print: what a column or a mark means."""

    text: str = ""
    on_page: str = ""
    """What the page adds about a table that it abridges."""


@dataclass(frozen=True)
class Equation:
    text: str


@dataclass(frozen=True)
class Figure:
    label: str
    value: Value
    format: Format = TEXT
    remark: str = ""


@dataclass(frozen=True)
class Figures:
    figures: Sequence[Figure]
    headline: bool = False
    """Large and side by side on the page, rather than one to a line."""


@dataclass(frozen=True)
class TableColumn:
    key: str
    heading: str
    format: Format = TEXT
    strong: bool = False
    on_page: bool = True
    """False for a column that only the workbook has room for."""


@dataclass(frozen=True, eq=False)
class TableBlock:
    frame: pd.DataFrame
    columns: Sequence[TableColumn]
    grouped: bool = False
    """Whether the first column gathers the rows into groups. The page prints it as a heading over each."""
    abridged: pd.DataFrame | None = None
    """What the page shows of a table that is too long to print."""
    style: str = ""
    """A class in the page's style sheet."""

    def on_page(self) -> tuple[list[TableColumn], list[tuple[str | None, list[list[str]]]]]:
        """The columns, and the title and the lines of each group. A table without groups is one with no title."""
        columns = [column for column in self.columns if column.on_page]
        rows = rows_of(self.frame if self.abridged is None else self.abridged, columns)
        lines = [[column.format(value) for column, value in zip(columns, row, strict=True)] for row in rows]
        if not self.grouped:
            return columns, [(None, lines)]
        return columns[1:], [(title, [line[1:] for line in group]) for title, group in groupby(lines, itemgetter(0))]


@dataclass(frozen=True)
class Piece:
    """What a cell of a grid takes of one line."""

    cell: int
    text: str
    width: int
    height: int
    """In lines; 0 where it only goes on from the line above."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GridBlock(TableBlock):
    """A table whose values, after its column of labels, fall into shaded cells."""

    cells: Sequence[Sequence[int]]
    shades: Sequence[str]
    """The colour of each cell."""

    def lines(self) -> Iterator[tuple[str, list[Piece]]]:
        """The label and the pieces of each."""
        runs = [[(cell, list(run)) for cell, run in groupby(range(len(line)), line.__getitem__)] for line in self.cells]
        for row, (label, *values) in enumerate(rows_of(self.frame, self.columns)):
            pieces = []
            for cell, places in runs[row]:
                is_there = [(cell, places) in line for line in runs]
                height = 0 if row and is_there[row - 1] else [*is_there, False].index(False, row) - row
                pieces.append(Piece(cell, self.columns[places[0] + 1].format(values[places[0]]), len(places), height))
            yield str(label), pieces


@dataclass(frozen=True)
class Charts:
    """One chart across the page, or two side by side."""

    charts: Sequence[Chart]


Block = Paragraph | Note | Equation | Figures | TableBlock | Charts


@dataclass(frozen=True)
class Topic:
    """A subheading on the page, and a sheet of the workbook."""

    title: str
    """Empty for the opening of a section."""
    sheet: str
    """Topics that name the same sheet share it."""
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Section:
    title: str
    topics: Sequence[Topic]
    new_page: bool = False

    @classmethod
    def of(cls, title: str, blocks: Sequence[Block]) -> Self:
        """With no subheadings, on a sheet of its own name."""
        return cls(title, [Topic("", title, blocks)])


@dataclass(frozen=True)
class Document:
    kind: str
    title: str
    card_hash: str
    sections: Sequence[Section]
    first_sheet: str | None = None

    @property
    def charts(self) -> list[Sequence[Chart]]:
        """Those of each block."""
        blocks = (block for section in self.sections for topic in section.topics for block in topic.blocks)
        return [block.charts for block in blocks if isinstance(block, Charts)]


def rows_of(frame: pd.DataFrame, columns: Sequence[TableColumn]) -> list[tuple[Value, ...]]:
    """The cells as plain Python values."""
    return list(zip(*(frame[column.key].tolist() for column in columns), strict=True))
