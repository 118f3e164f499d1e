"""The applicants that a card was not built for."""

from collections.abc import Iterator

import numpy as np

from scorecard.arrays import Flags
from scorecard.card.population import PopulationRule
from scorecard.card.scorecard import Scorecard
from scorecard.data.population.exclusions import excluded_rows
from scorecard.io.table import Table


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
