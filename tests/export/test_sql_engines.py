"""The SQL, run on real databases, against Python."""

from contextlib import ExitStack
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from itertools import product
from math import inf, nan

import numpy as np
import pandas as pd
import pytest

from scorecard.card.bins import Bins
from scorecard.card.scale import Scale
from scorecard.errors import ConfigError, DataError
from scorecard.export.options import ExportOptions
from scorecard.export.pack import applicants
from scorecard.export.sql import export
from scorecard.values.columns import Reading
from scorecard.values.dates import DATE_FORMATS
from scorecard.values.expressions import Constant, Name, call
from scorecard.values.parsing import MAX_DEPTH
from tests.card.made import made_of, renamed
from tests.export.cards import AWKWARD_LEVELS, PUBLIC_SETS, full_card, public_card, random_card
from tests.export.databases import EVERYTHING, assert_equals_python, open_database, quoted, scored
from tests.export.dated_cards import NO_DATES, NO_PLACEHOLDERS, calendar_card, placeholder_card, written
from tests.export.proof import bare_card, edge_card, rowless_code_card, telling_rows
from tests.export.random_trees import tree_card
from tests.export.sql_cards import column, formula_card, level_card, number_card, with_names


@pytest.fixture(scope="module")
def opened():
    """Each database is started once, whatever the order of the tests."""
    with ExitStack() as stack:
        yield cache(lambda dialect: stack.enter_context(open_database(dialect)))


@pytest.fixture(
    params=["sqlite", "duckdb", *(pytest.param(server, marks=pytest.mark.slow) for server in ("postgresql", "mysql"))]
)
def database(request, opened):
    return opened(request.param)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "awkward"), [*product(range(4), [False]), (0, True), (1, True)])
def test_random_cards_and_their_packs(database, seed, awkward):
    assert_equals_python(database, *random_card(seed, awkward))


@pytest.mark.parametrize("name", PUBLIC_SETS)
@pytest.mark.slow
def test_the_public_sets(database, shared, name):
    """Only DuckDB is quick enough for every row."""
    card, frame = (public_card if database.dialect == "duckdb" else telling_rows)(shared, name)
    assert_equals_python(database, card, frame)
    assert_equals_python(database, card, applicants(card))


def test_a_card_without_an_id_numbers_the_rows(database):
    card = number_card(1)
    result = scored(database, replace(card, source=replace(card.source, id=None)), column(0, 1, 2), {"x": "BIGINT"})
    assert result["row"].tolist() == [1, 2, 3]


def test_a_card_of_points_alone_gives_a_score_and_refuses_more(database):
    card, rows = bare_card()
    database.load(rows)
    result = database.run(export(card, ExportOptions(database.dialect, points=True)))
    assert sorted(result["score"]) == sorted(card.score(rows, accept_drift=True)["score"])
    for asked in ("pd", "grade", "reasons"):
        with pytest.raises(ConfigError, match=f"gives no {asked}. Export it without --{asked}"):
            export(card, ExportOptions(database.dialect, **{asked: True}))


def test_blanks_infinities_and_codes(database):
    card = number_card(-1, 0.1, special=[-9, 0], missing=("999", "unknown"))
    frame = column(None, nan, inf, -inf, -9.0, 0.0, -0.0, 999.0, -1.0, 0.1, 5e-324, 1e300)
    assert_equals_python(database, card, frame, {"x": "DOUBLE PRECISION"})
    assert_equals_python(database, number_card(missing=("inf",)), frame, {"x": "DOUBLE PRECISION"})


def test_a_text_code_without_a_row_is_blank(database):
    card, rows = rowless_code_card()
    assert card.score(rows, accept_drift=True)["score"].tolist() == [10, 20, 30, 40, 40, 40]
    assert "NOHIT" in applicants(card)["x"].tolist()
    assert_equals_python(database, card, rows)


