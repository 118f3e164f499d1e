"""The rows of a characteristic's table, and the rules that put a value in one of them."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf, nextafter
from typing import Literal

import numpy as np

from scorecard.arrays import Integers
from scorecard.card.rules import Lookup, Rule
from scorecard.values.codes import tag_of, tagged, tags_of
from scorecard.values.columns import Column, ColumnType, NumberColumn
from scorecard.values.levels import level_key
from scorecard.values.tolerance import above, lowest_as
from scorecard.values.wording import number_text

Kind = Literal["range", "category", "special", "missing", "other", "cell"]
Closed = Literal["left", "right", "both", "neither"]
_CLOSED: tuple[Closed, ...] = ("neither", "right", "left", "both")
_COMPARISONS_AT_ONCE = 1 << 20
# With fewer rows than this for each level, it pays to look up only the levels that occur.
_ROWS_A_LEVEL = 500
# Cuts this far apart are those of an amount, not of a count, an age, a year or a bureau score.
_AMOUNT_SPAN = 1000
TRUTHS = {"1": "true", "0": "false"}
"""Many databases and files store a boolean as a digit."""


@dataclass(frozen=True)
class Slot:
    """Which values one row of the table takes."""

    kind: Kind
    label: str
    lower: float | None = None
    upper: float | None = None
    values: tuple[str, ...] | tuple[float, ...] = ()
    sides: tuple[tuple[str, tuple["Slot", ...]], ...] = ()
    """For a cell of a cross: each side's name, and what the cell takes of it."""
    closed: Closed = "left"
    """Which of `lower` and `upper` a range includes."""

    @property
    def is_unseen(self) -> bool:
        """Whether it is for levels that the card does not print."""
        return self.kind == "other" or any(all(slot.is_unseen for slot in slots) for _, slots in self.sides)

    @property
    def instead_of_a_value(self) -> str:
        """What the row holds, to follow "is". Empty for a range or a group."""
        if self.kind == "special":
            code = self.values[0]
            return f"the code {code if isinstance(code, str) else number_text(code)}"
        return {"missing": "blank", "other": "a level that the card does not print"}.get(self.kind, "")


