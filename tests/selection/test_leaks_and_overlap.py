import numpy as np
import pytest

from scorecard.selection.collinearity import Correlations, too_inflated
from tests.books import book, fit, reason, status


def flagged(frame, bads, goods):
    flag = np.zeros(len(frame), dtype=int)
    flag[np.flatnonzero(frame.bad == 1)[:bads]] = flag[np.flatnonzero(frame.bad == 0)[:goods]] = 1
    return flag


@pytest.mark.parametrize("written", [(0, 1), ("n", "y"), (7.0, np.nan)])
def test_a_few_goods_do_not_clear_a_leak(written):
    frame = book()
    result = fit(frame.assign(flag=np.take(written, flagged(frame, 400, 4))))
    assert status(result)["flag"] == "leak"
    assert "404 rows with like values hold only 4 goods" in reason(result, "flag")


def test_a_strong_flag_with_many_goods_is_no_leak():
    frame = book()
    assert status(fit(frame.assign(flag=flagged(frame, 300, 60))))["flag"] == "selected"


def test_pruning_for_vif_drops_the_weakest_of_those_involved():
    first, second, apart, noise = np.random.default_rng(0).normal(size=(4, 2000))
    matrix = np.corrcoef([first + second + 0.5 * noise, first, second, apart])
    pairs = Correlations(("total", "first", "second", "apart"), matrix)
    ((name, why),) = too_inflated(pairs, (), 6)
    assert name == "second"
    assert "overlaps with total" in why
    assert [name for name, _ in too_inflated(pairs, {"second"}, 6)] == ["first"]
