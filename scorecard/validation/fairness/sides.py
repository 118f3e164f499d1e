"""Each group under two scores that approve the same share of the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan, nan, sqrt

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.groups import Attribute
from scorecard.counts.table import ratio, squared_weights
from scorecard.data.applicants import Outcomes
from scorecard.validation.comparison import Comparison, Ranking, Side
from scorecard.validation.cutoffs import approved_at
from scorecard.validation.discrimination import Z_95
from scorecard.validation.fairness.counts import as_one_sample, tally_groups
from scorecard.validation.fairness.figures import GroupFigures, Policy, group_figures, with_references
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


def compare_groups(
    run: Comparison,
    scores: Sequence[Floats],
    outcomes: Outcomes,
    attributes: Sequence[Attribute],
    rate: float,
    *,
    is_settled: bool,
) -> list[GroupChange]:
    """Of the rows that have both scores. References that no card has settled are chosen under A."""
    figures, approved = [], []
    for letter, side, ranking, own in zip("AB", (run.a, run.b), (run.everyone.a, run.everyone.b), scores, strict=True):
        policy, places = _policy(side, ranking, side.sign * own, _weights(outcomes), rate)
        everyone, known = as_one_sample(tally_groups(outcomes, places, len(policy.scores)))
        if letter == "A" and not is_settled:
            attributes = with_references(everyone, attributes, policy)
        rows = group_figures(everyone, known, attributes, policy, letter)
        figures.append([replace(one, mean_score=side.printed(one.mean_score)) for one in rows])
        approved.append(policy.approved[places])
    return [GroupChange(a, b, _margin(a, outcomes, np.array(approved))) for a, b in zip(*figures, strict=True)]


def _policy(side: Side, ranking: Ranking, scores: Floats, weight: Floats, rate: float) -> tuple[Policy, Integers]:
    """And each row's place among its scores."""
    cutoff, step = ranking.cutoff(rate), len(ranking.scores) // _MOST_SCORES + 1
    starts = np.union1d(ranking.scores[::step], [cutoff, np.nextafter(cutoff, np.inf)])
    places = np.unique(np.searchsorted(starts, scores, side="right"), return_inverse=True)[1]
    weights = np.bincount(places, weight).astype(float)
    means = np.bincount(places, scores * weight) / weights
    pd = side.card.pd(means) if side.card else np.full(len(means), nan)
    return Policy(means, pd, approved_at(weights, rate), side.printed(cutoff)), places


def _margin(row: GroupFigures, outcomes: Outcomes, approved: Floats) -> float:
    """By the delta method. The rows are the same on both sides, so most of the chance in the two ratios cancels."""
    if row.is_reference or isnan(row.air):
        return nan
    assert outcomes.groups
    membership, weight = outcomes.groups.of[row.attribute], _weights(outcomes)

    def rates_and_influence(group: str) -> tuple[Floats, Floats]:
        is_it = np.array([level_key(name) == level_key(group) for name in membership.groups])
        share = (membership.all_shares * is_it[membership.codes]).sum(axis=0)
        rates = np.average(approved, axis=1, weights=weight * share, keepdims=True)
        return rates, share * (approved - rates) / (weight @ share)

    (rates, on_own), (base, on_base) = map(rates_and_influence, (row.group, row.reference))
    on_a, on_b = ratio(on_own * base - on_base * rates, base**2)
    return Z_95 * sqrt(squared_weights(weight, outcomes.rows) @ (on_b - on_a) ** 2)


def _weights(outcomes: Outcomes) -> Floats:
    return np.ones(len(outcomes)) if outcomes.weight is None else outcomes.weight
