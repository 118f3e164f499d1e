"""Rows that must earn at least what others do, as the US age rule demands."""

import numpy as np

from scorecard.arrays import Flags, Floats, Integers


def raised(values: Floats, floors: Flags, hosts: Integers) -> Floats:
    """The least values, none lower than before, that keep every floor. Joined rows rise together."""
    floors = floors | (hosts[:, None] == hosts)
    for _ in values:
        values = np.where(floors, values, -np.inf).max(axis=1)
    return values
