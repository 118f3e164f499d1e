"""What changed in the points table. It needs two cards and no data."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import nan

import numpy as np
import pandas as pd

from scorecard.card.bins import Bins, Slot
from scorecard.card.content import EVERYONE
from scorecard.card.grid import Grid
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.card.segments import SEGMENT
from scorecard.card.units import MOST_DECIMALS
from scorecard.reporting.columns import tabulated
from scorecard.reporting.document import Block, Note
from scorecard.reporting.formats import SCORE
from scorecard.reporting.frames import frame_of
from scorecard.values.levels import level_key
from scorecard.values.wording import in_words, listed, number_text

_STATUSES = ("added", "removed", "changed", "same")

Piece = tuple[Slot, int | None, int | None]
"""Values that neither card tells apart, with their row on each."""


def points_side_by_side(a: Scorecard, b: Scorecard) -> pd.DataFrame:
    """A row for each piece of the common refinement of the two cards' bins."""
    rows: list[tuple[object, ...]] = []
    bases = [{name: card.units.printed(base) for name, base in card.base_rows.items()} for card in (a, b)]
    for name in bases[0] | bases[1]:
        before, after = (own.get(name, nan) for own in bases)
        labels, change = (EVERYONE * (name in own) for own in bases), round(after - before, MOST_DECIMALS)
        rows.append((name, EVERYONE, "base", None, None, *labels, before, after, change, nan, ""))
    for name, old, new in _matched(a, b):
        drift = b.units.printed(_average(new)) - a.units.printed(_average(old)) if old and new else nan
        for slot, row_a, row_b in _pieces(old, new):
            (bin_a, points_a), (bin_b, points_b) = _printed(a, old, row_a), _printed(b, new, row_b)
            place, closed = (name, slot.label, slot.kind, slot.lower, slot.upper), slot.closed * (slot.kind == "range")
            change = round(points_b - points_a, MOST_DECIMALS)
            if bin_a or bin_b:
                rows.append((*place, bin_a, bin_b, points_a, points_b, change, change - drift, closed))
    columns = "characteristic bin kind lower upper bin_a bin_b points_a points_b change net_change closed"
    frame = frame_of(rows, columns, floats="lower upper")
    return frame.drop(columns="closed") if frame["closed"].isin(["", "left"]).all() else frame


def characteristic_changes(a: Scorecard, b: Scorecard) -> pd.DataFrame:
    """A row for each characteristic on either card."""
    rows: list[tuple[object, ...]] = []
    if told := _segment_changes(a, b):
        rows.append((SEGMENT, "changed", nan, nan, told))
    for name, old, new in _matched(a, b):
        changes = [*_changes(old, new), *_moved(a, old, b, new)] if old and new else []
        status = "added" if not old else "removed" if not new else "changed" if changes else "same"
        spreads = (card.units.size(float(np.ptp(c.points))) if c else nan for card, c in ((a, old), (b, new)))
        rows.append((name, status, *spreads, "; ".join(changes)))
    return frame_of(rows, "characteristic status spread_a spread_b changes")


def _segment_changes(a: Scorecard, b: Scorecard) -> str:
    """Another rule sends applicants to other points, though no table has changed."""
    before, after = ([(one.name, one.rule) for one in card.segments] for card in (a, b))
    old, new = ("; ".join(f"{s.name}: {s.where or 'the rest'}" for s in card.segments) or "none" for card in (a, b))
    return "" if before == after else f"from ({old}) to ({new})"


def changes_blocks(frame: pd.DataFrame) -> list[Block]:
    frame = frame.sort_values("status", key=lambda statuses: statuses.map(_STATUSES.index), kind="stable")
    frame["status"] = frame["status"].map(in_words)
    keys = "status characteristic spread_a spread_b changes"
    table = tabulated(frame, keys, grouped=True, style="trail", spread_a="Spread, A", spread_b="Spread, B")
    return [table, Note("The spread is a characteristic’s highest points less its lowest.")]


def points_blocks(frame: pd.DataFrame, a: str = "A", b: str = "B") -> list[Block]:
    table = tabulated(
        frame,
        "characteristic bin bin_a bin_b points_a points_b change net_change",
        strong="change",
        off_page="bin_a bin_b",
        grouped=True,
        bin="Values",
        bin_a=f"Bin, {a}",
        bin_b=f"Bin, {b}",
        points_a=f"Points, {a}",
        points_b=f"Points, {b}",
    )
    note = Note(
        "Values are split wherever either card splits them. A card shares its intercept among its characteristics, so "
        "all the points of one can move together; the net change leaves out the change in its average points."
    )
    return [table, note]


def _matched(a: Scorecard, b: Scorecard) -> list[tuple[str, Characteristic | None, Characteristic | None]]:
    old, new = ({level_key(c.name): c for c in card.characteristics} for card in (a, b))
    return [(c.name, old.get(key), new.get(key)) for key, c in (old | new).items()]


def _average(characteristic: Characteristic) -> float:
    return float(np.average(characteristic.points, weights=characteristic.counts)) if characteristic.has_counts else nan


def _printed(card: Scorecard, characteristic: Characteristic | None, row: int | None) -> tuple[str, float]:
    if characteristic is None or row is None or row in characteristic.gaps:
        return "", nan
    return characteristic.bins.slots[row].label, card.units.printed(float(characteristic.points[row]))


