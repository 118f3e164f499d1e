"""Arithmetic as a person does it: 0.1 + 0.2 is 0.3.

A computed number counts to nine decimals, or to twelve digits where that is coarser. No scorer rounds. The limits that
they compare with are lowered by half of that last place instead, which takes nothing but `<`.
"""

import numpy as np

from scorecard.arrays import Floats

DECIMALS, DIGITS = 9, 12


def _decimals(values: Floats) -> Floats:
    return np.asarray(np.minimum(DECIMALS, DIGITS - np.ceil(np.log10(np.maximum(np.abs(values), 1.0)))))


def lowest_as(number: float) -> float:
    """The least computed value that counts as this number."""
    return float(number - 0.5 * 10.0 ** -float(_decimals(np.array(number))))


def above(number: float) -> float:
    """The least computed value that counts as more than this number."""
    return -lowest_as(-number)


def as_by_hand(values: Floats) -> Floats:
    """Rounded, so that binning takes 0.1 + 0.2 and 0.3 for one value."""
    decimals = np.nan_to_num(_decimals(values))
    up, down = 10.0 ** np.maximum(decimals, 0), 10.0 ** np.maximum(-decimals, 0)
    return np.asarray(np.floor(values * up / down + 0.5) * down / up + 0.0)
