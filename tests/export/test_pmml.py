import faulthandler
import json
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest

from scorecard import export_card
from scorecard.errors import ConfigError
from tests.export.cards import PUBLIC_SETS, full_card, random_card
from tests.export.databases import finite
from tests.export.dated_cards import NO_DATES, calendar_card, formats_card, placeholder_card
from tests.export.proof import NO_NUMBERS, assert_scores_as_the_card, cases, edge_card, telling_rows
from tests.export.random_trees import tree_card
from tests.export.sql_cards import number_card
from tests.outside import need, need_package


@pytest.fixture(scope="module")
def jpmml():
    need(shutil.which("java"), "Java")
    package = need_package("jpmml_evaluator")
    # Java uses SIGSEGV in its ordinary work, which Python's handler would report as a crash.
    faulthandler.disable()
    backend = package.make_backend("jpype")

    def evaluate(card, rows):
        evaluator = package.make_evaluator(export_card(card, "pmml").encode(), backend=backend).verify()
        return evaluator.evaluateAll(rows, nan_as_missing=False)

    return evaluate


@pytest.fixture(scope="module")
def pypmml():
    need(shutil.which("java"), "Java")
    package = need_package("pypmml")

    def evaluate(card, rows):
        # As JSON, since a DataFrame would be sent with ten decimals.
        sent = json.dumps({"columns": list(rows), "data": [list(map(finite, row)) for row in rows.to_numpy()]})
        return pd.DataFrame(**json.loads(package.Model.fromString(export_card(card, "pmml")).predict(sent)))

    yield evaluate
    package.Model.close()


@pytest.fixture(params=["jpmml", "pypmml"])
def engine(request):
    evaluate = request.getfixturevalue(request.param)
    return lambda card, rows: evaluate(card, rows[list(card.readings)].astype(object)).rename(
        columns=lambda name: name.rstrip("_")
    )


def with_nulls(rows):
    return rows.astype(object).where(rows.notna(), None)


@pytest.mark.slow
@pytest.mark.parametrize("case", cases())
def test_an_engine_scores_as_the_card(engine, case):
    card, rows = cases()[case]()
    assert_scores_as_the_card(engine(card, with_nulls(rows)), card, rows)


@pytest.mark.slow
@pytest.mark.parametrize("made", [full_card, calendar_card, formats_card, placeholder_card, tree_card])
def test_an_engine_works_out_expressions_crosses_and_segments(engine, made):
    card, rows = made()
    assert_scores_as_the_card(engine(card, with_nulls(rows)), card, rows, also=["segment"] * bool(card.segments))


@pytest.mark.slow
def test_text_that_an_expression_cannot_read_gets_no_score_in_jpmml(jpmml):
    card, rows = full_card()
    rows = with_nulls(rows.loc[[0] * (len(NO_DATES) + 2), list(card.readings)].reset_index(drop=True))
    rows = rows.assign(applied=["2020-01-01", "2020-01-01", *NO_DATES], b=["1", "abc", *["1"] * len(NO_DATES)])
    assert jpmml(card, rows).score.isna().tolist() == [False] + [True] * (len(rows) - 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_an_engine_scores_public_data_as_the_card(engine, shared, name):
    card, rows = telling_rows(shared, name)
    assert_scores_as_the_card(engine(card, with_nulls(rows)), card, rows)


@pytest.mark.slow
def test_nan_and_the_missing_tokens_are_blank_in_a_number_field(engine):
    card, rows = edge_card()
    rows = rows.head(1).loc[[0] * 8].assign(card_score=[float("nan"), "", "NaN", "Unknown", "999", 999, "999.0", "5"])
    assert_scores_as_the_card(engine(card, rows), card, rows)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("column", "texts"), [("point", NO_NUMBERS), ("comma", NO_NUMBERS), ("card_score", ["abc", "NA"])]
)
def test_text_that_is_no_number_gets_no_score_in_jpmml(jpmml, column, texts):
    card, rows = edge_card()
    rows = with_nulls(pd.concat([rows.head(1)] * (len(texts) + 1), ignore_index=True))
    assert jpmml(card, rows.assign(**{column: ["5", *texts]})).score.isna().tolist() == [False] + [True] * len(texts)


@pytest.mark.slow
@pytest.mark.parametrize("cuts", [(), (1,)])
def test_text_that_is_no_amount_stops_pypmml(pypmml, cuts):
    card = number_card(*cuts, formatted=True)
    assert pypmml(card, pd.DataFrame({"x": ["$0"]})).score.tolist() == [500]
    for text in NO_NUMBERS:
        with pytest.raises(Exception, match="NoSuchElementException"):
            pypmml(card, pd.DataFrame({"x": [text]}))


def test_it_carries_the_name_and_the_hash():
    card, _ = random_card(0, awkward=True)
    header = ElementTree.fromstring(export_card(card, "pmml")).find("{http://www.dmg.org/PMML-4_4}Header")
    assert (header.get("description"), header.get("modelVersion")) == (card.name, card.hash)


def test_a_character_that_xml_cannot_hold_is_refused():
    with pytest.raises(ConfigError, match=r"U\+0007"):
        export_card(replace(edge_card()[0], name="bell\a"), "pmml")
