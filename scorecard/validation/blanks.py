"""What would happen to the scores if an input went blank for everyone, as in a bureau outage."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.card.segments import segment_of
from scorecard.counts.engine import Partitions
from scorecard.data.applicants import SAMPLES, Applicants
from scorecard.validation.cutoffs import USUAL_APPROVAL, Cutoffs
from scorecard.validation.samples import Sample
from scorecard.values.columns import Column, NumberColumn, TextColumn

ALL_INPUTS = "(all)"


@dataclass(frozen=True)
class IfBlank:
    input: str
    sample: str
    cutoff: int
    mean_score: float
    mean_score_if_blank: float
    approval_rate: float
    approval_rate_if_blank: float


def if_blank(
    rows: Partitions[Applicants],
    card: Scorecard,
    samples: Mapping[str, Sample],
    chosen: int | None,
    goods_weight: float,
) -> list[IfBlank]:
    """Each input alone, and then all at once."""
    cutoff = Cutoffs.of(samples["development"]).nearest_to(USUAL_APPROVAL) if chosen is None else chosen
    outages = {name: {name} for name in card.readings} | {ALL_INPUTS: set(card.readings)}

    def tally(part: Applicants) -> Floats:
        outcomes, inputs = part.outcomes, {name: part.columns[name] for name in card.readings}
        weight = outcomes.with_goods_weighted(goods_weight).weights
        in_sample = weight * (outcomes.sample == np.arange(len(SAMPLES))[:, None])
        scores = _scores_without(card, inputs, len(outcomes), [set(), *outages.values()])
        return np.array([[in_sample @ score, in_sample @ (score >= cutoff)] for score in scores])

    sums, found = rows.total(tally), []
    for name, sample in samples.items():
        (mean, rate), *after = (sums[:, :, SAMPLES.index(name)] / sample.by_score.count.sum()).round(10).tolist()
        found += [IfBlank(one, name, cutoff, mean, m, rate, r) for one, (m, r) in zip(outages, after, strict=True)]
    return found


def _scores_without(
    card: Scorecard, inputs: Mapping[str, Column], rows: int, outages: Iterable[set[str]]
) -> Iterator[Integers]:
    """Only what reads a lost input is worked out again."""

    def points(c: Characteristic, given: Mapping[str, Column]) -> Integers:
        columns = {side.name: side.expression.evaluate(given) for side in c.sides}
        return c.points.take(c.bins.codes(columns, c.plain_name))

    before = {c.name: points(c, inputs) for c in card.characteristics}
    totals = [base + sum(before[c.name] for c in own) for base, own in card.tables]
    no_level, no_number = TextColumn(np.full(rows, -1, np.int8), ()), NumberColumn(np.full(rows, np.nan))
    for lost in outages:
        given = {**inputs, **{n: no_level if isinstance(inputs[n], TextColumn) else no_number for n in lost}}
        after = [
            np.asarray(total + sum(points(c, given) - before[c.name] for c in own if lost & set(c.inputs)))
            for total, own in zip(totals, card.by_segment, strict=True)
        ]
        total = np.choose(segment_of(card.segments, given), after) if card.segments else after[0]
        yield np.clip(total, card.score_min, card.score_max)
