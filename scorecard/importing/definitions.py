"""Our own tables also state formulas, the cells of crosses, and segments. These become parts of the card again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from scorecard.card.bins import Bins
from scorecard.card.grid import Grid, Side
from scorecard.card.inputs import Formula, Input
from scorecard.card.scorecard import Characteristic
from scorecard.card.segments import Segment, name_in
from scorecard.card.units import Units
from scorecard.importing.blocks import Block, block_of
from scorecard.importing.sheet import Entry, Sheet
from scorecard.values.codes import number_codes
from scorecard.values.expressions import Name
from scorecard.values.levels import level_key
from scorecard.values.lowering import Operand, as_characteristic, lower
from scorecard.values.parsing import Misplaced, Term, parse

_QUOTED_OR_STEP = re.compile(r"""'[^']*'|"[^"]*"|(?:, where |; )(\w+|(?:"[^"]*")+) = """)
Slots = Sequence[dict[str, Any]]


@dataclass(frozen=True)
class Parts:
    inputs: tuple[Input, ...]
    characteristics: tuple[Characteristic, ...]
    blocks: tuple[Block, ...]
    formulas: tuple[Formula, ...] = ()
    segments: tuple[Segment, ...] = ()


def defined_parts(sheet: Sheet, units: Units, missing: tuple[str, ...]) -> Parts:
    by_name: dict[tuple[str, str], list[Entry]] = {}
    for entry in sheet.entries:
        by_name.setdefault((entry.segment, sheet.columns.get(level_key(entry.name), entry.name)), []).append(entry)
    blocks, characteristics = [], []
    for (segment, name), entries in by_name.items():
        expression = None
        if any(entry.kind == "cell" for entry in entries):
            block = _cross(sheet, entries)
        else:
            block = block_of(sheet, entries, (), as_levels=False)
            side = _side(sheet, name, block.bins, entries[0].cell)
            block, expression = replace(block, bins=side.bins), side.expression
        rows, whose = block.rows(units), segment or None
        blocks.append(block)
        characteristics.append(Characteristic(name_in(whose, name), expression, block.bins, rows, segment=whose))
    segments = tuple(_segment(sheet, name, units) for name in sheet.rules)
    sides = [side for c in characteristics for side in c.sides]
    plain = {side.name: side.bins for side in sides if isinstance(side.expression, Name)}
    trees = [*(side.expression for side in sides), *(one.rule for one in segments if one.rule)]
    inputs = []
    for name in dict.fromkeys(name for tree in trees for name in tree.inputs):
        stated = sheet.inputs[level_key(name)]
        reading = replace(stated.reading, missing=(*stated.reading.missing, *missing))
        if reading.type == "number" and name in plain:
            reading = replace(reading, codes=tuple(dict.fromkeys((*reading.codes, *plain[name].text_codes))))
        inputs.append(Input(name, reading, special=number_codes(stated.special) * (reading.type == "number")))
    formulas = tuple(Formula(name, text) for name, text in sheet.formulas.items())
    return Parts(tuple(inputs), tuple(characteristics), tuple(blocks), formulas, segments)


def _side(sheet: Sheet, name: str, bins: Bins, cell: str) -> Side:
    if name in sheet.formulas:
        value = as_characteristic(_lowered(sheet, sheet.formulas[name], cell), bins.special)
        return Side(name, value.expression, replace(bins, computed=value.inexact))
    if level_key(name) not in sheet.inputs:
        raise sheet.undefined(cell, f"how to read {name}")
    return Side(name, Name(sheet.inputs[level_key(name)].name), bins)


def _segment(sheet: Sheet, name: str, units: Units) -> Segment:
    cell, where = next((one for one in sheet.entries if one.segment == name), sheet.entries[0]).cell, sheet.rules[name]
    rule = _lowered(sheet, where, cell) if where else None
    if rule and rule.type != "truth":
        raise sheet.error(cell, f"the rule of the segment '{name}' is no condition.")
    base = sheet.bases[name].held(units) if name in sheet.bases else None
    return Segment(name, rule.expression if rule else None, where, base_points=base)


