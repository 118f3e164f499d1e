"""The population on Spark: the steps of `data.population.steps` over batches, and columns typed from a sample."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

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
from scorecard.data.population.hashing import Keys
from scorecard.data.population.non_applicants import Place
from scorecard.data.population.repeats import clustered, fingerprints, repeat_beyond_chance
from scorecard.data.population.roles import assign_roles
from scorecard.data.population.sifting import Plan, Sifter, Total
from scorecard.data.population.steps import sift, with_columns
from scorecard.data.typed.dates import read_dates
from scorecard.data.typed.decimals import NumberCells
from scorecard.data.typed.inference import ColumnTyper
from scorecard.data.typed.reading import read_column, read_numbers
from scorecard.errors import ConfigError
from scorecard.io.cells import Rows
from scorecard.io.table import Table
from scorecard.spark.census import census
from scorecard.spark.parquet import with_stored_orders
from scorecard.spark.partitions import SparkPartitions
from scorecard.spark.sources import Batch, SparkSource
from scorecard.values.cell import NO_NUMBER_WAY_OUT
from scorecard.values.columns import Column, Reading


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

    def sifted(self, plan: Plan) -> SparkPartitions[Sifter]:
        return self.batches.view(lambda batch: Sifter(batch.table(), plan, batch.place))

    def total(self, plan: Plan, tally: Callable[[Sifter], Total]) -> Total:
        return self.sifted(plan).total(tally)

    def values(self, plan: Plan, role: Role) -> tuple[Table, Rows]:
        remaining = self.sifted(plan).view(lambda part: (part.table, part.included))
        return census(self.source, remaining, plan.roles.headers[role], of_days=role == "date")

    def sample(self, plan: Plan, sizes: Integers) -> tuple[Table, Outcomes]:
        """A bounded one, brought to the driver."""
        # Each fold of a cross-validation draws its own sample from this one.
        limit = tallies.SAMPLE_ROWS * (2 if plan.config.samples.cross_validate else 1)
        developed, others = max(sizes[DEVELOPMENT], 1), max(sizes[1:LEFT_OUT].sum(), 1)
        shares = np.array([limit / developed, limit / others, limit / others, 0])

        def drawn(batch: Batch) -> tuple[Place, pa.Table, Outcomes]:
            part = Sifter(batch.table(), plan, batch.place)
            chosen = np.flatnonzero(part.outcomes.draw < shares[part.outcomes.sample])
            cells = batch.cells.take(chosen if part.repeated is None else part.repeated[chosen])
            return batch.place, cells, part.outcomes.take(chosen)

        pieces = self.batches.view(drawn).where(lambda piece: len(piece[1]) > 0).gathered()
        _, tables, parts = zip(*sorted(pieces, key=lambda piece: piece[0]), strict=True)
        cells, stored = pa.concat_tables(tables), self.source.local_parquet
        table = Batch((), with_stored_orders(cells, stored) if stored else cells, self.source).table()
        table.name_row = lambda position: "one row"
        return table, _joined(parts)


@dataclass(frozen=True)
class _Typed:
    place: Place
    applicants: Applicants
    blanks: tuple[float, dict[str, Any]]
    """A tally of the rows, and of each column's blanks and tokens that were read as blank."""


@contextmanager
def spark_engine(config: Config, frame: Any = None) -> Iterator[SparkEngine]:
    """From a Spark data frame, or else `data.path`. On leaving, Spark lets go of what was cached."""
    data = frame if frame is not None else config.data.location
    if data is None:
        raise ConfigError("data.path is missing. Name the file that holds the applicants.")
    source = SparkSource.of(data, config.data, [config.data.target], config.spark.master, FileHabits())
    plan = Plan(config, assign_roles(source.headers_only(), config))
    with source.batches() as batches:
        parts = _Batches(source, batches)
        plan, description, sizes = sift(parts, plan)
        table, outcomes = parts.sample(plan, sizes)
        typer = ColumnTyper(table, outcomes.rows, thinning=max(description.rows_read / len(table), 1.0))
        columns, description = with_columns(description, typer, table, plan.roles, {})
        readings, candidates = description.input_readings, description.readings
        typed = parts.sifted(plan).map(lambda part: _typed(part, readings))
        alone = typed.view(lambda part: _only(part, candidates))
        if outcomes.rows is None and candidates and repeat_beyond_chance(alone.total):
            plan, repeats = _clustered(plan, typed, candidates)
            table, outcomes = parts.sample(plan, sizes)
            columns = {name: _read(table, name, reading, None) for name, reading in readings.items()}
            typed = parts.sifted(plan).map(lambda part: _typed(part, readings))
            description = replace(description, repeats=repeats)
        everyone = typed.view(lambda part: part.applicants)
        yield SparkEngine(_with_blanks(description, typed), everyone, Applicants(columns, outcomes))


def _only(part: _Typed, names: Iterable[str]) -> Applicants:
    return replace(part.applicants, columns={name: part.applicants.columns[name] for name in names})


def _clustered(plan: Plan, typed: SparkPartitions[_Typed], candidates: Iterable[str]) -> tuple[Plan, Repeats]:
    """Repeats may lie in any batch, so each row's fingerprint and outcome come to the driver, without its values."""

    def marked(part: _Typed) -> tuple[Place, Keys, Outcomes]:
        outcomes = replace(part.applicants.outcomes, day=None, segment=None, groups=None)
        return part.place, fingerprints(_only(part, candidates)), outcomes

    places, keys, parts = zip(*sorted(typed.view(marked).gathered(), key=lambda found: found[0]), strict=True)
    outcomes, repeats = clustered(_joined(parts), np.concatenate(keys), plan.config.samples)
    ends = pairwise(accumulate(map(len, parts), initial=0))
    by_place = {place: outcomes.take(slice(*rows)) for place, rows in zip(places, ends, strict=True)}
    return replace(plan, clustered=by_place), repeats


def _joined(parts: Sequence[Outcomes]) -> Outcomes:
    """Without days, segments and groups."""
    held = [name for name in ("bad", "sample", "draw", "weight", "rows") if getattr(parts[0], name) is not None]
    arrays: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in held}
    joined = Outcomes(**arrays)
    clusters = [astuple(part.clusters) for part in parts if part.clusters]
    return replace(joined, clusters=Clusters(*np.hstack(clusters))) if clusters else joined


def _typed(sifter: Sifter, readings: Mapping[str, Reading]) -> _Typed:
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
    return _Typed(sifter.place, Applicants(columns, sifter.outcomes), (float(real.sum()), blanks))


def _read(table: Table, header: str, reading: Reading, rows: Rows) -> Column:
    """Under the decimal mark that the sample settled, whatever this one batch suggests."""
    if reading.type == "date":
        return read_dates(table, header, reading, rows, flag_first=False)
    if reading.type == "category":
        return read_column(table, header, reading, rows)
    raw = NumberCells.of(table, header, rows, (*reading.missing, *reading.codes, *table.options.missing))
    return read_numbers(raw, reading, NO_NUMBER_WAY_OUT)


def _with_blanks(description: DataDescription, typed: Partitions[_Typed]) -> DataDescription:
    rows, blanks = typed.total(lambda part: part.blanks)
    columns = tuple(
        replace(column, blank_share=blanks[column.name][0] / rows, missing_tokens=blanks[column.name][1])
        if column.name in blanks
        else column
        for column in description.columns
    )
    return replace(description, columns=columns)
