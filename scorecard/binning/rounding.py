"""Round cuts, wherever they cost next to nothing."""

from collections.abc import Callable, Sequence
from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from scorecard.arrays import Floats
from scorecard.binning.optimiser import rates_of

# A spreadsheet keeps 15 digits, and the printed cut has to be the real one.
_ROUND_DOWN = [Context(prec=digits, rounding=ROUND_FLOOR) for digits in range(1, 16)]
_EXACT = Context(prec=40)
# A rounder cut may cost this share of a characteristic's gain in log-likelihood, or about this much IV.
_SMALL_SHARE, _SMALL_IV = 0.001, 0.0002
_MOVES = (-1, 1, -2, 2, -3, 3)


def shortest_decimal(below: float, above: float) -> float | None:
    """The decimal of fewest digits with below < cut <= above, or None if it would need over 15."""
    if below < 0 <= above:
        return 0.0
    exact = repr(above)
    return next((cut for down in _ROUND_DOWN if (cut := float(down.create_decimal(exact))) > below), None)


def roundest(below: float, above: float, near: float) -> float | None:
    """As `shortest_decimal`, but a last digit of 5 beats the others, and then the cut nearest to `near` wins."""
    if not (shortest := shortest_decimal(below, above)):
        return shortest
    unit = Decimal(repr(shortest)).normalize(_EXACT).as_tuple().exponent
    for step in (Decimal(f"5e{unit}"), Decimal(f"1e{unit}")):
        steps = round(_EXACT.divide(Decimal(repr(near)), step))
        for multiple in (steps, steps - 1, steps + 1):
            if below < (cut := float(_EXACT.multiply(multiple, step))) <= above and digits(cut) <= digits(shortest):
                return cut
    return shortest


def digits(cut: float) -> float:
    """Its significant digits, where a last 5 counts as half of one."""
    figures = repr(abs(cut)).partition("e")[0].replace(".", "").strip("0")
    return len(figures) - figures.endswith("5") / 2


def rounder_starts(
    starts: tuple[int, ...],
    cuts: Sequence[float],
    goods: Floats,
    bads: Floats,
    fit: Callable[[tuple[int, ...]], float],
) -> tuple[int, ...]:
    """Move each cut to the roundest candidate nearby that fits about as well and keeps every rise and fall.

    `fit` is the log-likelihood less any penalty, and minus infinity where a bin is too small.
    """

    def directions(starts: tuple[int, ...]) -> list[float]:
        return list(np.sign(np.round(np.diff(rates_of(starts, goods, bads)), 12)))

    if not (starts and cuts) or not np.isfinite(gain := fit(starts) - fit(())):
        return starts
    shape = directions(starts)
    small = max(_SMALL_SHARE * gain, _SMALL_IV / 2 * goods.sum() * bads.sum() / (goods + bads).sum())
    for place, start in enumerate(starts):
        least, own = fit(starts) - small, digits(cuts[start - 1])
        nearby = {start + move: digits(cuts[start + move - 1]) for move in _MOVES if 0 < start + move <= len(cuts)}
        for other in sorted((other for other in nearby if nearby[other] < own), key=nearby.__getitem__):
            moved = (*starts[:place], other, *starts[place + 1 :])
            if fit(moved) >= least and directions(moved) == shape:
                starts = moved
                break
    return starts
