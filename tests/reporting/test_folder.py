import os
import subprocess
import sys
from dataclasses import replace

import matplotlib
import pytest

import scorecard
from scorecard.errors import OutputError
from tests.books import contents


@pytest.fixture
def result(loans):
    return scorecard.fit(loans, {"data": {"target": "bad", "bad": 1}})


@pytest.mark.slow
def test_the_saved_card_is_the_fitted_one(german):
    assert scorecard.load(german.folder).hash == german.result.card.hash


@pytest.mark.slow
def test_another_process_writes_the_same_bytes(loans, result, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    result.save(tmp_path / "first")
    loans.to_csv(tmp_path / "loans.csv", index=False)
    code = (
        "import sys, pandas, scorecard;"
        "scorecard.fit(pandas.read_csv(sys.argv[1]), {'data': {'target': 'bad', 'bad': 1}}).save(sys.argv[2])"
    )
    elsewhere = os.environ | {"PYTHONHASHSEED": "1", "TZ": "Asia/Tokyo"}
    subprocess.run([sys.executable, "-c", code, tmp_path / "loans.csv", tmp_path / "second"], check=True, env=elsewhere)
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    assert (tmp_path / "first" / "report.html").read_bytes().count(b"1970-01-02 00:00 UTC") == 1


@pytest.mark.slow
def test_the_callers_matplotlib_settings_neither_matter_nor_change(result, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    result.save(tmp_path / "plain")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black", "font.size": 30}):
        before = matplotlib.rcParams.copy()
        result.save(tmp_path / "styled")
        assert all(matplotlib.rcParams[key] == before[key] for key in before if key != "backend")
    assert contents(tmp_path / "plain") == contents(tmp_path / "styled")


@pytest.mark.slow
def test_a_table_that_is_no_longer_made_goes_and_other_files_stay(result, tmp_path):
    result.save(tmp_path)
    assert (tmp_path / "tables" / "findings.csv").exists()
    (tmp_path / "tables" / "mine.csv").write_text("mine")
    replace(result, findings=[]).save(tmp_path)
    assert not (tmp_path / "tables" / "findings.csv").exists()
    assert (tmp_path / "tables" / "mine.csv").read_text() == "mine"


@pytest.mark.slow
def test_an_input_is_never_overwritten(result, tmp_path):
    data = tmp_path / "tables" / "points.csv"
    data.parent.mkdir()
    data.write_text("applicants")
    with pytest.raises(OutputError, match="own input"):
        result.write(tmp_path, [data], {})
    assert list(contents(tmp_path).values()) == [b"applicants"]
