"""The two sides of a comparison: which rows they share, and which way each score runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from scorecard.arrays import Flags, Floats
from scorecard.card.scorecard import Scorecard
from scorecard.card.source import Source
from scorecard.data.applicants import LEFT_OUT, WITH_OUTCOME, Outcomes
from scorecard.data.scoring.new_rows import NewData
from scorecard.errors import DataError
from scorecard.validation.comparison import Pairs

Basis = Literal["card", "stated", "outcomes", "other side", "range"]


@dataclass(frozen=True)
class Side:
    name: str
    card: Scorecard | None = None
    """None for a column of the data."""
    sign: int = 1
    """-1 where a higher score is worse."""
    basis: Basis | None = None
    """What settled the sign, once something has."""
    blanks: int = 0


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    everyone: Pairs
    known: Pairs | None
    """The rows with an outcome, if they hold both goods and bads."""
    left_out: int
    """The rows with a blank score on either side."""
    source: Source
    data: NewData


def compare_rows(
    sides: Sequence[Side], scores: Sequence[Floats], outcomes: Outcomes, source: Source, data: NewData
) -> Comparison:
    rows = outcomes.sample != LEFT_OUT
    blanks = [rows & np.isnan(values) for values in scores]
    if not (shared := rows & ~blanks[0] & ~blanks[1]).any():
        names = " or ".join(f"'{side.name}'" for side, blank in zip(sides, blanks, strict=True) if blank.any())
        raise DataError(f"No row of {data.source} has both scores: each is blank under {names}.")
    known = shared & (outcomes.sample == WITH_OUTCOME)
    has_outcomes = bool(outcomes.bad[known].any() and not outcomes.bad[known].all())

    def paired(chosen: Flags, sign_a: int = 1, sign_b: int = 1) -> Pairs:
        return Pairs.of(sign_a * scores[0][chosen], sign_b * scores[1][chosen], outcomes.take(np.flatnonzero(chosen)))

    def real(chosen: Flags) -> int:
        return int(chosen.sum() if outcomes.rows is None else outcomes.rows[chosen].sum())

    a, b = (replace(side, blanks=real(blank)) for side, blank in zip(sides, blanks, strict=True))
    if not (a.basis and b.basis):
        a, b = _directed(a, b, paired(known if has_outcomes else shared), has_outcomes)
    everyone = paired(shared, a.sign, b.sign)
    with_outcome = None
    if has_outcomes:
        with_outcome = everyone if np.array_equal(known, shared) else paired(known, a.sign, b.sign)
    return Comparison(a, b, everyone, with_outcome, real(rows & ~shared), source, data)


def _directed(a: Side, b: Side, as_written: Pairs, has_outcomes: bool) -> tuple[Side, Side]:
    """Each side that has no direction yet takes it from the best evidence there is."""
    directed = []
    for side, ranking, other in ((a, as_written.a, b), (b, as_written.b, a)):
        if side.basis:
            directed.append(side)
        elif has_outcomes:
            directed.append(replace(side, sign=-1 if ranking.power.auc < 0.5 else 1, basis="outcomes"))
        elif other.basis:
            sign = -other.sign if as_written.rank_correlation < 0 else other.sign
            directed.append(replace(side, sign=sign, basis="other side"))
        else:
            like_a_pd = ranking.scores[0] >= 0 and ranking.scores[-1] <= 1
            directed.append(replace(side, sign=-1 if like_a_pd else 1, basis="range"))
    return directed[0], directed[1]
