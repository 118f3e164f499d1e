"""The Scorecard: frozen data that scores without the development rows, the config or statsmodels."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from scorecard.arrays import Floats, Integers
from scorecard.card.bins import Bins
from scorecard.card.extremes import Extremes
from scorecard.card.inputs import Input
from scorecard.card.scale import Scale
from scorecard.card.source import Source
from scorecard.config.data import Exclusion
from scorecard.config.review import GradeConfig, StabilityConfig
from scorecard.values.columns import Column, Reading
from scorecard.values.levels import level_key

if TYPE_CHECKING:
    from pandas import DataFrame

    from scorecard.card.single import ScoredApplicant, SingleScorer


@dataclass(frozen=True)
class Row:
    """One printed row of the points table. The counts are those of the development sample."""

    rows: float
    count: float
    bads: float
    woe: float
    points: int
    evidence: bool = True
    joined_to: int | None = None
    """The row whose WoE this one shares, from their pooled counts."""
    neutral: bool = False
    """Whether the analyst set its WoE to 0."""
    log_odds: float | None = None
    """In place of coefficient × WoE: under `method: bins`, or where that would reward a row without evidence."""
    baseline: float | None = None
    """Its weight in the population that the card was validated on, where that is not `count`."""
    baseline_bads: float | None = None

    @property
    def baseline_bad_rate(self) -> float:
        count = self.count if self.baseline is None else self.baseline
        return (self.bads if self.baseline_bads is None else self.baseline_bads) / count if count else np.nan

    def __post_init__(self) -> None:
        if not 0 <= self.bads <= self.count or self.rows < 0:
            raise ValueError("a bin's counts do not add up")


@dataclass(frozen=True)
class Characteristic:
    name: str
    reading: Reading
    bins: Bins
    rows: tuple[Row, ...]
    """One for each of `bins.slots`."""
    coefficient: float
    label: str | None = None
    """Printed beside the column's name."""
    wording: str | None = None
    """As a reason for refusal."""
    par: float | None = None
    """The points below which it is a reason, where those are not the development average."""
    extremes: Extremes | None = None

    def __post_init__(self) -> None:
        if len(self.rows) != len(self.bins):
            raise ValueError(f"{self.name} has {len(self.bins)} bins but points for {len(self.rows)}")
        if self.reading.type != self.bins.type:
            raise ValueError(f"{self.name} is read as {self.reading.type} but binned as {self.bins.type}")

    @cached_property
    def points(self) -> Integers:
        return np.array([row.points for row in self.rows])

    @cached_property
    def counts(self) -> Floats:
        return np.array([row.count if row.baseline is None else row.baseline for row in self.rows])

    @property
    def shares(self) -> Floats:
        return np.asarray(self.counts / self.counts.sum())

    @cached_property
    def par_points(self) -> float:
        return float(self.counts @ self.points / self.counts.sum()) if self.par is None else self.par

    @property
    def reason(self) -> str:
        return self.wording or self.label or self.name

    @cached_property
    def flagged(self) -> tuple[bool, ...]:
        """Rows that scoring points out: those without evidence, and levels that the card does not print."""
        return tuple(not r.evidence or slot.kind == "other" for r, slot in zip(self.rows, self.bins.slots, strict=True))


@dataclass(frozen=True)
class Grade:
    name: str
    score_from: int
    pd: float | None = None
    """The master scale's, if it states one."""
    count: float = 0.0
    """In development, or in the rows of the recalibration that moved the grades."""


@dataclass(frozen=True)
class Baseline:
    """What monitoring compares new rows with."""

    rows: float = 0.0
    """The effective number of development rows."""
    band_starts: tuple[int, ...] = ()
    band_counts: tuple[float, ...] = ()
    """Over the deciles of the development scores."""
    auc: float = 0.5
    auc_variance: float = 0.0
    auc_sample: str = "development"
    """The sample that `auc` is of: the test sample, where there was one."""
    development_auc: float = 0.5
    limits: StabilityConfig = field(default=StabilityConfig())


