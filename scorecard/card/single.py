"""One applicant at a time, for a live service. It holds no state that changes, so threads may share it."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

import numpy as np

from scorecard.card.characteristic import Characteristic
from scorecard.card.content import CardContent
from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.errors import DataError
from scorecard.values.cell import read_cell
from scorecard.values.expressions import Value
from scorecard.values.levels import level_key


class ScoredApplicant(TypedDict):
    """The columns of a batch result, and the reasons once more as a list."""

    score: float | None
    """None where the table does not cover the applicant, and `flags` then names the column."""
    pd: float | None
    flags: str
    reason_1: str
    reason_2: str
    reason_3: str
    reason_4: str
    reason_code_1: NotRequired[str]
    reason_code_2: NotRequired[str]
    reason_code_3: NotRequired[str]
    reason_code_4: NotRequired[str]
    grade: str
    segment: NotRequired[str]
    reasons: list[str]


class SingleScorer:
    """The card as plain lists, which are far quicker than arrays for one value."""

    def __init__(self, card: CardContent) -> None:
        order, scores = ReasonOrder.of(card), np.arange(card.score_min, card.score_max + 1)
        self._card, self._order, self._names = card, order, frozenset(card.readings)
        self._inputs = [
            (one.name, one.reading, one.reading.type == "number" and not one.reading.missing, one.extremes, one.special)
            for one in card.inputs
        ]
        self._rules = [segment.rule.for_one() for segment in card.segments if segment.rule is not None]
        self._watched = [card.inputs_of_segment(number) for number in range(len(card.by_segment))]
        self._tables = [_table(base, own, order) for base, own in card.tables]
        self._scores = card.units.printed(scores).tolist()
        self._pds = card.pd(scores).tolist() if card.pd_scale else [None] * len(scores)
        grades = card.grade_names
        self._grades = [grades[n] for n in np.searchsorted(card.grade_starts, scores, side="right")]
        self._flag_places = {name: place for place, name in enumerate(card.flag_names)}

    def __call__(self, applicant: Mapping[str, Any]) -> ScoredApplicant:
        card, order, step = self._card, self._order, self._order.step
        values, flags = self._read(applicant)
        segment = 0
        if self._rules:
            segment = next((n for n, holds in enumerate(self._rules) if holds(values) == 1), len(self._rules))
            flags = [name for name in flags if name in self._watched[segment]]
        total, starts, characteristics = self._tables[segment]
        covered, ranks, wordings = True, starts.copy(), [len(order.texts)] * step
        for name, reason, row_of, rows in characteristics:
            points, flagged, wording, has_points = rows[row_of(values)]
            total += points
            ranks[reason] += step * points
            if wording < wordings[reason]:
                wordings[reason] = wording
            if flagged:
                flags.append(name)
                covered &= has_points
        if card.exclusions and (stranger := self._outside_the_population(applicant)):
            flags.append(stranger)
        place = min(max(total, card.score_min), card.score_max) - card.score_min
        leading = [wordings[ranks.index(rank)] for rank in sorted(ranks)[:MOST_REASONS] if rank < 0 and covered]
        reasons, padding = [order.texts[wording] for wording in leading], [""] * (MOST_REASONS - len(leading))
        first, second, third, fourth = reasons + padding
        scored: ScoredApplicant = {
            "score": self._scores[place] if covered else None,
            "pd": self._pds[place] if covered else None,
            "flags": ";".join(sorted(set(flags), key=self._flag_places.__getitem__)) if flags else "",
            "reason_1": first,
            "reason_2": second,
            "reason_3": third,
            "reason_4": fourth,
            "grade": self._grades[place] if covered else "",
            "reasons": reasons,
        }
        if self._rules:
            scored["segment"] = card.segments[segment].name
        if order.coded:
            codes = [order.codes[wording] for wording in leading] + padding
            scored["reason_code_1"], scored["reason_code_2"], scored["reason_code_3"], scored["reason_code_4"] = codes
        return scored

    def _read(self, applicant: Mapping[str, Any]) -> tuple[dict[str, Value], list[str]]:
        """The value of each input, and the names of those that are far outside development's range."""
        if not hasattr(applicant, "keys"):
            raise DataError(f"An applicant must be a mapping of columns to values, not a {type(applicant).__name__}.")
        if not self._names.issubset(applicant.keys()):
            applicant = self._under_the_cards_names(applicant)
        values, far_out = {}, []
        for name, reading, keeps_floats, extremes, special in self._inputs:
            value = applicant[name]
            if not (keeps_floats and type(value) is float):
                value = read_cell(value, reading, name)
            if extremes and (value < extremes.low or value > extremes.high) and value not in special:
                far_out.append(name)
            values[name] = value
        return values, far_out

    def _outside_the_population(self, applicant: Mapping[str, Any]) -> str | None:
        """The column of the first rule that leaves the applicant out."""
        values = {level_key(str(key)): value for key, value in applicant.items()}
        for rule in self._card.exclusions:
            key = level_key(rule.column)
            if key in values and rule.excludes(values[key], self._card.source.file.missing):
                return rule.column
        return None

    def _under_the_cards_names(self, applicant: Mapping[str, Any]) -> dict[str, Any]:
        names, found = {level_key(name): name for name in self._card.readings}, {}
        for key, value in applicant.items():
            if (name := names.get(level_key(str(key)))) in found:
                raise DataError(f"The applicant has two values for '{name}' (case and padding do not count).")
            if name:
                found[name] = value
        if absent := [f"'{name}'" for name in names.values() if name not in found]:
            raise DataError(f"The applicant has no {', '.join(absent)}. Give None for a value that is blank.")
        return found


def _table(base: int, own: Sequence[Characteristic], order: ReasonOrder) -> tuple[int, list[int], list[Any]]:
    """One segment: its base points, the rank that each reason starts from, and its characteristics."""
    # A reason of another segment earns no points, and so stays at a rank that is never given.
    starts = [reason.start if reason.segment == own[0].segment else 0 for reason in order.reasons]
    reason_of = {c.name: place for place, reason in enumerate(order.reasons) for c in reason.characteristics}
    characteristics = []
    for c in own:
        covered = [row.covered for row in c.rows]
        rows = list(zip(c.points.tolist(), c.flagged, order.wordings[c.name].tolist(), covered, strict=True))
        characteristics.append((c.plain_name, reason_of[c.name], c.row_for_one(), rows))
    return base, starts, characteristics
