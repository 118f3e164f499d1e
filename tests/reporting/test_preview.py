"""A preview calculates nothing, so the workbook carries the results of its formulas and the points of its charts."""

from io import BytesIO

import numpy as np
import openpyxl
import pytest

import scorecard
from scorecard.reporting.excel.calculation import calculate
from tests.books import book
from tests.libreoffice import recalculated, saved, with_only

pytestmark = pytest.mark.slow
LIVE = ("Calculator", "Check", "Steps")


@pytest.fixture(scope="module")
def awkward(build):
    frame = book().replace({"own": "=Ówn & <Σ> _x0041_", "rent": '1.0 "a"  b', "free": "-07"})
    frame.loc[frame.index[frame.bad == 0][:30], "income"] = -1
    frame.loc[:3, "ratio"] = np.nan
    own = {"income": {"special": [-1]}}
    return build(frame, characteristics=own, scaling={"method": "stretch"}, samples={"test": 0})


def formulas(workbook):
    return [(name, cell.coordinate) for name in LIVE for row in workbook[name] for cell in row if cell.data_type == "f"]


def same(ours, theirs):
    return ours == (pytest.approx(theirs, rel=1e-11, abs=1e-13) if type(theirs) in (int, float) else theirs)


def test_every_saved_result_is_what_libreoffice_calculates(german, full, awkward, tmp_path):
    paths = [built.folder / "scorecard.xlsx" for built in (german, full, awkward)]
    # Saving with openpyxl drops the results, so LibreOffice cannot copy them.
    bare = [with_only(path, *LIVE, "Lists") for path in paths]
    contents = [saved(workbook) for workbook in bare]
    assert openpyxl.load_workbook(BytesIO(contents[0]), data_only=True)["Check"]["A4"].value is None
    for path, workbook, theirs in zip(paths, bare, recalculated(contents, tmp_path), strict=True):
        ours = openpyxl.load_workbook(path, data_only=True)
        assert ours["Check"]["A4"].value.startswith("Passed")
        results = {(s, c): (ours[s][c].value, theirs[s][c].value) for s, c in formulas(workbook)}
        assert {place: pair for place, pair in results.items() if not same(*pair)} == {}


@pytest.mark.parametrize("heading", ["Points", "Bads", "WoE"])
def test_the_saved_verdict_is_calculated_and_so_can_fail(german, heading):
    workbook = with_only(german.folder / "scorecard.xlsx", *LIVE, "Lists")
    column = next(cell.column for cell in workbook["Points"][4] if cell.value == heading)
    workbook["Points"].cell(5, column).value += 1
    assert calculate(workbook)["Check"]["A4"].startswith("FAILED")


def test_every_chart_of_every_report_holds_a_copy_of_its_cells(full, loans, tmp_path):
    card = scorecard.fit(loans, {"data": {"target": "bad", "bad": 1}}).card
    scorecard.monitor(card, loans).save(tmp_path / "m")
    scorecard.compare(card, card, loans).save(tmp_path / "c")
    for path in (full.folder / "scorecard.xlsx", tmp_path / "m/monitor.xlsx", tmp_path / "c/compare.xlsx"):
        workbook = openpyxl.load_workbook(path)
        series = [s for sheet in workbook for chart in sheet._charts for part in chart._charts for s in part.series]
        assert series
        for source in (source for s in series for source in (s.cat, s.val, s.xVal, s.yVal) if source):
            reference = source.numRef or source.strRef
            cache = reference.numCache if source.numRef else reference.strCache
            cells = np.ravel(workbook["Chart data"][reference.f.partition("!")[2]])
            copy = {point.idx: float(point.v) if source.numRef else point.v for point in cache.pt}
            assert copy == {place: cell.value for place, cell in enumerate(cells) if cell.value is not None}
            assert cache.ptCount == len(cells)
