"""The engine for data that fits in memory: partitions are views of the rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from math import ceil
from typing import TypeVar

import numpy as np

from scorecard.counts.engine import Partitions, add
from scorecard.data.applicants import DEVELOPMENT, Applicants
from scorecard.data.description import DataDescription
from scorecard.threads import in_threads

# Fixed, so that sums are taken in the same order on any number of cores.
PARTITION_ROWS = 1 << 16

Part = TypeVar("Part")
Other = TypeVar("Other")


@dataclass(frozen=True)
class MemoryPartitions(Partitions[Part]):
    parts: Sequence[Part]

    def map(self, step: Callable[[Part], Other]) -> Partitions[Other]:
        return MemoryPartitions(list(in_threads(step, self.parts, PARTITION_ROWS)))

    def total(self, tally: Callable[[Part], Other]) -> Other:
        return reduce(add, in_threads(tally, self.parts, PARTITION_ROWS))


def together(first: Partitions[Part], second: Partitions[Part]) -> Partitions[Part]:
    assert isinstance(first, MemoryPartitions) and isinstance(second, MemoryPartitions)
    return MemoryPartitions([*first.parts, *second.parts])


def partitioned(applicants: Applicants) -> Partitions[Applicants]:
    rows = max(len(applicants.outcomes), 1)
    size = ceil(rows / ceil(rows / PARTITION_ROWS))  # Equal, so that no thread waits for another.
    return MemoryPartitions([applicants.take(slice(start, start + size)) for start in range(0, rows, size)])


@dataclass(frozen=True)
class MemoryEngine:
    everyone: Applicants
    description: DataDescription

    @property
    def applicants(self) -> Partitions[Applicants]:
        return partitioned(self.everyone)

    def development_sample(self, share: float) -> Applicants:
        outcomes = self.everyone.outcomes
        chosen = (outcomes.sample == DEVELOPMENT) & (outcomes.draw < share)
        return self.everyone if chosen.all() else self.everyone.take(np.flatnonzero(chosen))
