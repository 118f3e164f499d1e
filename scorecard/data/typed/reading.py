"""Apply a `Reading` to a column or to one value. Building and scoring both read through here."""

from collections import Counter
from math import nan

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.data.typed.dates import read_dates
from scorecard.data.typed.decimals import had_points
from scorecard.data.typed.doubts import check_marks, takes_comma
from scorecard.io.cells import Cells, Rows, first_row, narrow
from scorecard.io.table import Table
from scorecard.io.written import WrittenNumbers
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
    cells = table.cells(header)
    if mark == "," and had_points(table, cells):
        cells = table.cells_as_written(header)  # The reader took any 1.200 for 1.2.
    written = WrittenNumbers.parse(cells.texts, missing + reading.codes)
    _refuse_text(table, header, cells, written, rows, NO_NUMBER_WAY_OUT)
    check_marks(table, header, cells, written, reading.decimal, rows)
    codes = missing_numbers(reading.missing, reading.decimal) | missing_numbers(table.options.missing, mark)
    return _numbers(cells, written.values(takes_comma(table, written, reading.decimal)), codes, reading)


def read_numbers(
    table: Table,
    header: str,
    cells: Cells,
    written: WrittenNumbers,
    reading: Reading,
    rows: Rows,
    way_out: str,
) -> NumberColumn:
    """When building: read under `reading.decimal` alone, and refuse any text that is then no number."""
    _refuse_text(table, header, cells, written, rows, way_out)
    per_text = written.under(reading.decimal)
    refused = np.isnan(per_text) & written.is_number
    if refused.any() and (position := first_row(cells.spread(refused, False), rows)) is not None:
        problem = (
            f"is not a number where the decimal mark is '{reading.decimal}'. "
            "Write the whole column with one mark, and name that one in data.decimal."
        )
        raise table.error(header, position, problem)
    return _numbers(cells, per_text, missing_numbers(reading.missing, reading.decimal), reading)


def _refuse_text(table: Table, header: str, cells: Cells, written: WrittenNumbers, rows: Rows, way_out: str) -> None:
    refused = written.is_other_text
    if refused.any() and (position := first_row(cells.spread(refused, False), rows)) is not None:
        raise table.error(header, position, f"is not a number. {way_out}")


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
