"""The Calculator sheet, recalculated by LibreOffice, scores as Python does."""

import re

import numpy as np
import pandas as pd
import pytest

from scorecard.data.typed.reading import read_column
from scorecard.errors import DataError
from scorecard.io.table import Table
from scorecard.reporting.excel.calculator import NO_SCORE, NOT_A_NUMBER
from scorecard.reporting.sections.common import printed_points
from tests.books import book, outcomes
from tests.libreoffice import recalculated, saved, with_only

pytestmark = pytest.mark.slow
SHEETS = ("Calculator", "Steps", "Lists")
LONG = "long " * 60
CUTS = [-5, 0, 0.837, 1.2, 30, 1200]
LEVELS = ["Own", "a*", "ab", "a?", "~a", 'say "no"', "=1+1", LONG + "a", LONG + "b", "中文", "1", "01", "0", "2.5"]
LEVELS += ["True", "a b", "a  b", "ΟΔΟΣ", "İzmir", "NA", "é😀", "-3", "1e-05"]
TYPED_LEVELS = [*LEVELS, None, "", "  ", " oWN\t", "\u3000中文\u00a0", "a\u00a0b", "*", "ac", "a", "~~a", LONG + "c"]
TYPED_LEVELS += [
    1,
    1.0,
    "1.0",
    "1.",
    "01.00",
    "001",
    0,
    2.5,
    "2.50",
    "-3.0",
    1e-05,
    7,
    True,
    False,
    "TRUE",
    "FALSE",
    "οδοσ",
]
TYPED_LEVELS += ["İZMIR", "izmir", "Unknown ", 999, "999.0", "(missing)", "É😀 ", "e😀"]
TYPED_NUMBERS = [*CUTS, *(cut - 1e-9 for cut in CUTS), None, "", " ", -1, "-1.0", 9999, 999, "9.99e2", 1e300, -1e300]
TYPED_NUMBERS += ["UNKNOWN", "n/a", " NULL ", "?", "-", "#N/A", "30", " 30\u00a0", "+30", "−5", "0.837", "83.7%", ".9"]
TYPED_NUMBERS += ["83,6 %", "1,200", "1.200", "1,5", "1 200", "1,199.99", "1.199,99", "$1,200", "30 €", "3E1", "12e-1"]
TYPED_NUMBERS += ["３０", "007", "5.", "0,837", "1'200", "inf", "-Infinity", " NoHit", "N.A."]
NO_NUMBERS = ["abc", "1/2", "12:30", "1,2,3", "1 2", "1e", "e5", "--1", "1.2.3", "%", "*", "2020-01-01", True, "1e1.5"]


def applicants(seed, rows=6000):
    """Three number columns and three of levels, so that one workbook tries several values."""
    random, risk, frame = np.random.default_rng(seed), -1.0, {}
    for number in range(3):
        for name, values in ((f"n{number}", [-9, *CUTS, -1, 9999, np.nan]), (f"c{number}", LEVELS)):
            drawn = random.integers(len(values), size=rows)
            frame[name] = np.array(values)[drawn]
            risk += random.normal(scale=0.5, size=len(values))[drawn]
    return pd.DataFrame(frame).assign(bad=outcomes(risk))


@pytest.fixture(scope="module")
def awkward(build):
    own = {f"n{n}": {"cuts": CUTS, "special": [-1, 9999, "NOHIT", "n.a."], "keep": True} for n in range(3)}
    own |= {f"c{n}": {"groups": [[level] for level in LEVELS], "keep": True} for n in range(3)}
    own["n0"] |= {"code": "R1", "wording": "Too low", "wording_for": {-1: "=No file"}}
    own["c0"] |= {"code": "R1"}
    scaling = {"range": [480, 600], "base_score": 600}
    return build(applicants(0), {"missing": ["unknown", "999"]}, characteristics=own, scaling=scaling)


