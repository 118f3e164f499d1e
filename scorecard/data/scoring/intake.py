"""New rows that a card is checked on: those of its population, read as it reads them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from scorecard.arrays import Flags
from scorecard.card.population import PopulationRule
from scorecard.card.scorecard import Scorecard
from scorecard.card.source import Source
from scorecard.data.applicants import LEFT_OUT, Applicants
from scorecard.data.population.exclusions import excluded_rows
from scorecard.data.population.membership import attributes_in, read_memberships
from scorecard.data.scoring.feed import Tally, place
from scorecard.data.scoring.new_rows import NewData, read_inputs, read_outcomes
from scorecard.errors import DataError
from scorecard.io.table import Table


@dataclass(frozen=True)
class Intake:
    applicants: Applicants
    """With a column for each characteristic."""
    found: NewData
    tallies: dict[str, Tally]


def take_in(
    card: Scorecard, table: Table, source: Source, rows: Flags, until: date | None, *, with_groups: bool = False
) -> Intake:
    inside, left_out = within(card, table, rows)
    if rows.any() and not inside.any():
        raise nobody_inside(table.source, left_out)
    outcomes, found = read_outcomes(table, source, inside, until)
    rows = outcomes.sample != LEFT_OUT
    placed = place(card, table, read_inputs(table, card.readings, rows), rows)
    unscored = {}
    for c in (c for c in card.characteristics if c.gaps):
        if (lost := rows & np.isin(placed.codes[c.name], c.gaps)).any():
            unscored[c.name], rows = int(lost.sum()), rows & ~lost
    if unscored:
        if not rows.any():
            words = replace(found, unscored=unscored).unscored_words
            raise DataError(f"No row of {table.source} gets a score: {words}. Check those columns against the table.")
        outcomes, found = read_outcomes(table, source, rows, until)
    if with_groups and card.fairness:
        outcomes = replace(
            outcomes, groups=read_memberships(table, attributes_in(table, card.fairness.attributes), rows)
        )
    return Intake(
        Applicants(placed.columns, outcomes), replace(found, outside=left_out, unscored=unscored), placed.tallies
    )


def nobody_inside(source: str, left_out: dict[str, int]) -> DataError:
    rules = "; ".join(rule for rule, rows in left_out.items() if rows)
    return DataError(f"No row of {source} is in the card's population, by its rules: {rules}.")


def outside(card: Scorecard, table: Table, rows: Flags) -> Iterator[tuple[PopulationRule, Flags]]:
    """For each rule whose column the table has, those of `rows` that it is the first to leave out."""
    for rule in card.exclusions:
        if header := table.find(rule.column):
            missing = card.source.file.missing + rule.codes
            left_out = excluded_rows(table, header, rule, rows, is_date=False, missing=missing) & rows
            rows = rows & ~left_out
            yield rule, left_out


def within(card: Scorecard, table: Table, rows: Flags) -> tuple[Flags, dict[str, int]]:
    """The rows that remain, and how many each rule leaves out, by its description."""
    counts = {}
    for rule, left_out in outside(card, table, rows):
        rows = rows & ~left_out
        counts[rule.description()] = int(np.count_nonzero(left_out))
    return rows, counts
