"""A characteristic's rules as one CASE, on a value that earlier steps have read."""

from typing import NamedTuple

from scorecard.arrays import Integers
from scorecard.card.rules import Rule
from scorecard.card.scorecard import Characteristic
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.syntax import Step, among, case, comment, cut, numbers, strings


class Read(NamedTuple):
    steps: list[Step]
    """The first is on the table, and the fields below are in terms of the last."""
    blank: str
    number: str = ""
    key: str = ""


def by_row(dialect: Dialect, characteristic: Characteristic, value: Read, results: Integers) -> str:
    branches = []
    for rule in characteristic.bins.rules:
        unreadable = dialect.ascii_literals and not "".join(rule.keys).isascii()
        shown = f" {comment(', '.join(rule.keys))}" if unreadable else ""
        branches.append((_condition(dialect, rule, value), f"{results[rule.row]}{shown}"))
    return case(branches)


def _condition(dialect: Dialect, rule: Rule, value: Read) -> str:
    match rule.test:
        case "blank":
            return value.blank
        case "equals":
            return among(value.number, numbers(dialect, rule.number))
        case "in":
            return among(value.key, strings(dialect, rule.keys))
        case "below":
            return f"{value.number} < {cut(dialect, rule.number)}"
        case "otherwise":
            # Text that is no number is not blank either, so it meets no rule and the score is NULL.
            if rule.start is None:
                return value.number and f"{value.number} IS NOT NULL"
            return f"{value.number} >= {cut(dialect, rule.start)}"
