"""Counts by period and by segment."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scorecard.arrays import Integers
from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Partitions
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import Outcomes
from scorecard.validation.samples import Sample, count_groups, gathered, joined
from scorecard.values.levels import level_key

MOST_PERIODS = 20
_ROWS_A_PERIOD = 300
MOST_SEGMENTS = 20
_SEGMENT_ROWS = 30
_NO_MONTH = np.iinfo(np.int64).min


@dataclass(frozen=True)
class Group:
    name: str
    parts: Mapping[int, Sample]
    """By the number of the sample."""

    @cached_property
    def whole(self) -> Sample:
        return joined(self.name, list(self.parts.values()))


def count_periods(rows: Partitions[Binned], card: Scorecard, *, with_bins: bool = False) -> list[Group]:
    """A tiny period is left out, so that none points to a person."""
    groups = count_groups(rows, card, months_of, with_bins=with_bins)
    sizes: Counter[int] = Counter()
    for (month, _), group in groups.items():
        sizes[month] += group.by_score.rows.sum()
    names = period_names(sizes)
    groups = {(month, sample): group for (month, sample), group in groups.items() if month in names}
    periods = (Group(name, parts) for name, parts in gathered(groups, names.__getitem__).items())
    return [period for period in periods if period.whole.by_score.rows.sum() >= EVIDENCE_ROWS]


def period_names(rows: Mapping[int, float]) -> dict[int, str]:
    """For each month with rows: its month, quarter or year, the shortest that leaves few periods, of enough rows."""
    months = [month for month in rows if month != _NO_MONTH]
    most = min(MOST_PERIODS, max(sum(rows[month] for month in months) / _ROWS_A_PERIOD, 1))
    name_of = next((one for one in _PERIOD_NAMES if len(set(map(one, months))) <= most), _PERIOD_NAMES[-1])
    return {month: name_of(month) for month in months}


def count_segments(rows: Partitions[Binned], card: Scorecard) -> list[Group]:
    """The largest first. Small segments are pooled and tiny parts left out, so that none points to a person."""
    groups = count_groups(rows, card, _segments)
    spelling = {level_key(level): level for level, _ in sorted(groups, reverse=True)}
    sizes = dict.fromkeys(spelling, 0.0)
    for (level, _), group in groups.items():
        sizes[level_key(level)] += group.by_score.rows.sum()
    largest = sorted(sizes, key=lambda key: (-sizes[key], key))[:MOST_SEGMENTS]
    named = {key: spelling[key] for key in largest if sizes[key] >= _SEGMENT_ROWS}
    found = gathered(groups, lambda level: named.get(level_key(level), "(other)"))
    shown = (Group(name, large_enough(found.get(name, {}))) for name in dict.fromkeys([*named.values(), "(other)"]))
    return [segment for segment in shown if segment.parts]


def large_enough(parts: Mapping[int, Sample]) -> dict[int, Sample]:
    return {number: part for number, part in parts.items() if part.by_score.rows.sum() >= EVIDENCE_ROWS}


_PERIOD_NAMES: tuple[Callable[[int], str], ...] = (
    lambda month: f"{1970 + month // 12}-{month % 12 + 1:02d}",
    lambda month: f"{1970 + month // 12} Q{month % 12 // 3 + 1}",
    lambda month: f"{1970 + month // 12}",
)


def months_of(outcomes: Outcomes) -> tuple[Integers, Sequence[int]]:
    """Counted from January 1970."""
    assert outcomes.day is not None
    months, positions = np.unique(outcomes.day.astype("datetime64[M]").view(np.int64), return_inverse=True)
    return positions, months.tolist()


def _segments(outcomes: Outcomes) -> tuple[Integers, Sequence[str]]:
    assert outcomes.segment is not None
    return outcomes.segment.codes.astype(np.intp) + 1, ("(missing)", *outcomes.segment.levels)
