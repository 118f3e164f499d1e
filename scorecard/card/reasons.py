"""Reasons for refusal, by the method of Regulation B, comment 9(b)(2)-5.

A reason is a characteristic on which the applicant fell below its par: by default the average points of all
development applicants. The largest shortfall comes first, and the card's order settles a tie.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from scorecard.arrays import Integers
from scorecard.card.content import CardContent

MOST_REASONS = 4


@dataclass(frozen=True)
class ReasonOrder:
    """Every row of the table that is a reason, ranked. Whole-number ranks order alike in every scorer."""

    texts: tuple[str, ...]
    """The wording at each rank."""
    ranks: Mapping[str, Integers]
    """For each characteristic, the rank of each row; `len(texts)` where it is no reason."""

    @classmethod
    def of(cls, card: CardContent) -> Self:
        below_par = sorted(
            (surplus, position, row)
            for position, characteristic in enumerate(card.characteristics)
            for row, points in enumerate(characteristic.points.tolist())
            if (surplus := round(points - characteristic.par_points, 9)) < 0
        )
        none = np.array(len(below_par), dtype=np.min_scalar_type(len(below_par)))
        ranks = {
            characteristic.name: np.full(len(characteristic.rows), none) for characteristic in card.characteristics
        }
        for rank, (_, position, row) in enumerate(below_par):
            ranks[card.characteristics[position].name][row] = rank
        return cls(tuple(card.characteristics[position].reason for _, position, _ in below_par), ranks)

    def leading(self, codes: Mapping[str, Integers]) -> list[Integers]:
        """Each applicant's MOST_REASONS lowest ranks, in order."""
        leading: list[Integers] = []
        for name, ranks in self.ranks.items():
            rank = ranks.take(codes[name])
            leading = leading or [np.full_like(rank, len(self.texts))] * MOST_REASONS
            for place, held in enumerate(leading):
                leading[place], rank = np.minimum(held, rank), np.maximum(held, rank)
        return leading
