"""A file as a series of tables, so that one larger than memory can be scored."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import pyarrow as pa

from scorecard.data.cells import Cells
from scorecard.data.conversion import cells_from_arrow, numbered_from
from scorecard.data.doubts import as_one_file
from scorecard.data.files import opened, read_table, typed_tables
from scorecard.data.table import Table
from scorecard.data.text_files import read_text_in_batches
from scorecard.data.text_layout import detect_layout
from scorecard.settings.data import FileOptions

BATCH_CELLS = 3_000_000


def read_in_batches(
    path: Path, options: FileOptions, wanted: Sequence[str], remembered: FileOptions
) -> Iterator[Table]:
    """At least one table, with empty rows kept. A workbook comes whole, since its size has a limit."""
    return as_one_file(lambda: _batches(path, options, wanted, remembered))


def _batches(path: Path, options: FileOptions, wanted: Sequence[str], remembered: FileOptions) -> Iterator[Table]:
    with opened(path) as kind:
        if kind == "text":
            yield from read_text_in_batches(detect_layout(path, options, wanted, remembered), options)
        elif kind == "a workbook":
            yield read_table(path, options, wanted, remembered=remembered, keep_empty_rows=True)
        else:
            yield from typed_tables(path, kind, options, wanted, BATCH_CELLS)


def arrow_table(source: str, batch: pa.RecordBatch | pa.Table, options: FileOptions, first: int = 0) -> Table:
    @cache
    def load(position: int) -> Cells:
        return cells_from_arrow(batch.column(position))

    return Table(source, batch.schema.names, len(batch), load, options=options, place=numbered_from(first))
