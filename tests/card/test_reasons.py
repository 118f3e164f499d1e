from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest

import scorecard
from examples.make_loan_book import loan_book
from scorecard.card.bins import Bins
from tests.books import book, fit
from tests.card.made import card_of, pair


@pytest.mark.slow
@pytest.mark.parametrize("cutoff", [{}, {"score": 600, "reasons": "cutoff"}])
def test_reasons_are_the_largest_shortfalls_from_the_average(cutoff):
    frame = loan_book(6000)
    frame["w"] = np.random.default_rng(0).lognormal(0, 0.3, 6000)
    config = {
        "data": {"target": "outcome", "bad": "default", "weight": "w"},
        "samples": {"test": 0},
        "cutoff": cutoff,
        "characteristics": {"age": {"wording": "Age of the applicant"}},
    }
    scored = scorecard.fit(frame, config).card.score(frame, points=True)
    points = scored.filter(like="points_").rename(columns=lambda name: name[7:])
    points = points.rename(columns={"age": "Age of the applicant"})
    reference = scored.score.between(600, 620) if cutoff else scored.score > 0
    shortfalls = np.average(points[reference], axis=0, weights=frame.w[reference]) - points
    reasons = scored.filter(like="reason_")
    for row in range(300):
        below = shortfalls.iloc[row].loc[lambda gap: gap > 0].sort_values(ascending=False)
        assert reasons.iloc[row].tolist() == [*below.index, "", "", "", ""][:4]
    assert (reasons.reason_4 == "").any()


def test_no_applicant_can_get_one_reason_twice():
    with pytest.raises(scorecard.ScorecardError, match="both worded 'Affordability'"):
        fit(book(), characteristics={name: {"wording": "Affordability"} for name in ("income", "ratio")})


def with_blanks():
    frame = book()
    frame.loc[frame.index[frame.bad == 1][:150], "income"] = np.repeat([np.nan, -9, -8], 50)
    return frame


@pytest.mark.parametrize("method", ["woe", "bins"])
def test_a_blank_or_a_code_is_not_given_the_wording_of_a_number(method):
    own = {"wording": "Too low", "label": "pay", "wording_for": {-8: "Refused"}, "join": {"missing": 0}, "keep": True}
    card = fit(with_blanks(), {"special": [-9, -8]}, characteristics={"income": own}, model={"method": method}).card
    expected = {0: "Too low", None: "No information on pay", -9: "No usable information on pay", -8: "Refused"}
    for income, text in expected.items():
        reasons = card.score_one(dict(book().iloc[0]) | {"income": income})["reasons"]
        assert set(reasons) & set(expected.values()) == {text}


def test_a_code_lends_its_wording_and_is_shown_beside_it():
    own = {"income": {"code": "R1", "wording": "Affordability"}, "ratio": {"code": "R1"}}
    scored = fit(book(), characteristics=own).card.score(book())
    given = scored.filter(regex=r"reason_\d").to_numpy() == "Affordability"
    assert given.sum(axis=1).max() == 1
    assert (given == (scored.filter(like="reason_code_").to_numpy() == "R1")).all()
    assert not scored.isin(["income", "ratio"]).any(axis=None)


@pytest.mark.parametrize(("given", "message"), [({"mising": "a"}, "'mising' is in no bin"), ({1: "a", 2: "b"}, "two")])
def test_a_wording_that_has_no_row_of_its_own_is_refused(given, message):
    with pytest.raises(scorecard.ScorecardError, match=message):
        fit(book(), characteristics={"income": {"wording_for": given}})


@pytest.mark.parametrize("seed", range(12))
def test_shared_codes_and_ties_agree_with_exact_arithmetic(seed):
    rng, pairs = np.random.default_rng(seed), []
    for name in "abcdef":
        more = {"par": rng.integers(-10, 30) / 10, "code": [None, None, "X", "Y"][rng.integers(3 + (name < "e"))]}
        source, c = pair(name, Bins("number", (1.0,)), rng.integers(-3, 4, 3).tolist(), **more)
        pairs.append((source, replace(c, rows=(*c.rows[:2], replace(c.rows[2], wording=f"no {name}")))))
    card, everyone = card_of(pairs, -99, 99), list(product(range(3), repeat=6))[::5]
    frame = pd.DataFrame(everyone, columns=list("abcdef")).replace(2, np.nan)
    scored = card.score(frame, accept_drift=True).filter(like="reason_").to_dict("records")
    for rows, applicant, batch in zip(everyone, frame.to_dict("records"), scored, strict=True):
        gaps = {}
        for c, row in zip(card.characteristics, rows, strict=True):
            gap = Fraction(str(c.par)) - c.rows[row].points
            gaps.setdefault(c.code or c.name, []).append((gap, f"no {c.name}" if row == 2 else c.name))
        totals = {code: sum(gap for gap, _ in own) for code, own in gaps.items()}
        codes = sorted((code for code in totals if totals[code] > 0), key=lambda code: -totals[code])[:4]
        texts, none = [max(gaps[code], key=lambda one: one[0])[1] for code in codes], [""] * (4 - len(codes))
        assert list(batch.values()) == [*texts, *none, *codes, *none][: len(batch)]
        assert batch.items() <= card.score_one(applicant).items()
