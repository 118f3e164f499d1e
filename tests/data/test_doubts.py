"""Other rows and columns may get a file refused, but never change what is read from a row."""

import random

import pandas as pd
import pytest

from scorecard.config.data import FileOptions
from scorecard.data.typed.doubts import as_one_file
from scorecard.data.typed.reading import read_column
from scorecard.errors import DataError
from scorecard.io.files import read_in_batches, read_table
from scorecard.values.cell import read_cell
from scorecard.values.columns import Reading

ONE_READING = ["7", "007", "0.5", "0,5", "52,00", "1.200,5", "1,200.5", "1 200", "12%", "1e3", "NA", "999", "0.125"]
TWO_READINGS = ["1,200", "1.200", "85.000", "-1.375", "$1,200", "1.200 €", "1.234e2", "2,125%"]
LEVELS = ["01", "1", "1.0", "1.50", "True", "TRUE", "own", "Own ", "NA", "999", "1,200"]


@pytest.fixture
def read(tmp_path, monkeypatch, values):
    # So few rows are then enough for several batches, and for plain numbers to be converted as they are read.
    monkeypatch.setattr("scorecard.io.text.batches.BATCH_CHARACTERS", 60)
    monkeypatch.setattr("scorecard.io.text.tables._SLICE", 4)

    def read(columns, readings, separator, flags, whole=False):
        """The first row's values, or None if the file is refused."""
        path = tmp_path / "new.csv"
        pd.DataFrame(columns).to_csv(path, sep=separator, index=False)
        wanted = list(readings)
        batches = as_one_file(lambda: read_in_batches(path, flags, wanted, FileOptions()))
        tables = [read_table(path, flags, wanted)] if whole else batches
        try:
            rows = [[values(read_column(table, *item))[0] for item in readings.items()] for table in tables]
        except DataError:
            return None
        return [value.lower() if isinstance(value, str) else value for value in rows[0]]

    return read


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_a_row_is_read_alike_however_its_file_grows(read, seed):
    rng = random.Random(seed)
    mark, separator = rng.choice(".,"), rng.choice(",;\t")
    flags = FileOptions(decimal=rng.choice([None, None, None, ".", ","]))
    readings = {"x": Reading("number", ("999",), mark), "level": Reading("category", ("999",))}
    cell = rng.choice(TWO_READINGS if seed % 4 else ONE_READING)
    found = []
    for _ in range(3):
        columns = {"x": [cell], "level": [LEVELS[seed % len(LEVELS)]]}
        spellings = [*rng.sample(ONE_READING + TWO_READINGS, 2), "3", "4"]
        for step in range(3):
            found += [read(columns, readings, separator, flags, whole) for whole in (False, True)]
            for name, cells in columns.items():
                cells += rng.choices(LEVELS if name == "level" else spellings, k=4)
            columns[f"unused {step}"] = rng.choices(["2", rng.choice(ONE_READING + LEVELS)], k=len(columns["x"]))
    assert len({tuple(row) for row in found if row}) <= 1
    if cell in ONE_READING:
        alone = read_cell(cell, readings["x"], "x")
        assert found[0][0] == (alone if alone == alone else None)


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    ("cells", "other", "separator", "mark", "expected"),
    [
        (["1,375", "0,125"], "1", ";", ".", 1.375),
        (["1.375", "0.125"], "1", ";", ".", 1.375),
        (["1.375", "0.125"], "1", ",", ",", 1.375),
        (["1.375", "0.125"], "3,4", ",", ".", 1.375),
        (["85.000", "7"], "0,5", ";", ",", 85000),
        (["85,000", "7"], "0.5", ",", ".", 85000),
        (["$85,000", "7"], "0.5", ";", ".", 85000),
        (["85.000", "7"], "1", ";", ".", None),
        (["85.000 €", "7"], "0.5", ",", ".", None),
        (["85.000", *map("{}.0".format, range(9))], "1", "\t", ",", None),
        (["85,000", "7"], "3,4", ";", ".", None),
        (["85,000", "52,00"], "0.5", ";", ".", None),
        (["1.200", "0.5"], "1", "\t", ",", None),
        (["1.200", *map("{}.5".format, range(40)), "0,5"], "1", "\t", ".", None),
    ],
)
def test_two_readings_are_refused_only_where_there_is_doubt(read, whole, cells, other, separator, mark, expected):
    found = read({"x": cells, "other": other}, {"x": Reading("number", decimal=mark)}, separator, FileOptions(), whole)
    assert found == (expected and [expected])
