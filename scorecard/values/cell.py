"""One cell, as any Python value, read as the card's columns are."""

import re
from datetime import date, timedelta
from decimal import Decimal
from math import isnan, nan
from numbers import Integral, Real
from typing import Any

from scorecard.errors import DataError
from scorecard.values.codes import tagged
from scorecard.values.columns import Reading
from scorecard.values.dates import EPOCH, TIME_OF_DAY, read_day
from scorecard.values.levels import level_key, level_text
from scorecard.values.numbers import BLANK_TOKENS, PLAIN, missing_keys, missing_numbers, parse_number
from scorecard.values.wording import quoted

# Past this a float drops digits, which an id must keep.
EXACT_INTEGERS = 2**53


def number_as_level(number: float) -> str:
    if isinstance(number, int) or (number.is_integer() and abs(number) < 1e19):
        return str(int(number))
    return repr(number)


def plain_value(value: Any) -> float | str | None:
    """Any Python value as a stored number, a text, or None for a blank."""
    if isinstance(value, str):
        return str.__str__(value)
    # NumPy's and pandas' types are known by name, so that a scoring service or an exported module need not import them.
    kind = type(value).__name__
    if value is None or kind in ("NAType", "NaTType"):
        return None
    if kind in ("bool", "bool_"):
        return str(value)
    if isinstance(value, timedelta):
        return value / timedelta(days=1)
    if kind == "timedelta64":
        return plain_value(value / type(value)(1, "D"))
    if isinstance(value, Integral):
        return float(value) if abs(int(value)) <= EXACT_INTEGERS else str(value)
    if kind in ("float32", "float16"):
        value = float(str(value))
    if isinstance(value, Decimal) and value.is_finite() and value == int(value):
        return plain_value(int(value))
    if isinstance(value, Real | Decimal):
        return None if value != value else float(value)
    if kind == "datetime64":
        return None if value != value else str(value.astype("datetime64[D]"))
    if isinstance(value, date):
        return value.isoformat()[:10]
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


_is_plain = re.compile(PLAIN).fullmatch
NO_NUMBER_WAY_OUT = "Correct it, or list it under data.missing (--missing when scoring) if it means blank."


def read_cell(value: object, reading: Reading, name: str) -> float | str | None:
    """One value, as `read_column` reads a column of one row. A blank is NaN, or None for a category."""
    if reading.type == "category":
        if type(value) is not str:
            value = plain_value(value)
            if value is None:
                return None
            value = value if isinstance(value, str) else number_as_level(value)
        level = level_text(value)
        if not level or (reading.missing and level_key(level) in missing_keys(reading.missing)):
            return None
        return level
    if reading.type == "date":
        return _read_date(read_cell(value, Reading("category", reading.missing), name), reading, name)
    if type(value) is float:
        number = value
    elif (type(value) is int and abs(value) <= EXACT_INTEGERS) or (type(value) is str and _is_plain(value)):
        number = float(value)
    else:
        return _read_unusual_number(plain_value(value), reading, name)
    return nan if reading.missing and number in missing_numbers(reading.missing, reading.decimal) else number


def _read_date(text: float | str | None, reading: Reading, name: str) -> float:
    if not isinstance(text, str) or is_no_day(text, reading.missing):
        return nan
    if (day := read_day(text, reading.date_format, reading.first_year)) is None:
        raise DataError(f"Column '{name}': {quoted(text)} {not_a_date(reading.date_format)}")
    return float((day - EPOCH).days)


def is_no_day(text: str, missing: tuple[str, ...]) -> bool:
    """A day that is listed as missing is so at any time of day."""
    key, listed = level_key(text), missing_keys(missing)
    return key in BLANK_TOKENS or key in listed or level_key(re.sub(TIME_OF_DAY, "", text)) in listed


def not_a_date(form: str | None) -> str:
    return f"is not a date. Write it as 2024-06-30{f', or in the format {form}' if form else ''}."


def _read_unusual_number(value: float | str | None, reading: Reading, name: str) -> float:
    if isinstance(value, str):
        key = level_key(value)
        if key in (codes := tagged(reading.codes)):
            return codes[key]
        if key in BLANK_TOKENS or key in missing_keys(reading.missing):
            return nan
        number = parse_number(value).value(reading.decimal)
        if isnan(number):
            raise DataError(f"Column '{name}': {quoted(value)} is not a number. {NO_NUMBER_WAY_OUT}")
        value = number
    return nan if value is None or value in missing_numbers(reading.missing, reading.decimal) else value
