"""The Check sheet, recalculated by LibreOffice, passes a sound card and fails an altered one."""

import numpy as np
import pytest

import scorecard
from tests.books import book, settings
from tests.libreoffice import recalculated, saved, with_only

CARDS = {
    "plain": ({}, {}),
    "weighted": ({"weight": "weight"}, {}),
    "frequency": ({"weight": "times", "weight_kind": "frequency"}, {}),
    "stretched": ({}, {"scaling": {"method": "stretch"}, "binning": {"unknown": "neutral"}}),
    "bins": ({}, {"model": {"method": "bins", "l2": 5, "population_bad_rate": 0.02}}),
}
ALTERATIONS = [
    ("plain", "Rows", 1),
    ("plain", "Bads", 1),
    ("plain", "Bads", -10_000),
    ("plain", "Points", 1),
    ("plain", "WoE", 0.0001),
    ("weighted", "Rows", 1),
    ("weighted", "Weighted count", 0.01),
    ("stretched", "Points", -1),
]


@pytest.fixture(scope="module")
def cards(build):
    frame, random = book(), np.random.default_rng(0)
    goods = frame.index[frame.bad == 0]
    frame.loc[goods[:30], "income"] = -1  # Evidence, but no bads.
    frame.loc[goods[30:34], "ratio"] = np.nan  # No evidence.
    frame.loc[goods[40:43], "home"] = "boat"  # Few rows, in a bin of the analyst's.
    extra = {"weight": random.uniform(0.5, 9, len(frame)), "times": random.integers(1, 3, len(frame))}
    own = {"income": {"special": [-1]}, "home": {"groups": [["own"], ["rent", "free"], ["boat"]]}}
    return {
        name: build(
            frame.assign(**{key: values for key, values in extra.items() if key in data.values()}),
            data,
            characteristics=own,
            samples={"test": 0},
            **config,
        )
        for name, (data, config) in CARDS.items()
    }


@pytest.mark.slow
def test_joined_and_neutral_rows_and_rejects_pass(tmp_path):
    frame = book()
    frame.loc[:99, ["income", "ratio"]] = np.nan
    own = {"income": {"join": {"missing": 20_000}, "label": "Income"}, "ratio": {"blanks": "neutral"}}
    config = settings(characteristics=own, rejects={"reject_rate": 0.3})
    scorecard.fit(frame, config, rejects=book(500, 1).drop(columns="bad")).save(tmp_path)
    (workbook,) = recalculated([saved(with_only(tmp_path / "scorecard.xlsx", "Check"))], tmp_path)
    assert workbook["Check"]["A4"].value.startswith("Passed")


def bins_of(sheet):
    rows = list(sheet.iter_rows(values_only=True))
    start = next(number for number, row in enumerate(rows) if "Stored WoE" in row)
    return [dict(zip(rows[start], row, strict=True)) for row in rows[start + 1 :] if row[0]]


@pytest.mark.slow
def test_a_sound_card_passes_under_every_rule(cards, tmp_path):
    workbooks = recalculated([(built.folder / "scorecard.xlsx").read_bytes() for built in cards.values()], tmp_path)
    for (name, built), workbook in zip(cards.items(), workbooks, strict=True):
        bins, points = bins_of(workbook["Check"]), built.result.points
        assert workbook["Check"]["A4"].value.startswith("Passed"), name
        assert {row["Rule"] for row in bins} == {"counts", "0.5 added", built.result.config.binning.unknown}
        assert [row["WoE"] for row in bins] == pytest.approx(points["woe"].tolist(), abs=1e-10)
        leeway = 1 if name == "stretched" else 0.5
        assert [row["Points, unrounded"] for row in bins] == pytest.approx(points["points"].tolist(), abs=leeway)
        iv = sum(table.iv for table in built.result.trail.tables.values())
        assert sum(row["IV part"] for row in bins) == pytest.approx(iv)


@pytest.mark.slow
def test_an_altered_figure_fails(cards, tmp_path):
    altered = []
    for name, heading, change in ALTERATIONS:
        workbook = with_only(cards[name].folder / "scorecard.xlsx", "Check")
        workbook["Points"].cell(6, 1 + list(cards[name].sheet("Points")).index(heading)).value += change
        altered.append(saved(workbook))
    for heading in ("Coefficient", "Stored", "Stored IV", "Stored WoE", "Stored points"):
        workbook = with_only(cards["plain"].folder / "scorecard.xlsx", "Check")
        header = next(cell for row in workbook["Check"].iter_rows() for cell in row if cell.value == heading)
        header.offset(row=1).value += 1
        altered.append(saved(workbook))
    verdicts = [workbook["Check"]["A4"].value[:6] for workbook in recalculated(altered, tmp_path)]
    assert verdicts == ["FAILED"] * len(altered)
