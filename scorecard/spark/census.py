"""Decisions about a whole column, taken on the driver from the counts of its distinct values."""

from collections import Counter

import numpy as np
import pyarrow as pa

from scorecard.arrays import Integers
from scorecard.config.data import FileOptions
from scorecard.data.typed.dates import day_texts
from scorecard.errors import DataError
from scorecard.io.batches import arrow_table
from scorecard.io.cells import Rows
from scorecard.io.table import Table

_MOST_VALUES = 100_000


def bounded(counts: dict[str, int], header: str) -> dict[str, int]:
    if len(counts) > _MOST_VALUES:
        raise DataError(
            f"Column '{header}' has over {_MOST_VALUES:,} different values. Check that it is the right one."
        )
    return counts


def day_counts(table: Table, header: str, rows: Rows) -> dict[str, int]:
    """By the text of the day, without its time."""
    cells, texts = day_texts(table, header, keep_time=False)
    counts: Counter[str] = Counter()
    for text, number in zip(texts, cells.text_counts(rows).tolist(), strict=True):
        counts[text] += number
    return bounded(dict(+counts), header)


def as_table(counts: dict[str, int], header: str, source: str, options: FileOptions) -> tuple[Table, Integers]:
    """A row for each distinct value, and how many real rows each stands for."""
    table = arrow_table(source, pa.table({header: pa.array(list(counts), pa.string())}), options)
    table.place = lambda position: "one row"
    return table, np.array(list(counts.values()), dtype=np.int64)
