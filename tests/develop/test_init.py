import json

import jsonschema
import numpy as np
import pytest
import yaml

import scorecard
from examples.make_loan_book import loan_book
from scorecard.api.init import list_targets, write_first_config
from scorecard.config.data import FileOptions
from scorecard.config.loading import load_config
from scorecard.config.schema import SCHEMA_FILE
from scorecard.develop.starter.special_codes import special_codes
from tests.books import book, run


def init(frame, folder, target="bad"):
    frame.to_csv(folder / "book.csv", index=False)
    text = write_first_config(folder / "book.csv", target, folder / "config.yaml", FileOptions())
    jsonschema.validate(yaml.safe_load(text), json.loads(SCHEMA_FILE.read_text()))
    return load_config(folder / "config.yaml"), text


@pytest.mark.slow
def test_init_then_build_works_for_a_new_user(tmp_path):
    loan_book(5000).to_csv(tmp_path / "my loans.csv", index=False)
    assert "--target outcome" in run("init", "my loans.csv", cwd=tmp_path).stdout
    assert run("init", "my loans.csv", "--target", "OUTCOME", "-o", "work/card.yaml", cwd=tmp_path).returncode == 0
    config = load_config(tmp_path / "work/card.yaml")
    assert (config.data.bad, config.data.id, config.data.date) == (("default",), "application_id", "applied_on")
    special = {name: settings.special for name, settings in config.characteristics.items()}
    assert special == {"months_since_arrears": (999,), "enquiries_6m": (-9,)}
    assert run("build", "work/card.yaml", cwd=tmp_path).returncode == 0


def test_a_flag_with_too_few_rows_is_not_offered_as_the_outcome(tmp_path):
    book().assign(default_now=lambda rows: (rows.index < 4).astype(int)).to_csv(tmp_path / "book.csv", index=False)
    assert list(list_targets(tmp_path / "book.csv", FileOptions())) == ["bad"]


def test_init_never_overwrites(tmp_path):
    _, text = init(book(), tmp_path)
    again = run("init", "book.csv", "--target", "bad", cwd=tmp_path)
    assert (again.returncode, (tmp_path / "config.yaml").read_text()) == (2, text)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("header", "good", "bad", "majority_bad"),
    [
        ("status", "Fully Paid", "Charged Off", True),
        ("status", "No default", "Default", True),
        ("default", "no", "yes", True),
        ("is_good", "1", "0", True),
        ("RESPONSE", "1", "0", False),
        ("class", "1", "2", False),
        ("结果", "未违约", "违约", True),
    ],
)
def test_the_bad_value_is_guessed_from_wording_and_else_from_rarity(tmp_path, header, good, bad, majority_bad):
    frame = book()
    frame[header] = np.where(frame.pop("bad") != majority_bad, bad, good)
    assert init(frame, tmp_path, header)[0].data.bad == (bad,)


def test_outcomes_that_are_neither_are_left_out(tmp_path):
    frame = book()
    frame["bad"] = np.where(frame.index % 3, frame.bad.map({0: "Fully Paid", 1: "Charged Off"}), "Current")
    config, text = init(frame, tmp_path)
    assert (config.data.bad, config.data.good) == (("Charged Off",), ("Fully Paid",))
    assert "Current (1,000)" in text


def test_every_guess_is_marked(tmp_path):
    frame = book().assign(loan_id=range(3000), weight=lambda rows: 4.75 - 3.75 * rows.bad, paid=lambda rows: rows.bad)
    config, text = init(frame, tmp_path)
    assert (config.data.id, config.data.weight, config.data.exclude) == ("loan_id", "weight", ("paid",))
    marked = [line.split()[0] for line in text.splitlines() if "# guess" in line]
    assert marked == ["bad:", "id:", "weight:", "-"]


