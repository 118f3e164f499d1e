"""A card's figures by group, with the cut-off and the references that they rest on."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorecard.card.groups import FairnessBaseline
from scorecard.card.scorecard import Scorecard
from scorecard.config.root import Config
from scorecard.counts.engine import Partitions, add
from scorecard.counts.memory import together
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import DEVELOPMENT
from scorecard.validation.fairness.counts import Tally, count_by_group, scores_of
from scorecard.validation.fairness.figures import (
    GroupFigures,
    baseline_of,
    cutoff_for,
    group_figures,
    settled,
    with_known_outcomes,
)
from scorecard.validation.samples import count_groups, everyone


@dataclass(frozen=True, eq=False)
class Assessment:
    tally: Tally
    baseline: FairnessBaseline
    """The cut-off, the references, and all else that the card remembers."""
    figures: Sequence[GroupFigures]


def assess(
    rows: Partitions[Binned], card: Scorecard, config: Config, rejects: Partitions[Binned] | None = None
) -> Assessment:
    """With `rejects`, of all who applied."""
    tally, scores = count_by_group(rows, card), scores_of(card)
    known, chosen = tally, config.held_cutoff
    if rejects:
        tally = add(known, count_by_group(rejects, card))
        if chosen is None:
            applied = count_groups(together(rows, rejects), card, everyone)[None, DEVELOPMENT]
            chosen = int(scores[cutoff_for(applied.by_score.count)])
    cutoff, attributes = settled(tally, config.attributes, scores, chosen)
    figures = group_figures(tally, attributes, scores, card.pd(scores), cutoff)
    if rejects:
        figures = with_known_outcomes(
            figures, group_figures(known, attributes, scores, card.pd(scores), cutoff), inferred=True
        )
    return Assessment(tally, baseline_of(figures, attributes, cutoff, config.fairness.min_air), figures)
