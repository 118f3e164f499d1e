"""Scoring on Spark's executors, with the same code as in memory."""

import pickle
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from scorecard.card.scorecard import Scorecard
from scorecard.card.source import FileHabits
from scorecard.config.data import FileOptions
from scorecard.data.population.sifting import Place
from scorecard.data.scoring.batch import Scored, ScoreSummary, score_table
from scorecard.data.scoring.feed import Tally, refuse, symptoms
from scorecard.errors import OutputError
from scorecard.io.files import arrow_table
from scorecard.io.table import Table
from scorecard.spark.intake import applicant_rows, count_rows, read_as_one_file
from scorecard.spark.session import spark_errors
from scorecard.spark.sources import SparkSource, spark_path


def score_spark_frame(card: Scorecard, frame: Any, *, points: bool, accept_drift: bool) -> Any:
    """Lazy, after one pass that checks the feed. A Spark frame has no order, so without an id every column is kept."""
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructType

    source = SparkSource.of(frame, FileOptions(), (), None, FileHabits())
    headers, name = list(source.headers), source.name
    id_header = card.source.id and source.headers_only().find(card.source.id)
    passed = [n for n, header in enumerate(headers) if not id_header or header.strip() == id_header]
    added = _as_arrow(score_table(card, source.headers_only(), points=points)).drop_columns(id_header or "row").schema
    checked = not accept_drift and not frame.isStreaming

    def score(stream: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in stream:
            table = arrow_table(name, batch.rename_columns(headers), FileOptions())
            table.marks_seen = {} if checked else None  # The check has judged the marks of all batches together.
            scores = _as_arrow(score_table(card, table, points=points))
            columns = [*batch.select(passed).columns, *scores.select(added.names).cast(added).columns]
            yield from pa.table(columns, names=[f"c{n}" for n in range(len(columns))]).to_batches()

    if checked:
        with source.batches() as batches:
            tallies = read_as_one_file(source, batches, lambda table, _: score_table(card, table).tallies)
            refuse(symptoms(card, tallies.total(lambda part: part)), "The frame")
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
    with source.batches(keep_empty_rows=True) as batches:
        new = count_rows(card, source, batches)
        starts = new.starts

        def score(table: Table, place: Place) -> tuple[pa.Table, dict[str, int], dict[str, Tally]]:
            rows = applicant_rows(card, table)
            scored = score_table(card, table, points=points, rows=rows, first_row=starts[place] + 1)
            return _as_arrow(scored), dict(Counter(scored.frame["flags"].tolist())), scored.tallies

        scored = read_as_one_file(source, new.batches, score)
        # Counting first finds bad input before anything is written.
        schemas, by_flags, tallies = scored.total(lambda part: ([part[0].schema], *part[1:]))
        broken = symptoms(card, tallies)
        if not accept_drift:
            refuse(broken, source.name)
        schema = schemas[0]
        with spark_errors(source.name):
            blobs = scored.rdd.map(lambda both: (pickle.dumps(both[0].cast(schema)),)).toDF("batch binary")
            blobs.mapInArrow(_unpacked, from_arrow_schema(schema)).write.parquet(spark_path(output))
    summary = ScoreSummary(card.hash, empty_rows=new.empty_rows, remarks=new.remarks, symptoms=broken)
    summary.count(card, by_flags)
    return summary


def _unpacked(stream: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in stream:
        for blob in batch.column(0):
            yield from pickle.loads(blob.as_py()).to_batches()


def _as_arrow(scored: Scored) -> pa.Table:
    found = pa.Table.from_pandas(scored.frame, preserve_index=False)
    schema = pa.schema((f.name, pa.string() if f.type == pa.large_string() else f.type) for f in found.schema)
    return found.cast(schema)
