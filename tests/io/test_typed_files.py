"""Parquet, Stata and SPSS files and workbooks' formulas, whole and in batches."""

import zipfile
from datetime import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from pyarrow import parquet

from scorecard.config.data import FileOptions
from scorecard.errors import DataError
from scorecard.io.files import read_in_batches, read_table


@pytest.fixture(params=["whole", "in batches"])
def read(request, monkeypatch):
    """The cells of some columns as texts, with "" for a blank."""
    monkeypatch.setattr("scorecard.io.files.BATCH_CELLS", 4)

    def read(path, *names, wanted=None):
        wanted = names if wanted is None else wanted
        if request.param == "whole":
            tables = [read_table(path, FileOptions(), wanted)]
        else:
            tables = list(read_in_batches(path, FileOptions(), wanted, FileOptions()))
        read.remarks = " ".join(tables[-1].remarks.values())
        return [[one.cells(one.find(name)).shown(n) for one in tables for n in range(len(one))] for name in names]

    return read


def write(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    parquet.write_table(pa.table(columns), path)


STORED = [
    (pa.array([1, None], pa.int8()), ["1", ""]),
    (pa.array([2**62 + 1, 300]), [str(2**62 + 1), "300"]),
    (pa.array([0.35, 2], pa.float32()), ["0.35", "2"]),
    (pa.array([1.5, None]), ["1.5", ""]),
    (pa.array([Decimal("0.10"), None]), ["0.1", ""]),
    (pa.array(["007", None]), ["007", ""]),
    (pa.array(["a", "b"]).dictionary_encode(), ["a", "b"]),
    (pa.nulls(2), ["", ""]),
    (pa.array([], pa.int64()), []),
]


@pytest.mark.parametrize("seed", range(8))
def test_a_folder_gives_the_values_of_its_files_however_each_names_orders_and_stores_them(read, tmp_path, seed):
    random, expected = np.random.default_rng(seed), []
    for number, choice in enumerate(random.integers(len(STORED), size=5)):
        stored, shown = STORED[choice]
        columns = [(str(random.choice(["income", "Income", "INCOME "])), stored), ("n", [number] * len(stored))]
        write(tmp_path / f"{number}.parquet", **dict(columns[:: random.choice([1, -1])]))
        expected += shown
    assert read(tmp_path, "income") == [expected]


def test_a_file_that_lacks_a_column_is_refused_where_it_is_needed(read, tmp_path):
    write(tmp_path / "a.parquet", age=[30])
    write(tmp_path / "b.parquet", age=[40], income=[5])
    with pytest.raises(DataError, match=r"a\.parquet in .* has no column 'income'"):
        read(tmp_path, "income")
    assert read(tmp_path, "income", wanted=["age"]) == [["", "5"]]
    assert "no column 'income'" in read.remarks


def test_two_columns_of_one_name_in_a_file_are_not_merged(read, tmp_path):
    write(tmp_path / "a.parquet", age=[30], Age=[40])
    with pytest.raises(DataError, match="two columns named"):
        read(tmp_path, "age")


def test_partition_values_are_read_as_written(read, tmp_path):
    for value in ("01", "1", "__HIVE_DEFAULT_PARTITION__", "a%2Fb"):
        write(tmp_path / f"branch={value}" / "part.parquet", age=[30])
    (tmp_path / "_SUCCESS").touch()
    assert read(tmp_path, "branch") == [["01", "1", "", "a/b"]]


def test_a_stray_file_in_a_folder_is_named(read, tmp_path):
    write(tmp_path / "a.parquet", age=[30])
    (tmp_path / "more.csv").write_text("age\n40\n")
    with pytest.raises(DataError, match=r"more\.csv in .* not Parquet"):
        read(tmp_path, "age")


@pytest.mark.parametrize("named", ["", "loans", "loans/data", "loans/data/year=2020"])
@pytest.mark.parametrize(
    ("kind", "log"), [("Delta", "_delta_log/0.json"), ("Hudi", ".hoodie/a"), ("Iceberg", "metadata/v1.metadata.json")]
)
def test_a_table_that_keeps_old_versions_is_refused(read, tmp_path, named, kind, log):
    write(tmp_path / "loans/data/year=2020/a.parquet", age=[30])
    (tmp_path / "loans" / log).parent.mkdir()
    (tmp_path / "loans" / log).touch()
    with pytest.raises(DataError, match=f"{kind} table.*current rows"):
        read(tmp_path / named, "age")


def test_an_int96_date_far_ahead_is_kept(read, tmp_path):
    table = pa.table({"closed": [datetime(9999, 12, 31), datetime(1969, 12, 31, 23)]})
    parquet.write_table(table, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True)
    assert read(tmp_path, "closed") == [["9999-12-31", "1969-12-31"]]


@pytest.mark.parametrize(
    ("frequency", "shown"), [("M", "2020-05"), ("Q", "2020Q2"), ("Q-MAR", "2020-04-01"), ("W", "2020-05-04")]
)
def test_a_period_is_a_date(read, tmp_path, frequency, shown):
    pd.DataFrame({"month": pd.PeriodIndex(["2020-05-06", None], freq=frequency)}).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet", "month") == [[shown, ""]]


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_values_may_share_a_label_or_have_none(read, tmp_path, suffix):
    frame = pd.DataFrame({"age": [30, 40, 50, 60, 70], "home": [1, 2, 3, 4, None]})
    save = pyreadstat.write_dta if suffix == "dta" else pyreadstat.write_sav
    save(frame, tmp_path / f"a.{suffix}", variable_value_labels={"home": {1: "own", 2: "other", 3: "other"}})
    assert read(tmp_path / f"a.{suffix}", "home") == [["own", "other", "other", "4", ""]]


def test_what_spss_declares_missing_is_blank_and_is_mentioned(read, tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"age": [30, 999]}), tmp_path / "a.sav", missing_ranges={"age": [999]})
    assert read(tmp_path / "a.sav", "age") == [["30", ""]]
    assert "'age' as missing" in read.remarks


