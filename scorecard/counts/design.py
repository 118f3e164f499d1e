"""The design matrix, which exists only a block at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Protocol, Self, TypeVar

import numpy as np

from scorecard.arrays import Floats
from scorecard.counts.engine import Partitions, add
from scorecard.counts.memory import MemoryPartitions
from scorecard.counts.table import squared_weights
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import Clusters

INTERCEPT = "(intercept)"
_BLOCK_CELLS = 1 << 18

Total = TypeVar("Total")


@dataclass(frozen=True)
class DesignBlock:
    x: Floats
    """One row for each observation; the first column is all ones."""
    y: Floats
    weight: Floats
    squares: Floats
    """Σw² over the real rows behind each observation, for sandwich errors."""
    offset: Floats | float = 0.0
    cluster_y: Floats | None = None
    """Where rows repeat: the mean `y` of each row's cluster. `squares` is then its weight times the cluster's."""


class Design(Protocol):
    @property
    def terms(self) -> Sequence[str]: ...

    def total(self, tally: Callable[[DesignBlock], Total]) -> Total: ...


@dataclass(frozen=True)
class ArrayDesign:
    """A design matrix that is already in memory."""

    terms: Sequence[str]
    block: DesignBlock

    def total(self, tally: Callable[[DesignBlock], Total]) -> Total:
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

    def total(self, tally: Callable[[DesignBlock], Total]) -> Total:
        # The function sent to the partitions must not carry the partitions themselves.
        blocks = replace(self, rows=MemoryPartitions([]))._blocks
        totals = self.rows.total(lambda part: {0: reduce(add, map(tally, blocks(part)))} if len(part.outcomes) else {})
        return totals[0]

    def _blocks(self, part: Binned) -> Iterator[DesignBlock]:
        outcomes = part.outcomes
        positions = np.array([part.positions[self.sources.get(term, term)] for term in self.woe], dtype=np.intp)
        values = np.concatenate([[1.0], *self.woe.values()])
        starts = np.cumsum([1, *map(len, self.woe.values())])[:-1, None].astype(np.min_scalar_type(len(values)))
        step = max(_BLOCK_CELLS // (len(self.woe) + 1), 2048)
        for first in range(0, len(outcomes), step):
            rows = slice(first, first + step)
            bad = outcomes.bad[rows]
            weight = np.array(self.weight_scales, dtype=float).take(bad)
            if outcomes.weight is not None:
                weight *= outcomes.weight[rows]
            squares = squared_weights(weight, None if outcomes.rows is None else outcomes.rows[rows])
            offset = sum((woe.take(part.codes_of(name)[rows]) for name, woe in self.fixed.items()), 0.0)
            x = np.empty((len(self.woe) + 1, len(bad)))
            x[0] = 1.0
            # No code wraps. It is the quickest mode, and the default one would copy `out`.
            values.take(part.codes[positions, rows] + starts, out=x[1:], mode="wrap")
            block = DesignBlock(x.T, (~bad).astype(np.float64), weight, squares, offset)
            yield block if outcomes.clusters is None else self._in_clusters(block, outcomes.clusters[rows])

    def _in_clusters(self, block: DesignBlock, clusters: Clusters) -> DesignBlock:
        of_goods, of_bads = self.weight_scales
        unlike = clusters.unlike * np.where(block.y, of_bads / of_goods, of_goods / of_bads)
        whole = clusters.alike + unlike
        return replace(
            block, squares=block.squares * whole, cluster_y=np.where(block.y, clusters.alike, unlike) / whole
        )


def correlations(design: Design) -> Floats:
    """The weighted correlation between the terms after the intercept; 0 with a constant term."""

    def moments(block: DesignBlock) -> Floats:
        scaled = block.x * np.sqrt(block.weight)[:, None]
        return scaled.T @ scaled

    sums = design.total(moments)
    means = sums[0, 1:] / sums[0, 0]
    covariance = sums[1:, 1:] / sums[0, 0] - np.outer(means, means)
    spread = np.sqrt(np.maximum(np.diag(covariance), 1e-18))
    matrix: Floats = np.clip(covariance / np.outer(spread, spread), -1.0, 1.0)
    np.fill_diagonal(matrix, 1.0)
    return matrix
