"""Data frames as CSV that loses no digit and that a spreadsheet will not run as formulas."""

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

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
    parts = [_lines([[_text(str(header), guard)] for header in frame.columns])]
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        rows = frame.iloc[start : start + _ROWS_AT_ONCE]
        parts.append(_lines([_fields(column, guard) for _, column in rows.items()]))
    return b"".join(parts)


def _lines(columns: list[list[str]]) -> bytes:
    if len(columns) == 1:
        # Readers skip an empty line.
        columns = [[field or '""' for field in columns[0]]]
    text = "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"
    return text.encode(errors="backslashreplace")


def _fields(column: "pd.Series[Any]", guard: str) -> list[str]:
    if column.dtype == object:
        # Factorizing would take 1 and True for one value.
        return ["" if blank else _field(value, guard) for value, blank in zip(column, column.isna(), strict=True)]
    codes, distinct = pd.factorize(column)
    write = str if pd.api.types.is_integer_dtype(column.dtype) else partial(_field, guard=guard)
    fields: list[str] = np.array([*map(write, distinct.tolist()), ""], dtype=object)[codes].tolist()
    return fields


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
