"""The text of the SQL, in every dialect."""

import re
from dataclasses import replace

import pytest
import sqlglot
from sqlglot import exp

from scorecard.card.bins import Bins
from scorecard.errors import ConfigError
from scorecard.export.options import ExportOptions
from scorecard.export.pack import applicants
from scorecard.export.sql import export
from scorecard.export.sql.dialects import DIALECTS
from scorecard.values.columns import Reading
from scorecard.values.expressions import Name, call
from tests.card.made import made_of, renamed
from tests.export.cards import full_card, random_card
from tests.export.databases import EVERYTHING, open_database
from tests.export.sql_cards import formula_card, level_card, number_card, with_names


def parsed(card, dialect, **options):
    # sqlglot does not know Oracle's suffix for a double.
    text = export(card, ExportOptions(dialect, **options)).replace("e+308d", "e+308")
    (query,) = sqlglot.parse(text, DIALECTS[dialect].sqlglot)
    return query


@pytest.mark.slow
@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_parses_as_one_select(dialect):
    awkward = random_card(0, awkward=True)[0]
    if dialect == "oracle":  # Its names cannot hold double quotes.
        awkward = made_of(awkward, [renamed(awkward, c) for c in awkward.characteristics if '"' not in c.name])
    for card in (awkward, random_card(1)[0], number_card(1, formatted=True), level_card("True", "2.50")):
        query = parsed(card, dialect, **EVERYTHING)
        assert isinstance(query, exp.Select)
        assert len(query.selects) == 8 + len(card.characteristics)
        if dialect != "bigquery":  # sqlglot does not decode the escapes in its names.
            read = {column.name.lower() for column in query.find_all(exp.Column) if column.table == "t"}
            assert read == {*card.readings, *filter(None, [card.source.id])}


@pytest.mark.slow
@pytest.mark.parametrize("dialect", ["sqlserver", "oracle", "snowflake", "bigquery"])
def test_from_the_points_on_other_dialects_score_alike_when_transpiled(dialect):
    """How they read a cell is their own, so DuckDB's first step stands in for that."""
    card = random_card(0)[0]
    numbers = (replace(c, wording=None) for c in card.characteristics if c.bins.type == "number")
    card = made_of(card, [renamed(card, c) for c in numbers])
    query = parsed(card, dialect, **EVERYTHING)
    cells = [f"{name} AS c{n}_{name}_value, NULL AS c{n}_{name}_text" for n, name in enumerate(card.readings, start=1)]
    for step in query.ctes:
        if "read" in step.alias:
            step.set("this", sqlglot.parse_one(f"SELECT id, {', '.join(cells)} FROM applicants"))
    frame = applicants(card)
    with open_database("duckdb") as database:
        database.load(frame)
        database.connection.execute("CREATE MACRO to_binary_double(x) AS CAST(x AS DOUBLE)")
        result = database.run(query.sql("duckdb")).rename(columns=str.lower).sort_values("id")
    expected = card.score(frame, points=True).drop(columns="flags")
    assert result.pop("pd").tolist() == pytest.approx(expected.pop("pd").tolist(), rel=1e-6)
    assert result.to_dict("list") == expected.to_dict("list")


def test_the_points_read_like_the_table():
    text = export(number_card(0.5, 20, special=[-9]), ExportOptions())
    assert (
        "    CASE\n"
        "      WHEN c1_x_value IS NULL THEN 504\n"
        "      WHEN c1_x_value = -9 THEN 503\n"
        "      WHEN c1_x_value < 0.5 THEN 500\n"
        "      WHEN c1_x_value < 20 THEN 501\n"
        "      WHEN c1_x_value >= 20 THEN 502\n"
        "    END AS c1_x_points\n"
    ) in text
    assert len(text.splitlines()) < 50


@pytest.mark.parametrize(
    ("option", "added"),
    [("pd", ["pd"]), ("grade", ["grade"]), ("points", ["points_x"]), ("reasons", [f"reason_{n}" for n in "1234"])],
)
def test_each_option_adds_its_columns(option, added):
    assert parsed(number_card(1), "duckdb", **{option: True}).named_selects == ["id", "score", *added]


def test_the_name_cannot_leave_the_comment():
    card = replace(number_card(1), name="a */\r\nDROP\u2028TABLE b; ${c} \\")
    assert export(card, ExportOptions()).splitlines()[:3] == [
        "-- Scorecard: a */ DROP TABLE b {c} (for postgresql)",
        f"-- Hash: {card.hash}",
        "WITH card_read_1 AS (",
    ]


@pytest.mark.parametrize(
    ("alias", "name"), [("Postgres", "postgresql"), ("T-SQL", "sqlserver"), ("mssql", "sqlserver")]
)
def test_aliases(alias, name):
    assert export(number_card(1), ExportOptions(alias)) == export(number_card(1), ExportOptions(name))


