"""Works out a workbook's formulas from its own cells, so that a preview that does not calculate can show them.

It knows only the functions that the workbook uses. Tests hold every result equal to LibreOffice's.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from openpyxl import Workbook
from openpyxl.utils import rows_from_range
from openpyxl.utils.escape import unescape

from scorecard.export.formulas import ERRORS

_TOKEN = re.compile(
    r"""("(?:[^"]|"")*")|(?:'?([\w ]+)'?!)?(\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?)|[<>]=|<>|=|_xlfn\.|ERROR\."""
)
_IN_PYTHON = {"=": "==", "<>": "!=", "_xlfn.": "", "ERROR.": "ERROR_"}


@dataclass
class CellError(Exception):
    code: str


Answer = float | str | bool | CellError


def calculate(workbook: Workbook) -> dict[str, dict[str, Answer]]:
    """The result of each formula, by sheet and cell."""
    # The last sheets hold the steps, so starting there keeps the recursion shallow.
    calculation, sheets = _Calculation(workbook), reversed(workbook.sheetnames)
    return {sheet: {cell: calculation.answer(sheet, cell) for cell in calculation.formulas(sheet)} for sheet in sheets}


class _Calculation:
    def __init__(self, workbook: Workbook) -> None:
        # Asking a sheet for a cell would make it.
        self._sheets: Any = {s.title: {c.coordinate: c for c in s._cells.values()} for s in workbook.worksheets}
        self.answer, self._cells = cache(self._answer), cache(self._values)

    def formulas(self, sheet: str) -> list[str]:
        return [place for place, cell in self._sheets[sheet].items() if cell.data_type == "f"]

    def _answer(self, sheet: str, place: str) -> Any:
        cell = self._sheets[sheet].get(place)
        if cell is None or cell.value is None:
            return None
        if cell.data_type != "f":
            return unescape(cell.value) if cell.data_type == "s" else cell.value
        answer = self._attempt(_parsed(cell.value[1:], sheet))
        return 0 if answer is None else answer

    def _values(self, reference: str) -> Any:
        """A list for a range."""
        sheet, _, cells = reference.partition("!")
        places = [place for row in rows_from_range(cells) for place in row] if ":" in cells else [cells]
        values = [self.answer(sheet, place) for place in places]
        for value in values:
            if isinstance(value, CellError):
                raise value
        return values if ":" in cells else values[0]

    def _attempt(self, node: ast.expr) -> Any:
        try:
            return self._value(node)
        except CellError as error:
            return error
        except ZeroDivisionError:
            return CellError("#DIV/0!")
        except (OverflowError, ValueError):
            return CellError("#NUM!")

    def _value(self, node: Any) -> Any:
        match node:
            case ast.Constant(value):
                return self._cells(value.decode()) if isinstance(value, bytes) else value
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments)
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return _each(_OPERATORS[type(sign)], self._value(left), self._value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return _each(lambda value: -_number(value), self._value(operand))
        return {"TRUE": True, "FALSE": False}[node.id]

    def _call(self, name: str, arguments: list[ast.expr]) -> Any:
        if name == "IF":
            return self._value(arguments[1 if self._value(arguments[0]) else 2])
        if name == "IFERROR":
            first = self._attempt(arguments[0])
            return self._value(arguments[1]) if isinstance(first, CellError) else first
        if name in _TESTS:
            return _TESTS[name](self._attempt(arguments[0]))
        return _FUNCTIONS[name](*[self._value(argument) for argument in arguments])


def _parsed(formula: str, sheet: str) -> ast.expr:
    """Python's parser serves, as its operators, & among them, bind as a spreadsheet's do. A reference becomes bytes."""

    def in_python(token: re.Match[str]) -> str:
        text, other_sheet, cells = token.groups()
        if text:
            return repr(text[1:-1].replace('""', '"'))
        if cells:
            return repr(f"{other_sheet or sheet}!{cells.replace('$', '')}".encode())
        return _IN_PYTHON.get(token[0], token[0])

    return ast.parse(_TOKEN.sub(in_python, formula), mode="eval").body


def _each(function: Callable[..., Any], first: Any, *others: Any) -> Any:
    """Over the one argument that may be a range."""
    if isinstance(first, list):
        return [function(value, *others) for value in first]
    if others and isinstance(others[0], list):
        return [function(first, value) for value in others[0]]
    return function(first, *others)


def _is_number(value: Any) -> bool:
    return not isinstance(value, str | bool | CellError | None)


def _number(value: Any) -> float:
    try:
        number = float(value if value is not None else 0)
    except ValueError:
        raise CellError("#VALUE!") from None
    if not math.isfinite(number):
        raise CellError("#VALUE!")
    return number


def _numbers(*arguments: Any) -> Iterator[float]:
    for argument in arguments:
        yield from filter(_is_number, argument if isinstance(argument, list) else [argument])


def _text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else f"{value:.15G}"


def _difference(left: Any, right: Any) -> float:
    """A spreadsheet takes numbers that agree to 15 digits for equal."""
    left, right = _number(left), _number(right)
    return 0.0 if math.isclose(left, right, rel_tol=2**-48) else float(left - right)


def _comparison(holds: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def compare(left: Any, right: Any) -> bool:
        if isinstance(left, str) or isinstance(right, str):
            # Text sorts after every number.
            return holds(*((not _is_number(value), _text(value).lower()) for value in (left, right)))
        return holds(_difference(left, right), 0)

    return compare


def _find(part: Any, whole: Any) -> int:
    if place := _text(whole).find(_text(part)) + 1:
        return place
    raise CellError("#VALUE!")


def _match(value: Any, cells: list[Any], _exact: int) -> int:
    if value in cells:
        return cells.index(value) + 1
    raise CellError("#N/A")


def _substitute(text: Any, old: str, new: str, instance: float = 0) -> str:
    parts = _text(text).split(old) if old else [_text(text)]
    if not instance:
        return new.join(parts)
    before, after = parts[: int(instance)], parts[int(instance) :]
    return old.join(before) + (new + old.join(after) if after else "")


_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: lambda left, right: _difference(left, -_number(right)),
    ast.Sub: _difference,
    ast.Mult: lambda left, right: _number(left) * _number(right),
    ast.Div: lambda left, right: _number(left) / _number(right),
    ast.BitAnd: lambda left, right: _text(left) + _text(right),
    ast.Eq: _comparison(operator.eq),
    ast.NotEq: _comparison(operator.ne),
    ast.Lt: _comparison(operator.lt),
    ast.LtE: _comparison(operator.le),
    ast.Gt: _comparison(operator.gt),
    ast.GtE: _comparison(operator.ge),
}
_TESTS: dict[str, Callable[[Any], Any]] = {
    "ISNUMBER": _is_number,
    "ISLOGICAL": lambda value: isinstance(value, bool),
    "ISERROR": lambda value: isinstance(value, CellError),
    "ERROR_TYPE": lambda error: ERRORS.index(error.code) + 1,
}
"""These take an error as a value."""
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "AND": lambda *conditions: all(conditions),
    "OR": lambda *conditions: any(conditions),
    "NOT": operator.not_,
    "CHOOSE": lambda place, *choices: choices[int(place) - 1],
    "ABS": lambda value: abs(_number(value)),
    "EXP": lambda value: math.exp(_number(value)),
    "INT": lambda value: math.floor(_number(value)),
    "ROUND": lambda value, places: round(_number(value), int(places)) + 0.0,  # Never of a half.
    "LN": lambda value: math.log(_number(value)),
    "SQRT": lambda value: math.sqrt(_number(value)),
    "MOD": operator.mod,
    "VALUE": _number,
    "SUM": lambda *cells: math.fsum(_numbers(*cells)),
    "MIN": lambda *cells: min(_numbers(*cells), default=0),
    "MAX": lambda *cells: max(_numbers(*cells), default=0),
    "SMALL": lambda cells, place: sorted(_numbers(cells))[int(place) - 1],
    "COUNTIF": lambda cells, value: cells.count(value),
    "SUMIF": lambda keys, key, cells: math.fsum(cell for own, cell in zip(keys, cells, strict=True) if own == key),
    "SUMPRODUCT": lambda *ranges: math.fsum(map(math.prod, zip(*ranges, strict=True))),
    "INDEX": lambda cells, place: cells[int(place) - 1],
    "MATCH": _match,
    "CHAR": chr,
    "UNICHAR": chr,
    "EXACT": lambda left, right: _each(lambda one, other: _text(one) == _text(other), left, right),
    "FIND": _find,
    "LEN": lambda text: len(_text(text)),
    "LEFT": lambda text, letters=1: _text(text)[: int(letters)],
    "RIGHT": lambda text, letters=1: _text(text)[-int(letters) :] if letters else "",
    "MID": lambda text, start, letters: _text(text)[int(start) - 1 :][: int(letters)],
    "LOWER": lambda text: _text(text).lower(),
    "REPT": lambda text, times: _text(text) * int(times),
    "SUBSTITUTE": _substitute,
    "TRIM": lambda text: re.sub(" +", " ", _text(text)).strip(" "),
}
