"""The tables of a build as data frames. Their names and first columns are a public contract."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting.by_segment import with_segment_column
from scorecard.reporting.frames import stacked
from scorecard.reporting.history.tables import HISTORY_TABLES
from scorecard.reporting.printed import as_printed
from scorecard.reporting.tables import (
    choice_tables,
    cutoff_tables,
    data_tables,
    fairness_tables,
    model_tables,
    segment_tables,
    validation_tables,
)

TABLES: dict[str, Callable[[Build], pd.DataFrame]] = {
    make.__name__: make
    for module in (
        model_tables,
        validation_tables,
        cutoff_tables,
        choice_tables,
        data_tables,
        segment_tables,
        fairness_tables,
    )
    for make in module.TABLES
} | HISTORY_TABLES
CONTRACT = ("points", "coefficients", "selection", "performance", "stability")
"""Made even when they have no rows, so that a reader can rely on the files."""
_OF_A_FIT = ("coefficients", "fit", "convergence", "penalty_path")
_MADE: WeakKeyDictionary[Build, dict[str, pd.DataFrame]] = WeakKeyDictionary()


def table_of(build: Build, name: str) -> pd.DataFrame:
    """A fresh copy of a table that is made only once."""
    made = _MADE.setdefault(build, {})
    if name not in made:
        made[name] = as_printed(TABLES[name](build), build.card.units)
    return made[name].copy()


def published(build: Build, name: str) -> pd.DataFrame:
    """As its file has it."""
    if build.parts and name in _OF_A_FIT:
        frame = stacked(table_of(part, name).assign(segment=segment) for segment, part in build.parts.items())
        return frame[[*frame.columns.drop("segment"), "segment"]]
    # A gap in points is over all segments, as the `points_` columns of a scores file are.
    return with_segment_column(table_of(build, name), () if name == "fairness_drivers" else build.card.segments)


def all_tables(build: Build) -> dict[str, pd.DataFrame]:
    frames = {name: published(build, name) for name in TABLES}
    return {name: frame for name, frame in frames.items() if len(frame) or name in CONTRACT}
