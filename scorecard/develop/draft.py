"""A card that is fitted but not validated. Each figure is worked out when it is first asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from scorecard.card.scorecard import Scorecard
from scorecard.card.segments import name_in
from scorecard.config.patches import Patch, as_spelt, fixing
from scorecard.config.root import Config
from scorecard.counts.engine import Engine, Partitions, add
from scorecard.counts.memory import together
from scorecard.counts.segments import in_card_rows
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import DEVELOPMENT, SAMPLES
from scorecard.develop.assembly import assemble
from scorecard.develop.hand_points import HandPoints, with_hand_points, with_points
from scorecard.develop.rejects.refused import Refused
from scorecard.model.card_model import CardModel
from scorecard.model.points import Span
from scorecard.model.wald import WaldRow
from scorecard.model.woe_model import WoeProblem
from scorecard.selection.trail import Selection
from scorecard.validation.baseline import split_of, with_baseline, with_reasons_near_the_cutoff
from scorecard.validation.cross_validation import CrossValidation
from scorecard.validation.drift import sample_drift
from scorecard.validation.extremes import with_extremes
from scorecard.validation.fairness.assessment import Assessment, assess
from scorecard.validation.fairness.drivers import Driver, find_drivers
from scorecard.validation.findings import find
from scorecard.validation.findings.fairness import gaps, of_accepts_alone, proxies
from scorecard.validation.findings.finding import Finding, ranked
from scorecard.validation.findings.hand_points import moved_calibration
from scorecard.validation.findings.performance import weak_segments
from scorecard.validation.groups import count_periods, count_segments
from scorecard.validation.samples import Group, Sample, count_samples


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit:
    """The characteristics of one points table with their coefficients, which no scaling changes."""

    engine: Engine
    config: Config
    segment: str | None
    selection: Selection
    rows: Partitions[Binned]
    """Those with a known outcome, in the table's bins and weighted as the population is."""
    problem: WoeProblem
    wald: Mapping[str, WaldRow]
    """Of the plain WoE model on known outcomes."""
    model: CardModel
    """The model that the points come from."""

    def scaled(self, span: Span | None = None) -> Scorecard:
        return assemble(self.config, self.engine.description, self.selection.tables, self.model, span)

    def draft(self, card: Scorecard, hand_points: HandPoints) -> "Draft":
        card = with_hand_points(card, self.selection, hand_points)
        return Draft(self.engine, self.config, self.selection, self.rows, [self], card)


