"""New rows on Spark, read as one file is read in memory."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from scorecard.arrays import Flags
from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Partitions
from scorecard.data.applicants import Applicants
from scorecard.data.population.non_applicants import Place, RowsAside
from scorecard.data.scoring.feed import Tally
from scorecard.data.scoring.new_rows import Intake, NewData, date_format_of, take_in_batch
from scorecard.data.scoring.opening import real_rows
from scorecard.data.typed.doubts import evidence, refuse_doubtful, unsettled
from scorecard.io.table import Table
from scorecard.spark.census import census
from scorecard.spark.partitions import SparkPartitions
from scorecard.spark.sources import Batch, SparkSource

Answer = TypeVar("Answer")


def applicant_rows(card: Scorecard, table: Table) -> Flags:
    return real_rows(card, table, more_rows=True)


def read_as_one_file(
    source: SparkSource, batches: SparkPartitions[Batch], step: Callable[[Table, Place], Answer]
) -> SparkPartitions[Answer]:
    """The step's answer for each batch, unless the batches together leave a decimal mark in doubt."""

    def read(batch: Batch) -> tuple[Answer, Any]:
        table = batch.table()
        table.marks_seen = {}
        return step(table, batch.place), table.marks_seen

    both = batches.map(read)
    if columns := unsettled(source.headers_only(), both.total(lambda part: part[1])):
        facts = batches.total(lambda batch: {fact: [batch.place] for fact in evidence(batch.table(), columns)})
        first = set(map(min, facts.values()))
        witnesses = batches.where(lambda batch: batch.place in first).gathered()
        refuse_doubtful((batch.table() for batch in sorted(witnesses, key=lambda batch: batch.place)), columns, None)
    return both.view(lambda part: part[0])


def take_in_on_spark(
    card: Scorecard, source: SparkSource, batches: SparkPartitions[Batch], until: date | None
) -> tuple[Partitions[Applicants], NewData, dict[str, Tally]]:
    headers, options, known = source.headers_only(), source.options, card.source
    headers.require(card.readings)
    if header := known.date and headers.find(known.date):
        tables = batches.view(Batch.table).view(lambda table: (table, applicant_rows(card, table)))
        days, _ = census(source, tables, header, of_days=True)
        options = options.model_copy(update={"date_format": date_format_of(days, header, known, None)})

    def read(table: Table, place: Place) -> tuple[Intake, RowsAside]:
        rows, table.options = applicant_rows(card, table), options
        return take_in_batch(card, table, known, rows, until, with_groups=True), RowsAside.of(table, ~rows, place)

    both = read_as_one_file(source, batches, read)
    found, tallies, aside = both.total(lambda part: (part[0].found, part[0].tallies, part[1]))
    found.check_rows_remain()
    applicants = both.where(lambda part: part[0].found.rows > 0).view(lambda part: part[0].applicants)
    return applicants, replace(found, remarks=tuple((headers.remarks | aside.remarks).values())), tallies
