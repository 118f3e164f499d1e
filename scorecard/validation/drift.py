"""How far a group of applicants has moved from development. It needs only the card."""

from collections.abc import Mapping

import numpy as np

from scorecard.card.scorecard import Scorecard
from scorecard.validation.samples import Sample
from scorecard.validation.stability import SCORE, Shares, Stability, stability


def drift(card: Scorecard, sample: Sample) -> list[Stability]:
    """The PSI of the score, and then of each characteristic that was counted."""
    baseline, by_band = card.known_baseline, sample.by_band(np.array(card.known_baseline.band_starts))
    pairs = {SCORE: (np.array(baseline.band_counts), by_band)}
    pairs |= {c.name: (c.counts, sample.by_bin[c.name]) for c in card.characteristics if c.name in sample.by_bin}
    return [
        stability(
            name, sample.name, Shares(then, baseline.rows), Shares(now.count, now.effective_rows), baseline.limits
        )
        for name, (then, now) in pairs.items()
    ]


def sample_drift(card: Scorecard, samples: Mapping[str, Sample]) -> list[Stability]:
    """Every sample but development, with the rows of one characteristic together."""
    by_sample = [drift(card, sample) for sample in list(samples.values())[1:]]
    return [row for rows in zip(*by_sample, strict=True) for row in rows]


def points_shifts(card: Scorecard, sample: Sample) -> dict[str, float]:
    """Σ(a − e)·points for each characteristic, and for the score their sum: the shift in the mean uncapped score."""
    shifts = {c.name: float((sample.by_bin[c.name].share - c.shares) @ c.points) for c in card.characteristics}
    return {SCORE: sum(shifts.values()), **shifts}
