"""The workbook of a built card with segments, a ratio, a date difference and a cross, recalculated by LibreOffice."""

import numpy as np
import pandas as pd
import pytest

from tests.books import book, outcomes
from tests.libreoffice import recalculated, saved, with_only

pytestmark = pytest.mark.slow
SHEETS = ("Calculator", "Check", "Steps", "Lists")


def test_it_scores_as_python_and_passes_its_check(build, tmp_path):
    frame, rng = book(), np.random.default_rng(1)
    age = pd.to_timedelta(rng.integers(0, 3000, len(frame)), "D")
    frame["loan"], frame["applied"] = rng.integers(1, 40, len(frame)) * 500, "2024-02-29"
    frame["opened"] = (pd.Timestamp("2024-02-29") - age).strftime("%d/%m/%Y")
    risk = -1 + frame.loan / frame.income - age.days / 2000 + 1.5 * (frame.home == "rent") * (frame.ratio > 0.5)
    built = build(
        frame.assign(bad=outcomes(risk)),
        derive={"burden": "loan / income", "months": "months_between(opened, applied)"},
        crosses={"ratio_by_home": ["ratio", "home"]},
        segments={"thin": {"where": "months < 36 OR months IS NULL"}, "thick": {"binning": {"unknown": "neutral"}}},
        selection={"fixed": ["burden", "months", "ratio_by_home"]},
        scaling={"method": "stretch"},
    )
    card, workbook = built.result.card, with_only(built.folder / "scorecard.xlsx", *SHEETS)
    rows = {cell.value: cell.row for cell in workbook["Calculator"]["A"]}
    people = [frame.iloc[0].to_dict() | {"opened": day} for day in ("28/02/2021", "01/03/2021")]
    people[1]["income"] = 0
    filled = []
    for person in people:
        for name in card.readings:
            workbook["Calculator"].cell(rows[name], 2).value = person[name]
        filled.append(saved(workbook))
    for person, segment, found in zip(people, ("thick", "thin"), recalculated(filled, tmp_path), strict=True):
        wanted = card.score_one(person)
        shown = [found["Calculator"].cell(rows[name], 2).value or "" for name in ("Segment", "Score", "Reason 1")]
        assert shown == [segment, wanted["score"], wanted["reason_1"]]
        assert found["Check"]["A4"].value.startswith("Passed")