def test_the_last_bit_of_a_cut_counts(database):
    rng = np.random.default_rng(0)
    cuts = np.sort(rng.normal(size=300) * 10.0 ** rng.integers(-40, 40, 300))
    cuts = cuts[[len(Decimal(repr(cut)).normalize().as_tuple().digits) > 15 for cut in cuts.tolist()]]
    values = np.concatenate([cuts, np.nextafter(cuts, inf), np.nextafter(cuts, -inf)])
    assert_equals_python(database, number_card(*cuts), column(*values.tolist()), {"x": "DOUBLE PRECISION"})


@pytest.mark.parametrize("kind", ["DOUBLE PRECISION", "REAL", "DECIMAL(18, 7)", "TEXT"])
def test_a_value_on_a_cut_joins_the_upper_bin_in_any_type(database, kind):
    # SQLite's own reading of 0.002877 is one bit out.
    texts = ["-0.3", "0.002877", "0.1", "0.7", "0.837", "2", "16.1", "1234.567"]
    card = number_card(*texts, special=[0.3])
    texts += ["0.3", "0.6999999", "0.002876"]
    stored = texts if kind == "TEXT" or "DECIMAL" in kind else map(float, texts)
    assert_equals_python(database, card, column(*stored), {"x": kind}, read_as=column(*map(float, texts)))


def test_whole_numbers(database):
    frame = column(1, 2, 3, -9, None, 2**40)
    assert_equals_python(database, number_card(1.5, 3, special=[-9]), frame, {"x": "BIGINT"})


FORMATTED = ["83.7%", " 83.7 % ", "83.69%", "0.837", "-5%", "(5%)", "$1,200", "1,199.99", "-$1,200.00", "($1,200)"]
FORMATTED += [
    "1 200 €",
    "USD 1,234,567.8",
    "1.2e3",
    "8.37E-1",
    ".5",
    "5.",
    "kr.200",
    "−3",
    "inf",
    "-Infinity",
    "999",
    "99900%",
]
FORMATTED += ["", " ", "NA", "n/a", "-", "\\N", "Unknown", None]


def test_percentages_and_money_as_text(database):
    card = number_card(-1200, -0.05, 0, 0.837, 1200, special=[0.5], formatted=True, missing=("999", "unknown"))
    assert_equals_python(database, card, column(*FORMATTED, " $-   ", "-   €"))
    assert_equals_python(database, card, column(0.837, 1e-7, 1e20, nan, None, 999.0), {"x": "DOUBLE PRECISION"})


def test_a_decimal_comma_is_for_text_alone(database):
    card = number_card(0.837, 1.2, 2, 1200, decimal=",")
    assert_equals_python(database, card, column("83,7%", "1.200", "1,200", "1\u202f200,5 €", "1.199,99", "1,2e3"))
    assert_equals_python(database, card, column(1.234, 1200.0), {"x": "DOUBLE PRECISION"})


@pytest.mark.parametrize("decimal", [".", ","])
def test_text_gets_the_score_of_python_or_none(database, decimal):
    rng = np.random.default_rng(1)
    pieces = [*"1205.,-+()%$e #", "200", ",200", ".200", "1", "EUR", "kr", "x"]
    texts = sorted({"".join(rng.choice(pieces, rng.integers(1, 6))) for _ in range(6000)})
    texts = [text for text in texts if len(text.partition("e")[2]) < 3]
    card = number_card(-200, -1, 0, 0.02, 1, 1.2, 2, 12, 200, 1200, formatted=True, decimal=decimal)
    scores = scored(database, card, column(*texts))["score"]
    read = [text for text, score in zip(texts, scores, strict=True) if pd.notna(score)]
    assert len(read) > 300
    assert scores.dropna().tolist() == card.score(column(*read))["score"].tolist()


