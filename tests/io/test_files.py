import json
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

from scorecard.config.data import FileOptions
from scorecard.errors import ConfigError, DataError
from scorecard.io.files import read_table
from scorecard.io.workbooks import survey


def write_xls(frame, path):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Loans")
    for row, cells in enumerate([frame.columns, *frame.itertuples(index=False)]):
        for column, cell in enumerate(cells):
            if isinstance(cell, pd.Timestamp):
                sheet.write(row, column, cell, xlwt.easyxf(num_format_str="DD/MM/YYYY"))
            elif cell == cell:
                sheet.write(row, column, cell)
    workbook.save(path)


def write_sheets(path, **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append([None if cell != cell else cell for cell in row])
    workbook.save(path)
    return path


def rows_of(frame):
    return [list(frame.columns), *frame.itertuples(index=False)]


WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "ods": lambda frame, path: frame.to_excel(path, index=False),
    "xls": write_xls,
    "sav": pyreadstat.write_sav,
    "parquet": lambda frame, path: frame.astype({"ratio": "float32", "city": "category"}).to_parquet(path),
    "dta": lambda frame, path: frame.astype({"ratio": "float32"}).to_stata(path, write_index=False, version=118),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_population_and_is_refused_when_cut(load, content, book, tmp_path, suffix):
    path = tmp_path / f"loans.{suffix}"
    WRITERS[suffix](book.assign(applied=pd.to_datetime(book.applied)), path)
    assert content(load(path, id="id", date="applied")) == content(load(book, id="id", date="applied"))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(DataError, match="truncated"):
        load(path)


def test_a_folder_of_parquet_files_with_decimals_is_one_table(load, content, book, tmp_path):
    exact = book.assign(ratio=[Decimal(f"{ratio:.3f}") for ratio in book.ratio])
    exact[:100].to_parquet(tmp_path / "part-0.parquet", index=False)
    exact[100:].to_parquet(tmp_path / "part-1.parquet", index=False)
    assert content(load(tmp_path)) == content(load(book))


def test_text_that_calls_itself_xls_is_text(load, content, book, tmp_path):
    book.to_csv(tmp_path / "export.xls", sep="\t", index=False)
    assert content(load(tmp_path / "export.xls")) == content(load(book))


def test_the_data_is_found_under_titles_on_a_later_sheet(load, content, book, tmp_path):
    data = [["Loans"], [], *([None, *row] for row in rows_of(book))]
    data.insert(20, [])
    notes = [["column", "meaning"], ["y", "1 is bad"], ["age", "years"]]
    summary = [["y", "rows"], [0, 200], [1, 100], ["total", 300]]
    path = write_sheets(tmp_path / "loans.xlsx", notes=notes, summary=summary, data=data)
    assert content(load(path)) == content(load(book))
    assert len(read_table(path, FileOptions(), ["age", "city"])) == len(book)


def test_a_count_of_each_outcome_is_not_the_data(load, book, tmp_path):
    path = write_sheets(tmp_path / "loans.xlsx", pivot=[["y", "rows"], [0, 200], [1, 100]], data=rows_of(book))
    assert load(path).description.rows_read == len(book)


def test_two_sheets_that_fit_need_the_config_to_choose(load, book, tmp_path):
    path = write_sheets(tmp_path / "loans.xlsx", old=rows_of(book[:200]), new=rows_of(book))
    with pytest.raises(DataError, match=r"'old', 'new'.*data\.sheet"):
        load(path)
    assert load(path, sheet="OLD").description.rows_read == 200
    with pytest.raises(ConfigError, match="Did you mean 'new'"):
        load(path, sheet="neu")


def test_an_error_in_a_workbook_names_the_sheet_and_row(load, book, tmp_path):
    book = book.astype(object)
    book.loc[10, "income"] = "refused"
    path = write_sheets(tmp_path / "loans.xlsx", data=[[], ["Loans"], *rows_of(book)])
    with pytest.raises(DataError, match="sheet 'data', row 14, column 'income': 'refused'"):
        load(path)


def test_text_columns_of_a_workbook_settle_each_other(load, values, tmp_path):
    rows = [["a", "b", "y"], *[["75.121", "0,5", 0], ["3.451", "1,5", 1]] * 50]
    assert values(load(write_sheets(tmp_path / "loans.xlsx", data=rows)).applicants.columns["a"])[0] == 75121


def test_a_workbook_that_unpacks_too_far_is_refused(load, book, tmp_path, monkeypatch):
    path = write_sheets(tmp_path / "loans.xlsx", data=rows_of(book))
    monkeypatch.setattr(survey, "MAX_UNPACKED_BYTES", 2 * path.stat().st_size)
    with pytest.raises(DataError, match=r"unpacks to.*CSV or Parquet"):
        load(path)


def with_last_row(path, part, end, row):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part] = parts[part].replace(end, row + end)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


