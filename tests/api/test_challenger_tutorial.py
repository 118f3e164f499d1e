import re
import shutil
from zipfile import ZipFile

import pytest

from tests.books import EXAMPLES, ROOT, run


@pytest.mark.slow
def test_the_tutorial_runs_as_printed_and_gives_its_figures(tmp_path):
    page = (ROOT / "docs/challenger.md").read_text(encoding="utf-8")
    assert (EXAMPLES / "bank.yaml").read_text(encoding="utf-8") in page
    for name in ("bank.db", "bank.yaml", "old_card.xlsx"):
        shutil.copy(EXAMPLES / name, tmp_path)
    runs = [run(*line.split(), cwd=tmp_path) for line in re.findall(r"^scorecard (.*)", page, re.MULTILINE)]
    assert [(one.returncode, one.stderr) for one in runs] == [(0, "")] * 4
    printed = "".join(one.stdout for one in runs)
    for figure in ("bad_from: 3", " 9% ", " 331 ", " 296 ", " 0.238 ", " 0.487 "):
        assert figure in page
        assert figure in printed
    assert all((tmp_path / path).is_file() for path in re.findall(r"`(reports/\S+)`", page))
    with ZipFile(tmp_path / "reports/challenger/report.docx") as document:
        assert "Vintage curves" in document.read("word/document.xml").decode()