@pytest.mark.parametrize("compressed", [False, True])
def test_a_cut_spss_file_is_refused(read, tmp_path, compressed):
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(pd.DataFrame({"age": np.arange(200) + 0.5}), path, row_compress=compressed)
    path.write_bytes(path.read_bytes()[:-400])
    with pytest.raises(DataError, match="truncated"):
        read(path, "age")


def with_formula(path, saved=None):
    """B3 is a formula, and so is a title. `saved` is the empty text or the number that it came to."""
    if path.suffix == ".ods":
        document, sheet = OpenDocumentSpreadsheet(), Table(name="Sheet")
        for texts in (["=1"], ["age", "income"], ["30", "=1"], ["40", "5"]):
            sheet.addElement(row := TableRow())
            for text in texts:
                row.addElement(cell := TableCell(formula="of:=1") if text == "=1" else TableCell(valuetype="string"))
                if text == "=1" and saved:
                    cell.setAttribute("valuetype", "float")
                    cell.setAttribute("value", saved)
                elif text != "=1" or saved == "":
                    cell.addElement(P(text=text.replace("=1", "")))
        document.spreadsheet.addElement(sheet)
        document.save(path)
        return path
    workbook = openpyxl.Workbook()
    for row in (["=1"], ["age", "income"], [30, "=1"], [40, 5]):
        workbook.active.append(row)
    workbook.create_sheet("Sums").append(["=1"])
    workbook.save(path)
    if saved is not None:
        with zipfile.ZipFile(path) as archive:
            parts = {name: archive.read(name).decode() for name in archive.namelist()}
        with zipfile.ZipFile(path, "w") as archive:
            for name, xml in parts.items():
                before, found, after = xml.partition('<c r="B3">')
                cell = f'<c r="B3" t="{"n" if saved else "str"}"><f>1</f><v>{saved}</v>'
                archive.writestr(name, before + cell + after[after.index("</c>") :] if found else xml)
    return path


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_a_formula_with_no_saved_value_is_refused_only_in_a_column_that_is_used(read, tmp_path, name):
    path = with_formula(tmp_path / name)
    with pytest.raises(DataError, match=r"sheet 'Sheet', cell B3 \(column 'income'\) holds a formula with no saved"):
        read(path, "age", "income")
    assert read(path, "age") == [["30", "40"]]
    with pytest.raises(DataError, match="cell B3"):
        read_table(path, FileOptions(), ["age"]).ids("income")


@pytest.mark.parametrize("saved", ["", "7"])
@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_a_formula_gives_its_saved_value_even_if_that_is_empty(read, tmp_path, name, saved):
    assert read(with_formula(tmp_path / name, saved), "age", "income")[1] == [saved, "5"]


def test_the_zero_that_stands_in_for_every_result_is_no_saved_value(read, tmp_path):
    with pytest.raises(DataError, match="cell B3"):
        read(with_formula(tmp_path / "a.xlsx", "0"), "age", "income")


def test_a_build_refuses_an_unsaved_formula_unless_its_column_is_excluded(load, book, tmp_path):
    book.assign(twice="=C2*2").to_excel(tmp_path / "loans.xlsx", index=False, engine="openpyxl")
    with pytest.raises(DataError, match="cell H2"):
        load(tmp_path / "loans.xlsx")
    assert load(tmp_path / "loans.xlsx", exclude="twice").description.rows_read == len(book)
