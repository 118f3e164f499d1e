"""From log-odds to whole points."""

from collections.abc import Sequence

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.scale import Scale
from scorecard.config.modelling import ScalingConfig
from scorecard.errors import FitError

Span = tuple[float, float]


def span_of(intercept: float, log_odds: Sequence[Floats]) -> Span:
    """The lowest and the highest log-odds that a table allows."""
    lowest, highest = (intercept + sum(float(end(part)) for part in log_odds) for end in (np.min, np.max))
    return lowest, highest


def to_points(
    intercept: float, log_odds: Sequence[Floats], rules: ScalingConfig, span: Span | None = None
) -> tuple[Scale, list[Integers]]:
    """Whole points for each bin's share of the log-odds, with the intercept shared equally.

    Under `base_points` it is not shared, but follows as one more table, of one row.
    `span` is what a stretch fills the range with, where other segments share the scale.
    """
    if rules.method == "odds":
        scale = rules.units.anchored(rules.base_score, rules.base_odds, rules.pdo)
        return scale, [_nearest(exact) for exact in unrounded(scale, intercept, log_odds, rules.base_points)]
    own = span_of(intercept, log_odds)
    lowest, highest = span or own
    if highest - lowest < 1e-9:
        raise FitError("Every applicant has the same odds, so there is nothing to stretch over scaling.range.")
    factor = (rules.held_range[1] - rules.held_range[0]) / (highest - lowest)
    scale = Scale(factor, rules.held_range[0] - factor * lowest)
    exact = unrounded(scale, intercept, log_odds, rules.base_points)
    # A characteristic with equal points in all bins must be rounded alike at both ends, so it goes first.
    flat = np.array([part[0] for part in exact if np.ptp(part) == 0])
    levels = _round_to_total(flat, round(float(flat.sum())), priority=np.zeros(len(flat)))
    ends = [round(scale.offset + factor * end) - int(levels.sum()) for end in own]
    varied, level = iter(_filling([part for part in exact if np.ptp(part) > 0], *ends)), iter(levels)
    return scale, [next(varied) if np.ptp(part) > 0 else np.full(len(part), next(level)) for part in exact]


def unrounded(scale: Scale, intercept: float, log_odds: Sequence[Floats], apart: bool = False) -> list[Floats]:
    base = scale.offset + scale.factor * intercept
    if apart:
        return [*(scale.factor * part for part in log_odds), np.array([base])]
    return [scale.factor * part + base / len(log_odds) for part in log_odds]


def _nearest(exact: Floats) -> Integers:
    """Halves go away from zero, as in a spreadsheet."""
    return (np.sign(exact) * np.floor(np.abs(exact) + 0.5)).astype(np.int64)


def _filling(exact: Sequence[Floats], score_min: int, score_max: int) -> list[Integers]:
    """Round so that the lowest points add up to score_min and the highest to score_max."""
    lows, highs = np.array([part.min() for part in exact]), np.array([part.max() for part in exact])
    # Where both ends lie in one unit, rounding the low end up forces the high end up too.
    narrow = np.floor(lows) == np.floor(highs)
    lowest = _round_to_total(lows, score_min, priority=-1.0 * narrow)
    forced = lowest > np.floor(highs)
    highest = _round_to_total(highs, score_max, priority=1.0 * forced - (narrow & ~forced))
    points = []
    for part, low, high in zip(exact, lowest, highest, strict=True):
        whole = np.clip(_nearest(part), low, high)
        whole[part == part.min()], whole[part == part.max()] = low, high
        points.append(whole)
    return points


def _round_to_total(values: Floats, total: int, priority: Floats) -> Integers:
    """Round up by priority, and then by the largest remainder, until the total is reached."""
    whole = np.floor(values).astype(np.int64)
    order = np.argsort(whole - values - priority, kind="stable")
    whole[order[: total - whole.sum()]] += 1
    return whole
