import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from shutil import copytree

import openpyxl
import pytest

import scorecard
from scorecard.api.export import export_files
from scorecard.errors import OutputError
from scorecard.export.options import ExportOptions
from scorecard.io.output import refuse_to_overwrite
from scorecard.reporting.own_files import RECORD, replace_own_files


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(folder, text, table="points"):
    names = ["report.html", f"tables/{table}.csv", "scorecard.json"]
    files = dict.fromkeys(folder / f"tables/{name}.csv" for name in ("points", "segments"))
    replace_own_files(folder, folder / names[0], files | {folder / name: text.encode() for name in names}, {})


@pytest.mark.parametrize("name", ["report.html", "scorecard.json", "tables/points.csv"])
@pytest.mark.parametrize("used_before", [False, True])
def test_the_users_file_under_an_outputs_name_stops_the_run(tmp_path, name, used_before):
    if used_before:
        write(tmp_path, "old")
    (tmp_path / "tables").mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(OutputError, match=f"{(tmp_path / name).name}, which was not written by scorecard"):
        write(tmp_path, "new")
    assert contents(tmp_path) == before


def test_the_users_file_under_the_name_of_a_table_that_is_not_made_stays(tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/segments.csv").write_text("mine")
    write(tmp_path, "old")
    write(tmp_path, "new")
    assert (tmp_path / "tables/segments.csv").read_text() == "mine"


def test_converted_line_ends_are_no_edit(tmp_path):
    write(tmp_path, "old\n")
    for name, content in contents(tmp_path).items():
        (tmp_path / name).write_bytes(content.replace(b"\n", b"\r\n"))
    write(tmp_path, "new")
    assert (tmp_path / "report.html").read_text() == "new"


@pytest.mark.slow
def test_reports_without_a_record_are_known_by_their_content(full, german, tmp_path):
    folder = copytree(full.folder, tmp_path / "out")
    # Only the release that had no record wrote such folders, and it had no such table.
    for later in (RECORD, "tables/reasons_by_bin.csv"):
        (folder / later).unlink()
    (folder / "tables/folds.csv").write_text("fold,note\n1,mine\n")
    german.result.save(folder)
    assert contents(folder).keys() == contents(german.folder).keys() | {"tables/folds.csv"}

    (folder / RECORD).unlink()
    openpyxl.load_workbook(folder / "scorecard.xlsx").save(folder / "scorecard.xlsx")
    with pytest.raises(OutputError, match=r"scorecard\.xlsx, which"):
        german.result.save(folder)


def test_runs_into_one_folder_take_turns(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: write(tmp_path / "out", f"run {n}", ("points", "segments")[n % 2]), range(12)))
    left = contents(tmp_path / "out")
    assert left.pop(RECORD)
    assert (len(left), len(set(left.values()))) == (3, 1)


KILLED = """
import itertools, os, pathlib, shutil, signal, sys
import filelock
from scorecard.reporting.own_files import replace_own_files

for moment in itertools.count():
    folder = shutil.copytree("old", pathlib.Path("killed", str(moment)))
    if not os.fork():
        steps = itertools.count()
        sys.addaudithook(
            lambda event, _: event in ("open", "os.rename", "os.remove")
            and next(steps) == moment
            and os.kill(os.getpid(), signal.SIGKILL)
        )
        files = {"report.html": b"new", "tables/points.csv": None, "tables/segments.csv": b"new"}
        files = {folder / name: content for name, content in (files | {"scorecard.json": b"new"}).items()}
        replace_own_files(folder, folder / "report.html", files, {})
        os._exit(0)
    if not os.WIFSIGNALED(status := os.wait()[1]):
        sys.exit(os.WEXITSTATUS(status))
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork") or not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
def test_a_kill_at_any_step_leaves_a_whole_card_and_the_next_run_clears_the_rest(tmp_path):
    write(tmp_path / "old", "old")
    write(tmp_path / "clean", "next")
    subprocess.run([sys.executable, "-c", KILLED], cwd=tmp_path, check=True)
    cards = set()
    for folder in (tmp_path / "killed").iterdir():
        cards.add((folder / "scorecard.json").read_text())
        write(folder, "next")
        assert contents(folder) == contents(tmp_path / "clean")
    assert cards == {"old", "new"}


@pytest.mark.slow
def test_an_export_replaces_a_test_pack_but_not_the_users_file_or_cases(german, full, tmp_path):
    def export(built):
        export_files(built.folder, "sql", ExportOptions(), tmp_path / "loans.sql")

    export(german)
    export(full)
    pack = (tmp_path / "loans.test.csv").read_text()
    for mine in ("id,income\n1,\n", pack + pack.splitlines()[1]):
        (tmp_path / "loans.test.csv").write_text(mine)
        before = contents(tmp_path)
        with pytest.raises(OutputError, match=r"loans\.test\.csv, which"):
            export(german)
        assert contents(tmp_path) == before


@pytest.mark.parametrize("output", ["book/scores.parquet", "book/year=1/new/s.csv", "other/../book/s.csv"])
def test_nothing_is_written_into_a_folder_that_is_being_read(tmp_path, output):
    (tmp_path / "book").mkdir()
    refuse_to_overwrite([tmp_path / "book"], [tmp_path / "book.csv", tmp_path / "book/../s.csv"])
    with pytest.raises(OutputError, match="which this run reads"):
        refuse_to_overwrite([tmp_path / "book"], [tmp_path / output])


def test_a_build_into_its_own_data_is_refused(loans, tmp_path):
    (tmp_path / "book").mkdir()
    loans.to_parquet(tmp_path / "book/part.parquet")
    (tmp_path / "c.yaml").write_text("data: {path: book, target: bad, bad: 1}")
    with pytest.raises(OutputError, match="which this run reads"):
        scorecard.build(tmp_path / "c.yaml", tmp_path / "book")
    assert list(contents(tmp_path / "book")) == ["part.parquet"]
