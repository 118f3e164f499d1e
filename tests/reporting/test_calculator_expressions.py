"""The calculator works out expressions, crosses and segments from the raw inputs, as Python does."""

import os
from dataclasses import fields, replace
from datetime import date, datetime
from itertools import cycle
from math import inf

import pandas as pd
import pytest
from openpyxl import Workbook
from openpyxl.utils.datetime import to_excel

from scorecard.card.evidence import Observed
from scorecard.reporting.document import Document
from scorecard.reporting.excel.calculation import calculate
from scorecard.reporting.excel.calculator import NO_SCORE, NOT_A_DATE, NOT_A_NUMBER, UNUSED, write_calculator
from scorecard.reporting.excel.placed import PrintedPoints
from tests.export.cards import full_card
from tests.export.dated_cards import NO_DATES, NO_PLACEHOLDERS, calendar_card, formats_card, placeholder_card
from tests.export.random_trees import tree_card
from tests.libreoffice import recalculated, saved

pytestmark = pytest.mark.slow


class Calculator:
    """That of a card made by hand, over a bare points table."""

    def __init__(self, card):
        self.card = replace(card, scale=card.scale or full_card()[0].scale)
        self.workbook, starts = Workbook(), {}
        points = self.workbook.create_sheet("Points")
        points.append(["bin", "lower", "points"])
        for c in card.characteristics:
            starts[c.name] = points.max_row + 1
            for slot, row in zip(c.bins.slots, c.rows, strict=True):
                points.append([slot.label, slot.lower, row.points])
        labels = {c.name: [slot.label for slot in c.bins.slots] for c in card.characteristics}
        printed = PrintedPoints({"bin": "A", "lower": "B", "points": "C"}, starts, labels, bases=())
        sheet = self.workbook.create_sheet("Calculator")
        document = Document(**{f.name: "" for f in fields(Document)} | {"title": card.name, "card_hash": card.hash})
        write_calculator(sheet, printed, self.card, document)
        self.rows = {cell.value: cell.row for cell in sheet["A"]}

    def fill_in(self, person):
        for name in self.card.readings:
            value = None if person[name] != person[name] else "inf" if person[name] == inf else person[name]
            # A cell holds a date as its number.
            self.workbook["Calculator"].cell(self.rows[name], 2).value = (
                to_excel(value) if isinstance(value, date) else value
            )
        return self.workbook

    def shown(self, answer):
        return {name: [answer(f"{column}{row}") for column in "BCD"] for name, row in self.rows.items()}

    def as_saved(self, person):
        return self.shown(calculate(self.fill_in(person))["Calculator"].get)

    def in_libreoffice(self, people, folder):
        sheets = (one["Calculator"] for one in recalculated([saved(self.fill_in(one)) for one in people], folder))
        return [
            self.shown(lambda cell, sheet=sheet: "" if sheet[cell].value is None else sheet[cell].value)
            for sheet in sheets
        ]

    def assert_as_python(self, person, shown):
        wanted = self.card.score(pd.DataFrame([person], dtype=object), points=True, accept_drift=True).iloc[0]
        for name in self.card.by_plain_name:
            assert (shown[name][2] or 0) == wanted[f"points_{name}"], (name, person)
        assert [shown[name][0] for name in ("Score", "Grade")] == [wanted["score"], wanted["grade"]]
        assert shown["PD"][0] == pytest.approx(wanted["pd"], rel=1e-12)
        assert shown.get("Segment", [None])[0] == wanted.get("segment")
        assert shown["Flagged inputs"][0] == (wanted["flags"].replace(";", "; ") or "none")
        for place in range(1, 5):
            assert shown.get(f"Reason {place}", [""])[0].removeprefix("R1: ") == wanted[f"reason_{place}"]


def counted(card):
    """The example needs counts."""
    rows = (tuple(replace(row, observed=Observed(10, 10, 1, 0.0)) for row in c.rows) for c in card.characteristics)
    return replace(
        card, characteristics=tuple(replace(c, rows=own) for c, own in zip(card.characteristics, rows, strict=True))
    )


def people_of(rows):
    return rows.head(None if os.environ.get("EVERY_ROW") else 5).to_dict("records")


@pytest.mark.parametrize("made", [full_card, calendar_card, formats_card, tree_card])
def test_the_saved_results_are_those_of_python(made):
    card, rows = made()
    calculator = Calculator(counted(card))
    for person in people_of(rows.head(120)):
        calculator.assert_as_python(person, calculator.as_saved(person))


def test_only_a_day_that_means_blank_does_so_with_a_time_or_as_a_stored_date():
    card, rows = placeholder_card()
    calculator, people = Calculator(counted(card)), rows.to_dict("records")
    for person in [*people, people[0] | {"from": date(9999, 12, 31)}]:
        calculator.assert_as_python(person, calculator.as_saved(person))
    for text in NO_PLACEHOLDERS:
        assert calculator.as_saved(people[0] | {"to": text})["Score"][0] == NO_SCORE


@pytest.mark.parametrize("made", [full_card, formats_card])
def test_libreoffice_scores_as_python(made, tmp_path):
    card, rows = made()
    calculator, people = Calculator(counted(card)), people_of(rows.head(30))
    dates = [name for name, reading in card.readings.items() if reading.type == "date"]
    people[0] |= dict(zip(dates, cycle([date(2020, 1, 31), datetime(2021, 2, 28, 23, 30)])))
    for person, shown in zip(people, calculator.in_libreoffice(people, tmp_path), strict=True):
        calculator.assert_as_python(person, shown)


def test_what_cannot_be_read_gives_a_message_and_no_score():
    card, rows = full_card()
    calculator, person = Calculator(card), rows.iloc[0].to_dict()
    for name, value in [("b", "abc"), *(("applied", text) for text in [*NO_DATES, 5])]:
        shown = calculator.as_saved(person | {name: value})
        assert (shown[name][1], shown["Score"][0]) == (NOT_A_NUMBER if name == "b" else NOT_A_DATE, NO_SCORE), value


def test_it_shows_a_derived_value_and_which_characteristics_another_segment_has():
    card, rows = full_card()
    person = rows.iloc[0].to_dict() | {
        "a": 0.1,
        "b": 0.2,
        "home": "own",
        "opened": "31/01/2019",
        "applied": "2020-02-29",
    }
    shown = Calculator(card).as_saved(person)
    assert shown["total"][:2] == [pytest.approx(0.3), "0.3 to under 0.8"]
    assert shown["months"] == [12, UNUSED, ""]
