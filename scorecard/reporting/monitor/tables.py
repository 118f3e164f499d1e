"""The tables of a monitoring run."""

from dataclasses import asdict, fields

import numpy as np
import pandas as pd

from scorecard.data.applicants import WITH_OUTCOME
from scorecard.reporting import frames
from scorecard.reporting.printed import as_printed
from scorecard.validation.drift import points_shifts
from scorecard.validation.groups import large_enough
from scorecard.validation.monitoring import AucTest, Monitoring
from scorecard.validation.stability import SCORE


def monitor_tables(run: Monitoring) -> dict[str, pd.DataFrame]:
    card, known, bins = run.card, [run.known] if run.known else [], _bins(run)
    graded = known if card.grades else []
    tables = {
        "stability": frames.stability_frame(run.psi).assign(points_shift=list(points_shifts(card, run.new).values())),
        "stability_by_period": frames.stability_frame(run.psi_by_period).rename(columns={"sample": "period"}),
        "periods": _periods(run),
        "score_bands": _score_bands(run),
        "bins": bins,
        "blanks": _blanks(bins),
        "performance": frames.performance_frame(known),
        "auc_test": pd.DataFrame([run.auc_test] if run.auc_test else [], columns=[one.name for one in fields(AucTest)]),
        "calibration": frames.calibration_frame(graded),
        "grades": frames.stacked(frames.grade_frame(card, sample) for sample in graded),
        "concentration": frames.concentration_frame(card, [run.new] if card.grades else []),
        "fairness": _groups(run),
        "findings": frames.findings_frame(run.findings),
    }
    return {name: as_printed(frame, card.units) for name, frame in tables.items()}


def _periods(run: Monitoring) -> pd.DataFrame:
    scores = (row for row in run.psi_by_period if row.characteristic == SCORE)
    everyone = frames.performance_frame((period.whole for period in run.periods), "sample rows mean_score")
    parts = (large_enough(period.parts) for period in run.periods)
    keys = "sample rows bads bad_rate mean_pd gini gini_low gini_high"
    known = frames.performance_frame((part[WITH_OUTCOME] for part in parts if WITH_OUTCOME in part), keys)
    frame = everyone.join(frames.stability_frame(scores)[["psi", "critical", "verdict"]])
    frame = frame.join(known.rename(columns={"rows": "rows_with_outcome"}).set_index("sample"), on="sample")
    return frame.rename(columns={"sample": "period"})


def _score_bands(run: Monitoring) -> pd.DataFrame:
    baseline = run.card.known_baseline
    frame = frames.band_frame(run.card, run.new, baseline.band_starts)[["score_from", "score_to", "rows", "share"]]
    return frame.assign(development_share=np.divide(baseline.band_counts, sum(baseline.band_counts)))


def _bins(run: Monitoring) -> pd.DataFrame:
    had_outcomes = bool(run.card.known_baseline.auc_sample)
    return frames.stacked(
        pd.DataFrame(
            {
                "characteristic": c.name,
                "bin": [slot.label for slot in c.bins.slots],
                "kind": [slot.kind for slot in c.bins.slots],
                "points": c.points,
                "rows": run.new.by_bin[c.name].rows,
                "share": run.new.by_bin[c.name].share,
                "development_share": c.shares,
                "development_bad_rate": [row.baseline_bad_rate if had_outcomes else np.nan for row in c.observed],
                "bad_rate": run.known.by_bin[c.name].bad_rate if run.known else np.nan,
            }
        ).drop(index=list(c.gaps))
        for c in run.card.characteristics
    )


def _blanks(bins: pd.DataFrame) -> pd.DataFrame:
    bins = bins.set_index("characteristic")
    shares = {
        f"{when}{what}_share": bins.loc[bins["kind"] == kind, f"{when}share"]
        for what, kind in (("blank", "missing"), ("unseen", "other"))
        for when in ("", "development_")
    }
    return pd.DataFrame(shares, index=bins.index.unique()).reset_index()


def _groups(run: Monitoring) -> pd.DataFrame:
    then = {f"development_{name}": name for name in ("approval_rate", "air")}
    frame = pd.DataFrame(
        asdict(one.now)
        | {column: getattr(one.then, name, None) for column, name in then.items()}
        | {"fall_p_value": one.fall_p_value, "verdict": one.verdict}
        for one in run.groups
    )
    return frame.astype(dict.fromkeys(then, float)).drop(columns="inferred_share") if len(frame) else frame
