"""Findings about how the card performs. Each asks for a gap that is both large and beyond chance."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from scorecard.card.scorecard import Scorecard
from scorecard.data.applicants import DEVELOPMENT
from scorecard.validation.cross_validation import CrossValidation
from scorecard.validation.discrimination import fall_p_value
from scorecard.validation.drift import drift as drift_of
from scorecard.validation.findings.finding import Evidence, Finding, Severity, in_sample
from scorecard.validation.grades import by_grade, concentration
from scorecard.validation.samples import Group, Sample, joined
from scorecard.validation.stability import SCORE, Stability

GINI_DROP = 0.05
CALIBRATION_P = 0.01
PD_RATIO = 1.25
"""A bad rate this many times its PD, or this many times below it, is a large gap."""
_SLOPE_GAP = 0.15
_GRADE_SHARE = 0.4
_CAPPED_SHARE = 0.05


def gini_drops(samples: Mapping[str, Sample]) -> Iterator[Finding]:
    development, *others = samples.values()
    then = development.discrimination
    for sample in others:
        now = sample.discrimination
        if (drop := then.gini - now.gini) > GINI_DROP:
            real = fall_p_value(then.auc, then.variance, now) < 0.05
            severity: Severity = "low" if not real else "high" if drop > 2 * GINI_DROP else "medium"
            message = (
                f"The Gini falls from {then.gini:.3f} in development to {now.gini:.3f} {in_sample(sample.name)}"
                f"{'' if real else ', which chance could explain in samples of this size'}."
            )
            action = "Quote the lower figure. Fewer characteristics or coarser bins may hold up better."
            yield Finding(severity, "gini_drop", message, action, Evidence("drop in Gini", drop, GINI_DROP))


def poor_calibration(card: Scorecard, samples: Mapping[str, Sample]) -> Iterator[Finding]:
    for name, sample in samples.items():
        yield from pd_level(sample, in_sample(name))
        slope, error = sample.calibration.slope, sample.calibration.slope_std_error
        if abs(slope - 1) > max(_SLOPE_GAP, 2.576 * error):
            fault = "too extreme" if slope < 1 else "too timid"
            message = f"The PDs are {fault} {in_sample(name)}: the calibration slope is {slope:.2f}, not 1."
            evidence = Evidence("slope", slope, 1 + _SLOPE_GAP * float(np.sign(slope - 1)))
            yield Finding("medium", "calibration_slope", message, "Recalibrate before the PDs are used.", evidence)
        yield from failing_grades(card, sample, in_sample(name))


def pd_level(sample: Sample, where: str) -> Iterator[Finding]:
    overall = sample.overall
    rate, pd, p = float(overall.counts.bad_rate[0]), float(overall.pd[0]), float(overall.jeffreys_p()[0])
    too_low = p < CALIBRATION_P and rate > pd * PD_RATIO
    if too_low or (1 - p < CALIBRATION_P and rate < pd / PD_RATIO):
        message = (
            f"The PDs are too {'low' if too_low else 'high'} {where}: they average {pd:.1%}, and the bad rate is "
            f"{rate:.1%}."
        )
        severity: Severity = "low" if not too_low else "high" if rate > pd * PD_RATIO**2 else "medium"
        action = "Recalibrate before the PDs are used." if too_low else "Check that these loans are old enough."
        evidence = Evidence("bad rate / PD", rate / pd, PD_RATIO if too_low else 1 / PD_RATIO)
        yield Finding(severity, "pd_too_low" if too_low else "pd_too_high", message, action, evidence)


def failing_grades(card: Scorecard, sample: Sample, where: str) -> Iterator[Finding]:
    grades, level = by_grade(card, sample), CALIBRATION_P / len(card.grades)
    p, rates = grades.jeffreys_p(), grades.counts.bad_rate
    if len(failing := np.flatnonzero((p < level) & (rates > grades.pd * PD_RATIO))[::-1]):
        figures = ", ".join(f"{card.grades[n].name} ({rates[n]:.1%} against {grades.pd[n]:.1%})" for n in failing)
        message = f"The bad rate is above the PD {where} for grade {figures}."
        evidence = Evidence("Jeffreys p", float(p[failing].min()), level)
        yield Finding("medium", "grade_pd_too_low", message, "Review the PD of those grades.", evidence)


def drift(card: Scorecard, stability: Sequence[Stability]) -> Iterator[Finding]:
    for row in stability:
        if row.verdict in ("watch", "shift"):
            yield drift_finding(card, row, in_sample(row.sample))


def uneven_periods(card: Scorecard, periods: Sequence[Group]) -> Iterator[Finding]:
    """Periods that the card learned from, but whose scores are unlike the rest of development."""
    rows = [drift_of(card, period.whole)[0] for period in periods if DEVELOPMENT in period.parts]
    if moved := [row for row in rows if row.verdict == "shift" and row.p_value < 0.01 / len(rows)]:
        message = f"The scores of {', '.join(row.sample for row in moved)} are unlike the rest of development."
        action = "If those were other applicants or another policy, leave them out with data.exclude_rows."
        evidence = Evidence("highest PSI", max(row.psi for row in moved), card.known_baseline.limits.shift)
        yield Finding("low", "uneven_periods", message, action, evidence)


def drift_finding(card: Scorecard, row: Stability, where: str) -> Finding:
    limits, is_score = card.known_baseline.limits, row.characteristic == SCORE
    return Finding(
        "high" if row.verdict == "shift" else "medium",
        "drift",
        f"{'The score' if is_score else row.characteristic} has moved {where}: PSI {row.psi:.3f} ({row.verdict}).",
        "Find the cause: other applicants, another policy, or a change in the data feed.",
        Evidence("PSI", row.psi, limits.shift if row.verdict == "shift" else limits.watch),
        None if is_score else row.characteristic,
    )


def weak_segments(segments: Sequence[Group]) -> Iterator[Finding]:
    """Judged on held-back rows where there are any."""
    for segment in segments:
        held_back = [part for number, part in segment.parts.items() if number != DEVELOPMENT]
        sample = joined(segment.name, held_back) if held_back else segment.whole
        found = pd_level(sample, f"in the segment '{segment.name}'")
        yield from (finding for finding in found if finding.topic == "pd_too_low")


def crowding(card: Scorecard, development: Sample) -> Iterator[Finding]:
    if (share := concentration(card, development).largest_share) > _GRADE_SHARE:
        message, action = f"One grade holds {share:.0%} of development.", "Use a finer master scale under grades."
        yield Finding("low", "concentration", message, action, Evidence("share", share, _GRADE_SHARE))
    share = (development.raised_to_min + development.lowered_to_max) / development.rows
    if share > _CAPPED_SHARE:
        message = f"The cap touches {share:.0%} of development, so those applicants are not ranked and their PD is off."
        action = "Lower scaling.pdo, move scaling.base_score, or set scaling.method: stretch."
        yield Finding("medium", "capped", message, action, Evidence("share", share, _CAPPED_SHARE))


def unsteady_choices(card: Scorecard, folds: CrossValidation | None) -> Iterator[Finding]:
    for name in card.bins:
        if folds and (share := folds.times_chosen[name] / len(folds.ginis)) < 0.5:
            message = f"{name} was chosen in only {folds.times_chosen[name]} of {len(folds.ginis)} folds."
            action = "Keep it only if it also makes business sense."
            yield Finding("low", "unsteady_choice", message, action, Evidence("share of folds", share, 0.5), name)


def untested(samples: Mapping[str, Sample], folds: CrossValidation | None) -> Iterator[Finding]:
    none = Evidence("rows held back", 0)
    if len(samples) == 1 and not folds:
        message = "No rows were held back, so every performance figure flatters the card."
        yield Finding("medium", "no_test_sample", message, "Set samples.test above 0, or samples.cross_validate.", none)
    if "out_of_time" not in samples:
        message = "Stability over time was not tested: there is no out-of-time sample."
        yield Finding("low", "no_out_of_time", message, "Name a date column in data.date.", none)
