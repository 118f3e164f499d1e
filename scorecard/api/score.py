"""`scorecard score`: a file of applicants in, a file of scores out, a batch at a time."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import cast

import pandas as pd

from scorecard.card.scorecard import Scorecard
from scorecard.config.data import FileOptions, SparkConfig
from scorecard.data.scoring.batch import ScoreSummary, score_table
from scorecard.data.scoring.feed import refuse, symptoms
from scorecard.data.scoring.opening import open_card, real_rows
from scorecard.data.typed.doubts import as_one_file
from scorecard.io.files import read_in_batches
from scorecard.io.origins import refuse_database_on_spark, source_name
from scorecard.io.output import refuse_to_overwrite, write_files
from scorecard.io.table import Table, is_spark_frame
from scorecard.reporting.row_files import row_writer


def score_file(
    card_file: Path,
    data: Path,
    output: Path,
    flags: FileOptions,
    *,
    points: bool = False,
    accept_drift: bool = False,
    spark: SparkConfig | None = None,
) -> ScoreSummary:
    card, card_files = open_card(card_file)
    refuse_to_overwrite([*card_files, data], [output])
    if spark:
        refuse_database_on_spark(data, flags)
        from scorecard.spark.new_rows import score_file_on_spark

        return score_file_on_spark(card, data, output, flags, spark.master, points, accept_drift)
    write, summary = row_writer(output), ScoreSummary()

    def scores() -> Iterator[pd.DataFrame]:
        nonlocal summary
        for table in as_one_file(lambda: read_in_batches(data, flags, list(card.readings), card.source.file)):
            rows = real_rows(card, table, more_rows=summary.rows > 0)
            scored, own = score_table(card, table, points=points, rows=rows, first_row=summary.rows + 1)
            summary += own
            yield scored
        # A reader may have more to say once it has reached the end. A refusal here leaves no file behind.
        summary += ScoreSummary(remarks=table.remarks)
        summary = summary.concluded(card, source_name(data, flags), accept_drift)

    write_files({output: partial(write, scores(), card.hash)})
    return summary


def score_frame(card: Scorecard, frame: pd.DataFrame, *, points: bool, accept_drift: bool) -> pd.DataFrame:
    if is_spark_frame(frame):
        from scorecard.spark.new_rows import score_spark_frame

        return cast(pd.DataFrame, score_spark_frame(card, frame, points=points, accept_drift=accept_drift))
    scored, summary = score_table(card, Table.from_frame(frame), points=points)
    if not accept_drift:
        refuse(symptoms(card, summary.tallies), "The data frame")
    return scored.set_axis(frame.index)
