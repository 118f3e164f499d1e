"""Expressions from their text to their value, against SQLite and exact arithmetic."""

import sqlite3
import subprocess
import sys
from datetime import date, timedelta
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pandas as pd
import pytest

from scorecard.card.bins import Bins
from scorecard.data.typed.reading import read_column
from scorecard.io.table import Table
from scorecard.values.cell import read_cell
from scorecard.values.columns import Reading, TextColumn
from scorecard.values.levels import level_key
from scorecard.values.lowering import Operand, as_characteristic, lower
from scorecard.values.parsing import Misplaced, parse
from scorecard.values.tolerance import as_by_hand

READINGS = dict.fromkeys("abc", Reading("number")) | dict.fromkeys("st", Reading("category"))
READINGS |= dict.fromkeys("de", Reading("date")) | {"k": Reading("number", codes=("NOHIT",))}
CODES = {"k": (-9.0, -8.0, "NOHIT"), "t": ("n/k",)}


def lowered(text):
    return lower(
        parse(text), lambda term: Operand.of_input(term.name, READINGS[term.name].type, CODES.get(term.name, ()))
    )


def values(text, **cells):
    """None for NULL. A batch and one applicant at a time have to agree."""
    tree, table = lowered(text).expression, Table.from_frame(pd.DataFrame(cells, dtype=object))
    column = tree.evaluate({name: read_column(table, name, READINGS[name]) for name in tree.inputs})
    batch = [(*column.levels, None)[n] for n in column.codes] if isinstance(column, TextColumn) else column.values
    rows, one = (dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)), tree.for_one()
    single = [one({name: read_cell(row[name], READINGS[name], name) for name in tree.inputs}) for row in rows]
    plain = [[level_key(v) if isinstance(v, str) else None if v != v else v for v in own] for own in (batch, single)]
    assert plain[0] * (1 if tree.inputs else len(single)) == plain[1], text
    return plain[1]


def random_text(rng, kind, depth):
    leaves = {"N": ["a", "b", "c", "2.0", "0.0", "(-1.5)"], "S": ["s", "s", "'ab'"], "T": ["a < b", "s IS NULL"]}
    forms = {
        "N": ["(N + N)", "N - N", "N * N", "N / (N)", "-(N)", "abs(N)", "least(N, N)", "greatest(N, N, N)",
              "coalesce(N, N)", "CASE WHEN T THEN N WHEN T THEN N END", "CASE S WHEN 'b' THEN N ELSE N END"],
        "S": ["left(S, 1)", "coalesce(S, S)", "CASE WHEN T THEN S ELSE NULL END"],
        "T": ["N < N", "N >= N", "N = N", "N <> N", "N <= 2", "(T OR T)", "T AND T", "NOT (T)", "N IS NOT NULL",
              "N IN (1, -1.5, b)", "S NOT IN ('a', 'ab')", "S = S", "N BETWEEN N AND N", "(T) = (T)"],
    }  # fmt: skip
    if depth == 0:
        return rng.choice(leaves[kind])
    words = rng.choice(forms[kind]).replace("(", "( ").replace(")", " )").replace(",", " ,").split()
    return " ".join(random_text(rng, word, rng.randrange(depth)) if word in forms else word for word in words)


@pytest.mark.slow
def test_random_expressions_mean_what_they_do_in_sqlite():
    rng, database = Random(0), sqlite3.connect(":memory:")
    cells = {name: rng.choices([0.0, 1.0, 2.0, -1.5, 4.0, None], k=30) for name in "abc"}
    cells["s"] = rng.choices(["a", "ab", "b", "bc", None], k=30)
    pd.DataFrame(cells).to_sql("rows", database)
    database.create_function("first", 2, lambda text, length: text and text[:length])
    for kind in "NST" * 80:
        text = random_text(rng, kind, 4)
        query = text.replace("least", "min").replace("greatest", "max").replace("left", "first")
        expected = [value for (value,) in database.execute(f"SELECT {query} FROM rows")]
        assert values(text, **cells) == pytest.approx(expected), text


