import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from scorecard.data.applicants import Outcomes
from scorecard.validation.comparison import Pairs
from tests.books import outcomes


def paired(a, b, bad, weight=None, rows=None):
    known = Outcomes(np.asarray(bad, bool), np.zeros(len(bad), np.int8), np.zeros(len(bad)), weight, rows)
    return Pairs.of(np.asarray(a, float), np.asarray(b, float), known)


def tied_scores(rows=300, seed=0):
    """Two equally good scores, with many ties."""
    quality, *noise = np.random.default_rng(seed).normal(size=(3, rows))
    return np.round(2 * (quality + noise[0])), np.round(2 * (quality + noise[1])), outcomes(-1 - quality, seed) == 1


def direct_test(a, b, bad, weight):
    """From every pair of a good and a bad."""
    wins_a, wins_b = ((np.sign(s[~bad, None] - s[bad]) + 1) / 2 for s in (a, b))
    gaps, goods, bads = wins_b - wins_a, weight[~bad] / weight[~bad].sum(), weight[bad] / weight[bad].sum()
    difference = goods @ gaps @ bads
    parts = ((goods, gaps @ bads), (bads, goods @ gaps))
    return difference, np.sqrt(sum(w**2 @ (v - difference) ** 2 / (1 - w @ w) for w, v in parts))


@pytest.mark.parametrize("weighted", [False, True])
def test_the_paired_test_matches_a_direct_calculation(weighted):
    a, b, bad = tied_scores()
    weight = np.random.default_rng(1).uniform(0.2, 5, len(a)) if weighted else None
    test = paired(a, b, bad, weight).test
    expected = direct_test(a, b, bad, weight if weighted else np.ones(len(a)))
    assert (test.difference, test.std_error) == pytest.approx(expected, rel=1e-10)


def test_frequency_weights_are_repeated_rows():
    a, b, bad = tied_scores()
    times = np.random.default_rng(1).integers(1, 4, len(a))
    short, long = paired(a, b, bad, 1.0 * times, 1.0 * times), paired(*(np.repeat(x, times) for x in (a, b, bad)))
    assert short.test.p_value == pytest.approx(long.test.p_value)
    assert short.swap(0.7).bads_in == pytest.approx(long.swap(0.7).bads_in)


def test_the_asah_markers_are_compared(shared):
    rows = pd.read_csv(shared / "oracles/asah.csv")
    a, b, bad = -rows.s100b.to_numpy(), -rows.wfns.to_numpy(), (rows.outcome == "Poor").to_numpy()
    test = paired(a, b, bad).test
    assert test.difference == pytest.approx(0.823679 - 0.731369, abs=1e-6)
    assert test.std_error == pytest.approx(direct_test(a, b, bad, np.ones(len(a)))[1])
    # The figures of pROC's roc.test.
    assert (test.z, test.p_value) == pytest.approx((2.20898359144091, 0.0271757822291882), rel=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("weighted", [False, True])
def test_equally_good_scores_differ_one_time_in_twenty(weighted):
    weight = np.random.default_rng(1).uniform(0.2, 5, 400) if weighted else None
    p_values = np.array([paired(*tied_scores(400, seed), weight).test.p_value for seed in range(1000)])
    assert 0.03 < (p_values < 0.05).mean() < 0.07


def test_the_same_ranking_gives_p_of_one_and_swaps_nobody():
    a, _, bad = tied_scores()
    pairs = paired(a, np.exp(a), bad)
    assert pairs.test.p_value == 1
    assert pairs.swap(0.731).swapped_in == pairs.swap(0.731).swapped_out == 0
    assert pairs.migration(5) == pytest.approx(np.eye(5) / 5)


@pytest.mark.parametrize("rate", [0.001, 0.5, 0.731, 0.999])
def test_both_sides_approve_exactly_as_many(rate):
    weight = np.random.default_rng(1).uniform(0.2, 5, 300)
    swap = paired(*tied_scores(), weight).swap(rate)
    assert swap.approved == pytest.approx(rate * weight.sum())
    assert swap.swapped_in == pytest.approx(swap.swapped_out)
    assert swap.approved * (swap.bad_rate_b - swap.bad_rate_a) == pytest.approx(swap.bads_in - swap.bads_out)


def test_a_small_swap_set():
    pairs = paired([4, 3, 2, 1], [9, 1, 5, 5], [0, 1, 0, 0])
    swap = pairs.swap(0.5)
    assert (swap.swapped_in, swap.bads_in, swap.bads_out) == (1, 0, 1)
    assert (pairs.a.cutoff(0.5), pairs.b.cutoff(0.5)) == (3, 5)


def test_the_rank_correlation_is_spearmans():
    a, b, bad = tied_scores()
    assert paired(a, b, bad).rank_correlation == pytest.approx(spearmanr(a, b).statistic)