@dataclass(frozen=True, eq=False, repr=False)
class Draft:
    engine: Engine
    config: Config
    selection: Selection
    rows: Partitions[Binned]
    fits: Sequence[Fit]
    """One for each segment, or else the card's own."""
    bare_card: Scorecard
    """It has the card's points, but no grades, and nothing to monitor against."""
    parts: Mapping[str, "Draft"] = field(default_factory=dict)
    """By segment: its table as a card, on the scale that all share."""
    of_rules: tuple[Finding, ...] = ()
    """What a reviewer should know about the segments' rules."""
    refused: Refused | None = None

    @property
    def by_segment(self) -> dict[str | None, "Draft"]:
        """Its parts, or else itself under None."""
        return {part.fits[0].segment: part for part in self.parts.values()} or {None: self}

    @property
    def goods_weight(self) -> float:
        return self.fits[0].model.goods_weight

    @property
    def listed(self) -> list[str]:
        """The characteristics of one table, in the order that the config has them."""
        candidates = self.selection.candidates
        return [as_spelt(name, candidates) for name in self.config.selection.fixed] or list(self.bare_card.bins)

    @property
    def held_still(self) -> list[Patch]:
        """To go before a change, so that no characteristic comes or goes uninvited."""
        return [fixing(segment, part.listed) for segment, part in self.by_segment.items() if not part.selection.fixed]

    @cached_property
    def gini(self) -> dict[str, float]:
        """Of the whole-number scores, by sample."""
        samples = count_samples(self.rows, self.bare_card, with_bins=False)
        return {name: sample.discrimination.gini for name, sample in samples.items()}

    @cached_property
    def samples(self) -> dict[str, Sample]:
        return count_samples(self.rows, self.bare_card)

    @cached_property
    def reject_rows(self) -> Partitions[Binned] | None:
        """In the card's bins, with their inferred outcomes."""
        return in_card_rows(self.refused.rows, self.bare_card) if self.refused else None

    @property
    def applied_rows(self) -> Partitions[Binned]:
        return together(self.rows, self.reject_rows) if self.reject_rows else self.rows

    @cached_property
    def applied(self) -> dict[str, Sample]:
        """All who applied: each sample with its rejects. Decisions are judged on these, and performance is not."""
        if self.reject_rows is None:
            return self.samples
        return dict(add(self.samples, count_samples(self.reject_rows, self.bare_card)))

    @cached_property
    def periods(self) -> list[Group]:
        return count_periods(self.rows, self.bare_card) if self.config.data.date else []

    @cached_property
    def segments(self) -> list[Group]:
        """Those of `data.segment`."""
        return count_segments(self.rows, self.bare_card) if self.config.data.segment else []

    @cached_property
    def fairness(self) -> Assessment | None:
        """None without `fairness.groups`."""
        if not self.config.attributes:
            return None
        return assess(self.rows, self.bare_card, self.config, self.applied["development"], self.reject_rows)

    @cached_property
    def drivers(self) -> list[Driver]:
        return find_drivers(self.applied_rows, self.bare_card, self.fairness) if self.fairness else []

    def findings(self, folds: CrossValidation | None = None, *, held_back: bool = True) -> list[Finding]:
        """Those of a build, but for the comparison of segments with a single card.

        Without `held_back`, they are found as if there were development rows alone.
        """

        def shown(groups: list[Group]) -> list[Group]:
            alone = (
                Group(one.name, {DEVELOPMENT: one.parts[DEVELOPMENT]}) for one in groups if DEVELOPMENT in one.parts
            )
            return groups if held_back else list(alone)

        card, selection = self.card, self.selection
        samples = self.samples if held_back else {"development": self.samples["development"]}
        fixed = [name_in(fit.segment, name) for fit in self.fits for name in fit.problem.design.fixed]
        raised = [name_in(fit.segment, name) for fit in self.fits for name in fit.model.floors]
        data, drift = self.engine.description, sample_drift(card, samples)
        found = find(
            card, data, selection, fixed, samples, drift, shown(self.periods), shown(self.segments), folds, raised
        )
        if any(c.by_hand for c in card.characteristics):
            as_fitted = count_samples(self.rows, with_points(self.bare_card, {}))
            found += moved_calibration(card, samples["development"], as_fitted["development"])
        if self.fairness:
            figures = [one for one in self.fairness.figures if one.sample in samples]
            drivers = [one for one in self.drivers if one.sample in samples]
            found += of_accepts_alone(figures) if self.refused else ()
            found += gaps(figures, drivers, self.config.fairness, self.bare_card.units)
            found += proxies(card, self.fairness.baseline.attributes, drivers, self.config.fairness)
        own = [Group(name, {SAMPLES.index(n): s for n, s in part.samples.items()}) for name, part in self.parts.items()]
        return ranked([*found, *self.of_rules, *weak_segments(shown(own))])

    @cached_property
    def card(self) -> Scorecard:
        """As a build saves it."""
        card = with_extremes(self.bare_card, self.engine)
        card = with_baseline(card, self.samples, self.config.stability, self.config.grades)
        split = split_of(card, self.rows, self.config.samples, self.engine.description, self.samples["development"])
        card = replace(card, split=split)
        card = replace(card, fairness=self.fairness.baseline) if self.fairness else card
        return with_reasons_near_the_cutoff(card, self.rows, self.config)
