"""All that a card holds, and so all that is saved and hashed. `Scorecard` adds the ways to use it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from scorecard.arrays import Floats, Integers
from scorecard.card.bins import Bins
from scorecard.card.characteristic import Characteristic
from scorecard.card.evidence import Baseline, needed
from scorecard.card.grid import Side
from scorecard.card.inputs import Input
from scorecard.card.population import PopulationRule
from scorecard.card.scale import Grade, MasterGrade, Scale
from scorecard.card.source import Source
from scorecard.values.columns import Column, Reading
from scorecard.values.levels import level_key


@dataclass(frozen=True, repr=False)
class CardContent:
    name: str
    inputs: tuple[Input, ...]
    characteristics: tuple[Characteristic, ...]
    score_min: int
    score_max: int
    source: Source = field(default_factory=Source)
    exclusions: tuple[PopulationRule, ...] = ()
    intercept: float | None = None
    scale: Scale | None = None
    """That the points were set on."""
    recalibrated: Scale | None = None
    """The mapping from score to PD, where it was refitted since."""
    parent_hash: str | None = None
    """Of the card that this one was recalibrated from."""
    grades: tuple[Grade, ...] = ()
    """From the lowest scores to the highest."""
    master_scale: tuple[MasterGrade, ...] = ()
    """What the grades were made from, if not automatic."""
    baseline: Baseline | None = None

    def __post_init__(self) -> None:
        if not self.characteristics:
            raise ValueError("it has no characteristics")
        for what, listed in (("a characteristic", self.characteristics), ("an input", self.inputs)):
            if len({level_key(one.name) for one in listed}) < len(listed):
                raise ValueError(f"{what} is listed twice")
        if self.score_min >= self.score_max:
            raise ValueError("the lowest score is not below the highest")
        types = {one.name: one.reading.type for one in self.inputs}
        if stray := types.keys() ^ {name for c in self.characteristics for name in c.inputs}:
            raise ValueError(f"its inputs and its characteristics disagree about {min(stray)}")
        for side in self.sides:
            if (read_as := side.expression.type(types)) != side.bins.type:
                raise ValueError(f"{side.name} is read as {read_as} but binned as {side.bins.type}")

    @property
    def sides(self) -> list[Side]:
        """Every value that is binned. One that is also in a cross comes up again, with other bins."""
        return [side for c in self.characteristics for side in c.sides]

    @property
    def readings(self) -> dict[str, Reading]:
        """By input."""
        return {one.name: one.reading for one in self.inputs}

    @property
    def bins(self) -> dict[str, Bins]:
        """By characteristic."""
        return {characteristic.name: characteristic.bins for characteristic in self.characteristics}

    @property
    def flag_names(self) -> list[str]:
        """All that `flags` may name, in its order."""
        return list(dict.fromkeys([*self.bins, *self.readings, *(rule.column for rule in self.exclusions)]))

    def input_of(self, side: Characteristic | Side) -> Input:
        assert side.expression, "a cross has an input for each of its sides"
        return next(one for one in self.inputs if one.name == side.expression.name)

    def evaluate(self, inputs: Mapping[str, Column]) -> dict[str, Column]:
        """The values of each characteristic, or side of a cross, from those of the inputs."""
        return {side.name: side.expression.evaluate(inputs) for side in self.sides}

    def codes_of(self, columns: Mapping[str, Column]) -> dict[str, Integers]:
        """The row of the points table that each value of each characteristic takes."""
        return {c.name: c.bins.codes(columns, c.name) for c in self.characteristics}

    def add_up(self, codes: Mapping[str, Integers]) -> Integers:
        """The scores: the printed points of those rows, summed and capped."""
        total = sum(c.points.take(codes[c.name]) for c in self.characteristics)
        return np.asarray(np.clip(total, self.score_min, self.score_max))

    @property
    def total_range(self) -> tuple[int, int]:
        """The lowest and the highest total that the table allows, before the cap."""
        points = [characteristic.points for characteristic in self.characteristics]
        return sum(int(p.min()) for p in points), sum(int(p.max()) for p in points)

    @property
    def pd_scale(self) -> Scale | None:
        return self.recalibrated or self.scale

    def pd(self, scores: ArrayLike) -> Floats:
        """The probability of bad at each score; NaN on a card with no scale."""
        return self.pd_scale.pd(scores) if self.pd_scale else np.full(np.shape(scores), np.nan)

    @cached_property
    def grade_starts(self) -> Integers:
        """The lowest score of each grade but the worst."""
        return np.array([grade.score_from for grade in self.grades[1:]], dtype=int)

    @property
    def grade_names(self) -> list[str]:
        """For the bands that `grade_starts` makes. Without grades that is one band, with no name."""
        return [grade.name for grade in self.grades] or [""]

    @property
    def known_scale(self) -> Scale:
        return needed(self.scale, "a scale from score to PD")

    @property
    def known_pd_scale(self) -> Scale:
        return self.recalibrated or self.known_scale

    @property
    def known_baseline(self) -> Baseline:
        return needed(self.baseline, "a baseline to compare new rows with")