@pytest.mark.slow
def test_what_cannot_be_read_yet_is_explained_and_the_config_still_builds(tmp_path):
    frame = book().assign(applied=np.resize(["03/04/2011", "05/06/2011"], 3000)).astype({"income": object})
    frame.loc[5, "income"] = "refused"
    config, text = init(frame, tmp_path)
    assert (config.data.date, config.data.exclude) == (None, ("income",))
    assert "refused" in text
    assert "data.date_format" in text
    assert len(scorecard.build(tmp_path / "config.yaml").card.characteristics) == 2


def test_rows_of_units_and_totals_sway_no_guess(tmp_path):
    frame = book().assign(applied=np.resize(["2011-01-31", "2011-06-30"], 3000), weight=1.5).astype(object)
    frame.loc[0, "weight"] = 2
    frame.loc[-1] = ["share", "EUR a year", None, None, "day", None]
    frame.loc[3000] = [None, frame.income[:3000].sum(), "Total", frame.bad[:3000].sum(), "all", None]
    data = init(frame.sort_index(), tmp_path)[0].data
    assert (data.bad, data.good, data.date, data.weight, data.exclude) == (("1",), ("0",), "applied", "weight", ())


def test_awkward_names_and_values_stay_text(tmp_path):
    name = "a: b # [c]\nnull"
    frame = book().assign(**{name: lambda rows: rows.bad, "bad": lambda rows: rows.bad.map({0: "~", 1: "x, 'y'"})})
    config, _ = init(frame, tmp_path)
    assert (config.data.bad, config.data.exclude) == (("x, 'y'",), (name,))


RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("ordinary", "codes"),
    [
        (RNG.poisson(2, 2000), (-9, -8)),
        (RNG.poisson(2, 2000), (96, 98)),
        (RNG.integers(0, 600, 2000), (-1,)),
        (RNG.integers(0, 600, 2000), (999,)),
        (RNG.integers(-9000, 0, 2000), (365243,)),
        (RNG.normal(size=2000), (-999,)),
        (RNG.integers(-2, 9, 2000), ()),
        (RNG.integers(0, 100, 2000), ()),
        (np.round(RNG.normal(0, 20, 2000)), ()),
        (RNG.choice([1000, 2000, 5000, 10_000, 50_000], 2000), ()),
        (np.append(RNG.lognormal(size=2000), 1e9), ()),
        (np.minimum(np.round(RNG.lognormal(9, 1, 2000)), 35_000), ()),
    ],
)
def test_special_codes_are_spikes_apart_from_the_other_values(ordinary, codes):
    assert special_codes(np.concatenate([ordinary, np.repeat(codes, 40)]).astype(float)) == codes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "target", "bad"),
    [
        ("german.csv", "creditability", "bad"),
        ("hmeq.csv", "BAD", "1"),
        ("heloc.csv", "RiskPerformance", "Bad"),
        ("taiwan.csv.gz", "default payment next month", "1"),
        ("gmsc.csv.gz", "SeriousDlqin2yrs", "1"),
        ("lending_club.csv.gz", "loan_status", "Charged Off"),
        ("auto_accepts.csv", "bad", "1"),
        ("as-saved/bankloan_chinese.xls", "违约", "1"),
        ("as-saved/german_third_sheet.xlsx", "RESPONSE", "0"),
        ("as-saved/taiwan_two_header_rows.xlsx", "default payment next month", "1"),
        ("as-saved/hmeq.sas7bdat", "BAD", "1"),
    ],
)
def test_init_then_build_works_on_every_public_file(shared, tmp_path, file, target, bad):
    assert next(iter(list_targets(shared / "data" / file, FileOptions()))) == target
    write_first_config(shared / "data" / file, target, tmp_path / "config.yaml", FileOptions())
    result = scorecard.build(tmp_path / "config.yaml")
    data = result.config.data
    assert data.bad[0] == bad
    assert 0.25 < result.performance.gini.iloc[-1] < 0.85
    if file == "lending_club.csv.gz":
        assert {"recoveries", "total_rec_prncp", "total_pymnt", "last_pymnt_amnt"} <= set(data.exclude)
        assert data.date == "issue_d"
    assert data.special == ((-9, -8, -7) if file == "heloc.csv" else ())
