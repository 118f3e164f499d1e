"""New rows on Spark, read as `data.new_rows` reads a table."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date

import numpy as np

from scorecard.data.applicants import Applicants
from scorecard.data.columns import Reading
from scorecard.data.description import OutcomeValue
from scorecard.data.new_rows import NewData, date_format_of, read_applicants, read_outcomes
from scorecard.data.source import Source as CardSource
from scorecard.data.table import Table
from scorecard.engines.engine import Partitions
from scorecard.engines.spark.census import as_table, day_counts
from scorecard.engines.spark.partitions import SparkPartitions
from scorecard.engines.spark.sources import Batch, Place, Source, running_starts
from scorecard.errors import DataError


def batch_sizes(batches: Partitions[Batch]) -> dict[Place, int]:
    return batches.total(lambda batch: {batch.place: len(batch.cells)})


def read_new_rows(
    source: Source,
    batches: SparkPartitions[Batch],
    readings: Mapping[str, Reading],
    known: CardSource,
    until: date | None,
    check: Callable[[Table], None],
) -> tuple[Partitions[Applicants], NewData]:
    headers, options = source.headers_only(), source.options
    headers.require(readings)
    sizes = batch_sizes(batches)
    if not any(sizes.values()):
        raise DataError(f"{source.name} has column names but no rows.")
    starts = running_starts(sizes)
    if header := known.date and headers.find(known.date):
        days, _ = as_table(
            batches.total(lambda batch: day_counts(batch.table(), header, None)), header, source.name, options
        )
        options = options.model_copy(update={"date_format": date_format_of(days, header, known, None)})

    def read(batch: Batch) -> tuple[Applicants, NewData]:
        table = replace(batch, options=options).table(starts)
        check(table)
        outcomes, found = read_outcomes(table, known, np.ones(len(table), bool), until)
        return read_applicants(table, readings, outcomes), found

    both = batches.where(lambda batch: len(batch.cells) > 0).map(read)
    found = both.total(lambda part: [part[1]])
    values = sum((Counter({(v.value, v.meaning): v.rows for v in one.outcome_values}) for one in found), Counter())
    outcomes = tuple(OutcomeValue(*value, rows) for value, rows in values.most_common())
    data = replace(found[0], outcome_values=outcomes, too_young=sum(one.too_young for one in found))
    return both.view(lambda part: part[0]), data
