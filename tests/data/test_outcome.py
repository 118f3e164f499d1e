import numpy as np
import pandas as pd
import pytest

from scorecard.data.applicants import LEFT_OUT
from scorecard.data.description import LeftOut, OutcomeValue
from scorecard.errors import ConfigError, DataError


def frame(outcomes, **columns):
    columns = {"y": outcomes} | columns
    return pd.DataFrame({name: pd.Series(cells * 50, dtype=object) for name, cells in columns.items()})


@pytest.mark.parametrize("bad", [1, 1.0, "1", "01", "yes", True, "TRUE"])
@pytest.mark.parametrize("labels", [[1, 0], [1.0, 0.0], ["01", "00"], [True, False], ["Yes", "no"], ["Y", "N"]])
def test_bad_is_matched_as_the_analyst_means_it(load, bad, labels):
    assert load(frame(labels), bad=bad).applicants.outcomes.bad[:2].tolist() == [True, False]


def test_labels_match_in_any_case(load):
    assert load(frame(["Bad", "BAD ", "good"]), bad="bad").description.bads_read == 100


@pytest.mark.parametrize(
    ("labels", "settings", "message"),
    [
        (["good", "bad"], {"bad": "default"}, r"'default'.*'bad' \(50 rows\), 'good' \(50 rows\)"),
        ([1, 2], {"bad": "yes"}, "No row has the outcome 'yes'"),
        ([0, 1, 2], {}, r"'2' \(50 rows\).*data\.good"),
        ([1], {}, "Every outcome is bad"),
        ([0], {}, "both goods and bads"),
        ([None], {}, "only blanks"),
        (["paid", "late", "default"], {"bad": ["late", "defualt"], "good": "paid"}, "'defualt'"),
    ],
)
def test_an_unclear_outcome_is_an_error_with_the_counts(load, labels, settings, message):
    with pytest.raises(DataError, match=message):
        load(frame(labels), **settings)


def test_one_of_several_bad_labels_may_be_absent(load):
    assert load(frame(["paid", "late"]), bad=["late", "written off"]).description.bads_read == 50


def test_a_label_cannot_be_good_and_bad(load):
    with pytest.raises(ConfigError, match="both"):
        load(frame([0, 1]), good=[0, 1])


def test_blank_and_other_outcomes_are_left_out_and_counted(load):
    population = load(frame([0, 0, 1, 2, None, "NA"]), good=0)
    assert (population.applicants.outcomes.sample[:6] == LEFT_OUT).tolist() == [False] * 3 + [True] * 3
    assert [(step.rows, step.bads) for step in population.description.left_out] == [(100, 0), (50, 0)]
    assert population.description.outcome_values == (
        OutcomeValue("0", "good", 100),
        OutcomeValue("1", "bad", 50),
        OutcomeValue("2", "left out", 50),
    )


def test_too_few_bads_is_an_error_whatever_their_sampling_weight(load):
    few = pd.DataFrame({"y": [1] * 19 + [0] * 100, "w": 50})
    with pytest.raises(DataError, match="19 bads and 100 goods"):
        load(few, weight="w", samples={"test": 0})
    assert load(few, weight="w", weight_kind="frequency").description.bads_read == 950


@pytest.mark.parametrize("weight", [-1, None, np.inf, "heavy"])
def test_an_impossible_weight_is_an_error(load, weight):
    with pytest.raises(DataError, match=r"index 1, column 'w'.*weight of 0 or more"):
        load(frame([0, 1], w=[1, weight]), weight="w")


def test_a_frequency_must_be_whole(load):
    with pytest.raises(DataError, match=r"'2\.5' is not a count of rows"):
        load(frame([0, 1], w=[1, 2.5]), weight="w", weight_kind="frequency")


def test_rows_of_weight_zero_are_left_out_and_counted(load):
    population = load(frame([0, 1, 1, None], w=["4,75", 1, 0, "junk"]), weight="w")
    outcomes = population.applicants.outcomes
    assert (outcomes.weight[0], outcomes.sample[2], outcomes.rows) == (4.75, LEFT_OUT, None)
    assert population.description.left_out[1] == LeftOut("The weight is zero", 50, 50)


def test_a_lone_outcome_is_pointed_at(load, book, tmp_path):
    (tmp_path / "loans.csv").write_text(book.to_csv(index=False) + "1301,,,,,,77\n", encoding="utf-8")
    with pytest.raises(DataError, match=r"data\.good.*Only line 302 has '77'.*totals"):
        load(tmp_path / "loans.csv")
