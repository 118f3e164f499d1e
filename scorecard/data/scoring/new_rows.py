"""Rows that a finished card is checked on. Their outcomes, dates and weights are all optional."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from scorecard.arrays import Flags, Floats
from scorecard.card.source import Source
from scorecard.data.applicants import LEFT_OUT, WITH_OUTCOME, WITHOUT_OUTCOME, Outcomes
from scorecard.data.description import OutcomeValue
from scorecard.data.population.outcome import OutcomeRule, apply_outcome, decide_outcome, outcome_values, read_labels
from scorecard.data.population.weights import read_weights, unit_of
from scorecard.data.typed.dates import Days, decide_date_format, read_days
from scorecard.data.typed.reading import read_column
from scorecard.errors import ConfigError, DataError
from scorecard.io.cells import first_row
from scorecard.io.table import Table
from scorecard.threads import in_threads
from scorecard.values.columns import Column, NumberColumn, Reading
from scorecard.values.labels import matching_keys, outcome_key
from scorecard.values.wording import counted, quoted

Values = str | float | Iterable[str | float] | None


@dataclass(frozen=True)
class NewData:
    """What was found in the new file. It holds counts only."""

    source: str
    outcome_values: tuple[OutcomeValue, ...] = ()
    too_young: int = 0
    """Rows whose outcome was set aside because of their date."""
    outcomes_until: date | None = None
    dated: bool = False
    weighted: bool = False
    outside: Mapping[str, int] = field(default_factory=dict)
    """The rows that each of the card's exclusions left out, by its description."""
    remarks: tuple[str, ...] = ()
    unscored: Mapping[str, int] = field(default_factory=dict)
    """The rows that the table does not cover, by the first characteristic that gives them no points."""

    @property
    def notes(self) -> list[str]:
        """How the file was read, and who in it was left out."""
        rules = (f"{counted(rows, 'row')}, by the rule: {rule}" for rule, rows in self.outside.items() if rows)
        outside = (f"Left out as not in the card's population: {rule}." for rule in rules)
        return [*self.remarks, *outside, *[f"Left out with no score: {self.unscored_words}."] * bool(self.unscored)]

    @property
    def unscored_words(self) -> str:
        each = ", ".join(f"{name} ({rows:,})" for name, rows in self.unscored.items())
        return f"{counted(sum(self.unscored.values()), 'row')}, as the table has no points for their {each}"

    @property
    def unknown_outcomes(self) -> str:
        """The commonest values that are neither good nor bad, with their rows; empty if there are none."""
        unknown = [value for value in self.outcome_values if value.meaning == "left out"]
        return ", ".join(f"{quoted(value.value)} ({value.rows:,})" for value in unknown[:8])


def texts_of(values: Values) -> list[str]:
    if values is None:
        return []
    return [str(values)] if isinstance(values, str) or not isinstance(values, Iterable) else list(map(str, values))


def last_day(given: date | str | None) -> date | None:
    try:
        return None if given is None else date.fromisoformat(str(given)[:10])
    except ValueError:
        raise ConfigError(f"--outcomes-until must be a day such as 2024-06-30, not '{given}'.") from None


def with_outcome(table: Table, source: Source, target: str | None, bad: Sequence[str], good: Sequence[str]) -> Source:
    """The source with an outcome named on the command line. Unlike a card's own, it must be in the data."""
    if not (target or bad or good):
        return source
    if not (target := target or source.target):
        raise ConfigError("No card names the outcome's column, so name it with --target.")
    if not (bad or source.bad):
        raise ConfigError(f"No card names a bad outcome, so say with --bad which value of '{target}' is bad.")
    (header,) = table.require([target])
    if not bad:
        bad, good = source.bad, good or source.good
    try:
        rule = decide_outcome(table, header, read_labels(table, header), bad, good)
    except (ConfigError, DataError) as error:
        raise type(error)(str(error).replace("data.bad", "--bad").replace("data.good", "--good")) from None
    bad, good = sorted(rule.bad), sorted(rule.good)
    return replace(source, target=header, bad=tuple(bad), good=tuple(good), other_outcomes_left_out=True)


