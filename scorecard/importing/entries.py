"""Read the rows of a points table: bins, base points, and what is neither."""

import re
from decimal import Decimal
from math import isfinite
from pathlib import Path
from unicodedata import normalize

from scorecard.config.data import FileOptions
from scorecard.errors import DataError
from scorecard.importing import own_tables
from scorecard.importing.finding import FoundTable, cell_name, find_points_table
from scorecard.importing.labels import number_in, span_of
from scorecard.importing.sheet import Entry, Sheet
from scorecard.values.levels import level_key
from scorecard.values.numbers import Mark

_BASE = re.compile(
    r"\(?((base|basic|starting|start|initial)[ _-]?(points?|score|value)?|constant|intercept|offset)\)?:?"
)
_SUMMARY = re.compile(r"(sub|grand )?total\b.*|(max|min)(imum|\.)?( possible)?( score| points)?:?|cut[ -]?off\b.*")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(rf"\d\d?[- ]{_MONTH}(-\d+)?|{_MONTH}-\d+|\d{{4}}-\d\d-\d\d( .*)?|\d\d?([/.])\d\d?\5\d{{4}}")


def read_sheet(path: Path, options: FileOptions) -> Sheet:
    table = find_points_table(path, options)
    own = "card_hash" in table.headings or ({"woe", "note"} <= {*table.headings} and table.key == "Points")
    sheet = Sheet(table.source, own=own)
    sheet.mark = options.decimal or _mark(sheet, table)
    if own:
        own_tables.read_around(sheet, table)
    _read_rows(sheet, table)
    for n, row in enumerate(table.rows[: table.top] if not (sheet.bases or own) else ()):
        _refuse_base_above(sheet, n, row)
    if not sheet.entries:
        raise DataError(f"{sheet.source} has headings, but no rows of points under them.")
    return sheet


def _mark(sheet: Sheet, table: FoundTable) -> Mark:
    semicolons = table.key == ";"
    columns = [n for role, n in table.columns.items() if role == "points" or (semicolons and role != "name")]
    cells = [(cell_name(n, column), row[column]) for n, row in table.below() for column in columns]
    commas = any(re.search(r"\d,\d\d?(?![\d.,])", text) and span_of(text, ",") for _, text in cells)
    if commas and not any(re.search(r"\d\.\d\d?(?!\d)|^[\[(][^;]*,[^;]*$", text) for _, text in cells):
        return ","
    for cell, text in cells if semicolons else ():
        if re.search(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?!\d)", text):
            raise sheet.error(cell, f"the point in '{text}' may mark decimals or thousands. Name the --decimal mark.")
    return "."


def _read_rows(sheet: Sheet, table: FoundTable) -> None:
    headings, columns, hidden = table.headings, table.columns, own_tables.hidden_rows(table)
    label_column = next(columns[role] for role in ("bin", "from", "to", "name") if role in columns)
    one_column = columns.get("name", label_column) == label_column
    name, segments, spelt = "", set(), dict[str, str]()
    for n, row in table.below():
        stated = dict(zip(headings, row, strict=True))
        own_name, points = "" if one_column else row[columns["name"]], row[columns["points"]]
        label = (row[label_column] if one_column or "bin" in columns else "") or _from_ends(row, headings, columns)
        cell, points_cell = cell_name(n, label_column), cell_name(n, columns["points"])
        if not sheet.own:
            own_name = spelt.setdefault(normalize("NFC", own_name), own_name)  # An accent may be stored in two ways.
        elif "card_hash" not in stated:
            stated |= own_tables.stated_elsewhere(sheet, hidden, own_name, label, cell)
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
        entry = own_tables.as_stated(sheet, entry, stated) if sheet.own else entry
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


def _refuse_base_above(sheet: Sheet, n: int, row: list[str]) -> None:
    """Above the table, "Base score 600" may be points to add, or only the anchor of the scale."""
    words = re.sub(r"[:=]", " ", " ".join(row).lower()).split()
    if words and _BASE.fullmatch(" ".join(words[:-1])) and isfinite(number_in(words[-1], ".")):
        raise sheet.error(
            cell_name(n, next(column for column, text in enumerate(row) if text)),
            f"'{' '.join(words)}' stands above the table. Make it a row of the table if every applicant earns these "
            "points, and otherwise delete it.",
        )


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
