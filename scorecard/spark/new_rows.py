"""New rows on Spark's executors, scored or taken in for monitoring by the same code as in memory."""

import pickle
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import pyarrow as pa

from scorecard.arrays import Flags
from scorecard.card.scorecard import Scorecard
from scorecard.card.source import FileHabits
from scorecard.config.data import FileOptions
from scorecard.counts.engine import Partitions
from scorecard.data.applicants import Applicants
from scorecard.data.population.non_applicants import Place, RowsAside
from scorecard.data.population.steps import running_starts
from scorecard.data.scoring.batch import ScoreSummary, score_table
from scorecard.data.scoring.feed import Tally
from scorecard.data.scoring.new_rows import Intake, NewData, date_format_of, take_in_batch
from scorecard.data.scoring.opening import real_rows
from scorecard.data.typed.doubts import evidence, refuse_doubtful, unsettled
from scorecard.errors import DataError, OutputError
from scorecard.io.files import arrow_table
from scorecard.io.table import Table
from scorecard.spark.census import census
from scorecard.spark.partitions import SparkPartitions
from scorecard.spark.session import spark_errors
from scorecard.spark.sources import Batch, SparkSource, spark_path

Answer = TypeVar("Answer")


def score_spark_frame(card: Scorecard, frame: Any, *, points: bool, accept_drift: bool) -> Any:
    """Lazy, after one pass that checks the feed. A Spark frame has no order, so without an id every column is kept."""
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructType

    source = SparkSource.of(frame, FileOptions(), (), None, FileHabits())
    headers, name = list(source.headers), source.name
    id_header = card.source.id and source.headers_only().find(card.source.id)
    passed = [n for n, header in enumerate(headers) if not id_header or header.strip() == id_header]
    no_scores, _ = score_table(card, source.headers_only(), points=points)
    added = _as_arrow(no_scores).drop_columns(id_header or "row").schema
    checked = not accept_drift and not frame.isStreaming

    def score(stream: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in stream:
            table = arrow_table(name, batch.rename_columns(headers), FileOptions())
            table.marks_seen = {} if checked else None  # The check has judged the marks of all batches together.
            scores = _as_arrow(score_table(card, table, points=points)[0])
            columns = [*batch.select(passed).columns, *scores.select(added.names).cast(added).columns]
            yield from pa.table(columns, names=[f"c{n}" for n in range(len(columns))]).to_batches()

    if checked:
        with source.batches() as batches:
            summaries = _as_one_file(source, batches, lambda table, _: score_table(card, table)[1])
            summaries.total(lambda summary: summary).concluded(card, "The frame", accept_drift)
    fields = [*(frame.schema[n] for n in passed), *from_arrow_schema(added)]
    by_position = StructType()
    for n, field in enumerate(fields):
        by_position.add(f"c{n}", field.dataType)
    plain = frame.toDF(*(f"c{n}" for n in range(len(headers))))
    return plain.mapInArrow(score, by_position).toDF(*(field.name for field in fields))


def score_file_on_spark(
    card: Scorecard, data: Path, output: Path, flags: FileOptions, master: str | None, points: bool, accept_drift: bool
) -> ScoreSummary:
    """Write a folder of Parquet files."""
    from pyspark.sql.pandas.types import from_arrow_schema

    if output.suffix.lower() != ".parquet":
        raise OutputError(f"engine: spark does not support writing {output.name}: end its name with .parquet.")
    if output.exists():
        raise OutputError(f"{output} exists, and on Spark nothing is overwritten. Remove it, or choose another name.")
    source = SparkSource.of(data, flags, list(card.readings), master, card.source.file)
    source.headers_only().require(card.readings)
    with source.batches(keep_empty_rows=True) as batches:
        sizes = batches.total(lambda batch: {batch.place: int(_applicants(card, batch.table()).sum())})
        if not any(sizes.values()):
            raise DataError(f"{source.name} has column names but no rows.")
        starts = running_starts(sizes)

        def score(table: Table, place: Place) -> tuple[pa.Table, ScoreSummary]:
            rows, first_row = _applicants(card, table), starts[place] + 1
            scores, summary = score_table(card, table, points=points, rows=rows, first_row=first_row, batch=place)
            return _as_arrow(scores), summary

        scored = _as_one_file(source, batches, score)
        # Counting first finds bad input before anything is written.
        schemas, summary = scored.total(lambda part: ([part[0].schema] if len(part[0]) else [], part[1]))
        summary, schema = summary.concluded(card, source.name, accept_drift), schemas[0]
        with spark_errors(source.name):
            filled = scored.where(lambda part: len(part[0]) > 0)
            blobs = filled.rdd.map(lambda part: (pickle.dumps(part[0].cast(schema)),)).toDF("batch binary")
            blobs.mapInArrow(_unpacked, from_arrow_schema(schema)).write.parquet(spark_path(output))
    return summary


def _unpacked(stream: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in stream:
        for blob in batch.column(0):
            yield from pickle.loads(blob.as_py()).to_batches()


def _as_arrow(scores: pd.DataFrame) -> pa.Table:
    found = pa.Table.from_pandas(scores, preserve_index=False)
    schema = pa.schema((f.name, pa.string() if f.type == pa.large_string() else f.type) for f in found.schema)
    return found.cast(schema)


def _applicants(card: Scorecard, table: Table) -> Flags:
    return real_rows(card, table, more_rows=True)


def _as_one_file(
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
        tables = batches.view(Batch.table).view(lambda table: (table, _applicants(card, table)))
        days, _ = census(source, tables, header, of_days=True)
        options = options.model_copy(update={"date_format": date_format_of(days, header, known, None)})

    def read(table: Table, place: Place) -> tuple[Intake, RowsAside]:
        rows, table.options = _applicants(card, table), options
        return take_in_batch(card, table, known, rows, until, with_groups=True), RowsAside.of(table, ~rows, place)

    both = _as_one_file(source, batches, read)
    found, tallies, aside = both.total(lambda part: (part[0].found, part[0].tallies, part[1]))
    found.check_rows_remain()
    applicants = both.where(lambda part: part[0].found.rows > 0).view(lambda part: part[0].applicants)
    return applicants, replace(found, remarks=tuple((headers.remarks | aside.remarks).values())), tallies