def _lowered(sheet: Sheet, formula: str, cell: str) -> Operand:
    """It is printed as "a / b, where a = ...; b = ..."."""
    joints = [found for found in _QUOTED_OR_STEP.finditer(formula) if found[1]]
    starts, ends = [0, *(one.end() for one in joints)], [*(one.start() for one in joints), len(formula)]
    whole, *texts = (formula[start:end] for start, end in zip(starts, ends, strict=True))
    worked: dict[str, Operand] = {}

    def operand(term: Term) -> Operand:
        if (key := level_key(term.name)) in steps:
            worked[key] = lower(parse(steps.pop(key)), operand)
        if key in worked:
            return worked[key]
        if key not in sheet.inputs:
            raise sheet.undefined(cell, f"how to read {term.name}")
        stated = sheet.inputs[key]
        return Operand.of_input(stated.name, stated.reading.type, stated.special)

    try:
        steps = {level_key(parse(joint[1]).name): text for joint, text in zip(joints, texts, strict=True)}
        return lower(parse(whole), operand)
    except Misplaced as error:
        raise sheet.error(cell, f"in the formula '{formula}', {error.problem}") from None


def _cross(sheet: Sheet, entries: Sequence[Entry]) -> Block:
    name, cell = entries[0].name, entries[0].cell
    try:
        names = list(entries[0].sides)
        taken = [[entry.sides[side] for entry in entries] for side in names]
        first, second = (_side(sheet, side, _bins_of(own), cell) for side, own in zip(names, taken, strict=True))
        rectangles = [
            (_rows(first.bins, down), _rows(second.bins, across)) for down, across in zip(*taken, strict=True)
        ]
        grid = Grid.of((first, second), rectangles)
    except (ValueError, KeyError, TypeError):
        grid = None
    if grid is None or sorted(grid.rectangles) != sorted(rectangles):
        raise sheet.error(cell, f"the cells of {name} must take each pair of values once. Restore them as they were.")
    return Block(grid, tuple(entries[rectangles.index(one)] for one in grid.rectangles))


def _bins_of(cells: Sequence[Slots]) -> Bins:
    """The fewest bins of one side that tell the cells apart."""
    slots = [(n, slot) for n, own in enumerate(cells) for slot in own]
    codes = list(dict.fromkeys(code for _, slot in slots if slot["kind"] == "special" for code in slot["values"]))
    texts = tuple(code for code in codes if isinstance(code, str))
    if ranges := [slot for _, slot in slots if slot["kind"] == "range"]:
        cuts = sorted({float(slot[end]) for slot in ranges for end in ("lower", "upper") if slot[end] is not None})
        return Bins("number", tuple(cuts), tuple(map(float, number_codes(codes))), text_codes=texts)
    homes: dict[str, list[int]] = {}
    for n, slot in slots:
        for level in slot["values"] if slot["kind"] == "category" else ():
            homes.setdefault(level, []).append(n)
    groups: dict[tuple[int, ...], list[str]] = {}
    for level, own in homes.items():
        groups.setdefault(tuple(own), []).append(level)
    return Bins("category", groups=tuple(map(tuple, groups.values())), text_codes=texts)


def _rows(bins: Bins, taken: Slots) -> tuple[int, ...]:
    def ends(low: float | None, high: float | None) -> tuple[float, float]:
        return -inf if low is None else low, inf if high is None else high

    def holds(stated: dict[str, Any], row: int) -> bool:
        slot = bins.slots[row]
        if slot.kind == stated["kind"] == "range":
            (start, end), (low, high) = ends(stated["lower"], stated["upper"]), ends(slot.lower, slot.upper)
            return start <= low and high <= end
        return slot.kind == stated["kind"] and {*slot.values} <= {*stated.get("values", ())}

    return tuple(row for row in range(len(bins)) if any(holds(stated, row) for stated in taken))
