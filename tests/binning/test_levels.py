"""Levels that have an order, and special codes that are text."""

from itertools import chain

import numpy as np
import pandas as pd
import pytest
import yaml

import scorecard
from scorecard.api.init import write_first_config
from scorecard.config.data import FileOptions
from scorecard.errors import ConfigError, DataError, DriftError
from scorecard.reporting.bins_file import bins_text
from tests.books import book, fit, outcomes, rows_of, settings, status, topics

YEARS = ["< 1 year", "1 year", *(f"{n} years" for n in range(2, 10)), "10+ years"]
SCHOOL = ["none", "primary", "secondary", "college", "degree", "doctorate"]


def ranked(levels, rows=3000, slope=2.0, beside=None):
    rng = np.random.default_rng(1)
    rank = rng.integers(len(levels), size=rows)
    frame = pd.DataFrame({"x": np.array(levels, object)[rank], "bad": outcomes(-slope * rank / len(levels))})
    if beside:
        frame.loc[::10, "x"] = beside
    return frame


def bins_of(result, name="x"):
    return result.trail.candidates[name].table.bins


def levels_of(result):
    return list(chain(*bins_of(result).groups))


@pytest.mark.parametrize("method", ["woe", "bins"])
def test_bins_are_runs_of_neighbours_and_an_unknown_stands_apart(method):
    result = fit(ranked(YEARS, beside="unknown"), model={"method": method})
    rows = rows_of(result, "x")
    assert levels_of(result) == YEARS
    assert rows.bin.tolist()[-3:] == ["unknown", "(other)", "(missing)"]
    assert rows.points[:-3].is_monotonic_increasing
    assert len(rows) > 5


def test_a_level_that_stands_apart_is_its_own_reason():
    own = {"wording": "Too short a time in work", "label": "Employment"}
    (c,) = fit(ranked(YEARS, beside="unemployed"), characteristics={"x": own}).card.characteristics
    assert c.rows[c.bins.row_of_level["unemployed"]].wording == "Employment: unemployed"


def test_a_rare_level_joins_its_neighbours():
    frame = ranked(["0", "1", "2", "3", "4", "5", "6"])
    frame.loc[:3, "x"] = "7+"
    assert bins_of(fit(frame)).groups[-1][-2:] == ("6", "7+")


def test_an_order_comes_from_the_config_a_frame_or_parquet(tmp_path):
    frame = ranked(SCHOOL)
    typed = frame.astype({"x": pd.CategoricalDtype(SCHOOL, ordered=True)})
    typed.to_parquet(tmp_path / "x.parquet", row_group_size=1000)
    told = fit(frame, characteristics={"x": {"order": SCHOOL}})
    assert levels_of(told) == SCHOOL
    assert bins_of(told) == bins_of(fit(typed)) == bins_of(fit(None, {"path": tmp_path / "x.parquet"}))
    assert not bins_of(fit(frame.astype({"x": "category"}))).ordered


def test_ordered_levels_obey_a_shape():
    frame = ranked(YEARS).assign(ratio=book().ratio)
    frame.loc[frame.x == "10+ years", "bad"] = outcomes(np.ones((frame.x == "10+ years").sum()))
    assert fit(frame).trail.candidates["x"].table.shape == "u"
    shaped = fit(frame, characteristics={"x": {"shape": "decreasing"}})
    assert shaped.trail.candidates["x"].table.shape == "decreasing"
    assert "no_order" not in topics(shaped)


def test_a_shape_without_an_order_is_a_finding():
    result = fit(book(), characteristics={"home": {"shape": "increasing"}})
    assert "`order`" in next(finding.message for finding in result.findings if finding.topic == "no_order")


def test_a_level_that_the_order_leaves_out_is_a_finding():
    assert "outside_order" in topics(fit(ranked(SCHOOL), characteristics={"x": {"order": SCHOOL[1:]}}))


def test_groups_win_over_an_order():
    groups = (("9 years", "< 1 year"), tuple(YEARS[1:-2]), ("10+ years",))
    bins = bins_of(fit(ranked(YEARS), characteristics={"x": {"groups": groups}}))
    assert (bins.groups, bins.ordered) == (groups, False)


def test_letters_are_grades_only_where_the_name_or_the_bad_rates_bear_it_out():
    grid = [letter + digit for letter in "ABCD" for digit in "123"]
    assert levels_of(fit(ranked(grid))) == grid
    assert not bins_of(fit(ranked(np.random.default_rng(0).permutation(grid)))).ordered
    assert not bins_of(fit(ranked(list("ABCDE")))).ordered
    assert bins_of(fit(ranked(list("ABCDE")).rename(columns={"x": "grade"})), "grade").ordered


