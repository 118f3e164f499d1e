"""The file of rejects, and the columns that it rules out."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from scorecard.card.scorecard import Scorecard
from scorecard.card.source import FileHabits
from scorecard.config.characteristics import CharacteristicConfig, Characteristics
from scorecard.config.data import FileOptions, RejectsConfig
from scorecard.config.root import Config
from scorecard.counts.memory import MemoryEngine
from scorecard.data.applicants import BLANK_GROUP, DEVELOPMENT, LEFT_OUT, OUT_OF_TIME, Applicants, Memberships, Outcomes
from scorecard.data.description import LACKING, ColumnProfile
from scorecard.data.population.exclusions import excluded_rows
from scorecard.data.population.loading import Population
from scorecard.data.population.membership import attributes_in, read_memberships, with_whole_pairs
from scorecard.data.scoring.feed import place, read_inputs, refuse, symptoms
from scorecard.data.scoring.new_rows import read_outcomes
from scorecard.develop.assembly import source_of
from scorecard.errors import ConfigError, DataError
from scorecard.io.files import read_table
from scorecard.io.origins import is_database
from scorecard.io.table import Table
from scorecard.values.columns import NumberColumn
from scorecard.values.levels import level_key

BLANK_GAP = 0.5
_BINS = {"cuts", "groups", "cells", "sides"}
ScaleCheck = Callable[[Scorecard], None]
"""Refuses rejects whose numbers are in another unit than the card's. It needs cuts, so it waits for a card."""


@dataclass(frozen=True)
class Rejects:
    applicants: Applicants
    later: Applicants
    """Those of the out-of-time period, which no fit sees."""
    check_scales: ScaleCheck
    accepts_alone: MemoryEngine
    """For the card that scores them."""
    given: Config
    """Without its bins file."""

    @classmethod
    def of(cls, applicants: Applicants, check_scales: ScaleCheck, population: Population, config: Config) -> Self:
        settings = _without_filed_bins(population.description.settings, config.characteristics)
        accepts = MemoryEngine(population.applicants, replace(population.description, settings=settings))
        later = applicants.outcomes.sample == OUT_OF_TIME
        in_time = applicants.take(np.flatnonzero(~later)) if later.any() else applicants
        return cls(in_time, applicants.take(np.flatnonzero(later)), check_scales, accepts, config)

    def before(self, config: Config) -> Config:
        """For the card that scores them."""
        segments = {}
        for name, merged in config.segments.items():
            settings = _without_filed_bins(merged.characteristics, self.given.segments[name].characteristics)
            segments[name] = merged.model_copy(update={"characteristics": settings})
        return config.model_copy(update={"segments": segments})

    def check_rules(self, card: Scorecard) -> None:
        for column in self.accepts_alone.description.columns:
            held = self.applicants.columns.get(column.name)
            lacking = held is None or held.blanks().mean() - (column.blank_share or 0) > BLANK_GAP
            if lacking and column.name in card.rule_inputs:
                raise DataError(
                    f"The rejects lack '{column.name}', or it is mostly blank for them, so their segments cannot be "
                    "told. Add it to their file, or change the rules under segments."
                )


def _without_filed_bins(merged: Mapping[str, CharacteristicConfig], given: Characteristics) -> Characteristics:
    """A bins file describes the card after inference, so the card before has only the bins of the config itself."""
    own = {level_key(name): one.model_fields_set for name, one in given.items()}
    return {
        name: one.model_validate(one.model_dump(exclude_unset=True, exclude=_BINS - own.get(level_key(name), set())))
        for name, one in merged.items()
    }


