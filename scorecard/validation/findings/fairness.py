"""Groups that the card approves less often or scores lower, and characteristics that give a group away."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import sqrt
from typing import TypeVar

from scipy.special import ndtri

from scorecard.card.content import CardContent
from scorecard.card.groups import Attribute
from scorecard.card.segments import SEGMENT
from scorecard.card.units import Units
from scorecard.config.fairness import PAIRED, FairnessConfig
from scorecard.data.applicants import BLANK_GROUP
from scorecard.validation.fairness.drivers import Driver
from scorecard.validation.fairness.figures import GroupFigures
from scorecard.validation.findings.finding import Evidence, Finding, in_sample
from scorecard.values.levels import level_key

SIGNIFICANCE = 0.05
# Many groups and samples are looked at, so chance has many tries.
_STANDARD_ERRORS = 3
_BEYOND_THE_SEGMENT = 0.02
_SEARCH = "Run `scorecard alternatives` to look for a card with a smaller gap, and record why this one is needed."
Row = TypeVar("Row")


def gaps(
    figures: Sequence[GroupFigures], drivers: Sequence[Driver], limits: FairnessConfig, units: Units
) -> Iterator[Finding]:
    """One for each group at most, from the sample where the evidence is clearest."""
    low = _firsts(sorted((f for f in figures if f.air < limits.min_air), key=lambda f: f.p_value), _group)
    for one in sorted(low.values(), key=lambda one: one.air):
        clear = one.p_value < SIGNIFICANCE
        cause, name = _largest_cause(one, drivers, units)
        message = (
            f"By {one.attribute}, '{one.group}' is approved {one.air:.3f} times as often as '{one.reference}' "
            f"{in_sample(one.sample)}, at a cut-off of {units.text(one.cutoff)} "
            f"(95%: {one.air_low:.3f} to {one.air_high:.3f})."
            f"{cause if clear else ' With so few rows, that may be chance.'}"
        )
        evidence = Evidence("adverse impact ratio", one.air, limits.min_air)
        action = _SEARCH if clear else "Measure it again on more rows."
        yield Finding("high" if clear else "low", "adverse_impact", message, action, evidence, name if clear else None)
    far = (f for f in figures if -f.smd > max(limits.max_smd, _STANDARD_ERRORS / sqrt(f.rows)) and _group(f) not in low)
    for one in _firsts(far, _group).values():
        cause, name = _largest_cause(one, drivers, units)
        message = (
            f"By {one.attribute}, '{one.group}' scores {-one.smd:.2f} standard deviations "
            f"{units.say('below', 'above')} '{one.reference}' {in_sample(one.sample)}, "
            f"so another cut-off may refuse it more often.{cause}"
        )
        evidence = Evidence("standard deviations", -one.smd, limits.max_smd)
        yield Finding("medium", "score_gap", message, _SEARCH, evidence, name)


def of_accepts_alone(figures: Sequence[GroupFigures]) -> Iterator[Finding]:
    """For a build with rejects."""
    with_rejects = {one.attribute for one in figures if one.inferred_share != 0}
    for name in dict.fromkeys(one.attribute for one in figures if one.attribute not in with_rejects):
        message = (
            f"The rejects lack {name}, or it is mostly blank for them, so its figures describe accepted applicants "
            "only. Among all who apply the gaps may be wider."
        )
        action = "Add its columns to the rejects' file, as probabilities if need be."
        yield Finding("medium", "groups_of_accepts", message, action, Evidence("rejects counted", 0))


def proxies(
    card: CardContent, attributes: Sequence[Attribute], drivers: Sequence[Driver], limits: FairnessConfig
) -> Iterator[Finding]:
    """One for each characteristic and attribute. An age that is on the card is no proxy for itself."""
    segment = {(d.attribute, d.group, d.sample): d.proxy_auc for d in drivers if d.characteristic == SEGMENT}
    inputs = {name: {i for c in own for i in c.inputs} for name, own in card.by_plain_name.items()}
    inputs[SEGMENT] = card.rule_inputs
    told: dict[str, set[str | None]] = {}
    # Bonferroni's limit. Folds that learn from each other can double the variance of their mean.
    by_chance = -sqrt(2) * ndtri(SIGNIFICANCE / max(len(drivers), 1))

    def strong(one: Driver, auc: float) -> bool:
        known = BLANK_GROUP not in one.group.split(PAIRED)
        return known and auc > max(limits.max_proxy_auc, 0.5 + by_chance * one.proxy_std_error)

    def by_itself(one: Driver) -> bool:
        """On a segmented card, each bin also tells the segment."""
        least = segment.get((one.attribute, one.group, one.sample), 0) + _BEYOND_THE_SEGMENT
        return one.characteristic == SEGMENT or one.proxy_auc > least

    for attribute in attributes:
        columns, own = set(map(level_key, attribute.columns)), [d for d in drivers if d.attribute == attribute.name]
        known = told[attribute.name] = {name for side in attribute.pair for name in told[side]}
        known |= {name for name, read in inputs.items() if columns & set(map(level_key, read))}
        found = (d for d in own if strong(d, d.proxy_auc) and by_itself(d) and d.characteristic not in known)
        ranked = sorted(found, key=lambda d: (d.sample != own[0].sample, -d.proxy_auc))
        for one in _firsts(ranked, lambda d: d.characteristic).values():
            known.add(one.characteristic)
            yield _proxy(one, one.characteristic, one.proxy_auc, limits, attribute)
        if not known and (together := [d for d in own if strong(d, d.joint_proxy_auc)]):
            known.add(None)
            one = min(together, key=lambda d: (d.sample != own[0].sample, -d.joint_proxy_auc))
            yield _proxy(one, None, one.joint_proxy_auc, limits, attribute)


def _proxy(one: Driver, name: str | None, auc: float, limits: FairnessConfig, attribute: Attribute) -> Finding:
    subject = {None: "The card as a whole, though no one characteristic,", SEGMENT: "The segment"}.get(name, name)
    message = (
        f"{subject} is a strong proxy for {one.attribute}: it tells '{one.group}' from '{attribute.reference}' with "
        f"an AUC of {auc:.3f} {in_sample(one.sample)}."
    )
    action = "Have it reviewed for fair lending. `scorecard alternatives` shows what a card without it would cost."
    evidence = Evidence("proxy AUC", auc, limits.max_proxy_auc)
    return Finding("high" if name else "medium", "proxy", message, action if name else _SEARCH, evidence, name)


def _largest_cause(row: GroupFigures, drivers: Sequence[Driver], units: Units) -> tuple[str, str | None]:
    own = [d for d in drivers if (d.attribute, d.group, d.sample) == (*_group(row), row.sample)]
    total = sum(d.points_gap for d in own)
    if total >= 0:
        return "", None
    worst = min(own, key=lambda d: d.points_gap)
    text = (
        f" Its mean score is {units.size(-total):.1f} points {units.say('lower', 'higher')}; "
        f"{worst.characteristic} costs it most, {units.size(-worst.points_gap):.1f}."
    )
    return text, worst.characteristic


def _group(row: GroupFigures) -> tuple[str, str]:
    return row.attribute, row.group


def _firsts(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> dict[Hashable, Row]:
    found: dict[Hashable, Row] = {}
    for row in rows:
        found.setdefault(key(row), row)
    return found
