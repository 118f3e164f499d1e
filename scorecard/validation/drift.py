"""How far a group of applicants has moved from development. It needs only the card."""

from collections.abc import Mapping
from math import nan

import numpy as np

from scorecard.card.characteristic import Characteristic
from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import SEGMENT
from scorecard.validation.samples import Sample
from scorecard.validation.stability import SCORE, Shares, Stability, stability


def drift(card: Scorecard, sample: Sample) -> list[Stability]:
    """The PSI of the score, of the segments' shares, and of each characteristic that was counted, in its segment."""
    baseline, by_band = card.known_baseline, sample.by_band(np.array(card.known_baseline.band_starts))
    before = {SCORE: Shares(np.array(baseline.band_counts), baseline.rows)}
    before[SEGMENT] = Shares(np.array([segment.count for segment in card.segments]), baseline.rows)
    before |= {c.name: Shares(c.counts, development_rows(card, c)) for c in card.characteristics}
    after = {SCORE: by_band, **sample.by_bin}
    return [
        stability(name, sample.name, then, Shares(after[name].count, after[name].effective_rows), baseline.limits)
        if after[name].count.any()
        else Stability(name, sample.name, nan, nan, "inconclusive", 1.0)
        for name, then in before.items()
        if name in after
    ]


def development_rows(card: Scorecard, characteristic: Characteristic) -> float:
    """The effective number behind its counts."""
    return card.segments[card.segment_number(characteristic)].rows if card.segments else card.known_baseline.rows


def sample_drift(card: Scorecard, samples: Mapping[str, Sample]) -> list[Stability]:
    """Every sample but development, with the rows of one characteristic together."""
    by_sample = [drift(card, sample) for sample in list(samples.values())[1:]]
    return [row for rows in zip(*by_sample, strict=True) for row in rows]


def points_shifts(card: Scorecard, sample: Sample) -> dict[str, float]:
    """Σ(a − e)·points for each characteristic, and for the score their sum: the shift in the mean uncapped score.

    A characteristic's is weighed by its segment's share. The rest comes of applicants moving between segments.
    """
    shifts = {c.name: float((sample.by_bin[c.name].share - c.shares) @ c.points) for c in card.characteristics}
    if card.segments:
        now, then = sample.by_bin[SEGMENT].share, np.array([segment.count for segment in card.segments])
        means = np.array([sum(c.shares @ c.points for c in own) for own in card.by_segment]) + card.bases
        weights = {c.name: float(now[card.segment_number(c)]) for c in card.characteristics}
        within = {name: weight * shifts[name] if weight else 0.0 for name, weight in weights.items()}
        shifts = {SEGMENT: float((now - then / then.sum()) @ means), **within}
    return {SCORE: sum(shifts.values()), **shifts}
