"""From the rows read to the rows modelled, one reason at a time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.io.table import Table
from scorecard.values.wording import counted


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


@dataclass(frozen=True)
class RowsAside:
    """Rows of totals, units or notes. They add up over a file's batches, taken in order."""

    count: int = 0
    first: str = ""

    @classmethod
    def of(cls, table: Table, rows: Flags) -> Self:
        return cls(int(rows.sum()), f"{table.place(int(rows.argmax()))} of {table.source}") if rows.any() else cls()

    def __add__(self, later: Self) -> Self:
        return type(self)(self.count + later.count, self.first or later.first)

    @property
    def remarks(self) -> dict[str, str]:
        what = f"{counted(self.count, 'row')} of totals, units or notes{', the first' * (self.count > 1)}"
        return {"non-applicants": f"Left out {what}: {self.first}."} if self.count else {}


def rows_and_bads(bad: Flags, frequency: Floats | None) -> Integers:
    counts = np.bincount(bad, frequency, 2).astype(np.int64)
    return np.array([counts.sum(), counts[1]])
