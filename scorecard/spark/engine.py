"""The population on Spark: the steps of `data.population`, with each decision taken from tallies."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa

from scorecard.config.data import FileOptions
from scorecard.config.root import Config
from scorecard.counts import tallies
from scorecard.counts.engine import Partitions
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, Applicants, Outcomes
from scorecard.data.description import DataDescription
from scorecard.data.population.loading import (
    check_development,
    development_size,
    left_out,
    modelled_rows,
    no_rows_left,
    type_columns,
)
from scorecard.data.population.outcome import OutcomeRule, decide_outcome, level_counts, outcome_values, read_labels
from scorecard.data.population.roles import Roles, assign_roles
from scorecard.data.population.samples import decide_first_day
from scorecard.data.population.sifting import Sifter, out_of_time_setting
from scorecard.data.population.waterfall import rows_and_bads
from scorecard.data.typed.dates import decide_date_format, read_days
from scorecard.data.typed.inference import ColumnTyper
from scorecard.data.typed.reading import read_column
from scorecard.errors import ConfigError
from scorecard.io.table import Table
from scorecard.spark.census import as_table, bounded, day_counts
from scorecard.spark.partitions import SparkPartitions
from scorecard.spark.sources import Batch, Place, SparkSource, running_starts
from scorecard.values.columns import Reading
from scorecard.values.labels import outcome_key


@dataclass(frozen=True)
class SparkEngine:
    description: DataDescription
    applicants: Partitions[Applicants]
    sample: Applicants
    """The only rows on the driver."""

    def development_sample(self, share: float) -> Applicants:
        outcomes = self.sample.outcomes
        return self.sample.take(np.flatnonzero((outcomes.sample == DEVELOPMENT) & (outcomes.draw < share)))


@dataclass(frozen=True)
class _Plan:
    """What has been decided so far. It goes to the executors, and takes each batch as far as that allows."""

    config: Config
    roles: Roles
    rule: OutcomeRule | None = None
    first_rows: Mapping[Place, int] = field(default_factory=dict)
    first_positions: Mapping[Place, int] = field(default_factory=dict)
    date_format: str | None = None
    first_day: date | None = None

    def sift(self, batch: Batch) -> tuple[Table, Sifter]:
        table = batch.table(self.first_rows)
        sifter = Sifter(table, self.roles, self.config)
        if self.rule:
            sifter.judge(self.rule)
        return table, sifter

    def place(self, batch: Batch) -> tuple[Table, Sifter, Outcomes, Any]:
        """Also the row of the table that each of the outcomes belongs to."""
        table, sifter = self.sift(batch)
        sifter.read_dates(self.date_format)
        outcomes, repeated = sifter.outcomes(self.first_day, self.first_positions[batch.place])
        return table, sifter, outcomes, slice(None) if repeated is None else repeated


@contextmanager
def spark_engine(config: Config, frame: Any = None) -> Iterator[SparkEngine]:
    """From a Spark data frame, or else `data.path`. On leaving, Spark lets go of what was cached."""
    data = frame if frame is not None else config.data.path
    if data is None:
        raise ConfigError("data.path is missing. Name the file that holds the applicants.")
    source = SparkSource.of(data, config.data, [config.data.target], config.spark.master, FileOptions())
    batches = source.batches()
    try:
        plan = _with_outcome_rule(_Plan(config, assign_roles(source.headers_only(), config)), source, batches)
        plan = _with_timing(plan, source, batches)
        description, sizes = _describe(plan, source, batches)
        sample, description = _typed_sample(plan, source, batches, description, sizes)
        readings = description.readings
        typed = batches.map(lambda batch: _typed(plan, batch, readings))
        yield SparkEngine(_with_blanks(description, typed), typed.view(lambda both: both[0]), sample)
    finally:
        batches.release()


def _with_outcome_rule(plan: _Plan, source: SparkSource, batches: Partitions[Batch]) -> _Plan:
    header, data = plan.roles.headers["target"], plan.config.data

    def census(batch: Batch) -> tuple[Any, ...]:
        table, sifter = plan.sift(batch)
        wanted, every = (bounded(dict(level_counts(sifter.labels, rows)), header) for rows in (sifter.included, None))
        remaining = int(sifter.included.sum())
        return wanted, {batch.place: (len(table), every)}, remaining, sifter.waterfall.tally(sifter.included, None)

    wanted, by_batch, remaining, steps = batches.total(census)
    if not remaining:
        raise no_rows_left(source.name, plan.roles, steps)
    table, rows = as_table(wanted, header, source.name, data)
    rule = decide_outcome(table, header, read_labels(table, header), data.bad, data.good, rows)
    positions = {
        place: sum(rows for label, rows in labels.items() if outcome_key(label) in rule.bad | rule.good)
        for place, (_, labels) in by_batch.items()
    }
    first_rows = running_starts({place: size for place, (size, _) in by_batch.items()})
    return replace(plan, rule=rule, first_rows=first_rows, first_positions=running_starts(positions))


def _with_timing(plan: _Plan, source: SparkSource, batches: Partitions[Batch]) -> _Plan:
    if not (header := plan.roles.headers.get("date")):
        return plan

    def census(batch: Batch) -> dict[str, int]:
        table, sifter = plan.sift(batch)
        return day_counts(table, header, modelled_rows(sifter.included, sifter.frequency))

    table, rows = as_table(batches.total(census), header, source.name, plan.config.data)
    date_format = decide_date_format(table, header)
    days, setting = read_days(table, header, date_format), out_of_time_setting(plan.config, plan.roles)
    dated = ~np.isnat(days)
    first_day = decide_first_day(days[dated], rows[dated].astype(float), setting) if setting and dated.any() else None
    return replace(plan, date_format=date_format, first_day=first_day)


def _describe(plan: _Plan, source: SparkSource, batches: Partitions[Batch]) -> tuple[DataDescription, Any]:
    """All but the columns, and the number of rows in each sample."""

    def tally(batch: Batch) -> tuple[Any, ...]:
        _, sifter, outcomes, _ = plan.place(batch)
        bad, read = sifter.outcome.bad, sifter.rows_read
        sizes = np.bincount(outcomes.sample, minlength=LEFT_OUT + 1)
        labels = dict(level_counts(sifter.labels, read))
        return rows_and_bads(bad, read), sifter.waterfall.tally(bad, read), labels, development_size(outcomes), sizes

    read, steps, labels, development, sizes = batches.total(tally)
    if not sizes[:LEFT_OUT].any():
        raise no_rows_left(source.name, plan.roles, steps)
    check_development(development)
    header = plan.roles.headers["target"]
    table, rows = as_table(labels, header, source.name, plan.config.data)
    assert plan.rule
    values = outcome_values(read_labels(table, header), plan.rule, rows)
    first = (source.name, int(read[0]), int(read[1]), left_out(steps, plan.config), values)
    return DataDescription(*first, (), plan.roles.settings, plan.date_format, plan.first_day), sizes


def _typed_sample(
    plan: _Plan, source: SparkSource, batches: SparkPartitions[Batch], description: DataDescription, sizes: Any
) -> tuple[Applicants, DataDescription]:
    """Bring a bounded sample to the driver, and decide from it what each column is."""
    # Each fold of a cross-validation draws its own sample from this one.
    limit = tallies.SAMPLE_ROWS * (2 if plan.config.samples.cross_validate else 1)
    shares = np.minimum([limit / max(sizes[DEVELOPMENT], 1), *[limit / max(sizes[1:LEFT_OUT].sum(), 1)] * 2, 0], 1)

    def drawn(batch: Batch) -> dict[Place, Any]:
        _, _, outcomes, rows = plan.place(batch)
        chosen = np.flatnonzero(outcomes.draw < shares[outcomes.sample])
        cells = batch.cells.take(np.arange(len(batch.cells))[rows][chosen])
        return {batch.place: (cells, outcomes.take(chosen))} if len(chosen) else {}

    pieces = {place: piece for found in batches.view(drawn).gathered() for place, piece in found.items()}
    tables, parts = zip(*(pieces[place] for place in sorted(pieces)), strict=True)
    table = Batch(("", 0, 0, 0), pa.concat_tables(tables), source.name, source.options).table()
    table.place = lambda position: "one row"
    outcomes = Outcomes(
        *(
            None if getattr(parts[0], name) is None else np.concatenate([getattr(part, name) for part in parts])
            for name in ("bad", "sample", "draw", "weight", "rows")
        )  # type: ignore[arg-type]
    )
    typer = ColumnTyper(table, outcomes.rows, thinning=max(description.rows_read / len(table), 1.0))
    typed = type_columns(typer, table, plan.roles)
    columns = {one.profile.name: one.column for one in typed if one.column is not None}
    return Applicants(columns, outcomes), replace(description, columns=tuple(one.profile for one in typed))


def _typed(plan: _Plan, batch: Batch, readings: Mapping[str, Reading]) -> tuple[Applicants, tuple[Any, ...]]:
    """The batch's applicants, and a tally of its rows, blanks and tokens that were read as blank."""
    table, sifter, outcomes, rows = plan.place(batch)
    real = sifter.included * (1.0 if sifter.frequency is None else sifter.frequency)
    columns, blanks = {}, {}
    for name, reading in readings.items():
        column = read_column(table, name, reading, sifter.included)
        cells, blank, tokens = table.cells(name), column.blanks(), Counter[str]()
        if (written := blank & sifter.included & ~cells.blanks()).any():
            texts = cells.as_text()
            for text, count in zip(texts.texts.to_pylist(), texts.text_counts(real * written).tolist(), strict=True):
                tokens[text.strip()] += count
        columns[name], blanks[name] = column.take(rows), (float(real @ blank), dict(+tokens))
    return Applicants(columns, outcomes), (float(real.sum()), blanks)


def _with_blanks(description: DataDescription, typed: Partitions[tuple[Applicants, Any]]) -> DataDescription:
    rows, blanks = typed.total(lambda both: both[1])
    columns = tuple(
        replace(column, blank_share=blanks[column.name][0] / rows, missing_tokens=blanks[column.name][1])
        if column.name in blanks
        else column
        for column in description.columns
    )
    return replace(description, columns=columns)
