"""Each group's ratio in new rows, against the one that the card remembers from development."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import hypot, isnan, nan
from typing import Literal

from scipy.special import ndtr

from scorecard.card.groups import GroupBaseline
from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Partitions
from scorecard.counts.table import ratio
from scorecard.counts.tallies import Binned
from scorecard.validation.discrimination import Z_95
from scorecard.validation.fairness.counts import FEWEST_ROWS, as_one_sample, count_by_group
from scorecard.validation.fairness.figures import GroupFigures, Policy, group_figures
from scorecard.validation.findings.finding import Evidence, Finding
from scorecard.values.levels import level_key

WATCH_P, SHIFT_P = 0.01, 0.001
LEAST_FALL = 0.05
Verdict = Literal["", "stable", "watch", "shift"]


@dataclass(frozen=True)
class Watched:
    now: GroupFigures
    then: GroupBaseline | None
    fall_p_value: float = nan
    """One-sided. A group that development lacked is tested against the threshold."""
    verdict: Verdict = ""


def watch_groups(rows: Partitions[Binned], card: Scorecard) -> list[Watched]:
    """At the card's own cut-off and references, for the attributes that the rows carry."""
    if not (baseline := card.fairness) or not (tally := count_by_group(rows, card)):
        return []
    figures = group_figures(*as_one_sample(tally), baseline.attributes, Policy.of(card, baseline.cutoff), "new")
    before = {(one.attribute, level_key(one.group)): one for one in baseline.groups}
    found = [Watched(one, before.get((one.attribute, level_key(one.group)))) for one in figures]
    tests = sum(not isnan(one.now.air_high) for one in found)
    return [one if isnan(one.now.air_high) else _judged(one, baseline.min_air, tests) for one in found]


def _judged(one: Watched, min_air: float, tests: int) -> Watched:
    """Chance in both samples comes from the sides of their intervals that face each other (Zou and Donner, 2008)."""
    now, then = one.now, one.then
    before, low = (
        (then.air, then.air_low) if then and then.air is not None and then.air_low is not None else (min_air, min_air)
    )
    p_value = float(ndtr(Z_95 * ratio(now.air - before, hypot(before - low, now.air_high - now.air))))
    below = now.air < min_air
    verdict: Verdict = "stable"
    if p_value < WATCH_P / tests and (below or now.air <= min(before, 1) - LEAST_FALL):
        verdict = "shift" if below and p_value < SHIFT_P / tests else "watch"
    return replace(one, fall_p_value=p_value, verdict=verdict)


def group_findings(card: Scorecard, watched: Sequence[Watched]) -> Iterator[Finding]:
    if not (baseline := card.fairness):
        return
    for one in watched:
        now, before = one.now, one.then and one.then.air
        message = (
            f"By {now.attribute}, the group {now.group} is approved at {now.air:.2f} times the rate of {now.reference}"
            + (f", against {before:.2f} in development." if isinstance(before, float) else ".")
        )
        evidence = Evidence("adverse impact ratio", now.air, baseline.min_air)
        if one.verdict in ("watch", "shift"):
            action = "See which characteristics have moved, and whether this group's applicants have changed."
            yield Finding("high" if one.verdict == "shift" else "medium", "air_fall", message, action, evidence)
        elif now.air < baseline.min_air:
            sure = now.air_high < baseline.min_air
            action = "It has not clearly fallen. Check that the review of the card covers this gap."
            yield Finding("medium" if sure else "low", "adverse_impact", message, action, evidence)
    for attribute in baseline.attributes:
        own = [one.now for one in watched if one.now.attribute == attribute.name]
        if not attribute.pair and not any(one.is_reference for one in own):
            lack = f"fewer than {FEWEST_ROWS} in the reference group, {attribute.reference}" if own else "no groups"
            message = f"For {attribute.name} the new rows have {lack}, so its ratios were not checked."
            action = f"Supply {', '.join(attribute.columns)}, written as in development."
            evidence = Evidence("groups", len(own))
            yield Finding("medium" if own else "low", "groups_unchecked", message, action, evidence)
