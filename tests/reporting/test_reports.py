import warnings
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

import scorecard
from tests.books import book, fit


def cells(workbook):
    return [cell for sheet in workbook for row in sheet.iter_rows() for cell in row if cell.value is not None]


@pytest.mark.slow
def test_the_page_needs_no_script_and_no_network(german):
    assert not {"script", "link", "img", "iframe"} & set(german.page.tags)
    assert "http" not in german.page.source
    assert str(german.folder) not in german.page.source


@pytest.mark.slow
def test_ids_are_unique_and_every_link_finds_one(german):
    ids = [value for name, value in german.page.attributes if name == "id"]
    links = [value for name, value in german.page.attributes if name.endswith("href") or name == "clip-path"]
    assert len(ids) == len(set(ids))
    assert {link.removeprefix("url(").strip("#)") for link in links} <= set(ids)


@pytest.mark.slow
def test_findings_come_before_the_points_table(german):
    text = german.page.text
    assert all(text.index(f.message) < text.index("find the one bin") for f in german.result.findings)


@pytest.mark.slow
def test_rows_without_evidence_are_marked(german):
    marked = german.page.table("Points")["Note"] == "no evidence"
    assert marked.any()
    assert marked.tolist() == (german.csv("points")["rows"] < 10).tolist()


@pytest.mark.slow
def test_the_workbook_opens_on_the_points_table_ready_to_print(german):
    sheet = german.workbook.active
    assert sheet.title == german.workbook.sheetnames[0] == "Points"
    assert (sheet.freeze_panes, sheet.print_title_rows) == ("A5", "$4:$4")
    assert sheet.sheet_properties.pageSetUpPr.fitToPage and sheet.page_setup.fitToHeight == 0
    formats = {header.value: cell.number_format for header, cell in zip(sheet[4], sheet[5], strict=True)}
    assert (formats["Points"], formats["Bad rate"]) == ("0", "0.0%")


@pytest.mark.slow
def test_both_reports_have_every_chart(german):
    with ZipFile(german.folder / "scorecard.xlsx") as archive:
        native = [name for name in archive.namelist() if name.startswith("xl/charts/")]
    assert len(native) == german.page.tags.count("svg") == len(german.result.card.characteristics) + 9


@pytest.mark.slow
def test_an_override_is_printed_with_its_reason(build, loans):
    built = build(loans, characteristics={"income": {"cuts": [0], "reason": "Policy limit."}})
    automatic = built.result.trail.candidates["income"].automatic.bins.ordinary
    sentence = f"Override. 2 bins set by hand (automatic: {automatic}). Reason: Policy limit."
    assert sentence in built.page.text
    assert sentence in [cell.value for cell in cells(built.workbook)]


@pytest.mark.slow
def test_a_special_code_or_a_type_is_no_override(full):
    assert "Override" not in full.page.text


@pytest.mark.slow
def test_the_analysts_words_are_printed_or_their_absence_is(full, german):
    for words in ("Purpose. Car <b>loans</b>.", "Target definition. 90 days late.", "Analyst’s note. =One."):
        assert words in full.page.text
        assert words in [cell.value for cell in cells(full.workbook)]
    assert "has stated no" not in full.page.text
    assert "The analyst has stated no purpose or target definition" in german.page.text


def test_the_lineage_gives_changed_settings_and_no_folder(loans, tmp_path):
    loans.to_csv(tmp_path / "loans.csv", index=False)
    data = {"path": tmp_path / "loans.csv", "target": "bad", "bad": 1}
    result = scorecard.fit(loans, {"data": data, "binning": {"max_bins": 4, "penalty": 0.25}, "output": tmp_path})
    settings = dict(result.table("settings").to_numpy().tolist())
    assert settings.pop("data.path", "loans.csv") == "loans.csv"
    assert settings == {"data.target": "bad", "data.bad": "[1]", "binning.max_bins": "4"}


@pytest.mark.slow
@pytest.mark.parametrize(("score", "approved"), [(0, "100.0%"), (2000, "0.0%")])
def test_a_cutoff_outside_the_range_approves_all_or_none(build, loans, score, approved):
    built = build(loans, cutoff={"score": score, "gain": 1, "loss": 1e6})
    assert f"The chosen cut-off is {score}. In the test sample it approves {approved}" in built.page.text
    assert "it pays at no score" in built.page.text


