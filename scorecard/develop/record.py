"""Everything that a build computed. Reports only show it, so they cannot disagree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scorecard.card.scorecard import Scorecard
from scorecard.config.root import Config
from scorecard.data.description import DataDescription
from scorecard.develop.lineage import Lineage
from scorecard.develop.overrides import Override
from scorecard.develop.rejects.refused import Inference
from scorecard.model.card_model import CardModel
from scorecard.model.woe_model import WoeModel
from scorecard.selection.trail import Selection
from scorecard.validation.blanks import IfBlank
from scorecard.validation.cross_validation import CrossValidation
from scorecard.validation.fairness.assessment import Assessment
from scorecard.validation.fairness.drivers import Driver
from scorecard.validation.findings.finding import Finding
from scorecard.validation.samples import Group, Sample
from scorecard.validation.segmenting import Gain
from scorecard.validation.stability import Stability


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Build:
    card: Scorecard
    config: Config
    data: DataDescription
    trail: Selection
    models: tuple[WoeModel, CardModel] | None
    """None where each segment has its own."""
    samples: Mapping[str, Sample]
    applied: Mapping[str, Sample]
    """The samples with their rejects, if there are any."""
    psi: Sequence[Stability]
    periods: Sequence[Group]
    segments: Sequence[Group]
    if_blank: Sequence[IfBlank]
    overrides: Sequence[Override]
    folds: CrossValidation | None
    inference: Inference | None
    findings: Sequence[Finding]
    lineage: Lineage
    parts: Mapping[str, "Build"] = field(default_factory=dict)
    """By segment: its own config, fit and samples, and its table as a card."""
    segment_gains: Sequence[Gain] = ()
    fairness: Assessment | None = None
    drivers: Sequence[Driver] = ()

    @property
    def model(self) -> WoeModel:
        """The plain WoE model on known outcomes, which the Wald table describes."""
        return self._models[0]

    @property
    def fitted(self) -> CardModel:
        """The model that the points come from."""
        return self._models[1]

    @property
    def _models(self) -> tuple[WoeModel, CardModel]:
        if self.models is None:
            raise AttributeError("Each segment has a model of its own: look in parts.")
        return self.models

    @property
    def fits(self) -> list["Build"]:
        """Those that have a model: its parts, or else itself."""
        return list(self.parts.values()) or [self]
