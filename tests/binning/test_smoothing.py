import numpy as np
import pytest
from scipy.special import expit

from scorecard.binning.automatic import CountedBins, optimal_bins
from scorecard.binning.limits import large_enough
from scorecard.binning.optimiser import Optimiser, shape_of
from scorecard.binning.smoothing import normal_scores, smoothed
from scorecard.card.bins import Bins
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts

SCORES = normal_scores(np.ones(50))


def drawn(rates, rows, seed):
    bads = np.random.default_rng(seed).binomial(rows, rates).astype(float)
    return rows - bads, bads


def fine(goods, bads):
    return CountedBins(Bins("number", tuple(map(float, range(1, len(goods))))), Counts.of([*goods, 0], [*bads, 0]))


def test_smoothed_rates_are_nearer_the_truth_and_keep_each_bins_rows():
    rates = expit(0.7 * SCORES - 1.5)
    goods, bads = drawn(rates, 20, 0)
    smooth_goods, smooth_bads = smoothed(goods, bads)
    assert smooth_goods + smooth_bads == pytest.approx(goods + bads)
    assert np.std(smooth_bads / 20 - rates) < np.std(bads / 20 - rates) / 2


@pytest.mark.parametrize(("goods", "bads"), [([5, 0, 9], [2, 0, 1]), ([5, 6, 7], [0, 0, 0])])
def test_a_table_with_nothing_to_smooth_is_left_alone(goods, bads):
    assert np.array_equal(smoothed(np.array(goods, dtype=float), np.array(bads, dtype=float)), [goods, bads])


@pytest.mark.parametrize("seed", range(5))
def test_a_real_step_keeps_its_cut(seed):
    counted = fine(*drawn(np.where(np.arange(50) < 31, 0.1, 0.3), 200, seed))
    assert 31 in optimal_bins(counted, BinningConfig()).bins.cuts


@pytest.mark.parametrize("seed", range(20))
def test_smoothing_adds_no_bin_and_keeps_the_shape_of_the_real_counts(seed):
    goods, bads = drawn(expit(0.5 * SCORES - 1.5), 40, seed)
    counted, rules = fine(goods, bads), BinningConfig(shape="increasing")
    allowed = large_enough(counted.counts[:50], counted.counts, rules.usual_share, rules.usual_bads)
    best = optimal_bins(counted, rules)
    assert len(best.bins.cuts) <= len(Optimiser(goods, bads, allowed, 10, rules.penalty).best("increasing").starts)
    assert shape_of(best.counts.bad_rate) == "increasing"
