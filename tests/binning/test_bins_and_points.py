import json

import numpy as np
import pandas as pd
import pytest

import scorecard
from examples.make_loan_book import loan_book
from scorecard.binning.automatic import CountedBins, optimal_bins
from scorecard.binning.candidates import candidate_cuts
from scorecard.card.bins import Bins
from scorecard.config.modelling import BinningConfig
from scorecard.counts.table import Counts
from scorecard.values.columns import NumberColumn
from tests.books import book, fit, outcomes, rows_of, topics


def points_for(result, name, values):
    applicants = book(len(values)).assign(**{name: values})
    return result.card.score(applicants, points=True)[f"points_{name}"].tolist()


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_value_on_a_cut_joins_the_upper_bin(dtype):
    frame = book()
    typed = frame.astype({"ratio": dtype})
    result = fit(typed)
    ranges = rows_of(result, "ratio").query("kind == 'range'").fillna({"lower": -np.inf, "upper": np.inf})
    assert len(ranges) > 3
    for row in ranges.itertuples():
        inside = (frame.ratio >= row.lower) & (frame.ratio < row.upper)
        assert (inside.sum(), frame.bad[inside].sum()) == (row.rows, row.bads)
        assert set(result.card.score(typed[inside], points=True).points_ratio) == {row.points}


def test_woe_and_iv_follow_from_the_printed_counts():
    result = fit(book())
    table = rows_of(result, "ratio").query("rows > 0")
    goods = table["count"] - table.bads
    good_share, bad_share = goods / goods.sum(), table.bads / table.bads.sum()
    assert table.woe.tolist() == pytest.approx(np.log(good_share / bad_share).tolist(), abs=1e-12)
    iv = result.selection.set_index("characteristic").iv["ratio"]
    assert iv == pytest.approx(((good_share - bad_share) * table.woe).sum())


def test_bins_obey_the_size_rules():
    table = rows_of(fit(book(), binning={"max_bins": 4, "min_share": 0.15, "min_bads": 40}), "ratio")
    ranges = table[table.kind == "range"]
    assert 2 <= len(ranges) <= 4
    assert ranges.rows.min() >= 450
    assert ranges.bads.min() >= 40


def test_blanks_and_a_special_zero_and_other_numbers_are_three_things():
    frame = book()
    frame.loc[:199, "income"], frame.loc[200:399, "income"] = np.nan, 0
    frame.loc[:99, "bad"] = 1
    result = fit(frame, {"special": ["0"]})
    table = rows_of(result, "income").set_index("kind")
    assert (table.rows["missing"], table.rows["special"], table.rows["range"].sum()) == (200, 200, 2600)
    assert json.loads(table["values"]["special"]) == [0]
    special, missing = table.points["special"], table.points["missing"]
    assert special != missing
    assert points_for(result, "income", [0, 0.0, "0", "-0.0", None]) == [special] * 4 + [missing]


def test_only_blanks_and_a_special_code_leave_one_empty_range():
    frame = book()
    frame["code"] = np.where(outcomes(frame.bad * 1.5 - 1, seed=5), -9, np.nan)
    result = fit(frame, {"special": [-9]})
    table = rows_of(result, "code")
    assert table.kind.tolist() == ["range", "special", "missing"]
    assert table.rows[0] == 0
    assert table.points[0] == table.points[1] < table.points[2]
    assert result.card.score(frame.head(1).assign(code=5))["flags"].item() == "code"


def test_zeros_stand_alone_and_outliers_join_the_end_bins():
    frame = book(6000)
    frame["arrears"] = np.where(outcomes(frame.bad * 1.5 - 3.5, seed=5), np.arange(6000) + 1.5, 0)
    frame.loc[:2, "arrears"] = [1e300, np.inf, -np.inf]
    result = fit(frame)
    ranges = rows_of(result, "arrears").query("kind == 'range'")
    assert ranges.rows.iloc[0] == (frame.arrears <= 0).sum()
    first, last = ranges.points.iloc[[0, -1]]
    assert points_for(result, "arrears", [-np.inf, 1e300, np.inf]) == [first, last, last]


def test_a_bin_with_no_bads_has_half_added_to_both_and_is_listed():
    frame = book()
    frame.loc[frame.index[frame.bad == 0][:40], "income"] = np.nan
    result = fit(frame)
    expected = np.log((40.5 / (1 - frame.bad).sum()) / (0.5 / frame.bad.sum()))
    assert rows_of(result, "income").lowered_from.iloc[-1] == pytest.approx(expected)
    assert "one_outcome" in topics(result)


def test_manual_cuts_are_obeyed_and_their_breaches_listed():
    result = fit(book(), characteristics={"ratio": {"cuts": [0.01, 0.3349, 0.7, 5], "shape": "decreasing"}})
    table = rows_of(result, "ratio")
    assert table.upper.dropna().tolist() == [0.01, 0.3349, 0.7, 5]
    assert table.rows[4] == 0
    assert table.points[4] == table.points.min()
    listed = " ".join(f.message for f in result.findings if f.topic == "manual_breach")
    assert all(part in listed for part in ("'under 0.01'", "'5 and over' has 0 rows", "decreasing"))


