"""Any card's figures at the current card's approval rate, and against the current card's reference groups."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan, sqrt

import numpy as np

from scorecard.arrays import Floats
from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import add
from scorecard.counts.table import ratio
from scorecard.data.applicants import DEVELOPMENT, SAMPLES, Applicants, Outcomes
from scorecard.develop.draft import Draft
from scorecard.errors import DataError
from scorecard.validation.cutoffs import approved_at, cutoff_for
from scorecard.validation.discrimination import Discrimination
from scorecard.validation.fairness.counts import FEWEST_ROWS, scores_of, share_in
from scorecard.validation.fairness.ratio import Ratio, approval_rate, impact_ratio, variance_of_change
from scorecard.values.levels import level_key

LEVEL = 0.05
STEADY_ROWS = 100
"""A smaller group's ratio is mostly noise, so it counts as the lowest only if its gap is beyond chance."""

GroupName = tuple[str, str]
"""Its attribute, and its own name."""


@dataclass(frozen=True)
class GroupStanding:
    count: float
    approval_rate: float
    ratio: Ratio


@dataclass(frozen=True, eq=False)
class Standing:
    """Of one card on one sample."""

    power: Discrimination
    approved: Floats
    """At each score: 1 above the cut-off, 0 below, and at it the part that makes up the approval rate."""
    cutoff: int
    """The whole score that comes nearest to that rate."""
    bad_rate: float
    """Of those approved."""
    groups: Mapping[GroupName, GroupStanding]
    lowest: GroupName | None

    @property
    def ratio(self) -> Ratio:
        return self.groups[self.lowest].ratio if self.lowest else Ratio()

    @property
    def evenness(self) -> float:
        """What the search raises. A ratio above 1 is no fairer than 1."""
        return min(self.ratio.air, 1.0)


class Yardstick:
    def __init__(self, current: Draft) -> None:
        assert current.fairness
        self._current, baseline = current, current.fairness.baseline
        self.cutoff, self.attributes = baseline.cutoff, baseline.attributes
        self.cutoff_text = current.bare_card.units.text(self.cutoff)
        self.references = {one.name: one.reference or "" for one in baseline.attributes}
        above = scores_of(current.bare_card) >= self.cutoff
        self.rates = {SAMPLES.index(name): float(one.by_score.share @ above) for name, one in current.applied.items()}
        """The approval rate of all who applied, by the number of the sample."""
        own = [one for one in current.fairness.figures if one.sample == SAMPLES[DEVELOPMENT]]
        others = [one for one in own if not one.is_reference and not np.isnan(one.air)]
        if not 0 < round(self.rates[DEVELOPMENT], 9) < 1:
            who = "everyone" if self.rates[DEVELOPMENT] > 0.5 else "nobody"
            raise DataError(f"A cut-off of {self.cutoff_text} approves {who} in development. Set another cutoff.score.")
        if not others:
            raise DataError(f"No attribute of fairness.groups has two groups of {FEWEST_ROWS} development rows.")
        short = [one for one in others if one.air < 1 and one.p_value < LEVEL / len(others)]
        self.has_gap = bool(short)
        """Whether any group is approved less than its reference, beyond chance among so many groups."""
        steady = [one for one in others if one.rows >= STEADY_ROWS or one in short] or others
        self.watched = [(one.attribute, one.group) for one in steady]
        self._names = {(one.attribute, level_key(one.group)): one.group for one in current.fairness.figures[::-1]}

    def standing(self, draft: Draft, sample: int) -> Standing:
        assert draft.fairness
        tally = {name: by_sample[sample] for name, by_sample in draft.fairness.tally.items()}
        everyone = draft.applied[SAMPLES[sample]].by_score
        approved, groups = approved_at(everyone.count, self.rates[sample]), {}
        for (attribute, key), name in reversed(self._names.items()):
            own, reference = (tally[attribute].get(k) for k in (key, level_key(self.references[attribute])))
            if own and own.printable:
                found = impact_ratio(own, reference, approved) if reference and reference.printable else Ratio()
                groups[attribute, name] = GroupStanding(own.by_score.count.sum(), approval_rate(own, approved), found)
        known = [name for name in self.watched if name in groups and not np.isnan(groups[name].ratio.air)]
        return Standing(
            draft.samples[SAMPLES[sample]].discrimination,
            approved,
            draft.bare_card.score_min + cutoff_for(everyone.count, self.rates[sample]),
            float(ratio(everyone.bads @ approved, everyone.count @ approved)),
            groups,
            min(known, key=lambda name: groups[name].ratio.air, default=None),
        )

    def lean(self, outcomes: Outcomes, group: GroupName) -> Floats:
        """Its product with any values of these rows is the reference's mean less the group's."""
        attribute, name = group
        own, other = (
            outcomes.weights * share_in(outcomes, attribute, one) for one in (name, self.references[attribute])
        )
        return np.asarray(np.nan_to_num(ratio(other, other.sum()) - ratio(own, own.sum())))

    def errors_of_change(
        self, before: Standing, card: Scorecard, after: Standing, sample: int
    ) -> dict[GroupName, float]:
        """The standard error of each ratio's change."""
        current, goods_weight = self._current.bare_card, self._current.goods_weight
        references = {name: (name[0], self.references[name[0]]) for name in after.groups}
        compared = {name: other for name, other in references.items() if other != name and other in after.groups}

        def tally(part: Applicants) -> dict[GroupName, float]:
            part = part.take(np.flatnonzero(part.outcomes.sample == sample))
            outcomes = part.outcomes.with_goods_weighted(goods_weight)
            if not len(outcomes) or not outcomes.groups:
                return {}
            decisions = [
                (standing.approved[one.add_up(one.codes_of(part.columns)) - one.score_min], standing.groups)
                for one, standing in ((current, before), (card, after))
            ]
            found = {}
            for name, other in compared.items():
                if name[0] in outcomes.groups.of:
                    sides = [(approved, groups[name], groups[other]) for approved, groups in decisions]
                    found[name] = variance_of_change(outcomes, name[0], (name[1], other[1]), sides)
            return found

        variances = self._current.engine.applicants.total(tally)
        if self._current.refused:
            variances = add(variances, self._current.refused.rows.total(tally))
        return {name: sqrt(variances.get(name, nan)) for name in compared}
