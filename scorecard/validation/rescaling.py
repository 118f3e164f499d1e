"""Move a recalibrated card's points, so that its scale's odds hold again."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from scorecard.card.evidence import Baseline
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.card.units import MOST_STEPS
from scorecard.counts.table import steady
from scorecard.data.applicants import LEFT_OUT, Applicants
from scorecard.errors import FitError
from scorecard.validation.samples import Sample


@dataclass(frozen=True)
class Move:
    """new total = `shift` + `ratio` × old total, before each bin's points are rounded."""

    ratio: float
    shift: float

    @classmethod
    def of(cls, card: Scorecard) -> "Move":
        now, wanted = card.known_pd_scale, card.known_scale
        ratio = round(wanted.factor / now.factor, 8)
        shift = wanted.offset - ratio * now.offset
        return cls(ratio, round(shift) if ratio == 1 else shift)

    def start(self, lowest: int) -> int:
        """The lowest new score of those who had at least `lowest`."""
        return ceil(self.shift + self.ratio * (lowest - 0.5))


def rescaled(card: Scorecard, rows: Sample, applicants: Applicants) -> Scorecard:
    """`rows` are counted by bin. The grades are the caller's to count again."""
    move, scale = Move.of(card), card.known_scale
    moved, bases = dict[str, Characteristic](), list[int | None]()
    for own, base in zip(card.by_segment, card.bases, strict=True):
        # Whole points are shared out after rounding, so that rounding errors do not add up in the mean score.
        owed = move.shift + move.ratio * base
        for c in own:
            counts = rows.by_bin[c.name].count
            owed += np.average(move.ratio * c.points - np.rint(move.ratio * c.points), weights=counts + 1e-9)
        each, more = (0, 0) if card.has_base_points else divmod(round(owed), len(own))
        moved |= {c.name: _moved(c, move.ratio, each + (n < more)) for n, c in enumerate(own)}
        bases.append(round(owed) if card.has_base_points else None)

    def intercept(old: float | None) -> float | None:
        added = (move.shift + (move.ratio - 1) * scale.offset) / scale.factor
        return None if old is None else round(move.ratio * old + added, 9)

    segments = zip(card.segments, bases, strict=False)
    new = replace(
        card,
        characteristics=tuple(moved[c.name] for c in card.characteristics),
        segments=tuple(replace(one, base_points=base, intercept=intercept(one.intercept)) for one, base in segments),
        base_points=None if card.segments else bases[0],
        intercept=intercept(card.intercept),
        recalibrated=None,
    )
    lowest, highest = new.total_range
    # A range that is just the table's own is no cap, and does not become one.
    follows = card.total_range == (card.score_min, card.score_max)
    if not 0 < highest - lowest <= MOST_STEPS or not (
        follows or (lowest < card.score_max and highest > card.score_min)
    ):
        raise FitError("On these outcomes the scale leaves no usable range of scores. Leave out --rescale.")
    new = replace(new, score_min=lowest, score_max=highest) if follows else new
    return replace(
        new,
        baseline=card.baseline and _bands_moved(card, new, move, applicants),
        fairness=card.fairness and replace(card.fairness, cutoff=move.start(card.fairness.cutoff)),
    )


def _moved(c: Characteristic, ratio: float, shift: int) -> Characteristic:
    rows = []
    for row in c.rows:
        if seen := row.observed:
            fitted = None if seen.fitted_points is None else round(ratio * seen.fitted_points) + shift
            seen = replace(seen, fitted_points=fitted, log_odds=seen.log_odds and round(ratio * seen.log_odds, 10))
        rows.append(replace(row, points=round(ratio * row.points) + shift, observed=seen))
    par = None if c.par is None else round(ratio * c.par + shift, 9)
    return replace(c, rows=tuple(rows), par=par, coefficient=c.coefficient and round(ratio * c.coefficient, 9))


def _bands_moved(old: Scorecard, new: Scorecard, move: Move, applicants: Applicants) -> Baseline:
    """Rounding takes some of each band into the next. The applicants show how many, since development is gone."""
    baseline, outcomes, codes = old.known_baseline, applicants.outcomes, old.codes_of(applicants.columns)
    moved = np.clip([new.score_min, *map(move.start, baseline.band_starts)], new.score_min, new.score_max)
    starts, usual = np.unique(moved, return_inverse=True)
    flows = np.zeros((len(moved), len(starts)))
    flows[np.arange(len(moved)), usual] = 1e-9  # For a band that no applicant is in.
    before = np.searchsorted(baseline.band_starts, old.add_up(codes), side="right")
    after = np.searchsorted(starts[1:], new.add_up(codes), side="right")
    counted = (outcomes.sample != LEFT_OUT) & ~old.uncovered(codes)
    np.add.at(flows, (before, after), counted * outcomes.weights)
    counts = np.array(baseline.band_counts) @ (flows / flows.sum(axis=1, keepdims=True))
    return replace(baseline, band_starts=tuple(starts[1:].tolist()), band_counts=tuple(map(steady, counts)))
