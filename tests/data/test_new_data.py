from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest

import scorecard
from scorecard.config.data import FileOptions
from scorecard.config.root import Config
from scorecard.data.population.loading import RowsRead
from scorecard.data.population.non_applicants import RowsAside
from scorecard.data.scoring.batch import score_table
from scorecard.data.scoring.opening import read_new_file, real_rows
from scorecard.errors import DataError, DriftError
from scorecard.io.table import Table

HOMES = ["аренда", "своё", "Total"]
DATA = {"target": "bad", "bad": 1, "id": "id"}


def loans(rows, seed=0):
    random = np.random.default_rng(seed)
    home, income, age = random.integers(3, size=rows), random.integers(10, 90, rows), random.integers(18, 70, rows)
    bad = random.random(rows) < 1 / (1 + np.exp(income / 30 + age / 20 - home - 1.5))
    ids = [f"A{n}" for n in range(rows)]
    return pd.DataFrame({"id": ids, "income": income * 1000, "age": age, "home": np.take(HOMES, home), "bad": bad * 1})


@pytest.fixture(scope="module")
def card():
    return scorecard.fit(loans(3000), {"data": DATA}).card


def with_row(frame, position, row):
    extra = pd.DataFrame([row(frame[:position])], columns=frame.columns, dtype=object)
    return pd.concat([frame[:position].astype(object), extra, frame[position:].astype(object)], ignore_index=True)


OTHER_ROWS = {
    "total": (8, lambda above: {"id": "Total", "income": above.income.sum(), "bad": 1}),
    "subtotal": (4, lambda above: {"id": "North Subtotal", "income": 1, "age": 2, "home": "аренда", "bad": 0}),
    "average": (8, lambda above: {"id": "Average", "income": above.income.mean()}),
    "sums alone": (8, lambda above: {"income": above.income.sum(), "age": above.age.sum(), "bad": above.bad.sum()}),
    "sums in any language": (5, lambda above: {"id": "Yhteensä", "income": above.income.sum(), "age": above.age.sum()}),
    "units": (0, lambda above: {"income": "EUR", "age": "years"}),
    "dashes for units": (0, lambda above: {"income": "-", "age": "-"}),
    "the header again": (3, lambda above: {name: name for name in above}),
    "note": (3, lambda above: {"id": "Loans outside policy"}),
}


@pytest.mark.parametrize("kind", OTHER_ROWS)
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_row_that_is_no_applicant_is_left_out_and_named(card, tmp_path, kind, suffix):
    position, row = OTHER_ROWS[kind]
    frame, path = with_row(loans(8), position, row), tmp_path / f"new.{suffix}"
    (frame.to_csv if suffix == "csv" else frame.to_excel)(path, index=False)
    table = read_new_file(card, path, FileOptions())
    assert np.flatnonzero(~real_rows(card, table)).tolist() == [position]
    assert f"Left out 1 row of totals, units or notes: {table.place(position)} " in table.remarks["non-applicants"]


@pytest.mark.parametrize("kind", OTHER_ROWS)
def test_a_row_that_is_no_applicant_is_not_modelled(kind):
    config = Config.model_validate({"data": DATA})
    population = RowsRead.of(config, with_row(loans(300), *OTHER_ROWS[kind])).population(config)
    assert [(step.reason, step.rows) for step in population.description.left_out] == [
        ("The row holds totals, units or a note", 1)
    ]


@pytest.mark.parametrize("position", [0, 8])
@pytest.mark.parametrize(
    "row",
    [
        lambda above: {"id": "A99"},
        lambda above: {"id": "TOTAL-99", "income": 5},
        lambda above: {"id": "A99", "income": above.income.sum(), "age": above.age.sum()},
        lambda above: {"id": "A99", "income": "refused", "age": "refused"},
        lambda above: {"id": "Sum Wong", "income": 5},
        lambda above: {"income": 5000, "home": "Total"},
        lambda above: {"income": "refused", "home": "аренда"},
    ],
)
def test_an_odd_applicant_is_still_an_applicant(card, position, row):
    assert real_rows(card, Table.from_frame(with_row(loans(8), position, row))).all()


@pytest.mark.parametrize("seed", range(20))
def test_no_ordinary_row_is_left_out_of_a_file_with_gaps_and_no_ids(card, seed):
    frame = loans(200, seed).drop(columns=["id", "bad"])
    frame = frame.mask(np.random.default_rng(seed).random(frame.shape) < 0.3)
    assert real_rows(card, Table.from_frame(frame)).all()


def test_rows_left_out_are_counted_over_batches(card):
    table = Table.from_frame(with_row(loans(8), *OTHER_ROWS["total"]))
    aside = RowsAside.of(table, ~real_rows(card, table))
    assert (aside + aside).remarks["non-applicants"].startswith("Left out 2 rows")


@pytest.mark.parametrize("encoding", ["cp1251", "cp866", "koi8-r", "utf-8"])
@pytest.mark.parametrize("others", [b"", b"Z\xfcrich K\xf6ln Orl\xe9ans", "自有住房".encode("gb18030")])
def test_whatever_other_rows_suggest_a_level_is_matched_or_the_file_is_refused(card, tmp_path, encoding, others):
    path = tmp_path / "new.csv"
    path.write_bytes("id,income,age,home\nA1,5,30,своё\n".encode(encoding) + b"A2,5,30," + others + b"\n")
    try:
        table = read_new_file(card, path, FileOptions())
        real_rows(card, table)
        found = table.ids("home")[0]
    except DataError as error:
        found = str(error)
    assert found == "своё" or "--encoding" in found


def test_a_wrong_encoding_is_refused_even_when_named_and_a_new_level_is_not(card, tmp_path):
    path = tmp_path / "new.csv"
    path.write_bytes("id,income,age,home\nA1,5,30,аренда\nA2,5,30,ипотека\n".encode("cp1251"))
    assert real_rows(card, read_new_file(card, path, FileOptions())).all()
    with pytest.raises(DataError, match="--encoding cp1251"):
        real_rows(card, read_new_file(card, path, FileOptions(encoding="cp1252")))


@pytest.mark.parametrize(("on_card", "in_file"), [("NFC", "NFD"), ("NFD", "NFC"), ("NFD", "NFD")])
def test_a_level_whose_accents_are_stored_in_another_way_is_pointed_out(on_card, in_file):
    frame = loans(3000)
    card = scorecard.fit(frame.assign(home=frame.home.str.normalize(on_card)), {"data": DATA}).card
    table = Table.from_frame(frame.assign(home=frame.home.str.normalize(in_file)))
    assert real_rows(card, table).all()
    said = [text for text in table.remarks.values() if "'home'" in text and text.endswith(f"Unicode {on_card}.")]
    assert len(said) == len(table.remarks) == (on_card != in_file)


def test_a_feed_that_is_refused_for_its_accents_is_told_so(card):
    frame = loans(300)
    table = Table.from_frame(frame.assign(home=normalize("NFD", "своё")))
    _, summary = score_table(card, table, rows=real_rows(card, table))
    with pytest.raises(DriftError, match="Convert the text to Unicode NFC"):
        summary.concluded(card, "new.csv", accept_drift=False)


def test_the_first_row_left_out_is_named_in_whatever_order_batches_are_added():
    early, late = RowsAside(0, 1, "row 5", (1,)), RowsAside(2, 1, "row 90", (2,))
    assert (RowsAside() + late + early).first == (early + RowsAside() + late).first == "row 5"
