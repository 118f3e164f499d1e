"""All that a card holds, and so all that is saved and hashed. `Scorecard` adds the ways to use it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from scorecard.arrays import Flags, Floats, Integers
from scorecard.card.bins import Bins
from scorecard.card.characteristic import Characteristic
from scorecard.card.evidence import Baseline, Split, needed
from scorecard.card.grid import Side
from scorecard.card.groups import FairnessBaseline
from scorecard.card.inputs import Formula, Input
from scorecard.card.population import PopulationRule
from scorecard.card.scale import Grade, MasterGrade, Scale
from scorecard.card.segments import SEGMENT, Segment, check_segments, name_in, segment_of
from scorecard.card.source import Source
from scorecard.card.units import MOST_STEPS, Units
from scorecard.values.columns import Column, NumberColumn, Reading
from scorecard.values.expressions import Name
from scorecard.values.labels import repeated

BASE_POINTS, EVERYONE = "(base points)", "every applicant"
"""The characteristic and the bin of that row, where it is printed."""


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
    split: Split | None = None
    formulas: tuple[Formula, ...] = ()
    segments: tuple[Segment, ...] = ()
    """In the order that their rules are tried. Each has its own intercept."""
    fairness: FairnessBaseline | None = None
    base_points: int | None = None
    """A printed row that every applicant earns. On a segmented card each segment has its own instead."""
    units: Units = field(default_factory=Units)
    """How points are printed. Every point, score and scale in the card is held as it says."""

    def __post_init__(self) -> None:
        if not self.characteristics:
            raise ValueError("it has no characteristics")
        for what, listed in (("a characteristic", self.characteristics), ("an input", self.inputs)):
            if repeated(one.name for one in listed):
                raise ValueError(f"{what} is listed twice")
        check_segments(self.segments, {c.segment for c in self.characteristics})
        if self.segments and self.base_points is not None:
            raise ValueError("its base points belong to no segment")
        if self.score_min >= self.score_max:
            raise ValueError("the lowest score is not below the highest")
        if self.score_max - self.score_min > MOST_STEPS:
            raise ValueError(f"its scores span more than {MOST_STEPS:,} steps of their last decimal")
        types = {one.name: one.reading.type for one in self.inputs}
        if stray := types.keys() ^ ({name for c in self.characteristics for name in c.inputs} | self.rule_inputs):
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
    def rule_inputs(self) -> set[str]:
        """Those that decide the segment."""
        return {name for segment in self.segments if segment.rule is not None for name in segment.rule.inputs}

    @property
    def by_segment(self) -> list[tuple[Characteristic, ...]]:
        """The characteristics that are added up together: one list if there are no segments."""
        tables = [tuple(c for c in self.characteristics if c.segment == one.name) for one in self.segments]
        return tables or [self.characteristics]

    @property
    def by_plain_name(self) -> dict[str, tuple[Characteristic, ...]]:
        """Those that add up to each `points_` column. At most one of them applies to an applicant."""
        names = dict.fromkeys(c.plain_name for c in self.characteristics)
        return {name: tuple(c for c in self.characteristics if c.plain_name == name) for name in names}

    def inputs_of_segment(self, number: int) -> set[str]:
        """Those that an applicant's score depends on there, and so those that may be flagged."""
        return self.rule_inputs | {name for c in self.by_segment[number] for name in c.inputs}

    def segment_number(self, characteristic: Characteristic) -> int:
        return [segment.name for segment in self.segments].index(characteristic.segment or "")

    @property
    def flag_names(self) -> list[str]:
        """All that `flags` may name, in its order."""
        return list(dict.fromkeys([*self.by_plain_name, *self.readings, *(rule.column for rule in self.exclusions)]))

    @property
    def printed_inputs(self) -> dict[str, Characteristic]:
        """The inputs that are characteristics as they stand, for every applicant."""
        plain = (c for c in self.characteristics if c.segment is None)
        return {c.expression.name: c for c in plain if isinstance(c.expression, Name)}

    def formula_of(self, name: str) -> str | None:
        return next((formula.text for formula in self.formulas if formula.name == name), None)

    def input_of(self, side: Characteristic | Side) -> Input:
        """Of one that is just an input's name."""
        assert isinstance(side.expression, Name), "only a bare name has one input"
        return next(one for one in self.inputs if one.name == side.expression.name)

    def evaluate(self, inputs: Mapping[str, Column]) -> dict[str, Column]:
        """The values of each characteristic, or side of a cross, from those of the inputs."""
        columns = {side.name: side.expression.evaluate(inputs) for side in self.sides}
        return columns | ({SEGMENT: NumberColumn(segment_of(self.segments, inputs))} if self.segments else {})

    def codes_of(self, columns: Mapping[str, Column]) -> dict[str, Integers]:
        """The row of the points table that each value of each characteristic takes."""
        return self.confined({c.name: c.bins.codes(columns, c.plain_name) for c in self.characteristics}, columns)

    def confined(self, codes: dict[str, Integers], columns: Mapping[str, Column]) -> dict[str, Integers]:
        """With `outside` for applicants of other segments, and the segment's number under SEGMENT."""
        if not self.segments:
            return codes
        # Rows to fit on hold their inputs too.
        segment = columns[SEGMENT] if SEGMENT in columns else NumberColumn(segment_of(self.segments, columns))
        assert isinstance(segment, NumberColumn)
        return {SEGMENT: segment.values} | {
            c.name: np.where(segment.values == self.segment_number(c), codes[c.name], c.outside)
            for c in self.characteristics
        }

    @property
    def has_base_points(self) -> bool:
        return any(one.base_points is not None for one in self.segments) or self.base_points is not None

    @property
    def bases(self) -> list[int]:
        """The base points of each of `by_segment`, and 0 where there is no such row."""
        return [one.base_points or 0 for one in self.segments] or [self.base_points or 0]

    @property
    def tables(self) -> list[tuple[int, tuple[Characteristic, ...]]]:
        """Each of `bases`, with the characteristics that are added to it."""
        return list(zip(self.bases, self.by_segment, strict=True))

    @property
    def base_rows(self) -> dict[str, int]:
        """Those that are printed, above all other rows, by name."""
        names = (name_in(first.segment, BASE_POINTS) for first, *_ in self.by_segment)
        return dict(zip(names, self.bases, strict=True)) if self.has_base_points else {}

    def base_of(self, codes: Mapping[str, Integers]) -> Integers:
        """Each applicant's base points, or the one number that all share."""
        return np.asarray(np.take(self.bases, codes[SEGMENT] if self.segments else 0))

    @property
    def has_gaps(self) -> bool:
        """Whether some applicant may get no score."""
        return any(c.gaps for c in self.characteristics)

    def uncovered(self, codes: Mapping[str, Integers]) -> Flags:
        """The applicants who get no score. What `add_up` gives for them means nothing."""
        found = np.zeros(len(codes[self.characteristics[0].name]), bool)
        for c in (c for c in self.characteristics if c.gaps):
            found |= np.isin(codes[c.name], c.gaps)
        return found

    def add_up(self, codes: Mapping[str, Integers]) -> Integers:
        """The scores: the printed points of those rows, summed and capped."""
        total = self.base_of(codes) + sum(c.earned(codes[c.name]) for c in self.characteristics)
        return np.asarray(np.clip(total, self.score_min, self.score_max))

    @property
    def total_range(self) -> tuple[int, int]:
        """The lowest and the highest total that the table allows, before the cap."""
        lowest = min(base + sum(int(c.points.min()) for c in own) for base, own in self.tables)
        return lowest, max(base + sum(int(c.points.max()) for c in own) for base, own in self.tables)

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
