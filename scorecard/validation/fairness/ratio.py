"""The ratio of two approval rates, with Koopman's (1984) score interval and its test.

Without weights the test is the usual pooled z test of two proportions. Weights and repeats enter through each
group's effective size, and probabilities also through the correlation between the two rates.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, inf, nan, sqrt
from typing import Protocol

from scipy.special import ndtr

from scorecard.arrays import Flags, Floats
from scorecard.counts.table import ratio
from scorecard.data.applicants import Outcomes
from scorecard.validation.discrimination import Z_95
from scorecard.validation.fairness.counts import GroupCounts, decision_squares, share_in
from scorecard.values.levels import level_key

_FURTHEST = 25.0


@dataclass(frozen=True)
class Ratio:
    air: float = nan
    low: float = nan
    high: float = nan
    p_value: float = nan
    """Two-sided, against equal rates."""


def approval_rate(group: GroupCounts, approved: Flags | Floats) -> float:
    weights = group.by_score.count
    yes, no = float(weights @ approved), float(weights @ (1.0 - approved))
    return yes / (yes + no) if yes + no else nan


def impact_ratio(group: GroupCounts, reference: GroupCounts, approved: Flags | Floats) -> Ratio:
    """`approved` marks the scores at or above the cut-off, or gives the part of each that is approved."""
    own, other = approval_rate(group, approved), approval_rate(reference, approved)
    if not other > 0 or not own >= 0:
        return Ratio()
    if group is reference:
        return Ratio(1.0)
    (n, spread), (m, other_spread) = _precision(group, own, approved), _precision(reference, other, approved)
    correlation, both = 0.0, group.overlap.get(level_key(reference.name))
    if both is not None and spread * other_spread > 0:
        product = both @ (approved * (1 - own) * (1 - other) + (1.0 - approved) * own * other)
        correlation = min(float(product) / sqrt(spread * other_spread), 1.0)

    def z(air: float) -> float:
        # The likeliest rates that stand in this ratio.
        b, c = air * (n + m * other) + n * own + m, n * own + m * other
        second = 2 * c / (b + sqrt(max(b * b - 4 * (n + m) * air * c, 0)))
        first = air * second
        one, two = sqrt(max(first * (1 - first), 0) / n), air * sqrt(max(second * (1 - second), 0) / m)
        gap, variance = own - air * other, one**2 + two**2 - 2 * correlation * one * two
        return 0.0 if abs(gap) < 1e-12 * (own + air * other) else gap / sqrt(variance) if variance > 0 else gap * inf

    def limit(sought: float) -> float:
        low, high = -_FURTHEST, _FURTHEST
        for _ in range(50):
            middle = (low + high) / 2
            low, high = (middle, high) if z(exp(middle)) > sought else (low, middle)
        return exp(low)

    return Ratio(own / other, limit(Z_95) if own else 0.0, limit(-Z_95), float(2 * ndtr(-abs(z(1.0)))))


def _precision(group: GroupCounts, rate: float, approved: Flags | Floats) -> tuple[float, float]:
    """The number of plain rows that would give the rate as precisely, and Σw²(approved − rate)²."""
    total = float(group.by_score.count.sum())
    spread = float(group.squares @ (approved * (1 - rate) ** 2 + (1.0 - approved) * rate**2))
    return total**2 * rate * (1 - rate) / spread if spread else total**2 / float(group.squares.sum()), spread


class Rated(Protocol):
    @property
    def count(self) -> float: ...

    @property
    def approval_rate(self) -> float: ...


def variance_of_change(
    outcomes: Outcomes, attribute: str, names: tuple[str, str], sides: Iterable[tuple[Floats, Rated, Rated]]
) -> float:
    """Of a group's ratio, by the delta method. Two scores judge the same rows, so most of the chance cancels.

    `names` are the group's and the reference's. Each side has the part of each row that it approves, and their figures.
    """
    in_group, in_reference = (share_in(outcomes, attribute, name) for name in names)

    def influence(approved: Floats, group: Rated, reference: Rated) -> Floats:
        own = in_group * (approved - group.approval_rate) / group.count
        other = in_reference * (approved - reference.approval_rate) / reference.count
        return ratio(own - ratio(group.approval_rate, reference.approval_rate) * other, reference.approval_rate)

    before, after = (influence(*side) for side in sides)
    return float(decision_squares(outcomes) @ (after - before) ** 2)
