import numpy as np
import pandas as pd
import pytest

from scorecard.card.bins import Bins
from scorecard.card.storage import from_json, to_json
from scorecard.values.columns import NumberColumn
from tests.card.typed_in import FLAGS, SCORES, applicants, typed_in_card


def test_labels_say_which_ends_are_included():
    age, debt, _ = (c.bins.slots for c in typed_in_card().characteristics)
    assert [slot.label for slot in age[:4]] == ["under 18", "18 to 25", "over 25 to under 26", "26 to 35"]
    assert [(slot.label, slot.closed) for slot in debt[1:4]] == [
        ("0", "both"),
        ("over 0 to 0.3", "right"),
        ("over 0.3", "neither"),
    ]


def test_rows_without_points_do_not_widen_the_range():
    assert typed_in_card().total_range == (500 + 10 - 20 - 5, 500 + 40 + 30 + 25)


def test_an_applicant_whom_the_table_does_not_cover_gets_a_flag_and_nothing_else():
    scored = from_json(to_json(typed_in_card())).score(applicants(), points=True)
    pd.testing.assert_series_equal(scored["score"], pd.Series(SCORES, dtype="Int64", name="score"))
    assert scored["flags"].tolist() == FLAGS
    without = scored[scored["score"].isna()]
    assert without["pd"].isna().all()
    assert set(without[["grade", "reason_1", "reason_2"]].to_numpy().ravel()) == {""}
    total = scored.filter(like="points").sum(axis=1, skipna=False)
    pd.testing.assert_series_equal(total, scored["score"], check_names=False, check_dtype=False)


def test_one_applicant_is_scored_as_in_a_batch():
    card = typed_in_card()
    batch = card.score(applicants()).astype(object)
    batch = batch.where(batch.notna(), None).drop(columns="row").to_dict("records")
    for applicant, expected in zip(applicants().to_dict("records"), batch, strict=True):
        one = card.score_one(applicant)
        assert {key: one[key] for key in expected} == expected


@pytest.mark.parametrize("seed", range(20))
def test_a_value_takes_the_one_range_whose_printed_ends_hold_it(seed):
    rng = np.random.default_rng(seed)
    cuts, joins_lower = zip(
        *sorted({(int(n) / 10, bool(rng.integers(2))) for n in rng.integers(-4, 5, 6)}), strict=True
    )
    bins = Bins("number", cuts, joins_lower=joins_lower)
    ranges = [
        pd.Interval(-9.0 if s.lower is None else s.lower, 9.0 if s.upper is None else s.upper, s.closed)
        for s in bins.slots[: bins.ordinary]
    ]
    values = np.concatenate([cuts, np.nextafter(cuts, 9), np.nextafter(cuts, -9)])
    for value, row in zip(values.tolist(), bins.assign(NumberColumn(values)), strict=True):
        assert [n for n, one in enumerate(ranges) if value in one] == [row] == [bins.assign_one(value)]
