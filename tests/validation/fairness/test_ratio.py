import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest

from scorecard.data.applicants import Clusters, Membership, Memberships, Outcomes
from scorecard.validation.fairness.counts import tally_groups
from scorecard.validation.fairness.ratio import impact_ratio


def ratio_of(approved, share, **known):
    """Of the group that holds `share` of each row, against the rest."""
    share, rows = np.asarray(share, float), len(share)
    groups = Membership(("a", "b"), np.repeat([[0], [1]], rows, axis=1), np.array([share, 1 - share]))
    outcomes = Outcomes(
        np.zeros(rows, bool), np.zeros(rows, np.int8), np.zeros(rows), groups=Memberships({"x": groups}), **known
    )
    counted = tally_groups(outcomes, np.asarray(approved, int), 2)["x"][0]
    return impact_ratio(counted["a"], counted["b"], np.array([False, True]))


def of_counts(approved, rows, other_approved, other_rows):
    counts = np.array([approved, rows - approved, other_approved, other_rows - other_approved], float)
    return ratio_of([1, 0, 1, 0], [1, 1, 0, 0], weight=counts, rows=counts)


def test_the_ratio_of_solas_first_example_is_reproduced():
    assert of_counts(1065, 1337, 13142, 14461).air == pytest.approx(0.876506, abs=5e-7)


def test_the_ratio_of_boston_decisions_is_reproduced(shared):
    frame = pd.read_csv(shared / "data" / "boston_hmda.csv")
    assert ratio_of(frame.deny == "no", frame.afam == "yes").air == pytest.approx(0.78997, abs=5e-6)


@pytest.mark.parametrize("counts", [(243, 339, 1852, 2041), (7, 12, 80, 100), (36, 40, 16, 80), (14, 15, 70, 90)])
def test_the_interval_and_the_test_are_those_of_statsmodels(counts):
    found = of_counts(*counts)
    expected = confint_proportions_2indep(*counts, method="score", compare="ratio", correction=False)
    assert (found.low, found.high) == pytest.approx(expected, rel=1e-4)
    assert found.p_value == pytest.approx(proportions_ztest(counts[::2], counts[1::2])[1])


def test_rates_of_none_and_of_all_have_intervals():
    none, everyone = of_counts(0, 20, 50, 100), of_counts(20, 20, 100, 100)
    assert (none.air, none.low) == (0, 0) and 0.2 < none.high < 0.5
    assert everyone.low < 1 == everyone.air == everyone.p_value and everyone.high > 1
    assert np.isnan(of_counts(5, 20, 0, 100).air)


def plain(rng, rate, rows=600):
    share = np.arange(rows) < rows // 15
    return rng.random(rows) < np.where(share, rate, 0.8), share, {}


def sampled(rng, rate):
    """Only a fifth of the approved were kept."""
    approved, share, _ = plain(rng, rate, 3000)
    kept = ~approved | (rng.random(3000) < 0.2)
    return approved[kept], share[kept], {"weight": np.where(approved, 5.0, 1.0)[kept]}


def repeated(rng, rate):
    approved, share, _ = plain(rng, rate)
    times = rng.integers(1, 5, len(share))
    sizes = np.repeat(times, times).astype(float)
    return np.repeat(approved, times), np.repeat(share, times), {"clusters": Clusters(1 / sizes, sizes, 0 * sizes)}


def estimated(rng, rate):
    """The chance of approval is linear in the probability, so that the weighted rates are `rate` and 0.8."""
    share = rng.random(600)
    return rng.random(600) < 0.8 + (rate - 0.8) * (3 * share - 1), share, {}


@pytest.mark.slow
@pytest.mark.parametrize("draw", [plain, sampled, repeated, estimated])
def test_intervals_and_tests_hold_their_size(draw):
    rng = np.random.default_rng(1)

    def trials(rate):
        return [ratio_of(approved, share, **known) for approved, share, known in (draw(rng, rate) for _ in range(1000))]

    false_alarms = np.mean([one.p_value < 0.05 for one in trials(0.8)])
    misses = np.mean([not one.low <= 0.64 / 0.8 <= one.high for one in trials(0.64)])
    assert 0.03 < false_alarms < 0.07
    assert 0.03 < misses < 0.07