@pytest.mark.parametrize("text", ["abc", "12abc", "1.2.3", "1,2,3"])
@pytest.mark.parametrize("formatted", [False, True])
def test_text_that_python_refuses_gets_no_score(database, text, formatted):
    card = number_card(1, 20, formatted=formatted)
    with pytest.raises(DataError):
        card.score(column(text))
    if formatted or database.dialect in ("sqlite", "mysql"):
        assert scored(database, card, column(text)).iloc[0, 1:].isna().all()
    else:
        with pytest.raises(Exception, match=r"invalid input syntax|Could not convert"):
            scored(database, card, column(text))


def test_a_word_for_blank_among_plain_numbers_is_blank(database):
    frame = column("0.5", " 20 ", "NA", " n/a\u00a0", "", " ", "\\N", "#N/A", "NaN", "Unknown", "999.0", None)
    assert_equals_python(database, number_card(1, 20, missing=("unknown", "999")), frame)


def test_sqlite_reads_text_among_numbers():
    frame = column(1, 2.5, "NA", "", " 20 ", "#N/A", "1e2", "inf", "-inf", "INCONNUÉ", None)
    with open_database("sqlite") as database:
        for kind in ("REAL", "TEXT", "BLOB"):
            assert_equals_python(database, number_card(1, 20, missing=("INCONNUÉ",)), frame, {"x": kind})


def test_spellings_of_levels(database):
    levels = [*AWKWARD_LEVELS, "kiwi", "İzmir", "izmir", "10", "-3", "0", "a\rb", "${x}"]
    levels += ["съешь же ещё этих мягких французских булок да выпей чаю"]
    spellings = [str, str.upper, str.lower, str.title, "\t\u3000 {}\u00a0\r\n".format, "{}.0".format, "{}.".format]
    spellings += [lambda level: level.replace(" ", "\u00a0"), "{}.00".format, "{}0".format, "\u2003{}".format]
    values = [spell(level) for level in levels for spell in spellings]
    values += ["\u212aiwi", "KİWİ", "οδοσ", "ecole", "", " ", None, "NaN", "N/É", "999.0", "unseen"]
    assert_equals_python(database, level_card(*levels, missing=("n/é", "999")), column(*values))


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("BIGINT", [1, 0, 10, 10**15, 7, 999, None]),
        ("DOUBLE PRECISION", [1.0, -0.0, 2.5, 0.1, 1e15, 1e-7, 3.5, 7.0, 999.0, inf, nan, None]),
        ("REAL", [1.0, 2.5, 0.1, nan]),
        ("DECIMAL(9, 2)", [Decimal(text) for text in ("1.00", "2.50", "0.10", "10.00", "3.50")]),
    ],
)
def test_levels_stored_as_numbers(database, kind, values):
    card = level_card("0", "1", "10", "2.5", "0.1", "3.50", str(10**15), "1e-07", "nan", missing=("999",))
    stored = [str(value) if isinstance(value, Decimal) else value for value in values]
    assert_equals_python(database, card, column(*stored), {"x": kind}, read_as=column(*values))


def test_levels_stored_as_truth_values_or_all_blank(database):
    assert_equals_python(database, level_card("True", "False"), column(True, False, None), {"x": "BOOLEAN"})
    assert_equals_python(database, level_card("True", "False"), column(1, 0, 2), {"x": "INTEGER"})
    assert_equals_python(database, level_card("True", "False"), column("1", "0.0", "TRUE"))
    assert_equals_python(database, level_card("own"), column(nan, None), {"x": "DOUBLE PRECISION"})


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("BIT(1)", [1, 0, None]),
        ("BIT(16)", [1, 0, 49, 300]),
        ("INT(5) ZEROFILL", [1, 49]),
        ("YEAR", [2020, 2021]),
        ("FLOAT", [0.7, 0.6999999, 1234567.0, 1234569.0]),
        ("VARBINARY(9)", ["1", "49", " 300 "]),
        ("ENUM('300', '0', '49')", ["0", "49", "300"]),
        ("CHAR(9) CHARSET utf16", ["0", "49"]),
    ],
)
@pytest.mark.slow
def test_types_of_mysql_are_read_by_their_values(opened, kind, values):
    database = opened("mysql")
    numbers = number_card(0.7, 1, 49, 300, 2021, 1234568)
    for card in (level_card("True", "False", "49", "300", "2020", "0.7"), numbers, number_card(1, 49, formatted=True)):
        assert_equals_python(database, card, column(*values), {"x": kind})


