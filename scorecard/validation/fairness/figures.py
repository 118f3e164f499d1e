"""The cut-off, the reference groups, and each group's figures against its reference."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import nan, sqrt
from typing import Any

import numpy as np

from scorecard.arrays import Floats
from scorecard.card.groups import Attribute, FairnessBaseline, GroupBaseline
from scorecard.config.fairness import PAIRED
from scorecard.counts.table import ratio, steady
from scorecard.data.applicants import BLANK_GROUP, DEVELOPMENT, SAMPLES
from scorecard.data.population.membership import band_names
from scorecard.errors import ConfigError
from scorecard.validation.calibration import Bands
from scorecard.validation.discrimination import discrimination
from scorecard.validation.fairness.counts import FEWEST_ROWS, GroupCounts, Groups, Tally, everyone_in
from scorecard.validation.fairness.ratio import Ratio, approval_rate, impact_ratio
from scorecard.values.levels import level_key
from scorecard.values.numbers import parse_number
from scorecard.values.wording import quoted_list

USUAL_APPROVAL = 0.8
REFERENCE_SHARE = 0.05


@dataclass(frozen=True)
class GroupFigures:
    """A row of the table `fairness`."""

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
    auc: float
    bad_rate: float
    mean_pd: float
    goods_refused: float
    """As a share of the group's goods."""
    reference: str
    rows: float
    mean_score: float
    auc_low: float
    auc_high: float
    bad_rate_low: float
    bad_rate_high: float
    inferred_share: float = 0.0
    """The rejects' part of the count. Their outcomes are inferred, and only `goods_refused` rests on them."""

    @property
    def is_reference(self) -> bool:
        return level_key(self.group) == level_key(self.reference)


def cutoff_for(weights: Floats, approval: float = USUAL_APPROVAL) -> int:
    """The position of the score that, as a cut-off, comes nearest to approving this share."""
    held = np.flatnonzero(weights > 0)
    approved = np.cumsum(weights[::-1])[::-1] / weights.sum()
    return int(held[np.round(np.abs(approved[held] - approval), 10).argmin()])


def settled(
    tally: Tally, attributes: Sequence[Attribute], scores: np.ndarray, cutoff: float | None, sample: int = DEVELOPMENT
) -> tuple[float, tuple[Attribute, ...]]:
    """The cut-off, and the attributes with their references. Both are chosen once, and then held."""
    if cutoff is None:
        cutoff = scores[cutoff_for(everyone_in(tally[attributes[0].name][sample]).count)].item()
    found: dict[str, Attribute] = {}
    named = {one.name for one in attributes if one.reference is not None}
    for one in attributes:
        groups = tally[one.name][sample]
        if one.pair and named.issuperset(one.pair):
            both = groups.get(level_key(PAIRED.join(found[side].reference or "" for side in one.pair)))
            one = replace(one, reference=both.name) if both and both.printable else one
        reference = _most_approved(groups, scores >= cutoff) if one.reference is None else _named(one, groups)
        found[one.name] = replace(one, reference=reference)
    return cutoff, tuple(found.values())


def _most_approved(groups: Groups, approved: np.ndarray) -> str | None:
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
    tally: Tally,
    attributes: Sequence[Attribute],
    scores: np.ndarray,
    pd: Floats,
    cutoff: float,
    samples: Sequence[str] | Mapping[int, str] = SAMPLES,
) -> list[GroupFigures]:
    """Of the groups that may be printed, the reference first. `attributes` are those that `settled` gives."""
    found, approved = [], scores >= cutoff
    for attribute in attributes:
        order, key = _order(attributes), level_key(attribute.reference or "")
        for number, groups in sorted(tally.get(attribute.name, {}).items()):
            shares = everyone_in(groups).share
            deviation = sqrt(shares @ (scores - shares @ scores) ** 2)
            reference = groups[key] if key in groups and groups[key].printable else None
            shown = sorted((g for g in groups.values() if g.printable), key=lambda g: (g is not reference, order(g)))
            for group in shown:
                counts = group.by_score
                mean, power = float(counts.share @ scores), discrimination(counts)
                impact = impact_ratio(group, reference, approved) if reference else Ratio()
                impact = Ratio(impact.air) if group is reference else impact
                gap = mean - reference.by_score.share @ scores if reference else nan
                whole = Bands.of(counts, pd, np.zeros(len(scores), dtype=np.intp), 1)
                low, high = whole.bad_rate_interval()
                found.append(
                    GroupFigures(
                        *(attribute.name, group.name, samples[number], steady(counts.count.sum()), cutoff),
                        *(approval_rate(group, approved), impact.air, impact.low, impact.high, impact.p_value),
                        smd=float(ratio(gap, deviation)),
                        auc=power.auc,
                        bad_rate=float(whole.counts.bad_rate[0]),
                        mean_pd=float(counts.share @ pd),
                        goods_refused=float(ratio(counts.goods[~approved].sum(), counts.goods.sum())),
                        reference=attribute.reference or "",
                        rows=group.rows,
                        mean_score=mean,
                        auc_low=power.auc_interval[0],
                        auc_high=power.auc_interval[1],
                        bad_rate_low=float(low[0]),
                        bad_rate_high=float(high[0]),
                    )
                )
    return found


def with_known_outcomes(
    figures: Sequence[GroupFigures], known: Sequence[GroupFigures], *, inferred: bool = False
) -> list[GroupFigures]:
    """Decisions are judged on everyone, and performance on the rows whose outcome is `known`."""
    own = {(one.attribute, level_key(one.group), one.sample): one for one in known}
    names = ["auc", "auc_low", "auc_high", "bad_rate", "bad_rate_low", "bad_rate_high", "mean_pd"]
    names += ["goods_refused"] * (not inferred)

    def joined(one: GroupFigures) -> GroupFigures:
        part = own.get((one.attribute, level_key(one.group), one.sample))
        figures: dict[str, Any] = {name: getattr(part, name, nan) for name in names}
        share = (round(1 - part.count / one.count, 10) if part else nan) if inferred else 0.0
        return replace(one, **figures, inferred_share=share)

    return list(map(joined, figures))


def baseline_of(
    figures: Sequence[GroupFigures], attributes: Sequence[Attribute], cutoff: float, min_air: float
) -> FairnessBaseline:
    """Rounded, since later digits depend on the order of the rows and would change the card's hash."""

    def kept(one: GroupFigures) -> GroupBaseline:
        ratios = (None if np.isnan(value) else round(value, 6) for value in (one.air, one.air_low, one.air_high))
        return GroupBaseline(one.attribute, one.group, round(one.approval_rate, 6), *ratios)

    groups = tuple(kept(one) for one in figures if one.sample == SAMPLES[DEVELOPMENT])
    return FairnessBaseline(tuple(attributes), int(cutoff), min_air, groups)
