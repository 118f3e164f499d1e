"""New rows that a card is checked on: those of its population, read as it reads them."""

from dataclasses import dataclass, replace
from datetime import date

from scorecard.arrays import Flags
from scorecard.card.scorecard import Scorecard
from scorecard.card.source import Source
from scorecard.data.applicants import LEFT_OUT, Applicants
from scorecard.data.scoring.feed import Tally, place
from scorecard.data.scoring.new_rows import NewData, read_inputs, read_outcomes
from scorecard.data.scoring.outsiders import within
from scorecard.errors import DataError
from scorecard.io.table import Table


@dataclass(frozen=True)
class Intake:
    applicants: Applicants
    """With a column for each characteristic."""
    found: NewData
    tallies: dict[str, Tally]


def take_in(card: Scorecard, table: Table, source: Source, rows: Flags, until: date | None) -> Intake:
    inside, left_out = within(card, table, rows)
    if rows.any() and not inside.any():
        raise nobody_inside(table.source, left_out)
    outcomes, found = read_outcomes(table, source, inside, until)
    rows = outcomes.sample != LEFT_OUT
    placed = place(card, table, read_inputs(table, card.readings, rows), rows)
    return Intake(Applicants(placed.columns, outcomes), replace(found, outside=left_out), placed.tallies)


def nobody_inside(source: str, left_out: dict[str, int]) -> DataError:
    rules = "; ".join(rule for rule, rows in left_out.items() if rows)
    return DataError(f"No row of {source} is in the card's population, by its rules: {rules}.")
