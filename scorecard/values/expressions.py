"""Expressions over a card's inputs: a tree of names, constants and calls, with SQL's three-valued logic.

This is what every scorer renders. Numbers are doubles throughout. A blank is NULL, and an operator gives NULL if any
argument is NULL, unless the table says otherwise. A text code among numbers is NULL. Levels are compared by their
`level_key`, and a constant level is stored as it is printed.

| operator | arguments | gives |
| --- | --- | --- |
| `amount` | a number input, then any constants | the input; NULL where it is infinite or equals one of them |
| `code` | a number input, then constant texts | whether its cell is one of those text codes. Never NULL |
| `add`, `subtract`, `multiply` | two numbers | a number |
| `divide` | two numbers | a number; NULL where the second is 0 |
| `abs` | a number | a number |
| `trunc` | a number | its whole part, towards zero |
| `least`, `greatest` | two or more numbers, or dates | the same; NULL if any is |
| `days` | two dates | the second less the first |
| `months` | two dates | 12 * years + months from the first to the second; one less if that is above 0 and the
  second's day of the month is lower, and one more if it is below 0 and that day is higher |
| `left` | a level, a constant number | its first so many characters, read as a level again |
| `less` | two numbers, or dates | a truth |
| `equal` | two numbers, dates or levels | a truth |
| `in` | a number or level, then constants, none NULL | a truth |
| `blank` | anything | whether it is NULL. Never NULL |
| `not` | a truth | a truth |
| `and`, `or` | two or more truths | false (true) if any is; else NULL if any is; else true (false) |
| `case` | truth, value, truth, value, ..., last value | the value after the first that is true, or else the last |
| `coalesce` | two or more of one type | the first that is not NULL |

The values of `case` and `coalesce` may be of any one type, truths too. A characteristic is a number or a level.
All else that an analyst may write is lowered to these, and so is the tolerance of `values/tolerance.py`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import nan
from operator import itemgetter
from typing import Annotated, Literal

import numpy as np
from pydantic import Discriminator

from scorecard.values.columns import Column, InputType, NumberColumn, TextColumn
from scorecard.values.operators import OPERATORS, Operator, Type, Value, result_type

__all__ = ["Call", "Constant", "Expression", "Name", "Operator", "Type", "Value", "call", "nodes"]

ForOne = Callable[[Mapping[str, Value]], Value]


@dataclass(frozen=True)
class Name:
    """An input as it was read."""

    name: str
    kind: Literal["name"] = "name"
    """Tells the nodes apart in a saved card."""

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.name,)

    def type(self, types: Mapping[str, InputType]) -> Type:
        return types[self.name]

    def evaluate(self, columns: Mapping[str, Column]) -> Column:
        """A date is its days since 1970 and a truth is 1 or 0, both with NaN for NULL."""
        return columns[self.name]

    def for_one(self) -> ForOne:
        """As `evaluate`, for one applicant. The tree is walked once, and not for each of them."""
        return itemgetter(self.name)


@dataclass(frozen=True)
class Constant:
    value: float | str | None
    """None is NULL. A date is its days since 1970-01-01, and a truth is 1 or 0."""
    of: Type = "number"
    kind: Literal["constant"] = "constant"

    def __post_init__(self) -> None:
        if self.value is not None and isinstance(self.value, str) != (self.of == "category"):
            raise ValueError(f"the constant {self.value!r} is not of type {self.of}")

    @property
    def inputs(self) -> tuple[str, ...]:
        return ()

    def type(self, types: Mapping[str, InputType]) -> Type:
        return self.of

    def evaluate(self, columns: Mapping[str, Column]) -> Column:
        """One row, which stands for all."""
        if self.of != "category":
            return NumberColumn(np.array([self.value], dtype=float))
        return TextColumn(np.array([-1]), ()) if self.value is None else TextColumn(np.array([0]), (str(self.value),))

    def for_one(self) -> ForOne:
        value = nan if self.value is None and self.of != "category" else self.value
        return lambda _: value


@dataclass(frozen=True)
class Call:
    operator: Operator
    arguments: "tuple[Expression, ...]"
    kind: Literal["call"] = "call"

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for argument in self.arguments for name in argument.inputs))

    def type(self, types: Mapping[str, InputType]) -> Type:
        """A ValueError if the arguments do not suit the operator."""
        return result_type(self.operator, [argument.type(types) for argument in self.arguments])

    def evaluate(self, columns: Mapping[str, Column]) -> Column:
        with np.errstate(all="ignore"):
            return OPERATORS[self.operator].for_columns(*(argument.evaluate(columns) for argument in self.arguments))

    def for_one(self) -> ForOne:
        apply, parts = OPERATORS[self.operator].for_one, [argument.for_one() for argument in self.arguments]
        return lambda values: apply(*[part(values) for part in parts])


Expression = Annotated[Name | Constant | Call, Discriminator("kind")]


def call(operator: Operator, *arguments: Expression | float | str) -> Call:
    """A bare number or text is a constant."""

    def node(given: Expression | float | str) -> Expression:
        if isinstance(given, str):
            return Constant(given, "category")
        return Constant(float(given)) if isinstance(given, int | float) else given

    return Call(operator, tuple(map(node, arguments)))


def nodes(expression: Expression) -> Iterator[Expression]:
    """The expression and all within it, each before its arguments."""
    yield expression
    for argument in expression.arguments if isinstance(expression, Call) else ():
        yield from nodes(argument)
