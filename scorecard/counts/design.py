"""The design matrix, which exists only a block at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Protocol, Self, TypeVar

import numpy as np

from scorecard.arrays import Floats
from scorecard.counts.engine import Partitions, add
from scorecard.counts.table import squared_weights
from scorecard.counts.tallies import Binned

INTERCEPT = "(intercept)"
_BLOCK_CELLS = 1 << 18

Total = TypeVar("Total")


@dataclass(frozen=True)
class Block:
    x: Floats
    """One row for each observation; the first column is all ones."""
    y: Floats
    weight: Floats
    squares: Floats
    """Σw² over the real rows behind each observation, for sandwich errors."""
    offset: Floats | float = 0.0


class Design(Protocol):
    @property
    def terms(self) -> Sequence[str]: ...

    def total(self, tally: Callable[[Block], Total]) -> Total: ...


@dataclass(frozen=True)
class ArrayDesign:
    """A design matrix that is already in memory."""

    terms: Sequence[str]
    block: Block

    def total(self, tally: Callable[[Block], Total]) -> Total:
        return tally(self.block)


@dataclass(frozen=True)
class WoeDesign:
    """The log-odds of good on the WoE of binned rows."""

    rows: Partitions[Binned]
    woe: Mapping[str, Floats]
    fixed: Mapping[str, Floats] = field(default_factory=dict)
    """Characteristics that enter with a coefficient of 1."""
    weight_scales: tuple[float, float] = (1.0, 1.0)
    """Multiply the weights of goods and of bads."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The characteristic of each term that is not one itself."""

    @property
    def terms(self) -> Sequence[str]:
        return (INTERCEPT, *self.woe)

    def only(self, names: Sequence[str]) -> Self:
        woe = {name: self.woe[name] for name in names if name in self.woe}
        return replace(self, woe=woe, fixed={name: self.fixed[name] for name in names if name in self.fixed})

    def total(self, tally: Callable[[Block], Total]) -> Total:
        # The function sent to the partitions must not carry the partitions themselves.
        blocks = _Blocks(self.woe, self.fixed, self.weight_scales, self.sources)
        totals = self.rows.total(lambda part: {0: reduce(add, map(tally, blocks(part)))} if len(part.outcomes) else {})
        return totals[0]


@dataclass(frozen=True)
class _Blocks:
    woe: Mapping[str, Floats]
    fixed: Mapping[str, Floats]
    weight_scales: tuple[float, float]
    sources: Mapping[str, str]

    def __call__(self, part: Binned) -> Iterator[Block]:
        outcomes = part.outcomes
        weight = np.where(outcomes.bad, *self.weight_scales[::-1]) * (
            1.0 if outcomes.weight is None else outcomes.weight
        )
        squares = squared_weights(weight, outcomes.rows)
        good = np.where(outcomes.bad, 0.0, 1.0)
        offset = sum((woe.take(part.codes_of(name)) for name, woe in self.fixed.items()), np.zeros(len(good)))
        positions = np.array([part.positions[self.sources.get(term, term)] for term in self.woe], dtype=np.intp)
        values = np.concatenate([[1.0], *self.woe.values()])
        starts = np.cumsum([1, *map(len, self.woe.values())])[:-1, None]
        step = max(_BLOCK_CELLS // (len(positions) + 1), 2048)
        for first in range(0, len(good), step):
            rows = slice(first, first + step)
            x = np.empty((len(positions) + 1, len(good[rows])))
            x[0] = 1.0
            values.take(part.codes[positions, rows] + starts, out=x[1:], mode="clip")
            yield Block(x.T, good[rows], weight[rows], squares[rows], offset[rows])


def correlations(design: Design) -> Floats:
    """The weighted correlation between the terms after the intercept; 0 with a constant term."""

    def moments(block: Block) -> Floats:
        scaled = block.x * np.sqrt(block.weight)[:, None]
        return scaled.T @ scaled

    sums = design.total(moments)
    means = sums[0, 1:] / sums[0, 0]
    covariance = sums[1:, 1:] / sums[0, 0] - np.outer(means, means)
    spread = np.sqrt(np.maximum(np.diag(covariance), 1e-18))
    matrix: Floats = np.clip(covariance / np.outer(spread, spread), -1.0, 1.0)
    np.fill_diagonal(matrix, 1.0)
    return matrix
