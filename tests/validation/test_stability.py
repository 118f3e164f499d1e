import numpy as np
import pytest

import scorecard
from examples.make_loan_book import loan_book
from scorecard.card.evidence import PsiLimits
from scorecard.validation.stability import Shares, critical_psi, decile_starts, stability
from tests.books import book, fit, topics


def compared(expected, actual):
    shares = (Shares(np.array(count, dtype=float), sum(count)) for count in (expected, actual))
    return stability("x", "test", *shares, PsiLimits(0.1, 0.25))


def test_the_published_critical_value_is_reproduced():
    assert critical_psi(1000, 1000, 10) == pytest.approx(0.034, abs=5e-4)


def test_a_band_empty_on_one_side_gets_half_a_row():
    expected = (1 - 0.9) * np.log(1 / 0.9) + (0.005 - 0.1) * np.log(0.005 / 0.1)
    assert compared([900, 100], [100, 0]).psi == pytest.approx(expected)


def test_equal_shares_have_no_psi_whatever_the_sizes():
    assert compared([9000, 1000, 0], [18, 2, 0]).psi == 0


@pytest.mark.parametrize(
    ("actual", "verdict"),
    [([520, 480], "stable"), ([7, 3], "inconclusive"), ([700, 300], "watch"), ([90, 10], "shift")],
)
def test_the_verdict_allows_for_the_size_of_the_sample(actual, verdict):
    assert compared([500, 500], actual).verdict == verdict


def test_score_bands_are_deciles():
    assert decile_starts(np.arange(100), np.ones(100)).tolist() == list(range(10, 100, 10))


@pytest.mark.slow
@pytest.mark.parametrize(("drift", "moved"), [(True, {"utilisation", "channel"}), (False, set())])
def test_psi_finds_the_planted_drift_and_nothing_else(drift, moved):
    data = {"target": "outcome", "bad": "default", "date": "applied_on"}
    table = scorecard.fit(loan_book(drift=drift), {"data": data, "samples": {"out_of_time": "2024-01-01"}}).stability
    assert table.characteristic[0] == "(score)"
    assert set(table.characteristic[table.verdict != "stable"]) - {"(score)"} == moved


def test_without_dates_the_findings_say_that_time_was_not_tested():
    assert "no_out_of_time" in topics(fit(book(), samples={"test": 0.3}))
