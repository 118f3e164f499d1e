"""Scores for new applicants: the sum of their printed points, capped."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from scorecard.arrays import Flags, Integers
from scorecard.card.reasons import ReasonOrder
from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import SEGMENT
from scorecard.data.scoring.feed import Symptom, Tally, place
from scorecard.data.scoring.intake import outside
from scorecard.data.scoring.new_rows import read_inputs
from scorecard.io.table import Table
from scorecard.values.columns import Column, NumberColumn


@dataclass(frozen=True)
class Scored:
    frame: pd.DataFrame
    tallies: dict[str, Tally]


@dataclass
class ScoreSummary:
    card_hash: str
    rows: int = 0
    flagged: int = 0
    unscored: int = 0
    empty_rows: int = 0
    flagged_by_column: Counter[str] = field(default_factory=Counter)
    remarks: dict[str, str] = field(default_factory=dict)
    symptoms: list[Symptom] = field(default_factory=list)
    """Those that --accept-drift let through."""

    def count(self, card: Scorecard, rows_by_flags: Mapping[Any, int]) -> None:
        for text, rows in rows_by_flags.items():
            self.rows += rows
            self.flagged += rows if text else 0
            self.flagged_by_column.update({name: rows for name in card.flag_names if f";{name};" in f";{text};"})


def score_table(
    card: Scorecard, table: Table, *, points: bool = False, rows: Flags | None = None, first_row: int = 1
) -> Scored:
    """A row for each row of the table, or each of `rows`, in order."""
    rows = np.ones(len(table), dtype=bool) if rows is None else rows
    strangers = [(rule.column, left_out) for rule, left_out in outside(card, table, rows)]
    inside = reduce(lambda left, rule: left & ~rule[1], strangers, rows)
    inputs = read_inputs(table, card.readings, rows)
    placed = place(card, table, inputs, inside if inside.any() else rows)
    codes, flagged = placed.codes, {name: np.zeros(len(table), bool) for name in card.flag_names}
    for name, marked in chain(_doubtful(card, inputs, codes), strangers):
        flagged[name] |= marked
    scores = card.add_up(codes)
    id_name = card.source.id if card.source.id and table.find(card.source.id) else None
    columns = {"score": card.units.printed(scores), "pd": card.pd(scores), "flags": _flags(flagged, len(table))}
    reasons = ReasonOrder.of(card)
    leading = list(enumerate(reasons.leading(codes), start=1))
    columns |= {f"reason_{place}": _texts([*reasons.texts, ""], wordings) for place, wordings in leading}
    if reasons.coded:
        columns |= {f"reason_code_{place}": _texts([*reasons.codes, ""], wordings) for place, wordings in leading}
    grades = np.searchsorted(card.grade_starts, scores, side="right")
    columns["grade"] = _texts(card.grade_names, grades)
    if card.has_gaps:
        columns |= {name: _without(columns[name], card.uncovered(codes)) for name in columns if name != "flags"}
    if card.segments:
        columns["segment"] = _texts([segment.name for segment in card.segments], codes[SEGMENT])
    if points and card.has_base_points:
        columns["base_points"] = card.units.printed(np.full(len(table), card.base_of(codes)))
    if points:
        for name, own in card.by_plain_name.items():
            columns[f"points_{name}"] = card.units.printed(np.asarray(sum(c.earned(codes[c.name]) for c in own)))
        for name, own in card.by_plain_name.items():
            if gaps := [np.isin(codes[c.name], c.gaps) for c in own if c.gaps]:
                columns[f"points_{name}"] = _without(columns[f"points_{name}"], np.any(gaps, axis=0))
    label, ids = (id_name, table.ids(id_name).array) if id_name else ("row", np.cumsum(rows) + (first_row - 1))
    scored = pd.DataFrame({f"{label} (id)" if label in columns else label: ids, **columns}, copy=False)
    return Scored(scored if rows.all() else scored[rows], placed.tallies)


def _without(column: Any, rows: Flags) -> Any:
    """Blank in those rows. Whole numbers stay whole, in a type that can be blank."""
    if column.dtype.kind == "f":
        return np.where(rows, np.nan, column)
    column = pd.array(column)
    column[rows] = pd.NA if column.dtype.kind == "i" else ""
    return column


def _doubtful(
    card: Scorecard, inputs: Mapping[str, Column], codes: Mapping[str, Integers]
) -> Iterator[tuple[str, Flags]]:
    for one in card.inputs:
        if one.extremes and isinstance(column := inputs[one.name], NumberColumn):
            read = np.array([one.name in card.inputs_of_segment(n) for n in range(len(card.by_segment))])
            yield one.name, one.extremes.outside(one.amounts(column)) & read[codes.get(SEGMENT, 0)]
    for c in card.characteristics:
        yield from ((c.plain_name, codes[c.name] == row) for row, flagged in enumerate(c.flagged) if flagged)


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