def rows_by_name(sheet):
    return {row[0].value: row for row in sheet.iter_rows(min_row=4)}


def filled_in(built, people):
    workbook = with_only(built.folder / "scorecard.xlsx", *SHEETS)
    rows = rows_by_name(workbook["Calculator"])
    for person in people:
        for name, value in person.items():
            cell = rows[name][1]
            cell.value = value
            if cell.data_type == "f":
                cell.data_type = "s"
            if isinstance(value, bool):
                # As when pasted. LibreOffice knows a boolean only by its format; typed in a level's cell, it is text.
                cell.number_format = "General"
        yield saved(workbook)


def assert_as_python(built, person, workbook):
    card, rows = built.result.card, rows_by_name(workbook["Calculator"])
    frame = pd.DataFrame([person], dtype=object)
    expected = card.score(frame, points=True).iloc[0]
    printed = printed_points(built.result)
    for c in card.characteristics:
        row = c.bins.assign(read_column(Table.from_frame(frame), c.name, card.input_of(c).reading))[0]
        label = printed.loc[printed["characteristic"] == c.name, "bin"].iloc[row]
        assert (rows[c.name][2].value, rows[c.name][3].value) == (label, expected[f"points_{c.name}"]), person[c.name]
    assert rows["Score"][1].value == expected["score"]
    assert rows["PD"][1].value == pytest.approx(expected["pd"], rel=1e-12)
    assert rows["Grade"][1].value == expected["grade"]
    for place in range(1, 5):
        shown = rows[f"Reason {place}"][1].value if f"Reason {place}" in rows else None
        assert (shown or "").removeprefix("R1: ") == expected[f"reason_{place}"]
    assert rows["Flagged inputs"][1].value == (expected["flags"].replace(";", "; ") or "none")
    return rows["Total points"][1].value


def test_awkward_values_score_as_in_python(awkward, tmp_path):
    people = [
        {f"n{n}": TYPED_NUMBERS[(start + n) % len(TYPED_NUMBERS)] for n in range(3)}
        | {f"c{n}": TYPED_LEVELS[(start + n) % len(TYPED_LEVELS)] for n in range(3)}
        for start in range(0, max(len(TYPED_NUMBERS), len(TYPED_LEVELS)), 3)
    ]
    workbooks = recalculated(list(filled_in(awkward, people)), tmp_path)
    totals = [assert_as_python(awkward, *pair) for pair in zip(people, workbooks, strict=True)]
    card = awkward.result.card
    assert min(totals) < card.score_min and max(totals) > card.score_max


def test_a_rising_score_with_decimals_is_calculated_and_checked(build, tmp_path):
    scaling = {"higher_is": "worse", "decimals": 2, "range": [0, 100], "base_score": 50, "pdo": 7.5}
    built = build(book(1500), scaling=scaling, characteristics={"home": {"points": {"own": 14.1}}})
    people = book(4, seed=1)[list(built.result.card.readings)].to_dict("records")
    whole = (built.folder / "scorecard.xlsx").read_bytes()
    checked, *workbooks = recalculated([whole, *filled_in(built, people)], tmp_path)
    assert checked["Check"]["A4"].value.startswith("Passed")
    for pair in zip(people, workbooks, strict=True):
        assert_as_python(built, *pair)


def test_text_that_is_no_number_gives_a_message_and_no_score(awkward, tmp_path):
    people = [{f"n{n}": NO_NUMBERS[(start + n) % len(NO_NUMBERS)] for n in range(3)} for start in range(0, 15, 3)]
    people.append({"n0": 1, "n1": "abc", "n2": 1})
    for person, workbook in zip(people, recalculated(list(filled_in(awkward, people)), tmp_path), strict=True):
        rows = rows_by_name(workbook["Calculator"])
        assert rows["Score"][1].value == NO_SCORE
        assert not any(rows[name][1].value for name in ("Total points", "PD", "Grade"))
        for name, value in person.items():
            if type(value) is not int:
                assert rows[name][2].value == NOT_A_NUMBER, value
                alone = dict.fromkeys(["n0", "n1", "n2", "c0", "c1", "c2"]) | {name: value}
                with pytest.raises(DataError):
                    awkward.result.card.score(pd.DataFrame([alone], dtype=object))


