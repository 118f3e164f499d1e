"""Where development's numbers ended, so that a later value or batch can be told to be out of place."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from math import inf
from sys import float_info

from scorecard.arrays import Flags, Floats

_UP, _DOWN = Context(prec=1, rounding=ROUND_CEILING), Context(prec=1, rounding=ROUND_FLOOR)


@dataclass(frozen=True)
class Extremes:
    """Rounded bounds and shares of the development rows. None of it is an applicant's value."""

    low: float
    high: float
    """A value under `low` or over `high` is far outside development's range."""
    zero: float
    tiny: float
    huge: float
    """The shares in the `Zones` of those names."""

    def outside(self, values: Floats) -> Flags:
        return (values < self.low) | (values > self.high)


@dataclass(frozen=True)
class Zones:
    """Far from the cuts, where a column lands when its unit changes. The cuts alone define them."""

    tiny_below: float
    huge_below: float
    huge_above: float

    @classmethod
    def of(cls, cuts: Sequence[float]) -> "Zones":
        if not (sizes := sorted(abs(cut) for cut in cuts if cut)):
            return cls(0.0, -inf, inf)
        # By the middle cut too, since an outer one may set apart a few zeros or outliers.
        middle, first, last = sizes[len(sizes) // 2], cuts[0], cuts[-1]
        below = max(4 * first, -20 * middle) if first < 0 else -inf
        return cls(max(sizes[0] / 10, middle / 20), below, min(4 * last, 20 * middle) if last > 0 else inf)

    def marks(self, values: Floats) -> tuple[Flags, Flags, Flags]:
        """Which values are zero, tiny and huge. NaN is none of them."""
        zero = values == 0
        tiny = (values < self.tiny_below) & (values > -self.tiny_below) & ~zero
        return zero, tiny, (values < self.huge_below) | (values > self.huge_above)


def far_bounds(lowest: float, highest: float, cuts: Sequence[float]) -> tuple[float, float]:
    """Twice as far from zero as any value, or a third as far, rounded outwards to one digit."""
    if highest <= 0 and lowest < 0:
        low, high = far_bounds(-highest, -lowest, [-cut for cut in cuts])
        return -high, -low + 0.0
    high = min(_rounded(2 * highest, _UP), float_info.max)
    if lowest < 0:
        return max(_rounded(2 * lowest, _DOWN), -float_info.max), high
    # Where values come close to zero, zero itself is no surprise.
    return (0.0 if lowest < min(cuts, default=highest) / 5 else _rounded(lowest / 3, _DOWN)), high


def _rounded(number: float, context: Context) -> float:
    return float(context.create_decimal(repr(number)))
