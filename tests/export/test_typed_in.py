"""A card with ranges closed on either side, values without points and base points, in every export."""

from dataclasses import replace

import pandas as pd
import pytest

from scorecard.card.units import Units
from scorecard.export.pack import with_expected
from tests.card.typed_in import applicants, typed_in_card
from tests.export.databases import open_database, scored
from tests.export.test_pmml import engine, jpmml, pypmml, with_nulls  # noqa: F401
from tests.export.test_python import loaded
from tests.export.test_sas import scored as by_sas

CARD = typed_in_card()
RESULTS = ("score", "grade", "reason_1", "reason_2")


@pytest.fixture(params=[Units(), Units(1, rises_with_risk=True)], ids=["whole", "decimal and rising"])
def card(request):
    return replace(CARD, units=request.param)


@pytest.fixture(scope="module")
def rows():
    return pd.concat([applicants(), with_expected(CARD)[list(CARD.readings)]], ignore_index=True)


def assert_as_the_card(found, card, rows, names=RESULTS):
    wanted = card.score(rows, points=True)
    for name in names:
        one, other = (frame[name].astype(object).where(frame[name].notna(), "").tolist() for frame in (found, wanted))
        assert one == other, name
    assert found["pd"].astype(float).tolist() == pytest.approx(wanted["pd"].tolist(), nan_ok=True)


def test_the_pack_tries_each_cut_as_printed_and_spoils_one_value_at_a_time():
    pack = with_expected(CARD)
    assert {17.9, 18, 25, 25.1, 25.9, 26, 35, 35.1} <= set(pack["age"])
    assert set(pack["expected_flags"][:-1]) == {"", "age", "debt", "home"}
    assert pack["expected_score"].isna().tolist() == (pack["expected_flags"] != "").tolist()
    assert (pack["expected_score"].min(), pack["expected_score"].max()) == CARD.total_range


def test_the_python_module_scores_as_the_card(card, rows):
    found = pd.DataFrame(map(loaded(card)["score"], rows.to_dict("records")))
    found = found.assign(flags=found["flags"].map(";".join), reason_1=found["reasons"].str[0])
    assert_as_the_card(found, card, rows, ["score", "grade", "flags", "reason_1", "base_points"])


def test_the_sas_step_scores_as_the_card(card, rows):
    assert_as_the_card(by_sas(card, rows), card, rows, [*RESULTS, "base_points"])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Constructing a DataFrame from a list")  # PMML4S gives a short row for no result.
def test_a_pmml_engine_scores_as_the_card(engine, card, rows):  # noqa: F811
    assert_as_the_card(engine(card, with_nulls(rows)), card, rows)


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
def test_a_query_scores_as_the_card(dialect, card, rows):
    card = replace(card, source=replace(card.source, id="position"))
    with open_database(dialect) as database:
        found = scored(database, card, rows.assign(position=range(len(rows))), None)
    assert_as_the_card(found, card, rows, [*RESULTS, "base_points", "points_age", "points_debt"])
