"""Derived characteristics from the config to the score."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import scorecard
from scorecard.card.storage import from_json, to_json
from scorecard.errors import ConfigError, DriftError
from tests.books import outcomes

RATIO = {"loan_to_income": "loan / income"}
BOTH = RATIO | {"on_file": 'months_between("first line", applied)'}


@cache
def _book(rows, seed):
    rng = np.random.default_rng(seed)
    income = rng.lognormal(10.5, 0.6, rows).round(-2)
    loan = (income * rng.uniform(0.05, 0.6, rows)).round(-1)
    applied = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 700, rows), "D")
    days, age = rng.integers(0, 5000, rows), rng.uniform(20, 80, rows)
    bad = outcomes(-1.6 + 5 * (loan / income - 0.3) - (days - 2500) / 2500 + (age - 50) / 30, seed)
    frame = {
        "income": np.where(rng.random(rows) < 0.04, -9, income),
        "loan": loan,
        "applied": applied.strftime("%Y-%m-%d"),
        "first line": (applied - pd.to_timedelta(days, "D")).strftime("%d/%m/%Y"),
        "date_of_birth": (applied - pd.to_timedelta((age * 365.25).astype(int), "D")).strftime("%Y-%m-%d"),
        "age": age.astype(int),
        "sex": rng.choice(["male", "female"], rows),
        "welfare": rng.choice([0, 0, 3000, 8000], rows),
        "x9": bad * rng.uniform(100, 900, rows).round(),
        "zip": rng.choice([10001, 10002, 94105, 60601], rows),
        "bad": bad,
    }
    return pd.DataFrame(frame)


def book(rows=3000, seed=0):
    return _book(rows, seed).copy()


def config(derive, data=(), **rest):
    usual = {"target": "bad", "bad": 1, "date": "applied", "special": [-9], "include": ["loan"]}
    return {"data": usual | dict(data), "derive": derive, **rest}


def draft(derive, data=(), frame=None, **rest):
    return scorecard.fit(book() if frame is None else frame, config(derive, data, **rest))


def statuses(result):
    return dict(result.tables["selection"][["characteristic", "status"]].to_numpy())


@cache
def built():
    return draft(BOTH, selection={"fixed": list(BOTH)})


def test_the_card_reads_raw_inputs_even_if_excluded_or_dates():
    card = built().card
    assert {name: r.type for name, r in card.readings.items()} == {
        "loan": "number", "income": "number", "first line": "date", "applied": "date",
    }  # fmt: skip
    assert from_json(to_json(card)) == card


def test_the_printed_table_gives_the_score_in_a_batch_and_for_one():
    card, table, frame = built().card, built().tables["points"], book(300, 1)
    start, end = pd.to_datetime(frame["first line"], dayfirst=True).dt, pd.to_datetime(frame["applied"]).dt
    values = {
        "loan_to_income": (frame["loan"] / frame["income"].replace(-9, np.nan)).round(9),
        "on_file": 12 * (end.year - start.year) + end.month - start.month - (end.day < start.day),
    }
    total = np.zeros(len(frame))
    for row in table.fillna({"lower": -np.inf, "upper": np.inf}).itertuples():
        own = values[row.characteristic]
        total += row.points * (own.isna() if row.kind == "missing" else (own >= row.lower) & (own < row.upper))
    scored = card.score(frame)
    assert scored["score"].tolist() == total.clip(card.score_min, card.score_max).tolist()
    ones = pd.DataFrame([card.score_one(row) for row in frame.to_dict("records")])
    assert (ones[["score", "flags", "reason_1"]] == scored[["score", "flags", "reason_1"]]).all().all()


def test_a_sum_that_by_hand_is_on_a_cut_joins_the_upper_bin():
    frame = book().assign(a=0.7, b=lambda f: np.where(f["loan"] / f["income"] > 0.3, 0.1, 0.05))
    result = draft({"s": "a + b"}, frame=frame, characteristics={"s": {"cuts": [0.8]}}, selection={"fixed": ["s"]})
    (own,) = result.card.characteristics
    assert 0.7 + 0.1 < 0.8 and min(row.rows for row in own.observed[:2]) > 300
    assert result.card.score(frame, points=True)["points_s"][frame["b"] == 0.1].eq(own.points[1]).all()


@pytest.mark.parametrize(
    ("derive", "message"),
    [
        ({"r": "loan / incme"}, r"derive.r at character 8 \(loan / ▶incme\).* Did you mean 'income'"),
        ({"r": "log(loan)"}, "character 1 .* no function 'log'"),
        ({"r": "loan + sex"}, "character 8 .* needs a number here, but 'sex' is text"),
        ({"r": 'applied - "first line"'}, "Use days_between"),
        ({"r": "days_between(applied, loan)"}, "character 23 .* needs a date here, but 'loan' is a number"),
        ({"r": "s + 1", "s": "2 * r"}, "derive.s at character 5 .* r → s → r"),
        ({"r": "loan * BAD"}, "character 8 .* 'bad' is the outcome"),
        ({"Loan": "income"}, "has a column 'loan' already"),
        ({f"s{n}": f"s{n - 1} * s{n - 1}" if n else "loan" for n in range(40)}, "over the limit of 1,000"),
    ],
)
def test_a_fault_is_one_error_that_points_at_the_place(derive, message):
    with pytest.raises(ConfigError, match=message):
        draft(derive)


def test_what_is_made_from_a_prohibited_column_or_a_leak_is_one_too():
    derive = RATIO | {
        "k": "CASE WHEN sex = 'male' THEN loan ELSE 0 END",
        "k2": "k / income",
        "diluted": "loan_to_income + x9 / 100000",
        "total": "income + coalesce(welfare, 0)",
        "burden": "loan / total",
        "share": "welfare / total",
        "back": "total - income",
        "discounted": "income + 0.5 * welfare",
    }
    found = statuses(draft(derive))
    assert {name for name in derive if found[name] == "prohibited"} == {"k", "k2", "share", "back", "discounted"}
    assert [name for name in derive if found[name] == "leak"] == ["diluted"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "formula",
    [
        "years_between(date_of_birth, applied)",
        "days_between(applied, date_of_birth) / 7",
        "100 - age",
        "age + loan / 100000",
        "CASE WHEN age < 40 THEN 'a' WHEN age < 62 THEN 'b' ELSE 'c' END",
    ],
)
def test_an_age_stays_an_age(formula):
    fixed = {"fixed": ["z", "loan_to_income"]}
    assert "age_rule" in set(draft(RATIO | {"z": formula}, selection=fixed).tables["findings"].to_numpy().ravel())
    told = {"date_of_birth" if "birth" in formula else "age": {"age_rule": True}}
    card, frame = draft(RATIO | {"z": formula}, selection=fixed, characteristics=told).card, book()
    points = card.score(frame, points=True)["points_z"]
    assert points[frame["age"] >= 63].min() >= points[frame["age"] < 61].max()


@pytest.mark.slow
def test_include_and_exclude_take_derived_names():
    derive = RATIO | {
        "half": "loan / 2",
        "area": "left(zip, 2)",
        "rate": "0.05",
        "first": "least(applied, date_of_birth)",
    }
    found = statuses(draft(derive, {"exclude": ["half"]}))
    assert [found[n] for n in ("loan_to_income", "half", "rate", "first")] == [
        "selected",
        "excluded",
        *["unusable"] * 2,
    ]
    assert statuses(draft(derive, {"include": ["loan_to_income"]}))["area"] == "excluded"


@pytest.mark.parametrize(
    ("column", "broken"),
    [
        ("income", lambda f: f["income"] / 1000),
        ("income", lambda f: -9),
        ("first line", lambda f: None),
        ("first line", lambda f: "01/01/1900"),
    ],
)
def test_the_feed_check_names_a_broken_raw_input(column, broken):
    with pytest.raises(DriftError, match=f"broken feed: column '{column}' [^;]*$"):
        built().card.score(book(500, 2).assign(**{column: broken}))


def test_a_raw_input_far_out_of_range_is_flagged():
    applicant = book().iloc[0].to_dict() | {"income": 1e9}
    assert built().card.score_one(applicant)["flags"] == "income"


@pytest.mark.slow
def test_a_workbench_derives_without_reading_again(tmp_path):
    book().to_csv(path := tmp_path / "book.csv", index=False)
    bench = scorecard.Workbench(config({}, {"path": path}) | {"selection": {"fixed": ["loan"]}})
    bench.fit()
    path.unlink()
    for derive in ({"loan_to_income": "loan * 2"}, BOTH):
        later = bench.fit(config(derive, {"path": path}, selection={"fixed": list(derive)}))
    assert later.card.characteristics == built().card.characteristics


def test_rejects_need_only_the_raw_inputs():
    refused = book(600, 3).drop(columns=["bad", "first line"])
    result = scorecard.fit(
        book(), config(BOTH | {"known": 'CASE WHEN "first line" IS NULL THEN 0 ELSE loan END'}), rejects=refused
    )
    found = statuses(result)
    assert (found["loan_to_income"], found["on_file"], found["known"]) == ("selected", "excluded", "excluded")


def test_monitor_compare_and_recalibrate_work_from_raw_inputs():
    card, later = built().card, book(2000, 4)
    assert scorecard.recalibrate(card, later).card.formulas == card.formulas
    assert any("loan_to_income" in table.to_csv() for table in scorecard.monitor(card, later).tables.values())
    assert scorecard.compare(card, draft(RATIO).card, later).tables


def test_a_level_that_no_row_has_is_pointed_out():
    result = draft(RATIO | {"c": "sex IN ('Male', 'femal')"})
    assert "derive.c looks for 'femal' in sex, which no row has." in result.data.remarks


@pytest.mark.slow
def test_a_card_built_from_its_bins_file_and_on_folds_is_the_same(tmp_path):
    built().save(tmp_path)
    again = draft(BOTH, selection={"fixed": list(BOTH)}, bins=tmp_path / "bins.yaml", samples={"cross_validate": 2})
    assert again.card.characteristics == built().card.characteristics
    assert "loan / income" in (tmp_path / "report.html").read_text()
    assert "loan / income" in set(pd.read_csv(tmp_path / "tables/points.csv")["formula"])
    assert (
        "loan / income"
        in pd.read_excel(tmp_path / "scorecard.xlsx", "Points", header=None, engine="openpyxl").to_numpy()
    )


@pytest.mark.slow
def test_a_year_of_birth_in_two_digits_is_in_the_past():
    derive = {"years": "years_between(date_of_birth, applied)"}
    short = book().assign(date_of_birth=lambda f: pd.to_datetime(f["date_of_birth"]).dt.strftime("%d-%b-%y"))
    card, expected = draft(derive, frame=short).card, draft(derive).card
    assert "years" in card.bins and card.characteristics == expected.characteristics
    assert [card.score_one(row)["score"] for row in short[:99].to_dict("records")] == [
        *expected.score(book())["score"][:99]
    ]
