import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorecard.binning.candidates import candidate_cuts, shortest_decimal
from scorecard.card.bins import Bins
from scorecard.values.columns import NumberColumn
from scorecard.values.wording import number_text

finite = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("below", "above", "cut"),
    [(0.3348, 0.3349, 0.3349), (0.2871, 0.3349, 0.3), (12, 18, 18), (980, 1234, 1000), (-3, 7, 0), (-2, -1.5, -1.5)],
)
def test_a_cut_is_the_shortest_decimal_that_splits_the_same_way(below, above, cut):
    assert shortest_decimal(below, above) == cut


def test_values_that_a_spreadsheet_cannot_tell_apart_get_no_cut():
    assert shortest_decimal(0.3, 0.1 + 0.2) is None


@given(st.lists(finite, min_size=2, max_size=2, unique=True).map(sorted))
def test_a_cut_lies_between_its_neighbours_and_prints_exactly(pair):
    cut = shortest_decimal(*pair)
    assert cut is None or (pair[0] < cut <= pair[1] and float(number_text(cut)) == cut)


def test_there_are_about_fifty_cuts_at_quantiles_closer_in_the_tails():
    values = np.random.default_rng(0).lognormal(size=5000)
    sizes = np.bincount(np.searchsorted(candidate_cuts(values, None), values, side="right"))
    assert sizes.tolist() == [50] * 6 + [100] * 44 + [50] * 6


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
