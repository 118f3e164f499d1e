"""Data frames as CSV that loses no digit and that a spreadsheet will not run as formulas."""

import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
# A spreadsheet may skip spaces and control characters, and take a full-width sign for a plain one.
_SIGN = r"[\s\x00-\x1f\ufeff]*[-=+@－＝＋＠]"
_FORMULA = re.compile(rf"[\t\r\n]|{_SIGN}")
# It may also split an unquoted field at a tab or a semicolon.
_NEEDS_QUOTES = re.compile(rf'[",\t\r\n]|;{_SIGN}')
_ROWS_AT_ONCE = 100_000


def to_csv(frame: pd.DataFrame, guard: str = "'") -> bytes:
    """UTF-8 with LF line ends, without the index. A missing value is an empty field.

    `guard` goes before text that a spreadsheet would run as a formula.
    """
    parts = [_lines([_encoded([_text(str(header), guard)]) for header in frame.columns])]
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        rows = frame.iloc[start : start + _ROWS_AT_ONCE]
        parts.append(_lines([_fields(column, guard) for _, column in rows.items()]))
    return b"".join(parts)


def _lines(columns: list[pa.Array]) -> bytes:
    if len(columns) == 1:
        # Readers skip an empty line.
        columns = [pc.if_else(pc.equal(columns[0], b""), b'""', columns[0])]
    comma, line_end = _encoded([",", "\n"])
    lines = pc.binary_join_element_wise(*columns, comma)
    text: bytes = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), line_end)[0].as_py()
    return text + b"\n"


def _fields(column: "pd.Series[Any]", guard: str) -> pa.Array:
    if column.dtype == object:
        # Factorizing would take 1 and True for one value.
        values = zip(column, column.isna(), strict=True)
        return _encoded(["" if blank else _field(value, guard) for value, blank in values])
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        return pa.array(column.to_numpy()).cast(pa.string()).cast(pa.large_binary())
    codes, distinct = pd.factorize(column)
    write = _text if isinstance(column.dtype, pd.StringDtype) else _field
    return _encoded(["", *(write(value, guard) for value in distinct.tolist())]).take(codes + 1)


def _encoded(texts: list[str]) -> pa.Array:
    return pa.array([text.encode(errors="backslashreplace") for text in texts], pa.large_binary())


def _field(value: object, guard: str) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return repr(float(value) + 0.0).removesuffix(".0")
    return _text(str(value), guard)


def _text(text: str, guard: str) -> str:
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text.strip(" ")):
        text = guard + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
