import numpy as np
import pandas as pd
import pytest

import scorecard
from scorecard.card.bins import Bins
from scorecard.data.typed.ages import Age, age_of
from scorecard.values.columns import NumberColumn

RANDOM = np.random.default_rng(0)
YEARS = RANDOM.integers(18, 86, 4000)
RATIO = RANDOM.normal(size=4000)
BAD = RANDOM.random(4000) < 1 / (1 + np.exp(2.2 - RATIO - 1.6 * (YEARS < 30) - 0.9 * (YEARS >= 70)))
BANDS = ["under 30", "30-44", "45-59", "60-69", "70-84", "85+"]
FORMS = {
    "age": YEARS,
    "DAYS_BIRTH": -365 * YEARS - 100,
    "age_in_days": 365 * YEARS + 100,
    "edad_meses": 12 * YEARS,
    "birth_year": 2020 - YEARS,
    "age_band": np.array(BANDS)[np.searchsorted([30, 45, 60, 70, 85], YEARS, side="right")],
}


def fit(name, own, values=None, **config):
    frame = pd.DataFrame({name: FORMS[name] if values is None else values, "ratio": RATIO, "bad": BAD * 1})
    return scorecard.fit(frame, {"data": {"target": "bad", "bad": 1}, "characteristics": {name: own}, **config})


def shortfall(result, name):
    """By scoring one applicant of each age."""
    ages = dict(zip(YEARS.tolist(), FORMS[name].tolist(), strict=True))
    scores = {age: result.card.score_one({name: held, "ratio": 0})["score"] for age, held in ages.items()}
    return max(scores[age] for age in scores if age < 62) - min(scores[age] for age in scores if age >= 62)


def found(result):
    return {finding.topic: finding for finding in result.findings}


@pytest.mark.parametrize("name", FORMS)
def test_a_breach_is_found_however_the_age_is_held(name):
    result = fit(name, {})
    assert f"can earn {shortfall(result, name)} points fewer" in found(result)["age_rule"].message


@pytest.mark.parametrize("method", ["woe", "bins"])
@pytest.mark.parametrize("name", FORMS)
def test_the_points_obey_the_rule_when_told_to(name, method):
    result = fit(name, {"age_rule": True}, model={"method": method})
    assert name in [characteristic.name for characteristic in result.card.characteristics]
    assert shortfall(result, name) <= 0
    assert "age_rule" not in found(result)


@pytest.mark.parametrize("method", ["woe", "bins"])
def test_manual_bins_are_raised_and_the_card_stays_calibrated(method):
    own = {"cuts": [30, 70], "age_rule": True, "join": {"missing": 80}}
    result = fit("age", own, model={"method": method}, samples={"test": 0})
    assert shortfall(result, "age") == 0
    assert "age_points_raised" in found(result)
    scored = result.card.score(pd.DataFrame({"age": YEARS, "ratio": RATIO}))
    assert scored.pd.mean() == pytest.approx(BAD.mean(), abs=0.003)


def test_the_shortfall_is_that_of_comparing_every_two_ages():
    ages = np.arange(10, 100)
    for _ in range(200):
        sign = RANDOM.choice([-1, 1])
        cuts = np.sort(sign * RANDOM.choice(np.arange(55, 68, 0.5), 3, replace=False))
        points = RANDOM.integers(0, 9, 5).astype(float)
        earned = points[np.searchsorted(cuts, sign * ages, side="right")]
        expected = max(0, earned[ages < 62].max() - earned[ages >= 62].min())
        if len(set(np.ceil(cuts))) == 3:
            assert Age((62, 62), sign < 0).shortfall(Bins("number", tuple(cuts)), points) == expected


def test_the_points_obey_the_rule_with_rejects_and_a_stretched_scale():
    frame = pd.DataFrame({"age": YEARS, "ratio": RATIO, "bad": BAD * 1})
    config = {
        "data": {"target": "bad", "bad": 1},
        "characteristics": {"age": {"age_rule": True, "cuts": [30, 70]}},
        "rejects": {"method": "fuzzy", "factor": 2},
        "scaling": {"method": "stretch"},
    }
    assert shortfall(scorecard.fit(frame[:3000], config, rejects=frame[3000:].drop(columns="bad")), "age") == 0


@pytest.mark.parametrize(
    ("name", "held", "is_age"),
    [
        ("demo_age", YEARS, True),
        ("bureau_age", YEARS - 18, False),
        ("building_age", YEARS, False),
        ("age_months", YEARS, False),
        ("birth_day", YEARS % 12 + 19, False),
    ],
)
def test_an_age_needs_both_the_name_and_the_values(name, held, is_age):
    assert bool(age_of(name, NumberColumn(held), None)) == is_age


def test_text_that_is_no_age_cannot_be_held_to_the_rule():
    with pytest.raises(scorecard.ScorecardError, match="neither numbers nor bands"):
        fit("age", {"age_rule": True}, np.where(YEARS < 40, "young", "old"))
