"""Counts by period and by segment."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from scorecard.arrays import Integers
from scorecard.binning.woe import EVIDENCE_ROWS
from scorecard.card.scorecard import Scorecard
from scorecard.counts.engine import Partitions
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import Outcomes
from scorecard.validation.samples import Group, Sample, count_groups, gathered
from scorecard.values.levels import level_key

MOST_PERIODS = 20
_ROWS_A_PERIOD = 300
MOST_SEGMENTS = 20
_SEGMENT_ROWS = 30
_NO_MONTH = np.iinfo(np.int64).min


def count_periods(rows: Partitions[Binned], card: Scorecard) -> list[Group]:
    """A tiny period is left out, so that none points to a person."""
    months = count_groups(rows, card, months_of, with_bins=True)
    names = period_names({month: sum(part.rows for part in months[month].values()) for month in sorted(months)})
    periods = gathered((name, months[month]) for month, name in names.items())
    return [period for period in periods if period.whole.rows >= EVIDENCE_ROWS]


def period_names(rows: Mapping[int, float]) -> dict[int, str]:
    """For each month with rows: its month, quarter or year, the shortest that leaves few periods, of enough rows."""
    months = [month for month in rows if month != _NO_MONTH]
    most = min(MOST_PERIODS, max(sum(rows[month] for month in months) / _ROWS_A_PERIOD, 1))
    name_of = next((one for one in _PERIOD_NAMES if len(set(map(one, months))) <= most), _PERIOD_NAMES[-1])
    return {month: name_of(month) for month in months}


def count_segments(rows: Partitions[Binned], card: Scorecard) -> list[Group]:
    """The largest first. Small segments are pooled and tiny parts left out, so that none points to a person."""
    levels = count_groups(rows, card, _segments)
    spelling = {level_key(level): level for level in sorted(levels, reverse=True)}
    found = gathered((spelling[level_key(level)], parts) for level, parts in levels.items())
    found.sort(key=lambda one: (-one.whole.rows, level_key(one.name)))
    named = {one.name for one in found[:MOST_SEGMENTS] if one.whole.rows >= _SEGMENT_ROWS}
    pooled = gathered((one.name if one.name in named else "(other)", one.parts) for one in found)
    return [Group(one.name, parts) for one in pooled if (parts := large_enough(one.parts))]


def large_enough(parts: Mapping[int, Sample]) -> dict[int, Sample]:
    return {number: part for number, part in parts.items() if part.rows >= EVIDENCE_ROWS}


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
