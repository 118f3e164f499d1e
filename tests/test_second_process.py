import os
import signal
import subprocess
import sys
from functools import partial
from multiprocessing import active_children

import pytest

import scorecard
from scorecard.second_process import begun, second_process
from tests.books import book, contents, run_fresh, write_config

pytestmark = pytest.mark.slow


def test_work_is_done_there_while_it_lives_and_here_after_that():
    before = set(active_children())
    with second_process():
        other = begun(os.getpid)()
        assert other != os.getpid()
        os.kill(other, signal.SIGTERM)
        assert [begun(os.getpid)() for _ in range(2)] == [os.getpid()] * 2
    assert begun(os.getpid)() == os.getpid() and set(active_children()) == before


def test_an_error_is_raised_in_this_process():
    with second_process(), pytest.raises(ValueError, match="invalid literal") as raised:
        begun(partial(int, "x"))()
    assert raised.value.__cause__ is None


def test_the_command_writes_the_bytes_that_one_process_does(tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    config = write_config(tmp_path, book(40_000))
    scorecard.build(config, tmp_path / "one")
    done = run_fresh("build", config, "-o", tmp_path / "two")
    assert (done.returncode, done.stderr) == (0, "")
    assert contents(tmp_path / "one") == contents(tmp_path / "two")


def test_the_first_process_of_a_small_build_loads_neither_statsmodels_nor_matplotlib(tmp_path):
    code = (
        "import sys; from scorecard.cli.commands import app; app(sys.argv[1:], standalone_mode=False);"
        "print({'statsmodels', 'matplotlib'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, "build", write_config(tmp_path, book(1500))]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.endswith("set()\n")
