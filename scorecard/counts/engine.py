"""All that an engine has to provide: run a function on each partition, and add up the answers."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from scorecard.data.applicants import Applicants
from scorecard.data.description import DataDescription

Part = TypeVar("Part", covariant=True)
Other = TypeVar("Other")
Total = TypeVar("Total")


class Partitions(Protocol[Part]):
    @property
    def on_driver(self) -> bool:
        """Whether the rows are in this process, and so may be gathered."""
        return True

    def map(self, step: Callable[[Part], Other]) -> "Partitions[Other]":
        """Transform each partition once, and keep the result where it is."""

    def total(self, tally: Callable[[Part], Total]) -> Total:
        """The tallies of all partitions, joined with `add`."""


class Engine(Protocol):
    @property
    def description(self) -> DataDescription: ...

    @property
    def applicants(self) -> Partitions[Applicants]: ...

    def development_sample(self, share: float) -> Applicants:
        """The development rows whose draw is below `share`. Every engine returns the same rows."""


def add(left: Any, right: Any) -> Any:
    """Add two tallies: dicts by key, tuples by position, and all else (lists too) with +."""
    if isinstance(left, dict):
        return left | {key: add(left[key], value) if key in left else value for key, value in right.items()}
    if isinstance(left, tuple):
        return tuple(map(add, left, right))
    return left + right
