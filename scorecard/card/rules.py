"""A characteristic as an ordered list of rules. The first that holds gives the row, and every scorer renders the list.

Rules test a value that has been read. Which cells are blank, and what number a text stands for, is the reader's work.
"""

from collections.abc import Sequence
from math import nan
from typing import Literal, NamedTuple


class Rule(NamedTuple):
    test: Literal["blank", "equals", "in", "below", "otherwise"]
    row: int
    number: float = nan
    """What the value equals, or is below."""
    keys: tuple[str, ...] = ()
    """The set that the value's `level_key` is in."""
    upper_test: tuple[str, float] = ("<", nan)
    """A sign and a number that say the same as "below". Where `number` is only the next float above a printed cut, this
    is <= that cut, since a target may not read seventeen digits exactly."""
    lower_test: tuple[str, float] | None = None
    """What earlier rules leave to this one, so that a range can be shown with both its ends."""


class Lookup:
    """The rules indexed, for scorers that search rather than try each in turn. Ranges come last in any list."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.blank = next(rule.row for rule in rules if rule.test == "blank")
        self.keys = {key: rule.row for rule in rules for key in rule.keys}
        self.codes = {rule.number: rule.row for rule in rules if rule.test == "equals"}
        self.limits = [rule.number for rule in rules if rule.test == "below"]
        self.rows = [rule.row for rule in rules if rule.test in ("below", "otherwise")]
        """For any other value, by the limits that it reaches. Ranges are printed first, so their count is its row."""
