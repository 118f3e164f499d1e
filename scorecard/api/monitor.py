"""`scorecard monitor`: a card and new rows in, a report on drift and performance out."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from scorecard.api.options import AnyOptions, file_options
from scorecard.api.outcomes import GivenHistory, Values, find_outcomes, last_day, texts_of
from scorecard.card.evidence import needed
from scorecard.card.scorecard import Scorecard
from scorecard.card.source import Source
from scorecard.config.data import FileOptions, SparkConfig
from scorecard.counts.engine import Partitions
from scorecard.counts.memory import partitioned
from scorecard.counts.segments import in_card_rows
from scorecard.data.applicants import Applicants
from scorecard.data.scoring.feed import Tally, refuse, symptoms
from scorecard.data.scoring.new_rows import NewData, take_in
from scorecard.data.scoring.opening import open_card, open_data, real_rows
from scorecard.errors import ConfigError
from scorecard.io.origins import refuse_database_on_spark
from scorecard.io.table import is_spark_frame
from scorecard.reporting.folder import write_report
from scorecard.reporting.monitor.sections import monitor_document
from scorecard.reporting.monitor.tables import monitor_tables
from scorecard.reporting.printed import with_segment_column
from scorecard.validation.findings.finding import Finding
from scorecard.validation.monitoring import Monitoring, monitor_rows


@dataclass(frozen=True, repr=False)
class MonitorReport:
    run: Monitoring
    inputs: Sequence[Path] = ()

    def __repr__(self) -> str:
        return f"<MonitorReport {self.run.card.name!r}: {self.level}>"

    @property
    def level(self) -> str:
        """The worst alarm: "stable", "watch" or "shift"."""
        return self.run.level

    @property
    def findings(self) -> list[Finding]:
        return self.run.findings

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        segments = self.run.card.segments
        return {name: with_segment_column(table.copy(), segments) for name, table in self._tables.items()}

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        return monitor_tables(self.run)

    def save(self, folder: str | Path) -> list[Path]:
        with_rows = {name: table if len(table) else None for name, table in self.tables.items()}
        document = monitor_document(self.run, self._tables)
        return write_report(Path(folder), "monitor", document, with_rows, self.inputs)


def monitor(
    card: Scorecard | str | Path,
    data: pd.DataFrame | str | Path,
    *,
    date: str | None = None,
    target: str | None = None,
    bad: Values = None,
    good: Values = None,
    outcomes_until: datetime.date | str | None = None,
    history: GivenHistory = None,
    table: str | None = None,
    query: str | None = None,
    options: AnyOptions = None,
    spark: SparkConfig | None = None,
) -> MonitorReport:
    """Compare new rows with the card's development sample. Outcomes of loans after `outcomes_until` are set aside.

    `date`, `target`, `bad` and `good` stand in for the card's own.
    """
    options = file_options(options, table, query)
    card, card_files = open_card(card)
    needed(card.baseline, "a baseline")
    until = last_day(outcomes_until)
    card = _reading(card, replace(card.source, date=date)) if date else card
    if spark or is_spark_frame(data):
        refuse_database_on_spark(data, options)
        if history is not None:
            raise ConfigError("engine: spark does not support --history. Use the memory engine.")
        card = _reading(card, _named_on_spark(card.source, target, texts_of(bad), texts_of(good)))
        run = _monitor_on_spark(card, data, until, options, spark or SparkConfig(), [date, target])
        return MonitorReport(run, card_files)
    cells, data_files = open_data([card], data, options)
    cells.require([date] if date else [])
    cells, source, history_files = find_outcomes(cells, [card], target, bad, good, history)
    card = _reading(card, source)
    intake = take_in(card, cells, card.source, real_rows(card, cells), until, with_groups=True)
    run = _run(card, partitioned(intake.applicants), intake.found, intake.tallies)
    return MonitorReport(run, (*card_files, *data_files, *history_files))


def _reading(card: Scorecard, source: Source) -> Scorecard:
    """The same card, under the same hash, for data that names things otherwise."""
    return card if source == card.source else Scorecard.opened(replace(card, source=source), card.saved_form)


def _run(card: Scorecard, rows: Partitions[Applicants], found: NewData, tallies: Mapping[str, Tally]) -> Monitoring:
    """A broken feed is what monitoring is there to report. A column that was misread leaves nothing to report."""
    broken = symptoms(card, tallies)
    refuse([symptom for symptom in broken if symptom.misread], found.source, " first")
    return monitor_rows(card, in_card_rows(rows, card), found, broken)


def _named_on_spark(own: Source, target: str | None, bad: Sequence[str], good: Sequence[str]) -> Source:
    if bad and not good:
        raise ConfigError("On Spark, name the good outcomes with --good beside --bad.")
    return replace(own, target=target or own.target, bad=tuple(bad or own.bad), good=tuple(good or own.good))


def _monitor_on_spark(
    card: Scorecard,
    data: object,
    until: datetime.date | None,
    flags: FileOptions,
    spark: SparkConfig,
    named: Sequence[str | None],
) -> Monitoring:
    from scorecard.spark.new_rows import take_in_on_spark
    from scorecard.spark.sources import SparkSource

    source = SparkSource.of(data, flags, list(card.readings), spark.master, card.source.file)
    source.headers_only().require(filter(None, named))
    with source.batches() as batches:
        return _run(card, *take_in_on_spark(card, source, batches, until))
