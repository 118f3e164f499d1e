"""The applicants that a card was not built for."""

from dataclasses import dataclass
from math import inf
from typing import cast

from scorecard.values.cell import read_cell
from scorecard.values.columns import Reading
from scorecard.values.labels import matching_keys, outcome_key
from scorecard.values.levels import level_key
from scorecard.values.numbers import parse_number


@dataclass(frozen=True)
class PopulationRule:
    """Leaves out those with one of `values` in the column, or else those from `start` to `end`, both included."""

    column: str
    values: tuple[str, ...] = ()
    start: str | None = None
    end: str | None = None
    reason: str | None = None
    codes: tuple[str, ...] = ()
    """The column's text codes, which lie in no range."""

    def excludes(self, value: object, missing: tuple[str, ...]) -> bool:
        """As `excluded_rows`, for one value and a rule that is not on dates."""
        if self.values:
            level = read_cell(value, Reading("category", missing), self.column)
            if level is None:
                return any(not level_key(listed) for listed in self.values)
            return bool(matching_keys(self.values, {outcome_key(str(level))}))
        low, high = rule_bounds(self)
        return low <= cast(float, read_cell(value, Reading("number", missing + self.codes), self.column)) <= high

    def description(self, *, name_values: bool = True) -> str:
        if self.values and not name_values:
            rule = "has the listed value" if len(self.values) == 1 else f"has one of {len(self.values):,} listed values"
        elif self.values:
            rule = "is " + " or ".join(value or "blank" for value in self.values)
        elif self.start is not None and self.end is not None:
            rule = f"is from {self.start} to {self.end}"
        else:
            rule = f"is {self.start} or beyond" if self.end is None else f"is up to {self.end}"
        return f"{self.reason.rstrip('.')} ({self.column} {rule})" if self.reason else f"{self.column} {rule}"


def rule_bounds(rule: PopulationRule) -> tuple[float, float]:
    """NaN for one that is no number."""
    low = -inf if rule.start is None else parse_number(rule.start).value(".")
    return low, inf if rule.end is None else parse_number(rule.end).value(".")
