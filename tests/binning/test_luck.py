from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from scorecard.binning.woe import BinTable
from scorecard.card.bins import Bins
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts
from tests.books import book, fit, rows_of

BINS = Bins("number", cuts=(1.0,))


def with_blanks(goods, bads, **given):
    return BinTable(BINS, Counts.of([900, 700, goods], [100, 300, bads]), **given)


def lucky_book():
    frame = book()
    frame.loc[[*frame.index[frame.bad == 0][:29], frame.index[frame.bad == 1][0]], "ratio"] = np.nan
    return frame


def test_a_small_row_earns_its_woe_less_two_standard_errors():
    table = with_blanks(76, 4)
    assert table.woe[2] == pytest.approx(np.log(76 / 1676 / (4 / 404)) - 2 * np.sqrt(1 / 76 + 1 / 4))
    assert table.woe[:2].tolist() == table.plain_woe[:2].tolist()


def test_doubt_stops_at_the_woe_of_a_row_without_evidence():
    assert (table := with_blanks(12, 1)).woe[2] == table.woe[1]
    assert with_blanks(12, 1, rules=BinningConfig(unknown="neutral")).woe[2] == 0


@pytest.mark.parametrize(("goods", "bads"), [(190, 10), (5, 45)])
def test_a_large_row_and_the_worst_row_keep_their_woe(goods, bads):
    table = with_blanks(goods, bads)
    assert table.woe.tolist() == table.plain_woe.tolist()


def test_inferred_outcomes_prove_nothing():
    table = with_blanks(190, 10)
    assert replace(table, known=with_blanks(19, 1).counts).woe[2] == pytest.approx(
        table.woe[2] - 2 * np.sqrt(1 / 19 + 1)
    )


@pytest.mark.parametrize("weight", [1, 30])
@pytest.mark.parametrize("blanks", [12, 30, 80])
@pytest.mark.parametrize("rates", [(0.14, 0.16), (0.03, 0.05), (0.3, 0.6)])
def test_random_blanks_seldom_earn_the_most(rates, blanks, weight):
    rng, on_top = np.random.default_rng(blanks), 0
    codes = np.repeat([0, 1, 2], [1000, 1000, blanks])
    for _ in range(200):
        bad = rng.random(len(codes)) < np.take([*rates, np.mean(rates)], codes)
        woe = BinTable(BINS, Counts.tally(codes, 3, bad, np.where(codes == 2, weight, 1.0))).woe
        on_top += woe[2] > woe[:2].max()
    assert on_top <= 10


@pytest.mark.parametrize("method", ["woe", "bins"])
def test_lucky_blanks_do_not_earn_the_top_points(method):
    result = fit(lucky_book(), model={"method": method})
    rows = rows_of(result, "ratio")
    blank = rows.iloc[-1]
    assert blank.lowered_from > rows.woe.max()
    assert blank.points < rows.points.max()
    assert result.performance.mean_pd[0] == pytest.approx(result.performance.bad_rate[0], abs=0.002)


def test_a_backward_coefficient_does_not_turn_doubt_into_points():
    table = with_blanks(12, 1)
    assert table.restrained(-table.woe, -1)[2] == -table.woe[0]


def test_the_large_blank_groups_of_hmeq_keep_their_woe(shared):
    points = fit(pd.read_csv(shared / "data/hmeq.csv"), {"target": "BAD"}).points
    blanks = points[(points.kind == "missing") & (points.rows >= 100)]
    assert {"DEBTINC", "VALUE", "DEROG", "DELINQ"} <= set(blanks.characteristic)
    assert blanks.lowered_from.isna().all()