@pytest.mark.slow
def test_a_card_with_no_other_sample_says_what_was_not_tested(build, loans):
    built = build(loans, samples={"test": 0})
    assert "Stability over time was not tested. There is no sample" in built.page.text
    assert "these figures flatter the card" in built.page.text
    assert built.csv("stability").empty


@pytest.mark.slow
def test_a_sample_without_bads_has_no_gini_and_no_curve(build, loans):
    loans["part"] = np.where((loans.index >= 2500) & (loans["bad"] == 0), "out_of_time", "development")
    built = build(loans, samples={"column": "part"})
    assert built.page.table("Gini")["Gini"].tolist()[1] == "–"
    assert "The out-of-time sample has no bads" in built.page.text
    assert "Stability over time was not tested" not in built.page.text
    assert not any("Out of time, AUC" in text or "nan" in text for text in built.page.chart_text)


@pytest.mark.slow
def test_a_long_trail_is_short_on_the_page_and_whole_in_the_workbook(build, loans):
    noise = pd.DataFrame(np.random.default_rng(1).integers(5, size=(3000, 60))).add_prefix("noise_")
    empty = pd.DataFrame(np.nan, loans.index, range(60)).add_prefix("empty_")
    built = build(pd.concat([loans, noise, empty], axis=1))
    assert len(built.page.table("Reason")) < 25
    assert all(name in built.page.text for name in [*noise, *empty])
    assert len(built.sheet("Selection")) == 122
    assert built.page.table("Left")["Left"].iloc[-1] == str(len(built.result.card.characteristics))


@pytest.mark.slow
def test_users_text_stays_text(build, loans):
    levels = [
        "<script>",
        "=1+1",
        "$x$",
        "a*",
        "中文",
        "#DIV/0!",
        "_x0041_",
        'a id="b"',
        "bell\x07",
        "a; b",
        "長" * 40_000,
    ]
    header, name = "=<b>$\\frac$ & {{ 名 }}", "</title><script>\x01"
    loans[header] = np.resize(levels, len(loans))
    own = {"groups": [[level] for level in levels], "keep": True, "reason": "<i>@x</i>"}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        built = build(loans[[header, "income", "bad"]], name=name, characteristics={header: own})
    shown = [*levels[:8], "bell␇", '"a; b"']

    assert not {"script", "b", "i"} & set(built.page.tags)
    assert built.page.table("Points").query("group == @header")["Bin"].tolist()[:11] == [*shown, levels[-1]]
    assert {"=1+1", "$x$", "a*", "中文"} <= set(built.page.chart_text)

    sheet = built.sheet("Points")
    stored = sheet.loc[sheet["Characteristic"] == header, "Bin"].map(unescape).tolist()
    assert stored[:10] == shown
    assert len(stored[10]) == 32_767 and "cut short" in stored[10]
    formulas = [cell for cell in cells(built.workbook) if cell.data_type not in ("s", "n")]
    assert {cell.parent.title for cell in formulas} == {"Calculator", "Check", "Lists", "Steps"}
    theirs = {header, name, *levels} - {"#DIV/0!"}  # Every calculator spells out the error values.
    assert not [text for text in theirs for cell in formulas if text in cell.value]

    points = built.csv("points")
    assert points.loc[points["characteristic"] == f"'{header}", "bin"].tolist()[:3] == ["<script>", "'=1+1", "$x$"]


@pytest.mark.slow
def test_a_shortened_list_of_columns_keeps_all_that_the_card_reads(build, loans):
    noise = pd.DataFrame(np.random.default_rng(1).integers(3, size=(len(loans), 61))).add_prefix("x")
    built = build(
        loans.join(noise),
        derive={"doubled": "income * 2"},
        selection={"fixed": ["doubled", "home"]},
        segments={"low": {"where": "x0 < 1"}, "high": {}},
    )
    assert {"income", "home", "x0"} <= set(built.page.table("Column", "Role")["Column"])
    assert "none of which is on the card" in built.page.text


@pytest.mark.slow
def test_the_points_repeat_their_header_on_each_printed_page_below_the_formulas(tmp_path):
    fixed = {"fixed": ["income", "ratio", "twice", "half"]}
    derive = {"twice": "income * ratio", "half": "income / (1 + abs(ratio))"}
    fit(book(6000), derive=derive, selection=fixed, binning={"penalty": 0}).save(tmp_path)
    sheet = load_workbook(tmp_path / "scorecard.xlsx")["Points"]
    row = int(sheet.print_title_rows.rpartition("$")[2])
    assert row > 4 and [cell.value for cell in sheet[row][:3]] == ["Characteristic", "Bin", "Points"]