def test_an_unknown_dialect_lists_the_known():
    with pytest.raises(ConfigError, match=r"no SQL dialect 'db2'.*sqlite, duckdb, postgresql, .*spark"):
        export(number_card(1), ExportOptions("db2"))


@pytest.mark.parametrize(
    ("dialect", "table", "written"),
    [
        ("postgresql", 'Risk."New.Loans"', '"risk"."New.Loans"'),
        ("snowflake", "db.risk.loans", '"DB"."RISK"."LOANS"'),
        ("sqlserver", "dbo.[a]]b]", "[dbo].[a]]b]"),
        ("bigquery", "my-project.risk.a`\\", "`my-project`.`risk`.`a\\x60\\x5c`"),
    ],
)
def test_qualified_tables(dialect, table, written):
    assert f"FROM {written} t\n" in export(number_card(1), ExportOptions(dialect, table))


@pytest.mark.parametrize("table", ["", " ", "a..b", "a.b.c.d", '"a', "a."])
def test_what_is_no_table_is_refused(table):
    with pytest.raises(ConfigError, match="not the name of a table"):
        export(number_card(1), ExportOptions(table=table))


@pytest.mark.parametrize(
    ("dialect", "names"), [("mysql", ["a" * 65]), ("postgresql", ["a" * 63 + "b", "a" * 63 + "c"]), ("oracle", ['a"'])]
)
def test_names_that_the_database_cannot_hold_are_refused(dialect, names):
    with pytest.raises(ConfigError, match="Rename it"):
        export(with_names(number_card(1), *names), ExportOptions(dialect))


@pytest.mark.parametrize(
    ("dialect", "literal"),
    [
        ("sqlserver", "NCHAR(233) + '''s' + NCHAR(55357) + NCHAR(56898)"),
        ("oracle", r"TO_CHAR(UNISTR('\00E9''s\D83D\DE42'))"),
    ],
)
def test_a_level_beyond_ascii_is_spelled_by_number_and_shown_in_a_comment(dialect, literal):
    text = export(level_card("é's🙂"), ExportOptions(dialect))
    assert f"= {literal} THEN 500 -- é's🙂\n" in text
    assert re.sub("-- .*", "", text).isascii()


def test_oracle_gets_no_bare_literal_beyond_the_range_of_a_number():
    card = number_card(-1e200, 1e-140, 5, 1e126, special=[1e300], formatted=True, missing=("inf", "-inf"))
    literals = re.findall(r"\b([0-9.]+e[-+]?[0-9]+)(d?)\b", export(card, ExportOptions("oracle")).split("WITH")[1])
    assert {float(number) for number, _ in literals} == {1e200, 1e-140, 1e126, 1e300, 1.797e308}
    assert all(suffix for _, suffix in literals)


def test_sql_server_gets_no_cut_that_it_would_read_as_zero():
    assert "< 2.2250738585072014e-308 THEN" in export(number_card(5e-324), ExportOptions("sqlserver"))


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake"])
def test_a_cell_is_never_cast_to_a_double_in_a_way_that_can_fail(dialect):
    """Neither compiles such a cast of a boolean."""
    for card in (level_card("True", "2.5"), number_card(1), number_card(1, formatted=True)):
        casts = [cast for cast in parsed(card, dialect).find_all(exp.Cast) if cast.is_type(*exp.DataType.REAL_TYPES)]
        assert casts
        for cast in casts:
            assert cast.this.is_string or (isinstance(cast, exp.TryCast) and cast.this.name != "x")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_cast_to_a_number_is_guarded_by_and_alone(dialect):
    for card in (level_card("True", "2.5"), number_card(1), number_card(1, formatted=True)):
        for both in parsed(card, dialect).find_all(exp.And):
            assert not re.search("TO_BINARY", both.sql())
            strict = [cast for cast in both.find_all(exp.Cast) if not isinstance(cast, exp.TryCast)]
            assert not any(cast.is_type(*exp.DataType.REAL_TYPES) for cast in strict)


@pytest.mark.slow
@pytest.mark.parametrize("dialect", DIALECTS)
def test_formulas_crosses_and_segments_parse_in_every_dialect(dialect):
    card, _ = full_card()
    names = [name.lower() for name in parsed(card, dialect, **EVERYTHING).named_selects]
    assert names[-len(card.by_plain_name) - 1 :] == ["segment", *(f"points_{name}" for name in card.by_plain_name)]


def test_a_date_format_that_sql_cannot_read_is_refused():
    card = formula_card(call("days", Name("x"), Name("x")), Bins("number"), x=Reading("date", date_format="%Y-%j"))
    with pytest.raises(ConfigError, match="cannot read the %j"):
        export(card, ExportOptions())