def read_rejects(config: Config, population: Population, frame: pd.DataFrame | None) -> tuple[Applicants, ScaleCheck]:
    """Those in the population, as development or out of time, with the candidate columns that they have."""
    if config.model.population_bad_rate:
        raise ConfigError(
            "rejects and model.population_bad_rate do not go together, since rejects change the population. "
            "Give the sampled-down goods a weight with data.weight instead."
        )
    data, source = population.description, source_of(config, population.description)
    table = _open(config, frame, list(data.input_readings), source.file)
    readings = {name: reading for name, reading in data.input_readings.items() if table.find(name)}
    if not readings:
        raise DataError(
            f"{table.source} has none of the candidate columns of {data.source}. "
            "Check rejects.path and rejects.separator."
        )
    wanted = ~table.empty_rows()
    for rule in config.data.exclude_rows:
        if (header := table.find(rule.column)) and header != table.find(source.target):
            is_date = header == table.find(source.date or "")
            wanted &= ~excluded_rows(table, header, rule, wanted, is_date=is_date, missing=config.codes_outside(rule))
    if len(table) and not wanted.any():
        raise DataError(f"No reject in {table.source} is left after data.exclude_rows.")
    if (header := table.find(source.weight or "")) and table.cells(header).blanks().all():
        source = replace(source, weight=None)
    outcomes, _ = read_outcomes(table, source, wanted, weight_unit=data.weight_unit)
    wanted = outcomes.sample != LEFT_OUT
    outcomes = replace(outcomes, groups=_groups(table, config, outcomes, population.applicants.outcomes))
    rejects = Applicants(read_inputs(table, readings, wanted), outcomes)
    later = np.zeros(len(table), bool)
    if data.out_of_time_from and outcomes.day is not None:
        later = outcomes.day >= np.datetime64(data.out_of_time_from)
    if not (in_time := wanted & ~later).any():
        raise DataError(f"No row of {table.source} is from before {data.out_of_time_from}, where development ends.")
    # In the order of their values, so that the seeded draws do not depend on the order of the file.
    columns = [rejects.columns[name] for name in sorted(readings)]
    keys = [column.values if isinstance(column, NumberColumn) else column.codes for column in columns]
    # Groups break the last ties only, so that to measure them changes no card.
    groups = [
        line
        for one in (outcomes.groups.of if outcomes.groups else {}).values()
        for line in (*one.codes, *one.all_shares)
    ]
    order = np.lexsort([*groups, *keys, *([] if rejects.outcomes.weight is None else [rejects.outcomes.weight])])

    def check_scales(card: Scorecard) -> None:
        # Rejects are meant to differ from accepts, so only another unit is a fault.
        found = symptoms(card, place(card, table, rejects.columns, in_time).tallies)
        refuse([one for one in found if one.other_unit or one.misread], table.source, ", or add it to data.exclude")

    sample = np.where(later, OUT_OF_TIME, DEVELOPMENT).astype(np.int8)
    rejects = replace(rejects, outcomes=replace(rejects.outcomes, sample=sample))
    return rejects.take(order[wanted[order]]), check_scales


def _groups(table: Table, config: Config, rejects: Outcomes, accepts: Outcomes) -> Memberships | None:
    """An attribute that the rejects lack is left to the accepts, since its blanks would only mean "was rejected"."""

    def blank_share(outcomes: Outcomes, name: str) -> float:
        assert outcomes.groups
        one = outcomes.groups.of[name][np.flatnonzero(outcomes.sample != LEFT_OUT)]
        return float(((np.array(one.groups) == BLANK_GROUP)[one.codes] * one.all_shares).sum(axis=0).mean())

    held = attributes_in(table, config.attributes)
    if not (read := read_memberships(table, held, rejects.sample != LEFT_OUT)):
        return None
    rejects = replace(rejects, groups=read)
    filled = [one for one in held if blank_share(rejects, one.name) - blank_share(accepts, one.name) <= BLANK_GAP]
    return Memberships({one.name: read.of[one.name] for one in with_whole_pairs(filled)})


def _open(config: Config, frame: pd.DataFrame | None, columns: Sequence[str], remembered: FileHabits) -> Table:
    own, accepts = config.rejects or RejectsConfig(), config.data
    if frame is not None:
        return Table.from_frame(frame, own)
    if not own.location:
        raise ConfigError("rejects.path is required. Name the file of refused applicants, or give rejects.url.")
    same_sheet = own.sheet is None or level_key(own.sheet) == level_key(accepts.sheet or "")
    same_place = accepts.location and own.location.resolve() == accepts.location.resolve()
    if same_place and (own.table or own.query):
        if (own.table, own.query) == (accepts.table, accepts.query):
            raise ConfigError("rejects and data name the same table or query, so the accepts would be the rejects.")
    elif same_place and same_sheet and own.path and not is_database(own.path, own):
        raise ConfigError(
            f"rejects.path and data.path both name {own.path.name}, so the accepts would be the rejects. "
            "Name the rejects' sheet in rejects.sheet, or give them a file of their own."
        )
    try:
        return read_table(own.location, own, columns, remembered=remembered)
    except DataError as error:
        raise DataError(
            re.sub(rf"\bdata\.({'|'.join(FileOptions.model_fields)})\b", r"rejects.\1", str(error))
        ) from None


def without_lacking_columns(population: Population, rejects: Applicants) -> Population:
    """A column that is far more often blank among rejects would come to mean "was rejected"."""
    data, in_time = population.description, rejects.outcomes.sample == DEVELOPMENT
    shares = {column.name: column.blank_share or 0 for column in data.columns}

    def lack(name: str, called: str) -> str:
        blank = rejects.columns[name].blanks()[in_time].mean() if name in rejects.columns else None
        if blank is not None and blank - shares[name] <= BLANK_GAP:
            return ""
        figure = "is not in their file" if blank is None else f"is blank for {blank:.0%} of them"
        return f"{LACKING}: {called} {figure}, against {shares[name]:.0%} blank among accepts."

    def judged(column: ColumnProfile) -> ColumnProfile:
        if column.role != "candidate":
            return column
        of_inputs = (
            lack(name, f"its input {name}") for name in (column.expression.inputs if column.expression else ())
        )
        if not (reason := next(filter(None, of_inputs), "") or lack(column.name, "it")):
            return column
        if (own := data.settings.get(column.name)) and own.keep:
            raise ConfigError(f"'{column.name}' has keep: true, but cannot be used. {reason}")
        return replace(column, role="excluded", reason=reason)

    return replace(population, description=replace(data, columns=tuple(map(judged, data.columns))))