@dataclass(frozen=True)
class Bins:
    """In order: ranges or groups, special codes, (other) for levels, and (missing)."""

    type: ColumnType
    cuts: tuple[float, ...] = ()
    special: tuple[float, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    text_codes: tuple[str, ...] = ()
    """Special codes that are text. Among levels they are those that stand apart from the groups."""
    ordered: bool = False
    """Whether the groups are runs of levels that have an order, and stand in that order."""
    whole: bool = False
    """Whether development held whole numbers only. It changes the labels, and no rule."""
    computed: bool = False
    """Whether the values come of arithmetic, so that one which falls short of a cut by rounding alone is on it."""
    joins_lower: tuple[bool, ...] = ()
    """For each cut, whether a value on it joins the lower bin. Empty where none does. A range of one value lies between
    two equal cuts, of which the second does."""

    def __post_init__(self) -> None:
        if self.groups if self.type == "number" else self.cuts or self.special:
            raise ValueError("cuts and special codes go with numbers, groups with levels")
        if not np.isfinite(self.cuts + self.special).all():
            raise ValueError("cuts and special codes must be finite")
        if len(self.joins_lower) not in (0, len(self.cuts)):
            raise ValueError("some cuts do not say which bin takes a value on them")
        if any(lower >= upper for lower, upper in pairwise(self.edges)):
            raise ValueError(f"the cuts {list(self.cuts)} do not rise, so bins overlap")
        if len({*self.special, *map(level_key, self.text_codes)}) < len(self.special) + len(self.text_codes):
            raise ValueError("a special code is listed twice")
        for row, group in self.levels_by_row.items():
            for level in group:
                if self.row_of_level[level_key(level)] != row:
                    raise ValueError(f"the level '{level}' is in two groups")
                if not level_key(level):
                    raise ValueError("a group holds an empty level, but blanks have the (missing) row")

    @cached_property
    def edges(self) -> tuple[tuple[float, bool], ...]:
        """Each cut, and whether a value on it joins the lower bin."""
        return tuple(zip(self.cuts, self.joins_lower or [False] * len(self.cuts), strict=True))

    @cached_property
    def limits(self) -> tuple[float, ...]:
        """The least value that passes each cut."""
        if self.computed:
            return tuple(above(cut) if lower else lowest_as(cut) for cut, lower in self.edges)
        return tuple(nextafter(cut, inf) if lower else cut for cut, lower in self.edges)

    @property
    def ordinary(self) -> int:
        """The number of range or category bins, which come first."""
        return len(self.cuts) + 1 if self.type == "number" else len(self.groups)

    @property
    def missing_row(self) -> int:
        return self.other_row + (self.type == "category")

    @property
    def other_row(self) -> int:
        """The row after the special codes, which for levels is (other)."""
        return self.ordinary + len(self.special) + len(self.text_codes)

    @property
    def in_order(self) -> bool:
        """Whether the ordinary bins have neighbours, and so a shape."""
        return self.type == "number" or self.ordered

    @cached_property
    def levels_by_row(self) -> dict[int, tuple[str, ...]]:
        """The texts that each row lists."""
        codes = enumerate(self.text_codes, start=self.ordinary + len(self.special))
        return dict(enumerate(self.groups)) | {row: (code,) for row, code in codes}

    def __len__(self) -> int:
        return self.missing_row + 1

    @cached_property
    def row_of_level(self) -> dict[str, int]:
        """By `level_key`."""
        rows = {level_key(level): row for row, group in self.levels_by_row.items() for level in group}
        return rows | {digit: rows[truth] for digit, truth in TRUTHS.items() if truth in rows and digit not in rows}

    def _keys_of(self, row: int) -> tuple[str, ...]:
        """Every `level_key` that takes this row."""
        keys = dict.fromkeys([*map(level_key, self.levels_by_row[row]), *TRUTHS])
        return tuple(key for key in keys if self.row_of_level.get(key) == row)

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        uppers = [
            ("<=", cut) if lower and not self.computed else ("<", limit)
            for (cut, lower), limit in zip(self.edges, self.limits, strict=True)
        ]
        lowers = [None, *((">" if sign == "<=" else ">=", number) for sign, number in uppers)]
        last = len(self.cuts) if self.type == "number" else self.other_row
        blank = Rule("blank", self.missing_row)
        listed = [Rule("in", row, keys=self._keys_of(row)) for row, group in self.levels_by_row.items() if group]
        return (
            # A text code has no number, so it is looked for before the blanks are.
            *((*listed, blank) if self.type == "number" else (blank, *listed)),
            *(Rule("equals", row, code) for row, code in enumerate(self.special, start=self.ordinary)),
            *(Rule("below", n, limit, (), uppers[n], lowers[n]) for n, limit in enumerate(self.limits)),
            Rule("otherwise", last, lower_test=lowers[-1]),
        )

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.rules)

    @cached_property
    def _row_of_tag(self) -> dict[int, int]:
        return {tag_of(value): self.row_of_level[key] for key, value in tagged(self.text_codes).items()}

    def odd_rows(self, name: str) -> list[tuple[str, Slot, list[int]]]:
        """Each blank, code and (other): whose it is, and the rows that take it alone. A cross has its sides'."""
        found: dict[tuple[str, Slot], list[int]] = {}
        for row, slot in enumerate(self.slots):
            for whose, (first, *others) in slot.sides or [(name, (slot,))]:
                if first.instead_of_a_value and not others:
                    found.setdefault((whose, first), []).append(row)
        return [(*key, rows) for key, rows in found.items()]

    def codes(self, columns: Mapping[str, Column], name: str) -> Integers:
        """As `assign`, for the characteristic of that name. A cross reads its sides' columns instead."""
        return self.assign(columns[name])

    def assign(self, column: Column) -> Integers:
        """The row of the table for each value."""
        lookup, code_type = self._lookup, np.min_scalar_type(len(self))
        if not isinstance(column, NumberColumn):
            rows = np.full(len(column.levels) + 1, lookup.blank, dtype=code_type)
            present = np.arange(len(column.levels))
            if len(present) * _ROWS_A_LEVEL > len(column.codes):
                present = np.flatnonzero(np.bincount(column.codes.astype(np.intp) + 1)[1:])
            rows[present] = [lookup.keys.get(level_key(column.levels[n]), lookup.rows[-1]) for n in present]
            return rows.take(column.codes)
        values = np.ascontiguousarray(column.values, dtype=float)
        codes = np.empty(len(values), dtype=code_type)
        # Counting the limits that a value reaches is several times as fast as a binary search.
        limits = np.array(lookup.limits, dtype=float)[:, None]
        step = _COMPARISONS_AT_ONCE // len(lookup.rows)
        for start in range(0, len(values), step):
            reached = values[start : start + step] >= limits
            np.add.reduce(reached.view(np.uint8), axis=0, dtype=code_type, out=codes[start : start + step])
        # These rows come after the ranges. A mask would be slower, as it branches on each value.
        for code, row in lookup.codes.items():
            np.maximum(codes, (values == code) * code_type.type(row), out=codes)
        np.maximum(codes, np.isnan(values) * code_type.type(lookup.blank), out=codes)
        if self.text_codes:
            tags = tags_of(values)
            for tag, row in self._row_of_tag.items():
                codes[tags == tag] = row
        return codes

    def assign_one(self, value: float | str | None) -> int:
        """As `assign`, for one value that has been read: a number, a level, or NaN or None for a blank."""
        lookup = self._lookup
        if value is None or value != value:
            tag = tag_of(value) if self.text_codes and isinstance(value, float) else 0
            return self._row_of_tag.get(tag, lookup.blank)
        if isinstance(value, str):
            return lookup.keys.get(level_key(value), lookup.rows[-1])
        return lookup.codes[value] if value in lookup.codes else bisect_right(lookup.limits, value)

    @cached_property
    def reads_whole(self) -> bool:
        """Whether a range is labelled by the first and last whole number in it. An amount keeps its round ends."""
        amount = bool(self.cuts) and self.cuts[-1] - self.cuts[0] >= _AMOUNT_SPAN
        plain = all(cut % 1 == 0 and abs(cut) < 1e15 and not lower for cut, lower in self.edges)
        return self.whole and not amount and plain

    def span(self, first: int, last: int) -> Slot:
        """A run of ranges as one."""
        lower, without_lower = self.edges[first - 1] if first else (None, False)
        upper, with_upper = self.edges[last] if last < len(self.cuts) else (None, False)
        closed = _CLOSED[2 * (not without_lower) + with_upper]
        return Slot("range", range_label(lower, upper, self.reads_whole, closed), lower, upper, closed=closed)

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        missing = Slot("missing", "(missing)")
        if self.type == "category":
            groups = [Slot("category", "; ".join(group), values=group) for group in self.groups]
            apart = [Slot("special", code, values=(code,)) for code in self.text_codes]
            return (*groups, *apart, Slot("other", "(other)"), missing)
        ranges = [self.span(row, row) for row in range(self.ordinary)]
        special = [Slot("special", f"(special {number_text(code)})", values=(code,)) for code in self.special]
        special += [Slot("special", f"(special {code})", values=(code,)) for code in self.text_codes]
        return (*ranges, *special, missing)


def range_label(lower: float | None, upper: float | None, whole: bool, closed: Closed = "left") -> str:
    with_lower, with_upper = closed in ("left", "both"), closed in ("right", "both")
    if lower is None:
        return "any number" if upper is None else f"{'at most' if with_upper else 'under'} {number_text(upper)}"
    # A spreadsheet would take a label that starts with a minus sign for a formula.
    start = ("over " if not with_lower else "from " if lower < 0 else "") + number_text(lower)
    if upper is None:
        return f"{start} and over" if with_lower else start
    if whole:
        upper, with_upper = upper - 1, True
    if upper == lower:
        return start.replace("from", "exactly")
    return f"{start} to {'' if with_upper else 'under '}{number_text(upper)}"
