"""One block of the points table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.bins import Bins
from scorecard.card.evidence import Observed, needed
from scorecard.card.grid import Grid, Side
from scorecard.card.segments import name_in
from scorecard.values.expressions import Expression, Value

_COUNTS = "development counts"


@dataclass(frozen=True)
class Row:
    """One printed row."""

    points: int
    observed: Observed | None = None
    wording: str | None = None
    """As a reason for refusal, where its characteristic's would not be true of it."""
    covered: bool = True
    """False for values that the table gives no points. It is not printed, and whoever takes it gets no score."""

    @property
    def woe(self) -> float:
        return needed(self.observed, _COUNTS).woe


@dataclass(frozen=True)
class Characteristic:
    name: str
    expression: Expression | None
    """None for a cross. Scorers read `sides`."""
    bins: Grid | Bins
    rows: tuple[Row, ...]
    """One for each of `bins.slots`."""
    coefficient: float | None = None
    label: str | None = None
    """Printed beside the column's name."""
    wording: str | None = None
    """As a reason for refusal."""
    par: float | None = None
    """The points below which it is a reason, where those are not the development average."""
    code: str | None = None
    """The lender's code for the reason. Characteristics that share one are one reason."""
    segment: str | None = None
    """On a segmented card. The name is then `name_in(segment, plain_name)`."""

    def __post_init__(self) -> None:
        if (self.expression is None) != isinstance(self.bins, Grid):
            raise ValueError(f"{self.name} needs either an expression or a grid")
        if len(self.rows) != len(self.bins):
            raise ValueError(f"{self.name} has {len(self.bins)} bins but points for {len(self.rows)}")
        if len({row.observed is None for row in self.rows}) > 1:
            raise ValueError(f"{self.name} has counts for only some of its bins")
        if not any(row.covered for row in self.rows):
            raise ValueError(f"{self.name} gives no points at all")

    @cached_property
    def sides(self) -> tuple[Side, ...]:
        """What it bins: the two sides of a cross, or else its own value."""
        if isinstance(self.bins, Grid):
            return self.bins.sides
        assert self.expression
        return (Side(self.plain_name, self.expression, self.bins),)

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for side in self.sides for name in side.expression.inputs))

    def row_for_one(self) -> Callable[[Mapping[str, Value]], int]:
        """From one applicant's inputs to the printed row."""
        (first, down), *others = ((side.expression.for_one(), side.bins.assign_one) for side in self.sides)
        if not isinstance(self.bins, Grid):
            return lambda values: down(first(values))
        cells, (second, across) = self.bins.cells, others[0]
        return lambda values: cells[down(first(values))][across(second(values))]

    @property
    def plain_name(self) -> str:
        """Without its segment."""
        return self.name.removesuffix(name_in(self.segment, ""))

    @property
    def outside(self) -> int:
        """The code, one past the last row, of an applicant in another segment."""
        return len(self.rows)

    def earned(self, codes: Integers) -> Integers:
        """The points of each code, which are 0 outside the segment."""
        return np.append(self.points, 0).take(codes)

    @cached_property
    def points(self) -> Integers:
        """A row that is not covered stands at the lowest, so that it widens no range. No scorer gives that out."""
        lowest = min(row.points for row in self.rows if row.covered)
        return np.array([row.points if row.covered else lowest for row in self.rows])

    @cached_property
    def gaps(self) -> tuple[int, ...]:
        """The rows that are not covered."""
        return tuple(n for n, row in enumerate(self.rows) if not row.covered)

    @cached_property
    def by_hand(self) -> dict[int, int]:
        """The points of the rows that the analyst set."""
        rows = enumerate(self.rows)
        return {n: row.points for n, row in rows if row.observed and row.observed.fitted_points is not None}

    @property
    def fitted_points(self) -> Integers:
        """Before any were set by hand."""
        rows = enumerate(self.rows)
        return np.array([self.observed[n].fitted_points if n in self.by_hand else row.points for n, row in rows])

    @property
    def has_counts(self) -> bool:
        return self.rows[0].observed is not None

    @cached_property
    def observed(self) -> tuple[Observed, ...]:
        return tuple(needed(row.observed, _COUNTS) for row in self.rows)

    @cached_property
    def counts(self) -> Floats:
        return np.array([row.baseline_count for row in self.observed])

    @property
    def shares(self) -> Floats:
        return np.asarray(self.counts / self.counts.sum())

    @cached_property
    def par_points(self) -> float:
        """With no average to go by it is the lowest points, so that no row is a reason."""
        if self.par is not None:
            return self.par
        return float(self.counts @ self.points / self.counts.sum() if self.has_counts else self.points.min())

    @property
    def reason(self) -> str:
        return self.wording or self.label or self.plain_name

    @property
    def row_reasons(self) -> list[str]:
        return [row.wording or self.reason for row in self.rows]

    @cached_property
    def flagged(self) -> tuple[bool, ...]:
        """Rows that scoring points out: those without evidence or points, and levels that the card does not print."""
        thin = (not row.covered or (row.observed is not None and not row.observed.evidence) for row in self.rows)
        return tuple(is_thin or slot.is_unseen for is_thin, slot in zip(thin, self.bins.slots, strict=True))
