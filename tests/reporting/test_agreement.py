"""The page, the workbook and the CSV files show the same figures."""

import re
from math import exp

import numpy as np
import pandas as pd
import pytest

FIGURES = [
    ("points", "Points", {"Points": "points", "Rows": "rows", "WoE": "woe", "Bad rate": "bad_rate"}),
    (
        "coefficients",
        "Coefficients",
        {"Estimate": "estimate", "Std. error": "std_error", "95% low": "ci_low", "z": "z", "VIF": "vif"},
    ),
    ("coefficients", "Coefficients", {"Wald p": "p_value", "Noise p": "noise_p_value"}),
    ("coefficients", "Cross-check", {"statsmodels estimate": "statsmodels_estimate"}),
    ("selection", "Selection", {"IV": "iv", "Column": "characteristic", "Reason": "reason"}),
    ("performance", "Discrimination", {"AUC": "auc", "Gini": "gini", "KS": "ks", "Bads": "bads"}),
    ("performance", "Discrimination", {"AUC low": "auc_low", "AUC high": "auc_high", "Gini low": "gini_low"}),
    ("performance", "Summary", {"Mean PD": "mean_pd", "Gini": "gini", "KS": "ks"}),
    ("findings", "Findings", {"Finding": "message", "Figure": "figure", "Threshold": "threshold"}),
    ("waterfall", "Data", {"Step": "step", "Rows": "rows", "Bads": "bads"}),
    ("outcomes", "Data", {"Rows read": "rows"}),
    ("columns", "Columns", {"Column": "column", "Blank": "blank_share"}),
    ("reasons", "Reason codes", {"Par points": "par_points", "Wording": "wording"}),
    ("calibration", "Calibration", {"Brier score": "brier", "Slope": "slope", "Intercept": "intercept"}),
    ("calibration", "Calibration", {"Hosmer-Lemeshow p": "hosmer_lemeshow_p", "Spiegelhalter z": "spiegelhalter_z"}),
    (
        "grades",
        "Grade tests",
        {"Grade": "grade", "PD": "tested_pd", "Bad rate": "bad_rate", "Jeffreys p": "jeffreys_p"},
    ),
    ("concentration", "Concentration", {"CV": "variation", "Herfindahl index": "herfindahl"}),
    ("cutoff_choices", "Cut-offs", {"Cut-off": "cutoff", "Approval rate": "approval_rate", "F1": "f1"}),
    ("settings", "Lineage", {"Setting": "setting", "Value": "value"}),
    ("convergence", "Convergence", {"Log-likelihood": "log_likelihood"}),
]
OPTIONAL_FIGURES = [
    ("periods", "Gini by period", {"Period": "period", "Gini": "gini", "In development": "development_share"}),
    ("periods", "PSI by period", {"Period": "period", "PSI": "psi", "Mean score": "mean_score"}),
    ("segments", "Segments", {"Gini": "gini", "95% low": "gini_low", "Jeffreys p": "jeffreys_p"}),
    ("cutoff_choices", "Cut-offs", {"Cut-off": "cutoff", "Profit per applicant": "profit"}),
]


def shows(text, value):
    if isinstance(value, str):
        return text == value
    if np.isnan(value):
        return text == "–"
    if text.startswith("<"):
        return value < float(text[1:])
    digits = text.replace(",", "").replace("−", "-").rstrip("%")
    value *= 100 if text.endswith("%") else 1
    return abs(float(digits) - value) <= 0.5000001 * 10 ** -len(digits.partition(".")[2])


def agree(on_page, in_workbook, written, columns, printed=slice(None)):
    for heading, key in columns.items():
        stored = in_workbook[heading].astype(written[key].dtype)
        pd.testing.assert_series_equal(stored, written[key], check_names=False, check_index=False, rtol=1e-14, atol=0)
        assert all(shows(*pair) for pair in zip(on_page[heading], written[key][printed], strict=True)), heading


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "table", "sheet", "columns"),
    [*(("german", *case) for case in FIGURES), *(("full", *case) for case in FIGURES + OPTIONAL_FIGURES)],
)
def test_page_workbook_and_csv_agree(request, name, table, sheet, columns):
    built = request.getfixturevalue(name)
    agree(built.page.table(*columns), built.sheet(sheet, *columns), built.csv(table), columns)


@pytest.mark.slow
def test_stability_agrees_with_out_of_time_first(full):
    columns = {"PSI": "psi", "Critical value": "critical", "Points shift": "points_shift", "Verdict": "verdict"}
    written = full.csv("stability").sort_values("sample", kind="stable")
    agree(full.page.table(*columns), full.sheet("Stability"), written, columns)


@pytest.mark.slow
def test_the_page_prints_part_of_the_gains_and_cutoffs_and_the_workbook_all(full):
    gains, columns = full.csv("gains"), {"Lift": "lift", "Bads so far": "share_of_bads"}
    agree(full.page.table(*columns), full.sheet("Gains"), gains, columns, gains["sample"] == "out_of_time")
    every, columns = full.csv("cutoffs"), {"Cut-off": "cutoff", "Bads refused": "bads_refused", "Recall": "recall"}
    on_page = full.page.table(*columns)
    printed = (every["sample"] == "out_of_time") & every["cutoff"].isin(on_page["Cut-off"].astype(int))
    assert 5 < len(on_page) <= 21
    agree(on_page, full.sheet("Every cut-off"), every, columns, printed)


