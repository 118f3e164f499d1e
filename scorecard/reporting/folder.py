"""The output folder of a report: a page, a workbook and tables."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from scorecard.card.storage import to_json
from scorecard.develop.record import Build
from scorecard.io.output import Content, is_input, refuse_to_overwrite
from scorecard.reporting.csv_text import to_csv
from scorecard.reporting.document import Document
from scorecard.reporting.html.drawing import drawn
from scorecard.reporting.own_files import replace_own_files
from scorecard.second_process import begun


def write_report(
    folder: Path,
    stem: str,
    document: Document,
    tables: Mapping[str, pd.DataFrame | None],
    inputs: Sequence[Path],
    *,
    build: Build | None = None,
    beside: Mapping[Path, bytes | None] | None = None,
    also: Mapping[Path, Content] | None = None,
) -> list[Path]:
    """All or none. A table that is None has its file of an earlier run removed. Returns the paths worth printing.

    `beside` are further files of the folder, guarded as the tables are. `also` are at paths that the user named.
    """
    svgs = begun(partial(drawn, document.charts))
    from scorecard.reporting.excel.workbook import to_workbook
    from scorecard.reporting.html.page import to_page

    page, workbook = folder / f"{stem}.html", folder / f"{'scorecard' if build else stem}.xlsx"
    card = {folder / "scorecard.json": to_json(build.card).encode()} if build else {}
    files = {folder / "tables" / f"{name}.csv": None if t is None else to_csv(t) for name, t in tables.items()}
    files |= beside or {}
    files[workbook] = to_workbook(document, build)
    files[page] = to_page(document, svgs()).encode()
    # The card follows its reports, so that a run that is killed never leaves a card without them.
    files |= card
    # An input that only has the name of a table that is not made is no output.
    files = {path: new for path, new in files.items() if new is not None or not is_input(path, inputs)}
    refuse_to_overwrite(inputs, [*files, *(also or ())])
    replace_own_files(folder, page, files, also or {})
    return [page, workbook, *card, folder / "tables", *(path for path, new in (also or {}).items() if new)]
