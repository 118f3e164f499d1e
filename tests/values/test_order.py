from math import inf

import numpy as np
import pytest

from scorecard.values.bands import band_of
from scorecard.values.order import grade_order, plain_order


def found(levels):
    shuffled = np.random.default_rng(0).permutation(levels).tolist()
    return list(plain_order(shuffled) or grade_order(shuffled))


@pytest.mark.parametrize(
    "text",
    [
        "< 1 year|1 year|2 years|9 years|10+ years",
        "0|1|2|3+",
        "18-25|26-35|36-50|51+",
        "... < 100 DM|100 <= ... < 500 DM|500 <= ... < 1000 DM|... >= 1000 DM / or a salary",
        "<0|0<=X<200|>=200",
        "(-inf, -1.5]|(-1.5, 0.0]|(0.0, 10.5]|(10.5, inf]",
        "(0,100]|(100,200]|(200,300]",
        "under 6 months|6-12 months|1 to 2 years|2 years or more",
        "$0|$1-24,999|$25,000-49,999|$50,000+",
        "<10k|10-20k|20k-50k|over 50k",
        "6 months|36 months|120 months",
        "menos de 1 año|1 a 3 años|más de 3 años",
        "a. <25|b. 25-40|c. 40+",
        "1 child|2 children|3 or more children",
        "0-29|30-59|60-89|90+ days",
        "very_low|Low|medium|HIGH",
        "A1|A2|B1|B2|C1",
        "AAA|AA|A+|A|A-|BBB|BB|CCC",
    ],
)
def test_levels_that_carry_an_order_are_put_in_it(text):
    levels = text.split("|")
    assert found(levels) == found([*levels, "n/a"]) == levels


@pytest.mark.parametrize(
    "text",
    [
        "A11|A12|A13|A14",
        "Branch 1|Branch 2|Branch 12",
        "021xx|100xx|945xx",
        "12345-6789|22345-6789|94110-1234",
        "00-950|01-001|31-100",
        "SW1|N1|E2|B1",
        "1|2|3|C|X",
        "A+|A-|B+|O-|AB+",
        "1-2|7-9|40-41",
        "10-100|10-200|20-100",
        "2019-20|2020-21",
        "3 rooms|2+ cars|1 boat",
        "12 months|24 months|car|boat|home",
    ],
)
def test_codes_have_no_order(text):
    assert found(text.split("|")) == []


@pytest.mark.parametrize(
    ("level", "ends"), [("62+", (62, inf)), ("55 to 64", (55, 64)), ("under 18 months", (-inf, 1.5)), ("3", (3, 3))]
)
def test_a_band_knows_its_ends(level, ends):
    assert band_of(level)[:2] == ends