def _pieces(old: Characteristic | None, new: Characteristic | None) -> list[Piece]:
    if old and new and (pieces := _shared_pieces(old.bins, new.bins)):
        return pieces
    only_old: list[Piece] = [(slot, row, None) for row, slot in enumerate(old.bins.slots if old else ())]
    return only_old + [(slot, None, row) for row, slot in enumerate(new.bins.slots if new else ())]


def _shared_pieces(a: Grid | Bins, b: Grid | Bins) -> list[Piece]:
    """None unless both are made from values of one kind."""
    if isinstance(a, Grid) or isinstance(b, Grid):
        return _cell_pieces(a, b) if isinstance(a, Grid) and isinstance(b, Grid) else []
    return (_number_pieces if a.type == "number" else _level_pieces)(a, b) if a.type == b.type else []


def _cell_pieces(a: Grid, b: Grid) -> list[Piece]:
    """Where the cells of two grids overlap. None unless they cross the same two things."""
    sides = list(zip(a.sides, b.sides, strict=True))
    if any(level_key(old.name) != level_key(new.name) for old, new in sides):
        return []
    lines = [_shared_pieces(old.bins, new.bins) for old, new in sides]
    overlaps: dict[tuple[int | None, int | None], None] = {}
    for (_, down_a, down_b), (_, across_a, across_b) in product(*lines):
        row_a = None if down_a is None or across_a is None else a.cells[down_a][across_a]
        overlaps[row_a, None if down_b is None or across_b is None else b.cells[down_b][across_b]] = None

    def slot(*rows: int | None) -> Slot:
        labels = (grid.slots[row].label for grid, row in zip((a, b), rows, strict=True) if row is not None)
        return Slot("cell", " → ".join(dict.fromkeys(labels)))

    overlaps.pop((None, None), None)
    return [(slot(*rows), *rows) for rows in sorted(overlaps, key=lambda rows: [row or 0 for row in rows])]


def _number_pieces(a: Bins, b: Bins) -> list[Piece]:
    words = tuple({level_key(code): code for code in (*a.text_codes, *b.text_codes)}.values())
    edges = sorted({*a.edges, *b.edges})
    cuts, joins_lower = tuple(cut for cut, _ in edges), tuple(lower for _, lower in edges)
    both = Bins("number", cuts, tuple(sorted({*a.special, *b.special})), text_codes=words, joins_lower=joins_lower)
    both = replace(both, whole=a.whole and b.whole)

    def rows(bins: Bins) -> list[int | None]:
        # Ranges are placed by the cuts alone, since a range can start at a special code.
        ranges = [0, *(bisect_right(bins.edges, edge) for edge in edges)]
        # A card refuses a word that it does not list.
        listing = [bins.row_of_level.get(level_key(word)) for word in words]
        return [*ranges, *map(bins.assign_one, both.special), *listing, bins.missing_row]

    return list(zip(both.slots, rows(a), rows(b), strict=True))


def _level_pieces(a: Bins, b: Bins) -> list[Piece]:
    levels = {level_key(level): level for bins in (a, b) for group in bins.levels_by_row.values() for level in group}
    groups: dict[tuple[int, int], list[str]] = {}
    for key, level in levels.items():
        groups.setdefault((a.assign_one(key), b.assign_one(key)), []).append(level)
    both = Bins("category", groups=tuple(map(tuple, groups.values())))
    rows = [*groups, (a.other_row, b.other_row), (a.missing_row, b.missing_row)]
    return [(slot, *pair) for slot, pair in zip(both.slots, rows, strict=True)]


def _changes(old: Characteristic, new: Characteristic) -> Iterator[str]:
    a, b = old.bins, new.bins
    if isinstance(a, Grid) or isinstance(b, Grid):
        if not (pieces := _shared_pieces(a, b)):
            yield f"made from {listed([s.name for s in new.sides])}, not {listed([s.name for s in old.sides])}"
            return
        if not len(pieces) == len(a) == len(b):
            yield "cells redrawn"
    if a.type != b.type:
        yield f"read as a {b.type}, not a {a.type}"
        return
    for what, before, after in (("cuts", a.cuts, b.cuts), ("special codes", a.special, b.special)):
        for verb, values in (("added", set(after) - set(before)), ("removed", set(before) - set(after))):
            if values:
                yield f"{what} {verb}: {listed([number_text(value) for value in sorted(values)])}"
    if turned := sorted({cut for cut, _ in set(a.edges) ^ set(b.edges) if cut in a.cuts and cut in b.cuts}):
        yield f"another bin takes a value of exactly {listed(list(map(number_text, turned)))}"
    for verb, one, other in (("added", b, a), ("removed", a, b)):
        if codes := [code for code in one.text_codes if level_key(code) not in map(level_key, other.text_codes)]:
            yield f"special codes {verb}: {listed(codes)}"
    groups_a, groups_b = ({frozenset(map(level_key, group)) for group in bins.groups} for bins in (a, b))
    if groups_a != groups_b:
        yield "levels regrouped"


def _moved(a: Scorecard, old: Characteristic, b: Scorecard, new: Characteristic) -> Iterator[str]:
    gaps = (abs(_printed(b, new, j)[1] - _printed(a, old, i)[1]) for _, i, j in _pieces(old, new))
    if moved := max((gap for gap in gaps if not np.isnan(gap)), default=0):
        yield f"points moved by up to {SCORE(moved)}"
