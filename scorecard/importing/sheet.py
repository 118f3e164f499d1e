"""Find the points table in a file, and give its rows with the cells that they came from."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import pairwise
from math import isfinite
from pathlib import Path
from typing import Any

from openpyxl.utils import get_column_letter
from pydantic import TypeAdapter
from python_calamine import CalamineWorkbook

from scorecard.card.inputs import DEFINITIONS_SHEET
from scorecard.config.data import FileOptions
from scorecard.errors import DataError
from scorecard.importing.labels import number_in, span_of
from scorecard.io.files import opened
from scorecard.io.text.encoding import likeliest_encoding
from scorecard.io.text.layout import one_character, records
from scorecard.io.workbooks.survey import check_workbook_size
from scorecard.values.codes import Code
from scorecard.values.columns import Reading
from scorecard.values.levels import level_key
from scorecard.values.numbers import Mark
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
_BASE = re.compile(
    r"\(?((base|basic|starting|start|initial)[ _-]?(points?|score|value)?|constant|intercept|offset)\)?:?"
)
_SUMMARY = re.compile(r"(sub|grand )?total\b.*|(max|min)(imum|\.)?( possible)?( score| points)?:?|cut[ -]?off\b.*")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(rf"\d\d?[- ]{_MONTH}(-\d+)?|{_MONTH}-\d+|\d{{4}}-\d\d-\d\d( .*)?|\d\d?([/.])\d\d?\5\d{{4}}")
# What this program's own workbook says around its table.
_CAP = re.compile(r"A total under (\S+) counts as \S+, and one over (\S+) as ")
_BLANKS = "These values count as blank: "
_NEEDS_DEFINING = {
    "First work out these values": "its derived values",
    "Find the applicant’s segment": "its segments",
    "either side of “&”": "its cross",
}

_READING = TypeAdapter(Reading)

Grid = list[list[str]]


@dataclass(frozen=True)
class Entry:
    """One row of the table."""

    name: str
    label: str
    points: Decimal
    cell: str
    points_cell: str
    kind: str = ""
    values: tuple[str, ...] = ()
    segment: str = ""
    sides: dict[str, Any] = field(default_factory=dict, compare=False)
    """Of a cell of a cross. These four are stated by our own tables."""


@dataclass(frozen=True)
class StatedInput:
    name: str
    reading: Reading
    special: tuple[Code, ...]


@dataclass
class Sheet:
    source: str
    mark: Mark = "."
    own: bool = False
    """Whether this program wrote it, so that its labels need no interpreting."""
    entries: list[Entry] = field(default_factory=list)
    bases: dict[str, Entry] = field(default_factory=dict)
    """By segment, which is "" where there are none."""
    cap: tuple[float, float] | None = None
    rises_with_risk: bool = False
    missing: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    """By `level_key`, where a name is printed as "label (column)"."""
    notes: list[str] = field(default_factory=list)
    inputs: dict[str, StatedInput] = field(default_factory=dict)
    """By `level_key`."""
    formulas: dict[str, str] = field(default_factory=dict)
    rules: dict[str, str] = field(default_factory=dict)
    """By segment, in order. The last is empty."""

    @property
    def defines_more(self) -> bool:
        """Than one table of bins over columns."""
        return bool(self.formulas or self.rules) or any(entry.kind == "cell" for entry in self.entries)

    def undefined(self, cell: str, what: str) -> DataError:
        way_out = "Import the file whole, as the build wrote it, or use the card's scorecard.json."
        return self.error(cell, f"the table does not define {what}. {way_out}")

    def error(self, cell: str, problem: str) -> DataError:
        return DataError(f"{self.source}, cell {cell}: {problem}")


def read_sheet(path: Path, options: FileOptions) -> Sheet:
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
    grid, (top, columns) = grids[key], found[key]
    sheet = Sheet(path.name if kind == "text" else f"{path.name}, sheet '{key}'")
    if len(grid) > MOST_ROWS:
        raise DataError(f"{sheet.source} has over {MOST_ROWS:,} rows, which is the limit for a points table.")
    headings = [level_key(cell) for cell in grid[top]]
    if headings.count(headings[columns["points"]]) > 1:
        raise DataError(f"{sheet.source} has more than one column of points. Put the tables one below the other.")
    sheet.mark = options.decimal or _mark(sheet, grid, top, columns, semicolons=key == ";")
    sheet.own = "card_hash" in headings or ({"woe", "note"} <= {*headings} and key == "Points")
    if sheet.own:
        _read_around(sheet, grid, top, defined=DEFINITIONS_SHEET in grids)
    _read_rows(sheet, grid, top, columns, grids.get(DEFINITIONS_SHEET, []) if sheet.own else [])
    if not sheet.entries:
        raise DataError(f"{sheet.source} has headings, but no rows of points under them.")
    return sheet


def _text_grids(path: Path, options: FileOptions) -> dict[str, Grid]:
    """By separator."""
    if path.stat().st_size > MOST_TEXT_BYTES:
        raise DataError(f"{path.name} is over the limit of 20 MB for a points table.")
    content = path.read_bytes()
    text = content.decode(options.encoding or likeliest_encoding(content) or "utf-8").removeprefix("\ufeff")
    separators = [one_character(options.separator)] if options.separator else ",;\t|"
    return {one: _even([row.fields for row in records(text.splitlines(True), one)]) for one in separators}


def _workbook_grids(path: Path, options: FileOptions) -> dict[str, Grid]:
    check_workbook_size(path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        names = [name for name in workbook.sheet_names if level_key(name) == level_key(options.sheet or name)]
        if not names:
            raise DataError(f"{path.name} has no sheet '{options.sheet}', only {quoted_list(workbook.sheet_names)}.")
        names += [DEFINITIONS_SHEET] * (names == ["Points"] and DEFINITIONS_SHEET in workbook.sheet_names)
        sheets = [sheet for sheet in map(workbook.get_sheet_by_name, names) if sheet.start is not None]
        return {one.name: _even(one.to_python(skip_empty_area=False, nrows=MOST_ROWS + 1)) for one in sheets}


def _even(rows: Sequence[Sequence[object]]) -> Grid:
    def text(cell: object) -> str:
        if isinstance(cell, date | time | timedelta):
            return f"{cell:%Y-%m-%d}" if isinstance(cell, date) else "1900-01-01"
        return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()

    width = max(map(len, rows), default=0)
    return [[*map(text, row), *[""] * (width - len(row))] for row in rows[: MOST_ROWS + 1]]


def _header(grid: Grid, header_row: int | None) -> tuple[int, dict[str, int]] | None:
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


def _mark(sheet: Sheet, grid: Grid, top: int, columns: dict[str, int], *, semicolons: bool) -> Mark:
    roles = [role for role in columns if role == "points" or (semicolons and role != "name")]
    cells = [(_cell(n, columns[role]), row[columns[role]]) for n, row in enumerate(grid) if n > top for role in roles]
    commas = any(re.search(r"\d,\d\d?(?![\d.,])", text) and span_of(text, ",") for _, text in cells)
    if commas and not any(re.search(r"\d\.\d\d?(?!\d)|^[\[(][^;]*,[^;]*$", text) for _, text in cells):
        return ","
    for cell, text in cells if semicolons else ():
        if re.search(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?!\d)", text):
            raise sheet.error(cell, f"the point in '{text}' may mark decimals or thousands. Name the --decimal mark.")
    return "."


def _cell(row: int, column: int) -> str:
    return f"{get_column_letter(column + 1)}{row + 1}"


def _read_around(sheet: Sheet, grid: Grid, top: int, *, defined: bool) -> None:
    """What our own files state besides the points."""
    for n, row in enumerate(grid):
        for column, text in enumerate(row[:2]):
            if cap := _CAP.search(text):
                sheet.cap = number_in(cap[1], "."), number_in(cap[2], ".")
            if text.startswith(_BLANKS):
                sheet.missing = tuple(re.findall("“(.*?)”", text))
            for sign, what in _NEEDS_DEFINING.items():
                if sign in text and not defined:
                    raise sheet.undefined(_cell(n, column), what)
    listing: dict[str, str] = {}
    for name, text, *_ in grid[:top]:
        if (name, text) in (("Derived", "Formula"), ("Segment", "Rule")):
            listing = sheet.formulas if name == "Derived" else sheet.rules
        elif name and text:
            listing[name] = "" if text == "everyone else" else text
    sheet.rises_with_risk = _points_fall_with_woe(grid, top, sheet.mark)
    first = dict(zip(grid[top], grid[min(top + 1, len(grid) - 1)], strict=True))
    ends = number_in(first.get("score_min", ""), sheet.mark), number_in(first.get("score_max", ""), sheet.mark)
    sheet.cap = ends if all(map(isfinite, ends)) else sheet.cap


def _points_fall_with_woe(grid: Grid, top: int, mark: Mark) -> bool:
    """A higher WoE is safer, so neighbouring rows tell which way our own points run."""
    headings = [level_key(cell) for cell in grid[top]]
    if not {"characteristic", "points", "woe"} <= {*headings}:
        return False
    name, points, woe = map(headings.index, ("characteristic", "points", "woe"))
    rows = [(row[name], number_in(row[points], mark), number_in(row[woe], mark)) for row in grid[top + 1 :]]
    steps = ((b[1] - a[1]) * (b[2] - a[2]) for a, b in pairwise(rows) if a[0] == b[0])
    return sum(filter(isfinite, steps)) < 0


def _read_rows(sheet: Sheet, grid: Grid, top: int, columns: dict[str, int], definitions: Grid) -> None:
    headings, name = [level_key(cell) for cell in grid[top]], ""
    label_column = next(columns[role] for role in ("bin", "from", "to", "name") if role in columns)
    one_column = columns.get("name", label_column) == label_column
    segments, hidden = set(), [dict(zip(definitions[0], row, strict=True)) for row in definitions[1:]]
    by_name = {one.get("printed_name"): one | {"kind": "", "values": ""} for one in hidden}
    by_bin = {(one.get("printed_name"), one.get("printed_bin")): one for one in hidden}
    crosses = {one.get("printed_name") for one in hidden if one.get("kind") == "cell"}
    for n, row in _below(grid, top, columns["points"]):
        stated = dict(zip(headings, row, strict=True))
        own_name, points = "" if one_column else row[columns["name"]], row[columns["points"]]
        label = row[label_column] if one_column or "bin" in columns else ""
        if sheet.own and "card_hash" not in stated and (labelled := re.fullmatch(r".+ \((.+)\)", own_name)):
            sheet.columns[level_key(own_name)] = labelled[1]
        label = label or _from_ends(row, headings, columns)
        cell, points_cell = _cell(n, label_column), _cell(n, columns["points"])
        if own_name in by_name:
            if own_name in crosses and (own_name, label) not in by_bin:
                raise sheet.undefined(cell, f"the cell '{label}'")
            stated |= by_bin.get((own_name, label), by_name[own_name])
            sheet.columns[level_key(own_name)] = stated["characteristic"]
        segments |= {stated.get("segment", "")} - {""}
        if len(segments) > 1 and not sheet.own:
            raise sheet.error(cell, "a second segment starts here. Import each segment's table by itself.")
        if not points and (not label or (one_column and not span_of(label, sheet.mark))):
            name = own_name or label or name  # A name on a row of its own, or a remark that no bin follows.
            continue
        if _DATE.fullmatch(label.lower()) and not sheet.own:
            raise sheet.error(
                cell, f"'{label}' is a date. Excel turns a range such as 1-5 into one: type it again as '1 to 5'."
            )
        title = level_key(own_name or label)
        if _SUMMARY.fullmatch(title) and not (own_name and label):
            sheet.notes.append(f"Row {n + 1}, '{own_name or label}', is no bin and was passed over.")
            continue
        if not isfinite(value := number_in(re.sub(r" ?(points?|pts)$", "", points), sheet.mark)) or "%" in points:
            problem = f"'{points}' is no number of points." if points else f"'{label}' has no points."
            raise sheet.error(points_cell, f"{problem} Type them in, with 0 for none.")
        entry = Entry(own_name or name, label, Decimal(repr(value)), cell, points_cell, stated.get("kind", ""))
        entry = _as_stated(sheet, entry, stated) if sheet.own else entry
        # Among levels, Basic or Base is one of them.
        is_level = not own_name and name and not one_column and title in ("base", "basic", "start", "initial")
        if entry.kind == "base" or (_BASE.fullmatch(title) and not is_level and not span_of(label, sheet.mark)):
            if (first := sheet.bases.setdefault(entry.segment, entry)) is not entry:
                raise sheet.error(cell, f"the base points are also in {first.points_cell}. Keep one row of them.")
        elif not label or not entry.name:
            raise sheet.error(cell, f"the {points} points on this row have no {'characteristic' if label else 'bin'}.")
        else:
            name = entry.name
            sheet.entries.append(entry)
    for n, row in enumerate(grid[:top]):
        _base_above(sheet, n, row)


def _base_above(sheet: Sheet, n: int, row: list[str]) -> None:
    """Above the table, "Base score 600" may be points to add, or only the anchor of the scale."""
    words = re.sub(r"[:=]", " ", " ".join(row).lower()).split()
    if (
        not (sheet.bases or sheet.own)
        and words
        and _BASE.fullmatch(" ".join(words[:-1]))
        and isfinite(number_in(words[-1], "."))
    ):
        raise sheet.error(
            _cell(n, next(column for column, text in enumerate(row) if text)),
            f"'{' '.join(words)}' stands above the table. Make it a row of the table if every applicant earns these "
            "points, and otherwise delete it.",
        )


def _below(grid: Grid, top: int, points: int) -> Iterator[tuple[int, list[str]]]:
    """Without the headings where they are repeated."""
    return ((n, row) for n, row in enumerate(grid) if n > top and row[points] != grid[top][points])


def _as_stated(sheet: Sheet, entry: Entry, stated: dict[str, str]) -> Entry:
    """With what the other columns of our own table say. What concerns the whole card goes to the sheet."""
    try:
        found = json.loads(stated.get("values") or "[]")
    except ValueError:
        raise sheet.error(entry.cell, f"its values, {stated['values']}, are not a JSON list.") from None
    try:
        for name, own in json.loads(stated.get("inputs") or "{}").items():
            special = TypeAdapter(tuple[Code, ...]).validate_python(own.pop("special", ()))
            sheet.inputs[level_key(name)] = StatedInput(name, _READING.validate_python(own), special)
    except (ValueError, AttributeError, TypeError):
        raise sheet.undefined(entry.cell, "its inputs in a way that can be read") from None
    entry = replace(entry, segment=stated.get("segment", ""))
    if entry.segment and "card_hash" in stated:
        if "segment_rule" not in stated:
            raise sheet.undefined(entry.cell, "its segments")
        _agree(sheet, entry, sheet.rules, entry.segment, stated["segment_rule"])
    formula = stated.get("formula", "")
    if entry.kind == "cell" and isinstance(found, dict):
        for side in reversed(found):
            if (start := f". {formula}".rfind(f". {side} = ")) >= 0:
                _agree(sheet, entry, sheet.formulas, side, formula[start + len(side) + 3 :])
                formula = formula[: max(start - 2, 0)]
        return replace(entry, sides=found)
    if formula:
        _agree(sheet, entry, sheet.formulas, entry.name, formula)
    return replace(entry, values=tuple(map(str, found if isinstance(found, list) else [found])))


def _agree(sheet: Sheet, entry: Entry, known: dict[str, str], name: str, text: str) -> None:
    # A lone quote is there to keep a spreadsheet from running what starts with a sign.
    text = text.removeprefix("'") if text.count("'") % 2 else text
    if known.setdefault(name, text) != text:
        raise sheet.error(entry.cell, f"{name} is '{text}' here, but '{known[name]}' above. Make them agree.")


def _from_ends(row: list[str], headings: list[str], columns: dict[str, int]) -> str:
    """The label of a range whose ends have a column each. An end is included unless its heading says otherwise."""
    ends = []
    for role, sign in (("from", ">"), ("to", "<")):
        if role in columns and (text := row[columns[role]]):
            if not span_of(text, ".") and not span_of(text, ","):
                if re.fullmatch(r"[-+]?(inf|∞)?|low|high", text.lower()):
                    continue
                return text
            excluded = re.search(r"excl|[<>](?!=)", headings[columns[role]])
            ends.append(text if text[0] in "<>≤≥" else f"{sign}{'' if excluded else '='} {text}")
    return " and ".join(ends)
