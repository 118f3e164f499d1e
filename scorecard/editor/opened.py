"""The candidate that the analyst has opened, with its rows in finer classes and by period.

No class or period is small enough to point to a person.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from scorecard.arrays import Integers
from scorecard.binning.columns import Candidate
from scorecard.binning.manual import row_named
from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.counts.table import Counts
from scorecard.counts.tallies import count
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT
from scorecard.editor.fitted import Scope
from scorecard.errors import ConfigError
from scorecard.validation.groups import months_of, period_names
from scorecard.values.levels import level_key
from scorecard.values.wording import quoted_list

_KINDS = {"number": "numbers", "category": "levels", "cross": "a cross"}


def type_of(bins: Bins) -> str:
    return "cross" if isinstance(bins, Grid) else bins.type


@dataclass(frozen=True)
class FineClasses:
    bins: Bins
    counts: Counts
    rows: Integers
    """The row of the characteristic's table that each lies in."""


class Opened:
    def __init__(self, scope: Scope, candidate: Candidate) -> None:
        self.scope, self.candidate = scope, candidate
        self.name, self.settings, self.table = candidate.name, candidate.settings, candidate.table
        self.bins = candidate.table.bins

    def require(self, *types: str) -> None:
        if (own := type_of(self.bins)) not in types:
            raise ConfigError(f"That is for {' or '.join(_KINDS[t] for t in types)}, but {self.name} is {_KINDS[own]}.")

    def label(self, row: int, *, ordinary: bool = False) -> str:
        """Refuses a row that the table lacks or, if asked, one that stands apart from the bins."""
        bins = self.bins
        if not 0 <= row < len(bins):
            raise ConfigError(f"{self.name} has no row {row}: its rows are 0 to {len(bins) - 1}.")
        if ordinary and not isinstance(bins, Grid) and row >= bins.ordinary:
            raise ConfigError(f"{bins.slots[row].label} stands apart from the bins. Join it to one instead.")
        return bins.slots[row].label

    def check_levels(self, levels: Sequence[str]) -> None:
        if not levels:
            raise ConfigError("Choose at least one level.")
        known = self.bins.row_of_level.keys() | self.candidate.fine.bins.row_of_level.keys()
        if unknown := [level for level in levels if level_key(level) not in known]:
            raise ConfigError(f"{self.name} has no level {quoted_list(unknown)}.")

    def without(self, key: str, rows: Collection[int]) -> dict[str, Any]:
        """A setting that names rows, without these."""
        return {what: to for what, to in getattr(self.settings, key).items() if row_named(self.bins, what) not in rows}

    def by_sample(self, bins: Bins) -> list[Counts]:
        """Rows with a known outcome, in any bins of the column."""
        return self._tally(bins, self.scope.rows.outcomes.sample, LEFT_OUT + 1)[:LEFT_OUT]

    def development(self, bins: Bins) -> Counts:
        return self.by_sample(bins)[DEVELOPMENT]

    def by_period(self) -> list[tuple[str, int, Counts]]:
        """Each period's name, the number of a sample, and their counts in the table's rows."""
        if not self.scope.config.data.date:
            return []
        outcomes, samples = self.scope.rows.outcomes, LEFT_OUT + 1
        positions, months = months_of(outcomes)
        sizes = np.bincount(positions, (outcomes.sample != LEFT_OUT) * outcomes.real_rows)
        name_of = period_names({month: rows for month, rows in zip(months, sizes, strict=True) if rows})
        names = sorted(set(name_of.values()))
        periods = np.array([names.index(name_of[month]) if month in name_of else len(names) for month in months])
        counts = self._tally(self.bins, periods[positions] * samples + outcomes.sample, (len(names) + 1) * samples)
        found = ((name, one, counts[n * samples + one]) for n, name in enumerate(names) for one in range(LEFT_OUT))
        return [period for period in found if period[2].rows.sum() >= EVIDENCE_ROWS]

    def fine_classes(self) -> FineClasses:
        """Of a column, not of a cross."""
        bins = self.bins
        if bins.type == "number":
            fine = replace(bins, cuts=self._fine_cuts())
            rows = [0, *np.searchsorted(bins.cuts, fine.cuts, side="right")]
        else:
            fine = replace(bins, groups=tuple((level,) for level in self._levels_to_name()))
            rows = [bins.row_of_level.get(level_key(level), bins.other_row) for (level,) in fine.groups]
        return FineClasses(fine, self.development(fine), np.array([*rows, *range(bins.ordinary, len(bins))]))

    def _fine_cuts(self) -> tuple[float, ...]:
        own = self.bins.cuts
        cuts = sorted({*own, *self.candidate.fine.bins.cuts})
        below = np.cumsum(self.development(replace(self.bins, cuts=tuple(cuts))).rows[: len(cuts) + 1])
        ends = below[[*(cuts.index(cut) for cut in own), len(cuts)]]
        kept, last = [], 0.0
        for cut, so_far in zip(cuts, below, strict=False):
            to_the_end = ends[np.searchsorted(own, cut, side="right")] - so_far
            if cut in own or min(so_far - last, to_the_end) >= EVIDENCE_ROWS:
                kept.append(cut)
                last = so_far
        return tuple(kept)

    def _levels_to_name(self) -> list[str]:
        """Those that the card prints, and any other that is common."""
        bins, fine = self.bins, self.candidate.fine
        alone = {row: group[0] for row, group in fine.bins.levels_by_row.items() if len(group) == 1}
        common = [level for row, level in alone.items() if fine.counts.distinct[row] >= EVIDENCE_ROWS]
        return [*chain(*bins.groups), *(level for level in common if level_key(level) not in bins.row_of_level)]

    def _tally(self, bins: Bins, group: Integers, groups: int) -> list[Counts]:
        rows, size = self.scope.rows, len(bins)
        counts = count(group.astype(np.intp) * size + bins.codes(rows.columns, self.name), groups * size, rows.outcomes)
        return [counts[start : start + size] for start in range(0, len(counts), size)]
