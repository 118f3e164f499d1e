"""Partitions that live on Spark's executors."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from scorecard.counts.engine import Partitions, add
from scorecard.errors import ScorecardError
from scorecard.spark.session import spark_errors

Part = TypeVar("Part")
Other = TypeVar("Other")


@dataclass(frozen=True)
class SparkPartitions(Partitions[Part]):
    rdd: Any
    source: str
    cached: list[Any] = field(default_factory=list)
    """Shared by all partitions that descend from one source, to be released together."""

    @property
    def on_driver(self) -> bool:
        return False

    def map(self, step: Callable[[Part], Other]) -> "SparkPartitions[Other]":
        return self.view(step).kept()

    def view(self, step: Callable[[Part], Other]) -> "SparkPartitions[Other]":
        """As `map`, for a step too cheap to be worth keeping."""
        return SparkPartitions[Other](self.rdd.map(_passing_errors(step)), self.source, self.cached)

    def where(self, wanted: Callable[[Part], bool]) -> "SparkPartitions[Part]":
        return SparkPartitions[Part](
            self.rdd.filter(lambda part: isinstance(part, ScorecardError) or wanted(part)), self.source, self.cached
        )

    def kept(self) -> "SparkPartitions[Part]":
        from pyspark import StorageLevel

        # Batches this large run the JVM out of heap before it spills them. On disk, the page cache holds them.
        self.cached.append(self.rdd.persist(StorageLevel.DISK_ONLY))
        return self

    def total(self, tally: Callable[[Part], Other]) -> Other:
        # A tree, so that the driver takes in only about the square root of the number of partitions.
        with spark_errors(self.source):
            total: Other = self.rdd.map(_passing_errors(tally)).treeReduce(_add_or_fail)
        if isinstance(total, ScorecardError):
            raise total
        return total

    def gathered(self) -> list[Part]:
        """The parts themselves, one by one: summed in a tree, a wide sample would be copied at every level."""
        with spark_errors(self.source):
            parts: list[Part] = self.rdd.collect()
        for part in parts:
            if isinstance(part, ScorecardError):
                raise part
        return parts

    def close(self) -> None:
        # Where the JVM has died there is nothing to let go of, and the first error is the one to report.
        with suppress(ScorecardError), spark_errors(self.source):
            while self.cached:
                self.cached.pop().unpersist()


def _passing_errors(step: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Bad input travels to the driver as a value. Raised, it would be retried and then buried in a stack trace."""

    def guarded(part: Any) -> Any:
        try:
            return part if isinstance(part, ScorecardError) else step(part)
        except ScorecardError as error:
            return error

    return guarded


def _add_or_fail(left: Any, right: Any) -> Any:
    failed = [side for side in (left, right) if isinstance(side, ScorecardError)]
    return failed[0] if failed else add(left, right)
