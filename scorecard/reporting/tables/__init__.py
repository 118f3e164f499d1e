"""The tables of a build as data frames. Their names and first columns are a public contract."""

from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

import pandas as pd

from scorecard.develop.record import Build
from scorecard.reporting import frames
from scorecard.reporting.history.tables import history_tables
from scorecard.reporting.printed import as_printed, with_segment_column
from scorecard.reporting.tables import choice_tables, cutoff_tables, data_tables, model_tables, validation_tables

_OF_A_HISTORY = ("vintages", "maturity", "roll_rates", "window_roll_rates", "cures")


def _of_history(name: str, build: Build) -> pd.DataFrame:
    return history_tables(build.data.history)[name] if build.data.history else pd.DataFrame()


TABLES: dict[str, Callable[[Build], pd.DataFrame]] = {
    "points": lambda build: model_tables.points_table(build.card, build.trail, build.config),
    "candidate_bins": model_tables.candidate_bins,
    "reasons": model_tables.reasons,
    "reasons_by_bin": model_tables.reasons_by_bin,
    "coefficients": model_tables.coefficients,
    "selection": model_tables.selection,
    "fit": lambda build: pd.DataFrame([build.model.statistics]),
    "convergence": model_tables.convergence,
    "findings": lambda build: frames.findings_frame(build.findings),
    "performance": lambda build: frames.performance_frame(build.samples.values()),
    "stability": validation_tables.stability,
    "score_bands": validation_tables.score_bands,
    "gains": validation_tables.gains,
    "calibration": lambda build: frames.calibration_frame(build.samples.values()),
    "grades": validation_tables.grades,
    "concentration": lambda build: frames.concentration_frame(build.card, build.samples.values()),
    "bins_by_sample": validation_tables.bins_by_sample,
    "periods": validation_tables.periods,
    "bins_by_period": validation_tables.bins_by_period,
    "segments": validation_tables.segments,
    "cutoffs": cutoff_tables.cutoffs,
    "cutoff_choices": cutoff_tables.cutoff_choices,
    "swap_set": cutoff_tables.swap_set,
    "if_blank": lambda build: pd.DataFrame(build.if_blank),
    "overrides": choice_tables.overrides,
    "penalty_path": choice_tables.penalty_path,
    "folds": choice_tables.folds,
    "fold_choices": choice_tables.fold_choices,
    "reject_performance": choice_tables.reject_performance,
    "reject_points": choice_tables.reject_points,
    "waterfall": data_tables.waterfall,
    "outcomes": lambda build: pd.DataFrame(build.data.outcome_values),
    "columns": data_tables.columns,
    "lineage": data_tables.lineage,
    "settings": data_tables.settings,
    "segment_rules": validation_tables.segment_rules,
    "segment_performance": validation_tables.segment_performance,
    "segment_gain": lambda build: pd.DataFrame(build.segment_gains),
    "fairness": lambda build: pd.DataFrame(build.fairness.figures if build.fairness else ()),
    "fairness_drivers": lambda build: pd.DataFrame(build.drivers),
    "fairness_cutoffs": cutoff_tables.fairness_cutoffs,
    **{name: partial(_of_history, name) for name in _OF_A_HISTORY},
}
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
        frame = frames.stacked(table_of(part, name).assign(segment=segment) for segment, part in build.parts.items())
        return frame[[*frame.columns.drop("segment"), "segment"]]
    # A gap in points is over all segments, as the `points_` columns of a scores file are.
    return with_segment_column(table_of(build, name), () if name == "fairness_drivers" else build.card.segments)


def all_tables(build: Build) -> dict[str, pd.DataFrame]:
    made = {name: published(build, name) for name in TABLES}
    return {name: frame for name, frame in made.items() if len(frame) or name in CONTRACT}
