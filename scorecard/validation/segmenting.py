"""Does segmenting pay? A segmented card against a single one, on rows that neither has seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from scorecard.arrays import Integers
from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Partitions
from scorecard.counts.table import Counts
from scorecard.counts.tallies import count
from scorecard.data.applicants import OUT_OF_TIME, SAMPLES, TEST, Applicants
from scorecard.validation.comparison import Pairs
from scorecard.validation.findings.finding import Evidence, Finding

HELD_BACK = "held_back"
LEVEL = 0.05


@dataclass(frozen=True)
class Gain:
    """In Gini, of the segmented card over the single one."""

    sample: str
    rows: float
    single_gini: float
    gini: float
    gain: float
    gain_low: float
    gain_high: float
    p_value: float
    """Of DeLong's paired test; two-sided."""

    @property
    def pays(self) -> bool:
        return self.gain > 0 and self.p_value < LEVEL

    @property
    def verdict(self) -> str:
        if self.p_value < LEVEL:
            return "Segmenting pays." if self.pays else "Segmenting does harm."
        return "Segmenting is not shown to pay."

    @property
    def account(self) -> str:
        return (
            f"On {self.rows:,.0f} held-back rows the Gini is {self.gini:.3f}, against {self.single_gini:.3f} for a "
            f"single card (95% interval of the gain: {self.gain_low:z.3f} to {self.gain_high:z.3f})."
        )


def gains(rows: Partitions[Applicants], single: Scorecard, card: Scorecard, goods_weight: float) -> list[Gain]:
    """For each held-back sample with goods and bads. Where there are two, the last is of both together."""
    lowest, width = card.score_min, card.score_max - card.score_min + 1

    def tally(part: Applicants) -> dict[int, list[tuple[Integers, Counts]]]:
        found: dict[int, list[tuple[Integers, Counts]]] = {}
        for sample in (TEST, OUT_OF_TIME):
            if len(chosen := np.flatnonzero(part.outcomes.sample == sample)):
                held = part.take(chosen)
                a, b = (one.add_up(one.codes_of(held.columns)).astype(np.int64) - lowest for one in (single, card))
                pairs, codes = np.unique(a * width + b, return_inverse=True)
                outcomes = held.outcomes if goods_weight == 1 else held.outcomes.with_goods_weighted(goods_weight)
                found[sample] = [(pairs, count(codes, len(pairs), outcomes))]
        return found

    parts = {SAMPLES[sample]: own for sample, own in sorted(rows.total(tally).items())}
    if len(parts) > 1:
        parts[HELD_BACK] = [part for own in parts.values() for part in own]
    return [gain for name, own in parts.items() if (gain := _gain(name, own, width))]


def _gain(sample: str, parts: Sequence[tuple[Integers, Counts]], width: int) -> Gain | None:
    keys = np.unique(np.concatenate([pairs for pairs, _ in parts]))
    counts = reduce(add, (own.merged(np.searchsorted(keys, pairs), len(keys)) for pairs, own in parts))
    if not (counts.bads.any() and counts.goods.any()):
        return None
    pairs = Pairs.counted(keys // width, keys % width, counts)
    test, ginis = pairs.test, (pairs.a.power.gini, pairs.b.power.gini)
    low, high = test.interval
    return Gain(sample, float(counts.rows.sum()), *ginis, 2 * test.difference, 2 * low, 2 * high, test.p_value)


def without_gain(found: Sequence[Gain]) -> Iterator[Finding]:
    if found and not (gain := found[-1]).pays:
        action = "Prefer a single card, unless policy calls for the segments."
        evidence = Evidence("gain in Gini", gain.gain, 0)
        message = f"{gain.verdict} {gain.account}"
        yield Finding("medium" if gain.p_value < LEVEL else "low", "segments_do_not_pay", message, action, evidence)
