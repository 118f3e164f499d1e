"""How the card performs, as tables."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from scorecard.card.characteristic import Characteristic
from scorecard.data.applicants import DEVELOPMENT, SAMPLES
from scorecard.develop.record import Build
from scorecard.reporting import frames
from scorecard.validation.discrimination import cumulative_shares
from scorecard.validation.drift import drift, points_shifts
from scorecard.validation.groups import large_enough
from scorecard.validation.samples import Sample

_OF_A_GROUP = "sample rows bads bad_rate mean_pd mean_score gini gini_low gini_high"


def stability(build: Build) -> pd.DataFrame:
    """`points_shift` is the change in mean points from development; for the score, the sum of them all."""
    shifts = {name: points_shifts(build.card, sample) for name, sample in build.samples.items()}
    moved = [shifts[row.sample][row.characteristic] for row in build.psi]
    return frames.stability_frame(build.psi).assign(points_shift=np.array(moved, dtype=float))


def score_bands(build: Build) -> pd.DataFrame:
    """Each sample over the deciles of the development scores: the bands of the score's PSI."""
    card = build.card
    return frames.stacked(frames.band_frame(card, s, card.known_baseline.band_starts) for s in build.samples.values())


def gains(build: Build) -> pd.DataFrame:
    """Each sample over its own deciles, the lowest scores first: the groups of the Hosmer-Lemeshow test."""
    parts = []
    for sample in build.samples.values():
        deciles = sample.by_band(sample.decile_starts)
        share, of_bads = np.cumsum(deciles.share), cumulative_shares(deciles)[1]
        frame = frames.band_frame(build.card, sample, sample.decile_starts.tolist())
        parts.append(frame.assign(cumulative_share=share, share_of_bads=of_bads, lift=of_bads / share))
    return frames.stacked(parts)


def grades(build: Build) -> pd.DataFrame:
    return frames.stacked(frames.grade_frame(build.card, sample) for sample in build.samples.values())


def bins_by_sample(build: Build) -> pd.DataFrame:
    return frames.stacked(_in_bins(c, build.samples.values()) for c in build.card.characteristics)


def bins_by_period(build: Build) -> pd.DataFrame:
    """A sample's tiny part of a period is left out, so that none points to a person."""
    parts = [(p.name, replace(s, name=SAMPLES[n])) for p in build.periods for n, s in large_enough(p.parts).items()]
    return frames.stacked(
        _in_bins(c, [part for _, part in parts]).assign(period=np.repeat([name for name, _ in parts], len(c.rows)))
        for c in build.card.characteristics
        if parts
    )


def _in_bins(c: Characteristic, samples: Collection[Sample]) -> pd.DataFrame:
    counts = [sample.by_bin[c.name] for sample in samples]
    return pd.DataFrame(
        {
            "characteristic": c.name,
            "sample": [sample.name for sample in samples for _ in c.rows],
            "bin": [slot.label for slot in c.bins.slots] * len(samples),
            **{figure: np.concatenate([getattr(own, figure) for own in counts]) for figure in frames.BIN_FIGURES},
        }
    )


def periods(build: Build) -> pd.DataFrame:
    """All samples together. `development_share` says how much of a period the card has seen."""
    wholes = [period.whole for period in build.periods]
    seen = [
        period.parts[DEVELOPMENT].by_score.rows.sum() if DEVELOPMENT in period.parts else 0 for period in build.periods
    ]
    frame = frames.performance_frame(wholes, _OF_A_GROUP).rename(columns={"sample": "period"})
    psi = frames.stability_frame(drift(build.card, whole)[0] for whole in wholes)[["psi", "critical", "verdict"]]
    return frame.join(psi).assign(development_share=np.array(seen) / frame["rows"])


def segments(build: Build) -> pd.DataFrame:
    """By the values of `data.segment`. The two tables below are of the card's own segments."""
    parts = [(s.name, replace(part, name=SAMPLES[number])) for s in build.segments for number, part in s.parts.items()]
    frame = frames.performance_frame((part for _, part in parts), _OF_A_GROUP)
    frame.insert(0, "segment", [name for name, _ in parts])
    return frame.assign(jeffreys_p=[part.overall.jeffreys_p()[0] for _, part in parts])


def segment_rules(build: Build) -> pd.DataFrame:
    card, total = build.card, sum(segment.count for segment in build.card.segments)
    rows = [
        (segment.name, segment.where or "everyone else", segment.count / total, len(own), segment.intercept)
        for segment, own in zip(card.segments, card.by_segment, strict=False)
    ]
    return frames.frame_of(rows, "segment rule share characteristics intercept")


def segment_performance(build: Build) -> pd.DataFrame:
    parts = ((name, frames.performance_frame(part.samples.values())) for name, part in build.parts.items())
    return frames.stacked_by("segment", parts)