@pytest.mark.slow
@pytest.mark.parametrize(("sample", "heading"), [("test", "Test"), ("out_of_time", "Out of time")])
def test_samples_side_by_side_agree(full, sample, heading):
    bands, columns = full.csv("score_bands"), {f"{heading} share": "share", f"{heading} bad rate": "bad_rate"}
    agree(full.page.table(*columns), full.sheet("Score distribution"), bands[bands["sample"] == sample], columns)
    first, columns = full.result.card.characteristics[0].name, {f"{heading} bad rate": "bad_rate"}
    bins = full.csv("bins_by_sample")
    bins = bins[(bins["sample"] == sample) & (bins["characteristic"] == first)]
    agree(full.page.table("WoE", *columns), full.sheet("Characteristics", *columns), bins, columns)


@pytest.mark.slow
def test_the_bins_of_a_characteristic_that_moved_agree(build, loans):
    loans["part"] = np.where(loans.index >= 2000, "out_of_time", "development")
    loans.loc[2000:, "income"] += 1
    built, columns = build(loans, samples={"column": "part"}), {"Bin": "bin", "Out of time share": "share"}
    bins = built.csv("bins_by_sample").query("characteristic == 'income' and sample == 'out_of_time'")
    agree(built.page.table(*columns), built.sheet("Bins that moved"), bins, columns)


@pytest.mark.slow
def test_the_grades_ranges_agree(full):
    columns = {"Grade": "grade", "From score": "score_from", "To score": "score_to", "Highest PD": "pd_to"}
    agree(full.page.table(*columns), full.sheet("Grades"), full.csv("grades").query("sample == 'test'"), columns)


@pytest.mark.slow
def test_the_choices_and_the_confusion_matrix_are_rows_of_the_cutoffs(full):
    every, choices = full.csv("cutoffs"), full.csv("cutoff_choices").query("rule != 'approve_all'")
    same = choices[["sample", "cutoff"]].merge(every)
    pd.testing.assert_frame_equal(same, choices.drop(columns="rule"), check_dtype=False)
    development = every[every["sample"] == "development"]
    assert choices.query("rule == 'most_profitable'")["profit"].iloc[0] == pytest.approx(development["profit"].max())
    matrix, chosen = full.page.table("Approved", "Refused"), every[every["cutoff"] == 580]
    cells = chosen[["goods_approved", "goods_refused", "bads_approved", "bads_refused"]].to_numpy().ravel()
    assert all(shows(*pair) for pair in zip(matrix[["Approved", "Refused"]].to_numpy().ravel(), cells, strict=True))


@pytest.mark.slow
def test_the_printed_formula_gives_the_points(full):
    factor, offset, intercept, size = map(
        float, re.search(r"points = (\S+) × .*\((\S+) \+ \S+ × (\S+)\) / (\d+)", full.page.text).groups()
    )
    for characteristic in full.result.card.characteristics:
        for row in characteristic.rows:
            exact = factor * characteristic.coefficient * row.woe + (offset + factor * intercept) / size
            assert round(exact) == row.points


@pytest.mark.slow
def test_every_output_carries_the_hash(german):
    card_hash = german.result.card.hash
    assert card_hash in german.page.text
    assert set(german.csv("points")["card_hash"]) == {card_hash}
    assert all(card_hash in sheet["A2"].value for sheet in german.workbook if sheet.sheet_state == "visible")


@pytest.mark.slow
def test_a_cut_is_printed_in_full(build, loans):
    built = build(loans, characteristics={"income": {"cuts": [0.123456789012]}})
    assert "under 0.123456789012" in built.page.table("Points")["Bin"].tolist()
    assert 0.123456789012 in built.sheet("Points")["To (excluded)"].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("scaling", [{}, {"method": "stretch"}, {"range": [-100, 100], "base_score": 0}])
def test_the_printed_formula_gives_the_cards_pd(build, loans, scaling):
    built = build(loans, scaling=scaling)
    sign, offset, factor = re.search(r"exp\(\(score (.) ([\d.]+)\) / ([\d.]+)\)", built.page.text).groups()
    for row in built.result.card.score(loans.head()).itertuples():
        shifted = row.score + float(offset) * (1 if sign == "+" else -1)
        assert 1 / (1 + exp(shifted / float(factor))) == pytest.approx(row.pd, rel=1e-6)


@pytest.mark.slow
def test_the_page_counts_the_rows_that_the_cap_touches(build, loans):
    built = build(loans, scaling={"range": [500, 620]}, samples={"test": 0})
    totals = built.result.card.score(loans, points=True).filter(like="points_").sum(axis=1)
    raised, lowered = (totals < 500).sum(), (totals > 620).sum()
    assert raised and lowered
    assert (
        f"{raised + lowered:,} rows of the development sample ({raised} raised, {lowered} lowered)" in built.page.text
    )


@pytest.mark.slow
def test_only_the_page_says_that_it_abridges(full):
    assert "The page shows one sample" in (full.folder / "report.html").read_text(encoding="utf-8")
    note = [cell.value for cell in full.workbook["Every cut-off"]["A"] if cell.value][-1]
    assert note.startswith("Precision is")
    assert "page" not in note


@pytest.mark.slow
def test_sampled_down_goods_give_the_samples_bad_rates_on_one_basis(build, loans):
    built = build(loans, model={"population_bad_rate": 0.02})
    on_page, written = built.page.table("Development bad rate", "Test bad rate"), built.csv("bins_by_sample")
    development = written[written["sample"] == "development"].bad_rate
    assert all(map(shows, on_page["Development bad rate"], development))
