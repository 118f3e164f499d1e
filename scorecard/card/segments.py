"""The parts of a population that have points tables of their own.

A segmented card is one flat list of characteristics, each of which names its segment. An applicant belongs to the first
segment whose rule is true (blank is not true), and the last has no rule. Outside its segment a characteristic gives 0
points, no reason and no flag. Its `name` is unique on the card; scores files and reasons use its `plain_name`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scorecard.arrays import Integers
from scorecard.values.columns import Column, NumberColumn
from scorecard.values.expressions import Expression
from scorecard.values.labels import repeated

SEGMENT = "(segment)"
"""Stands for the applicant's segment among the names of characteristics."""


@dataclass(frozen=True)
class Segment:
    name: str
    rule: Expression | None = None
    """A truth. None on the last segment, which takes the rest."""
    where: str = ""
    """The rule as the analyst wrote it."""
    intercept: float | None = None
    count: float = 0.0
    """Its weight in the population that the card was validated on."""
    rows: float = 0.0
    """The effective number of its development rows."""
    base_points: int | None = None


def name_in(segment: str | None, name: str) -> str:
    """The name on the card of a segment's characteristic."""
    return name if segment is None else f"{name} in {segment}"


def split_name(name: str, segments: Iterable[str]) -> tuple[str | None, str]:
    """The arguments of `name_in`."""
    segment = max((one for one in segments if name.endswith(name_in(one, ""))), key=len, default=None)
    return segment, name.removesuffix(name_in(segment, ""))


def check_segments(segments: Sequence[Segment], of_characteristics: set[str | None]) -> None:
    names: set[str | None] = {segment.name for segment in segments}
    if of_characteristics != (names or {None}):
        raise ValueError("its segments are not those of its characteristics")
    if repeated(segment.name for segment in segments):
        raise ValueError("a segment is listed twice")
    if any((segment.rule is None) != (segment is segments[-1]) for segment in segments):
        raise ValueError("every segment but the last needs a rule, and the last has none")


def segment_of(segments: Sequence[Segment], inputs: Mapping[str, Column]) -> Integers:
    """Each applicant's position among two or more segments."""
    holds = []
    for rule in (segment.rule for segment in segments if segment.rule is not None):
        truth = rule.evaluate(inputs)
        assert isinstance(truth, NumberColumn)
        holds.append(truth.values == 1)
    return np.select(holds, list(range(len(holds))), len(holds)).astype(np.uint8)
