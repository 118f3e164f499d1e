"""What would happen to the scores if an input went blank for everyone, as in a bureau outage."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from scorecard.arrays import Floats
from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Partitions
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import LEFT_OUT, SAMPLES
from scorecard.validation.samples import Sample

USUAL_APPROVAL = 0.8
ALL_INPUTS = "(all)"


@dataclass(frozen=True)
class IfBlank:
    input: str
    sample: str
    cutoff: int
    mean_score: float
    mean_score_if_blank: float
    approval_rate: float
    approval_rate_if_blank: float


def usual_cutoff(development: Sample) -> int:
    """The score that comes nearest to approving USUAL_APPROVAL of development."""
    approved = np.cumsum(development.by_score.share[::-1])
    return int(development.scores[::-1][np.abs(approved - USUAL_APPROVAL).round(9).argmin()])


def if_blank(
    rows: Partitions[Binned], card: Scorecard, samples: Mapping[str, Sample], chosen: int | None
) -> list[IfBlank]:
    """Each input alone, and then all at once."""
    cutoff = usual_cutoff(samples["development"]) if chosen is None else chosen
    points, cap = {c.name: c.points for c in card.characteristics}, (card.score_min, card.score_max)
    gains = {c.name: c.points[c.bins.missing_row] - c.points for c in card.characteristics}
    outages = {card.input_of(c).name: {c.name: gains[c.name]} for c in card.characteristics} | {ALL_INPUTS: gains}

    def tally(part: Binned) -> Floats:
        total, sample = part.sum_of(points), part.outcomes.sample
        weight = np.ones(len(total)) if part.outcomes.weight is None else part.outcomes.weight
        scores = (np.clip(total + part.sum_of(changes), *cap) for changes in ({}, *outages.values()))
        return np.array([[np.bincount(sample, weight * v, LEFT_OUT + 1) for v in (s, s >= cutoff)] for s in scores])

    sums, found = rows.total(tally), []
    for name, sample in samples.items():
        (mean, rate), *after = (sums[:, :, SAMPLES.index(name)] / sample.by_score.count.sum()).round(10).tolist()
        found += [IfBlank(one, name, cutoff, mean, m, rate, r) for one, (m, r) in zip(outages, after, strict=True)]
    return found
