"""Findings about points that were set by hand."""

from collections.abc import Iterator

import numpy as np

from scorecard.card.scorecard import Scorecard
from scorecard.selection.trail import Selection
from scorecard.validation.findings.finding import Evidence, Finding
from scorecard.validation.samples import Sample
from scorecard.values.wording import listed

_PD_MOVE = 0.05
_SLOPE_MOVE = 0.1


def out_of_order(card: Scorecard, selection: Selection) -> Iterator[Finding]:
    """The widest gap by which a riskier row earns more than a safer one, where the fit did not have it so."""
    for c in (c for c in card.characteristics if c.by_hand):
        table, fitted = selection.candidates[c.name].table, c.fitted_points
        known = table.evidence & ~table.zeroed
        in_order = (table.woe[:, None] > table.woe + 1e-9) & (fitted[:, None] >= fitted) & known & known[:, None]
        gaps = np.where(in_order, c.points - c.points[:, None], 0)
        safer, riskier = divmod(int(gaps.argmax()), len(gaps))
        if gaps[safer, riskier] > 0:
            one, other = (
                f"'{c.bins.slots[row].label}' earns {card.units.text(c.points[row])} "
                f"at a bad rate of {table.pooled.bad_rate[row]:.1%}"
                for row in (riskier, safer)
            )
            message = f"The points set by hand on {c.name} break the order of risk: {one}, and {other}."
            evidence = Evidence("points", card.units.size(float(gaps[safer, riskier])), 0)
            yield Finding("medium", "points_order", message, "Change the points, or record why not.", evidence, c.name)


def moved_calibration(card: Scorecard, by_hand: Sample, as_fitted: Sample) -> Iterator[Finding]:
    """The development sample, with and without the points set by hand."""
    names = [c.name for c in card.characteristics if c.by_hand]
    now, before = (float(sample.overall.pd[0]) for sample in (by_hand, as_fitted))
    slope, fitted_slope = by_hand.calibration.slope, as_fitted.calibration.slope
    if abs(now / before - 1) > _PD_MOVE:
        moved = f"the mean PD in development from {before:.2%} to {now:.2%}"
        evidence = Evidence("relative change in PD", abs(now / before - 1), _PD_MOVE)
    elif abs(slope - fitted_slope) > _SLOPE_MOVE:
        moved = f"the calibration slope in development from {fitted_slope:.2f} to {slope:.2f}"
        evidence = Evidence("change in slope", abs(slope - fitted_slope), _SLOPE_MOVE)
    else:
        return
    message = f"The points set by hand on {listed(names)} move {moved}."
    action = "Bring them nearer to the fitted points, or recalibrate the card before its PDs are used."
    yield Finding("medium", "points_calibration", message, action, evidence, names[0] if len(names) == 1 else None)
