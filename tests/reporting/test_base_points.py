"""A built card whose intercept is a printed row, with and without segments."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import scorecard
from scorecard.validation.age_segments import AgeMove
from tests.books import book, printed_row, read_rows
from tests.card.typed_in import typed_in_card
from tests.export.databases import assert_equals_python, open_database
from tests.export.test_python import loaded
from tests.export.test_sas import scored as by_sas

SEGMENTS = {"low": {"where": "ratio < 0.5"}, "high": {}}
CASES = {
    "plain": {"scaling": {"base_points": True}},
    "segments": {"scaling": {"base_points": True, "method": "stretch"}, "segments": SEGMENTS},
}
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=CASES)
def built(request, tmp_path_factory):
    config = {"data": {"target": "bad", "bad": "1"}, "selection": {"fixed": ["home", "income"]}}
    result, folder = scorecard.fit(book(), config | CASES[request.param]), tmp_path_factory.mktemp("base")
    result.save(folder)
    return result, folder


def test_the_printed_rows_add_up_to_the_score_in_every_scorer(built):
    (result, folder), frame = built, book().head(60)
    card, printed, by_hand = result.card, read_rows(folder / "tables/points.csv"), []
    for person in frame.astype(str).where(frame.notna(), "").to_dict("records"):
        segment = ("low" if person["ratio"] and float(person["ratio"]) < 0.5 else "high") if card.segments else None
        own = [row for row in printed if row.get("segment") == segment]
        rows = [row for row in own if row["kind"] == "base"]
        rows += [printed_row([r for r in own if r["characteristic"] == n], person[n]) for n in ("home", "income")]
        by_hand.append(sum(int(row["points"]) for row in rows))
    assert card.score(frame)["score"].tolist() == by_sas(card, frame)["score"].tolist() == by_hand
    for score in (card.score_one, loaded(card)["score"]):
        assert [score(person)["score"] for person in frame.to_dict("records")] == by_hand
    with open_database("sqlite") as database:
        assert_equals_python(database, card, frame)


def test_the_report_measures_the_scores_that_the_card_gives(built):
    result = built[0]
    mean = np.average(result.performance["mean_score"], weights=result.performance["rows"])
    assert mean == pytest.approx(result.card.score(book())["score"].mean())
    assert not result.card.segments or result.card.total_range == (300, 850)


def test_the_workbook_adds_them_and_passes_its_check(built):
    workbook = openpyxl.load_workbook(built[1] / "scorecard.xlsx", data_only=True)
    assert workbook["Check"]["A4"].value.startswith("Passed")
    assert any(str(cell.value).startswith("Base points") for cell in workbook["Check"]["A"])
    shown = pd.DataFrame(workbook["Calculator"].values).set_index(0)
    assert shown.loc["(base points)", 3] in built[0].card.bases
    assert shown.loc["Score", 1] == shown.loc["Score", 2] == shown.loc["Total points", 2]


def test_the_age_rule_counts_what_a_move_loses_in_base_points():
    table = typed_in_card().characteristics
    move = AgeMove("years", frozenset({"years"}), younger=0, older=1, enforced=True, of_the_elderly=True)
    assert move.shortfall([(500, table), (480, table)]) == 20
