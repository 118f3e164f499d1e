import errno
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from scorecard.errors import OutputError
from scorecard.io.output import write_files


@pytest.fixture
def earlier(tmp_path):
    for name in ("a.txt", "b.xlsx", "notes.txt"):
        (tmp_path / name).write_text("old")
    return contents(tmp_path)


def contents(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.rglob("*")}


def test_only_the_named_files_are_replaced_or_removed(tmp_path, earlier):
    write_files({tmp_path / "a.txt": b"new", tmp_path / "b.xlsx": None})
    assert contents(tmp_path) == {"a.txt": "new", "notes.txt": "old"}


def test_a_full_disk_leaves_earlier_output_intact(tmp_path, earlier):
    def fill(file):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OutputError, match=r"c\.csv: no space left"):
        write_files({tmp_path / "a.txt": b"new", tmp_path / "tables/c.csv": fill})
    assert contents(tmp_path) == earlier


def test_a_workbook_open_in_excel_leaves_earlier_output_intact(tmp_path, earlier, monkeypatch):
    replace = Path.replace

    def locked(source, target):
        if "b.xlsx" in (source.name, target.name):
            raise PermissionError(errno.EACCES, "Permission denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(OutputError, match=r"b\.xlsx.*close it"):
        write_files({tmp_path / "a.txt": b"new", tmp_path / "b.xlsx": b"new"})
    assert contents(tmp_path) == earlier


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
def test_a_killed_run_leaves_earlier_output_intact_and_the_next_one_tidies_up(tmp_path, earlier):
    program = (
        "import os, pathlib, signal; from scorecard.io.output import write_files; here = pathlib.Path();"
        "write_files({here / 'a.txt': b'new', here / 'b.xlsx': lambda file: os.kill(os.getpid(), signal.SIGKILL)})"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=False).returncode == -signal.SIGKILL
    assert earlier.items() <= contents(tmp_path).items()
    write_files({tmp_path / "a.txt": b"old", tmp_path / "b.xlsx": b"old"})
    assert contents(tmp_path) == earlier
