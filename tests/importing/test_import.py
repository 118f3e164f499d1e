import datetime
import sqlite3

import numpy as np
import openpyxl
import pandas as pd
import pytest

import scorecard
from scorecard.errors import ScorecardError
from tests.books import book, fit, run, write_config

TYPED = [
    ["Retail card, 2019"],
    [],
    ["Variable", "Attribute", "Score"],
    ["Base score", None, 500],
    ["Ratio", "<= 25%", 40.5],
    [None, "26%-60%", 10],
    [None, "over 60%", -20],
    ["Income", "$5,000 - $19,999", -15],
    [None, "20,000+", 25],
    [None, "Missing", 0],
    ["Home", "own, free", 30],
    [None, "All others", 5],
    ["Maximum score", None, 595.5],
]
SCALE = {"pdo": 40, "base_score": 600, "base_odds": 10}


def workbook(folder, rows=TYPED):
    made = openpyxl.Workbook()
    for row in rows:
        made.active.append(row)
    if rows is TYPED:
        made.active.merge_cells("A5:A7")
    made.save(folder / "old.xlsx")
    return folder / "old.xlsx"


def imported(folder, text, **options):
    (folder / "old.csv").write_text(text, encoding="utf-8")
    return scorecard.import_card(folder / "old.csv", **options)


def ages(folder, *labels, **options):
    rows = "".join(f'age,"{label}",{n}\n' for n, label in enumerate(labels, 1))
    return imported(folder, f"Characteristic,Bin,Points\n{rows}", **options).card


def scores(card, **columns):
    found = card.score(pd.DataFrame(columns), accept_drift=True)["score"]
    return [None if pd.isna(score) else score for score in found]


def by_hand(frame):
    ratio = np.select([frame.ratio <= 0.25, frame.ratio <= 0.6], [40.5, 10], -20)
    income = np.select([frame.income < 5000, frame.income < 20000], [np.nan, -15], 25)
    return 500 + ratio + income + np.where(frame.home == "rent", 5, 30)


def test_a_typed_sheet_scores_as_by_hand_and_invents_nothing(tmp_path):
    frame = book()
    found = scorecard.import_card(workbook(tmp_path)).card.score(frame)
    np.testing.assert_array_equal(found["score"].astype(float), by_hand(frame))
    assert found["score"].isna().any()
    assert found["flags"][found["score"].isna()].str.contains("Income").all()


def test_consecutive_whole_bounds_are_no_gap(tmp_path):
    card = ages(tmp_path, "18-25", "26-35", "36", "37+", "-9")
    assert scores(card, age=[17, 18, 25, 25.5, 26, 35, 36, 37, -9, None]) == [None, 1, 1, 1, 2, 2, 3, 4, 5, None]


def test_all_others_takes_the_numbers_that_no_range_holds(tmp_path):
    assert scores(ages(tmp_path, "1 to 2", "5 to 6", "All others"), age=[0, 2, 3, 5, 7]) == [3, 1, 3, 2, 3]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["25-35", "35-45"], "both hold 35"),
        (["25-35", "30-45"], "overlap"),
        (["25-35", "37-45"], "gap between 35 and 37"),
        (["<25", ">25"], "gap at 25"),
        (["26-35", "over 36"], "gap"),
        (["<25", "35-25"], "lower end first"),
        (["<25", "25 bis 30"], "not a range"),
        (["0", "5-Jan"], "is a date"),
        (["own", "rent, OWN"], "here and in B2"),
        (["Missing", "blank"], "here and in B2"),
    ],
)
def test_what_a_table_leaves_open_is_an_error_that_names_the_cell(tmp_path, labels, cause):
    with pytest.raises(ScorecardError, match=f"old.csv, cell B3: .*{cause}"):
        ages(tmp_path, *labels)


@pytest.mark.parametrize(
    ("row", "message"),
    [([None, datetime.date(2024, 1, 5), 3], "B3: .* is a date"), ([None, "1+", None], "C3: .*no points")],
)
def test_a_spoilt_cell_of_a_workbook_is_named(tmp_path, row, message):
    with pytest.raises(ScorecardError, match=message):
        scorecard.import_card(workbook(tmp_path, [["Name", "Range", "Pts"], ["n", 0, 1], row]))


@pytest.mark.parametrize(
    "text",
    [
        "Characteristic,Points\nage,\n< 1.5,1\n1.5+,2.5\n",
        "Factor,From,To (excluded),Points\nage,,1.5,1\n,1.5,,2.5\n",
        "Merkmal;Klasse;Punkte\nage;< 1,5;1\n;>= 1,5;2,5\n",
        "Characteristic,Bin,Points\nage,,\n,1.5 or more,2.5\nCharacteristic,Bin,Points\n,under 1.5,1\n",
    ],
)
def test_other_layouts_give_the_same_card(tmp_path, text):
    assert scores(imported(tmp_path, text).card, age=[1, 1.5]) == [1, 2.5]