@pytest.mark.parametrize(("kind", "values"), [("VARBINARY(9)", ["1a", "é", "1"]), ("DATE", ["2020-01-02"])])
@pytest.mark.slow
def test_mysql_takes_no_bytes_or_date_for_the_number_they_start_with(opened, kind, values):
    assert_equals_python(opened("mysql"), level_card("1", "2020", "É"), column(*values), {"x": kind})
    assert scored(opened("mysql"), number_card(1), column(values[0]), {"x": kind})["score"].isna().all()


@pytest.mark.parametrize(
    "setting",
    [
        "character_set_client = latin1, character_set_connection = latin1",
        "character_set_connection = latin1",
        "character_set_client = gbk, character_set_connection = gbk",
        "character_set_client = utf8mb3, character_set_connection = utf8mb3",
        "collation_connection = utf8mb4_general_ci",
        "sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH'",
    ],
)
@pytest.mark.slow
def test_the_settings_of_a_mysql_connection_change_no_result(opened, setting):
    database, (card, frame) = opened("mysql"), beyond_ascii()
    assert_equals_python(database, card, frame)
    query = export(card, ExportOptions("mysql", **EVERYTHING))
    expected = database.run(query)
    database.connection.query(f"SET {setting}")
    try:
        pd.testing.assert_frame_equal(database.run(query), expected)
    finally:
        database.connection.query("SET NAMES utf8mb4, sql_mode = DEFAULT")


@pytest.mark.slow
def test_a_postgresql_client_may_take_the_file_for_latin_1(opened):
    database, (card, frame) = opened("postgresql"), beyond_ascii()
    database.load(frame)
    misread = export(card, ExportOptions()).encode().decode("latin-1")
    assert database.run(misread).sort_values("id")["score"].tolist() == card.score(frame)["score"].tolist()


def beyond_ascii():
    levels = level_card("École", "中文", "🙂", "a\\b", "own", missing=("n/é",))
    money = number_card(1, 1200, formatted=True)
    amounts = renamed(money, replace(money.characteristics[0], wording="Trop élevé 中"), "y")
    frame = column("ÉCOLE", "ecole", "\u3000中文", "🙂", "😀", "a\\b", "own", "N/É")
    card = made_of(levels, [renamed(levels, *levels.characteristics), amounts], score_max=2000)
    return card, frame.assign(y=["1\u00a0200 €", "−3", "5元", "£7"] * 2)


def test_a_collation_merges_no_levels(database):
    if database.dialect == "postgresql":
        database.connection.execute(
            "CREATE COLLATION loose (provider = icu, locale = 'tr-u-ks-level1', deterministic = false)"
        )
    loose = {"sqlite": "NOCASE", "duckdb": "NOCASE.NOACCENT", "postgresql": "loose", "mysql": "latin1_swedish_ci"}
    collation = loose[database.dialect]
    frame = column("école", "ecole", "ÉCOLE", "ècole", "FIX", "1.0")
    assert_equals_python(database, level_card("école", "ecole", "fix", "1"), frame, {"x": f"TEXT COLLATE {collation}"})


def test_the_cap_and_a_steep_scale(database):
    card = replace(number_card(1, 2, 3, 4), score_min=501, score_max=503, recalibrated=Scale(0.001, 502))
    assert_equals_python(database, card, column(0, 1, 2, 3, 4), {"x": "BIGINT"})


@pytest.mark.slow
def test_a_wide_card_with_ties_among_its_reasons(database):
    names = [f"x{n}" for n in range(130)]
    card = replace(with_names(number_card(1, 2), *names), score_max=10**6)
    frame = pd.DataFrame(np.random.default_rng(0).choice(3, (20, 130), p=[0.01, 0.01, 0.98]), columns=names)
    assert_equals_python(database, card, frame.assign(id=range(20)))


