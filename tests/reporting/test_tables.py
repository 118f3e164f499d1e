import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import scorecard

CONTRACT = {
    "points": "characteristic bin kind lower upper values rows count bads woe points score_min score_max",
    "coefficients": "term estimate std_error z p_value ci_low ci_high vif statsmodels_estimate statsmodels_std_error",
    "selection": "characteristic status reason iv",
    "performance": "sample rows bads auc gini ks",
    "stability": "characteristic sample psi critical verdict",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CONTRACT)
def test_each_file_starts_with_the_public_columns_and_holds_the_frame_exactly(german, name):
    frame, written, columns = getattr(german.result, name), german.csv(name), CONTRACT[name].split()
    assert list(written.columns[: len(columns)]) == columns
    pd.testing.assert_frame_equal(written, frame, check_dtype=False, check_exact=True)


@pytest.mark.slow
def test_the_intercept_and_the_score_come_first(german):
    assert german.result.coefficients["term"][0] == "(intercept)"
    assert german.result.stability["characteristic"][0] == "(score)"


@pytest.mark.slow
def test_points_rows_hold_the_counts_of_the_data(build, loans):
    loans.loc[:99, "income"] = -9
    own = {"income": {"cuts": [-0.125, 1], "special": [-9]}}
    points = build(loans, samples={"test": 0}, characteristics=own).csv("points")
    income = points[points["characteristic"] == "income"].set_index("bin")
    middle = loans[(loans["income"] >= -0.125) & (loans["income"] < 1)]
    row = income.loc["from -0.125 to under 1"]
    assert list(row[["lower", "upper", "rows", "bads"]]) == [-0.125, 1, len(middle), middle["bad"].sum()]
    assert list(income.loc["(special -9)", ["values", "rows"]]) == ["[-9]", 100]
    assert not income.loc["(missing)", "evidence"]
    levels = points.loc[points["kind"] == "category", "values"].map(json.loads)
    assert sorted(level for group in levels for level in group) == ["free", "own", "rent"]


def test_performance_is_that_of_the_scores_with_their_weights(loans):
    loans["w"] = np.where(loans["bad"], 1, 2.5)
    result = scorecard.fit(loans, {"data": {"target": "bad", "bad": 1, "weight": "w"}, "samples": {"test": 0}})
    scores, row = result.card.score(loans)["score"], result.performance.iloc[0]
    assert (row["rows"], row["bads"]) == (3000, loans["bad"].sum())
    assert row["auc"] == pytest.approx(roc_auc_score(1 - loans["bad"], scores, sample_weight=loans["w"]))
    assert row["mean_score"] == pytest.approx(np.average(scores, weights=loans["w"]))
    for band in result.tables["score_bands"].itertuples():
        assert band.rows == scores.between(band.score_from, band.score_to).sum()


@pytest.mark.slow
def test_the_repr_is_one_short_line(german):
    gini = german.result.performance["gini"][1]
    assert f"test {gini:.3f}" in repr(german.result)
    assert len(repr(german.result)) < 120


@pytest.mark.slow
def test_fitting_and_tables_load_no_report_library(loans, tmp_path):
    loans.to_csv(tmp_path / "loans.csv", index=False)
    code = (
        "import sys, pandas, scorecard;"
        "scorecard.fit(pandas.read_csv(sys.argv[1]), {'data': {'target': 'bad', 'bad': 1}}).tables;"
        "print([name for name in ('matplotlib', 'openpyxl', 'jinja2') if name in sys.modules])"
    )
    run = subprocess.run([sys.executable, "-c", code, tmp_path / "loans.csv"], capture_output=True, text=True)
    assert run.stdout.strip() == "[]", run.stderr
