from itertools import combinations

import numpy as np
import pytest

from scorecard.binning.automatic import CountedBins, optimal_bins
from scorecard.binning.holding import merged_to_hold, most_similar, reversed_pairs
from scorecard.binning.manual import row_named, value_in
from scorecard.binning.optimiser import Gap, Optimiser, shape_of
from scorecard.binning.woe import BinTable
from scorecard.card.bins import Bins
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts
from tests.books import book, fit, rows_of


def numbers(size):
    return Bins("number", tuple(map(float, range(1, size))))


def drawn(rng, rates, rows):
    bads = rng.binomial(rows, rates)
    return Counts.of([*(rows - bads), 0], [*bads, 0])


def partitions(size):
    return [starts for n in range(size) for starts in combinations(range(1, size), n)]


def test_a_reversal_is_clear_only_beyond_chance():
    table = BinTable(numbers(3), Counts.of([700, 800, 900, 0], [300, 200, 100, 0]))
    found = reversed_pairs(table, Counts.of([80, 79, 50, 0], [20, 21, 50, 0]))
    assert [(pair.safer, pair.riskier, pair.clear) for pair in found] == [(1, 0, False), (2, 1, True)]
    assert not reversed_pairs(table, Counts.of([3, 2, 0, 0], [0, 1, 3, 0]))


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_no_fewer_merges_would_hold(seed, strict):
    rng, bins = np.random.default_rng(seed), numbers(6)
    periods = [drawn(rng, np.linspace(0.1, 0.4, 6) + rng.normal(0, 0.03, 6), 300) for _ in range(4)]
    whole = CountedBins(bins, sum(periods[1:], periods[0]))

    def holds(starts):
        table = BinTable(whole.merged(starts).bins, whole.merged(starts).counts)
        pairs = (
            pair for one in periods for pair in reversed_pairs(table, CountedBins(bins, one).merged(starts).counts)
        )
        return not any(strict or pair.clear for pair in pairs)

    found = tuple(map(int, merged_to_hold(BinTable(bins, whole.counts), periods, strict=strict).cuts))
    assert holds(found)
    assert len(found) == max(len(starts) for starts in partitions(6) if holds(starts))


def test_blanks_are_most_like_the_bin_of_nearest_bad_rate():
    assert most_similar(BinTable(numbers(3), Counts.of([70, 80, 90, 39], [30, 20, 10, 11])), 3) == 1
    assert most_similar(BinTable(numbers(2), Counts.of([70, 80, 0], [30, 20, 0])), 2) is None


@pytest.mark.parametrize(
    "bins",
    [
        Bins("number", (0.0, 0.5, 1e20), (-1.0, 0.0)),
        numbers(1),
        Bins("category", groups=(("other",), ("missing", "b"))),
    ],
)
def test_every_row_has_a_name_that_finds_it(bins):
    assert [row_named(bins, value_in(bins, row)) for row in range(len(bins))] == list(range(len(bins)))


@pytest.mark.parametrize(("shape", "shapes"), [("increasing", ()), ("u", ("increasing", "decreasing")), ("free", ())])
@pytest.mark.parametrize("seed", range(5))
def test_the_optimiser_finds_the_best_bins_that_keep_the_gap(seed, shape, shapes):
    rng = np.random.default_rng(seed)
    counts = drawn(rng, rng.uniform(0.1, 0.4, 7), 400)[:7]
    given = counts.goods, counts.bads, np.ones((8, 8), bool), 7, 0.1

    def allowed(starts):
        rates = np.add.reduceat(counts.bads, [0, *starts]) / np.add.reduceat(counts.count, [0, *starts])
        return (abs(np.diff(rates)) >= 0.06 - 1e-12).all() and (
            shape == "free" or shape_of(rates) in (shape, "flat", *shapes)
        )

    found = Optimiser(*given, gap=Gap(0.06, counts.goods, counts.bads)).best(shape)
    assert allowed(found.starts)
    assert found.objective == pytest.approx(max(map(Optimiser(*given).objective, filter(allowed, partitions(7)))))


@pytest.mark.parametrize("seed", range(10))
def test_the_gap_survives_smoothing_and_rounding(seed):
    fine = CountedBins(numbers(40), drawn(np.random.default_rng(seed), np.linspace(0.05, 0.4, 40), 300))
    rates = optimal_bins(fine, BinningConfig(min_gap=0.05)).counts.bad_rate[:-1]
    assert np.diff(rates).min() >= 0.05 - 1e-9


def test_the_gap_is_in_the_weighted_bad_rate_and_manual_bins_that_miss_it_are_a_finding():
    frame = book().assign(weight=lambda rows: np.where(rows.bad, 1, 5))
    own = {"income": {"cuts": [20000, 22000], "min_gap": 0.3}}
    result = fit(frame, {"weight": "weight"}, binning={"min_gap": 0.02}, characteristics=own)
    assert rows_of(result, "ratio").bad_rate.diff().min() >= 0.02
    assert any("min_gap is 0.3" in finding.message for finding in result.findings)
