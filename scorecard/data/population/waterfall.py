"""From the rows read to the rows modelled, one reason at a time."""

import numpy as np

from scorecard.arrays import Flags, Floats, Integers


class Waterfall:
    """A row is counted under the first reason that leaves it out."""

    def __init__(self, rows: int) -> None:
        self.included: Flags = np.ones(rows, bool)
        self._steps: list[tuple[str, Integers]] = []

    def leave_out(self, reason: str, rows: Flags) -> None:
        self._steps.append((reason, np.flatnonzero(rows & self.included)))
        self.included = self.included & ~rows

    def tally(self, bad: Flags, frequency: Floats | None) -> dict[tuple[int, str], Integers]:
        """The rows and the bads of each step, by its number and reason. They add up over batches."""
        return {
            (number, reason): rows_and_bads(bad[rows], None if frequency is None else frequency[rows])
            for number, (reason, rows) in enumerate(self._steps)
        }


def rows_and_bads(bad: Flags, frequency: Floats | None) -> Integers:
    counts = np.bincount(bad, frequency, 2).astype(np.int64)
    return np.array([counts.sum(), counts[1]])
