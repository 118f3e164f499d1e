"""A file as a series of tables, so that one larger than memory can be scored."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import pandas as pd
import pyarrow as pa

from scorecard.data.cells import Cells
from scorecard.data.conversion import cells_from_arrow
from scorecard.data.files import opened, read_table
from scorecard.data.table import Table, check_width
from scorecard.data.text_files import read_text_in_batches
from scorecard.data.text_layout import detect_layout
from scorecard.settings.data import FileOptions

BATCH_CELLS = 3_000_000


def read_in_batches(
    path: Path, options: FileOptions, wanted: Sequence[str], remembered: FileOptions
) -> Iterator[Table]:
    """At least one table, with empty rows kept. A workbook comes whole, since its size has a limit."""
    with opened(path) as kind:
        if kind == "text":
            yield from read_text_in_batches(detect_layout(path, options, wanted, remembered), options)
        elif kind == "Parquet":
            yield from _parquet(path, options)
        elif kind == "a workbook":
            yield read_table(path, options, wanted, remembered=remembered, keep_empty_rows=True)
        else:
            yield from _statistical(path, options, sas=kind == "SAS data")


def _numbered_from(first: int) -> Callable[[int], str]:
    return lambda position: f"row {first + position + 1:,}"


def arrow_table(source: str, batch: pa.RecordBatch | pa.Table, options: FileOptions, first: int = 0) -> Table:
    @cache
    def load(position: int) -> Cells:
        return cells_from_arrow(batch.column(position))

    return Table(source, batch.schema.names, len(batch), load, options=options, place=_numbered_from(first))


def _parquet(path: Path, options: FileOptions) -> Iterator[Table]:
    from pyarrow import dataset

    source = dataset.dataset(path, format="parquet", partitioning="hive")
    check_width(path.name, len(source.schema.names))
    first, rows = 0, max(BATCH_CELLS // max(len(source.schema.names), 1), 1)
    for fragment in source.get_fragments():
        # A row group at a time: a scan of the whole file would read ahead of us without bound.
        for group in fragment.split_by_row_group():
            for batch in filter(len, group.to_table(schema=source.schema).to_batches(rows)):
                yield arrow_table(path.name, batch, options, first)
                first += len(batch)
    if not first:
        yield arrow_table(path.name, source.schema.empty_table(), options)


def _statistical(path: Path, options: FileOptions, *, sas: bool) -> Iterator[Table]:
    rows, first = BATCH_CELLS // 100, 0
    with (
        pd.read_sas(path, format="sas7bdat", encoding=options.encoding or "infer", chunksize=rows)
        if sas
        else pd.read_stata(path, chunksize=rows)
    ) as chunks:
        for chunk in chunks:
            table = Table.from_frame(chunk, options, path.name)
            table.place = _numbered_from(first)
            yield table
            first += len(chunk)
    if not first:
        yield read_table(path, options, ())
