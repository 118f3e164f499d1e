"""A card's figures by group, with the cut-off and the references that they rest on."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorecard.card.content import CardContent
from scorecard.card.groups import FairnessBaseline
from scorecard.config.root import Config
from scorecard.counts.engine import Partitions
from scorecard.counts.tallies import Binned
from scorecard.validation.fairness.counts import Tally, count_by_group, scores_of
from scorecard.validation.fairness.figures import GroupFigures, baseline_of, group_figures, settled


@dataclass(frozen=True, eq=False)
class Assessment:
    tally: Tally
    baseline: FairnessBaseline
    """The cut-off, the references, and all else that the card remembers."""
    figures: Sequence[GroupFigures]


def assess(rows: Partitions[Binned], card: CardContent, config: Config) -> Assessment:
    tally, scores = count_by_group(rows, card), scores_of(card)
    cutoff, attributes = settled(tally, config.attributes, scores, config.cutoff.score)
    figures = group_figures(tally, attributes, scores, card.pd(scores), cutoff)
    return Assessment(tally, baseline_of(figures, attributes, cutoff, config.fairness.min_air), figures)
