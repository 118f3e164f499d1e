from functools import partial

import pandas as pd
import pytest

import scorecard
from scorecard.api.score import score_file
from scorecard.cli import commands as cli
from scorecard.config.data import FileOptions
from scorecard.reporting import row_files
from tests.books import book, fit, run, write_config


@pytest.fixture(scope="module")
def card_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("card") / "scorecard.json"
    frame = book().assign(id=range(3000))
    frame.loc[:99, "income"] = 999
    fit(frame, {"id": "id", "missing": [999]}).card.save(path)
    return path


@pytest.fixture
def score(card_file, tmp_path):
    def from_text(text, output="scores.csv", card=card_file, encoding="utf-8", **flags):
        (tmp_path / "new.csv").write_text(text, encoding=encoding)
        score_file(card, tmp_path / "new.csv", tmp_path / output, FileOptions(**flags), points=True)
        if output.endswith("parquet"):
            return pd.read_parquet(tmp_path / output)
        read = partial(pd.read_excel, engine="openpyxl") if output.endswith("xlsx") else pd.read_csv
        return read(tmp_path / output, dtype={"id": str})

    return from_text


@pytest.mark.parametrize("output", ["s.csv", "s.CSV.gz", "s.xlsx", "s.parquet"])
def test_scores_are_written_by_extension_and_ids_stay_text(score, card_file, output):
    new = book(3).assign(id=["007", "12345678901234567890", "=1+1"])
    scored, expected = score(new.to_csv(index=False), output), scorecard.load(card_file).score(new)
    assert scored.id.tolist() == ["007", "12345678901234567890", "'=1+1" if "csv" in output.lower() else "=1+1"]
    assert scored.score.tolist() == expected.score.tolist()
    assert scored.pd.tolist() == pytest.approx(expected.pd.tolist(), rel=1e-14)


def test_an_unknown_extension_or_too_many_rows_for_a_sheet_writes_nothing(score, tmp_path, monkeypatch):
    monkeypatch.setattr(row_files, "SHEET_ROWS", 2)
    for output, cause in (("s.pdf", "Cannot tell the format"), ("s.xlsx", "A sheet holds 2 rows")):
        with pytest.raises(scorecard.ScorecardError, match=cause):
            score(book(3).to_csv(index=False), output)
    assert [path.name for path in tmp_path.iterdir()] == ["new.csv"]


def test_the_card_remembers_its_missing_tokens_and_a_flag_adds_to_them(score):
    text = "ratio,income,home\n0.5,999,own\n0.5,,own\n0.5,998,own\n"
    coded, blank, low = score(text).points_income
    assert coded == blank != low
    assert score(text, missing=["998"]).points_income.tolist() == [blank, blank, blank]


def test_the_cards_decimal_mark_settles_a_lone_ambiguous_number(score):
    text = 'ratio,income,home\n0,"90,000",own\n'
    high, low = score("ratio,income,home\n0,90000,own\n0,90,own\n").points_income
    assert score(text).points_income.item() == high != low
    assert score(text, decimal=",").points_income.item() == low


@pytest.mark.slow
def test_what_the_card_remembers_settles_a_new_file_but_does_not_force_it(score, tmp_path):
    frame = book().replace({"own": "своё", "rent": "аренда"})
    config = write_config(tmp_path, frame, {"encoding": "cp1251", "separator": "~"})
    frame.to_csv(tmp_path / "book.csv", index=False, sep="~", encoding="cp1251")
    expected = scorecard.build(config, tmp_path / "out").card.score(frame.head(9)).score.tolist()
    for separator, encoding in (("~", "cp1251"), (",", "utf-8")):
        text = frame.head(9).to_csv(index=False, sep=separator)
        assert score(text, card=tmp_path / "out", encoding=encoding).score.tolist() == expected


def test_an_empty_row_is_spacing_unless_it_can_be_an_applicant(score):
    assert score("id,ratio,income,home\n1,0.5,100,own\n,,,\n\n2,,,\n").id.tolist() == ["1", "2"]
    assert score("ratio,income,home\n0.5,100,own\n,,\n\n0.1,100,own\n").row.tolist() == [1, 2, 3]
    assert score("ratio,income,home,note\n,,,\n").row.tolist() == [1]


def test_a_bad_flag_is_one_error(card_file, tmp_path):
    failed = run("score", card_file, "new.csv", "-o", "s.csv", "--decimal", ";", cwd=tmp_path)
    assert (failed.returncode, failed.stderr.count("\n")) == (2, 1)
    assert "decimal" in failed.stderr


