"""The reference groups, and each group's figures against its reference."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import nan, sqrt
from typing import Self

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.card.groups import Attribute
from scorecard.card.scorecard import Scorecard
from scorecard.config.fairness import PAIRED
from scorecard.counts.table import Counts, ratio, steady
from scorecard.data.applicants import BLANK_GROUP, DEVELOPMENT, SAMPLES
from scorecard.data.population.membership import band_names
from scorecard.errors import ConfigError
from scorecard.validation.calibration import Bands
from scorecard.validation.discrimination import discrimination
from scorecard.validation.fairness.counts import FEWEST_ROWS, GroupCounts, Groups, Tally, everyone_in, scores_of
from scorecard.validation.fairness.ratio import Ratio, approval_rate, impact_ratio
from scorecard.values.levels import level_key
from scorecard.values.numbers import parse_number
from scorecard.values.wording import quoted_list

REFERENCE_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Policy:
    """What each of some rising scores means."""

    scores: Floats | Integers
    pd: Floats
    approved: Flags | Floats
    """Whether it is approved, or the part of its rows that is."""
    cutoff: float

    @classmethod
    def of(cls, card: Scorecard, cutoff: int) -> Self:
        scores = scores_of(card)
        return cls(scores, card.pd(scores), scores >= cutoff, cutoff)


@dataclass(frozen=True, kw_only=True)
class GroupFigures:
    """A row of the table `fairness`. Decisions are judged on everyone, and performance on known outcomes."""

    attribute: str
    group: str
    sample: str
    count: float
    cutoff: float
    approval_rate: float
    air: float
    air_low: float
    air_high: float
    p_value: float
    smd: float
    auc: float = nan
    bad_rate: float = nan
    mean_pd: float = nan
    goods_refused: float = nan
    """As a share of the group's goods."""
    reference: str
    rows: float
    mean_score: float
    auc_low: float = nan
    auc_high: float = nan
    bad_rate_low: float = nan
    bad_rate_high: float = nan
    inferred_share: float = 0.0
    """The rejects' part of the count. Their outcomes are inferred, and only `goods_refused` rests on them."""

    @property
    def is_reference(self) -> bool:
        return level_key(self.group) == level_key(self.reference)


def with_references(tally: Tally, attributes: Sequence[Attribute], policy: Policy) -> tuple[Attribute, ...]:
    """They are chosen once, in development, and then held."""
    found: dict[str, Attribute] = {}
    named = {one.name for one in attributes if one.reference is not None}
    for one in attributes:
        groups = tally[one.name][DEVELOPMENT]
        if one.pair and named.issuperset(one.pair):
            both = groups.get(level_key(PAIRED.join(found[side].reference or "" for side in one.pair)))
            one = replace(one, reference=both.name) if both and both.printable else one
        reference = _most_approved(groups, policy.approved) if one.reference is None else _named(one, groups)
        found[one.name] = replace(one, reference=reference)
    return tuple(found.values())


def _most_approved(groups: Groups, approved: Flags | Floats) -> str | None:
    """Or the largest, if none has REFERENCE_SHARE. None where no group that is known can be printed."""
    least = REFERENCE_SHARE * sum(group.rows for group in groups.values())
    known = [g for _, g in sorted(groups.items()) if g.printable and BLANK_GROUP not in g.name.split(PAIRED)]
    large = [group for group in known if group.rows >= least - 1e-9] or sorted(known, key=lambda g: -g.rows)[:1]
    return max(large, key=lambda g: (round(approval_rate(g, approved), 10), g.rows)).name if large else None


