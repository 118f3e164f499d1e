import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorecard.data.applicants import Outcomes
from scorecard.develop.search.classes import Classes
from scorecard.develop.search.ingredients import Ingredient
from scorecard.develop.search.leads import Screen, possible_leads
from tests.books import outcomes


def standing_out(table, risk, seed=0, weight_of_goods=None):
    """Against a card that knows the first three columns only by their signs."""
    bad = outcomes(risk, seed).astype(bool)
    kept = bad | (np.random.default_rng(seed).random(len(bad)) < 1 / (weight_of_goods or 1))
    table, bad = table[kept], bad[kept]
    weight = weight_of_goods and np.where(bad, 1.0, weight_of_goods)
    known = Outcomes(bad, np.zeros(len(bad), np.int8), np.zeros(len(bad)), weight)
    columns = [Ingredient(f"x{n}", np.exp(values), None, False, 0.1) for n, values in enumerate(table.T)]
    screen = Screen(2 - 0.3 * np.sign(table[:, :3]).sum(axis=1), columns, known, np.arange(len(bad)) % 5)
    leads = list(possible_leads(columns, columns))
    by_kind = ([one for one in leads if one.kind == kind] for kind in ("ratio", "cross", "segments"))
    found = [one for alike in by_kind for one in screen.standing_out(alike, len(alike))]
    return sorted(found, key=lambda one: -one.strength)


@pytest.mark.parametrize("weight_of_goods", [None, 4.0])
def test_coarse_bins_do_not_make_an_additive_book_show_a_lead(weight_of_goods):
    tables = (np.random.default_rng([seed, 1]).standard_normal((12_000, 6)) for seed in range(10))
    found = [standing_out(x, -2 + 0.35 * x[:, :3].sum(axis=1), n, weight_of_goods) for n, x in enumerate(tables)]
    assert sum(map(bool, found)) <= 1


def test_slopes_that_differ_on_two_sides_of_a_cut_lead_to_segments_there():
    x = np.random.default_rng(0).standard_normal((12_000, 6))
    best = standing_out(x, -2 + np.where(x[:, 5] < -0.55, -0.4, 0.5) * x[:, :4].sum(axis=1))[0]
    assert (best.kind, best.parts[0].name) == ("segments", "x5")
    assert np.log(best.parts[0].coarse.cuts[best.split]) == pytest.approx(-0.55, abs=0.1)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 30) | st.sampled_from([0, np.nan]), max_size=80), st.integers(2, 12))
def test_classes_follow_the_order_of_the_values_and_blanks_come_last(values, ranges):
    values = np.array(values, dtype=float)
    classes = Classes.of(values, ranges)
    assert len(classes.cuts) < ranges
    assert (classes.codes == np.where(np.isnan(values), ranges, np.searchsorted(classes.cuts, values, "right"))).all()


def test_a_column_of_mostly_zeros_still_has_classes_above_them():
    classes = Classes.of(np.r_[np.zeros(900), np.arange(1, 101)], 7)
    assert classes.cuts[0] == 1 and len(classes.cuts) >= 5


def test_a_ratio_is_no_lead_for_carrying_a_column_that_the_card_lacks():
    x = np.random.default_rng(0).standard_normal((12_000, 6))
    assert "ratio" not in [one.kind for one in standing_out(x, -2 + 0.35 * x[:, :3].sum(axis=1) + 0.6 * x[:, 5])]
