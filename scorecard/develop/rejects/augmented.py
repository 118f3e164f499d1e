"""The development accepts and the rejects with their inferred outcomes, as one sample to bin and fit."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from scorecard.arrays import Floats
from scorecard.card.scorecard import Scorecard
from scorecard.config.data import RejectsConfig
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, OUT_OF_TIME, Applicants, Clusters, Outcomes
from scorecard.develop.rejects.outcomes import inferred_bad
from scorecard.validation.samples import Sample
from scorecard.values.columns import Column, NumberColumn, TextColumn
from scorecard.values.levels import level_key


@dataclass(frozen=True)
class Inference:
    """The record of reject inference. It holds counts only."""

    before: Scorecard
    """The card of the accepts alone."""
    samples_before: dict[str, Sample]
    rejects: float
    reject_rate: float
    """The rejects' share of the weight that the card was fitted on."""
    reject_weight: float
    mean_pd: float
    """Of the rejects, on the card before."""
    inferred_bad_rate: float


def augment(
    accepts: Applicants,
    rejects: Applicants,
    card: Scorecard,
    samples: dict[str, Sample],
    settings: RejectsConfig,
    seed: int,
    needed: Iterable[str],
) -> tuple[Applicants, Inference]:
    scores, own_weight = card.add_up(card.codes_of(rejects.columns)), weights_of(rejects.outcomes)
    bad = inferred_bad(scores, own_weight, samples["development"], settings, seed, card.units)
    known = accepts.take(np.flatnonzero(accepts.outcomes.sample == DEVELOPMENT))
    rate = settings.reject_rate or _observed_reject_rate(accepts.outcomes, rejects.outcomes)
    each = rate / (1 - rate) * float(weights_of(known.outcomes).sum() / own_weight.sum())

    draw = np.random.default_rng([seed, 1]).random(len(bad))
    copies = as_goods_and_bads(replace(rejects, outcomes=replace(rejects.outcomes, draw=draw)), bad)
    inferred = copies.outcomes
    outcomes = Outcomes(
        bad=np.concatenate([known.outcomes.bad, inferred.bad]),
        sample=np.full(len(known.outcomes) + len(inferred), DEVELOPMENT, dtype=np.int8),
        draw=np.concatenate([known.outcomes.draw, inferred.draw]),
        weight=np.concatenate([weights_of(known.outcomes), each * weights_of(inferred)]),
        rows=np.concatenate([_rows(known.outcomes), _rows(inferred)]),
    )
    if own := known.outcomes.clusters:
        alone = (_rows(inferred), np.ones(len(inferred)), np.zeros(len(inferred)))
        outcomes = replace(outcomes, clusters=Clusters(*map(np.append, (own.distinct, own.alike, own.unlike), alone)))
    columns = {name: _stacked(known.columns[name], copies.columns[name]) for name in needed}
    means = (float(np.average(values, weights=own_weight)) for values in (card.pd(scores), bad))
    return Applicants(columns, outcomes), Inference(
        card, samples, float(_rows(rejects.outcomes).sum()), rate, each, *means
    )


def as_goods_and_bads(rejects: Applicants, bad: Floats) -> Applicants:
    """A reject that is partly bad becomes two rows, which together count as one."""
    parts = np.array([1 - bad, bad])
    is_bad, source = np.nonzero(parts)
    copies, part = rejects.take(source), parts[is_bad, source]
    weight, rows = part * weights_of(copies.outcomes), part * _rows(copies.outcomes)
    return replace(copies, outcomes=replace(copies.outcomes, bad=is_bad == 1, weight=weight, rows=rows))


def _observed_reject_rate(accepts: Outcomes, rejects: Outcomes) -> float:
    """Over the same span of time: rejects with a date stop where the out-of-time sample starts."""
    counted = accepts.sample < (LEFT_OUT if rejects.day is None else OUT_OF_TIME)
    refused = float(weights_of(rejects).sum())
    if rejects.weight is None and accepts.weight is not None and accepts.rows is None:
        # Sampling weights have no unit. Rejects are taken to be sampled as the bads are, which is usually not at all.
        refused *= float(accepts.weight[counted & accepts.bad].mean())
    return refused / (refused + float(weights_of(accepts)[counted].sum()))


def weights_of(outcomes: Outcomes) -> Floats:
    return np.ones(len(outcomes)) if outcomes.weight is None else outcomes.weight


def _rows(outcomes: Outcomes) -> Floats:
    return np.ones(len(outcomes)) if outcomes.rows is None else outcomes.rows


def _stacked(first: Column, second: Column) -> Column:
    if isinstance(first, TextColumn) and isinstance(second, TextColumn):
        spelling = {level_key(level): level for level in reversed((*first.levels, *second.levels))}
        code = {key: position for position, key in enumerate(spelling)}
        parts = [np.take([*(code[level_key(level)] for level in c.levels), -1], c.codes) for c in (first, second)]
        return TextColumn(np.concatenate(parts), tuple(spelling.values()))
    assert isinstance(first, NumberColumn) and isinstance(second, NumberColumn)
    return NumberColumn(np.concatenate([first.values, second.values]))
