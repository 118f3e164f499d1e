import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorecard.reporting.csv_text import to_csv


def read(frame):
    return list(csv.reader(io.StringIO(to_csv(frame).decode(), newline="")))


def test_whole_numbers_have_no_point_and_blanks_are_empty():
    frame = pd.DataFrame({"a": [1.0, np.nan, -0.0], "b": pd.array([2**62, None, -3]), "c": ["中文", None, "x"]})
    assert to_csv(frame) == f"a,b,c\n1,{2**62},中文\n,,\n0,-3,x\n".encode()


@given(st.lists(st.floats(allow_nan=False), min_size=1))
def test_every_float_reads_back_exactly(numbers):
    assert [float(row[0]) for row in read(pd.DataFrame({"x": numbers}))[1:]] == numbers


@pytest.mark.parametrize(
    "text", ["=1+1", "+a", "-", "@home", "-1+1", "-inf", "=a,b", "\t=3+3", " =1", "\r@a", "\0=1", "＝1", "\t7"]
)
def test_text_that_looks_like_a_formula_gets_an_apostrophe_in_cells_and_headers(text):
    assert read(pd.DataFrame({text: [text]})) == [[f"'{text}"]] * 2


@pytest.mark.parametrize("text", ["-7", "+1.5", "-1e-3", "a=b", 'say "no", twice', "two\nlines", "a\rb", " x ", ""])
def test_other_text_reads_back_unchanged(text):
    assert read(pd.DataFrame({"x": [text]})) == [["x"], [text]]


@pytest.mark.parametrize("text", ["a;=1+1", "a\t=1+1"])
def test_text_that_another_separator_would_split_into_a_formula_is_quoted(text):
    assert to_csv(pd.DataFrame({"x": [text]})).decode() == f'x\n"{text}"\n'


def test_mixed_values_and_repeated_headers_are_kept_apart():
    frame = pd.DataFrame([[1, "a"], [True, "b"], [2.0, None]], columns=["x", "x"], dtype=object)
    assert to_csv(frame) == b"x,x\n1,a\ntrue,b\n2,\n"


def test_a_frame_without_rows_keeps_its_header():
    assert to_csv(pd.DataFrame(columns=["a", "b"])) == b"a,b\n"