@dataclass(frozen=True)
class Scorecard:
    name: str
    characteristics: tuple[Characteristic, ...]
    intercept: float
    scale: Scale
    score_min: int
    score_max: int
    source: Source
    grades: tuple[Grade, ...] = ()
    """From the lowest scores to the highest."""
    baseline: Baseline = Baseline()
    master_scale: tuple[GradeConfig, ...] = ()
    """What the grades were made from, if not automatic."""
    recalibrated: Scale | None = None
    """The mapping from score to PD, where it was refitted after the points were set on `scale`."""
    parent_hash: str | None = None
    """Of the card that this one was recalibrated from."""
    exclusions: tuple[Exclusion, ...] = ()
    """The rules that put an applicant outside its population."""

    def __post_init__(self) -> None:
        if not self.characteristics:
            raise ValueError("it has no characteristics")
        if len({level_key(c.name) for c in self.characteristics}) < len(self.characteristics):
            raise ValueError("a characteristic is listed twice")
        if self.score_min >= self.score_max:
            raise ValueError("the lowest score is not below the highest")

    def __repr__(self) -> str:
        return f"<Scorecard {self.name!r}: {len(self.characteristics)} characteristics, hash {self.hash[:12]}>"

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        return tuple(Input(c.name, c.reading, c.extremes) for c in self.characteristics)

    def input_of(self, characteristic: Characteristic) -> Input:
        return next(one for one in self.inputs if one.name == characteristic.name)

    @property
    def readings(self) -> dict[str, Reading]:
        return {characteristic.name: characteristic.reading for characteristic in self.characteristics}

    @property
    def bins(self) -> dict[str, Bins]:
        return {characteristic.name: characteristic.bins for characteristic in self.characteristics}

    @property
    def total_range(self) -> tuple[int, int]:
        """The lowest and the highest total that the table allows, before the cap."""
        points = [characteristic.points for characteristic in self.characteristics]
        return sum(int(p.min()) for p in points), sum(int(p.max()) for p in points)

    def codes_of(self, columns: Mapping[str, Column]) -> dict[str, Integers]:
        """The row of the points table that each value takes."""
        return {c.name: c.bins.assign(columns[c.name]) for c in self.characteristics}

    def add_up(self, codes: Mapping[str, Integers]) -> Integers:
        """The scores: the printed points of those rows, summed and capped."""
        total = sum(c.points.take(codes[c.name]) for c in self.characteristics)
        return np.asarray(np.clip(total, self.score_min, self.score_max))

    @property
    def pd_scale(self) -> Scale:
        return self.recalibrated or self.scale

    def pd(self, scores: ArrayLike) -> Floats:
        """The probability of bad at each score."""
        return self.pd_scale.pd(scores)

    @cached_property
    def grade_starts(self) -> Integers:
        """The lowest score of each grade but the worst."""
        return np.array([grade.score_from for grade in self.grades[1:]], dtype=int)

    @cached_property
    def hash(self) -> str:
        """SHA-256 of everything in the card."""
        from scorecard.card.storage import card_hash

        return card_hash(self)

    def score(self, frame: DataFrame, *, points: bool = False, accept_drift: bool = False) -> DataFrame:
        """Score each row of a data frame, on its index. A broken feed is refused unless `accept_drift` is set."""
        from scorecard.api.score import score_frame

        return score_frame(self, frame, points=points, accept_drift=accept_drift)

    def score_one(self, applicant: Mapping[str, Any]) -> ScoredApplicant:
        """Score one applicant, as a batch would. Safe to call from many threads."""
        return self._single(applicant)

    @cached_property
    def _single(self) -> SingleScorer:
        from scorecard.card.single import SingleScorer

        return SingleScorer(self)

    def save(self, path: str | Path) -> None:
        from scorecard.card.storage import save

        save(self, path)
