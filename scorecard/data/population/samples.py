"""The split into development, test and out-of-time rows."""

import re
from dataclasses import replace
from datetime import date

import numpy as np
from numpy.typing import NDArray

from scorecard.arrays import Flags, Floats, Integers
from scorecard.config.data import SamplesConfig
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, OUT_OF_TIME, TEST, Outcomes
from scorecard.data.population.hashing import Keys, uniform
from scorecard.data.population.outcome import read_labels
from scorecard.data.population.roles import header_named
from scorecard.data.typed.dates import Days
from scorecard.data.typed.reading import read_levels
from scorecard.errors import DataError
from scorecard.io.cells import first_row
from scorecard.io.table import Table
from scorecard.values.columns import TextColumn
from scorecard.values.levels import level_key

Samples = NDArray[np.int8]

MOST_SEGMENT_VALUES = 200
_TEST_STREAM, _SPARE_STREAM = range(2)
_SAMPLE_NAMED = {
    **dict.fromkeys(("development", "dev", "train", "training"), DEVELOPMENT),
    **dict.fromkeys(("test", "testing"), TEST),
    **dict.fromkeys(("outoftime", "oot"), OUT_OF_TIME),
}


def decide_first_day(days: Days, rows: Floats, out_of_time: float | date) -> date:
    """The first day that is out of time, from the days of the population and the rows on each."""
    first, last = days.min(), days.max()
    if isinstance(out_of_time, date):
        if not first < np.datetime64(out_of_time) <= last:
            side = "before it" if np.datetime64(out_of_time) <= first else "on or after it"
            raise DataError(
                f"samples.out_of_time is {out_of_time}, which leaves no rows {side}: the dates run from "
                f"{first} to {last}. Choose a day between them, or a share such as 0.2."
            )
        return out_of_time
    if first == last:
        raise DataError(
            f"No rows can be held out of time: the dates run from {first} to {last}. "
            "Set samples.out_of_time to 0, or name another column in data.date."
        )
    per_day = np.bincount((days - first).astype(np.intp), rows)
    from_day = per_day[::-1].cumsum()[::-1] / per_day.sum()
    possible = np.flatnonzero(per_day)[1:]
    chosen: date = (first + possible[np.abs(from_day[possible] - out_of_time).argmin()]).item()
    return chosen


def assign_samples(
    keys: Keys, included: Flags, settings: SamplesConfig, days: Days | None, first_day: date | None
) -> Samples:
    sample = np.full(len(keys), DEVELOPMENT, np.int8)
    if settings.test:
        sample[uniform(keys, settings.seed, _TEST_STREAM) < settings.test] = TEST
    if days is not None and first_day is not None:
        sample[days >= np.datetime64(first_day)] = OUT_OF_TIME
    sample[~included] = LEFT_OUT
    return sample


def spare_draw(keys: Keys, seed: int) -> Floats:
    return uniform(keys, seed, _SPARE_STREAM)


def read_samples(table: Table, header: str, included: Flags) -> Samples:
    """The samples as the analyst's own column gives them."""
    cells = table.cells_as_written(header).as_text()
    column = read_levels(cells, cells.text_counts(included), missing=())  # data.missing may list "test".
    named = [_SAMPLE_NAMED.get(re.sub("[-_ ]", "", level_key(level)), LEFT_OUT) for level in column.levels]
    sample: Samples = np.array([*named, LEFT_OUT], np.int8)[column.codes]
    if (position := first_row(sample == LEFT_OUT, included)) is not None:
        problem = "is not a sample. Each row of samples.column must say development, test or out_of_time."
        raise table.error(header, position, problem)
    sample[~included] = LEFT_OUT
    return sample


def read_segment(table: Table, name: str | None, included: Flags) -> TextColumn | None:
    if name is None:
        return None
    header = header_named(table, name, "data.segment")
    segment = read_labels(table, header, included)
    if len(segment.levels) > MOST_SEGMENT_VALUES:
        raise DataError(
            f"data.segment is '{header}', which has {len(segment.levels):,} different values; the limit is "
            f"{MOST_SEGMENT_VALUES}. Name a column such as the product or the channel."
        )
    return segment


def split_counts(outcomes: Outcomes, keys: Keys, settings: SamplesConfig) -> tuple[Integers, Outcomes]:
    """Share each row's frequency between development and test by a binomial draw.

    A row that lands in both is repeated. Returns the original position of each new row, and their outcomes.
    """
    from scipy.stats import binom

    assert outcomes.rows is not None
    shared = np.isin(outcomes.sample, (DEVELOPMENT, TEST))
    tested = np.zeros(len(outcomes))
    draws = uniform(keys[shared], settings.seed, _TEST_STREAM)
    tested[shared] = binom.isf(draws, outcomes.rows[shared].astype(np.int64), settings.test)
    counts = np.column_stack([outcomes.rows - tested, tested])
    index, is_test = np.nonzero((counts > 0) | np.column_stack([~shared, np.zeros_like(shared)]))
    sample = np.where(shared[index], np.where(is_test, TEST, DEVELOPMENT), outcomes.sample[index])
    rows = counts[index, is_test]
    return index, replace(outcomes.take(index), sample=sample.astype(np.int8), weight=rows, rows=rows)
