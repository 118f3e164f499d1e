from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

import scorecard
from scorecard.card.bins import Bins
from scorecard.card.reasons import ReasonOrder
from scorecard.errors import CardError
from scorecard.values.cell import plain_value
from scorecard.values.expressions import Name
from tests.books import book, fit, read_rows, run
from tests.card.made import card_of, pair

AGE = pair("age", Bins("number", (30.0,)), [10, 40, 5], counted=False)
HOME = pair("home", Bins("category", groups=(("own",), ("rent",))), [50, 20, 1, 2], counted=False)
BARE = card_of([AGE, HOME], 0, 100)
ROWS = pd.DataFrame({"age": [29, 30, None], "home": ["rent", "OWN", "boat"]})


def test_a_card_of_points_alone_scores_with_no_pd_grade_or_reason():
    assert (BARE.grades, BARE.pd_scale, ReasonOrder.of(BARE).texts) == ((), None, ())
    single = [BARE.score_one(row) for row in ROWS.to_dict("records")]
    assert single[0]["pd"] is None
    for scored in (BARE.score(ROWS), pd.DataFrame(single)):
        assert (scored.score.tolist(), scored["flags"].tolist()) == ([30, 90, 6], ["", "", "home"])
        assert scored.pd.isna().all()
        assert {*scored.grade, *scored.reason_1} == {""}


def test_a_card_of_points_alone_is_saved_and_scores_a_file(tmp_path):
    BARE.save(tmp_path / "card.json")
    assert scorecard.load(tmp_path / "card.json") == BARE
    ROWS.to_csv(tmp_path / "new.csv", index=False)
    done = run("score", "card.json", "new.csv", "-o", "scores.csv", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert [(row["score"], row["pd"]) for row in read_rows(tmp_path / "scores.csv")] == [
        ("30", ""),
        ("90", ""),
        ("6", ""),
    ]


@pytest.mark.parametrize(("command", "lacking"), [("monitor", "a baseline"), ("recalibrate", "a scale")])
def test_a_command_names_the_evidence_that_it_lacks(command, lacking):
    with pytest.raises(CardError, match=f"needs a card with {lacking}"):
        getattr(scorecard, command)(BARE, ROWS)


@pytest.mark.slow
def test_a_card_of_points_alone_can_be_compared(tmp_path):
    frame = book().assign(age=lambda rows: rows.ratio * 60)
    scorecard.compare(BARE, fit(book()).card, frame).save(tmp_path)
    page = next(tmp_path.glob("*.html")).read_text(encoding="utf-8")
    assert BARE.hash in page
    assert "nan%" not in page


def test_characteristics_are_evaluated_on_inputs_of_other_names():
    band = replace(AGE[1], name="age band")
    senior = replace(pair("senior", Bins("number", (60.0,)), [0, 7, 0], counted=False)[1], expression=Name("age"))
    card = replace(BARE, inputs=(AGE[0],), characteristics=(band, senior))
    scored = card.score(pd.DataFrame({"age": [20, 40, 70]}), points=True)
    assert (scored.score.tolist(), scored.points_senior.tolist()) == ([10, 40, 47], [0, 0, 7])
    assert card.score_one({"AGE": 70})["score"] == 47


def test_monitoring_and_recalibrating_read_inputs_and_report_characteristics():
    card, rows = fit(book()).card, book(seed=1)
    named = replace(card, characteristics=tuple(replace(c, name=f"{c.name} band") for c in card.characteristics))
    assert scorecard.recalibrate(named, rows).card.pd_scale == scorecard.recalibrate(card, rows).card.pd_scale
    psi, expected = (scorecard.monitor(one, rows).run.psi for one in (named, card))
    assert [row.psi for row in psi] == [row.psi for row in expected]
    assert "home band" in {row.characteristic for row in psi}


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ((AGE[0],), "disagree about home"),
        ((AGE[0], HOME[0], HOME[0]), "an input is listed twice"),
        ((AGE[0], replace(AGE[0], name="home")), "read as number but binned as category"),
    ],
)
def test_inputs_must_be_those_that_the_characteristics_use(inputs, cause):
    with pytest.raises(ValueError, match=cause):
        replace(BARE, inputs=inputs)


def test_blanks_and_durations_of_pandas_and_numpy_are_read():
    assert {plain_value(blank) for blank in (pd.NA, pd.NaT, np.timedelta64("NaT"))} == {None}
    assert {plain_value(v) for v in (timedelta(hours=36), pd.Timedelta(hours=36), np.timedelta64(36, "h"))} == {1.5}
