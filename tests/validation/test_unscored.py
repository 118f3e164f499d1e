"""Monitoring and comparison leave out, and count, the applicants whom a table does not cover."""

from dataclasses import replace

import numpy as np
import pytest

import scorecard
from scorecard.errors import DataError
from scorecard.reporting.compare.points import points_side_by_side
from tests.books import book
from tests.card.typed_in import typed_in_card


@pytest.fixture(scope="module")
def cards():
    """A built card, and the same without points for a level that it does not list."""
    config = {"data": {"target": "bad", "bad": "1"}, "selection": {"fixed": ["home", "ratio"]}}
    whole = scorecard.fit(book(), config).card

    def without_other(c):
        rows = (replace(r, covered=s.kind != "other") for r, s in zip(c.rows, c.bins.slots, strict=True))
        return replace(c, rows=tuple(rows))

    return whole, replace(whole, characteristics=tuple(map(without_other, whole.characteristics)))


def with_boats(count):
    frame = book()
    return frame.assign(home=frame["home"].mask(np.arange(len(frame)) < count, "boat"))


def test_monitoring_is_that_of_the_rows_with_a_score(cards, tmp_path):
    frame = with_boats(len(book()) // 10)
    found, wanted = scorecard.monitor(cards[1], frame), scorecard.monitor(cards[0], frame[frame["home"] != "boat"])
    assert found.run.data.unscored == {"home": len(frame) // 10}
    assert [row.psi for row in found.run.psi] == [row.psi for row in wanted.run.psi]
    assert found.run.known.discrimination.auc == wanted.run.known.discrimination.auc
    assert "other" not in set(found.tables["bins"]["kind"])
    assert [one.severity for one in found.findings if one.topic == "unscored"] == ["medium"]
    found.save(tmp_path)


def test_data_of_which_nothing_is_covered_is_refused(cards):
    with pytest.raises(DataError, match="no points for their home"):
        scorecard.monitor(cards[1], with_boats(len(book())))


def test_comparison_leaves_them_out_on_both_sides(cards):
    run = scorecard.compare(*cards, with_boats(7)).run
    assert (run.left_out, run.a.blanks, run.b.blanks) == (7, 0, 7)


def test_points_side_by_side_part_at_a_cut_that_changes_sides():
    old = typed_in_card()
    age, debt, home = old.characteristics
    debt = replace(debt, bins=replace(debt.bins, joins_lower=(False, True, False)))
    frame = points_side_by_side(old, replace(old, characteristics=(age, debt, home), base_points=510))
    assert frame.loc[frame["change"] != 0, ["bin", "change"]].to_numpy().tolist() == [
        ["every applicant", 10],
        ["0.3", -32],
    ]
    assert frame.loc[frame["bin"] == "0.3", "closed"].tolist() == ["both"]
