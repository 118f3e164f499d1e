import numpy as np
import openpyxl
import pandas as pd
import pytest

import scorecard
from scorecard.errors import ScorecardError
from tests.books import book, fit, run, write_config

FILES = ("tables/points.csv", "scorecard.xlsx")
DEFINED = {
    "derive": {
        "monthly": "income / 12",
        "load": "-ratio * 1000 / monthly",
        "on_file": "months_between(opened, DATE '2024-06-30')",
        "place": "CASE WHEN home = 'own' THEN 'a; b = c' ELSE home END",
    },
    "crosses": {"pair": ["load", "home"]},
    "selection": {"fixed": ["pair", "load", "on_file", "place", "income"]},
    "characteristics": {"income": {"special": [-9, "NOHIT"], "label": "Pay"}, "home": {"special": ["free"]}},
}
SEGMENTS = {
    "segments": {"low": {"where": "monthly < 1800"}, "rest": {}},
    "scaling": {"decimals": 1, "higher_is": "worse", "base_points": True},
}


def applicants(seed):
    frame = book(seed=seed).astype({"income": object})
    days = np.random.default_rng(seed).integers(0, 3000, len(frame)) + 900 * frame.bad
    frame["opened"] = (pd.Timestamp("2010-01-01") + pd.to_timedelta(days, unit="D")).dt.strftime("%d/%m/%Y")
    frame.loc[::11, "income"], frame.loc[::13, "income"], frame.loc[::17, "ratio"] = -9, "NOHIT", -1
    return frame


@pytest.mark.slow
@pytest.mark.parametrize("sections", [{}, DEFINED, DEFINED | SEGMENTS], ids=["plain", "defined", "segments"])
def test_our_own_files_carry_formulas_crosses_segments_and_blanks(tmp_path, sections):
    sections = {"characteristics": DEFINED["characteristics"], **sections}
    config = write_config(tmp_path, applicants(0), {"missing": [-1]}, **sections)
    assert (built := run("build", config, "-o", tmp_path / "out")).returncode == 0, built.stderr
    new = applicants(1)
    new.loc[:30, "home"], new.loc[20:50, "income"], new.loc[40:60, "opened"] = "boat", None, None
    expected = scorecard.load(tmp_path / "out").score(new)["score"].tolist()
    for name in FILES:
        options = ["--baseline", "book.csv", "--target", "bad", "--bad", 1]
        assert (done := run("import", f"out/{name}", "-o", "card.json", *options, cwd=tmp_path)).returncode == 0, done
        card = scorecard.load(tmp_path / "card.json")
        assert card.score(new)["score"].tolist() == expected
        assert scorecard.import_card(tmp_path / "out" / name).card.score(new)["score"].tolist() == expected
        assert scorecard.monitor(card, applicants(0)).tables["stability"].psi.max() == pytest.approx(0, abs=1e-9)
    if "derive" in sections:
        workbook = openpyxl.load_workbook(tmp_path / "out" / FILES[1])
        del workbook["Definitions"]
        workbook.save(tmp_path / "part.xlsx")
        with pytest.raises(ScorecardError, match="does not define its derived values"):
            scorecard.import_card(tmp_path / "part.xlsx")


def test_a_cross_with_a_cell_left_out_or_repeated_is_refused(tmp_path):
    points = fit(book(), crosses={"pair": ["ratio", "home"]}, selection={"fixed": ["pair"]}).points
    for rows in (points.iloc[1:], pd.concat([points, points.head(1)])):
        rows.to_csv(tmp_path / "points.csv", index=False)
        with pytest.raises(ScorecardError, match="cell B2: the cells of pair must take each pair of values once"):
            scorecard.import_card(tmp_path / "points.csv")