def test_labels_that_the_data_holds_are_levels(tmp_path):
    data = pd.DataFrame({"Age": ["< 1 year", "1-3 years", "3+ years"] * 5})
    assert scores(ages(tmp_path, *data.Age[:3], baseline=data), Age=data.Age[:3]) == [1, 2, 3]


def test_a_cap_and_a_rising_score_are_as_asked(tmp_path):
    card = ages(tmp_path, "<1", "1", "2+", score_range=(2, 3), higher_is_worse=True, pdo=1, base_score=2, base_odds=9)
    found = card.score(pd.DataFrame({"age": [0, 1, 2]}))
    assert found["score"].tolist() == [2, 2, 3]
    np.testing.assert_allclose(found["pd"], [1 / 10, 1 / 10, 2 / 11], atol=1e-6)


def test_outcomes_give_the_pd_of_a_logistic_fit_on_the_covered_rows(tmp_path):
    import statsmodels.api as sm

    frame = book()
    found = scorecard.import_card(workbook(tmp_path), baseline=frame, target="bad", bad=["1"])
    covered = frame[frame.income >= 5000]
    expected = sm.Logit(covered.bad, sm.add_constant(by_hand(covered))).fit(disp=0).predict()
    scored = found.card.score(covered)
    np.testing.assert_allclose(scored["pd"], expected, atol=1e-5)
    assert scored["reason_1"].notna().any()
    assert f"{len(frame) - len(covered)} rows (income" in " ".join(found.notes)
    with pytest.raises(ScorecardError, match="leave out --higher-is-worse"):
        scorecard.import_card(workbook(tmp_path), baseline=frame, target="bad", bad=["1"], higher_is_worse=True)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, SCALE, {"target": "bad", "bad": ["1"]}])
