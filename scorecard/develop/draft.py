"""A card that is fitted but not validated. Each figure is worked out when it is first asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from scorecard.card.scorecard import Scorecard
from scorecard.config.root import Config
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import SAMPLES
from scorecard.develop.rejects.augmented import Inference
from scorecard.model.card_model import CardModel
from scorecard.model.wald import WaldRow
from scorecard.model.woe_model import WoeProblem
from scorecard.selection.trail import Selection
from scorecard.validation.baseline import with_baseline, with_reasons_near_the_cutoff
from scorecard.validation.extremes import with_extremes
from scorecard.validation.findings.finding import Finding
from scorecard.validation.samples import Sample, count_groups, count_samples, everyone


@dataclass(frozen=True, kw_only=True, eq=False)
class Chosen:
    """The characteristics of a card, or of all its segments."""

    selection: Selection
    rows: Partitions[Binned]
    """Those with a known outcome, in the card's bins and weighted as the population is."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit(Chosen):
    """With their coefficients, which no scaling changes."""

    problem: WoeProblem
    wald: Mapping[str, WaldRow]
    """Of the plain WoE model on known outcomes."""
    model: CardModel
    """The model that the points come from."""


@dataclass(frozen=True, eq=False, repr=False)
class Draft:
    engine: Engine
    config: Config
    fit: Chosen
    bare_card: Scorecard
    """It has the card's points, but no grades, and nothing to monitor against."""
    inference: Inference | None = None
    parts: Mapping[str, "Draft"] = field(default_factory=dict)
    """By segment: its table as a card, on the scale that all share."""
    of_rules: tuple[Finding, ...] = ()
    """What a reviewer should know about the segments' rules."""

    @property
    def fits(self) -> list[Fit]:
        """One for each segment, or else the card's own."""
        return [self.fit] if isinstance(self.fit, Fit) else [part.fits[0] for part in self.parts.values()]

    @cached_property
    def gini(self) -> dict[str, float]:
        """Of the whole-number scores, by sample."""
        groups = count_groups(self.fit.rows, self.bare_card, everyone)
        return {name: groups[None, n].discrimination.gini for n, name in enumerate(SAMPLES) if (None, n) in groups}

    @cached_property
    def samples(self) -> dict[str, Sample]:
        return count_samples(self.fit.rows, self.bare_card)

    @cached_property
    def card(self) -> Scorecard:
        """As a build saves it."""
        card = with_extremes(self.bare_card, self.engine)
        card = with_baseline(card, self.samples, self.config.stability, self.config.grades)
        return with_reasons_near_the_cutoff(card, self.fit.rows, self.config)
