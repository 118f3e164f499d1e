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
    numbers = np.array([[SAMPLES.index(name)] for name in samples])

    def tally(part: Applicants) -> Floats:
        outcomes, inputs = part.outcomes, {name: part.columns[name] for name in card.readings}
        weight = outcomes.with_goods_weighted(goods_weight).weights
        in_sample = weight * (outcomes.sample == numbers)
        scores = _scores_without(card, inputs, len(outcomes), [set(), *outages.values()])
        return np.array([[in_sample @ score, in_sample @ (score >= cutoff)] for score in scores])

    sums, found = rows.total(tally), []
    for place, (name, sample) in enumerate(samples.items()):
        (mean, rate), *after = (sums[:, :, place] / sample.by_score.count.sum()).round(10).tolist()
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
    blank = {name: _blank_like(column, 1) for name, column in inputs.items()}
    for lost in outages:
        given = {**inputs, **{name: _blank_like(inputs[name], rows) for name in lost}}
        # A characteristic that has lost all its inputs gives everyone the same points.
        touched = (c for c in card.characteristics if lost & set(c.inputs))
        change = {c.name: points(c, blank if lost >= set(c.inputs) else given) - before[c.name] for c in touched}
        after = [
            np.asarray(sum((change[c.name] for c in own if c.name in change), total))
            for total, own in zip(totals, card.by_segment, strict=True)
        ]
        total = np.choose(segment_of(card.segments, given), after) if card.segments else after[0]
        yield np.clip(total, card.score_min, card.score_max)


def _blank_like(column: Column, rows: int) -> Column:
    if isinstance(column, TextColumn):
        return TextColumn(np.broadcast_to(np.int8(-1), rows), ())
    return NumberColumn(np.broadcast_to(np.nan, rows))
