"""Row weights, and other columns that must hold numbers."""

import numpy as np

from scorecard.arrays import Flags, Floats
from scorecard.data.typed.decimals import NumberCells, settle_mark
from scorecard.data.typed.reading import read_numbers
from scorecard.io.cells import first_row
from scorecard.io.table import Table
from scorecard.values.cell import EXACT_INTEGERS
from scorecard.values.columns import Reading

# Far beyond this, and its inverse, the squares and products of weights leave the range of a float.
_EXTREME = 1e30


def unit_of(largest: float) -> float:
    """What to divide sampling weights by. They have no unit, so this changes only the printed counts."""
    return 1.0 if not largest or 1 / _EXTREME <= largest <= _EXTREME else largest


def read_weights(table: Table, header: str, rows: Flags, *, frequency: bool) -> Floats:
    """Each row's weight. Only `rows` must have a valid one; elsewhere an invalid weight becomes 1."""
    way_out = "Every row with an outcome needs a weight of 0 or more: correct it, or remove data.weight."
    weights = read_amounts(table, header, rows, way_out)
    valid = np.isfinite(weights) & (weights >= 0)
    if (position := first_row(~valid, rows)) is not None:
        raise table.error(header, position, f"cannot be a weight. {way_out}")
    if frequency:
        valid &= (weights == np.trunc(weights)) & (weights <= EXACT_INTEGERS)
        if (position := first_row(~valid, rows)) is not None:
            problem = "is not a count of rows. Correct it, or set data.weight_kind: sampling."
            raise table.error(header, position, problem)
    return weights if valid.all() else np.where(valid, weights, 1.0)


def read_amounts(table: Table, header: str, rows: Flags, way_out: str, blanks: tuple[str, ...] = ()) -> Floats:
    """Under the decimal mark that the column itself settles."""
    missing = (*table.options.missing, *blanks)
    raw = NumberCells.of(table, header, rows, missing)
    column = read_numbers(raw, Reading("number", missing, settle_mark(raw)), way_out)
    return np.asarray(column.values, dtype=float)
