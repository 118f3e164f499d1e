"""New rows on Spark, read as one file is read in memory."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, TypeVar, cast

from scorecard.arrays import Flags
from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Partitions
from scorecard.data.applicants import Applicants
from scorecard.data.description import OutcomeValue
from scorecard.data.population.sifting import Place
from scorecard.data.population.steps import running_starts
from scorecard.data.population.waterfall import RowsAside
from scorecard.data.scoring.feed import Tally
from scorecard.data.scoring.intake import Intake, nobody_inside, take_in, within
from scorecard.data.scoring.new_rows import NewData, date_format_of
from scorecard.data.scoring.opening import real_rows
from scorecard.data.typed.doubts import evidence, refuse_doubtful, unsettled
from scorecard.errors import DataError
from scorecard.io.table import Table
from scorecard.spark.census import census, day_counts
from scorecard.spark.partitions import SparkPartitions
from scorecard.spark.sources import Batch, SparkSource, numbered

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class NewRows:
    batches: SparkPartitions[Batch]
    starts: dict[Place, int]
    """How many applicants come before each batch."""
    empty_rows: int
    remarks: dict[str, str]


def count_rows(card: Scorecard, source: SparkSource, batches: SparkPartitions[Batch]) -> NewRows:
    headers = source.headers_only()
    headers.require(card.readings)
    batches = numbered(batches)

    def count(batch: Batch) -> tuple[Any, ...]:
        table = batch.table()
        rows, empty = applicant_rows(card, table), table.empty_rows()
        aside = RowsAside.of(table, ~rows & ~empty)
        return {batch.place: int(rows.sum())}, int((~rows & empty).sum()), {batch.place: aside}

    sizes, empty_rows, aside = batches.total(count)
    if not any(sizes.values()):
        raise DataError(f"{source.name} has column names but no rows.")
    remarks = headers.remarks | sum((aside[place] for place in sorted(aside)), RowsAside()).remarks
    return NewRows(batches.where(lambda batch: sizes[batch.place] > 0), running_starts(sizes), empty_rows, remarks)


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
    new, options, known = count_rows(card, source, batches), source.options, card.source
    if header := known.date and source.headers_only().find(known.date):
        days, _ = census(source, new.batches, header, lambda batch: _days(card, batch.table(), header))
        options = options.model_copy(update={"date_format": date_format_of(days, header, known, None)})

    def read(table: Table, place: Place) -> tuple[Intake | None, dict[str, int]]:
        inside, left_out = within(card, table, applicant_rows(card, table))
        table.options = options
        return take_in(card, table, known, inside, until, with_groups=True) if inside.any() else None, left_out

    both = read_as_one_file(source, new.batches, read)
    found, tallies, left_out = both.total(
        lambda part: ([part[0].found], part[0].tallies, part[1]) if part[0] else ([], {}, part[1])
    )
    if not found:
        raise nobody_inside(source.name, left_out)
    values = sum((Counter({(v.value, v.meaning): v.rows for v in one.outcome_values}) for one in found), Counter())
    outcomes = tuple(OutcomeValue(*value, rows) for value, rows in values.most_common())
    found[0] = replace(found[0], unscored=sum((Counter(one.unscored) for one in found), Counter()))
    data = replace(found[0], outcome_values=outcomes, too_young=sum(one.too_young for one in found), outside=left_out)
    data = replace(data, remarks=tuple(new.remarks.values()))
    filled = both.where(lambda part: part[0] is not None)
    return filled.view(lambda part: cast(Intake, part[0]).applicants), data, tallies


def _days(card: Scorecard, table: Table, header: str) -> Counter[str]:
    return day_counts(table, header, applicant_rows(card, table))