@pytest.mark.slow
def test_odd_names_and_an_id_called_score(database):
    card = with_names(number_card(1), "line\nbreak", "back\\slash", "{0}", "id", "total", "?", "%s")
    card = replace(card, source=replace(card.source, id="score"), score_max=10**4)
    assert_equals_python(database, card, pd.DataFrame({name: [0, 1] for name in ["score", *card.readings]}))


def test_long_names_stay_apart(database):
    card = with_names(number_card(1), "收" * 20 + "a", "收" * 20 + "b")
    result = scored(database, card, pd.DataFrame([[1, 0, 1]], columns=["id", *card.readings]))
    assert result.columns.is_unique
    assert result.iloc[0, -2:].tolist() == [500, 501]


@pytest.mark.parametrize("name", ["card_points", "t", "select", "a; DROP TABLE b --"])
def test_the_table_stays_a_name(database, name):
    schema = "public" if database.dialect == "postgresql" else "main"
    database.load(column(1), {"x": "BIGINT"}, quoted(name, "`" if database.dialect == "mysql" else '"'))
    folded = schema if database.dialect == "mysql" else schema.upper()
    for table in (name, f"{folded}.{name}", f"{schema}.{quoted(name)}"):
        result = database.run(export(number_card(1), ExportOptions(database.dialect, table)))
        assert result.to_dict("list") == {"id": [0], "score": [501]}


def test_an_absent_column_is_an_error(database):
    with pytest.raises(Exception, match="column"):
        scored(database, level_card("a"), column("a").rename(columns={"x": "y"}))


@pytest.mark.slow
def test_shared_codes_and_the_wordings_of_rows(database):
    card = edge_card()[0]
    assert_equals_python(database, card, applicants(card))


@pytest.mark.slow
def test_segments_crosses_and_every_operator(database):
    card, rows = full_card()
    assert_equals_python(
        database, card, pd.concat([rows, applicants(card)]).reset_index(drop=True).assign(id=lambda own: own.index)
    )


@pytest.mark.slow
def test_random_formulas(database):
    assert_equals_python(database, *tree_card())


@pytest.mark.slow
@pytest.mark.parametrize("operator", ["add", "subtract", "multiply", "divide"])
def test_arithmetic_past_the_range_of_a_double_stops_no_query(database, operator):
    sizes = [0.0, 5e-324, 1e-200, 0.5, 3.0, 1e200, 1e308, inf]
    frame = pd.DataFrame(product([*sizes, *(-size for size in sizes), nan], repeat=2), columns=["x", "y"])
    tree = call(operator, call("amount", Name("x")), call("amount", Name("y")))
    bins = Bins("number", (-1e305, -1.0, 0.0, 1.0, 1e305), computed=True)
    assert_equals_python(database, formula_card(tree, bins, x=Reading("number"), y=Reading("number")), frame)


def test_whole_numbers_never_divide_as_integers(database):
    one_or_three = call("case", call("less", Name("x"), 2), 1, 3)
    for tree in (call("divide", Name("x"), 2), call("divide", one_or_three, 2), call("divide", 3, Name("x"))):
        card = formula_card(tree, Bins("number", (0.5, 1.5), computed=True), x=Reading("number"))
        assert_equals_python(database, card, column(0, 1, 2, 3, 4, None), {"x": "BIGINT"})


def test_days_and_completed_months_at_month_ends_and_backwards(database):
    assert_equals_python(database, *calendar_card())


def test_a_day_that_means_blank_does_so_with_a_time_too(database):
    card, rows = placeholder_card()
    assert_equals_python(database, card, rows)
    assert [card.score_one(row)["score"] for row in rows.to_dict("records")] == card.score(rows)["score"].tolist()
    assert scored(database, card, rows.head(2).assign(to=NO_PLACEHOLDERS))["score"].isna().all()


