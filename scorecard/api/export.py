"""`scorecard export`: a card in; code that scores as it does, and a test pack for that code, out."""

import csv
from importlib import import_module
from pathlib import Path

from scorecard.card.scorecard import Scorecard
from scorecard.data.scoring.opening import open_card
from scorecard.errors import ConfigError
from scorecard.export.options import ExportOptions, Target
from scorecard.export.pack import EXPECTED, with_expected
from scorecard.io.output import exists, refuse_to_overwrite, write_files
from scorecard.reporting.csv_text import to_csv
from scorecard.reporting.own_files import refuse_users_files


def export_text(card: Scorecard, to: Target, options: ExportOptions) -> str:
    if to not in ("sql", "pmml", "python", "sas"):
        raise ConfigError(f"Cannot export to '{to}'. Choose sql, pmml, python or sas.")
    text: str = import_module(f"scorecard.export.{to}").export(card, options)
    return text


def export_files(card_file: Path, to: Target, options: ExportOptions, output: Path) -> list[Path]:
    card, inputs = open_card(card_file)
    pack = output.parent / f"{output.stem}.test.csv"
    refuse_to_overwrite(inputs, [output, pack])
    # A space keeps a spreadsheet from running a level as a formula, as an apostrophe would, but leaves it that level.
    code, cases = export_text(card, to, options).encode(), to_csv(with_expected(card), guard=" ")
    if exists(pack) and pack.is_file() and not _is_test_pack(pack) and pack.read_bytes() not in (b"", cases):
        refuse_users_files([pack])
    write_files({output: code, pack: cases})
    return [output, pack]


def _is_test_pack(path: Path) -> bool:
    """Of any card. Its rows are numbered from 1, and the last has only blanks, so that added cases show."""
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        try:
            header = next(rows := csv.reader(file), [])
            if not {f"{EXPECTED}score", f"{EXPECTED}pd"} <= set(header):
                return False
            cases = list(rows)
        except csv.Error:
            return False
    numbered = all(row[:1] == [str(number)] for number, row in enumerate(cases, start=1))
    # On pandas 2.3.0, release 0.1.0 wrote a blank level as None.
    return bool(cases) and numbered and set(cases[-1][1 : header.index(f"{EXPECTED}score")]) <= {"", "None"}


def export_card(
    card: Scorecard | str | Path, to: Target, *, dialect: str = "postgresql", table: str = "applicants", **columns: bool
) -> str:
    """The card as text. For SQL, `pd`, `grade`, `points` and `reasons` add columns."""
    return export_text(open_card(card)[0], to, ExportOptions(dialect, table, **columns))
