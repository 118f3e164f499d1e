"""One pass over the rows gives counts by score and by bin. All validation starts from them."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import SEGMENT
from scorecard.counts.engine import Partitions, add
from scorecard.counts.table import Counts
from scorecard.counts.tallies import Binned, count
from scorecard.data.applicants import LEFT_OUT, SAMPLES, Outcomes
from scorecard.validation.calibration import Bands, Calibration, calibration
from scorecard.validation.discrimination import Discrimination, discrimination
from scorecard.validation.stability import decile_starts

Key = TypeVar("Key", bound=Hashable)
Grouping = Callable[[Outcomes], tuple[Integers, Sequence[Key]]]
"""Gives each row's position in a list of keys, and that list."""


@dataclass(frozen=True)
class Sample:
    """The counts of a sample, or of any other group of rows."""

    name: str
    scores: Integers
    """Every score from the card's lowest to its highest."""
    pd: Floats
    by_score: Counts
    by_bin: dict[str, Counts]
    """Each characteristic within its segment; and under SEGMENT, the segments."""
    raised_to_min: float
    lowered_to_max: float
    """The rows that the cap touches, at each end."""

    def __add__(self, other: Self) -> Self:
        return replace(
            self,
            by_score=self.by_score + other.by_score,
            by_bin=add(self.by_bin, other.by_bin),
            raised_to_min=self.raised_to_min + other.raised_to_min,
            lowered_to_max=self.lowered_to_max + other.lowered_to_max,
        )

    @property
    def rows(self) -> float:
        return float(self.by_score.rows.sum())

    @cached_property
    def discrimination(self) -> Discrimination:
        return discrimination(self.by_score)

    @cached_property
    def calibration(self) -> Calibration:
        deciles = self.bands(self.decile_starts)
        return calibration(self.by_score, self.pd, deciles, fitted_here=self.name == "development")

    @property
    def decile_starts(self) -> Integers:
        return decile_starts(self.scores, self.by_score.count)

    @property
    def overall(self) -> Bands:
        return self.bands(np.zeros(0, dtype=int))

    def bands(self, starts: Integers) -> Bands:
        """`starts` holds the lowest score of each band but the first."""
        return Bands.of(self.by_score, self.pd, np.searchsorted(starts, self.scores, side="right"), len(starts) + 1)

    def by_band(self, starts: Integers) -> Counts:
        return self.bands(starts).counts


@dataclass(frozen=True)
class Group:
    """Rows of any samples, such as those of a period."""

    name: str
    parts: Mapping[int, Sample]
    """By the number of the sample."""

    @cached_property
    def whole(self) -> Sample:
        return joined(self.name, list(self.parts.values()))


def count_samples(rows: Partitions[Binned], card: Scorecard, *, with_bins: bool = True) -> dict[str, Sample]:
    """The samples that hold any rows, development first."""
    parts = count_all(rows, card, with_bins=with_bins).parts
    return {SAMPLES[number]: replace(part, name=SAMPLES[number]) for number, part in parts.items()}


def count_all(rows: Partitions[Binned], card: Scorecard, name: str = "", *, with_bins: bool = False) -> Group:
    groups = count_groups(rows, card, lambda outcomes: (np.zeros(len(outcomes), np.intp), [name]), with_bins=with_bins)
    return gathered([(name, groups.get(name, {}))])[0]


def count_groups(
    rows: Partitions[Binned], card: Scorecard, grouping: Grouping[Key], *, with_bins: bool = False
) -> dict[Key, dict[int, Sample]]:
    """By the grouping's key, and then by the number of the sample."""
    points = {characteristic.name: characteristic.points for characteristic in card.characteristics}
    sizes = {name: len(own) for name, own in points.items()} | ({SEGMENT: len(card.segments)} if card.segments else {})
    scores = np.arange(card.score_min, card.score_max + 1)
    pd, bases = card.pd(scores), card.bases
    # One more total at each end stands for all that the cap touches there.
    below, above = card.score_min - 1, card.score_max + 1
    capped = np.clip(np.arange(-1, len(scores) + 1), 0, len(scores) - 1)

    def tally(part: Binned) -> dict[Key, dict[int, Sample]]:
        positions, keys = grouping(part.outcomes)
        cell = positions.astype(np.intp) * (LEFT_OUT + 1) + part.outcomes.sample
        occupied = np.bincount(cell) > 0
        group, cells = (np.cumsum(occupied) - 1)[cell], np.flatnonzero(occupied)

        def by_group(codes: Integers, size: int) -> list[Counts]:
            counts = count(group * size + codes, len(cells) * size, part.outcomes)
            return [counts[start : start + size] for start in range(0, len(counts), size)]

        by_total = by_group(np.clip(part.sum_of(points, bases), below, above) - below, len(capped))
        by_bin = {name: by_group(part.codes_of(name), size + 1) for name, size in sizes.items() if with_bins}
        found: dict[Key, dict[int, Sample]] = {}
        for index, (key, sample) in enumerate(divmod(int(one), LEFT_OUT + 1) for one in cells):
            totals, bins = by_total[index], {name: counts[index][:-1] for name, counts in by_bin.items()}
            if sample != LEFT_OUT and totals.count.any():
                by_score, ends = totals.merged(capped, len(scores)), totals.rows[[0, -1]].tolist()
                found.setdefault(keys[key], {})[sample] = Sample("", scores, pd, by_score, bins, *ends)
        return found

    return rows.total(tally)


def joined(name: str, groups: Sequence[Sample]) -> Sample:
    return replace(sum(groups[1:], groups[0]), name=name)


def gathered(named: Iterable[tuple[str, Mapping[int, Sample]]]) -> list[Group]:
    """One group for each name, in the order in which they first come."""
    found: dict[str, dict[int, Sample]] = {}
    for name, parts in named:
        found[name] = add(found.get(name, {}), parts)
    return [Group(name, {n: replace(parts[n], name=name) for n in sorted(parts)}) for name, parts in found.items()]
