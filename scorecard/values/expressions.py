"""Expressions over a card's inputs. Each kind of node is a frozen class with the members of `Name`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Literal

from scorecard.values.columns import Column, ColumnType

Value = float | str | None
"""One cell that has been read. A blank is NaN, or None for a level."""


@dataclass(frozen=True)
class Name:
    """An input as it was read."""

    name: str
    kind: Literal["name"] = "name"
    """Tells the nodes apart in a saved card."""

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.name,)

    def type(self, types: Mapping[str, ColumnType]) -> ColumnType:
        return types[self.name]

    def evaluate(self, columns: Mapping[str, Column]) -> Column:
        return columns[self.name]

    def for_one(self) -> Callable[[Mapping[str, Value]], Value]:
        """As `evaluate`, for one applicant. The tree is walked once, and not for each of them."""
        return itemgetter(self.name)


Expression = Name
