"""The applicants that a card was not built for."""

from math import inf
from typing import cast

from scorecard.config.data import Exclusion
from scorecard.values.cell import read_cell
from scorecard.values.columns import Reading
from scorecard.values.labels import matching_keys, outcome_key
from scorecard.values.levels import level_key
from scorecard.values.numbers import parse_number


def excludes(rule: Exclusion, value: object, missing: tuple[str, ...]) -> bool:
    """As `excluded_rows`, for one value and a rule that is not on dates."""
    if rule.values:
        level = read_cell(value, Reading("category", missing), rule.column)
        if level is None:
            return any(not level_key(listed) for listed in rule.values)
        return bool(matching_keys(rule.values, {outcome_key(str(level))}))
    low, high = rule_bounds(rule)
    return low <= cast(float, read_cell(value, Reading("number", missing), rule.column)) <= high


def rule_bounds(rule: Exclusion) -> tuple[float, float]:
    """NaN for one that is no number."""
    low = -inf if rule.start is None else parse_number(rule.start).value(".")
    return low, inf if rule.end is None else parse_number(rule.end).value(".")
