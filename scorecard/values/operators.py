"""The operators that `expressions.py` specifies: the types of each, and its value for columns and for one applicant."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import reduce
from math import isfinite, nan
from typing import Any, Literal, NamedTuple

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.values.codes import tag_of, tagged, tags_of
from scorecard.values.columns import Column, NumberColumn, TextColumn
from scorecard.values.dates import day_of
from scorecard.values.levels import level_key, level_text

Type = Literal["number", "category", "date", "truth"]
Operator = Literal[
    "amount", "code", "add", "subtract", "multiply", "divide", "abs", "trunc", "least", "greatest", "days", "months",
    "left", "less", "equal", "in", "blank", "not", "and", "or", "case", "coalesce",
]  # fmt: skip
Value = float | str | None
"""One cell that has been read. A blank is NaN, or None for a level."""


class Meaning(NamedTuple):
    takes: str
    """A pattern over the first letters of the arguments' types."""
    gives: Type | None
    """None for the type of its last argument."""
    for_columns: Callable[..., Column]
    for_one: Callable[..., Value]


def result_type(name: Operator, given: Sequence[Type]) -> Type:
    meaning = OPERATORS[name]
    if not re.fullmatch(meaning.takes, "".join(one[0] for one in given)):
        raise ValueError(f"{name} cannot take {', '.join(given) or 'nothing'}")
    return meaning.gives or given[-1]


def _floats(column: NumberColumn) -> Floats:
    return np.asarray(column.values, dtype=float)


def _null(column: Column) -> Flags:
    return column.codes < 0 if isinstance(column, TextColumn) else np.isnan(column.values)


def _is_null(value: Value) -> bool:
    return value is None or value != value


def _strict(
    takes: str, gives: Type | None, of_numbers: Callable[..., Any], of_arrays: Callable[..., Any] | None = None
) -> Meaning:
    """Of numbers, and NULL if any is. `of_numbers` serves for arrays too, unless another is given."""

    def for_columns(*columns: NumberColumn) -> NumberColumn:
        result = (of_arrays or of_numbers)(*map(_floats, columns))
        known = reduce(operator.and_, (~_null(column) for column in columns), np.isfinite(result))
        return NumberColumn(np.where(known, result, nan))

    def for_one(*values: float) -> float:
        for value in values:
            if value != value:
                return nan
        result = of_numbers(*values)
        return float(result) if isfinite(result) else nan

    return Meaning(takes, gives, for_columns, for_one)


def _truth(holds: Flags, unknown: Flags) -> NumberColumn:
    return NumberColumn(np.where(unknown, nan, holds))


def _completed(months: Any, days: Any) -> Any:
    return months - 1 * ((months > 0) & (days < 0)) + 1 * ((months < 0) & (days > 0))


def _months(first: Floats, second: Floats) -> Any:
    start, end = (np.nan_to_num(days).astype(np.int64).astype("datetime64[D]") for days in (first, second))
    start_month, end_month = start.astype("datetime64[M]"), end.astype("datetime64[M]")
    months, days = end_month - start_month, (end - end_month) - (start - start_month)
    return _completed(months.astype(np.int64), days.astype(np.int64))


def _months_for_one(first: float, second: float) -> float:
    start, end = day_of(first), day_of(second)
    return float(_completed(12 * (end.year - start.year) + end.month - start.month, end.day - start.day))


def _on_common_levels(columns: Sequence[TextColumn]) -> tuple[list[Integers], tuple[str, ...]]:
    """The codes of each among the levels of all, which keep the first spelling and are sorted as a read column's."""
    spellings: dict[str, str] = {}
    for column in columns:
        for level in column.levels:
            spellings.setdefault(level_key(level), level)
    code_of = {key: code for code, key in enumerate(sorted(spellings.keys() - {""}))}
    maps = [np.array([*(code_of.get(level_key(level), -1) for level in c.levels), -1], np.int32) for c in columns]
    return [new[c.codes] for new, c in zip(maps, columns, strict=True)], tuple(spellings[key] for key in code_of)


def _left(column: TextColumn, length: NumberColumn) -> TextColumn:
    cut = tuple(level_text(level[: int(length.values[0])]) for level in column.levels)
    (codes,), levels = _on_common_levels([TextColumn(column.codes, cut)])
    return TextColumn(codes, levels)


def _left_for_one(level: str | None, length: float) -> Value:
    return None if level is None else level_text(level[: int(length)]) or None