def _named(attribute: Attribute, groups: Groups) -> str:
    given = level_key(attribute.reference or "")
    other_names = {level_key(code): name for code, name in attribute.labels}
    other_names |= {level_key(column): name for name, column in attribute.probabilities}
    if attribute.cuts and not np.isnan(value := parse_number(given).value(".")):
        other_names[given] = band_names(attribute.cuts)[bisect_right(attribute.cuts, value)]
    group = groups.get(given) or groups.get(level_key(other_names.get(given, "")))
    if group and group.printable:
        return group.name
    names = [one.name for one in sorted(groups.values(), key=_order([attribute])) if one.printable]
    raise ConfigError(
        f"fairness.groups.{attribute.name}.reference is '{attribute.reference}', which "
        f"{f'fewer than {FEWEST_ROWS} development rows have' if group else 'no development row has'}. "
        f"The groups{f' of {FEWEST_ROWS} rows or more' * (len(names) < len(groups))} are {quoted_list(names, 200)}."
    )


def _order(attributes: Sequence[Attribute]) -> Callable[[GroupCounts], list[tuple[bool, int, str]]]:
    """Bands rise, and other groups go by name, with blanks last."""
    bands = {name: n for one in attributes if one.cuts for n, name in enumerate(band_names(one.cuts))}
    return lambda group: [(n.startswith("("), bands.get(n, 0), level_key(n)) for n in group.name.split(PAIRED)]


def group_figures(
    tally: Tally, known: Tally, attributes: Sequence[Attribute], policy: Policy, new_sample: str | None = None
) -> list[GroupFigures]:
    """Of the groups that may be printed, the reference first. `known` counts the rows whose outcome is.

    In a build the others are rejects, with inferred outcomes. In a `new_sample` they have none.
    """
    found, order = [], _order(attributes)
    for attribute in attributes:
        for number, groups in sorted(tally.get(attribute.name, {}).items()):
            shares = everyone_in(groups).share
            deviation = sqrt(shares @ (policy.scores - shares @ policy.scores) ** 2)
            shown = {key: group for key, group in groups.items() if group.printable}
            reference = shown.get(level_key(attribute.reference or ""))
            for key, group in sorted(shown.items(), key=lambda item: (item[1] is not reference, order(item[1]))):
                row = _decided(attribute, new_sample or SAMPLES[number], group, reference, deviation, policy)
                part = known.get(attribute.name, {}).get(number, {}).get(key)
                counts = part.by_score if part and part.printable else None
                row = _with_outcomes(row, counts, policy) if counts else row
                if not new_sample:
                    inferred = round(1 - steady(counts.count.sum()) / row.count, 10) if counts else nan
                    row = replace(row, goods_refused=_goods_refused(group.by_score, policy), inferred_share=inferred)
                found.append(row)
    return found


def _decided(
    attribute: Attribute,
    sample: str,
    group: GroupCounts,
    reference: GroupCounts | None,
    deviation: float,
    policy: Policy,
) -> GroupFigures:
    impact = impact_ratio(group, reference, policy.approved) if reference else Ratio()
    mean = float(group.by_score.share @ policy.scores)
    return GroupFigures(
        attribute=attribute.name,
        group=group.name,
        sample=sample,
        count=steady(group.by_score.count.sum()),
        cutoff=policy.cutoff,
        approval_rate=approval_rate(group, policy.approved),
        air=impact.air,
        air_low=impact.low,
        air_high=impact.high,
        p_value=impact.p_value,
        smd=float(ratio(mean - reference.by_score.share @ policy.scores, deviation)) if reference else nan,
        reference=attribute.reference or "",
        rows=group.rows,
        mean_score=mean,
    )


def _with_outcomes(row: GroupFigures, counts: Counts, policy: Policy) -> GroupFigures:
    power, whole = discrimination(counts), Bands.of(counts, policy.pd, np.zeros(len(counts), dtype=np.intp), 1)
    low, high = whole.bad_rate_interval()
    row = replace(row, auc=power.auc, auc_low=power.auc_interval[0], auc_high=power.auc_interval[1])
    row = replace(row, bad_rate=whole.counts.bad_rate.item(), bad_rate_low=low.item(), bad_rate_high=high.item())
    return replace(row, mean_pd=float(counts.share @ policy.pd), goods_refused=_goods_refused(counts, policy))


def _goods_refused(counts: Counts, policy: Policy) -> float:
    return float(ratio(counts.goods @ (1.0 - policy.approved), counts.goods.sum()))
