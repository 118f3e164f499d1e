"""Find the row that holds the column names, among titles and notes."""

from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

from scorecard.values.levels import level_key
from scorecard.values.numbers import BLANK_TOKENS, parse_number

ROWS_SEARCHED = 100


class Header(NamedTuple):
    row: int
    """Its position among the rows that were searched."""
    matches: int
    """How many of the wanted names it holds."""


def find_header(rows: Sequence[Sequence[str]], wanted: Sequence[str]) -> Header:
    """The first full row with the most wanted names; without any, the first full row."""
    keys = [[level_key(cell) for cell in row] for row in rows]
    names = {level_key(name) for name in wanted}
    filled = [sum(map(bool, row)) for row in keys]
    first_full = next((i for i, count in enumerate(filled) if count > max(filled) / 2), 0)
    matches = [len(names.intersection(row)) for row in keys]
    best = max(matches, default=0)
    found = [i for i, count in enumerate(matches) if count == best > 0]
    # A note such as "Target: default" holds the name too, but little else.
    widest = max((filled[i] for i in found), default=0)
    for row in found:
        if filled[row] > widest / 2 and (row <= first_full or not _is_data(keys, row, names)):
            return Header(row, best)
    return Header(first_full + _has_second_header(keys[first_full : first_full + 3]), 0)


def _has_second_header(keys: Sequence[Sequence[str]]) -> bool:
    """Whether the second row is a full set of different names, above a row that is mostly numbers."""
    if len(keys) < 3 or not all(keys[1]) or len(set(keys[1])) < len(keys[1]):
        return False
    numbers = [sum(not isnan(parse_number(key).value(".")) for key in row) for row in keys]
    return numbers[1] == 0 and numbers[2] > max(len(keys[2]) / 2, 3)


def count_matches(row: Sequence[str], wanted: Sequence[str]) -> int:
    return len(set(map(level_key, wanted)).intersection(map(level_key, row)))


def _is_data(keys: Sequence[Sequence[str]], row: int, names: set[str]) -> bool:
    """Whether the name is really a value, as where `target: bad` names an outcome and not its column."""
    column = next(i for i, key in enumerate(keys[row]) if key in names)
    recurs = sum(other[column : column + 1] == [keys[row][column]] for other in keys) > 1
    return recurs and any(not isnan(parse_number(key).value(".")) for key in keys[row])


def looks_like_data(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row has numbers where the rows below do, and no name over any of them."""
    if list(row) == [str(n) for n in range(len(row))]:
        return False  # As pandas names columns.
    columns = zip(row, *(other for other in below[:10] if len(other) == len(row)), strict=True)
    over_numbers = [top for top, *rest in columns if level_key(top) not in {"", *BLANK_TOKENS} and _numbers(rest)]
    return _numbers(over_numbers)


def _numbers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if level_key(cell) not in {"", *BLANK_TOKENS}]
    return bool(filled) and not any(isnan(parse_number(cell).value(".")) for cell in filled)
