import pickle
import subprocess
import sys
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from scorecard import export_card, fit
from tests.export.cards import PUBLIC_SETS, full_card, random_book, random_card
from tests.export.dated_cards import NO_DATES, calendar_card, formats_card, placeholder_card
from tests.export.proof import CODES, NO_NUMBERS, REASONS, assert_scores_as_the_card, cases, edge_card, telling_rows
from tests.export.random_trees import tree_card
from tests.export.sql_cards import number_card

DRIVER = """
import pickle, runpy, sys
score = runpy.run_path(sys.argv[1])["score"]
pickle.dump([score(applicant) for applicant in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
"""


def check_in_a_bare_interpreter(card, rows, folder):
    (folder / "card.py").write_text(export_card(card, "python"), encoding="utf-8")
    command = [sys.executable, "-I", "-S", "-W", "error", "-c", DRIVER, folder / "card.py"]
    done = subprocess.run(command, input=pickle.dumps(rows.to_dict("records")), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    results = pickle.loads(done.stdout)
    points = pd.DataFrame([result["points"] for result in results]).add_prefix("points_")
    found = pd.DataFrame(results).join(points)
    found[REASONS] = [(reasons + [""] * 4)[:4] for reasons in found["reasons"]]
    found[CODES] = [(codes + [""] * 4)[:4] for codes in found["reason_codes"]]
    found["flags"] = found["flags"].map(";".join)
    assert_scores_as_the_card(found, card, rows, also=["flags", *points, *["segment"] * bool(card.segments)])


def loaded(card):
    module = {"__name__": __name__}
    exec(export_card(card, "python"), module)
    return module


@pytest.mark.slow
@pytest.mark.parametrize("case", cases())
def test_the_module_scores_as_the_card(case, tmp_path):
    check_in_a_bare_interpreter(*cases()[case](), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_the_module_scores_public_data_as_the_card(shared, name, tmp_path):
    check_in_a_bare_interpreter(*telling_rows(shared, name), tmp_path)


def test_it_carries_the_name_and_the_hash():
    card, _ = random_card(0, awkward=True)
    module = loaded(card)
    assert (module["NAME"], module["HASH"]) == (card.name, card.hash)


@pytest.mark.parametrize("value", [timedelta(5), pd.Timedelta(days=5), np.timedelta64(5 * 86_400 * 10**9, "ns")])
def test_a_duration_counts_as_its_days(value):
    card = number_card(1, 20)
    assert loaded(card)["score"]({"x": value})["score"] == card.score_one({"x": 5})["score"]


@pytest.mark.parametrize("value", [1, 1.0, Decimal("1.00"), np.float32(0.837), np.int8(1), pd.NA, pd.NaT, b"1", 2**60])
def test_values_of_any_type_are_read_as_the_card_reads_them(value):
    card, _ = edge_card()
    applicant = dict.fromkeys(card.readings, value)
    wanted = card.score(pd.DataFrame([applicant], dtype=object), points=True).iloc[0]
    assert loaded(card)["score"](applicant)["points"] == {name: wanted[f"points_{name}"] for name in card.readings}


def test_names_match_in_any_case_and_bad_input_is_refused():
    card, _ = edge_card()
    score, applicant = loaded(card)["score"], dict.fromkeys(card.readings, 1)
    assert score({f" {name.upper()}": 1 for name in applicant} | {7: "unused"}) == score(applicant)
    with pytest.raises(ValueError, match="no column 'comma'"):
        score({"point": 1})
    with pytest.raises(ValueError, match="more than one column 'point'"):
        score(applicant | {"POINT": 2})
    for text in NO_NUMBERS:
        with pytest.raises(ValueError, match=r"Column 'point': .* is not a number"):
            score(applicant | {"point": text})


def test_far_values_and_the_first_rule_that_leaves_an_applicant_out_are_flagged():
    frame, config = random_book(0, rows=1500)
    frame["staff"] = ["yes", "no", "no"] * 500
    rules = [{"column": "staff", "values": ["yes", ""]}, {"column": "x1", "values": ["01"]}]
    config["data"]["exclude_rows"] = [*rules, {"column": "x0", "from": frame.x0.quantile(0.9)}]
    card = fit(frame, config).card
    score, rows = loaded(card)["score"], frame.head(60).assign(staff=["no", "no", "no", "TRUE", None] * 12)
    rows.loc[:9, "x2"] = 1e30
    for given in (rows, rows.drop(columns="staff")):
        wanted = card.score(given, accept_drift=True)["flags"].tolist()
        assert [";".join(score(row)["flags"]) for row in given.to_dict("records")] == wanted
        assert {"x0", "x1", "x2", *given.columns.intersection(["staff"])} <= set(";".join(wanted).split(";"))


@pytest.mark.parametrize("case", [full_card, tree_card, calendar_card, formats_card, placeholder_card])
def test_formulas_crosses_and_segments_score_as_the_card(case, tmp_path):
    check_in_a_bare_interpreter(*case(), tmp_path)


def test_dates_of_any_type_are_read_and_other_text_is_refused():
    card, _ = calendar_card()
    score, expected = loaded(card)["score"], card.score_one({"from": "2020-01-31", "to": "2021-03-01"})["score"]
    for day in (date(2020, 1, 31), pd.Timestamp("2020-01-31 23:59"), np.datetime64("2020-01-31T10:00")):
        assert score({"from": day, "to": "2021-03-01"})["score"] == expected
    for text in NO_DATES:
        with pytest.raises(ValueError, match=r"Column 'from': .* is not a date"):
            score({"from": text, "to": None})
