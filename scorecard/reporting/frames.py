"""Frames that the reports of a build and of monitoring both hold. Each needs only a card and count tables."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple
from math import nan

import numpy as np
import pandas as pd

from scorecard.card.scorecard import Scorecard
from scorecard.validation.findings.finding import Finding
from scorecard.validation.grades import by_grade, concentration
from scorecard.validation.samples import Sample
from scorecard.validation.stability import Stability

BIN_FIGURES = ("rows", "count", "bads", "share", "bad_rate")


def frame_of(rows: Iterable[Sequence[object]], columns: str, floats: str = "") -> pd.DataFrame:
    """`floats` are the columns that stay numbers even if every cell is None."""
    return pd.DataFrame(list(rows), columns=columns.split()).astype(dict.fromkeys(floats.split(), float))


def stacked(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(list(frames) or [pd.DataFrame()], ignore_index=True)


def performance_frame(samples: Iterable[Sample]) -> pd.DataFrame:
    rows = []
    for sample in samples:
        counts, power = sample.by_score, sample.discrimination
        total, bads = counts.count.sum(), counts.bads.sum()
        ks_score = nan if np.isnan(power.ks) else sample.scores[power.ks_position]
        first = (sample.name, counts.rows.sum(), counts.bad_rows.sum(), power.auc, power.gini, power.ks, ks_score)
        means = (total, bads / total, counts.share @ sample.scores, counts.share @ sample.pd)
        capped = (sample.raised_to_min, sample.lowered_to_max)
        rows.append((*first, *means, *capped, np.sqrt(power.variance), *power.auc_interval, *power.gini_interval))
    columns = (
        "sample rows bads auc gini ks ks_score count bad_rate mean_score mean_pd raised_to_min lowered_to_max "
        "auc_std_error auc_low auc_high gini_low gini_high"
    )
    return frame_of(rows, columns)


def stability_frame(rows: Iterable[Stability]) -> pd.DataFrame:
    return frame_of(map(astuple, rows), "characteristic sample psi critical verdict p_value", floats="psi critical")


def calibration_frame(samples: Iterable[Sample]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "sample": sample.name,
            "bad_rate": sample.overall.counts.bad_rate[0],
            "mean_pd": sample.overall.pd[0],
            "jeffreys_p": sample.overall.jeffreys_p()[0],
            **asdict(sample.calibration),
        }
        for sample in samples
    )


def band_frame(card: Scorecard, sample: Sample, starts: Sequence[int]) -> pd.DataFrame:
    bands = sample.bands(np.array(starts))
    low, high = bands.bad_rate_interval()
    return pd.DataFrame(
        {
            "sample": sample.name,
            "score_from": [card.score_min, *starts],
            "score_to": [*(start - 1 for start in starts), card.score_max],
            **{name: getattr(bands.counts, name) for name in BIN_FIGURES},
            "mean_pd": bands.pd,
            "bad_rate_low": low,
            "bad_rate_high": high,
        }
    )


def grade_frame(card: Scorecard, sample: Sample) -> pd.DataFrame:
    """The best grade first."""
    frame, tested = band_frame(card, sample, card.grade_starts.tolist()), by_grade(card, sample)
    frame.insert(1, "grade", [grade.name for grade in card.grades])
    pds = {"pd_from": card.pd(frame["score_to"]), "pd_to": card.pd(frame["score_from"]), "tested_pd": tested.pd}
    return frame.assign(**pds, jeffreys_p=tested.jeffreys_p()).iloc[::-1].reset_index(drop=True)


def concentration_frame(card: Scorecard, samples: Iterable[Sample]) -> pd.DataFrame:
    return pd.DataFrame({"sample": sample.name, **asdict(concentration(card, sample))} for sample in samples)


def findings_frame(findings: Iterable[Finding]) -> pd.DataFrame:
    rows = [(f.severity, f.topic, f.characteristic, f.message, f.action, *astuple(f.evidence)) for f in findings]
    return frame_of(rows, "severity topic characteristic message action measure figure threshold", "figure threshold")
