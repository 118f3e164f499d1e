"""The DATA step, run by a stand-in for SAS: this proves its logic and quoting, not that SAS accepts it."""

import re
from datetime import date

import pandas as pd
import pytest

from scorecard import export_card
from scorecard.errors import ConfigError
from scorecard.export.sas_text import Names
from tests.export.cards import PUBLIC_SETS, full_card, random_card
from tests.export.dated_cards import NO_DATES, NO_PLACEHOLDERS, calendar_card, formats_card, placeholder_card
from tests.export.proof import NO_NUMBERS, assert_scores_as_the_card, cases, edge_card, telling_rows
from tests.export.random_trees import tree_card
from tests.export.sas_subset import Abort, Step


def scored(card, rows):
    program = export_card(card, "sas")
    rows = rows[[name for name in card.readings if name in rows]]
    text = [name for name in rows if rows[name].dtype.kind == "O"]
    rows = rows.fillna(dict.fromkeys(text, ""))
    rows = rows.rename(columns=dict(re.findall(r"/\* The column (.*) must be named (.*) \*/", program)))
    found = pd.DataFrame(Step(program).run(rows.to_dict("records")))
    return found.filter(regex="^card_").rename(columns=lambda name: name.removeprefix("card_"))


@pytest.mark.parametrize("case", cases())
def test_the_step_scores_as_the_card(case):
    card, rows = cases()[case]()
    assert_scores_as_the_card(scored(card, rows), card, rows)


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_the_step_scores_public_data_as_the_card(shared, name):
    card, rows = telling_rows(shared, name)
    assert_scores_as_the_card(scored(card, rows), card, rows)


@pytest.mark.parametrize("made", [full_card, calendar_card, formats_card, placeholder_card, tree_card])
def test_the_step_works_out_expressions_crosses_and_segments(made):
    card, rows = made()
    found = scored(card, rows)
    assert_scores_as_the_card(found, card, rows, also=["segment"] * bool(card.segments))


def test_a_date_may_be_a_sas_date_or_time_or_the_digits_of_its_format():
    card, rows = formats_card()
    times = pd.Series(pd.date_range("1959-12-25 23:00", periods=len(rows), freq="27h"))
    rows = rows.assign(d0=times.where(times.index != 3), d1=times.dt.date[::-1].tolist(), d3=20200229, d7=43890)
    assert_scores_as_the_card(scored(card, rows), card, rows)


@pytest.mark.parametrize("value", [*NO_DATES, 21915])
def test_what_is_not_a_date_stops_the_step(value):
    card, rows = calendar_card()
    with pytest.raises(Abort, match="to holds what is not a date"):
        scored(card, rows.head(1).assign(to=value))


def test_only_a_day_that_means_blank_does_so_also_as_a_sas_date():
    card, rows = placeholder_card()
    stored = rows.head(2).assign(**{"from": [date(1900, 1, 1), date(1900, 1, 2)]})
    assert_scores_as_the_card(scored(card, stored), card, stored)
    for text in NO_PLACEHOLDERS:
        with pytest.raises(Abort, match="to holds what is not a date"):
            scored(card, rows.head(1).assign(to=text))


def test_bad_input_stops_the_step():
    card, rows = edge_card()
    for text in NO_NUMBERS:
        with pytest.raises(Abort, match="point holds text that is not a number"):
            scored(card, rows.head(1).assign(point=text))
    with pytest.raises(Abort, match="card_score must be a numeric column"):
        scored(card, rows.head(1).assign(card_score="5"))
    with pytest.raises(Abort, match="comma"):
        scored(card, rows.drop(columns="comma"))


def test_it_carries_the_name_and_the_hash_in_comments_that_stay_closed():
    card, _ = random_card(0, awkward=True)
    first, second, *_ = export_card(card, "sas").splitlines()
    assert (first, second) == ("/* Scorecard: card * / -- <&> '\" next line */", f"/* Hash: {card.hash} */")


def test_names_are_cut_to_32_bytes_and_stay_distinct():
    names = Names().take_all(["a" * 33, "A" * 32, "收" * 11, "_N_"])
    assert names == {"a" * 33: "a" * 30 + "_2", "A" * 32: "A" * 32, "收" * 11: "收" * 10, "_N_": "_N__2"}


def test_the_table_must_be_a_data_set():
    card, _ = edge_card()
    assert "set loans.new;" in export_card(card, "sas", table="loans.new")
    with pytest.raises(ConfigError, match="not the name of a SAS data set"):
        export_card(card, "sas", table="new loans; run")
