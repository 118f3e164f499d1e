import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from scorecard.card.scale import Scale
from scorecard.config.modelling import ScalingConfig
from scorecard.model.points import to_points, unrounded
from tests.books import book, fit

# Mixed sizes, so that some characteristics span less than one point.
parts = st.tuples(st.lists(st.floats(-2, 2), min_size=2, max_size=6), st.sampled_from([1, 1, 0.003, 0]))
cards = st.lists(parts.map(lambda part: np.array(part[0]) * part[1]), min_size=1, max_size=20)


def test_the_textbook_scale_is_reproduced():
    scale = Scale.anchored(base_score=600, base_odds=50, pdo=20)
    assert (scale.factor, scale.offset) == pytest.approx((28.8539, 487.1230), abs=2e-4)


def test_by_default_600_is_ten_to_one_and_40_points_double_the_odds():
    assert fit(book()).card.scale.pd([560, 600, 640]) == pytest.approx([1 / 6, 1 / 11, 1 / 21])


def test_points_follow_from_woe_coefficient_and_an_equal_share_of_the_intercept():
    result = fit(book())
    estimate = result.coefficients.set_index("term").estimate
    factor = 40 / np.log(2)
    shared = (600 - factor * np.log(10) + factor * estimate["(intercept)"]) / 3
    exact = shared + factor * result.points.woe * result.points.characteristic.map(estimate)
    assert result.points.points.tolist() == exact.round().tolist()


@pytest.mark.slow
@settings(max_examples=300)
@given(cards, st.floats(-3, 3))
def test_stretch_fills_the_range_exactly_and_moves_no_bin_more_than_a_point(log_odds, intercept):
    assume(sum(np.ptp(part) for part in log_odds) > 0.01)
    scale, points = to_points(intercept, log_odds, ScalingConfig(method="stretch"))
    assert (sum(p.min() for p in points), sum(p.max() for p in points)) == (300, 850)
    for whole, exact in zip(points, unrounded(scale, intercept, log_odds), strict=True):
        assert np.abs(whole - exact).max() <= 1 + 1e-9
        assert (np.diff(whole[np.argsort(exact)]) >= 0).all()
        assert len(set(zip(exact, whole, strict=True))) == len(set(exact))


def test_totals_are_capped_and_the_rows_touched_are_counted():
    frame = book()
    result = fit(frame, scaling={"range": [500, 600]})
    scored = result.card.score(frame, points=True)
    totals, development = scored.filter(like="points_").sum(axis=1), result.samples["development"]
    assert scored.score.tolist() == totals.clip(500, 600).tolist()
    assert development.raised_to_min == (totals < 500).sum() > 0
    assert development.lowered_to_max == (totals > 600).sum() > 0
    assert scored.pd.max() == pytest.approx(result.card.scale.pd(500))
