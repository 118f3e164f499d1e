"""Which rows a card was fitted on. It holds no id or row, so its split is drawn again and checked by its counts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtr, ndtr

from scorecard.arrays import Flags, Floats, Integers
from scorecard.card.evidence import Split
from scorecard.card.scorecard import Scorecard
from scorecard.config.data import SamplesConfig
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, OUT_OF_TIME, TEST, WITH_OUTCOME, Outcomes
from scorecard.data.population.exclusions import within
from scorecard.data.population.hashing import id_keys, mix, position_keys, sketch
from scorecard.data.population.repeats import clustered
from scorecard.data.population.samples import assign_samples, decide_first_day, read_samples, spare_draw, split_counts
from scorecard.data.scoring.feed import read_inputs
from scorecard.data.scoring.new_rows import read_outcomes
from scorecard.errors import DataError
from scorecard.io.table import Table

_TOO_ALIKE = 1e-3
"""The chance that independent rows are taken for the card's own."""
_ROWS_FOR_CORRELATIONS = 5000


@dataclass(frozen=True)
class Seen:
    """What a card has seen of a table."""

    held_back: Floats | None
    """The share of each row that it was surely not fitted on. None where that cannot be told."""
    fitted: float | None
    """The number of rows that it was fitted on, where that is known."""
    suspected: bool = False
    """Whether, failing that, the rows are more like its development sample than other applicants would be."""
    obstacle: str = ""
    """Why `held_back` is None, or has only the out-of-time rows."""

    @property
    def warning(self) -> str:
        way_out = "Use rows that it has not seen." if self.held_back is None else "Add --held-back to leave them out."
        if self.fitted:
            return f"was fitted on {self.fitted:,.0f} of these rows, which flatters it. {way_out}"
        alike = "they are more like its development sample than chance allows"
        return (
            f"seems to have been fitted on some of these rows, which flatters it: {alike}. {way_out}" * self.suspected
        )


def was_fitted(card: Scorecard) -> bool:
    """An imported card was fitted elsewhere."""
    return card.split is not None or card.intercept is not None


def seen_by(card: Scorecard, table: Table, rows: Flags) -> Seen:
    try:
        return _seen_by(card, table, rows)
    except DataError as error:
        # The comparison itself may not need the column at fault.
        return Seen(None, None, obstacle=str(error))


def _seen_by(card: Scorecard, table: Table, rows: Flags) -> Seen:
    outcomes, _ = read_outcomes(table, card.source, rows)
    codes = card.codes_of(card.evaluate(read_inputs(table, card.readings, rows)))
    known = outcomes.sample == WITH_OUTCOME
    inside = within(card, table, rows)[0] & (outcomes.sample != LEFT_OUT)
    size = outcomes.real_rows
    split = card.split or _default_split(outcomes, inside & known)
    if header := split.column and table.find(split.column):
        named = read_samples(table, header, inside & known if known.any() else inside)
        return Seen(np.isin(named, (TEST, OUT_OF_TIME)).astype(float), float(size @ (named == DEVELOPMENT)))

    sample, draws, fitted = _drawn_again(card, split, table, outcomes, inside, known)
    if not split.column and _is_development(card, codes, size * fitted * known, outcomes.bad):
        return Seen(inside * (1 - fitted), float(size @ (fitted * known)))
    later = inside & (sample == OUT_OF_TIME) & (card.split is not None)
    if later.any() and later[inside].all():
        return Seen(1.0 * later, 0)
    suspected = _in_sketch(card, split, codes, draws, fitted > 0) or _too_alike(
        card, codes, size * (inside & ~later & (known | ~known.any())), outcomes.bad
    )
    if card.split and not (split.column or split.alike) and table.find(card.source.id or ""):
        # An id is drawn alike in any file.
        return Seen(inside * (1 - fitted), None, suspected)
    return Seen(1.0 * later if later.any() else None, None, suspected, _obstacle(card, table))


def _default_split(outcomes: Outcomes, rows: Flags) -> Split:
    """For a card that does not know its own. It counts only if it gives the card's development sample."""
    usual, first_day = SamplesConfig(), None
    if outcomes.day is not None and len(np.unique(outcomes.day[dated := rows & ~np.isnat(outcomes.day)])) > 1:
        first_day = decide_first_day(outcomes.day[dated], outcomes.real_rows[dated], usual.out_of_time)
    return Split(usual.test, str(usual.seed), first_day)


