"""Cross-validation folds of the development rows. Rows with one id share a draw, and so a fold."""

from dataclasses import dataclass, replace

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.table import Counts
from scorecard.counts.tallies import Binned, count
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, TEST, Applicants
from scorecard.data.description import DataDescription

INNER_FOLDS = 5


def inner_fold(draw: Floats) -> Integers:
    """For choosing a penalty. The draw's leading digits pick the bounded sample, so later ones are used."""
    return (draw * 2**20).astype(np.int64) % INNER_FOLDS


def in_inner_fold(rows: Partitions[Binned], fold: int, *, inside: bool) -> Partitions[Binned]:
    return rows.map(lambda part: part.where((inner_fold(part.outcomes.draw) == fold) == inside))


def count_outside_folds(rows: Partitions[Binned], sizes: dict[str, int]) -> list[dict[str, Counts]]:
    """For each inner fold, the bin counts of all the other folds."""

    def tally(part: Binned) -> dict[str, Counts]:
        fold = inner_fold(part.outcomes.draw)
        return {
            n: count(fold * size + part.codes_of(n), INNER_FOLDS * size, part.outcomes) for n, size in sizes.items()
        }

    def outside(counts: Counts, size: int, fold: int) -> Counts:
        cells = np.arange(len(counts))
        others = cells[cells // size != fold]
        return counts[others].merged(others % size, size)

    totals = rows.total(tally)
    return [{name: outside(totals[name], size, fold) for name, size in sizes.items()} for fold in range(INNER_FOLDS)]


@dataclass(frozen=True)
class OuterFold:
    """Makes one fold of the development rows the test sample, and leaves out the real held-back samples."""

    fold: int
    folds: int

    def __call__(self, part: Applicants) -> Applicants:
        outcomes = part.outcomes
        held = (outcomes.draw * 2**40).astype(np.int64) % self.folds == self.fold
        sample = np.where(outcomes.sample == DEVELOPMENT, np.where(held, TEST, DEVELOPMENT), LEFT_OUT)
        return replace(part, outcomes=replace(outcomes, sample=sample.astype(np.int8)))


@dataclass(frozen=True)
class FoldEngine:
    whole: Engine
    split: OuterFold

    @property
    def description(self) -> DataDescription:
        return self.whole.description

    @property
    def applicants(self) -> Partitions[Applicants]:
        return self.whole.applicants.map(self.split)

    def development_sample(self, share: float) -> Applicants:
        sample = self.split(self.whole.development_sample(share))
        return sample.take(np.flatnonzero(sample.outcomes.sample == DEVELOPMENT))
