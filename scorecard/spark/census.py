"""Decisions about a whole column, taken on the driver from the counts of its distinct values."""

from collections import Counter

from scorecard.arrays import Flags, Integers
from scorecard.data.typed.dates import day_texts
from scorecard.errors import DataError
from scorecard.io.files import value_table
from scorecard.io.table import Table
from scorecard.spark.partitions import SparkPartitions
from scorecard.spark.sources import SparkSource

_MOST_VALUES = 100_000


def census(
    source: SparkSource, parts: SparkPartitions[tuple[Table, Flags]], header: str, *, of_days: bool
) -> tuple[Table, Integers]:
    """Of the chosen rows of each table. A day is counted by its text, without its time."""

    def count(part: tuple[Table, Flags]) -> dict[str, int]:
        table, rows = part
        cells = day_texts(table, header)[0] if of_days else table.cells_as_written(header).as_text()
        counts: Counter[str] = Counter()
        for text, number in zip(cells.texts.to_pylist(), cells.text_counts(rows).tolist(), strict=True):
            counts[text] += number
        if len(counts := +counts) > _MOST_VALUES:
            raise DataError(
                f"Column '{header}' has over {_MOST_VALUES:,} different values. Check that it is the right one."
            )
        return dict(counts)

    return value_table(source.name, header, parts.total(count), source.options)
