"""A card's figures by group, with the cut-off and the references that they rest on."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

from scorecard.card.groups import Attribute, FairnessBaseline, GroupBaseline
from scorecard.card.scorecard import Scorecard
from scorecard.config.root import Config
from scorecard.counts.engine import Partitions, add
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import DEVELOPMENT, SAMPLES
from scorecard.validation.cutoffs import cutoff_for
from scorecard.validation.fairness.counts import Tally, count_by_group
from scorecard.validation.fairness.figures import GroupFigures, Policy, group_figures, with_references
from scorecard.validation.samples import Sample


@dataclass(frozen=True, eq=False)
class Assessment:
    tally: Tally
    baseline: FairnessBaseline
    """The cut-off, the references, and all else that the card remembers."""
    figures: Sequence[GroupFigures]


def assess(
    rows: Partitions[Binned], card: Scorecard, config: Config, development: Sample, rejects: Partitions[Binned] | None
) -> Assessment:
    """Of all who applied: `development` holds its rejects too."""
    known, cutoff = count_by_group(rows, card), config.held_cutoff
    tally = add(known, count_by_group(rejects, card)) if rejects else known
    if cutoff is None:
        cutoff = int(development.scores[cutoff_for(development.by_score.count)])
    policy = Policy.of(card, cutoff)
    attributes = with_references(tally, config.attributes, policy)
    figures = group_figures(tally, known, attributes, policy)
    return Assessment(tally, _baseline(figures, attributes, cutoff, config.fairness.min_air), figures)


def _baseline(
    figures: Sequence[GroupFigures], attributes: Sequence[Attribute], cutoff: int, min_air: float
) -> FairnessBaseline:
    """Rounded, since later digits depend on the order of the rows and would change the card's hash."""

    def kept(one: GroupFigures) -> GroupBaseline:
        ratios = (None if isnan(value) else round(value, 6) for value in (one.air, one.air_low, one.air_high))
        return GroupBaseline(one.attribute, one.group, round(one.approval_rate, 6), *ratios)

    groups = tuple(kept(one) for one in figures if one.sample == SAMPLES[DEVELOPMENT])
    return FairnessBaseline(tuple(attributes), cutoff, min_air, groups)