def day_card(form=None, missing=()):
    """Its score tells a day from its neighbours."""
    days = call("days", Constant(0.0, "date"), Name("x"))
    rest = call("subtract", days, call("multiply", call("trunc", call("divide", days, 37)), 37))
    bins = Bins("number", tuple(map(float, range(-36, 37))), computed=True)
    return formula_card(rest, bins, x=Reading("date", missing, date_format=form, first_year=1934))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["DATE", "TIMESTAMP"])
def test_stored_dates_are_read_whatever_the_format_of_the_card(database, kind):
    days = ["2020-02-29", "1999-12-31", "2021-03-04", "1980-01-01"]
    frame = column(*(day + " 23:59:59" * (kind == "TIMESTAMP") for day in days), None)
    if database.dialect == "postgresql":
        database.connection.execute("SET DateStyle = 'SQL, MDY'")
    for form in (None, "%d/%m/%Y", "%Y%m%d"):
        assert_equals_python(database, day_card(form, ("1980-01-01",)), frame, {"x": kind})


@pytest.mark.slow
def test_dates_as_text_in_each_format(database):
    days = [date(1970, 1, 1) + timedelta(int(n)) for n in np.random.default_rng(0).integers(30_000, size=30)]
    for form in [*DATE_FORMATS[:: 1 if database.dialect == "sqlite" else 16], "excel", "%d.%m.%Y %H:%M"]:
        texts = [written(day, form) for day in [*days, date(2000, 2, 29)]]
        texts += [f" {texts[0].upper()} ", "2020-02-29", "2021Q3", "N/A", None]
        texts += [texts[1] + time for time in (" 9:30 PM", "T23:59:59Z", ", 10:00") if "%H" not in form]
        assert_equals_python(database, day_card(form), column(*texts))
    assert_equals_python(database, day_card("%d/%m/%Y"), column("1/2/2020", "01/2/2020", "1/12/2020"))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["BIGINT", "DOUBLE PRECISION"])
def test_dates_and_levels_stored_as_numbers(database, kind):
    number = int if kind == "BIGINT" else float
    start = formula_card(
        call("left", Name("x"), 3), Bins("category", groups=(("12",), ("123",))), x=Reading("category")
    )
    for card, values in (
        (day_card("%Y%m%d", ("0",)), [20200229, 19991231, 0]),
        (day_card("excel"), [25569, 43890, 73050]),
        (start, [12, 123, 12345678, 120]),
    ):
        assert_equals_python(database, card, column(*map(number, values), None), {"x": kind})


def test_two_columns_are_compared_as_levels(database):
    tree = call("case", call("equal", Name("x"), Name("y")), "é", "e")
    card = formula_card(tree, Bins("category", groups=(("é",), ("e",))), x=Reading("category"), y=Reading("category"))
    levels = ["École", "école ", "ecole", "МОСКВА", "москва", "7", "7.00", "70", None]
    assert_equals_python(database, card, pd.DataFrame(product(levels, repeat=2), columns=["x", "y"]))


def test_text_that_cannot_be_read_is_no_blank_to_a_formula_or_a_segment(database):
    card, rows = full_card()
    wrong = [{"opened": text} for text in (*NO_DATES, "31/04/2020", "29/02/2100", "1/1/20")] + [{"b": "12abc"}]
    frame = pd.DataFrame([rows.iloc[0].to_dict() | change for change in wrong]).astype({"a": float})
    for row in frame.to_dict("records"):
        with pytest.raises(DataError):
            card.score_one(row)
    assert scored(database, card, frame).iloc[:, 1:].isna().all(axis=None)


def test_a_formula_as_deep_as_may_be_written_runs(database):
    tree = call("months", Name("x"), Constant(0.0, "date"))
    for _ in range(MAX_DEPTH + 5):
        tree = call("add", tree, 1)
    card = formula_card(tree, Bins("number", (30.0,), computed=True), x=Reading("date", date_format="%Y%m%d"))
    assert_equals_python(database, card, column("19700101", "19710101", None))
