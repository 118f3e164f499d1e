"""The rejects with inferred outcomes: beside the accepts for the fit, and in each sample for approval rates."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from scorecard.arrays import Floats
from scorecard.card.scorecard import Scorecard
from scorecard.config.root import Config
from scorecard.counts.engine import Partitions
from scorecard.counts.memory import MemoryPartitions
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, OUT_OF_TIME, SAMPLES, Applicants, Clusters, Outcomes
from scorecard.develop.rejects.loading import Rejects
from scorecard.develop.rejects.outcomes import inferred_bad
from scorecard.validation.baseline import with_baseline
from scorecard.validation.extremes import with_extremes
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


class Refused:
    def __init__(self, rejects: Rejects, card: Scorecard, samples: dict[str, Sample], config: Config) -> None:
        """`card` and `samples` are those of the accepts alone."""
        assert config.rejects
        rejects.check_rules(card)
        rejects.check_scales(with_extremes(card, rejects.accepts_alone))
        self._rejects, self._settings, self._seed = rejects, config.rejects, config.samples.seed
        self._card, self._samples = with_baseline(card, samples, config.stability, config.grades), samples

        accepts, own = rejects.accepts_alone.everyone.outcomes, rejects.applicants.outcomes
        rate = self._settings.reject_rate or _observed_reject_rate(accepts, own)
        each = rate / (1 - rate) * float(accepts.weights[accepts.sample == DEVELOPMENT].sum() / own.weights.sum())
        pd, self._bad = self._judged(rejects.applicants)
        means = (float(np.average(values, weights=own.weights)) for values in (pd, self._bad))
        self.inference = Inference(self._card, samples, float(own.real_rows.sum()), rate, each, *means)

    def with_accepts(self) -> Applicants:
        """The development accepts and the rejects, as one sample to bin and fit."""
        accepts, derived = self._rejects.accepts_alone.everyone, self._rejects.accepts_alone.description.derived
        accepts = accepts.take(np.flatnonzero(accepts.outcomes.sample == DEVELOPMENT))
        rejects = self._as_goods_and_bads(self._rejects.applicants, self._bad, stream=1)
        known, inferred = accepts.outcomes, rejects.outcomes
        outcomes = Outcomes(
            bad=np.concatenate([known.bad, inferred.bad]),
            sample=np.full(len(known) + len(inferred), DEVELOPMENT, dtype=np.int8),
            draw=np.concatenate([known.draw, inferred.draw]),
            weight=np.concatenate([known.weights, self.inference.reject_weight * inferred.weights]),
            rows=np.concatenate([known.real_rows, inferred.real_rows]),
        )
        if own := known.clusters:
            alone = (inferred.real_rows, np.ones(len(inferred)), np.zeros(len(inferred)))
            clusters = Clusters(*map(np.append, (own.distinct, own.alike, own.unlike), alone))
            outcomes = replace(outcomes, clusters=clusters)
        needed = {side.name for side in self._card.sides}
        needed |= {*self._card.rule_inputs, *(used for name in needed & derived.keys() for used in derived[name].uses)}
        return Applicants({name: _stacked(accepts.columns[name], rejects.columns[name]) for name in needed}, outcomes)

    @cached_property
    def rows(self) -> Partitions[Applicants]:
        """Each reject is in one sample, so that what is chosen on development is judged on other people."""
        known, in_time, later = self._samples, self._rejects.applicants, self._rejects.later
        accepted = np.array([known[name].by_score.count.sum() if name in known else 0 for name in SAMPLES])
        if has_later := bool(len(later.outcomes) and accepted[OUT_OF_TIME]):
            accepted[OUT_OF_TIME] = 0
        own, rate = in_time.outcomes.weights, self.inference.reject_rate
        order = np.random.default_rng([self._seed, 2]).permutation(len(own))
        place = np.empty(len(own))
        place[order] = (np.cumsum(own[order]) - own[order] / 2) / own.sum()
        sample = np.searchsorted(np.cumsum(accepted) / accepted.sum(), place).astype(np.int8)
        due = rate / (1 - rate) * accepted
        weight = own * due[sample] / np.bincount(sample, own, LEFT_OUT)[sample]
        parts = [self._as_goods_and_bads(in_time, self._bad, stream=3, sample=sample, weight=weight)]
        if has_later:
            # At the others' weight, so that a policy that has tightened since shows as more rejects.
            weight = later.outcomes.weights * due.sum() / own.sum()
            parts.append(self._as_goods_and_bads(later, self._judged(later)[1], stream=3, weight=weight))
        return MemoryPartitions(parts)

    def _judged(self, rejects: Applicants) -> tuple[Floats, Floats]:
        """Each one's PD on the card of the accepts, and its inferred share of bad."""
        card, weights, accepts = self._card, rejects.outcomes.weights, self._samples["development"]
        scores = card.add_up(card.codes_of(rejects.columns))
        return card.pd(scores), inferred_bad(scores, weights, accepts, self._settings, self._seed, card.units)

    def _as_goods_and_bads(self, rejects: Applicants, bad: Floats, stream: int, **changes: Any) -> Applicants:
        """A reject that is partly bad becomes two rows, which together count as one. `changes` are to its outcomes."""
        draw, parts = np.random.default_rng([self._seed, stream]).random(len(bad)), np.array([1 - bad, bad])
        is_bad, source = np.nonzero(parts)
        own, part = replace(rejects.outcomes, draw=draw, **changes).take(source), parts[is_bad, source]
        outcomes = replace(own, bad=is_bad == 1, weight=part * own.weights, rows=part * own.real_rows)
        return Applicants(rejects.take(source).columns, outcomes)


def _observed_reject_rate(accepts: Outcomes, rejects: Outcomes) -> float:
    """Over the same span of time: rejects with a date stop where the out-of-time sample starts."""
    counted = accepts.sample < (LEFT_OUT if rejects.day is None else OUT_OF_TIME)
    refused = float(rejects.weights.sum())
    if rejects.weight is None and accepts.weight is not None and accepts.rows is None:
        # Sampling weights have no unit. Rejects are taken to be sampled as the bads are, which is usually not at all.
        refused *= float(accepts.weight[counted & accepts.bad].mean())
    return refused / (refused + float(accepts.weights[counted].sum()))


def _stacked(first: Column, second: Column) -> Column:
    if isinstance(first, TextColumn) and isinstance(second, TextColumn):
        spelling = {level_key(level): level for level in reversed((*first.levels, *second.levels))}
        code = {key: position for position, key in enumerate(spelling)}
        parts = [np.take([*(code[level_key(level)] for level in c.levels), -1], c.codes) for c in (first, second)]
        return TextColumn(np.concatenate(parts), tuple(spelling.values()))
    assert isinstance(first, NumberColumn) and isinstance(second, NumberColumn)
    return NumberColumn(np.concatenate([first.values, second.values]))
