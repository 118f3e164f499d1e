"""Rows that a finished card is checked on. Their outcomes, dates and weights are all optional."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

import numpy as np

from scorecard.arrays import Flags, Floats
from scorecard.card.scorecard import Scorecard
from scorecard.card.source import Source
from scorecard.data.applicants import LEFT_OUT, WITH_OUTCOME, WITHOUT_OUTCOME, Applicants, Outcomes
from scorecard.data.description import Meaning, OutcomeValue
from scorecard.data.population.exclusions import within
from scorecard.data.population.membership import attributes_in, read_memberships
from scorecard.data.population.outcome import OutcomeRule, apply_outcome, outcome_values, read_labels
from scorecard.data.population.weights import read_weights, unit_of
from scorecard.data.scoring.feed import Tally, place, read_inputs
from scorecard.data.typed.dates import decide_date_format, read_days
from scorecard.data.typed.reading import read_column
from scorecard.errors import DataError
from scorecard.io.cells import first_row
from scorecard.io.table import Table
from scorecard.values.columns import NumberColumn, Reading
from scorecard.values.labels import matching_keys, outcome_key
from scorecard.values.wording import counted, quoted


@dataclass(frozen=True)
class NewData:
    """What was found in the new file. It holds counts only, which add up over batches."""

    source: str
    outcome_values: tuple[OutcomeValue, ...] = ()
    too_young: int = 0
    """Rows whose outcome was set aside because of their date."""
    outcomes_until: date | None = None
    dated: bool = False
    weighted: bool = False
    outside: Counter[str] = field(default_factory=Counter)
    """The rows that each of the card's exclusions left out, by its description."""
    remarks: tuple[str, ...] = ()
    unscored: Counter[str] = field(default_factory=Counter)
    """The rows that the table does not cover, by the first characteristic that gives them no points."""
    rows: int = 0
    """Those that remain."""
    weightless: str = ""
    """The column of weights, if a zero in it left a row out."""

    def __add__(self, other: Self) -> Self:
        values: Counter[tuple[str, Meaning]] = Counter()
        for one in (*self.outcome_values, *other.outcome_values):
            values[one.value, one.meaning] += one.rows
        return replace(
            self,
            outcome_values=tuple(OutcomeValue(*value, rows) for value, rows in values.most_common()),
            too_young=self.too_young + other.too_young,
            outside=self.outside + other.outside,
            unscored=self.unscored + other.unscored,
            rows=self.rows + other.rows,
            weightless=self.weightless or other.weightless,
        )

    def check_rows_remain(self) -> None:
        if self.rows:
            return
        if self.unscored:
            words = f"{self.unscored_words}. Check those columns against the table"
            raise DataError(f"No row of {self.source} gets a score: {words}.")
        if self.weightless:
            raise DataError(f"Every weight in '{self.weightless}' of {self.source} is zero.")
        if rules := "; ".join(self.outside):
            raise DataError(f"No row of {self.source} is in the card's population, by its rules: {rules}.")
        raise DataError(f"{self.source} has column names but no rows.")

    @property
    def notes(self) -> list[str]:
        """How the file was read, and who in it was left out."""
        rules = (f"{counted(rows, 'row')}, by the rule: {rule}" for rule, rows in self.outside.items())
        outside = (f"Left out as not in the card's population: {rule}." for rule in rules)
        return [*self.remarks, *outside, *[f"Left out with no score: {self.unscored_words}."] * bool(self.unscored)]

    @property
    def unscored_words(self) -> str:
        each = ", ".join(f"{name} ({rows:,})" for name, rows in self.unscored.items())
        return f"{counted(self.unscored.total(), 'row')}, as the table has no points for their {each}"

    @property
    def unknown_outcomes(self) -> str:
        """The commonest values that are neither good nor bad, with their rows; empty if there are none."""
        unknown = [value for value in self.outcome_values if value.meaning == "left out"]
        return ", ".join(f"{quoted(value.value)} ({value.rows:,})" for value in unknown[:8])


@dataclass(frozen=True)
class Intake:
    """The rows of a card's population that get a score, read as it reads them."""

    applicants: Applicants
    """With a column for each characteristic."""
    found: NewData
    tallies: dict[str, Tally]


def take_in(
    card: Scorecard, table: Table, source: Source, rows: Flags, until: date | None, *, with_groups: bool = False
) -> Intake:
    intake = take_in_batch(card, table, source, rows, until, with_groups)
    intake.found.check_rows_remain()
    return intake


