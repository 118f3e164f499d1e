"""Outcomes for rejects, from their scores on the accepts-only card. Each method gives a row's share of bad."""

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.units import Units
from scorecard.config.data import RejectsConfig
from scorecard.validation.samples import Sample


def inferred_bad(
    scores: Integers, weight: Floats, accepts: Sample, settings: RejectsConfig, seed: int, units: Units
) -> Floats:
    """`accepts` holds the development counts by score, and the PD of each score."""
    position = scores - accepts.scores[0]
    pd: Floats = np.minimum(accepts.pd[position] * settings.risk_factor, 1.0)
    if settings.method == "fuzzy":
        return pd
    if settings.method == "hard_cutoff":
        cutoff = (
            hard_cutoff(scores, weight, float(weight @ pd)) if settings.cutoff is None else units.held(settings.cutoff)
        )
        return (scores < cutoff).astype(float)
    starts = accepts.decile_starts
    band = np.searchsorted(starts, scores, side="right")
    rates = np.minimum(accepts.by_band(starts).bad_rate * settings.risk_factor, 1.0)
    return _parcelled(band, weight, rates, seed)


def hard_cutoff(scores: Integers, weight: Floats, expected_bads: float) -> int:
    """The score below which the rejects come nearest to that many bads."""
    below = np.concatenate([[0], np.cumsum(np.bincount(scores - scores.min(), weight))])
    return int(scores.min() + np.abs(below - expected_bads).argmin())


def _parcelled(band: Integers, weight: Floats, rates: Floats, seed: int) -> Floats:
    """In each band, rows in a seeded order are bad until the band has its rate; one row may be split."""
    bad, order = np.zeros(len(band)), np.random.default_rng(seed).permutation(len(band))
    for number, rate in enumerate(rates):
        rows = order[band[order] == number]
        before = np.cumsum(weight[rows]) - weight[rows]
        bad[rows] = np.clip((rate * weight[rows].sum() - before) / weight[rows], 0, 1)
    return bad
