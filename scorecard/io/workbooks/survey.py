"""What calamine does not tell of a workbook's sheets: how far they reach, and which formulas have no value.

calamine holds a sheet as a full rectangle, however few cells are filled, and ends the process where that
does not fit in memory. So a file of a few kilobytes has to be measured, and perhaps refused, first.
expat is called directly, since a tree of every cell takes half as long again.
"""

import posixpath
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from string import digits
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from scorecard.errors import DataError
from scorecard.io.cells import require_memory

_MOST_REPEATS = 16_384  # The columns of a sheet.
_ODS_VALUES = {f"office:{kind}value" for kind in ("", "string-", "date-", "time-", "boolean-")}
MAX_UNPACKED_BYTES = 2 * 10**9
MAX_SHEET_CELLS = 50_000_000

_BYTES_PER_CELL = 64


@dataclass
class Survey:
    rows: int = 0
    columns: int = 0
    """Up to the last that is filled. The range that a sheet declares takes in every cell that was ever formatted."""
    unsaved: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """For each column, the rows of its formulas with no saved value. Both count from 0."""

    def reach(self, row: int, column: int) -> None:
        self.rows, self.columns = max(self.rows, row), max(self.columns, column)


def _survey_sheets(archive: zipfile.ZipFile) -> dict[str, Survey]:
    parts = set(archive.namelist())
    if "content.xml" in parts:
        with archive.open("content.xml") as part:
            return _open_document(part)
    if "xl/workbook.xml" not in parts:
        return {}
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{name}")) for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
    stale = any(one.get("fullCalcOnLoad") in ("1", "true") for one in book.iterfind("{*}calcPr"))
    surveys = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if (name := posixpath.normpath(targets.get(link, "")).lstrip("/")) in parts:
            with archive.open(name) as part:
                surveys[sheet.get("name", "")] = _excel_sheet(part, stale)
    return surveys


@cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _excel_sheet(part: IO[bytes], stale: bool) -> Survey:
    """`stale` where the workbook asks to be recalculated on opening."""
    parser, survey, zeros = expat.ParserCreate(), Survey(), defaultdict[int, list[int]](list)
    row = column = 0
    cell: dict[str, str] = {}
    formula: list[str] | None = None  # What is saved for the current cell, if that is a formula.
    calculated = False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, cell, formula
        if ":" in tag:
            tag = tag.partition(":")[2]
        if tag == "c":
            cell, column = attributes, column + 1
            if place := cell.get("r"):
                letters = place.rstrip(digits)
                row, column = int(place[len(letters) :]), _column_number(letters)
        elif tag in {"v", "is"}:
            if row > survey.rows or column > survey.columns:
                survey.reach(row, column)
            if formula is not None:
                parser.CharacterDataHandler = formula.append
                if cell.get("t") in ("str", "inlineStr"):
                    formula.append("")  # Empty text is a result too.
        elif tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif tag == "f":
            formula, parser.EndElementHandler = [], end_formula

    def end_formula(tag: str) -> None:
        nonlocal formula, calculated
        if tag.rpartition(":")[2] == "c":
            if formula and not (stale and formula == ["0"]):
                calculated = True
            else:
                (zeros if formula else survey.unsaved)[column - 1].append(row - 1)
            formula = parser.EndElementHandler = parser.CharacterDataHandler = None

    parser.StartElementHandler = start
    parser.ParseFile(part)
    # XlsxWriter saves 0 for every formula, and leaves the calculation to whoever opens the file.
    return survey if calculated else replace(survey, unsaved=zeros | survey.unsaved)


def _open_document(part: IO[bytes]) -> dict[str, Survey]:
    """This format writes equal rows and cells once, with a number of repeats."""
    parser, surveys, survey = expat.ParserCreate(), dict[str, Survey](), Survey()
    rows = columns = without_value = range(0)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal survey, rows, columns, without_value
        if tag == "table:table":
            survey, rows = surveys.setdefault(attributes.get("table:name", ""), Survey()), range(0)
        elif tag == "table:table-row":
            rows, columns = _next(rows, attributes.get("table:number-rows-repeated")), range(0)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            columns = _next(columns, attributes.get("table:number-columns-repeated"))
            if "office:value-type" in attributes:
                survey.reach(rows.stop, columns.stop)
            unsaved = "table:formula" in attributes and _ODS_VALUES.isdisjoint(attributes)
            without_value = columns[:_MOST_REPEATS] if unsaved else range(0)
            for column in without_value:
                survey.unsaved[column].append(rows.start)
        elif tag == "text:p":
            # A formula whose result is empty text has a paragraph, and no value.
            for column in without_value:
                survey.unsaved[column].pop()
            without_value = range(0)

    parser.StartElementHandler = start
    parser.ParseFile(part)
    return surveys


def _next(before: range, repeats: str | None) -> range:
    return range(before.stop, before.stop + int(repeats or 1))


def check_workbook_size(path: Path) -> dict[str, Survey]:
    """Gives what measuring found on each sheet. An xls file is small by its format, and is not measured."""
    _check_bytes(path, path.stat().st_size)
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        _check_bytes(path, sum(member.file_size for member in archive.infolist()))
        surveys = _survey_sheets(archive)
    extents = [(sheet.rows, sheet.columns) for sheet in surveys.values()]
    for rows, columns in extents:
        if rows * columns > MAX_SHEET_CELLS:
            raise DataError(
                f"A sheet of {path.name} reaches row {rows:,} and column {columns:,}, and the limit is "
                f"{MAX_SHEET_CELLS:,} cells. Delete any stray cell far from the data, or save it as CSV or Parquet."
            )
    require_memory(_BYTES_PER_CELL * sum(rows * columns for rows, columns in extents))
    return surveys


def _check_bytes(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"{path.name} unpacks to {size / 1e9:.1f} GB, and the limit for a workbook is "
            f"{MAX_UNPACKED_BYTES / 1e9:g} GB. Save the data as CSV or Parquet."
        )