def test_manual_groups_are_obeyed_in_any_letter_case():
    table = rows_of(fit(book(), characteristics={"home": {"groups": [["OWN"], ["Rent", "free"]]}}), "home")
    assert [json.loads(values) for values in table["values"][:2]] == [["own"], ["rent", "free"]]
    assert table.kind.tolist() == ["category", "category", "other", "missing"]


@pytest.mark.parametrize(
    ("characteristics", "cause"),
    [
        ({"ratio": {"cuts": [0.5, 0.2]}}, r"ratio\.cuts must rise"),
        ({"ratio": {"cuts": [0.5, 0.5]}}, r"ratio\.cuts must rise"),
        ({"home": {"groups": [["own", "rent"], ["RENT"]]}}, "'rent' is in two groups"),
    ],
)
def test_contradictory_manual_bins_are_an_error(characteristics, cause):
    with pytest.raises(scorecard.ScorecardError, match=cause):
        fit(book(), characteristics=characteristics)


def test_rare_levels_are_pooled_in_other_and_never_printed():
    frame = book()
    frame.loc[:19, "home"], frame.loc[20:39, "home"] = "boat", "Other"
    table = rows_of(fit(frame), "home").set_index("bin")
    assert table.rows["(other)"] == 40
    assert "boat" not in table.to_csv()


@pytest.mark.parametrize("unknown", ["worst", "neutral"])
def test_rows_without_evidence_get_the_worst_woe_or_none(unknown):
    frame = book()
    frame.loc[frame.index[frame.bad == 0][:9], "ratio"] = np.nan
    woe = rows_of(fit(frame, binning={"unknown": unknown}), "ratio").woe
    assert woe.iloc[-1] == (woe.iloc[:-1].min() if unknown == "worst" else 0)


def test_a_shape_set_for_a_column_is_obeyed():
    frame = loan_book(8000).assign(bad=lambda book: book.outcome == "default")[["age", "bad"]]
    result = fit(frame, {"bad": True}, characteristics={"age": {"shape": "decreasing", "keep": True}})
    assert result.trail.tables["age"].shape == "decreasing"


def test_auto_finds_the_u_in_the_example_book():
    config = {"data": {"target": "outcome", "bad": "default", "include": ["age", "utilisation"]}}
    tables = scorecard.fit(loan_book(), config).trail.tables
    assert (tables["age"].shape, tables["utilisation"].shape) == ("u", "increasing")


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "slope"), [(1000, 0.1), (1000, 0.5), (10_000, 0.1), (10_000, 0.5)])
def test_auto_seldom_invents_a_u(rows, slope):
    def invents(seed):
        values = np.random.default_rng(seed).normal(size=rows)
        bins = Bins("number", candidate_cuts(values, None))
        counts = Counts.tally(bins.assign(NumberColumn(values)), len(bins), outcomes(slope * values - 1.5, seed) == 1)
        steps = np.diff(optimal_bins(CountedBins(bins, counts), BinningConfig()).counts.bad_rate[:-1])
        return (steps > 0).any() and (steps < 0).any()

    assert np.mean([invents(seed) for seed in range(200)]) <= 0.05


def aggregated():
    cells = pd.MultiIndex.from_product([[1, 2, 3], ["own", "rent"], [0, 1]], names=["band", "home", "bad"])
    weights = [9000, 300, 7000, 500, 6000, 450, 5000, 700, 3000, 500, 2000, 800]
    return cells.to_frame(index=False).assign(n=weights)


def test_twelve_aggregated_rows_give_the_card_of_the_expanded_rows():
    frame = aggregated()
    weighted = fit(frame, {"weight": "n", "weight_kind": "frequency"})
    expanded = fit(frame.loc[frame.index.repeat(frame.n)].drop(columns="n"))
    shown = ["characteristic", "bin", "rows", "count", "bads", "woe", "points"]
    pd.testing.assert_frame_equal(weighted.points[shown], expanded.points[shown])
    assert weighted.coefficients.std_error.tolist() == pytest.approx(expanded.coefficients.std_error.tolist())
    assert weighted.model.statistics.bic == pytest.approx(expanded.model.statistics.bic)
    assert weighted.performance.auc.item() == pytest.approx(expanded.performance.auc.item())


@pytest.mark.slow
@pytest.mark.parametrize("unit", [0.001, 7, 1e6])
def test_the_unit_of_sampling_weights_changes_no_bin_point_or_p_value(unit):
    frame = book().assign(w=np.random.default_rng(3).lognormal(size=3000))
    plain, scaled = fit(frame, {"weight": "w"}), fit(frame.assign(w=frame.w * unit), {"weight": "w"})
    pd.testing.assert_frame_equal(plain.points[["bin", "rows", "points"]], scaled.points[["bin", "rows", "points"]])
    assert scaled.coefficients.p_value.tolist() == pytest.approx(plain.coefficients.p_value.tolist(), rel=1e-6, abs=0)
    assert scaled.model.statistics.lr_statistic == pytest.approx(plain.model.statistics.lr_statistic)


def test_shuffled_rows_with_an_id_give_the_same_card():
    frame = book().assign(id=lambda rows: "A" + rows.index.astype(str))
    shuffled = frame.sample(frac=1, random_state=1)[frame.columns[::-1]]
    cards = [fit(rows, {"id": "id"}, samples={"test": 0.3}).card for rows in (frame, shuffled)]
    assert cards[0] == cards[1]
