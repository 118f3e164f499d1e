"""New rows on Spark, read as `intake` reads a table."""

from collections import Counter
from dataclasses import replace
from datetime import date
from typing import cast

import numpy as np

from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Partitions
from scorecard.data.applicants import Applicants
from scorecard.data.description import OutcomeValue
from scorecard.data.scoring.feed import Tally
from scorecard.data.scoring.intake import Intake, nobody_inside, take_in
from scorecard.data.scoring.new_rows import NewData, date_format_of
from scorecard.data.scoring.outsiders import within
from scorecard.errors import DataError
from scorecard.spark.census import as_table, day_counts
from scorecard.spark.partitions import SparkPartitions
from scorecard.spark.sources import Batch, Place, SparkSource, running_starts


def batch_sizes(batches: Partitions[Batch]) -> dict[Place, int]:
    return batches.total(lambda batch: {batch.place: len(batch.cells)})


def take_in_on_spark(
    card: Scorecard, source: SparkSource, batches: SparkPartitions[Batch], until: date | None
) -> tuple[Partitions[Applicants], NewData, dict[str, Tally]]:
    headers, options, known = source.headers_only(), source.options, card.source
    headers.require(card.readings)
    sizes = batch_sizes(batches)
    if not any(sizes.values()):
        raise DataError(f"{source.name} has column names but no rows.")
    starts = running_starts(sizes)
    if header := known.date and headers.find(known.date):
        days, _ = as_table(
            batches.total(lambda batch: day_counts(batch.table(), header, None)), header, source.name, options
        )
        options = options.model_copy(update={"date_format": date_format_of(days, header, known, None)})

    def read(batch: Batch) -> tuple[Intake | None, dict[str, int]]:
        table = replace(batch, options=options).table(starts)
        inside, left_out = within(card, table, np.ones(len(table), bool))
        return take_in(card, table, known, inside, until) if inside.any() else None, left_out

    both = batches.where(lambda batch: len(batch.cells) > 0).map(read)
    found, tallies, left_out = both.total(
        lambda part: ([part[0].found], part[0].tallies, part[1]) if part[0] else ([], {}, part[1])
    )
    if not found:
        raise nobody_inside(source.name, left_out)
    values = sum((Counter({(v.value, v.meaning): v.rows for v in one.outcome_values}) for one in found), Counter())
    outcomes = tuple(OutcomeValue(*value, rows) for value, rows in values.most_common())
    data = replace(found[0], outcome_values=outcomes, too_young=sum(one.too_young for one in found), outside=left_out)
    filled = both.where(lambda part: part[0] is not None)
    return filled.view(lambda part: cast(Intake, part[0]).applicants), data, tallies