def _in(column: Any, *others: Any) -> NumberColumn:
    every = [column, *others]
    own, *theirs = _on_common_levels(every)[0] if isinstance(column, TextColumn) else list(map(_floats, every))
    if len(theirs) == 1:
        return _truth(own == theirs[0], _null(column) | _null(others[0]))
    return _truth(np.isin(own, np.concatenate(theirs)), _null(column))


def _in_for_one(value: Any, *others: Any) -> float:
    if _is_null(value) or _is_null(others[0]):
        return nan
    return float(level_key(value) in map(level_key, others) if isinstance(value, str) else value in others)


def _tags(codes: Sequence[str]) -> list[int]:
    return [tag_of(value) for value in tagged(tuple(codes)).values()]


def _code(column: NumberColumn, *codes: TextColumn) -> NumberColumn:
    tags = np.array(_tags([code.levels[0] for code in codes]), np.uint64)
    return NumberColumn(np.isin(tags_of(column.values), tags).astype(float))


def _amount(values: Floats, *codes: Floats) -> Floats:
    return np.where(np.isin(values, codes), nan, values) if codes else values


def _logic(settles: float) -> Meaning:
    def for_columns(*columns: NumberColumn) -> NumberColumn:
        settled = reduce(operator.or_, (column.values == settles for column in columns))
        return _truth(settled == settles, reduce(operator.or_, map(_null, columns)) & ~settled)

    def for_one(*values: float) -> float:
        return settles if settles in values else nan if any(map(_is_null, values)) else 1 - settles

    return Meaning("tt+", "truth", for_columns, for_one)


def _first(chosen: Sequence[Flags], columns: Sequence[Any]) -> Column:
    """The first column that is chosen in each row, or else the last."""
    is_text = isinstance(columns[0], TextColumn)
    values, levels = _on_common_levels(columns) if is_text else (list(map(_floats, columns)), ())
    result: Any = values[-1]
    for rows, own in zip(reversed(chosen), reversed(values[:-1]), strict=True):
        result = np.where(rows, own, result)
    return TextColumn(result, levels) if is_text else NumberColumn(np.where(np.isfinite(result), result, nan))


def _case(*parts: Any) -> Column:
    return _first([truth.values == 1 for truth in parts[:-1:2]], [*parts[1::2], parts[-1]])


def _case_for_one(*parts: Value) -> Value:
    return next((parts[place + 1] for place in range(0, len(parts) - 1, 2) if parts[place] == 1), parts[-1])


OPERATORS: dict[Operator, Meaning] = {
    "amount": _strict("n+", "number", lambda value, *codes: nan if value in codes else value, _amount),
    "code": Meaning(
        "nc+", "truth", _code, lambda value, *codes: float(value != value and tag_of(value) in _tags(codes))
    ),
    "add": _strict("nn", "number", operator.add),
    "subtract": _strict("nn", "number", operator.sub),
    "multiply": _strict("nn", "number", operator.mul),
    "divide": _strict("nn", "number", lambda top, bottom: top / bottom if bottom else nan, np.divide),
    "abs": _strict("n", "number", abs),
    "trunc": _strict("n", "number", lambda value: np.trunc(value) + 0.0),
    "least": _strict("nn+|dd+", None, min, lambda *values: reduce(np.minimum, values)),
    "greatest": _strict("nn+|dd+", None, max, lambda *values: reduce(np.maximum, values)),
    "days": _strict("dd", "number", lambda first, second: second - first),
    "months": _strict("dd", "number", _months_for_one, _months),
    "left": Meaning("cn", "category", _left, _left_for_one),
    "less": _strict("nn|dd", "truth", operator.lt),
    "equal": Meaning("nn|dd|cc", "truth", _in, _in_for_one),
    "in": Meaning("nn+|cc+", "truth", _in, _in_for_one),
    "blank": Meaning(".", "truth", lambda c: NumberColumn(_null(c).astype(float)), lambda x: float(_is_null(x))),
    "not": _strict("t", "truth", lambda truth: 1 - truth),
    "and": _logic(0.0),
    "or": _logic(1.0),
    "case": Meaning(r"t(.)(?:t\1)*\1", None, _case, _case_for_one),
    "coalesce": Meaning(
        r"(.)\1+",
        None,
        lambda *columns: _first([~_null(column) for column in columns[:-1]], columns),
        lambda *values: next((value for value in values if not _is_null(value)), values[-1]),
    ),
}
