"""The population on Spark: the steps of `data.population.steps` over batches, and columns typed from a sample."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from itertools import accumulate, pairwise
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from scorecard.arrays import Integers
from scorecard.card.source import FileHabits
from scorecard.config.root import Config
from scorecard.counts import tallies
from scorecard.counts.engine import Partitions
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, Applicants, Clusters, Outcomes
from scorecard.data.derived import with_derived_columns
from scorecard.data.description import DataDescription, Repeats, Role
from scorecard.data.population.fingerprints import fingerprints, repeat_beyond_chance
from scorecard.data.population.hashing import Keys
from scorecard.data.population.outcome import level_counts, read_labels
from scorecard.data.population.repeats import clustered
from scorecard.data.population.roles import assign_roles
from scorecard.data.population.sifting import Place, Plan, Sifter
from scorecard.data.population.steps import sift, with_columns
from scorecard.data.typed.dates import read_dates
from scorecard.data.typed.inference import ColumnTyper
from scorecard.data.typed.reading import read_column, read_numbers
from scorecard.errors import ConfigError
from scorecard.io.cells import Rows
from scorecard.io.table import Table
from scorecard.io.written import WrittenNumbers
from scorecard.spark.census import census, day_counts
from scorecard.spark.parquet import with_stored_orders
from scorecard.spark.partitions import SparkPartitions
from scorecard.spark.sources import Batch, SparkSource, numbered
from scorecard.values.cell import NO_NUMBER_WAY_OUT
from scorecard.values.columns import Column, Reading, TextColumn

Total = TypeVar("Total")


@dataclass(frozen=True)
class SparkEngine:
    description: DataDescription
    applicants: SparkPartitions[Applicants]
    sample: Applicants
    """The only rows on the driver."""

    def with_derived(self, data: DataDescription) -> "SparkEngine":
        rows = self.applicants.view(lambda part: with_derived_columns(part, data))
        return SparkEngine(data, rows, with_derived_columns(self.sample, data))

    def development_sample(self, share: float) -> Applicants:
        outcomes = self.sample.outcomes
        return self.sample.take(np.flatnonzero((outcomes.sample == DEVELOPMENT) & (outcomes.draw < share)))


@dataclass(frozen=True)
class _Batches:
    """Executors keep nothing between jobs, so each job sifts its batches afresh."""

    source: SparkSource
    batches: SparkPartitions[Batch]

    def total(self, plan: Plan, tally: Callable[[Sifter], Total]) -> Total:
        return self.batches.total(lambda batch: tally(_sifted(plan, batch)))

    def labels(self, plan: Plan) -> tuple[Table, TextColumn, Rows]:
        table, rows = self._census(plan, "target", lambda part: level_counts(part.labels, part.included))
        return table, read_labels(table, plan.roles.headers["target"]), rows

    def dates(self, plan: Plan) -> tuple[Table, Rows]:
        return self._census(
            plan, "date", lambda part: day_counts(part.table, plan.roles.headers["date"], part.included)
        )

    def _census(self, plan: Plan, role: Role, count: Callable[[Sifter], Counter[str]]) -> tuple[Table, Rows]:
        return census(self.source, self.batches, plan.roles.headers[role], lambda batch: count(_sifted(plan, batch)))


def _sifted(plan: Plan, batch: Batch) -> Sifter:
    return Sifter(batch.table(), plan, batch.place).follow(plan)


@contextmanager
def spark_engine(config: Config, frame: Any = None) -> Iterator[SparkEngine]:
    """From a Spark data frame, or else `data.path`. On leaving, Spark lets go of what was cached."""
    data = frame if frame is not None else config.data.location
    if data is None:
        raise ConfigError("data.path is missing. Name the file that holds the applicants.")
    source = SparkSource.of(data, config.data, [config.data.target], config.spark.master, FileHabits())
    with source.batches() as batches:
        plan = Plan(config, assign_roles(source.headers_only(), config))
        batches = numbered(batches)
        plan, description, sizes = sift(_Batches(source, batches), plan)
        sample, description = _typed_sample(plan, source, batches, description, sizes)
        readings, candidates = description.input_readings, description.readings
        typed = batches.map(lambda batch: _typed(plan, batch, readings))
        alone = typed.view(lambda both: replace(both[0], columns={name: both[0].columns[name] for name in candidates}))
        if sample.outcomes.rows is None and candidates and repeat_beyond_chance(alone.total):
            together, repeats = _clustered(plan, batches, candidates)
            sample, _ = _typed_sample(together, source, batches, description, sizes, readings)
            typed = batches.map(lambda batch: _typed(together, batch, readings))
            description = replace(description, repeats=repeats)
        yield SparkEngine(_with_blanks(description, typed), typed.view(lambda both: both[0]), sample)


def _clustered(plan: Plan, batches: SparkPartitions[Batch], readings: Mapping[str, Reading]) -> tuple[Plan, Repeats]:
    """Repeats may lie in any batch, so each row's fingerprint and outcome come to the driver, without its values."""

    def marked(batch: Batch) -> tuple[Place, Keys, Outcomes]:
        part = _typed(plan, batch, readings)[0]
        return batch.place, fingerprints(part), replace(part.outcomes, day=None, segment=None, groups=None)

    places, keys, parts = zip(*sorted(batches.view(marked).gathered(), key=lambda found: found[0]), strict=True)
    outcomes, repeats = clustered(_joined(parts), np.concatenate(keys), plan.config.samples)
    ends = pairwise(accumulate(map(len, parts), initial=0))
    by_place = {place: outcomes.take(slice(*rows)) for place, rows in zip(places, ends, strict=True)}
    return replace(plan, clustered=by_place), repeats


