"""A characteristic's rules as the branches of a CASE, on a value that earlier steps have read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.card.rules import Rule
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.syntax import (
    among,
    among_texts,
    comment,
    cut,
    numbers,
)


class Read(NamedTuple):
    """A value, in terms of the columns that hold it."""

    blank: str
    number: str = ""
    key: str = ""
    unread: str = ""
    """Holds for text that is neither a value nor blank. Empty where the database itself refuses such text."""


def by_cell(grid: Grid, rows: Sequence[str], results: Sequence[object]) -> Iterator[tuple[str, str]]:
    """`rows` are the columns that hold the row of each side."""
    for rectangle, slot, result in zip(grid.rectangles, grid.slots, results, strict=True):
        tests = (among(column, list(map(str, own))) for column, own in zip(rows, rectangle, strict=True))
        yield " AND ".join(tests), f"{result} {comment(slot.label)}"


def by_row(dialect: Dialect, bins: Bins, value: Read, results: Sequence[object]) -> Iterator[tuple[str, str]]:
    for rule in bins.rules:
        unreadable = dialect.ascii_literals and not "".join(rule.keys).isascii()
        shown = f" {comment(', '.join(rule.keys))}" if unreadable else ""
        yield _condition(dialect, rule, value), f"{results[rule.row]}{shown}"


def _condition(dialect: Dialect, rule: Rule, value: Read) -> str:
    def compared(sign: str, number: float) -> str:
        return f"{value.number} {sign} {cut(dialect, number, joins_lower=sign in ('<=', '>'))}"

    match rule.test:
        case "blank":
            return value.blank
        case "equals":
            return among(value.number, numbers(dialect, rule.number))
        case "in":
            return among_texts(dialect, value.key, rule.keys)
        case "below":
            return compared(*rule.upper_test)
        case "otherwise":
            # Text that is no number is not blank either, so it meets no rule and the score is NULL.
            if rule.lower_test is None:
                return value.number and f"{value.number} IS NOT NULL"
            return compared(*rule.lower_test)
