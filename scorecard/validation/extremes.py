"""One pass over the development rows finds where each of the card's inputs lay, and where its numbers ended."""

from dataclasses import dataclass, replace
from math import inf
from typing import Self

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.bins import Bins
from scorecard.card.extremes import Extremes, Zones, far_bounds
from scorecard.card.inputs import Census, Input
from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.tallies import bounded_sample
from scorecard.data.applicants import DEVELOPMENT, Applicants
from scorecard.values.columns import NumberColumn
from scorecard.values.dates import REAL_DAYS
from scorecard.values.expressions import Call, Constant, Name, nodes
from scorecard.values.levels import level_key

_QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)


@dataclass(frozen=True)
class _Seen:
    by_row: Floats
    lowest: float = inf
    highest: float = -inf
    counts: Integers | int = 0
    """Of all rows, and of those in each zone."""

    def __add__(self, other: Self) -> Self:
        ends = min(self.lowest, other.lowest), max(self.highest, other.highest)
        return type(self)(self.by_row + other.by_row, *ends, self.counts + other.counts)


def with_extremes(card: Scorecard, engine: Engine) -> Scorecard:
    sample = None if len(card.printed_inputs) == len(card.inputs) else bounded_sample(engine)
    return extremes_in(card, engine.applicants, sample)


def extremes_in(card: Scorecard, rows: Partitions[Applicants], sample: Applicants | None = None) -> Scorecard:
    """`sample` gives bins to the inputs that the card does not print as they are."""
    printed = card.printed_inputs
    watched = [one for one in card.inputs if one.reading.type == "number" or one.name not in printed]
    bins = {name: c.bins for name, c in printed.items()}
    bins |= {one.name: _coarse_bins(one, card, sample) for one in watched if sample and one.name not in printed}

    def tally(part: Applicants) -> dict[str, _Seen]:
        found, development = {}, np.flatnonzero(part.outcomes.sample == DEVELOPMENT)
        times = None if part.outcomes.rows is None else part.outcomes.rows[development]
        for one in watched:
            column, own = part.columns[one.name].take(development), bins[one.name]
            by_row = np.zeros(0) if one.name in printed else np.bincount(own.assign(column), times, len(own))
            found[one.name] = _Seen(by_row.astype(float))
            if isinstance(column, NumberColumn) and one.reading.type == "number":
                values = one.amounts(column).astype(float, copy=False)
                marks = [np.ones(len(values), bool), *Zones.of(own.cuts).marks(values)]
                counts = [np.count_nonzero(mark) if times is None else times[mark].sum() for mark in marks]
                lowest, highest = np.fmin.reduce(values, initial=inf), np.fmax.reduce(values, initial=-inf)
                found[one.name] = _Seen(by_row.astype(float), float(lowest), float(highest), np.array(counts))
        return found

    seen = rows.total(tally) if watched else {}
    inputs = (_with(one, seen[one.name], bins[one.name]) if one.name in seen else one for one in card.inputs)
    return replace(card, inputs=tuple(inputs))


def _coarse_bins(source: Input, card: Scorecard, sample: Applicants) -> Bins:
    """Cuts of two digits, or levels that the card names anyway, so that it holds no applicant's value."""
    column, name = sample.columns[source.name], Name(source.name)
    if source.reading.type == "date":
        return Bins("number", REAL_DAYS)
    if isinstance(column, NumberColumn):
        values, rows = source.amounts(column), sample.outcomes.rows
        known = np.isfinite(values)
        weights = None if rows is None else rows[known]
        kept = values[known] if known.any() else np.zeros(1)
        found = np.quantile(kept, _QUANTILES, method="inverted_cdf", weights=weights if known.any() else None)
        cuts = tuple(sorted({float(f"{cut:.2g}") for cut in found}))
        return Bins("number", cuts, source.special, text_codes=source.reading.codes)
    trees = [side.expression for side in card.sides] + [one.rule for one in card.segments if one.rule]
    tests = [n for tree in trees for n in nodes(tree) if isinstance(n, Call) and n.operator == "in"]
    levels = [level for side in card.sides if side.expression == name for level in side.bins.row_of_level]
    levels += [str(a.value) for n in tests if n.arguments[0] == name for a in n.arguments if isinstance(a, Constant)]
    return Bins("category", groups=(tuple(sorted(set(map(level_key, levels)))),) if levels else ())


def _with(source: Input, seen: _Seen, bins: Bins) -> Input:
    if len(seen.by_row):
        source = replace(source, census=Census(bins, _shares(seen.by_row, seen.by_row.sum())))
    if seen.lowest > seen.highest or isinstance(seen.counts, int):
        return source
    shares = _shares(seen.counts[1:], seen.counts[0])
    return replace(source, extremes=Extremes(*far_bounds(seen.lowest, seen.highest, bins.cuts), *shares))


def _shares(counts: Floats | Integers, rows: float) -> tuple[float, ...]:
    return tuple(float(f"{count / rows:.3g}") for count in counts)