def test_durations_count_completed_units_in_both_directions():
    days = [date(2019, 12, 28) + timedelta(n) for n in (0, 3, 34, 62, 63, 64, 366, 428, 429, 1524, -19000)]
    starts, ends = zip(*product(days, days), strict=True)

    def months(start, end):
        if end < start:
            return -months(end, start)
        later = ((start.year + (start.month + n) // 12, (start.month + n) % 12 + 1, start.day) for n in range(700))
        return sum(day <= (end.year, end.month, end.day) for day in later)

    expected = list(map(months, starts, ends))
    assert values("months_between(d, e)", d=starts, e=ends) == expected
    assert values("years_between(d, e)", d=starts, e=ends) == [int(n / 12) for n in expected]
    assert values("days_between(d, '2020-01-01')", d=["2019-12-30 10:15", None, "NA"]) == [2, None, None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("k + 1", [6, None, None, None, None]),
        ("k < 9", [1, None, None, None, None]),
        ("k = -9", [0, 1, None, None, None]),
        ("-9 <> k", [1, 0, None, None, None]),
        ("k = 'nohit'", [0, None, None, 1, None]),
        ("k IN (5, -8, 'NOHIT')", [1, None, 1, 1, None]),
        ("k IS NULL", [0, 1, 1, 1, 1]),
        ("coalesce(t, 'none')", ["x", "none", "none", "1", "true"]),
        ("t = 'N/K'", [0, 1, None, 0, 0]),
        ("t = TRUE", [0, None, None, 1, 1]),
    ],
)
def test_a_special_code_is_null_except_where_it_is_named(text, expected):
    assert values(text, k=[5, -9, -8, "NoHit", None], t=[" X", "n/k", None, 1, True]) == expected


def test_whole_numbers_never_divide_as_integers_and_infinity_is_null():
    assert values("a / b", a=[7, 1, np.inf, 1e300], b=[2, 0, 1, 1e-300]) == [3.5, None, None, None]


@pytest.mark.slow
@pytest.mark.parametrize("sign", "+-*/")
def test_a_result_is_binned_and_compared_as_exact_arithmetic_has_it(sign):
    rng, exactly = Random(sign), {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__"}[sign]
    for _ in range(300):
        a, b = (Fraction(rng.randrange(1, 10 ** rng.randint(1, 8 if sign in "+-" else 4)), 100) for _ in "ab")
        a = a * b if sign == "/" else a
        cut, given = float(getattr(a, exactly)(b)), {"a": float(a), "b": float(b)}
        result, bins = lowered(f"a {sign} b").expression.for_one()(given), Bins("number", (cut,), computed=True)
        assert (bins.assign_one(result), bins.assign_one(result - 1e-5)) == (1, 0)
        assert as_by_hand(np.array([result])) == cut
        assert lowered(f"a {sign} b = c AND NOT a {sign} b > {cut}").expression.for_one()(given | {"c": cut}) == 1


def test_a_result_that_by_hand_is_a_special_code_is_exactly_that():
    assert as_characteristic(lowered("a - b - c"), [0.0]).expression.for_one()({"a": 0.3, "b": 0.1, "c": 0.2}) == 0


@pytest.mark.parametrize(
    ("marked", "problem"),
    [
        ("a ▶b", "sign such as"),
        ("a + ▶(b", "never closed"),
        ("a + 1 ▶ELSE 2", "belongs in a CASE"),
        ("a ▶% 2", "not part of"),
        ("a ▶-- b", "comment"),
        ("a▶; DROP TABLE t", "not part of"),
        ("a + ▶__import__('os')", "no function"),
        ("▶abs(a, b)", "takes 1 value"),
        ("s = ▶'x", "never closed"),
        ("▶a = NULL", "IS NULL"),
        ("d < ▶'31/12/2020'", "not a date"),
        ("left(s, ▶a)", "whole number"),
        ("CASE WHEN ▶a THEN 1 END", "needs a condition"),
        ("coalesce(a, ▶'x')", "needs a number"),
        ("(" * 15 + "▶" + "(" * 500 + "a", "at most 15"),
        ("a+▶" + "+".join("a" * 900), "limit of 30"),
        ("a" * 2000 + "▶a", "limit of 2,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_points_at_its_place(marked, problem):
    with pytest.raises(Misplaced, match=problem) as raised:
        lowered(marked.replace("▶", ""))
    assert raised.value.at == marked.index("▶")


def test_a_column_may_be_called_by_a_word_of_sql():
    assert [term.name for term in parse('limit / order - "a ""b""" * date').names()] == [
        "limit",
        "order",
        'a "b"',
        "date",
    ]


def test_any_jumble_of_words_is_an_expression_or_a_placed_fault():
    words = (
        "a s d k 1 'x' ( ) ( ) , + - * / = < AND NOT IN IS NULL CASE WHEN THEN ELSE END BETWEEN abs left TRUE . DATE"
    )
    rng, sound = Random(0), 0
    for _ in range(3000):
        try:
            term = parse(" ".join(rng.choices(words.split(), k=rng.randint(1, 6))))
            sound += bool(
                lower(term, lambda one: Operand.of_input(one.name, READINGS.get(one.name, READINGS["a"]).type))
            )
        except Misplaced:
            continue
    assert 50 < sound < 1500


@pytest.mark.slow
def test_a_config_without_expressions_does_not_import_the_parser():
    parsed = "c.parse_config({'data': {'target': 'y', 'bad': 1}})"
    code = f"import sys, scorecard.config.loading as c; {parsed}; print(*sys.modules)"
    assert "sqlglot" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
