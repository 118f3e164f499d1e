from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import xlogy

from scorecard.binning.optimiser import Optimiser, shape_of, spans


def has_shape(rates, shape):
    steps = [later - earlier for earlier, later in pairwise(rates)]
    turns = range(len(steps) + 1)
    return {
        "increasing": all(step > 0 for step in steps),
        "decreasing": all(step < 0 for step in steps),
        "u": any(all(s < 0 for s in steps[:t]) and all(s > 0 for s in steps[t:]) for t in turns),
        "inverted_u": any(all(s > 0 for s in steps[:t]) and all(s < 0 for s in steps[t:]) for t in turns),
        "free": True,
    }[shape]


def objective(goods, bads, starts, shape, min_rows, min_each, penalty):
    good, bad = np.add.reduceat(goods, [0, *starts]), np.add.reduceat(bads, [0, *starts])
    rows = good + bad
    if rows.min() < min_rows or min(good.min(), bad.min()) < min_each or not has_shape(bad / rows, shape):
        return -np.inf
    return (xlogy(good, good / rows) + xlogy(bad, bad / rows) - penalty).sum()


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["increasing", "decreasing", "u", "inverted_u", "free"])
@settings(max_examples=150)
@given(
    table=st.lists(st.tuples(st.integers(0, 40), st.integers(0, 15)), min_size=1, max_size=9),
    max_bins=st.integers(1, 6),
    min_rows=st.integers(1, 40),
    min_each=st.integers(0, 4),
    penalty=st.sampled_from([0, 0.3, 1, 3]),
)
def test_the_optimiser_equals_brute_force(shape, table, max_bins, min_rows, min_each, penalty):
    goods, bads = np.array(table, dtype=float).T
    rules = (shape, min_rows, min_each, penalty)
    every = [starts for cuts in range(max_bins) for starts in combinations(range(1, len(table)), cuts)]
    best = max(objective(goods, bads, starts, *rules) for starts in every)

    allowed = (spans(goods + bads) >= min_rows) & (np.minimum(spans(goods), spans(bads)) >= min_each)
    found = Optimiser(goods, bads, allowed, max_bins, penalty).best(shape)

    assert found.objective == pytest.approx(best, abs=1e-6)
    assert objective(goods, bads, found.starts, *rules) == pytest.approx(best, abs=1e-6)
    assert len(found.starts) < max_bins


@pytest.mark.parametrize(("last_bads", "starts"), [(14, (1,)), (40, (1, 2))])
def test_auto_takes_a_u_only_when_it_wins_clearly(last_bads, starts):
    bads = np.array([60.0, 8, last_bads])
    optimiser = Optimiser(200 - bads, bads, np.ones((4, 4), dtype=bool), 10, 0)
    assert optimiser.best("u").starts == (1, 2)
    assert optimiser.best("auto").starts == starts


@pytest.mark.parametrize(
    ("rates", "shape"),
    [
        ([0.1], "flat"),
        ([0.1, 0.2, np.nan, 0.3], "increasing"),
        ([0.3, 0.1], "decreasing"),
        ([0.3, 0.1, 0.2], "u"),
        ([0.1, 0.3, 0.2], "inverted_u"),
        ([0.1, 0.3, 0.2, 0.4], "free"),
    ],
)
def test_a_shape_is_named_from_the_bad_rates(rates, shape):
    assert shape_of(np.array(rates)) == shape
