"""A card with decimals, or whose score rises with risk, is a plain card printed in other units."""

from dataclasses import replace
from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import pytest

from scorecard.card.units import Units
from scorecard.errors import ConfigError
from tests.books import book, fit, run
from tests.export.databases import assert_equals_python, open_database

RISING = {"higher_is": "worse", "decimals": 2, "range": [0, 100], "base_score": 50, "pdo": 7.5}
ROWS = book(1500).assign(sex=lambda rows: np.where(rows.ratio + rows.index % 3 / 3 > 0.8, "f", "m"))
CHOICES = {
    "cutoff": {"score": 55.25, "gain": 1, "loss": 4},
    "characteristics": {"home": {"points": {"own": 14.1}}},
    "grades": [{"name": "A", "max_score": 45.5}, {"name": "B", "max_score": 60}, {"name": "C"}],
    "fairness": {"groups": {"sex": {}}},
}


@cache
def rising():
    return fit(ROWS, scaling=RISING, **CHOICES)


def test_the_printed_decimals_add_up_to_the_score_exactly():
    card = rising().card
    scored = card.score(ROWS, points=True)
    by_hand = scored.filter(like="points_").map(lambda points: Decimal(str(points))).sum(axis=1)
    assert by_hand.tolist() == [Decimal(str(score)) for score in scored.score]
    assert set(scored.points_home) <= set(rising().points.points)
    assert set(scored.points_home[ROWS.home == "own"]) == {14.1}
    assert [card.score_one(row)["score"] for row in ROWS.head(50).to_dict("records")] == scored.score[:50].tolist()


def test_a_rising_score_halves_the_odds_with_every_pdo():
    scored = rising().card.score(ROWS)
    np.testing.assert_allclose((1 - scored.pd) / scored.pd, 10 / 2 ** ((scored.score - 50) / 7.5))


def test_those_at_or_below_a_rising_cutoff_are_approved():
    result, scores = rising(), rising().card.score(ROWS).score
    for row in pd.concat([result.table("cutoff_choices"), result.table("cutoffs")[::40]]).itertuples():
        assert row.approval_rate == pytest.approx((scores <= row.cutoff).mean())
    assert result.table("cutoff_choices").cutoff[0] == 55.25
    for row in result.table("fairness").itertuples():
        own = scores[ROWS.sex == row.group]
        assert (row.cutoff, row.approval_rate, row.mean_score) == pytest.approx(
            (55.25, (own <= 55.25).mean(), own.mean())
        )


def test_bands_and_grades_hold_the_scores_between_their_printed_ends():
    result, scored = rising(), rising().card.score(ROWS)
    assert scored.grade.tolist() == np.select([scored.score <= 45.5, scored.score <= 60], ["A", "B"], "C").tolist()
    for name in ("grades", "gains", "score_bands"):
        for row in result.table(name).itertuples():
            assert row.rows == scored.score.between(row.score_from, row.score_to).sum()


def test_a_stretch_fills_a_range_with_decimals():
    points = (
        fit(ROWS, scaling={**RISING, "method": "stretch", "range": [0.5, 9.5]}).points.groupby("characteristic").points
    )
    assert (points.min().sum(), points.max().sum()) == pytest.approx((0.5, 9.5))


@pytest.mark.parametrize("units", [Units(2), Units(0, True), Units(3, True)])
@pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
def test_sql_gives_the_printed_figures(dialect, units):
    with open_database(dialect) as database:
        assert_equals_python(database, replace(rising().card, units=units), ROWS.head(200))


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"cutoff": {"score": 600.5}}, "600.5 for cutoff.score, which must be a whole number"),
        ({"scaling": RISING, "characteristics": {"home": {"points": {"own": 1.234}}}}, "a multiple of 0.01"),
        ({"scaling": RISING, "grades": [{"name": "A", "min_score": 40}, {"name": "B"}]}, "they take max_score"),
        ({"scaling": {"decimals": 3}}, "over 200,000 possible scores"),
    ],
)
def test_a_score_that_the_card_cannot_print_is_refused(sections, message):
    with pytest.raises(ConfigError, match=message):
        fit(ROWS, **sections)


@pytest.mark.slow
def test_monitoring_and_comparison_show_the_printed_figures(tmp_path):
    rising().card.save(tmp_path / "a.json")
    fit(ROWS).card.save(tmp_path / "b.json")
    ROWS.to_csv(tmp_path / "rows.csv", index=False)
    run("monitor", "a.json", "rows.csv", "-o", "m", cwd=tmp_path)
    run("compare", "a.json", "b.json", "rows.csv", "-o", "c", cwd=tmp_path)
    scores = rising().card.score(ROWS).score
    assert pd.read_csv(tmp_path / "m/tables/performance.csv").mean_score[0] == pytest.approx(scores.mean())
    assert pd.read_csv(tmp_path / "m/tables/bins.csv").points.tolist() == rising().points.points.tolist()
    compared = pd.read_csv(tmp_path / "c/tables/scores.csv")
    assert (compared["mean"][0], *compared.higher_is) == (pytest.approx(scores.mean()), "worse", "better")
