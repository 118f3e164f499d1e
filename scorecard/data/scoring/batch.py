"""Scores for new applicants: the sum of their printed points, capped."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from scorecard.arrays import Flags, Integers
from scorecard.card.reasons import ReasonOrder
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.data.scoring.feed import Tally, ordinary_values, tally
from scorecard.data.scoring.outsiders import outside
from scorecard.data.typed.reading import read_column
from scorecard.io.table import Table
from scorecard.threads import in_threads
from scorecard.values.columns import NumberColumn


@dataclass(frozen=True)
class Scored:
    frame: pd.DataFrame
    tallies: dict[str, Tally]


def score_table(
    card: Scorecard, table: Table, *, points: bool = False, rows: Flags | None = None, first_row: int = 1
) -> Scored:
    """A row for each row of the table, or each of `rows`, in order."""
    wanted = None if rows is None or rows.all() else rows
    rows = np.ones(len(table), dtype=bool) if rows is None else rows
    strangers = [(rule.column, left_out) for rule, left_out in outside(card, table, rows)]
    inside = reduce(lambda left, rule: left & ~rule[1], strangers, rows)

    def read(column: tuple[Characteristic, str]) -> tuple[Integers, Flags, Tally]:
        one, header = column
        values = read_column(table, header, one.reading, wanted)
        codes = one.bins.assign(values)
        found = tally(one, table, values, codes, inside if inside.any() else rows)
        flagged = np.isin(codes, np.flatnonzero(np.array(one.flagged)), kind="sort")
        if one.extremes and isinstance(values, NumberColumn):
            flagged |= one.extremes.outside(ordinary_values(one, values, codes))
        return codes, flagged, found

    read_all = in_threads(read, list(zip(card.characteristics, table.require(card.readings), strict=True)), len(table))
    codes, flagged, tallies = (dict(zip(card.readings, part, strict=True)) for part in zip(*read_all, strict=True))
    for name, left_out in strangers:
        flagged[name] = flagged.get(name, False) | left_out
    scores = card.add_up(codes)
    id_name = card.source.id if card.source.id and table.find(card.source.id) else None
    columns = {"score": scores, "pd": card.pd(scores), "flags": _flags(flagged, len(table))}
    reasons = ReasonOrder.of(card)
    for place, ranks in enumerate(reasons.leading(codes), start=1):
        columns[f"reason_{place}"] = _texts([*reasons.texts, ""], ranks)
    grades = np.searchsorted(card.grade_starts, scores, side="right")
    columns["grade"] = _texts([grade.name for grade in card.grades], grades)
    if points:
        columns |= {f"points_{c.name}": c.points.take(codes[c.name]) for c in card.characteristics}
    label, ids = (id_name, table.ids(id_name).array) if id_name else ("row", np.cumsum(rows) + (first_row - 1))
    scored = pd.DataFrame({f"{label} (id)" if label in columns else label: ids, **columns}, copy=False)
    return Scored(scored if wanted is None else scored[rows], tallies)


def _flags(by_column: Mapping[str, Flags], rows: int) -> pd.api.extensions.ExtensionArray:
    """The flagged columns of each row, joined by `;`. Each distinct combination is joined once."""
    combination, names = np.zeros(rows, dtype=np.intp), [""]
    for name, rows_flagged in by_column.items():
        flagged = np.flatnonzero(rows_flagged)
        before, after = np.unique(combination[flagged], return_inverse=True)
        combination[flagged] = len(names) + after
        names += [f"{names[old]};{name}" if old else name for old in before]
    return _texts(names, combination)


def _texts(texts: list[str], positions: Integers) -> pd.api.extensions.ExtensionArray:
    return pd.array(texts, dtype="str").take(positions)
