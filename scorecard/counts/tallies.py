"""Passes over the rows that turn them into bin codes and count tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from scorecard.arrays import Flags, Integers
from scorecard.card.segments import SEGMENT
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.table import Counts
from scorecard.data.applicants import DEVELOPMENT, Applicants, Outcomes
from scorecard.values.columns import Column

SAMPLE_ROWS = 100_000


class Binner(Protocol):
    def __len__(self) -> int: ...

    def codes(self, columns: Mapping[str, Column], name: str) -> Integers: ...


@dataclass(frozen=True)
class Binned:
    """A partition in which each value has become the number of its bin."""

    positions: Mapping[str, int]
    codes: Integers
    """One row for each characteristic, at its position."""
    outcomes: Outcomes

    def codes_of(self, name: str) -> Integers:
        return self.codes[self.positions[name], :]

    def sum_of(self, values: Mapping[str, Integers], bases: Sequence[int] = (0,)) -> Integers:
        """Each row's base and its bins' values. A characteristic of another segment adds nothing."""
        total = np.zeros(len(self.outcomes), dtype=np.int64)
        total += np.take(bases, self.codes_of(SEGMENT)) if len(set(bases)) > 1 else bases[0]
        for name, value in values.items():
            total += np.append(value, 0).take(self.codes_of(name))
        return total

    def where(self, rows: Flags) -> Self:
        return self if rows.all() else self.take(np.flatnonzero(rows))

    def take(self, index: Integers) -> Self:
        return type(self)(self.positions, self.codes.take(index, axis=1), self.outcomes.take(index))

    def development(self) -> Self:
        return self.where(self.outcomes.sample == DEVELOPMENT)

    def with_goods_weighted(self, factor: float) -> Self:
        return replace(self, outcomes=self.outcomes.with_goods_weighted(factor))


def bounded_sample(engine: Engine) -> Applicants:
    """All development rows, or about SAMPLE_ROWS of them where there are more."""
    return engine.development_sample(sample_share(engine))


def sample_share(engine: Engine) -> float:
    return SAMPLE_ROWS / max(engine.applicants.total(lambda part: int((part.outcomes.sample == DEVELOPMENT).sum())), 1)


def count(codes: Integers, size: int, outcomes: Outcomes) -> Counts:
    return Counts.tally(codes, size, outcomes.bad, outcomes.weight, outcomes.rows, outcomes.clusters)


def count_bins(rows: Partitions[Binned], sizes: Mapping[str, int]) -> dict[str, Counts]:
    return rows.total(lambda part: {n: count(part.codes_of(n), size, part.outcomes) for n, size in sizes.items()})


def count_development(rows: Partitions[Applicants], binners: Mapping[str, Binner]) -> dict[str, Counts]:
    def tally(part: Applicants) -> dict[str, Counts]:
        if not (development := part.outcomes.sample == DEVELOPMENT).all():
            part = part.take(np.flatnonzero(development))
        return {
            name: count(binner.codes(part.columns, name), len(binner), part.outcomes)
            for name, binner in binners.items()
        }

    return rows.total(tally) if binners else {}
