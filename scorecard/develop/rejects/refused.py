"""The rejects as part of each sample, so that approval rates are those of all who applied."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scorecard.arrays import Floats
from scorecard.config.data import RejectsConfig
from scorecard.counts.engine import Partitions
from scorecard.counts.memory import MemoryPartitions
from scorecard.data.applicants import LEFT_OUT, OUT_OF_TIME, SAMPLES, Applicants
from scorecard.develop.rejects.augmented import Inference, as_goods_and_bads, weights_of
from scorecard.develop.rejects.loading import Rejects
from scorecard.develop.rejects.outcomes import inferred_bad


@dataclass(frozen=True, eq=False)
class Refused:
    rejects: Rejects
    inference: Inference
    settings: RejectsConfig
    seed: int

    @cached_property
    def rows(self) -> Partitions[Applicants]:
        """Each reject is in one sample, so that what is chosen on development is judged on other people."""
        known = self.inference.samples_before
        accepted = np.array([known[name].by_score.count.sum() if name in known else 0 for name in SAMPLES])
        in_time, later = self.rejects.applicants, self.rejects.later
        if has_later := bool(len(later.outcomes) and accepted[OUT_OF_TIME]):
            accepted[OUT_OF_TIME] = 0
        own, rate = weights_of(in_time.outcomes), self.inference.reject_rate
        order = np.random.default_rng([self.seed, 2]).permutation(len(own))
        place = np.empty(len(own))
        place[order] = (np.cumsum(own[order]) - own[order] / 2) / own.sum()
        sample = np.searchsorted(np.cumsum(accepted) / accepted.sum(), place)
        due = rate / (1 - rate) * accepted
        parts = [self._inferred(in_time, sample, own * due[sample] / np.bincount(sample, own, LEFT_OUT)[sample])]
        if has_later:
            # At the others' weight, so that a policy that has tightened since shows as more rejects.
            parts.append(
                self._inferred(later, later.outcomes.sample, weights_of(later.outcomes) * due.sum() / own.sum())
            )
        return MemoryPartitions(parts)

    def _inferred(self, rejects: Applicants, sample: np.ndarray, weight: Floats) -> Applicants:
        before = self.inference.before
        scores, development = (
            before.add_up(before.codes_of(rejects.columns)),
            self.inference.samples_before["development"],
        )
        bad = inferred_bad(scores, weights_of(rejects.outcomes), development, self.settings, self.seed, before.units)
        draw = np.random.default_rng([self.seed, 3]).random(len(weight))
        outcomes = replace(rejects.outcomes, sample=sample.astype(np.int8), weight=weight, draw=draw)
        return as_goods_and_bads(replace(rejects, outcomes=outcomes), bad)
