import numpy as np
import pytest

from scorecard.model.glm import Figures
from tests.books import book, fit


@pytest.mark.parametrize("unit", [1e-300, 1e-25, 1e25, 1e300])
def test_the_unit_of_sampling_weights_changes_nothing(unit):
    frame = book(1500)
    plain, scaled = (fit(frame.assign(w=np.resize([1, 2, 4], 1500) * u), {"weight": "w"}) for u in (1, unit))
    assert scaled.points.points.tolist() == plain.points.points.tolist()
    for figure in ("gini", "gini_low", "mean_pd"):
        assert scaled.performance[figure][0] == pytest.approx(plain.performance[figure][0])


def test_equal_weights_of_an_extreme_size_give_the_card_of_weights_of_one():
    assert len({fit(book(1500).assign(w=unit), {"weight": "w"}).card.hash for unit in (1.0, 1e-300, 1e300)}) == 1


@pytest.mark.parametrize("failure", [np.nan, 1e9])
def test_a_refit_that_diverges_leaves_the_verdict_to_the_derivatives(monkeypatch, failure):
    monkeypatch.setattr(
        "scorecard.model.crosscheck.fit_glm", lambda x, *_, sandwich: Figures(*np.full((2, x.shape[1]), failure))
    )
    table = fit(book(1500)).coefficients
    assert table.statsmodels_estimate.to_numpy() == pytest.approx(table.estimate.to_numpy())
