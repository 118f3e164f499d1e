"""A file as a series of tables, so that one larger than memory can be scored."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from scorecard.arrays import Integers
from scorecard.card.source import FileHabits
from scorecard.config.data import FileOptions
from scorecard.io.cells import Cells
from scorecard.io.conversion import cells_from_arrow, numbered_from
from scorecard.io.files import opened, read_table, typed_tables
from scorecard.io.table import Table
from scorecard.io.text.layout import detect_layout
from scorecard.io.text.tables import read_text_in_batches

BATCH_CELLS = 3_000_000


def read_in_batches(path: Path, options: FileOptions, wanted: Sequence[str], remembered: FileHabits) -> Iterator[Table]:
    """At least one table, with empty rows kept. A workbook comes whole, since its size has a limit."""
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


def value_table(source: str, header: str, counts: Mapping[str, int], options: FileOptions) -> tuple[Table, Integers]:
    """A row for each distinct value of a column, and how many real rows each stands for."""
    table = arrow_table(source, pa.table({header: pa.array(list(counts), pa.string())}), options)
    table.place = lambda position: "one row"
    return table, np.array(list(counts.values()), dtype=np.int64)
