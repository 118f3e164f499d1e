import numpy as np
import pandas as pd
import pytest

from tests.books import book, fit


@pytest.mark.parametrize("cutoff", [{}, {"score": 520}])
def test_the_effect_of_a_blank_is_that_of_scoring_the_emptied_rows(cutoff):
    frame = book(1500).assign(w=np.resize([1, 2.5, 4], 1500))
    frame.loc[::9, "income"] = np.nan
    result = fit(frame, {"weight": "w"}, cutoff=cutoff, scaling={"range": [450, 600]})
    table = result.tables["if_blank"]
    assert set(table.input) == {*result.points.characteristic, "(all)"}
    for row in table.itertuples():
        emptied = dict.fromkeys(["ratio", "income", "home"] if row.input == "(all)" else [row.input], np.nan)
        scores = result.card.score(frame.assign(**emptied), accept_drift=True).score
        assert row.mean_score_if_blank == pytest.approx(np.average(scores, weights=frame.w))
        assert row.approval_rate_if_blank == pytest.approx(np.average(scores >= row.cutoff, weights=frame.w))
        assert row.mean_score == pytest.approx(result.performance.mean_score[0])
    assert row.cutoff == 520 if cutoff else row.approval_rate == pytest.approx(0.8, abs=0.03)


def test_of_two_cutoffs_equally_near_to_80_percent_blanks_and_fairness_take_the_lower():
    home = np.repeat(["free", "rent", "own"], [100, 200, 700])
    bad = np.concatenate([np.arange(100) < 60, np.arange(200) < 60, np.arange(700) < 70]).astype(int)
    frame = pd.DataFrame({"home": home, "bad": bad, "sex": np.resize(["f", "m"], 1000)})
    result = fit(frame, fairness={"groups": ["sex"]})
    table = result.tables["if_blank"]
    assert set(table.approval_rate) == {0.9}
    assert set(table.cutoff) == {result.card.fairness.cutoff}
