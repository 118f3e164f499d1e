from functools import cache

import numpy as np
import pytest
from scipy.special import expit, xlogy

from scorecard.binning.grid import CELL_PENALTY, Crossed, best_grid
from scorecard.binning.tiling import Tiler
from scorecard.card.bins import Bins
from scorecard.card.grid import Side
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts
from scorecard.selection.interaction import interaction_p_value
from scorecard.values.expressions import Name

RULES = BinningConfig()


def numbers(name, size):
    return Side(name, Name(name), Bins("number", tuple(map(float, range(1, size))), whole=True))


def levels(name, size):
    return Side(name, Name(name), Bins("category", groups=tuple((letter,) for letter in "abcdefghijkl"[:size])))


def drawn(sides, log_odds, rows, seed=0):
    """Counts for the first rows of both sides; any others are empty."""
    rows = np.broadcast_to(rows, np.shape(log_odds)).astype(int)
    bads = np.random.default_rng(seed).binomial(rows, expit(log_odds))
    room = [(0, len(side.bins) - size) for side, size in zip(sides, rows.shape, strict=True)]
    return Crossed(sides, Counts.of(np.pad(rows - bads, room).ravel(), np.pad(bads, room).ravel()))


def labels(found):
    return [slot.label for slot in found.bins.slots]


def test_a_chequerboard_is_found_though_neither_side_matters_alone():
    risk = -2 + 0.8 * np.outer([1] * 3 + [-1] * 3, [1] * 2 + [-1] * 2)
    found = best_grid(drawn((numbers("x", 6), numbers("y", 4)), risk, 300), RULES)
    assert labels(found) == [
        "x under 3 & y under 2", "x under 3 & y 2 and over", "x 3 and over & y under 2", "x 3 and over & y 2 and over",
        "x any number & y (missing)", "x (missing) & any y",
    ]  # fmt: skip
    assert found.counts.rows.tolist() == [1800] * 4 + [0, 0]


def test_levels_are_grouped_by_how_the_other_side_acts_on_them():
    risk = -2 + 0.8 * np.outer([1, -1] * 3, [1, -1])
    found = best_grid(drawn((levels("x", 6), numbers("y", 2)), risk, 500), RULES)
    assert set(found.bins.sides[0].bins.groups) == {("a", "c", "e"), ("b", "d", "f")}


def test_a_thin_cell_is_merged_and_a_common_blank_is_split_by_the_other_side():
    rows, risk = [[900, 900], [900, 12], [900, 900]], np.array([[-3, -2], [-1, -6], [-3, 0]])
    found = best_grid(drawn((numbers("x", 2), numbers("y", 2)), risk, rows), RULES)
    assert found.counts.rows[: found.bins.ordinary].min() >= 900
    assert {"x (missing) & y under 1", "x (missing) & y 1 and over"} <= set(labels(found))


@pytest.mark.parametrize("seed", range(5))
def test_the_tiling_is_as_good_as_any_that_brute_force_finds(seed):
    rng = np.random.default_rng(seed)
    goods, bads = rng.integers(150, 300, (4, 3)), rng.integers(10, 60, (4, 3))

    @cache
    def best(top, bottom, left, right):
        g, b = goods[top:bottom, left:right].sum(), bads[top:bottom, left:right].sum()
        ways = [best(top, y, left, right) + best(y, bottom, left, right) for y in range(top + 1, bottom)]
        ways += [best(top, bottom, left, x) + best(top, bottom, x, right) for x in range(left + 1, right)]
        return max([xlogy(g, g / (g + b)) + xlogy(b, b / (g + b)) - CELL_PENALTY, *ways])

    counts = Counts.of(goods.ravel(), bads.ravel())
    assert Tiler.of(counts, range(4), range(3), counts, RULES, 30).best(CELL_PENALTY)[0] == pytest.approx(
        best(0, 4, 0, 3)
    )


@pytest.mark.parametrize(("kind", "size", "rows"), [(numbers, 2, 500), (numbers, 10, 30), (levels, 8, 15)])
@pytest.mark.parametrize("strength", [0, 1.5])
def test_noise_and_additive_sides_pass_the_screen_no_more_often_than_chance(kind, size, rows, strength):
    sides, effect = (kind("x", size), numbers("y", size)), strength * np.linspace(-1, 1, size)
    p = [interaction_p_value(drawn(sides, np.add.outer(effect, effect**2) - 2.5, rows, seed)) for seed in range(60)]
    assert np.mean(np.array(p) < 0.05) <= 0.07


def test_a_slope_that_depends_on_the_other_side_passes_the_screen():
    effect = np.linspace(-1, 1, 10)
    assert interaction_p_value(drawn((numbers("x", 10), numbers("y", 10)), np.outer(effect, effect) - 2, 50)) < 0.001
