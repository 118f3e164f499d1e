"""Frames that several reports hold. Each needs only a card and count tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from math import nan

import numpy as np
import pandas as pd

from scorecard.card.scorecard import Scorecard
from scorecard.counts.table import Counts
from scorecard.validation.discrimination import Discrimination
from scorecard.validation.findings.finding import Finding
from scorecard.validation.grades import by_grade, concentration
from scorecard.validation.samples import Sample
from scorecard.validation.stability import Stability

BIN_FIGURES = ("rows", "count", "bads", "share", "bad_rate")
_PERFORMANCE = (
    "sample rows bads auc gini ks ks_score count bad_rate mean_score mean_pd raised_to_min lowered_to_max "
    "auc_std_error auc_low auc_high gini_low gini_high"
)

Tables = Mapping[str, pd.DataFrame]


def frame_of(rows: Iterable[object], columns: str, floats: str = "") -> pd.DataFrame:
    """Rows are tuples, or else mappings or dataclasses, of which it takes the named `columns`.

    `floats` are the columns that stay numbers even if every cell is None.
    """
    frame = pd.DataFrame(list(rows), columns=columns.split())
    return frame.astype(dict.fromkeys(floats.split(), float)) if floats else frame


def stacked(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(list(frames) or [pd.DataFrame()], ignore_index=True)


def stacked_by(key: str, frames: Iterable[tuple[str, pd.DataFrame]]) -> pd.DataFrame:
    """With the name of each in a first column."""
    return stacked(frame.assign(**{key: name})[[key, *frame]] for name, frame in frames)


def bounds(key: str, interval: tuple[float, float]) -> dict[str, float]:
    return {f"{key}_low": interval[0], f"{key}_high": interval[1]}


def power_figures(counts: Counts, power: Discrimination) -> dict[str, float]:
    """How many rows were ranked, and how well."""
    return {
        "rows": counts.rows.sum(),
        "bads": counts.bad_rows.sum(),
        "bad_rate": counts.bads.sum() / counts.count.sum(),
        "auc": power.auc,
        "gini": power.gini,
        "ks": power.ks,
        "auc_std_error": np.sqrt(power.variance),
        **bounds("auc", power.auc_interval),
        **bounds("gini", power.gini_interval),
    }


def performance_frame(samples: Iterable[Sample], columns: str = _PERFORMANCE) -> pd.DataFrame:
    rows = [
        {
            **power_figures(sample.by_score, sample.discrimination),
            "sample": sample.name,
            "ks_score": nan if np.isnan(sample.discrimination.ks) else sample.scores[sample.discrimination.ks_position],
            "count": sample.by_score.count.sum(),
            "mean_score": sample.by_score.share @ sample.scores,
            "mean_pd": sample.by_score.share @ sample.pd,
            "raised_to_min": sample.raised_to_min,
            "lowered_to_max": sample.lowered_to_max,
        }
        for sample in samples
    ]
    return frame_of(rows, columns)


def stability_frame(rows: Iterable[Stability]) -> pd.DataFrame:
    return frame_of(rows, "characteristic sample psi critical verdict p_value", floats="psi critical")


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
    rows = [vars(finding) | vars(finding.evidence) for finding in findings]
    return frame_of(rows, "severity topic characteristic message action measure figure threshold", "figure threshold")