def test_a_card_built_with_a_decimal_comma_reads_it_so(build, tmp_path):
    frame = applicants(1)[["n0", "bad"]]
    frame["n0"] = frame["n0"].astype(str).str.replace(".", ",")
    built = build(frame, {"decimal": ","}, characteristics={"n0": {"cuts": CUTS, "keep": True}})
    people = [{"n0": text} for text in ("1,200", "1.200", "0.837")]
    for pair in zip(people, recalculated(list(filled_in(built, people)), tmp_path), strict=True):
        assert_as_python(built, *pair)


def test_a_number_that_the_population_leaves_out_is_flagged(build, tmp_path):
    rules = [{"column": "n0", "to": -6}, {"column": "n0", "values": [1.2]}, {"column": "n0", "from": 31, "to": 40}]
    built = build(applicants(1)[["n0", "bad"]], {"exclude_rows": rules}, characteristics={"n0": {"keep": True}})
    people = [{"n0": value} for value in (-6, -5.5, "1.20", 31, 40, 41, None)]
    flags = [built.result.card.score_one(person)["flags"] for person in people]
    assert flags == ["n0", "", "n0", "n0", "n0", "", ""]
    for pair in zip(people, recalculated(list(filled_in(built, people)), tmp_path), strict=True):
        assert_as_python(built, *pair)


def test_the_example_equals_its_stored_score_until_the_printed_table_changes(german, tmp_path):
    path = german.folder / "scorecard.xlsx"
    altered = with_only(path, *SHEETS)
    for row in range(len(german.result.card.characteristics[0].rows)):
        altered["Points"].cell(5 + row, 1 + list(german.sheet("Points")).index("Points")).value += 7
    as_built, after = (
        rows_by_name(w["Calculator"]) for w in recalculated([saved(with_only(path, *SHEETS)), saved(altered)], tmp_path)
    )
    for name in ("Total points", "Score", "PD", "Grade", "Flagged inputs"):
        assert as_built[name][1].value == pytest.approx(as_built[name][2].value)
    assert after["Total points"][1].value == as_built["Total points"][1].value + 7


def test_drop_downs_list_every_level_and_allow_others(awkward):
    assert awkward.workbook.sheetnames[:3] == ["Points", "Calculator", "Check"]
    drop_downs = awkward.workbook["Calculator"].data_validations.dataValidation
    lists = [drop_down.formula1.split("!") for drop_down in drop_downs]
    offered = [{cell.value for (cell,) in awkward.workbook[sheet][cells]} for sheet, cells in lists]
    # The others offer the text codes of a number.
    assert offered.count(set(LEVELS)) == 3 and len(offered) == 6
    assert not any(drop_down.showErrorMessage for drop_down in drop_downs)


def test_formulas_keep_to_what_excel_2013_has(awkward):
    known = (
        "ABS AND CHAR CHOOSE COUNT COUNTIF ERROR.TYPE EXACT EXP FIND IF IFERROR INDEX INT ISERROR ISLOGICAL ISNUMBER"
    )
    known += " SMALL"
    known += " LEFT LEN LN LOWER MATCH MAX MID MIN MOD NOT OR REPT RIGHT SUBSTITUTE SUM SUMIF SUMPRODUCT TRIM VALUE"
    cells = (cell for sheet in awkward.workbook for row in sheet.iter_rows() for cell in row)
    for formula in (cell.value for cell in cells if cell.data_type == "f"):
        assert len(formula) <= 8192
        assert set(re.findall(r"([\w.]+)\(", formula)) <= {*known.split(), "_xlfn.UNICHAR"}
