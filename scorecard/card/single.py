"""One applicant at a time, for a live service. It holds no state that changes, so threads may share it."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict

import numpy as np

from scorecard.card.content import CardContent
from scorecard.card.reasons import MOST_REASONS, ReasonOrder
from scorecard.errors import DataError
from scorecard.values.cell import read_cell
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
        reason_of = {c.name: place for place, reason in enumerate(order.reasons) for c in reason.characteristics}
        # A reason of another segment earns no points, and so stays at a rank that is never given.
        self._starts = [
            [reason.start if reason.segment == own[0].segment else 0 for reason in order.reasons]
            for own in card.by_segment
        ]
        self._rules = [segment.rule.for_one() for segment in card.segments if segment.rule is not None]
        self._pds = card.pd(scores).tolist() if card.pd_scale else [None] * len(scores)
        grades = card.grade_names
        self._grades = [grades[n] for n in np.searchsorted(card.grade_starts, scores, side="right")]
        self._inputs = [
            (one.name, one.reading, one.extremes and one.extremes.low, one.extremes and one.extremes.high, one.special)
            for one in card.inputs
        ]
        self._watched = [card.inputs_of_segment(number) for number in range(len(card.by_segment))]
        self._tables = [
            [
                (
                    c.plain_name,
                    reason_of[c.name],
                    c.row_for_one(),
                    list(zip(c.points.tolist(), c.flagged, order.wordings[c.name].tolist(), strict=True)),
                    c.gaps,
                )
                for c in own
            ]
            for own in card.by_segment
        ]
        self._bases = card.bases
        self._flag_places = {name: place for place, name in enumerate(card.flag_names)}

    def __call__(self, applicant: Mapping[str, Any]) -> ScoredApplicant:
        if not hasattr(applicant, "keys"):
            raise DataError(f"An applicant must be a mapping of columns to values, not a {type(applicant).__name__}.")
        given = applicant
        if not self._names.issubset(applicant.keys()):
            applicant = self._under_the_cards_names(applicant)
        values: dict[str, Any] = {}
        order, step = self._order, self._order.step
        covered, flags, wordings, segment = True, [], [len(order.texts)] * step, 0
        for name, reading, low, high, special in self._inputs:
            values[name] = value = read_cell(applicant[name], reading, name)
            if low is not None and (value < low or value > high) and value not in special:  # type: ignore[operator]
                flags.append(name)
        if self._rules:
            segment = next((n for n, holds in enumerate(self._rules) if holds(values) == 1), len(self._rules))
            flags = [name for name in flags if name in self._watched[segment]]
        total, ranks = self._bases[segment], self._starts[segment].copy()
        for name, reason, row_of, rows, gaps in self._tables[segment]:
            points, flagged, wording = rows[row := row_of(values)]
            total += points
            ranks[reason] += step * points
            if wording < wordings[reason]:
                wordings[reason] = wording
            if flagged:
                flags.append(name)
                covered = covered and row not in gaps
        if self._card.exclusions and (stranger := self._outside_the_population(given)):
            flags.append(stranger)
        score = min(max(total, self._card.score_min), self._card.score_max)
        leading = [wordings[ranks.index(rank)] for rank in sorted(ranks)[:MOST_REASONS] if rank < 0 and covered]
        reasons = [order.texts[wording] for wording in leading]
        first, second, third, fourth = reasons + [""] * (MOST_REASONS - len(reasons))
        place = score - self._card.score_min
        scored: ScoredApplicant = {
            "score": self._card.units.printed(score),
            "pd": self._pds[place],
            "flags": ";".join(sorted(set(flags), key=self._flag_places.__getitem__)) if flags else "",
            "reason_1": first,
            "reason_2": second,
            "reason_3": third,
            "reason_4": fourth,
            "grade": self._grades[place],
            "reasons": reasons,
        }
        if not covered:
            scored["score"], scored["pd"], scored["grade"] = None, None, ""
        if self._rules:
            scored["segment"] = self._card.segments[segment].name
        if order.coded:
            codes = [order.codes[wording] for wording in leading] + [""] * (MOST_REASONS - len(leading))
            scored["reason_code_1"], scored["reason_code_2"], scored["reason_code_3"], scored["reason_code_4"] = codes
        return scored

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
