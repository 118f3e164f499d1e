"""Scoring on Spark's executors, with the same code as in memory."""

import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from scorecard.card.scorecard import Scorecard
from scorecard.config.data import FileOptions
from scorecard.data.scoring.batch import score_table
from scorecard.data.scoring.feed import Tally, refuse, symptoms
from scorecard.errors import OutputError
from scorecard.io.batches import arrow_table
from scorecard.io.table import Table
from scorecard.spark.intake import batch_sizes
from scorecard.spark.session import spark_errors
from scorecard.spark.sources import Batch, SparkSource, running_starts, spark_path


def score_spark_frame(card: Scorecard, frame: Any, *, points: bool, accept_drift: bool) -> Any:
    """Lazy, after one pass that checks the feed. A Spark frame has no order, so without an id every column is kept."""
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructType

    source = SparkSource.of(frame, FileOptions(), (), None, FileOptions())
    headers, name = list(source.headers), source.name
    id_header = card.source.id and source.headers_only().find(card.source.id)
    passed = [n for n, header in enumerate(headers) if not id_header or header.strip() == id_header]
    added = _scores(card, source.headers_only(), points)[0].drop_columns(id_header or "row").schema

    def score(stream: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in stream:
            scores, _ = _scores(card, arrow_table(name, batch.rename_columns(headers), FileOptions()), points)
            columns = [*batch.select(passed).columns, *scores.select(added.names).cast(added).columns]
            yield from pa.table(columns, names=[f"c{n}" for n in range(len(columns))]).to_batches()

    if not accept_drift and not frame.isStreaming:
        batches = source.batches()
        try:
            refuse(symptoms(card, batches.total(lambda batch: score_table(card, batch.table()).tallies)), "The frame")
        finally:
            batches.release()
    fields = [*(frame.schema[n] for n in passed), *from_arrow_schema(added)]
    by_position = StructType()
    for n, field in enumerate(fields):
        by_position.add(f"c{n}", field.dataType)
    plain = frame.toDF(*(f"c{n}" for n in range(len(headers))))
    return plain.mapInArrow(score, by_position).toDF(*(field.name for field in fields))


def score_file_on_spark(
    card: Scorecard, data: Path, output: Path, flags: FileOptions, master: str | None, points: bool, accept_drift: bool
) -> tuple[int, int]:
    """Write a folder of Parquet files. Returns the number of rows, and of flagged rows."""
    from pyspark.sql.pandas.types import from_arrow_schema

    if output.suffix.lower() != ".parquet":
        raise OutputError(f"engine: spark does not support writing {output.name}: end its name with .parquet.")
    if output.exists():
        raise OutputError(f"{output} exists, and on Spark nothing is overwritten. Remove it, or choose another name.")
    source = SparkSource.of(data, flags, list(card.readings), master, card.source.file)
    source.headers_only().require(card.readings)
    batches = source.batches(keep_empty_rows=len(source.headers) == len(card.characteristics))
    try:
        sizes = batch_sizes(batches)
        if not any(sizes.values()):
            raise OutputError(f"{source.name} has no rows, so there are no scores to write.")
        starts = running_starts(sizes)

        def score(batch: Batch) -> tuple[pa.Table, dict[str, Tally]]:
            return _scores(card, batch.table(starts), points, starts[batch.place] + 1)

        scored = batches.where(lambda batch: len(batch.cells) > 0).map(score)
        # Counting first finds bad input before anything is written.
        rows, flagged, schemas, tallies = scored.total(
            lambda both: (len(both[0]), int((both[0]["flags"].to_numpy() != "").sum()), [both[0].schema], both[1])
        )
        if not accept_drift:
            refuse(symptoms(card, tallies), source.name)
        schema = schemas[0]
        with spark_errors(source.name):
            blobs = scored.rdd.map(lambda both: (pickle.dumps(both[0].cast(schema)),)).toDF("batch binary")
            blobs.mapInArrow(_unpacked, from_arrow_schema(schema)).write.parquet(spark_path(output))
    finally:
        batches.release()
    return rows, flagged


def _unpacked(stream: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in stream:
        for blob in batch.column(0):
            yield from pickle.loads(blob.as_py()).to_batches()


def _scores(card: Scorecard, table: Table, points: bool, first_row: int = 1) -> tuple[pa.Table, dict[str, Tally]]:
    scored = score_table(card, table, points=points, first_row=first_row)
    found = pa.Table.from_pandas(scored.frame, preserve_index=False)
    schema = pa.schema((f.name, pa.string() if f.type == pa.large_string() else f.type) for f in found.schema)
    return found.cast(schema), scored.tallies