@pytest.mark.slow
def test_running_out_of_memory_points_to_spark(monkeypatch, capsys):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("scorecard.api.build.build_files", exhausted)
    monkeypatch.setattr("sys.argv", ["scorecard", "build", "config.yaml"])
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    assert "engine: spark" in capsys.readouterr().err


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("scorecard.io.text.batches.BATCH_CHARACTERS", 500)
    monkeypatch.setattr("scorecard.io.files.BATCH_CELLS", 400)


@pytest.mark.slow
@pytest.mark.parametrize(("source", "output"), [("a.csv", "s.parquet"), ("a.parquet", "s.csv"), ("a.dta", "s.csv")])
def test_scoring_in_batches_equals_scoring_at_once(card_file, tmp_path, small_batches, source, output):
    new = book(400, 1)
    write = {"a.csv": partial(new.to_csv, index=False), "a.parquet": new.to_parquet, "a.dta": new.to_stata}[source]
    write(tmp_path / source)
    score_file(card_file, tmp_path / source, tmp_path / output, FileOptions())
    scored = (pd.read_csv if output.endswith("csv") else pd.read_parquet)(tmp_path / output)
    assert scored[["row", "score"]].equals(scorecard.load(card_file).score(new)[["row", "score"]])


@pytest.mark.slow
@pytest.mark.parametrize("doubt", ["0|90,5|own|1", "0,5|90|own|1", "0|90|own|1,5"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_doubt_in_another_batch_gets_two_readings_refused(score, tmp_path, small_batches, doubt, order):
    rows = ["0|90,000|own|1", *["0|90|own|1"] * 200, doubt][::order]
    with pytest.raises(scorecard.ScorecardError, match=rf"line {2 if order > 0 else 203}, .*'90,000'.*--decimal"):
        score("\n".join(["ratio|INCOME|home|unused", *rows]))
    assert [path.name for path in tmp_path.iterdir()] == ["new.csv"]


def test_a_fault_in_a_late_batch_names_its_line_and_writes_nothing(score, tmp_path, small_batches):
    with pytest.raises(scorecard.ScorecardError, match="line 202, column 'income': 'lots'"):
        score("ratio,income,home\n" + "0,5,own\n" * 200 + "0,lots,own\n")
    assert [path.name for path in tmp_path.iterdir()] == ["new.csv"]


def test_a_file_of_no_rows_gives_a_file_of_no_scores(score):
    assert score("ratio,income,home\n").columns[:2].tolist() == ["row", "score"]


@pytest.mark.parametrize("late", [False, True])
def test_one_slip_does_not_change_the_decimal_mark_of_the_other_rows(score, request, late):
    if late:
        request.getfixturevalue("small_batches")
    with pytest.raises(scorecard.ScorecardError, match=r"column 'income': '77,200'.* 77\.2.*--decimal"):
        score("ratio,income,home\n" + '0,"77,200",own\n' * 200 + '0,"1200,5",own\n')


def test_the_summary_names_the_flagged_columns(card_file, tmp_path):
    (tmp_path / "new.csv").write_text("ratio,income,home\n,20000,boat\n0.5,20000,boat\n0.5,5,own\n")
    summary = score_file(card_file, tmp_path / "new.csv", tmp_path / "scores.csv", FileOptions())
    assert summary.flagged_by_column == {"home": 2, "ratio": 1, "income": 1}


@pytest.mark.slow
@pytest.mark.parametrize(("built", "new"), [(".", ","), (",", ".")])
def test_three_decimals_score_alike_in_either_usual_kind_of_file(score, tmp_path, built, new):
    frame = book().assign(income=book().income / 10000 + 0.001)

    def text(mark, separator=None):
        return frame.round(3).to_csv(index=False, decimal=mark, sep=separator or {".": ",", ",": ";"}[mark])

    (tmp_path / "book.csv").write_text(text(built))
    card = fit(None, {"path": tmp_path / "book.csv"}).card
    card.save(tmp_path / "card.json")
    assert score(text(new), card=tmp_path / "card.json").score.equals(card.score(frame.round(3)).score)
    assert score(text(built, ";"), card=tmp_path / "card.json").score.equals(card.score(frame.round(3)).score)
    with pytest.raises(scorecard.ScorecardError, match=r"column 'income'.*--decimal"):
        score(text(new, "|"), card=tmp_path / "card.json")


def test_a_skipped_note_is_reported_from_a_file_of_many_batches(card_file, tmp_path, monkeypatch):
    monkeypatch.setattr("scorecard.io.text.batches.BATCH_CHARACTERS", 500)
    header, *lines = book(60).to_csv(index=False).splitlines()
    (tmp_path / "new.csv").write_text("\n".join([header, *lines[:30], "Loans outside policy", *lines[30:], ""]))
    summary = score_file(card_file, tmp_path / "new.csv", tmp_path / "scores.csv", FileOptions())
    assert summary.rows == 60
    assert "Loans outside policy" in summary.remarks["notes"]
