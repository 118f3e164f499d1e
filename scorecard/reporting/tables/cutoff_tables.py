"""What each cut-off would do, as tables."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from scorecard.config.review import CutoffConfig
from scorecard.develop.record import Build
from scorecard.reporting.frames import stacked
from scorecard.validation.cutoffs import Cutoffs, break_even
from scorecard.validation.samples import Sample

_FIGURES = (
    "approval_rate", "bad_rate", "goods_approved", "bads_approved", "goods_refused", "bads_refused",
    "precision", "recall", "f1",
)  # fmt: skip


def cutoffs(build: Build) -> pd.DataFrame:
    """Every whole score from the lowest that occurs to the highest."""
    occupied = np.flatnonzero(sum(sample.by_score.count for sample in build.samples.values()))
    return stacked(
        _frame(name, Cutoffs.of(sample), build.config.cutoff).iloc[occupied[0] : occupied[-1] + 1]
        for name, sample in build.samples.items()
    )


def cutoff_choices(build: Build) -> pd.DataFrame:
    """Cut-offs that were fixed without the held-back rows, tried on every sample. The one to judge by comes first."""
    stakes, development = build.config.cutoff, build.samples["development"]
    rules = {
        "chosen": stakes.score,
        "most_profitable": Cutoffs.of(development).most_profitable(stakes),
        "break_even": break_even(development, stakes),
    }
    scores = {rule: score for rule, score in rules.items() if score is not None}
    scores = scores or {"ks": int(development.scores[development.discrimination.ks_position]) + 1}
    parts = [
        _frame(name, _at(sample, score), stakes).iloc[1:].assign(rule=rule)
        for rule, score in {**scores, "approve_all": build.card.score_min}.items()
        for name, sample in build.samples.items()
    ]
    return stacked(parts)[["rule", "sample", "cutoff", *_FIGURES, "profit"]]


def _at(sample: Sample, score: int) -> Cutoffs:
    """The lowest score, which approves everyone, and then this one, which may lie outside the card's range."""
    scores = np.array([sample.scores[0], score])
    approved, counts = sample.scores >= scores[:, None], sample.by_score
    return Cutoffs(scores, *(side @ weight for side in (approved, ~approved) for weight in (counts.goods, counts.bads)))


def _frame(sample: str, table: Cutoffs, stakes: CutoffConfig) -> pd.DataFrame:
    figures = {figure: getattr(table, figure) for figure in _FIGURES}
    return pd.DataFrame({"sample": sample, "cutoff": table.scores, **figures, "profit": table.profit(stakes)})


def if_blank(build: Build) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, build.if_blank))


TABLES = (cutoffs, cutoff_choices, if_blank)
