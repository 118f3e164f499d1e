"""Rows that speak of the table and not of an applicant: totals, units, repeated headers and notes.

Such a row has no id of its own, and shows what it is: it is labelled as a total, it adds up the rows above it, or it
holds only words where applicants have numbers. Any other row is an applicant, however odd.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scorecard.arrays import Flags, Floats, Integers
from scorecard.io.cells import Cells, flags, matching, text_array, trimmed
from scorecard.io.table import Table
from scorecard.threads import in_threads
from scorecard.values.levels import level_key
from scorecard.values.numbers import BLANK_TOKENS
from scorecard.values.wording import counted

Place = tuple[str | int, ...]
"""Where a batch comes in the order of the rows."""

_TOTAL = (
    r"(?i)(?:.*[^\pL])?(?:(?:sub|sous|grand)?tota(?:l|ls|le|les|al|ux)|(?:zwischen|gesamt)?summe|gesamt\pL*|insgesamt"
    r"|итого?|всего|razem|celkem|toplam)(?:[^\pL].*)?|.*(?:[合总總小][计計]|汇总|[합총소]계).*"
    r"|(?:sum|suma|summa|average|avg|mean|median|count|all|overall)\PL?"
)
_NUMBER = r"(?:[A-Z]{3} )?\PL*[0-9](?:[eE][-+]?[0-9])?\PL*(?:[A-Z]{3})?"
_PROSE = r".*\pL.* .*|.* .*\pL.*"
_BLANKS = pa.array(["", *BLANK_TOKENS])
# Enough to tell a row's kind by, and few enough that a wide table is not converted twice.
_COLUMNS_SEEN = 20
# Fewer amounts than this, or a smaller sum, may add up to the next row by chance.
_FEWEST_AMOUNTS, _SMALLEST_SUM = 6, 100


@dataclass(frozen=True)
class RowsAside:
    """Rows that are no applicants. They add up over a file's batches."""

    empty: int = 0
    count: int = 0
    """Those of totals, units or notes."""
    first: str = field(default="", compare=False)
    batch: Place = field(default=(), compare=False)
    """That of the first. Batches that come in order need none."""

    @classmethod
    def of(cls, table: Table, rows: Flags, batch: Place = ()) -> Self:
        filled = rows & ~table.empty_rows() if rows.any() else rows
        first = f"{table.place(int(filled.argmax()))} of {table.source}" if filled.any() else ""
        return cls(int(rows.sum() - filled.sum()), int(filled.sum()), first, batch)

    def __add__(self, other: Self) -> Self:
        earlier = min(self, other, key=lambda one: (not one.count, one.batch))
        return type(self)(self.empty + other.empty, self.count + other.count, earlier.first, earlier.batch)

    @property
    def remarks(self) -> dict[str, str]:
        what = f"{counted(self.count, 'row')} of totals, units or notes{', the first' * (self.count > 1)}"
        return {"non-applicants": f"Left out {what}: {self.first}."} if self.count else {}


def non_applicants(
    table: Table, headers: Sequence[str], id_header: str | None, levels: Mapping[str, Collection[str]]
) -> Flags:
    """`headers` are columns that matter, and `levels` the keys of the values that applicants are known to have."""
    found = np.zeros(len(table), bool)
    if len(table.names) < 2 or not len(table):
        return found
    key = id_header or table.names[0]
    # An id has a digit, and no spaces. Without ids, a total starts with a word or a gap, or comes last.
    first = table.cells(key)
    nameless = _holding(first, r"\D*|.*\S\s+\S.*", blank=True)
    if nameless.any():
        nameless &= ~_holding(first, _NUMBER)
    if not id_header:
        nameless[-1] = True
        for name in table.names[1:3]:
            nameless |= _holding(table.cells(name), _TOTAL)
    rows = np.flatnonzero(nameless)
    if not len(rows):
        return found

    seen = list(dict.fromkeys([key, *[*headers, *table.names][:_COLUMNS_SEEN]]))
    columns = dict(zip(seen, in_threads(table.cells, seen, len(table)), strict=True))
    number, word, label, level = _kinds(columns, rows, levels)
    numbers, words = number.sum(axis=0), word.sum(axis=0)
    has_gap = numbers + words < len(columns)
    # A subtotal may name its group beside its label, where an applicant would have an id.
    bare = words - label.any(axis=0) <= (1 if id_header and len(columns) > 3 else 0)
    sums = np.zeros(len(rows), bool)
    if (asked := (numbers > 0) & ((words <= 1) | label.any(axis=0))).any():
        sums[asked] = _adds_up(list(columns.values()), rows[asked], number[:, asked])
    total = sums | (label.any(axis=0) & ((bare & has_gap) | (label[0] & bool(id_header))))
    for cells, labelled in zip(columns.values(), label, strict=True):
        if cells.codes is not None and (labelled & ~total).any():
            # A word that an applicant holds too, such as the rating "average", is no label.
            total &= sums | ~np.isin(cells.codes[rows], cells.codes[rows[labelled & ~total]])
    found[rows[total]] = True

    # A row of units may have nothing but dashes, for "no unit".
    void = rows[(numbers + words == 0) & ((rows == 0) | bool(id_header))]
    if len(void):
        found[void] = np.any([_holding(cells, "[-–—]+")[void] for cells in columns.values()], axis=0)
    wordy = rows[(numbers == 0) & (words > 0) & ~level.any(axis=0)]
    if len(wordy):
        found[wordy] |= _is_heading(table, columns, wordy, levels) | _is_note(table, wordy)
    return found


def _matching(texts: pa.Array, pattern: str) -> Flags:
    """Arrow takes milliseconds to compile the class of all letters, so first any character stands in for it."""
    found = matching(texts, re.sub(r"\[\^\\pL\]|\\[pP]L", "(?s:.)", pattern))
    found[found] = matching(texts.filter(found), pattern)
    return found