def test_an_imported_card_is_monitored_and_compared_on_the_rows_that_it_covers(tmp_path, options):
    frame = book()
    card = scorecard.import_card(workbook(tmp_path), baseline=frame, **options).card
    covered = (frame.income >= 5000).sum()
    report = scorecard.monitor(card, frame)
    assert report.level == "stable"
    assert report.tables["stability"].psi.max() < 1e-9
    assert report.tables["score_bands"].rows.sum() == covered
    assert report.save(tmp_path / "monitor")
    assert scorecard.monitor(card, frame.assign(income=frame.income.where(frame.index % 4 > 0, 100))).level != "stable"
    compared = scorecard.compare(card, fit(book(seed=1)).card, frame, target="bad", bad=["1"])
    assert compared.save(tmp_path / "compare")
    assert f"{len(frame) - covered} rows" in (tmp_path / "compare" / "compare.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_command_prints_the_table_and_its_card_exports(tmp_path):
    done = run("import", workbook(tmp_path), "-o", "card.json", cwd=tmp_path)
    assert ["over", "0.6", "-20.0", "B7", "over", "60%"] in [line.split() for line in done.stdout.splitlines()]
    for to, name in (("sql", "c.sql"), ("python", "c.py"), ("pmml", "c.pmml"), ("sas", "c.sas")):
        more = ["--dialect", "sqlite", "--table", "t"] * (to == "sql")
        done = run("export", "card.json", "--to", to, "-o", f"{to}/{name}", *more, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    frame, database = book(), sqlite3.connect(":memory:")
    frame.to_sql("t", database)
    found = pd.read_sql((tmp_path / "sql" / "c.sql").read_text(encoding="utf-8"), database)
    database.close()
    np.testing.assert_array_equal(found["score"], by_hand(frame))


@pytest.mark.parametrize("name", ["old.xlsx", "notes.json"])
def test_no_file_of_the_users_is_replaced(tmp_path, name):
    (tmp_path / "notes.json").write_text("{}")
    table = workbook(tmp_path)
    before = (tmp_path / name).read_bytes()
    assert run("import", table, "-o", tmp_path / name).returncode == 2
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("scaling", [{"range": [540, 640]}, {"decimals": 1, "higher_is": "worse", "base_points": True}])
def test_our_own_table_and_workbook_score_as_their_card(tmp_path, scaling):
    frame = book()
    frame = frame.assign(
        home=frame.home.replace({"own": "own; outright", "free": "missing"}), ratio=frame.ratio * 100 // 20
    )
    frame.loc[::9, "income"] = -1
    own = {"income": {"special": [-1], "label": "Yearly income"}}
    config = write_config(tmp_path, frame, characteristics=own, scaling=scaling)
    assert run("build", config, "-o", tmp_path / "out").returncode == 0
    frame.loc[:50, ["home", "ratio"]] = ["new", 1.5]
    expected = scorecard.load(tmp_path / "out").score(frame)["score"].tolist()
    for name in ("tables/points.csv", "scorecard.xlsx"):
        card = scorecard.import_card(tmp_path / "out" / name).card
        assert card.score(frame)["score"].tolist() == expected
        assert card.units.rises_with_risk == ("higher_is" in scaling)


def test_a_table_without_the_inputs_of_its_formula_is_refused(tmp_path):
    points = fit(book(), derive={"twice": "ratio * 2"}, selection={"fixed": ["twice"]}).points
    with pytest.raises(ScorecardError, match=r"does not define how to read ratio.*scorecard\.json"):
        imported(tmp_path, points.drop(columns="inputs").to_csv(index=False))


def test_a_card_with_a_stated_scale_is_rescaled_on_a_named_outcome(tmp_path):
    book().to_csv(tmp_path / "book.csv", index=False)
    scorecard.import_card(workbook(tmp_path), baseline=book(), **SCALE).save(tmp_path / "old.json")
    command = ["recalibrate", "old.json", "book.csv", "-o", "new.json", "--rescale"]
    assert "--target" in run(*command, cwd=tmp_path).stderr
    assert run(*command, "--target", "bad", "--bad", 1, cwd=tmp_path).returncode == 0
    pds = scorecard.load(tmp_path / "new.json").score(book())["pd"]
    assert pds.mean() == pytest.approx(book().bad[pds.notna()].mean(), abs=0.002)


@pytest.mark.parametrize(
    ("tool", "tolerance", "differing"), [("optbinning", 0, 8), ("scorecardpy", 0, 0), ("toad", 0.05, 0)]
)
def test_other_tools_tables_give_their_scores(shared, tool, tolerance, differing):
    card = scorecard.import_card(shared / "peer-tables" / f"{tool}.csv").card
    found = card.score(pd.read_csv(shared / "data" / "hmeq.csv"))["score"].astype(float)
    expected = pd.read_csv(shared / "peer-tables" / "scores.csv")[tool]
    assert (~((found - expected).abs() <= tolerance)).sum() == differing


def test_a_cell_that_holds_a_rows_very_words_takes_that_row(tmp_path):
    card = ages(tmp_path, "Retired, early", "Missing", "All others")
    assert scores(card, age=["Retired, early", "retired", "Missing", None, "x"]) == [1, 1, 2, 2, 3]
    assert scores(ages(tmp_path, "<5", "5+", "Unknown"), age=["4", "unknown", None]) == [1, 3, 3]


def test_a_baseline_in_percentage_points_is_refused(tmp_path):
    with pytest.raises(ScorecardError, match="delete the percent signs"):
        ages(tmp_path, "<30%", "30%+", baseline=pd.DataFrame({"age": [10, 20, 50]}))


@pytest.mark.parametrize("seed", range(10))
def test_any_chain_of_intervals_in_any_order_scores_as_its_brackets_say(tmp_path, seed):
    rng = np.random.default_rng(seed)
    cuts = np.sort(rng.choice(np.arange(-20, 20) / 2, 5, replace=False))
    up = rng.random(5) < 0.5
    labels = [f"{'(['[int(up[n])]}{cuts[n]}, {cuts[n + 1]}{'])'[int(up[n + 1])]}" for n in range(4)]
    order, values = rng.permutation(4).tolist(), np.arange(-42, 42) / 4
    passed = np.where(up, values[:, None] >= cuts, values[:, None] > cuts).sum(axis=1)
    expected = [order.index(n - 1) + 1 if 0 < n < 5 else None for n in passed]
    assert scores(ages(tmp_path, *(labels[n] for n in order)), age=values) == expected


def test_as_many_without_a_score_as_in_the_baseline_is_no_alarm(tmp_path):
    data = pd.DataFrame({"id": range(300), "age": [20, 40, None, None, None] * 60})
    card = ages(tmp_path, "<30", "30+", baseline=data)
    assert card.score(data)["score"].isna().sum() == 180
    assert scorecard.monitor(card, data).level == "stable"


def test_the_options_of_the_table_and_the_baseline_may_be_mappings(tmp_path):
    table, frame = "Name;Range;Points\nincome;< 30000;10\nincome;>= 30000;20\n", book()
    frame.to_csv(tmp_path / "rows.csv", index=False, sep=";", decimal=",")
    options = {"options": {"separator": ";"}, "baseline_options": {"separator": ";", "decimal": ","}}
    found = imported(tmp_path, table, baseline=tmp_path / "rows.csv", **options)
    assert found.card.baseline == imported(tmp_path, table, baseline=frame).card.baseline


def test_a_name_is_one_characteristic_however_its_accent_is_stored(tmp_path):
    table = tmp_path / "points.csv"
    table.write_text("Characteristic,Bin,Points\n\u00e2ge,< 25,5\na\u0302ge,25+,9\n", encoding="utf-8")
    card = scorecard.import_card(table).card
    assert [card.score_one({"\u00e2ge": age})["score"] for age in (20, 30)] == [5, 9]
