"""A report as plain data. The page and the workbook both show one of these, so they cannot disagree."""

from collections.abc import Sequence
from dataclasses import dataclass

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
class Formula:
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


@dataclass(frozen=True, eq=False, kw_only=True)
class GridBlock(TableBlock):
    """A table whose values, after its column of labels, fall into shaded cells."""

    cells: Sequence[Sequence[int]]
    shades: Sequence[str]
    """The colour of each cell."""


@dataclass(frozen=True)
class Charts:
    """One chart across the page, or two side by side."""

    charts: Sequence[Chart]


Block = Paragraph | Note | Formula | Figures | TableBlock | Charts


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


@dataclass(frozen=True)
class Document:
    kind: str
    title: str
    card_hash: str
    sections: Sequence[Section]
    first_sheet: str | None = None


def rows_of(frame: pd.DataFrame, columns: Sequence[TableColumn]) -> list[tuple[Value, ...]]:
    """The cells as plain Python values."""
    return list(zip(*(frame[column.key].tolist() for column in columns), strict=True))
