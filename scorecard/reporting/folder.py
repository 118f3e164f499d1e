"""The output folder of a report: a page, a workbook and tables.

Its imports are late, so that the process that draws the charts can start before anything heavy is loaded.
"""

from __future__ import annotations

import gc
import os
import signal
from collections.abc import Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing import parent_process
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from scorecard.io.output import Content, is_input, refuse_to_overwrite
from scorecard.reporting.own_files import replace_own_files

if TYPE_CHECKING:
    import pandas as pd

    from scorecard.develop.record import Build
    from scorecard.reporting.charts import Chart
    from scorecard.reporting.document import Document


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
    drawer: Executor | None = None,
) -> list[Path]:
    """All or none. A table that is None has its file of an earlier run removed. Returns the paths worth printing.

    `beside` are further files of the folder, guarded as the tables are. `also` are at paths that the user named.
    """
    drawing = None
    with suppress(BrokenExecutor):
        drawing = drawer.submit(_drawn, document.charts) if drawer else None
    from scorecard.card.storage import to_json
    from scorecard.reporting.csv_text import to_csv
    from scorecard.reporting.excel.workbook import to_workbook
    from scorecard.reporting.html.page import to_page

    page, workbook = folder / f"{stem}.html", folder / f"{'scorecard' if build else stem}.xlsx"
    card = {folder / "scorecard.json": to_json(build.card).encode()} if build else {}
    files = {folder / "tables" / f"{name}.csv": None if t is None else to_csv(t) for name, t in tables.items()}
    files |= beside or {}
    files[workbook] = to_workbook(document, build)
    # If the second process has died or failed, this one draws, and reports any error properly.
    files[page] = to_page(document, drawing.result() if drawing and not drawing.exception() else None).encode()
    # The card follows its reports, so that a run that is killed never leaves a card without them.
    files |= card
    # An input that only has the name of a table that is not made is no output.
    files = {path: new for path, new in files.items() if new is not None or not is_input(path, inputs)}
    refuse_to_overwrite(inputs, [*files, *(also or ())])
    replace_own_files(folder, page, files, also or {})
    return [page, workbook, *card, folder / "tables", *(path for path, new in (also or {}).items() if new)]


def page_drawer() -> Executor:
    """Draws the charts while this process writes the workbook, which saves a quarter of a small build.

    Charts are plain lists, so it never loads pandas, and this process never loads matplotlib.
    """
    drawer = ProcessPoolExecutor(1)
    drawer.submit(_get_ready_to_draw)
    return drawer


def _get_ready_to_draw() -> None:
    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
    gc.set_threshold(200_000)
    import_module("scorecard.reporting.html.svg")
    gc.freeze()


def _drawn(charts: Sequence[Sequence[Chart]]) -> list[list[str]]:
    from scorecard.reporting.html.svg import to_svgs

    return to_svgs(charts)
