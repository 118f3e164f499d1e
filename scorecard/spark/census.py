"""Decisions about a whole column, taken on the driver from the counts of its distinct values."""

from collections import Counter
from collections.abc import Callable, Mapping

from scorecard.arrays import Integers
from scorecard.data.typed.dates import day_texts
from scorecard.errors import DataError
from scorecard.io.cells import Rows
from scorecard.io.files import value_table
from scorecard.io.table import Table
from scorecard.spark.partitions import SparkPartitions
from scorecard.spark.sources import Batch, SparkSource

_MOST_VALUES = 100_000


def census(
    source: SparkSource, batches: SparkPartitions[Batch], header: str, count: Callable[[Batch], Mapping[str, int]]
) -> tuple[Table, Integers]:
    def bounded(batch: Batch) -> dict[str, int]:
        if len(counts := count(batch)) > _MOST_VALUES:
            raise DataError(
                f"Column '{header}' has over {_MOST_VALUES:,} different values. Check that it is the right one."
            )
        return dict(counts)

    return value_table(source.name, header, batches.total(bounded), source.options)


def day_counts(table: Table, header: str, rows: Rows) -> Counter[str]:
    """By the text of the day, without its time."""
    cells, texts = day_texts(table, header, keep_time=False)
    counts: Counter[str] = Counter()
    for text, number in zip(texts, cells.text_counts(rows).tolist(), strict=True):
        counts[text] += number
    return +counts
