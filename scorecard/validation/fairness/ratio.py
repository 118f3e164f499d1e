"""The ratio of two approval rates, with Koopman's (1984) score interval and its test.

Without weights the test is the usual pooled z test of two proportions. Weights and repeats enter through each
group's effective size, and probabilities also through the correlation between the two rates.
"""

from dataclasses import dataclass
from math import exp, inf, nan, sqrt

from scipy.special import ndtr

from scorecard.arrays import Flags, Floats
from scorecard.validation.discrimination import Z_95
from scorecard.validation.fairness.counts import GroupCounts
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
    (n, spread), (m, other_spread) = _precision(group, own, approved), _precision(reference, other, approved)
    correlation, both = 0.0, group.overlap.get(level_key(reference.name))
    if both is not None and spread * other_spread > 0:
        product = both @ (approved * (1 - own) * (1 - other) + (1.0 - approved) * own * other)
        correlation = min(float(product) / sqrt(spread * other_spread), 1.0)

    def z(ratio: float) -> float:
        # The likeliest rates that stand in this ratio.
        b, c = ratio * (n + m * other) + n * own + m, n * own + m * other
        second = 2 * c / (b + sqrt(max(b * b - 4 * (n + m) * ratio * c, 0)))
        first = ratio * second
        one, two = sqrt(max(first * (1 - first), 0) / n), ratio * sqrt(max(second * (1 - second), 0) / m)
        gap, variance = own - ratio * other, one**2 + two**2 - 2 * correlation * one * two
        return 0.0 if abs(gap) < 1e-12 * (own + ratio * other) else gap / sqrt(variance) if variance > 0 else gap * inf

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