def _holding(cells: Cells, pattern: str, *, blank: bool = False) -> Flags:
    found: Flags = cells.spread(_matching(trimmed(cells.texts), pattern), blank)
    return found if cells.numbers is None else found & np.isnan(cells.numbers)


def _kinds(columns: Mapping[str, Cells], rows: Integers, levels: Mapping[str, Collection[str]]) -> Flags:
    """By column, which of these rows hold a number, a word, a word for a total, and a known level."""
    kinds = np.zeros((4, len(columns), len(rows)), bool)
    codes = [
        np.full(len(rows), -1, np.int8) if cells.codes is None else cells.codes[rows] for cells in columns.values()
    ]
    present = [np.flatnonzero(np.bincount(np.add(own, 1, dtype=np.intp))[1:]) for own in codes]
    # The texts of all columns go together, since a pattern takes longer to compile than to match.
    texts = pa.concat_arrays([cells.texts.take(own) for cells, own in zip(columns.values(), present, strict=True)])
    texts, start = pc.utf8_lower(trimmed(texts)), 0
    number, total, blank = _matching(texts, f"(?i){_NUMBER}"), _matching(texts, _TOTAL), flags(pc.is_in(texts, _BLANKS))
    for at, (name, cells) in enumerate(columns.items()):
        own = slice(start, start + len(present[at]))
        level = flags(pc.is_in(texts[own], text_array(levels.get(name, ()))))
        word = ~number[own] & (level | ~blank[own])
        per_text = np.zeros((4, len(cells.texts) + 1), bool)
        per_text[:, present[at]] = number[own], word, word & ~level & total[own], level
        kinds[:, at], start = per_text[:, codes[at]], own.stop
        if cells.numbers is not None:
            kinds[0, at] |= ~np.isnan(cells.numbers[rows])
    return kinds


def _adds_up(columns: Sequence[Cells], rows: Integers, has_number: Flags) -> Flags:
    """Whether at least half of a row's numbers are sums: of all rows above, or of those since the last such row."""
    matched, amounts = np.zeros((2, 3, len(rows)), int)
    large = np.zeros((3, len(rows)), bool)
    for cells in (cells for cells, asked in zip(columns, has_number, strict=True) if asked.any()):
        best = np.zeros((3, len(rows)), int)
        for values in _amounts(cells):
            others = values.copy()
            others[rows] = 0
            own, counts = values[rows], _sums_above(values != 0, others != 0, rows)
            fits = np.isclose(_sums_above(values, others, rows), own, rtol=1e-9, atol=0.005) & (counts > 1)
            fits &= own != 0
            best = np.maximum(best, fits * counts)
            large |= fits & (np.abs(own) >= _SMALLEST_SUM) & (np.abs(own) > np.abs(values[rows - 1]))
        matched += best > 0
        amounts += best
    return np.asarray((large & (amounts >= _FEWEST_AMOUNTS) & (2 * matched >= has_number.sum(axis=0))).any(axis=0))


def _sums_above(values: np.ndarray, others: np.ndarray, rows: Integers) -> np.ndarray:
    """For each of `rows`: the sum of all above it, of all but those rows, and of those since the one before."""
    running = np.cumsum(others)[rows]
    return np.array([np.cumsum(values)[rows] - values[rows], running, np.diff(running, prepend=0)])


def _amounts(cells: Cells) -> list[Floats]:
    """The column under each decimal mark, with 0 for what is no amount. Only sums depend on this rough reading."""
    stored = 0.0 if cells.numbers is None else np.nan_to_num(cells.numbers, posinf=0, neginf=0)
    readings = []
    for mark in ".," if len(cells.texts) else ".":
        digits = pc.replace_substring(pc.replace_substring_regex(cells.texts, f"[^0-9{mark}-]", ""), ",", ".")
        amounts = pc.if_else(matching(digits, r"-?[0-9]{1,18}(?:\.[0-9]+)?"), digits, "0").cast(pa.float64())
        readings.append(stored + cells.spread(amounts.to_numpy(), 0.0))
    return readings


def _is_heading(
    table: Table, columns: Mapping[str, Cells], rows: Integers, levels: Mapping[str, Collection[str]]
) -> Flags:
    """The header again, or words that stand at the top over nothing but columns of numbers and of other words."""
    heading = np.ones(len(rows), bool)
    for name, cells in columns.items():
        heading[heading] = [level_key(cells.shown(row)) == level_key(name) for row in rows[heading]]
    for place in np.flatnonzero(rows[:2] == np.arange(len(rows[:2]))):
        row = rows[place]
        below = np.arange(row + 1, min(row + 100, len(table)))
        own_word = _kinds(columns, np.array([row]), {})[1, :, 0]
        number, word, *_ = _kinds(columns, below, {})
        over_numbers = own_word & [name not in levels for name in columns] & (number.sum(axis=1) > word.sum(axis=1))
        codes = (cells.codes for cells in compress(columns.values(), own_word) if cells.codes is not None)
        heading[place] |= over_numbers.any() and not any(own[row] in own[below] for own in codes)
    return heading


def _is_note(table: Table, rows: Integers) -> Flags:
    """Words in the first cell and nothing beside them, where that column does not otherwise hold the like."""
    prose = _holding(table.cells(table.names[0]), _PROSE)
    alone = rows[prose[rows]]
    for name in table.names[1:]:
        if not len(alone):
            break
        alone = alone[table.cells(name).blanks()[alone]]
    stands_out = bool(len(alone) == prose.sum() or prose.mean() < 0.1) and len(alone) < len(table)
    return np.isin(rows, alone) & stands_out
