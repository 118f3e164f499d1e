"""What the tables of this program state beyond names, bins and points."""

import json
import re
from dataclasses import replace
from itertools import pairwise
from math import isfinite

from pydantic import TypeAdapter

from scorecard.importing.finding import FoundTable, cell_name
from scorecard.importing.labels import number_in
from scorecard.importing.sheet import Entry, Sheet, StatedInput
from scorecard.values.codes import Code
from scorecard.values.columns import Reading
from scorecard.values.levels import level_key
from scorecard.values.numbers import Mark

_CAP = re.compile(r"A total under (\S+) counts as \S+, and one over (\S+) as ")
_BLANKS = "These values count as blank: "
_NEEDS_DEFINING = {
    "First work out these values": "its derived values",
    "Find the applicant’s segment": "its segments",
    "either side of “&”": "its cross",
}

_READING = TypeAdapter(Reading)

Hidden = dict[str | None, dict[str | None, dict[str, str]]]
"""Rows by their printed name and bin."""


def read_around(sheet: Sheet, table: FoundTable) -> None:
    """What our own files state besides the points."""
    grid, top = table.rows, table.top
    for n, row in enumerate(grid):
        for column, text in enumerate(row[:2]):
            if cap := _CAP.search(text):
                sheet.cap = number_in(cap[1], "."), number_in(cap[2], ".")
            if text.startswith(_BLANKS):
                sheet.missing = tuple(re.findall("“(.*?)”", text))
            for sign, what in _NEEDS_DEFINING.items():
                if sign in text and table.definitions is None:
                    raise sheet.undefined(cell_name(n, column), what)
    listing: dict[str, str] = {}
    for name, text, *_ in grid[:top]:
        if (name, text) in (("Derived", "Formula"), ("Segment", "Rule")):
            listing = sheet.formulas if name == "Derived" else sheet.rules
        elif name and text:
            listing[name] = "" if text == "everyone else" else text
    sheet.rises_with_risk = _points_fall_with_woe(table, sheet.mark)
    first = dict(zip(grid[top], grid[min(top + 1, len(grid) - 1)], strict=True))
    ends = number_in(first.get("score_min", ""), sheet.mark), number_in(first.get("score_max", ""), sheet.mark)
    sheet.cap = ends if all(map(isfinite, ends)) else sheet.cap


def _points_fall_with_woe(table: FoundTable, mark: Mark) -> bool:
    """A higher WoE is safer, so neighbouring rows tell which way our own points run."""
    if not {"characteristic", "points", "woe"} <= {*table.headings}:
        return False
    name, points, woe = map(table.headings.index, ("characteristic", "points", "woe"))
    rows = [(row[name], number_in(row[points], mark), number_in(row[woe], mark)) for _, row in table.below()]
    steps = ((b[1] - a[1]) * (b[2] - a[2]) for a, b in pairwise(rows) if a[0] == b[0])
    return sum(filter(isfinite, steps)) < 0


def hidden_rows(table: FoundTable) -> Hidden:
    """Our workbook keeps on a hidden sheet the columns that points.csv has beside the printed ones."""
    headings, *rows = table.definitions or [[]]
    hidden: Hidden = {}
    for row in rows:
        stated = dict(zip(headings, row, strict=True))
        hidden.setdefault(stated.get("printed_name"), {})[stated.get("printed_bin")] = stated
    return hidden


def stated_elsewhere(sheet: Sheet, hidden: Hidden, name: str, label: str, cell: str) -> dict[str, str]:
    """What the hidden sheet says of a printed row. The column behind its name goes to the sheet."""
    if name not in hidden:
        if labelled := re.fullmatch(r".+ \((.+)\)", name):
            sheet.columns[level_key(name)] = labelled[1]
        return {}
    bins = list(hidden[name].values())
    if label not in hidden[name] and any(one.get("kind") == "cell" for one in bins):
        raise sheet.undefined(cell, f"the cell '{label}'")
    stated = hidden[name].get(label, bins[-1] | {"kind": "", "values": ""})
    sheet.columns[level_key(name)] = stated["characteristic"]
    return stated


def as_stated(sheet: Sheet, entry: Entry, stated: dict[str, str]) -> Entry:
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
