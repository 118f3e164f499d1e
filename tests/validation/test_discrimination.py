import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score

from scorecard.counts.table import Counts
from scorecard.validation.discrimination import discrimination
from tests.books import book, fit


def by_score(scores, bad, weight=None):
    distinct, codes = np.unique(scores, return_inverse=True)
    return Counts.tally(codes, len(distinct), np.asarray(bad, dtype=bool), weight, weight)


@pytest.mark.parametrize(
    ("marker", "auc", "variance"),
    [
        ("wfns", 0.823679, 0.00146991470882363),
        ("s100b", 0.731369, 0.00266868245717244),
        ("ndka", 0.611958, 0.0031908105493913),
    ],
)
def test_the_asah_aucs_and_delong_variances_are_reproduced(shared, marker, auc, variance):
    rows = pd.read_csv(shared / "oracles/asah.csv")
    found = discrimination(by_score(-rows[marker], rows.outcome == "Poor"))
    assert (found.auc, found.variance) == (pytest.approx(auc, abs=1e-6), pytest.approx(variance, rel=1e-10))


def test_the_hanley_and_mcneil_auc_is_reproduced(shared):
    rows = pd.read_csv(shared / "oracles/hanley_mcneil.csv")
    counts = by_score(-rows.rating, rows.y, rows["count"].to_numpy(float))
    assert discrimination(counts).auc == pytest.approx(0.89317, abs=1e-5)


def test_performance_is_that_of_the_whole_number_scores_in_each_sample():
    frame = book().assign(part=np.resize(["development", "test", "development", "out_of_time"], 3000))
    result = fit(frame, samples={"column": "part"})
    frame["score"] = result.card.score(frame).score
    assert result.performance["sample"].tolist() == ["development", "test", "out_of_time"]
    for row in result.performance.itertuples():
        rows = frame[frame.part == row.sample]
        assert (row.rows, row.bads) == (len(rows), rows.bad.sum())
        assert row.gini == pytest.approx(2 * roc_auc_score(1 - rows.bad, rows.score) - 1)
        assert row.ks == pytest.approx(ks_2samp(rows.score[rows.bad == 1], rows.score[rows.bad == 0]).statistic)


def test_auc_is_weighted():
    frame = book().assign(w=np.random.default_rng(0).lognormal(size=3000))
    result = fit(frame, {"weight": "w"})
    expected = roc_auc_score(1 - frame.bad, result.card.score(frame).score, sample_weight=frame.w)
    assert result.performance.auc.item() == pytest.approx(expected)


def test_outcomes_outside_development_change_nothing_that_is_learned():
    frame = book().assign(part=np.resize(["development", "test"], 3000))
    flipped = frame.assign(bad=frame.bad.where(frame.part == "development", 1 - frame.bad))
    cards = [fit(rows, samples={"column": "part"}).card for rows in (frame, flipped)]
    assert cards[0].characteristics == cards[1].characteristics
