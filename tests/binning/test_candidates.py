import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from scorecard.binning.candidates import all_whole, candidate_cuts
from scorecard.binning.rounding import digits, roundest, shortest_decimal
from scorecard.card.bins import Bins
from scorecard.values.columns import NumberColumn
from scorecard.values.wording import number_text
from tests.books import fit

finite = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("below", "above", "cut"),
    [(0.3348, 0.3349, 0.3349), (0.2871, 0.3349, 0.3), (12, 18, 18), (980, 1234, 1000), (-3, 7, 0), (-2, -1.5, -1.5)],
)
def test_a_cut_is_the_shortest_decimal_that_splits_the_same_way(below, above, cut):
    assert shortest_decimal(below, above) == cut


def test_values_that_a_spreadsheet_cannot_tell_apart_get_no_cut():
    assert shortest_decimal(0.3, 0.1 + 0.2) is None


@pytest.mark.slow
@given(st.lists(finite, min_size=2, max_size=2, unique=True).map(sorted))
def test_a_cut_lies_between_its_neighbours_and_prints_exactly(pair):
    cut = shortest_decimal(*pair)
    assert cut is None or (pair[0] < cut <= pair[1] and float(number_text(cut)) == cut)


def test_there_are_about_fifty_cuts_at_quantiles_closer_in_the_tails():
    values = np.random.default_rng(0).lognormal(size=5000)
    sizes = np.bincount(np.searchsorted(candidate_cuts(values, None), values, side="right"))
    quantiles = np.cumsum([50] * 6 + [100] * 44 + [50] * 6)
    assert np.abs(np.cumsum(sizes) - quantiles).max() <= 50


def test_a_heavily_tied_value_gets_a_cut_on_each_side():
    values = np.concatenate([np.arange(1.0, 200), np.full(2000, 77.0)])
    assert {77, 78} <= set(candidate_cuts(values, None))


def test_frequency_weights_place_cuts_as_the_expanded_rows_would():
    rng = np.random.default_rng(1)
    values, rows = np.round(rng.normal(size=300), 2), rng.integers(1, 50, 300)
    assert candidate_cuts(values, rows.astype(float)) == candidate_cuts(np.repeat(values, rows), None)


@given(st.lists(finite, unique=True, max_size=300).map(sorted), st.lists(st.floats(), max_size=30))
def test_assigning_agrees_with_a_binary_search(cuts, others):
    values = np.array(cuts + others)
    bins = Bins("number", tuple(cuts))
    expected = np.where(np.isnan(values), bins.missing_row, np.searchsorted(cuts, values, side="right"))
    assert bins.assign(NumberColumn(values)).tolist() == expected.tolist()


def cuts_of(values, rates, seed=0):
    frame = pd.DataFrame({"x": values, "bad": (np.random.default_rng(seed).random(len(values)) < rates).astype(int)})
    return fit(frame, samples={"test": 0}).card.bins["x"]


@given(st.lists(finite, min_size=3, max_size=3, unique=True).map(sorted))
def test_the_roundest_cut_lies_between_its_bounds_and_has_the_fewest_digits(three):
    below, near, above = three
    if (cut := roundest(below, above, near)) is not None:
        assert below < cut <= above
        assert digits(cut) <= digits(shortest_decimal(below, above))


@pytest.mark.parametrize(
    ("below", "above", "near", "cut"),
    [(61200, 62900, 62004, 62000), (0.481, 0.497, 0.48968, 0.49), (21, 29, 28, 25), (11, 14, 12.2, 12), (-7, 3, 2, 0)],
)
def test_the_roundest_cut_prefers_a_five_and_then_the_nearest(below, above, near, cut):
    assert roundest(below, above, near) == cut


@pytest.mark.parametrize("seed", range(3))
def test_a_smooth_trend_gets_round_cuts(seed):
    z = np.random.default_rng(seed + 9).normal(size=8000)
    cuts = cuts_of(np.round(60000 * np.exp(z / 2)), expit(-1.5 - z), seed).cuts
    assert len(cuts) > 3
    assert max(map(digits, cuts)) <= 2.5


@pytest.mark.parametrize("step", [617, 637, 683])
def test_a_real_step_at_an_odd_value_keeps_its_cut(step):
    values = np.random.default_rng(step).integers(500, 800, 20000)
    assert step in cuts_of(values, np.where(values < step, 0.5, 0.1)).cuts


def test_a_column_is_read_as_whole_only_if_all_but_its_special_codes_are():
    assert all_whole(np.array([1, -3, np.nan, np.inf, -9.5]), (-9.5,))
    assert not all_whole(np.array([1, 2.5]), ())
    assert not all_whole(np.array([1, 2.5]), ())


@pytest.mark.parametrize(
    ("cuts", "labels"),
    [
        ((2, 3, 5), ["under 2", "2", "3 to 4", "5 and over"]),
        ((-5, -1, 0), ["under -5", "from -5 to -2", "exactly -1", "0 and over"]),
        ((2, 3.5), ["under 2", "2 to under 3.5", "3.5 and over"]),
    ],
)
def test_whole_numbers_are_labelled_by_both_ends_and_a_fraction_goes_down(cuts, labels):
    bins = Bins("number", tuple(map(float, cuts)), whole=True)
    assert [slot.label for slot in bins.slots[:-1]] == labels
    assert bins.assign_one(cuts[1] - 0.1) == 1
