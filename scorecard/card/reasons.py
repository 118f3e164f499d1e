"""Reasons for refusal, by the method of Regulation B, comment 9(b)(2)-5.

A reason is a characteristic, or several that share a code, on which the applicant's points fell below par: by default
the average of all development applicants. The largest shortfall comes first, and the card's order settles a tie. A
reason is worded by the row that fell furthest.

All of that is put in whole numbers here, so that every scorer does the same three things and orders alike:

1. A reason's rank is `start + step * points`, over its characteristics. No two reasons ever have the same rank.
2. The MOST_REASONS lowest ranks below 0 are given.
3. Each is worded by the lowest of its rows' `wordings`, which is a position in `texts` and in `codes`.

On a segmented card a reason belongs to one segment, and is given to nobody outside it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import numpy as np

from scorecard.arrays import Integers
from scorecard.card.characteristic import Characteristic
from scorecard.card.content import CardContent
from scorecard.card.segments import name_in

MOST_REASONS = 4
# Pars that agree to a billionth of a point are equal.
_PARTS = 10**9


@dataclass(frozen=True)
class Reason:
    code: str
    characteristics: tuple[Characteristic, ...]
    start: int

    @property
    def segment(self) -> str | None:
        return self.characteristics[0].segment


@dataclass(frozen=True)
class ReasonOrder:
    reasons: tuple[Reason, ...]
    texts: tuple[str, ...]
    codes: tuple[str, ...]
    wordings: Mapping[str, Integers]
    """For each characteristic, that of each row. A row that never words a reason may have `len(texts)`."""
    coded: bool
    """Whether the card has codes of the lender's, so that scores show them."""

    @property
    def step(self) -> int:
        return len(self.reasons)

    @classmethod
    def of(cls, card: CardContent) -> Self:
        members = by_code(card.characteristics)
        # The most points that are below par, and by how much more than a whole number they are.
        pars = {code: divmod(sum(map(_par, own)) - 1, _PARTS) for code, own in members.items()}
        ties = {code: place for place, code in enumerate(sorted(pars, key=lambda code: -pars[code][1]))}
        reasons = [
            Reason(_code(own[0]), own, ties[key] - len(pars) * (pars[key][0] + 1)) for key, own in members.items()
        ]
        said = [(text, _code(own[0]), rows) for own in members.values() for text, rows in _wordings(own)]
        wordings = {c.name: np.full(len(c.rows), len(said)) for c in card.characteristics}
        for wording, (_, _, rows) in enumerate(said):
            for name, row in rows:
                wordings[name][row] = wording
        texts, codes = tuple(text for text, _, _ in said), tuple(code for _, code, _ in said)
        return cls(tuple(reasons), texts, codes, wordings, any(c.code for c in card.characteristics))

    def only_wording(self, characteristic: Characteristic) -> int | None:
        """Where all its rows have the same, which spares a scorer from looking at the row."""
        first, *others = set(self.wordings[characteristic.name].tolist())
        return None if others else int(first)

    def leading(self, rows: Mapping[str, Integers]) -> list[Integers]:
        """The wordings of each applicant's reasons, in order; `len(texts)` where they run out."""
        size, leading = len(self.texts) + 1, list[Integers]()
        for reason in self.reasons:
            held = self._packed(reason, rows)
            leading = leading or [np.full(len(held), size - 1, dtype=np.min_scalar_type(-size - 1))] * MOST_REASONS
            for place, other in enumerate(leading):
                leading[place], held = np.minimum(other, held), np.maximum(other, held)
        return [packed % size for packed in leading]

    def _packed(self, reason: Reason, rows: Mapping[str, Integers]) -> Integers:
        """The rank and the wording as one number, which sorts as the rank does."""
        size, own = len(self.texts) + 1, reason.characteristics
        # A characteristic alone is worked out once for each row of its table, not for each applicant.
        at = {own[0].name: np.arange(own[0].outside + 1)} if len(own) == 1 else rows
        rank = reason.start + self.step * sum(c.earned(at[c.name]) for c in own)
        wording = np.minimum.reduce([self.wordings[c.name].take(at[c.name], mode="clip") for c in own])
        given = (rank < 0) & (at[own[0].name] != own[0].outside)
        packed: Integers = np.where(given, rank * size + wording, size - 1)
        packed = packed.astype(np.min_scalar_type(int(packed.min(initial=-size - 1))))
        return packed if at is rows else packed.take(rows[own[0].name])


def by_code(characteristics: Sequence[Characteristic]) -> dict[str, tuple[Characteristic, ...]]:
    """In the card's order. One without a code goes by its name, and each segment has reasons of its own."""
    members: dict[str, tuple[Characteristic, ...]] = {}
    for c in characteristics:
        key = name_in(c.segment, _code(c))
        members[key] = (*members.get(key, ()), c)
    return members


def _code(characteristic: Characteristic) -> str:
    return characteristic.code or characteristic.plain_name


def _par(characteristic: Characteristic) -> int:
    return round(characteristic.par_points * _PARTS)


def _wordings(own: Sequence[Characteristic]) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    """The texts of one reason, each with its rows, from the row that is furthest below par."""
    below_par = sorted(
        (surplus if len(own) > 1 else 0, position, text, row)
        for position, c in enumerate(own)
        for row, text in enumerate(c.row_reasons)
        if (surplus := c.rows[row].points * _PARTS - _par(c)) < 0
    )
    if len({text for _, _, text, _ in below_par}) == 1:
        yield below_par[0][2], [(c.name, row) for c in own for row in range(len(c.rows))]
        return
    for text, run in groupby(below_par, key=lambda found: found[2]):
        yield text, [(own[position].name, row) for _, position, _, row in run]
