"""Single cells: numbers stay numbers, and text stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isinf
from typing import Any
from weakref import WeakKeyDictionary

from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.styles.cell_style import StyleArray
from openpyxl.worksheet.worksheet import Worksheet

from scorecard.reporting.colours import GREY, INK, RULE
from scorecard.reporting.formats import Value, is_blank
from scorecard.values.wording import visible

_LONGEST_TEXT = 32_767
_CUT_SHORT = " … (cut short here; the CSV tables hold all of it)"
# Excel reads _x0041_ as the letter A, unless the first underscore is itself written that way.
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


@dataclass(frozen=True)
class Live:
    """A formula, without its `=`. It may point at cells that hold users' text, but never holds any itself."""

    formula: str


Content = Value | Live


@dataclass(frozen=True)
class Look:
    number_format: str = "General"
    align: str = "left"
    size: float = 10
    bold: bool = False
    colour: str = "1C2127"
    fill: str | None = None
    rule_above: str | None = None
    """The colour of a line along the top."""
    indent: int = 0


BODY = Look()
TITLE = Look(size=15, bold=True, colour=INK)
HEADING = Look(size=12, bold=True, colour=INK)
SMALL = Look(size=9, colour=GREY)
HEADER = Look(bold=True, colour="FFFFFF", fill=INK)
ROW = Look(rule_above=RULE)
_STYLES: WeakKeyDictionary[Any, dict[tuple[Look, bool], Any]] = WeakKeyDictionary()
"""By workbook. Setting a style the public way hashes every part of it, which would take most of a workbook's time."""


def write_cell(sheet: Worksheet, row: int, column: int, value: Content, look: Look = BODY) -> None:
    cell: Any = sheet.cell(row, column)
    if isinstance(value, float) and isinf(value):
        value = str(value)
    if isinstance(value, Live):
        cell.value = f"={value.formula}"
    elif isinstance(value, str) and value:
        cell.value = cell_text(value)
        # openpyxl would take =1+1 for a formula and #N/A for an error.
        cell.data_type = "s"
    elif not is_blank(value):
        cell.value = value
    styles, key = _STYLES.setdefault(sheet.parent, {}), (look, looks_like_formula(value))
    if (style := styles.get(key)) is None:
        _dress(cell, *key)
        style = styles[key] = cell._style
    cell._style = StyleArray(style)


class ListSheet:
    """A hidden sheet of lists side by side, each under its owner and its title."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet, self._columns, sheet.sheet_state = sheet, 0, "hidden"

    def add(self, owner: str, title: str, values: Sequence[Content], look: Look = BODY) -> int:
        """Its column. The values start in row 3."""
        self._columns += 1
        write_cell(self.sheet, 1, self._columns, owner, SMALL)
        write_cell(self.sheet, 2, self._columns, title, HEADER)
        for row, value in enumerate(values, start=3):
            write_cell(self.sheet, row, self._columns, value, look)
        return self._columns


def looks_like_formula(value: object) -> bool:
    """Such text needs a quote prefix, to stay text after someone edits its cell."""
    return isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@", "'"))


def cell_text(text: str) -> str:
    text = _LOOKS_ESCAPED.sub("_x005F_", visible(text))
    units = text.encode("utf-16-le")  # Excel counts an emoji as two.
    if len(units) <= 2 * _LONGEST_TEXT:
        return text
    return units[: 2 * (_LONGEST_TEXT - len(_CUT_SHORT))].decode("utf-16-le", errors="ignore") + _CUT_SHORT


def _dress(cell: Any, look: Look, quoted: bool) -> None:
    cell.number_format = look.number_format
    cell.font = Font(name="Calibri", size=look.size, bold=look.bold, color=look.colour)
    cell.alignment = Alignment(horizontal=look.align, vertical="center", wrap_text=True, indent=look.indent)
    cell.quotePrefix = quoted
    if look.fill:
        cell.fill = PatternFill("solid", fgColor=look.fill)
    if look.rule_above:
        cell.border = Border(top=Side("thin", color=look.rule_above))