def test_the_noise_screen_sees_a_faint_trend():
    levels = [f"{n} months" for n in range(1, 61)]
    frame = ranked(levels, slope=0.5)
    assert status(fit(frame))["x"] == "selected"


@pytest.mark.parametrize("levels", [YEARS, SCHOOL])
def test_the_bins_file_gives_the_same_card_without_the_type(levels, tmp_path):
    frame, model = ranked(levels, beside="n/a"), {"method": "bins"}
    typed = frame.astype({"x": pd.CategoricalDtype([*levels, "n/a"], ordered=True)}) if levels is SCHOOL else frame
    first = fit(typed, model=model)
    (tmp_path / "bins.yaml").write_text(bins_text(list(first.trail.candidates.values()), None))
    again = fit(frame, model=model, bins=tmp_path / "bins.yaml")
    assert again.card.characteristics == first.card.characteristics


@pytest.fixture(scope="module")
def coded():
    frame = book().astype({"income": object})
    frame.loc[::8, "income"], frame.loc[1::20, "income"], frame.loc[2::20, "income"] = "NOHIT", " thin", -9
    frame.loc[3::20, "income"], frame.loc[4::10, "home"] = None, "nohit"
    return frame, fit(frame, {"special": [-9, "NOHIT", "THIN"]})


def test_each_text_code_has_its_row(coded):
    frame, result = coded
    rows = rows_of(result, "income").set_index("bin")
    for label, held in (("(special NOHIT)", "NOHIT"), ("(special THIN)", " thin"), ("(special -9)", -9)):
        assert rows["count"][label] == (frame.income == held).sum()
    assert rows["count"]["(missing)"] == frame.income.isna().sum()
    assert rows_of(result, "home").set_index("bin").kind["nohit"] == "special"
    scored = result.card.score(frame, points=True)
    assert set(scored.points_income[frame.income == "NOHIT"]) == {rows.points["(special NOHIT)"]}
    assert [result.card.score_one(row)["score"] for row in frame[:50].to_dict("records")] == scored.score[:50].tolist()


def test_a_text_code_can_be_joined(coded):
    own = {"special": ["NOHIT", "THIN"], "join": {"thin": "NOHIT"}}
    rows = rows_of(fit(coded[0], characteristics={"income": own}), "income").set_index("bin")
    assert rows.points["(special THIN)"] == rows.points["(special NOHIT)"]


def test_other_words_are_still_refused_and_a_flood_of_codes_is_a_broken_feed(coded):
    frame, result = coded
    with pytest.raises(DataError, match="'NOFILE' is not a number"):
        result.card.score(frame.assign(income="NOFILE"))
    with pytest.raises(DriftError, match="the code NOHIT"):
        result.card.score(frame.assign(income="NOHIT"))


def test_monitoring_names_a_code_that_has_grown(coded):
    frame, result = coded
    found = scorecard.monitor(result.card, frame.assign(income=frame.income.mask(frame.index < 900, "THIN"))).findings
    assert any("income is the code THIN" in finding.message for finding in found)


def test_a_text_code_lies_in_no_range_of_an_exclusion(coded):
    frame = coded[0]
    card = fit(frame, {"special": ["NOHIT", "THIN"], "exclude_rows": [{"column": "income", "to": 0}]}).card
    assert card.characteristics[0].counts.sum() == (frame.income != -9).sum()
    assert card.score(frame[:3])["flags"].tolist() == [
        card.score_one(row)["flags"] for row in frame[:3].to_dict("records")
    ]


def test_a_workbench_reads_a_column_again_for_new_codes(coded):
    frame = coded[0].assign(income=coded[0].income.replace(" thin", "NA"))
    with scorecard.Workbench(settings({"special": ["NOHIT"]}), frame) as bench:
        edited = settings({"special": ["NOHIT"]}, characteristics={"income": {"special": ["NA", "NOHIT"]}})
        assert bench.fit(edited).card.characteristics == scorecard.fit(frame, edited).card.characteristics


def test_init_proposes_words_among_numbers_as_codes(coded, tmp_path):
    coded[0].to_csv(tmp_path / "book.csv", index=False)
    write_first_config(tmp_path / "book.csv", "bad", tmp_path / "config.yaml", FileOptions())
    own = yaml.safe_load((tmp_path / "config.yaml").read_text())["characteristics"]
    assert own["income"]["special"] == [-9, "NOHIT", "thin"]


@pytest.mark.parametrize("own", [{"order": ["a", "A"]}, {"order": ["a"], "cuts": [1]}, {"special": [""]}])
def test_settings_that_make_no_sense_are_refused(own):
    with pytest.raises(ConfigError, match="home"):
        fit(book(), characteristics={"home": own})
