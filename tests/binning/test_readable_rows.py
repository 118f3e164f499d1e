"""No row that a validator would have to explain away."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import xlogy

from scorecard.card.bins import Bins
from tests.books import fit, outcomes, reason, rows_of, status


@pytest.mark.parametrize("seed", range(4))
def test_every_step_between_bins_gains_the_penalty_on_the_real_counts(seed):
    x = np.random.default_rng(seed).normal(size=8000)
    rows = rows_of(fit(pd.DataFrame({"x": x, "bad": outcomes(0.3 * x - 2, seed)})), "x").query("kind == 'range'")
    sides = np.array([rows.bads, rows["count"] - rows.bads], dtype=float)

    def likelihood(counts):
        return xlogy(counts, counts / counts.sum(axis=0)).sum(axis=0)

    alone = likelihood(sides)
    assert (alone[:-1] + alone[1:] - likelihood(sides[:, :-1] + sides[:, 1:])).min() >= 0.25


@pytest.mark.parametrize(
    ("cuts", "label"),
    [((15000.0, 30000.0), "15000 to under 30000"), ((620.0, 660.0), "620 to 659"), ((1990.0, 2000.0), "1990 to 1999")],
)
def test_amounts_keep_their_round_ends_and_other_whole_numbers_read_first_to_last(cuts, label):
    assert Bins("number", cuts, whole=True).slots[1].label == label


@pytest.mark.slow
@pytest.mark.parametrize(("spread", "expected"), [(0.27, "iv"), (0.5, "selected")])
def test_hundreds_of_levels_stay_off_the_card_where_their_groups_are_mostly_luck(spread, expected):
    rng = np.random.default_rng(0)
    area, x = rng.integers(0, 600, 36000), rng.normal(size=36000)
    bad = outcomes(spread * rng.normal(size=600)[area] + 0.5 * x - 1.7)
    result = fit(pd.DataFrame({"area": [f"area {n}x" for n in area], "x": x, "bad": bad}))
    assert status(result)["area"] == expected
    assert ("mostly by luck" in reason(result, "area")) == (expected == "iv")