def read_outcomes(
    table: Table, source: Source, rows: Flags, until: date | None = None, weight_unit: float = 1.0
) -> tuple[Outcomes, NewData]:
    if not len(table) or not rows.any():
        raise DataError(f"{table.source} has column names but no rows.")
    weight = None
    if header := source.weight and table.find(source.weight):
        weight = read_weights(table, header, rows, frequency=source.frequency_weights)
        if not (rows := rows & (weight > 0)).any():
            raise DataError(f"Every weight in '{header}' of {table.source} is zero.")
        largest, weight = float(weight[rows].max()), np.where(rows, weight, 0) / weight_unit
        if unit_of(largest / weight_unit) != 1:
            raise DataError(
                f"The largest weight in '{header}' of {table.source} is {largest:g}, which is too extreme to compute "
                f"with. Multiply them all by one number, to bring them near {weight_unit:g}."
            )
    frequency = weight if source.frequency_weights else None
    real = rows if frequency is None else rows * frequency
    days = _days(table, source, rows)
    bad, known, values = _outcome(table, source, real)
    young = np.zeros(len(table), bool)
    if until is not None:
        if days is None:
            lacking = f"{table.source} has no column '{source.date}'" if source.date else "the card has no data.date"
            raise DataError(f"--outcomes-until needs the date of each loan, but {lacking}.")
        if (undated := first_row(known & np.isnat(days), rows)) is not None:
            problem = "is no date, so --outcomes-until cannot tell whether the loan is too young."
            raise table.error(table.require([source.date or ""])[0], undated, problem)
        young = known & ~(days <= np.datetime64(until))
    known = known & ~young
    sample = np.where(rows, np.where(known, WITH_OUTCOME, WITHOUT_OUTCOME), LEFT_OUT).astype(np.int8)
    outcomes = Outcomes(bad & known, sample, np.broadcast_to(0.0, len(table)), weight, frequency, days)
    found = NewData(table.source, values, int(real[young].sum()), until, days is not None, weight is not None)
    return outcomes, replace(found, remarks=tuple(table.remarks.values()))


def read_inputs(table: Table, readings: Mapping[str, Reading], rows: Flags) -> dict[str, Column]:
    """Nothing outside `rows` is an error."""
    wanted, headers = None if rows.all() else rows, dict(zip(readings, table.require(readings), strict=True))
    read = in_threads(lambda name: read_column(table, headers[name], readings[name], wanted), list(headers), len(table))
    return dict(zip(readings, read, strict=True))


def read_scores(table: Table, header: str, source: Source, rows: Flags) -> Floats:
    """A column that holds someone else's score. A blank is NaN."""
    column = read_column(table, header, Reading("number", source.file.missing, source.file.decimal or "."), rows)
    assert isinstance(column, NumberColumn)
    if (position := first_row(np.isinf(column.values), rows)) is not None:
        raise table.error(header, position, "is not a score. Correct it, or name it with --missing if it means blank.")
    return np.asarray(column.values, dtype=float)


def _outcome(table: Table, source: Source, rows: np.ndarray) -> tuple[Flags, Flags, tuple[OutcomeValue, ...]]:
    """Which rows are bad, and which are known. Any value that the card has not met is an outcome still open."""
    if not (header := source.target and table.find(source.target)):
        return np.zeros(len(table), bool), np.zeros(len(table), bool), ()
    labels = read_labels(table, header)
    present = set(map(outcome_key, labels.levels))
    rule = OutcomeRule(frozenset(matching_keys(source.bad, present)), frozenset(matching_keys(source.good, present)))
    outcome = apply_outcome(labels, rule)
    return outcome.bad, outcome.bad | outcome.good, outcome_values(labels, rule, rows)


def _days(table: Table, source: Source, rows: Flags) -> Days | None:
    if not (header := source.date and table.find(source.date)):
        return None
    return read_days(table, header, date_format_of(table, header, source, rows), rows)


def date_format_of(table: Table, header: str, source: Source, rows: Flags | None) -> str | None:
    """The card's own settles what the column leaves open."""
    try:
        return decide_date_format(table, header, rows)
    except DataError:
        if not source.file.date_format:
            raise
        return source.file.date_format