def _joined(parts: Sequence[Outcomes]) -> Outcomes:
    """Without days, segments and groups."""
    clusters = [astuple(part.clusters) for part in parts if part.clusters]
    joined = Outcomes(
        *(
            None if getattr(parts[0], name) is None else np.concatenate([getattr(part, name) for part in parts])
            for name in ("bad", "sample", "draw", "weight", "rows")
        )  # type: ignore[arg-type]
    )
    return replace(joined, clusters=Clusters(*np.hstack(clusters))) if clusters else joined


def _typed_sample(
    plan: Plan,
    source: SparkSource,
    batches: SparkPartitions[Batch],
    description: DataDescription,
    sizes: Integers,
    readings: Mapping[str, Reading] | None = None,
) -> tuple[Applicants, DataDescription]:
    """Bring a bounded sample to the driver, and decide from it what each column is unless `readings` say."""
    # Each fold of a cross-validation draws its own sample from this one.
    limit = tallies.SAMPLE_ROWS * (2 if plan.config.samples.cross_validate else 1)
    shares = np.minimum([limit / max(sizes[DEVELOPMENT], 1), *[limit / max(sizes[1:LEFT_OUT].sum(), 1)] * 2, 0], 1)

    def drawn(batch: Batch) -> dict[Place, Any]:
        part = _sifted(plan, batch)
        chosen = np.flatnonzero(part.outcomes.draw < shares[part.outcomes.sample])
        cells = batch.cells.take(chosen if part.repeated is None else part.repeated[chosen])
        return {batch.place: (cells, part.outcomes.take(chosen))} if len(chosen) else {}

    pieces = {place: piece for found in batches.view(drawn).gathered() for place, piece in found.items()}
    tables, parts = zip(*(pieces[place] for place in sorted(pieces)), strict=True)
    cells = pa.concat_tables(tables)
    table = Batch(
        (), with_stored_orders(cells, source.local_parquet) if source.local_parquet else cells, source
    ).table()
    table.place = lambda position: "one row"
    outcomes = _joined(parts)
    if readings:
        return Applicants(
            {name: _read(table, name, how, None) for name, how in readings.items()}, outcomes
        ), description
    typer = ColumnTyper(table, outcomes.rows, thinning=max(description.rows_read / len(table), 1.0))
    columns, description = with_columns(description, typer, table, plan.roles)
    return Applicants(columns, outcomes), description


def _typed(plan: Plan, batch: Batch, readings: Mapping[str, Reading]) -> tuple[Applicants, tuple[Any, ...]]:
    """The batch's applicants, and a tally of its rows, blanks and tokens that were read as blank."""
    sifter = _sifted(plan, batch)
    table, rows = sifter.table, slice(None) if sifter.repeated is None else sifter.repeated
    real = sifter.included * (1.0 if sifter.frequency is None else sifter.frequency)
    columns, blanks = {}, {}
    for name, reading in readings.items():
        column = _read(table, name, reading, sifter.included)
        cells, blank, tokens = table.cells(name), column.blanks(), Counter[str]()
        if (written := blank & sifter.included & ~cells.blanks()).any():
            texts = cells.as_text()
            for text, count in zip(texts.texts.to_pylist(), texts.text_counts(real * written).tolist(), strict=True):
                tokens[text.strip()] += count
        columns[name], blanks[name] = column.take(rows), (float(real @ blank), dict(+tokens))
    return Applicants(columns, sifter.outcomes), (float(real.sum()), blanks)


def _read(table: Table, header: str, reading: Reading, rows: Rows) -> Column:
    """Under the decimal mark that the sample settled, whatever this one batch suggests."""
    if reading.type == "date":
        return read_dates(table, header, reading, rows, flag_first=False)
    if reading.type == "category":
        return read_column(table, header, reading, rows)
    cells = table.cells(header)
    written = WrittenNumbers.parse(cells.texts, (*reading.missing, *reading.codes, *table.options.missing))
    return read_numbers(table, header, cells, written, reading, rows, NO_NUMBER_WAY_OUT)


def _with_blanks(description: DataDescription, typed: Partitions[tuple[Applicants, Any]]) -> DataDescription:
    rows, blanks = typed.total(lambda both: both[1])
    columns = tuple(
        replace(column, blank_share=blanks[column.name][0] / rows, missing_tokens=blanks[column.name][1])
        if column.name in blanks
        else column
        for column in description.columns
    )
    return replace(description, columns=columns)
