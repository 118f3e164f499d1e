"""Guess special codes: words, and spikes that lie apart from the other values of a number column."""

import re
from collections.abc import Mapping

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.data.typed.reading import read_levels
from scorecard.io.table import Table
from scorecard.io.written import WrittenNumbers

_LOOKS_LIKE_A_CODE = re.compile(r"9{2,}|9+[5-8]|7{3,}|8{3,}")
_MOST_CODES = 6
_LEAST_ROWS = 5


def special_codes(values: Floats) -> tuple[int, ...]:
    distinct, rows = np.unique(values[np.isfinite(values)], return_counts=True)
    high = _codes_at_the_top(distinct, rows)
    distinct, rows = distinct[: len(distinct) - len(high)], rows[: len(rows) - len(high)]
    low = _negative_codes(distinct, rows) or [-code for code in _codes_at_the_top(-distinct[::-1], rows[::-1])]
    return tuple(sorted(low + high))


def words_among_numbers(table: Table, header: str, rows: Flags) -> tuple[str, ...]:
    """A few words that recur, such as NOHIT. One that stands alone, or starts with a digit, is rather a slip."""
    cells = table.cells(header)
    counts = cells.text_counts(rows) * WrittenNumbers.parse(cells.texts, table.options.missing).is_other_text
    words = read_levels(cells, counts, ())
    times = np.bincount(words.codes[rows].astype(np.intp) + 1, minlength=len(words.levels) + 1)[1:]
    recur = 0 < len(times) <= _MOST_CODES and times.min() > 1 and times.max() >= _LEAST_ROWS
    return words.levels if recur and all(word[0].isalpha() for word in words.levels) else ()


def common_to_all(found: Mapping[str, tuple[int, ...]], numbers: Mapping[str, Floats]) -> tuple[int, ...]:
    """The codes that are a convention of the whole file: in many columns, and an ordinary value in none."""
    holders = [name for name, codes in found.items() if codes]
    if len(holders) < max(3, len(numbers) / 2):
        return ()
    codes = {code for name in holders for code in found[name]}
    return tuple(
        code for code in sorted(codes) if all(code in found[n] or not (v == code).any() for n, v in numbers.items())
    )


def _negative_codes(distinct: Floats, rows: Integers) -> list[int]:
    """A few negative whole numbers in a column that otherwise starts at zero or above."""
    negative = distinct < 0
    codes, rest = distinct[negative], distinct[~negative]
    if not 0 < len(codes) <= _MOST_CODES or len(rest) < 2 or (codes % 1).any() or rows[negative].max() < _LEAST_ROWS:
        return []
    steps = np.diff(distinct[len(codes) - 1 :])
    # In -2, -1, 0, 1, 2 the negatives are part of the scale, unless -1 is the lone one below a long scale.
    apart = steps[0] > 2 * np.median(steps[1:]) or (len(codes) == 1 and len(rest) > 20)
    spike = len(rest) < 50 or rows[negative].max() >= 2 * np.median(rows) or steps[0] > 1
    return [int(code) for code in codes] if (apart and spike) or _are_code_like(-codes) else []


def _are_code_like(values: Floats) -> bool:
    return all(_LOOKS_LIKE_A_CODE.fullmatch(f"{value:.0f}") for value in values)


def _codes_at_the_top(distinct: Floats, rows: Integers) -> list[int]:
    for count in range(min(_MOST_CODES, len(distinct) - 3), 0, -1):
        codes, rest = distinct[-count:], distinct[:-count]
        # The values just below a real maximum are about as rare as it is.
        spike = rows[-count:].max() >= _LEAST_ROWS
        towers = rows[-count:].max() >= 4 * rows[:-count][-3:].max()
        gap, spread = codes[0] - rest[-1], rest[-1] - rest[0]
        if spike and not (codes % 1).any():
            looks_coded = _are_code_like(codes) and (gap > spread or (towers and gap > 1))
            if looks_coded or (gap > 5 * spread and len(rest) > 10 and rows[-count:].min() >= _LEAST_ROWS):
                return [int(code) for code in codes]
    return []