def _drawn_again(
    card: Scorecard, split: Split, table: Table, outcomes: Outcomes, inside: Flags, known: Flags
) -> tuple[Integers, Floats, Floats]:
    """Each row's sample and spare draw as a build would make them, and the share of the row that is in development."""
    settings, positions = SamplesConfig(test=split.test, seed=int(split.seed)), np.cumsum(known) - 1
    ids = table.find(card.source.id or "")
    missing = (*card.source.file.missing, *table.options.missing)
    keys = id_keys(table.cells_as_written(ids), positions, missing) if ids else position_keys(positions)
    if outcomes.day is not None and split.out_of_time_from:
        inside = inside & ~np.isnat(outcomes.day)
    sample = assign_samples(keys, inside, settings, outcomes.day, split.out_of_time_from)
    drawn = replace(outcomes, sample=sample, draw=spare_draw(keys, settings.seed))
    if outcomes.rows is not None and split.test and not ids:
        index, parts = split_counts(drawn, keys, settings)
        developed = np.bincount(index, (parts.sample == DEVELOPMENT) * np.asarray(parts.rows), len(table))
        return sample, drawn.draw, developed / np.maximum(outcomes.rows, 1)
    if split.alike and all(map(table.find, split.alike)):
        prints = np.zeros(len(table), np.uint64)
        for header in table.require(split.alike):
            prints = mix(prints ^ id_keys(table.cells(header), np.zeros(len(table), int), missing))
        prints[(sample == LEFT_OUT) | ~known] = 0
        if len(np.unique(prints[prints != 0])) < np.count_nonzero(prints):
            sample = clustered(drawn, prints, settings)[0].sample
    return sample, drawn.draw, 1.0 * (sample == DEVELOPMENT)


def _is_development(card: Scorecard, codes: Mapping[str, Integers], sizes: Floats, bad: Flags) -> bool:
    if card.split:
        if not np.allclose([sizes.sum(), sizes @ bad], [card.split.rows, card.split.bads], rtol=0, atol=0.01):
            return False
        if card.split.rows != round(sum(row.rows for own in card.by_segment for row in own[0].observed)):
            return True  # The bins hold rejects too.
    return all(
        np.allclose(np.bincount(codes[c.name], sizes, c.outside + 1)[:-1], [row.rows for row in c.observed], 0, 0.01)
        for c in card.characteristics
    )


def _in_sketch(card: Scorecard, split: Split, codes: Mapping[str, Integers], draws: Floats, rows: Flags) -> bool:
    if not split.sketch:
        return False
    then = np.array(split.sketch, float)
    now = sketch(draws[rows], (codes[name][rows] for name in card.bins), len(then))
    spread = np.sqrt((then @ then) * (now @ now) / len(then))
    return bool(spread and ndtr(-(then @ now) / spread) < _TOO_ALIKE)


def _too_alike(card: Scorecard, codes: Mapping[str, Integers], sizes: Floats, bad: Flags) -> bool:
    """The lower tail of a chi-square test of the bins: shared rows bring two samples closer than chance does.

    Characteristics are correlated, so the degrees of freedom are Satterthwaite's.
    """
    if not (rows := np.flatnonzero(sizes)).size:
        return False
    some, total = rows[:: len(rows) // _ROWS_FOR_CORRELATIONS + 1], sizes.sum()
    developed = sum(row.rows for own in card.by_segment for row in own[0].observed)
    unweighted = bad.any() and all(row.count == row.rows for c in card.characteristics for row in c.observed)
    gaps, marks = [], []
    for c in card.characteristics:
        cells, then = codes[c.name].astype(np.intp), np.array([row.rows for row in c.observed])
        if unweighted:
            bads = np.array([row.bads for row in c.observed])
            cells, then = 2 * cells + bad, np.column_stack([then - bads, bads]).ravel()
        now = np.bincount(cells, sizes, len(then))[: len(then)]
        pooled = (now + then) / (total + developed)
        full = np.flatnonzero(pooled * min(total, developed) >= 5)
        gaps.append((now / total - then / developed)[full] / np.sqrt(pooled[full] * (1 / total + 1 / developed)))
        marks.append((cells[some, None] == full) / np.sqrt(pooled[full]))
    if sum(map(len, gaps)) < 2 or len(some) < 2:
        return False
    spread = np.cov(np.hstack(marks), rowvar=False, aweights=sizes[some])
    mean, square = np.trace(spread), (spread**2).sum()
    return bool(mean and chdtr(mean**2 / square, (np.concatenate(gaps) ** 2).sum() * mean / square) < _TOO_ALIKE)


def _obstacle(card: Scorecard, table: Table) -> str:
    if card.split is None:
        return "It does not record its split, and the default one does not give its development sample. Build it again."
    if (needed := card.split.column or card.source.id) and not table.find(needed):
        return f"Its split goes by the column '{needed}', which is not there."
    drawn_by = "which rows repeat" if card.split.alike else "the order of the rows, as it has no data.id"
    return f"Its split goes by {drawn_by}, so it needs the very rows that it was built on, with their outcomes."