FAR_CELL = b'<row r="1048576"><c r="CA1048576" s="0"%s</row>'
REPEATED_CELL = (
    b'<table:table-row table:number-rows-repeated="1048276">'
    b'<table:table-cell table:number-columns-repeated="79" %s/></table:table-row>'
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "part", "end", "row", "empty", "filled"),
    [
        ("a.xlsx", "xl/worksheets/sheet1.xml", b"</sheetData>", FAR_CELL, b"/>", b"><v>1</v></c>"),
        ("a.ods", "content.xml", b"</table:table>", REPEATED_CELL, b"", b'office:value-type="float" office:value="1"'),
    ],
    ids=["xlsx", "ods"],
)
def test_a_vast_sheet_is_refused_unless_it_is_only_formatted(load, book, tmp_path, name, part, end, row, empty, filled):
    path = tmp_path / name
    book.to_excel(str(path), index=False)
    assert load(with_last_row(path, part, end, row % empty)).description.rows_read == len(book)
    book.to_excel(str(path), index=False)
    with pytest.raises(DataError, match=r"reaches row 1,048,57\d and column 79.*stray cell"):
        load(with_last_row(path, part, end, row % filled))


@pytest.mark.slow
def test_too_many_columns_are_refused(load, tmp_path):
    names = ["y", *(f"x{n}" for n in range(10_000))]
    (tmp_path / "wide.csv").write_text(",".join(names))
    workbook = write_sheets(tmp_path / "wide.xlsx", data=[names])
    for source in (tmp_path / "wide.csv", workbook, pd.DataFrame(np.zeros((1, 10_001)))):
        with pytest.raises(DataError, match="10,001 columns, and the limit is 10,000"):
            load(source)


def test_no_room_for_a_thread_is_not_blamed_on_the_file(load, book, tmp_path, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    book.to_csv(tmp_path / "loans.csv", index=False)
    monkeypatch.setattr("threading.Thread.start", refuse)
    with pytest.raises(MemoryError):
        load(tmp_path / "loans.csv")


def test_a_missing_file_offers_its_neighbour(load, tmp_path):
    (tmp_path / "loans.csv").touch()
    with pytest.raises(DataError, match=r"does not exist\. Did you mean 'loans\.csv'"):
        load(tmp_path / "loan.csv")


@pytest.mark.parametrize(
    ("name", "target", "bad", "counts"),
    [("bankloan_chinese.xls", "违约", 1, (700, 183, 8)), ("german_third_sheet.xlsx", "RESPONSE", 0, (1000, 300, 30))],
)
def test_workbooks_load_as_their_authors_saved_them(load, shared, name, target, bad, counts):
    found = load(shared / "data" / "as-saved" / name, target=target, bad=bad)
    assert (found.description.rows_read, found.description.bads_read, len(found.applicants.columns)) == counts


@pytest.mark.slow
@pytest.mark.parametrize(("name", "twin"), [("hmeq.sas7bdat", "hmeq"), ("taiwan_two_header_rows.xlsx", "taiwan")])
def test_originals_load_like_their_csv_twins(load, content, shared, name, twin):
    data = json.loads((shared / "data" / "datasets.json").read_text())[twin]["data"]
    expected, *outcomes = content(load(shared / "data" / data.pop("path"), **data))
    columns, *found = content(load(shared / "data" / "as-saved" / name, **data))
    assert found == outcomes
    pd.testing.assert_frame_equal(pd.DataFrame(columns), pd.DataFrame(expected), rtol=1e-9)