def take_in_batch(
    card: Scorecard, table: Table, source: Source, rows: Flags, until: date | None, with_groups: bool
) -> Intake:
    """Unlike a whole file, one batch may be left with no row."""
    rows, outside = within(card, table, rows)
    outcomes, found = _outcomes(table, source, rows, until)
    rows = outcomes.sample != LEFT_OUT
    placed = place(card, table, read_inputs(table, card.readings, rows), rows)
    unscored: Counter[str] = Counter()
    for c in card.characteristics:
        if c.gaps and (lost := rows & np.isin(placed.codes[c.name], c.gaps)).any():
            unscored[c.name], rows = int(lost.sum()), rows & ~lost
    if unscored:
        outcomes, found = _outcomes(table, source, rows, until)
    if with_groups and card.fairness:
        groups = read_memberships(table, attributes_in(table, card.fairness.attributes), rows)
        outcomes = replace(outcomes, groups=groups)
    found = replace(found, outside=outside, unscored=unscored)
    return Intake(Applicants(placed.columns, outcomes), found, placed.tallies)


def read_outcomes(
    table: Table, source: Source, rows: Flags, until: date | None = None, weight_unit: float = 1.0
) -> tuple[Outcomes, NewData]:
    outcomes, found = _outcomes(table, source, rows, until, weight_unit)
    found.check_rows_remain()
    return outcomes, found


def _outcomes(
    table: Table, source: Source, rows: Flags, until: date | None, weight_unit: float = 1.0
) -> tuple[Outcomes, NewData]:
    weight, weightless = None, ""
    if header := source.weight and table.find(source.weight):
        weight = read_weights(table, header, rows, frequency=source.frequency_weights)
        weightless = header if (rows & (weight == 0)).any() else ""
        rows = rows & (weight > 0)
        largest, weight = float(weight[rows].max(initial=0)), np.where(rows, weight, 0) / weight_unit
        if unit_of(largest / weight_unit) != 1:
            raise DataError(
                f"The largest weight in '{header}' of {table.source} is {largest:g}, which is too extreme to compute "
                f"with. Multiply them all by one number, to bring them near {weight_unit:g}."
            )
    frequency = weight if source.frequency_weights else None
    real = rows if frequency is None else rows * frequency
    days = None
    if header := source.date and table.find(source.date):
        days = read_days(table, header, date_format_of(table, header, source, rows), rows)
    bad, known, values = _bad_and_known(table, source, real)
    young = np.zeros(len(table), bool)
    if until is not None:
        if days is None or not header:
            lacking = f"{table.source} has no column '{source.date}'" if source.date else "the card has no data.date"
            raise DataError(f"--outcomes-until needs the date of each loan, but {lacking}.")
        if (undated := first_row(known & np.isnat(days), rows)) is not None:
            problem = "is no date, so --outcomes-until cannot tell whether the loan is too young."
            raise table.error(header, undated, problem)
        young = known & ~(days <= np.datetime64(until))
    known = known & ~young
    sample = np.where(rows, np.where(known, WITH_OUTCOME, WITHOUT_OUTCOME), LEFT_OUT).astype(np.int8)
    outcomes = Outcomes(bad & known, sample, np.broadcast_to(0.0, len(table)), weight, frequency, days)
    found = NewData(table.source, values, int(real[young].sum()), until, days is not None, weight is not None)
    return outcomes, replace(found, remarks=tuple(table.remarks.values()), rows=int(rows.sum()), weightless=weightless)


def read_scores(table: Table, header: str, source: Source, rows: Flags) -> Floats:
    """A column that holds someone else's score. A blank is NaN."""
    column = read_column(table, header, Reading("number", source.file.missing, source.file.decimal or "."), rows)
    assert isinstance(column, NumberColumn)
    if (position := first_row(np.isinf(column.values), rows)) is not None:
        raise table.error(header, position, "is not a score. Correct it, or name it with --missing if it means blank.")
    return np.asarray(column.values, dtype=float)


def _bad_and_known(table: Table, source: Source, rows: np.ndarray) -> tuple[Flags, Flags, tuple[OutcomeValue, ...]]:
    """Which rows are bad, and which are known. Any value that the card has not met is an outcome still open."""
    if not (header := source.target and table.find(source.target)):
        return np.zeros(len(table), bool), np.zeros(len(table), bool), ()
    labels = read_labels(table, header)
    present = set(map(outcome_key, labels.levels))
    rule = OutcomeRule(frozenset(matching_keys(source.bad, present)), frozenset(matching_keys(source.good, present)))
    outcome = apply_outcome(labels, rule)
    return outcome.bad, outcome.bad | outcome.good, outcome_values(labels, rule, rows)


def date_format_of(table: Table, header: str, source: Source, rows: Flags | None) -> str | None:
    """The card's own settles what the column leaves open."""
    try:
        return decide_date_format(table, header, rows)
    except DataError:
        if not source.file.date_format:
            raise
        return source.file.date_format
