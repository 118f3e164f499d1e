"""Apply a `Reading` to a column or to one value. Building and scoring both read through here."""

from collections import Counter
from math import nan

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.data.typed.dates import read_dates
from scorecard.data.typed.decimals import NumberCells, had_points
from scorecard.data.typed.doubts import check_marks, takes_comma
from scorecard.io.cells import Cells, Rows, narrow
from scorecard.io.table import Table
from scorecard.values.cell import NO_NUMBER_WAY_OUT
from scorecard.values.codes import tagged
from scorecard.values.columns import Column, NumberColumn, Reading, TextColumn
from scorecard.values.levels import level_key, level_text
from scorecard.values.numbers import missing_keys, missing_numbers


def read_column(table: Table, header: str, reading: Reading, rows: Rows = None) -> Column:
    """Read new rows as building read them. Nothing outside `rows` is an error."""
    if reading.type == "date":
        return read_dates(table, header, reading, rows)
    missing = (*reading.missing, *table.options.missing)
    if reading.type == "category":
        cells = table.cells_as_written(header).as_text()
        return read_levels(cells, cells.text_counts(rows), missing)
    mark = table.options.decimal or reading.decimal
    as_written = mark == "," and had_points(table, table.cells(header))  # The reader took any 1.200 for 1.2.
    raw = NumberCells.of(table, header, rows, missing + reading.codes, as_written=as_written)
    raw.refuse(raw.written.is_other_text, f"is not a number. {NO_NUMBER_WAY_OUT}")
    check_marks(raw, reading.decimal)
    codes = missing_numbers(reading.missing, reading.decimal) | missing_numbers(table.options.missing, mark)
    return _numbers(raw.cells, raw.written.values(takes_comma(raw, reading.decimal)), codes, reading)


def read_numbers(raw: NumberCells, reading: Reading, way_out: str) -> NumberColumn:
    """When building: read under `reading.decimal` alone, and refuse any text that is then no number."""
    per_text = raw.written.under(reading.decimal)
    raw.refuse(raw.written.is_other_text, f"is not a number. {way_out}")
    raw.refuse(
        np.isnan(per_text) & raw.written.is_number,
        f"is not a number where the decimal mark is '{reading.decimal}'. "
        "Write the whole column with one mark, and name that one in data.decimal.",
    )
    return _numbers(raw.cells, per_text, missing_numbers(reading.missing, reading.decimal), reading)


def _numbers(cells: Cells, per_text: Floats, codes: frozenset[float], reading: Reading) -> NumberColumn:
    if tags := tagged(reading.codes):
        per_text, words = per_text.copy(), np.flatnonzero(np.isnan(per_text))
        per_text[words] = [tags.get(level_key(text), nan) for text in cells.texts.take(words).to_pylist()]
    values = cells.numbers
    if values is None:
        values = cells.spread(per_text, nan)
    elif not np.isnan(per_text).all() or (tags and len(per_text)):
        values = np.where(np.isnan(values), cells.spread(per_text, nan), values)
    if codes and (coded := np.isin(values, list(codes))).any():
        values = np.where(coded, nan, values)
    return NumberColumn(values)


def read_levels(cells: Cells, counts: Integers, missing: tuple[str, ...]) -> TextColumn:
    """Merge the spellings of each level. Neither their order nor their print depends on the row order."""
    blank_keys = missing_keys(missing)
    present = np.flatnonzero(counts)
    texts = cells.texts.take(present).to_pylist()
    keys = [level_key(text) for text in texts]
    spellings: Counter[tuple[str, str]] = Counter()
    for key, text, count in zip(keys, texts, counts[present].tolist(), strict=True):
        if key not in blank_keys:
            spellings[key, level_text(text)] += count
    commonest: dict[str, str] = {}
    for key, spelling in sorted(spellings, key=lambda pair: (pair[0], -spellings[pair], pair[1])):
        commonest.setdefault(key, spelling)
    code_of = {key: code for code, key in enumerate(commonest)}
    per_text = np.full(len(counts), -1)
    per_text[present] = [code_of.get(key, -1) for key in keys]
    return TextColumn(cells.spread(narrow(per_text, len(code_of)), -1), tuple(commonest.values()))
