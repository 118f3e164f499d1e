from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit

import scorecard
from tests.books import book, fit, outcomes, run


@pytest.fixture(scope="module")
def card():
    return fit(book()).card


@pytest.fixture(scope="module")
def rows(card):
    """Riskier than the card says, and less well ranked."""
    frame = book(seed=1)
    return frame.assign(bad=outcomes(0.3 + 0.7 * logit(card.score(frame).pd), 1))


def test_only_the_pds_change_and_they_are_statsmodels(card, rows):
    new = scorecard.recalibrate(card, rows).card
    before, after = card.score(rows, points=True), new.score(rows, points=True)
    assert after.drop(columns="pd").equals(before.drop(columns="pd"))
    assert after.pd.to_numpy() == pytest.approx(sm.Logit(rows.bad, sm.add_constant(before.score)).fit(disp=0).predict())
    assert replace(new, recalibrated=None, parent_hash=None) == card and new.parent_hash == card.hash


def test_the_intercept_alone_matches_the_weighted_bad_rate(card, rows):
    weighted, frame = replace(card, source=replace(card.source, weight="w")), rows.assign(w=3 - 2 * rows.bad)
    new = scorecard.recalibrate(weighted, frame, intercept_only=True).card
    assert new.pd_scale.factor == pytest.approx(card.scale.factor)
    assert np.average(new.score(frame).pd - frame.bad, weights=frame.w) == pytest.approx(0, abs=1e-8)


def test_a_second_recalibration_changes_nothing(card, rows):
    again = scorecard.recalibrate(scorecard.recalibrate(card, rows).card, rows)
    assert (again.intercept, again.slope) == pytest.approx((0, 1), abs=1e-6)


def test_young_outcomes_are_set_aside(card, rows):
    dated = replace(card, source=replace(card.source, date="day"))
    frame = rows.assign(day=np.where(rows.index < 2000, "2024-01-15", "2024-09-15"))
    result = scorecard.recalibrate(dated, frame, outcomes_until="2024-06-30")
    assert result.card.pd_scale == scorecard.recalibrate(card, rows[:2000]).card.pd_scale


def test_grades_by_pd_follow_the_new_pds(rows):
    card = fit(book(), grades=[{"name": "A", "max_pd": 0.15}, {"name": "B", "max_pd": 0.3}, {"name": "C"}]).card
    new = scorecard.recalibrate(card, rows).card
    scored = new.score(rows)
    assert scored.grade.tolist() == np.select([scored.pd <= 0.15, scored.pd <= 0.3], ["A", "B"], "C").tolist()
    assert new.grade_starts.tolist() != card.grade_starts.tolist()


def test_grades_by_score_stay(rows):
    card = fit(book(), grades=[{"name": "A", "min_score": 560}, {"name": "B"}]).card
    assert scorecard.recalibrate(card, rows).card.grades == card.grades


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows, score: rows[:25], "at least 20 of each"),
        (lambda rows, score: rows.assign(bad=None), "0 bads and 0 goods"),
        (lambda rows, score: rows.drop(columns="bad"), "no column 'bad'"),
        (lambda rows, score: rows.assign(bad=1 - rows.bad), "slope is not positive"),
        (lambda rows, score: rows.assign(bad=1 * (score < score.median())), "no slope can be fitted"),
    ],
)
def test_unfit_rows_are_refused(card, rows, change, message):
    with pytest.raises(scorecard.ScorecardError, match=message):
        scorecard.recalibrate(card, change(rows, card.score(rows).score))


def test_the_command_writes_a_new_card_and_never_its_input(card, rows, tmp_path):
    card.save(tmp_path / "scorecard.json")
    rows.to_csv(tmp_path / "rows.csv", index=False)
    done = run("recalibrate", ".", "rows.csv", "-o", "new.json", cwd=tmp_path)
    assert done.stdout.count(f"{rows.bad.mean():.2%}") == 3, done.stderr
    assert scorecard.load(tmp_path / "new.json") == scorecard.recalibrate(card, rows).card
    refused = run("recalibrate", "scorecard.json", "rows.csv", "-o", ".", cwd=tmp_path)
    assert refused.returncode == 2 and "own input" in refused.stderr
    assert scorecard.load(tmp_path) == card


def test_an_outcome_that_the_card_has_not_met_must_be_explained(card, rows):
    renamed = rows.assign(bad=rows.bad.astype(str).mask((rows.bad == 1) & (rows.index % 2 == 0), "written off"))
    with pytest.raises(scorecard.ScorecardError, match=r"has not met: 'written off'.*--bad"):
        scorecard.recalibrate(card, renamed)
    assert scorecard.recalibrate(card, renamed, bad=["1", "written off"]).card == scorecard.recalibrate(card, rows).card
    assert any("left out: 'written off'" in note for note in scorecard.recalibrate(card, renamed, good=["0"]).notes)


def test_a_strangers_file_of_the_cards_name_is_not_replaced(tmp_path):
    (tmp_path / "scorecard.json").write_text('{"mine": 1}')
    with pytest.raises(scorecard.ScorecardError, match=r"scorecard\.json"):
        scorecard.recalibrate(fit(book()).card, book(seed=1)).save(tmp_path)
    assert (tmp_path / "scorecard.json").read_text() == '{"mine": 1}'
