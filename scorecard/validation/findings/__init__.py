"""The checks of a build, and their findings from the most serious down."""

from collections.abc import Collection, Mapping, Sequence

from scorecard.card.scorecard import Scorecard
from scorecard.data.description import DataDescription
from scorecard.selection.trail import Selection
from scorecard.validation.cross_validation import CrossValidation
from scorecard.validation.findings import characteristics, hand_points, inputs, performance
from scorecard.validation.findings.finding import Finding, ranked
from scorecard.validation.samples import Group, Sample
from scorecard.validation.stability import Stability


def find(
    card: Scorecard,
    data: DataDescription,
    selection: Selection,
    not_estimated: Collection[str],
    samples: Mapping[str, Sample],
    stability: Sequence[Stability],
    periods: Sequence[Group],
    segments: Sequence[Group],
    folds: CrossValidation | None,
    raised_for_age: Collection[str] = (),
) -> list[Finding]:
    """Within a severity, findings keep this order."""
    return ranked(
        [
            *characteristics.wrong_signs(card),
            *inputs.swapped_labels(samples["development"]),
            *inputs.overruled(selection),
            *inputs.hindsight(selection),
            *inputs.unmatched_values(card, data, selection),
            *inputs.numbers_in_disguise(data),
            *characteristics.age_rule(card, selection, raised_for_age),
            *hand_points.out_of_order(card, selection),
            *performance.gini_drops(samples),
            *performance.poor_calibration(card, samples),
            *performance.drift(card, stability),
            *characteristics.unexpected_shapes(selection),
            *characteristics.without_order(selection),
            *characteristics.reversals(selection, samples),
            *characteristics.manual_breaches(selection),
            *characteristics.fixed_coefficients(selection, not_estimated),
            *characteristics.thin_bins(card, selection),
            *inputs.proxies(selection),
            *performance.weak_segments(segments),
            *performance.uneven_periods(card, periods),
            *performance.crowding(card, samples["development"]),
            *performance.untested(samples, folds),
            *performance.unsteady_choices(card, folds),
            *inputs.left_out(data, selection),
        ]
    )
