"""The rows of one segment, and all rows as a finished card bins them."""

from dataclasses import dataclass, replace

import numpy as np

from scorecard.card.content import CardContent
from scorecard.card.segments import Segment, segment_of
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.tallies import Binned, sample_share
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, Applicants
from scorecard.data.description import DataDescription


@dataclass(frozen=True)
class OneSegment:
    """Leaves out the rows of the others."""

    segments: tuple[Segment, ...]
    number: int

    def __call__(self, part: Applicants) -> Applicants:
        sample = np.where(segment_of(self.segments, part.columns) == self.number, part.outcomes.sample, LEFT_OUT)
        return replace(part, outcomes=replace(part.outcomes, sample=sample.astype(np.int8)))


@dataclass(frozen=True)
class SegmentEngine:
    whole: Engine
    split: OneSegment
    description: DataDescription

    @property
    def applicants(self) -> Partitions[Applicants]:
        return self.whole.applicants.map(self.split)

    def development_sample(self, share: float) -> Applicants:
        # No engine has to hold more than the bounded sample of all segments, and each must give the same rows.
        sample = self.split(self.whole.development_sample(min(share, sample_share(self.whole))))
        return sample.take(np.flatnonzero(sample.outcomes.sample == DEVELOPMENT))


def in_card_rows(rows: Partitions[Applicants], card: CardContent) -> Partitions[Binned]:
    code_type = np.min_scalar_type(max(len(card.segments), *(c.outside for c in card.characteristics)))

    def binned(part: Applicants) -> Binned:
        codes = card.codes_of(part.columns)
        stacked = np.array(list(codes.values()), dtype=code_type)
        return Binned({name: position for position, name in enumerate(codes)}, stacked, part.outcomes)

    return rows.map(binned)
