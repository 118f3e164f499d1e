"""Find the points table in a file: its sheet or separator, its headings, and which column is which."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from io import StringIO
from pathlib import Path

from openpyxl.utils import get_column_letter
from python_calamine import CalamineWorkbook

from scorecard.card.inputs import DEFINITIONS_SHEET
from scorecard.config.data import FileOptions
from scorecard.errors import DataError
from scorecard.io.files import opened
from scorecard.io.text.encoding import encoding_of
from scorecard.io.text.layout import one_character, records
from scorecard.io.text.streams import open_text
from scorecard.io.workbooks.survey import check_workbook_size
from scorecard.values.levels import level_key
from scorecard.values.wording import quoted_list

MOST_ROWS, MOST_TEXT_BYTES = 20_000, 20_000_000
# For each column, its headings from the surest to the least sure.
_HEADINGS = {
    "points": (r"points?|pts|punkte|puntos", r"scores?", r"(?!max|min|base|par ).*\b(points?|pts|score)\b.*", "weight"),
    "name": (
        r"(characteristic|variable|feature|predictor|factor|field|merkmal)s?( name)?",
        r"name|var|column|criteri(on|a)|parameter|question|item|input|driver|risk factor",
        r"attributes?( name)?",
    ),
    "bin": (
        r"(bin|band|range|bucket|interval|class|attribute|answer|condition)s?",
        r"(value|level|group|option|response)s?|categor(y|ies)|binning|ausprägung",
        r".*\b(bin|band|range|bucket|attribute|value|category|label)s?\b.*",
        "description|criteria",
    ),
    "from": (r"(from|min|minimum|low|lower)\b.*",),
    "to": (r"(to|max|maximum|high|upper)\b.*",),
}

Texts = list[list[str]]


@dataclass(frozen=True)
class FoundTable:
    source: str
    key: str
    """The sheet's name, or the separator."""
    rows: Texts
    top: int
    """The row of the headings."""
    columns: dict[str, int]
    """The position of each one that is recognised."""
    definitions: Texts | None
    """The hidden sheet of our own workbook."""

    @property
    def headings(self) -> list[str]:
        return [level_key(cell) for cell in self.rows[self.top]]

    def below(self) -> Iterator[tuple[int, list[str]]]:
        """The rows with their positions, without the headings where they are repeated."""
        points, top = self.columns["points"], self.top
        return ((n, row) for n, row in enumerate(self.rows) if n > top and row[points] != self.rows[top][points])


def cell_name(row: int, column: int) -> str:
    return f"{get_column_letter(column + 1)}{row + 1}"


def find_points_table(path: Path, options: FileOptions) -> FoundTable:
    with opened(path) as kind:
        if kind not in ("text", "a workbook"):
            raise DataError(f"{path.name} is {kind}. Save the points table as CSV or as a workbook.")
        grids = _text_grids(path, options) if kind == "text" else _workbook_grids(path, options)
    found = {key: header for key, grid in grids.items() if (header := _header(grid, options.header_row))}
    if not found:
        raise DataError(
            f"{path.name} has no points table that can be recognised. Head its columns Characteristic, Bin and Points."
        )
    key = max(found, key=lambda key: (key == "Points", len(found[key][1])))
    rivals = [other for other in found if len(found[other][1]) == len(found[key][1])]
    if kind != "text" and key != "Points" and len(rivals) > 1:
        raise DataError(f"{path.name} has points tables on the sheets {quoted_list(rivals)}. Name one with --sheet.")
    source = path.name if kind == "text" else f"{path.name}, sheet '{key}'"
    table = FoundTable(source, key, grids[key], *found[key], grids.get(DEFINITIONS_SHEET))
    if len(table.rows) > MOST_ROWS:
        raise DataError(f"{source} has over {MOST_ROWS:,} rows, which is the limit for a points table.")
    if table.headings.count(table.headings[table.columns["points"]]) > 1:
        raise DataError(f"{source} has more than one column of points. Put the tables one below the other.")
    return table


def _text_grids(path: Path, options: FileOptions) -> dict[str, Texts]:
    """By separator."""
    with open_text(path, options.encoding or encoding_of(path)) as text:
        content = text.read(MOST_TEXT_BYTES + 1)
    if len(content) > MOST_TEXT_BYTES:
        raise DataError(f"{path.name} is over the limit of 20 MB for a points table.")
    separators = [one_character(options.separator)] if options.separator else ",;\t|"
    return {one: _even([row.fields for row in records(StringIO(content), one)]) for one in separators}


def _workbook_grids(path: Path, options: FileOptions) -> dict[str, Texts]:
    check_workbook_size(path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        names = [name for name in workbook.sheet_names if level_key(name) == level_key(options.sheet or name)]
        if not names:
            raise DataError(f"{path.name} has no sheet '{options.sheet}', only {quoted_list(workbook.sheet_names)}.")
        names += [DEFINITIONS_SHEET] * (names == ["Points"] and DEFINITIONS_SHEET in workbook.sheet_names)
        sheets = [sheet for sheet in map(workbook.get_sheet_by_name, names) if sheet.start is not None]
        return {one.name: _even(one.to_python(skip_empty_area=False, nrows=MOST_ROWS + 1)) for one in sheets}


def _even(rows: Sequence[Sequence[object]]) -> Texts:
    def text(cell: object) -> str:
        if isinstance(cell, date | time | timedelta):
            return f"{cell:%Y-%m-%d}" if isinstance(cell, date) else "1900-01-01"
        return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()

    width = max(map(len, rows), default=0)
    return [[*map(text, row), *[""] * (width - len(row))] for row in rows[: MOST_ROWS + 1]]


def _header(grid: Texts, header_row: int | None) -> tuple[int, dict[str, int]] | None:
    """The row of the headings, and the position of each column that is recognised."""
    found = []
    for top in [header_row - 1][: header_row <= len(grid)] if header_row else range(min(len(grid), 200)):
        free = {n: level_key(cell).replace("_", " ") for n, cell in enumerate(grid[top]) if 0 < len(cell) < 40}
        columns = {}
        for role, patterns in _HEADINGS.items():
            fitting = (n for pattern in patterns for n, text in free.items() if re.fullmatch(pattern, text))
            if (position := next(fitting, None)) is not None:
                columns[role] = position
                del free[position]
        if "points" not in columns or len(columns) < 2:
            continue
        # A heading in other words is known by its place: the name, then the bin, then the points.
        before = [n for n in free if n < columns["points"]]
        if "name" not in columns and "bin" in columns and (left := [n for n in before if n < columns["bin"]]):
            columns["name"] = left[-1]
        elif not {"bin", "from"} & columns.keys() and (right := [n for n in before if n > columns.get("name", 0)]):
            columns["bin"] = right[0]
        if {"name", "bin"} & columns.keys():
            found.append((top, columns))
    return max(found, key=lambda one: min(len(one[1]), 3), default=None)
