"""An awkward file or frame gives the clean one's result through build, score and the Python API alike."""

import gzip

import numpy as np
import pandas as pd
import pytest

import scorecard
from scorecard.api.score import score_file
from scorecard.config.data import FileOptions
from scorecard.errors import DataError
from tests import books

CLEAN = books.book(1500).replace({"home": {"own": "propriété", "free": "NA"}})
CLEAN.loc[::9, "income"] = np.nan


def text(frame=CLEAN, **options):
    return frame.to_csv(index=False, **{"lineterminator": "\n"} | options)


def spelled(column, spell, blank=""):
    return CLEAN.assign(**{column: [blank if value != value else spell(value) for value in CLEAN[column]]})


FRAMES = {
    "percent": spelled("ratio", lambda ratio: f"{100 * ratio:.1f}%"),
    "dollars": spelled("income", "${:,.0f}".format),
    "spaces and a comma": spelled("income", lambda income: f"{income:,.0f},00".replace(",", " ", 1)),
    "tokens": spelled("income", str, "#DIV/0!"),
    "padded levels": spelled("home", " {} ".format),
    "float32": CLEAN.astype({"ratio": "float32"}),
    "category": CLEAN.astype({"home": "category", "ratio": "category"}),
    "nullable": CLEAN.convert_dtypes(),
    "arrow": CLEAN.convert_dtypes(dtype_backend="pyarrow"),
    "object": CLEAN.astype(object),
}
FILES = {
    "semicolons": text(sep=";", decimal=",", lineterminator="\r\n").encode("cp1252"),
    "tabs in UTF-16": text(sep="\t").encode("utf-16"),
    "pipes with a BOM": text(sep="|").encode("utf-8-sig"),
    "titles": ("Loans\nTarget: bad\n\n" + text()).encode(),
    "two headers": ("X1,X2,X3,Y\n" + text()).encode(),
    "trailing separators": text(lineterminator=",,\n").encode(),
    "empty rows": text(lineterminator="\n,,,\n").encode(),
    "gzip": gzip.compress(text().encode()),
} | {name: text(frame).encode() for name, frame in FRAMES.items()}


@pytest.fixture(scope="module")
def card():
    card = books.fit(CLEAN).card
    assert len(card.characteristics) == 3
    return card


def built(path):
    return books.fit(None, {"path": path}).card


def scored(card, path):
    card.save(path.with_name("card.json"))
    score_file(path.with_name("card.json"), path, path.with_name("scores.csv"), FileOptions())
    return pd.read_csv(path.with_name("scores.csv")).score.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_an_awkward_file_builds_and_scores_as_the_clean_one(card, tmp_path, name):
    path = tmp_path / "loans.csv"
    path.write_bytes(FILES[name])
    expected = card.score(CLEAN).score.tolist()
    assert scored(card, path) == expected
    assert built(path).score(CLEAN).score.tolist() == expected


@pytest.mark.parametrize("name", FRAMES)
def test_an_awkward_frame_fits_and_scores_as_the_clean_one(card, name):
    expected = card.score(CLEAN)
    pd.testing.assert_frame_equal(card.score(FRAMES[name]), expected)
    pd.testing.assert_frame_equal(books.fit(FRAMES[name]).card.score(CLEAN), expected)


def test_a_later_sheet_with_titles_is_scored(card, tmp_path):
    with pd.ExcelWriter(tmp_path / "loans.xlsx") as workbook:
        pd.DataFrame({"column": CLEAN.columns}).to_excel(workbook, sheet_name="Notes")
        CLEAN.rename(columns=str.upper).to_excel(workbook, sheet_name="Data", startrow=3, startcol=1, index=False)
    assert scored(card, tmp_path / "loans.xlsx") == card.score(CLEAN).score.tolist()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ((text() + "0.5,100\n").encode(), "line 1502: the row has 2 fields"),
        ((text() + "0.5,100,rent,0,9\n").encode(), "line 1502: the row has 5 fields"),
        ((text() + "0.5,12O00,rent,0\n").encode(), "line 1502, column 'income': '12O00'"),
        (text(CLEAN.assign(Income=1)).encode(), "two columns named 'income'"),
        (FILES["gzip"][:-200], "truncated"),
    ],
    ids=["short row", "long row", "typo", "one name twice", "cut archive"],
)
def test_a_faulty_file_is_refused_by_build_and_score(card, tmp_path, content, message):
    path = tmp_path / "loans.csv"
    path.write_bytes(content)
    with pytest.raises(DataError, match=message):
        built(path)
    with pytest.raises(DataError, match=message):
        scored(card, path)
    assert not path.with_name("scores.csv").exists()


def test_a_frame_with_one_name_twice_is_not_scored(card):
    with pytest.raises(DataError, match="two columns named 'income'"):
        card.score(pd.concat([CLEAN, CLEAN.income], axis=1))


def test_booleans_and_codes_score_alike_however_they_come_back():
    frame = CLEAN.assign(ratio=CLEAN.ratio > 0.5, home=CLEAN.home.map({"propriété": 1, "rent": 2, "NA": 3}))
    card = books.fit(frame, characteristics={"home": {"type": "category"}}).card
    assert len(card.characteristics) == 3
    returned = frame.assign(ratio=frame.ratio.map({True: "TRUE", False: "False"}), home=frame.home.astype(float))
    pd.testing.assert_frame_equal(card.score(returned), card.score(frame))


@pytest.mark.slow
def test_no_name_or_address_reaches_any_output(tmp_path):
    people = [f"Quixote{row % 40}" for row in range(len(CLEAN))]
    frame = CLEAN.assign(last_name=people, contact=[f"{person}@example.org" for person in people])
    scorecard.build(books.write_config(tmp_path, frame), tmp_path / "out")
    written = [path for path in (tmp_path / "out").rglob("*.*") if path.suffix != ".xlsx"]
    assert written
    assert not [path.name for path in written if b"quixote" in path.read_bytes().lower()]
    for path in (tmp_path / "out").glob("*.xlsx"):
        sheets = pd.read_excel(path, sheet_name=None, engine="calamine")
        assert not any("Quixote" in sheet.to_csv() for sheet in sheets.values())
