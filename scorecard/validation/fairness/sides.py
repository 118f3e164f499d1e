"""Each group under two scores that approve the same share of the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from math import nan, sqrt

import numpy as np

from scorecard.arrays import Floats
from scorecard.card.groups import Attribute
from scorecard.counts.engine import add
from scorecard.counts.table import ratio, squared_weights
from scorecard.data.applicants import WITH_OUTCOME, Outcomes
from scorecard.validation.comparison import Ranking, Side
from scorecard.validation.discrimination import Z_95
from scorecard.validation.fairness.counts import Tally, tally_groups
from scorecard.validation.fairness.figures import GroupFigures, group_figures, settled, with_known_outcomes
from scorecard.values.levels import level_key

_MOST_SCORES = 10_000
"""Beyond so many distinct scores, neighbours on one side of the cut-off are counted together."""


@dataclass(frozen=True)
class GroupChange:
    a: GroupFigures
    b: GroupFigures
    margin: float
    """Half the 95% interval of B's ratio less A's."""

    @property
    def change(self) -> float:
        return self.b.air - self.a.air


@dataclass(frozen=True, eq=False)
class _Decisions:
    approved: Floats
    """The part of each row, since those tied at the cut-off are shared out."""
    everyone: Tally
    known: Tally
    scores: Floats
    cutoff: float
    """Parts the approved share of the tied rows from the rest."""


def compare_groups(
    sides: Sequence[tuple[Side, Ranking, Floats]],
    outcomes: Outcomes,
    attributes: Sequence[Attribute],
    rate: float,
    *,
    is_settled: bool,
) -> list[GroupChange]:
    """Each side comes with its rows' scores. References that no card has settled are chosen under A."""
    a, b = (_decided(ranking, side.sign * scores, outcomes, rate) for side, ranking, scores in sides)
    if not is_settled:
        attributes = settled(a.everyone, attributes, a.scores, a.cutoff)[1]

    def figures(letter: str, side: Side, ranking: Ranking, own: _Decisions) -> list[GroupFigures]:
        pd = side.card.pd(own.scores) if side.card else np.full(len(own.scores), nan)
        both = (
            group_figures(one, attributes, own.scores, pd, own.cutoff, [letter]) for one in (own.everyone, own.known)
        )
        return [
            replace(one, cutoff=side.printed(ranking.cutoff(rate)), mean_score=side.printed(one.mean_score))
            for one in with_known_outcomes(*both)
        ]

    under_b = {(one.attribute, one.group): one for one in figures("B", *sides[1][:2], b)}
    margins = {one.name: _margins(one, outcomes, a.approved, b.approved) for one in attributes}
    return [
        GroupChange(one, under_b[key], margins[one.attribute].get(level_key(one.group), nan))
        for one in figures("A", *sides[0][:2], a)
        if (key := (one.attribute, one.group)) in under_b
    ]


def _decided(ranking: Ranking, scores: Floats, outcomes: Outcomes, rate: float) -> _Decisions:
    cutoff, weight = ranking.cutoff(rate), _or_ones(outcomes.weight, outcomes)
    part = (rate * weight.sum() - weight[scores > cutoff].sum()) / weight[scores == cutoff].sum()
    approved = np.where(scores == cutoff, np.clip(part, 0, 1), scores > cutoff)
    # A tied row becomes two: one at the cut-off, and one just under it.
    parts = np.array([approved, 1 - approved])
    refused, source = np.nonzero(parts)
    share, own, just_under = parts[refused, source], outcomes.take(source), np.nextafter(cutoff, -np.inf)
    own = replace(own, weight=weight[source] * share, rows=_or_ones(own.rows, own) * share)
    values = np.where(refused, np.minimum(scores[source], just_under), scores[source])
    starts = np.union1d(ranking.scores[:: len(ranking.scores) // _MOST_SCORES + 1], [just_under, cutoff])
    places = np.unique(np.searchsorted(starts, values, side="right"), return_inverse=True)[1]
    means = np.bincount(places, values * weight[source] * share) / np.bincount(places, weight[source] * share)
    first = places[refused == 0].min()
    means = np.concatenate([np.minimum(means[:first], just_under), np.maximum(means[first:], cutoff)])
    tally = tally_groups(own, places, len(means))
    everyone = {name: {0: reduce(add, by.values())} for name, by in tally.items()}
    known = {name: {0: by[WITH_OUTCOME]} for name, by in tally.items() if WITH_OUTCOME in by}
    return _Decisions(approved, everyone, known, means, cutoff)


def _margins(attribute: Attribute, outcomes: Outcomes, a: Floats, b: Floats) -> dict[str, float]:
    """By the delta method. The rows are the same on both sides, so most of the chance in the two ratios cancels."""
    assert outcomes.groups
    membership, weight = outcomes.groups.of[attribute.name], _or_ones(outcomes.weight, outcomes)
    members = {level_key(membership.groups[place]): own for place, own in membership.members().items()}
    if (reference := level_key(attribute.reference or "")) not in members:
        return {}
    approved, squares = np.array([a, b]), squared_weights(weight, outcomes.rows)

    def rates_and_influence(key: str) -> tuple[Floats, Floats]:
        rows, share = members[key]
        total, influence = weight[rows] @ share, np.zeros(approved.shape)
        rates = (approved[:, rows] @ (weight[rows] * share) / total)[:, None]
        influence[:, rows] = share * (approved[:, rows] - rates) / total
        return rates, influence

    base, on_base = rates_and_influence(reference)
    found = {}
    for key in members.keys() - {reference}:
        rates, on_own = rates_and_influence(key)
        on_a, on_b = ratio(on_own * base - on_base * rates, base**2)
        found[key] = Z_95 * sqrt(squares @ (on_b - on_a) ** 2)
    return found


def _or_ones(values: Floats | None, outcomes: Outcomes) -> Floats:
    return np.ones(len(outcomes)) if values is None else values
