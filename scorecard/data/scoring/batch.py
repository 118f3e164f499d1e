"""Scores for new applicants: the sum of their printed points, capped."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from scorecard.arrays import Flags, Integers
from scorecard.card.reasons import ReasonOrder
from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import SEGMENT
from scorecard.data.population.exclusions import outside
from scorecard.data.population.non_applicants import Place, RowsAside
from scorecard.data.scoring.feed import Symptom, Tally, place, read_inputs, refuse, symptoms
from scorecard.io.table import Table
from scorecard.values.columns import Column, NumberColumn


@dataclass(frozen=True)
class ScoreSummary:
    """It adds up over a file's batches, and is then `concluded`."""

    rows: int = 0
    flagged: int = 0
    unscored: int = 0
    flagged_by_column: Counter[str] = field(default_factory=Counter)
    aside: RowsAside = field(default_factory=RowsAside)
    remarks: dict[str, str] = field(default_factory=dict)
    tallies: dict[str, Tally] = field(default_factory=dict, compare=False)
    symptoms: Sequence[Symptom] = ()
    """Those that --accept-drift let through."""
    card_hash: str = ""

    def __add__(self, other: Self) -> Self:
        both = self.tallies.keys() & other.tallies.keys()
        return type(self)(
            self.rows + other.rows,
            self.flagged + other.flagged,
            self.unscored + other.unscored,
            self.flagged_by_column + other.flagged_by_column,
            self.aside + other.aside,
            self.remarks | other.remarks,
            self.tallies | other.tallies | {name: self.tallies[name] + other.tallies[name] for name in both},
        )

    def concluded(self, card: Scorecard, source: str, accept_drift: bool) -> Self:
        found = symptoms(card, self.tallies)
        if not accept_drift:
            refuse(found, source, cause=self.remarks.get("accents", ""))
        return replace(self, remarks=self.remarks | self.aside.remarks, symptoms=found, card_hash=card.hash)


def score_table(
    card: Scorecard,
    table: Table,
    *,
    points: bool = False,
    rows: Flags | None = None,
    first_row: int = 1,
    batch: Place = (),
) -> tuple[pd.DataFrame, ScoreSummary]:
    """A row for each row of the table, or each of `rows`, in order."""
    rows = np.ones(len(table), dtype=bool) if rows is None else rows
    strangers = [(rule.column, left_out) for rule, left_out in outside(card, table, rows)]
    inside = reduce(lambda left, rule: left & ~rule[1], strangers, rows)
    inputs = read_inputs(table, card.readings, rows)
    placed = place(card, table, inputs, inside if inside.any() else rows)
    codes, flagged = placed.codes, {name: np.zeros(len(table), bool) for name in card.flag_names}
    for name, marked in chain(_doubtful(card, inputs, codes), strangers):
        flagged[name] |= marked
    columns = _results(card, codes, _flags(flagged, len(table))) | (_points(card, codes, len(table)) if points else {})
    id_name = card.source.id if card.source.id and table.find(card.source.id) else None
    label, ids = (id_name, table.ids(id_name).array) if id_name else ("row", np.cumsum(rows) + (first_row - 1))
    scored = pd.DataFrame({f"{label} (id)" if label in columns else label: ids, **columns}, copy=False)

    def count(marked: Flags) -> int:
        return int(np.count_nonzero(marked & rows))

    summary = ScoreSummary(
        rows=count(rows),
        flagged=count(reduce(np.logical_or, flagged.values())),
        unscored=count(card.uncovered(codes)),
        flagged_by_column=+Counter({name: count(marked) for name, marked in flagged.items()}),
        aside=RowsAside.of(table, ~rows, batch),
        remarks=table.remarks,
        tallies=placed.tallies,
    )
    return scored if rows.all() else scored[rows], summary


def _results(card: Scorecard, codes: Mapping[str, Integers], flags: ExtensionArray) -> dict[str, Any]:
    scores, reasons = card.add_up(codes), ReasonOrder.of(card)
    columns = {"score": card.units.printed(scores), "pd": card.pd(scores), "flags": flags}
    leading = list(enumerate(reasons.leading(codes), start=1))
    columns |= {f"reason_{place}": _texts([*reasons.texts, ""], wordings) for place, wordings in leading}
    if reasons.coded:
        columns |= {f"reason_code_{place}": _texts([*reasons.codes, ""], wordings) for place, wordings in leading}
    columns["grade"] = _texts(card.grade_names, np.searchsorted(card.grade_starts, scores, side="right"))
    if card.has_gaps:
        columns |= {name: _without(columns[name], card.uncovered(codes)) for name in columns if name != "flags"}
    if card.segments:
        columns["segment"] = _texts([segment.name for segment in card.segments], codes[SEGMENT])
    return columns


def _points(card: Scorecard, codes: Mapping[str, Integers], rows: int) -> dict[str, Any]:
    columns = {}
    if card.has_base_points:
        columns["base_points"] = card.units.printed(np.full(rows, card.base_of(codes)))
    for name, own in card.by_plain_name.items():
        points = card.units.printed(np.asarray(sum(c.earned(codes[c.name]) for c in own)))
        gaps = [np.isin(codes[c.name], c.gaps) for c in own if c.gaps]
        columns[f"points_{name}"] = _without(points, np.any(gaps, axis=0)) if gaps else points
    return columns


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


def _flags(by_column: Mapping[str, Flags], rows: int) -> ExtensionArray:
    """The flagged columns of each row, joined by `;`. Each distinct combination is joined once."""
    combination, names = np.zeros(rows, dtype=np.intp), [""]
    for name, rows_flagged in by_column.items():
        flagged = np.flatnonzero(rows_flagged)
        before, after = np.unique(combination[flagged], return_inverse=True)
        combination[flagged] = len(names) + after
        names += [f"{names[old]};{name}" if old else name for old in before]
    return _texts(names, combination)


def _texts(texts: list[str], positions: Integers) -> ExtensionArray:
    return pd.array(texts, dtype="str").take(positions)
