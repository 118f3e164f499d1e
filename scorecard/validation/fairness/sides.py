"""Each group under two scores that approve the same share of the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan, sqrt

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.groups import Attribute
from scorecard.data.applicants import Outcomes
from scorecard.validation.comparison import Comparison, Contender, Ranking
from scorecard.validation.cutoffs import approved_at
from scorecard.validation.discrimination import Z_95
from scorecard.validation.fairness.counts import as_one_sample, tally_groups
from scorecard.validation.fairness.figures import GroupFigures, Policy, group_figures, with_references
from scorecard.validation.fairness.ratio import variance_of_change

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
        policy, places = _policy(side, ranking, side.sign * own, outcomes.weights, rate)
        everyone, known = as_one_sample(tally_groups(outcomes, places, len(policy.scores)))
        if letter == "A" and not is_settled:
            attributes = with_references(everyone, attributes, policy)
        rows = group_figures(everyone, known, attributes, policy, letter)
        figures.append(
            {(one.attribute, one.group): replace(one, mean_score=side.printed(one.mean_score)) for one in rows}
        )
        approved.append(policy.approved[places].astype(float))
    references = {one.attribute: key for key, one in figures[0].items() if one.is_reference}

    def margin(one: GroupFigures) -> float:
        if one.is_reference or one.attribute not in references:
            return nan
        keys = (one.attribute, one.group), references[one.attribute]
        sides = [(part, own[keys[0]], own[keys[1]]) for part, own in zip(approved, figures, strict=True)]
        return Z_95 * sqrt(variance_of_change(outcomes, one.attribute, (one.group, one.reference), sides))

    return [GroupChange(one, figures[1][key], margin(one)) for key, one in figures[0].items()]


def _policy(side: Contender, ranking: Ranking, scores: Floats, weight: Floats, rate: float) -> tuple[Policy, Integers]:
    """And each row's place among its scores."""
    cutoff, step = ranking.cutoff(rate), len(ranking.scores) // _MOST_SCORES + 1
    starts = np.union1d(ranking.scores[::step], [cutoff, np.nextafter(cutoff, np.inf)])
    places = np.unique(np.searchsorted(starts, scores, side="right"), return_inverse=True)[1]
    weights = np.bincount(places, weight).astype(float)
    means = np.bincount(places, scores * weight) / weights
    pd = side.card.pd(means) if side.card else np.full(len(means), nan)
    return Policy(means, pd, approved_at(weights, rate), side.printed(cutoff)), places
