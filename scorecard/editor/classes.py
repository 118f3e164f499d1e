"""A characteristic's rows in finer classes and by period. No class or period is small enough to point to a person."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from scorecard.arrays import Integers
from scorecard.binning.columns import Candidate
from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.card.bins import Bins
from scorecard.counts.table import Counts
from scorecard.data.applicants import LEFT_OUT, Outcomes
from scorecard.editor.fitted import Scope
from scorecard.validation.groups import months_of, period_names
from scorecard.values.levels import level_key


@dataclass(frozen=True)
class FineClasses:
    bins: Bins
    counts: Counts
    rows: Integers
    """The row of the characteristic's table that each lies in."""


def fine_classes(scope: Scope, candidate: Candidate) -> FineClasses:
    """Of a column, not of a cross."""
    bins = candidate.table.bins
    if bins.type == "number":
        fine = replace(bins, cuts=_fine_cuts(scope, candidate))
        rows = [0, *np.searchsorted(bins.cuts, fine.cuts, side="right")]
    else:
        fine = replace(bins, groups=tuple((level,) for level in _levels_to_name(candidate)))
        rows = [bins.row_of_level.get(level_key(level), bins.other_row) for (level,) in fine.groups]
    return FineClasses(
        fine, scope.development(candidate.name, fine), np.array([*rows, *range(bins.ordinary, len(bins))])
    )


def _fine_cuts(scope: Scope, candidate: Candidate) -> tuple[float, ...]:
    own = candidate.table.bins.cuts
    cuts = sorted({*own, *candidate.fine.bins.cuts})
    rows = scope.development(candidate.name, replace(candidate.table.bins, cuts=tuple(cuts))).rows
    below = np.cumsum(rows[: len(cuts) + 1])
    ends = below[[*(cuts.index(cut) for cut in own), len(cuts)]]
    kept, last = [], 0.0
    for cut, so_far in zip(cuts, below, strict=False):
        to_the_end = ends[np.searchsorted(own, cut, side="right")] - so_far
        if cut in own or min(so_far - last, to_the_end) >= EVIDENCE_ROWS:
            kept.append(cut)
            last = so_far
    return tuple(kept)


def _levels_to_name(candidate: Candidate) -> list[str]:
    """Those that the card prints, and any other that is common."""
    bins, fine = candidate.table.bins, candidate.fine
    alone = {row: group[0] for row, group in fine.bins.levels_by_row.items() if len(group) == 1}
    common = [level for row, level in alone.items() if fine.counts.distinct[row] >= EVIDENCE_ROWS]
    return [*chain(*bins.groups), *(level for level in common if level_key(level) not in bins.row_of_level)]


def by_period(scope: Scope, candidate: Candidate) -> list[tuple[str, int, Counts]]:
    """Each period's name, the number of a sample, and their counts in the table's rows."""
    if not scope.config.data.date:
        return []
    sizes: dict[int, float] = {}
    for part in scope.partitions:
        positions, months = months_of(part.outcomes)
        used = (part.outcomes.sample != LEFT_OUT) * (1.0 if part.outcomes.rows is None else part.outcomes.rows)
        for month, rows in zip(months, np.bincount(positions, used), strict=True):
            sizes[month] = sizes.get(month, 0) + rows
    name_of = period_names({month: rows for month, rows in sizes.items() if rows})
    names, samples = sorted(set(name_of.values())), LEFT_OUT + 1

    def group_of(outcomes: Outcomes) -> Integers:
        positions, months = months_of(outcomes)
        periods = np.array([names.index(name_of[month]) if month in name_of else len(names) for month in months])
        return np.asarray(periods[positions] * samples + outcomes.sample)

    counts = scope.tally(candidate.name, candidate.table.bins, group_of, (len(names) + 1) * samples)
    found = ((name, one, counts[n * samples + one]) for n, name in enumerate(names) for one in range(LEFT_OUT))
    return [period for period in found if period[2].rows.sum() >= EVIDENCE_ROWS]
