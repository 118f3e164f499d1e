import numpy as np
import pytest

from scorecard.counts import memory, tallies
from scorecard.model import woe_model
from tests.books import book, fit, rows_of


def test_the_card_does_not_depend_on_the_partitions(monkeypatch):
    # Sorted by sample, so that some partitions hold no development rows.
    frame = book().assign(part=np.repeat(["development", "test"], [2000, 1000]))
    whole = fit(frame, samples={"column": "part"})
    monkeypatch.setattr(memory, "PARTITION_ROWS", 333)
    assert fit(frame, samples={"column": "part"}).card == whole.card


def test_counts_are_exact_when_cuts_come_from_a_sample(monkeypatch):
    monkeypatch.setattr(tallies, "SAMPLE_ROWS", 500)
    frame = book()
    first = rows_of(fit(frame), "income").iloc[0]
    assert first.rows == (frame.income < first.upper).sum()


def test_many_rows_are_checked_by_score_and_hessian(monkeypatch):
    monkeypatch.setattr(woe_model, "REFIT_ROWS", 1000)
    result = fit(book())
    table = result.coefficients
    assert result.model.check.method == "score and Hessian"
    assert table.statsmodels_std_error.tolist() == pytest.approx(table.std_error.tolist())
