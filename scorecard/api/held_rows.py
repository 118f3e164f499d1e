"""The rows behind a workbench: loaded once, and again only as far as a new config asks for other rows."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import pandas as pd

from scorecard.config.bins_file import with_bins_file
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.data import Origin, RejectsConfig
from scorecard.config.root import Config
from scorecard.counts.memory import MemoryEngine
from scorecard.data.applicants import Applicants
from scorecard.data.derived import measured, with_derived, with_derived_columns
from scorecard.data.description import DataDescription
from scorecard.data.population.loading import Population, RowsRead
from scorecard.data.population.roles import Roles, assign_roles
from scorecard.data.typed.inference import TypedColumn
from scorecard.develop.bench import Bench, Progress, Workings
from scorecard.develop.rejects.loading import Rejects, ScaleCheck, read_rejects, without_lacking_columns
from scorecard.errors import ConfigError
from scorecard.io.origins import refuse_database_on_spark
from scorecard.io.table import Table, is_spark_frame
from scorecard.values.codes import Code, text_codes
from scorecard.values.columns import Column

_NO_SETTINGS = CharacteristicConfig()


def with_rejects_section(config: Config, rejects: pd.DataFrame | None) -> Config:
    needs_one = rejects is not None and config.rejects is None
    return config.model_copy(update={"rejects": RejectsConfig()}) if needs_one else config


class HeldRows:
    def __init__(
        self, frame: Any, rejects: pd.DataFrame | None, *, keep_cells: bool, history: pd.DataFrame | None = None
    ) -> None:
        """`keep_cells` holds the data as it was read too, so that other types, columns or samples need no reading."""
        self.population: Population | None = None
        """None on Spark."""
        self._frame, self._refused, self._keep_cells = frame, rejects, keep_cells
        self._spark = ExitStack()
        self._loaded_for: object = None
        self._history = history
        self._cells: RowsRead | None = None
        self._cells_for: object = None
        self._rejects: tuple[object, tuple[Applicants, ScaleCheck]] | None = None
        self._workings = Workings()
        self._derived: dict[str, tuple[object, Column]] = {}

    def bench_for(self, given: Config, progress: Progress) -> Bench:
        config = with_bins_file(given)
        if self._uses_spark(config):
            _check_for_spark(config, self._frame)
        if self._loaded_for != self._rows_key(config):
            self._load(config, progress)
        roles = assign_roles(self._headers, config)
        if names := self._to_retype(roles, config.data.special):
            if self._cells and self.population:
                self._retype(self._cells, self.population, names, config)
            else:
                self._load(config, progress)
        self._inputs = roles.inputs
        data = with_derived(replace(self._data, settings=roles.settings), config)
        if self.population is None:
            engine = self._on_spark.with_derived(data)
            data = measured(data, engine.sample, engine.applicants.total)
            return Bench(replace(engine, description=data), config, self._workings)
        population, rejects = self._with_derived(self.population, data), None
        if config.rejects:
            applicants, check_scales = self._read_rejects(config, population)
            applicants = with_derived_columns(applicants, data)
            population = without_lacking_columns(population, applicants)
            rejects = Rejects.of(applicants, check_scales, population, given)
        return Bench(MemoryEngine(population.applicants, population.description), config, self._workings, rejects)

    def _with_derived(self, read: Population, data: DataDescription) -> Population:
        """Only a column whose formula or inputs have changed is worked out again."""
        held = {name: column for name, (origin, column) in self._derived.items() if origin == data.origins.get(name)}
        rows = with_derived_columns(read.applicants, data, held)
        self._derived = {name: (data.origins[name], rows.columns[name]) for name in data.derived}
        return replace(read, applicants=rows, description=measured(data, rows, lambda tally: tally(rows)))

    def close(self) -> None:
        self._cells = None
        self._unload()

    def _unload(self) -> None:
        self._loaded_for = self.population = self._rejects = None
        self._workings, self._derived = Workings(), {}
        self._spark.close()

    def _rows_key(self, config: Config) -> object:
        """All that decides which rows and columns there are, and their samples. Spark draws more rows for folds."""
        on_spark = self._uses_spark(config) and (config.spark, bool(config.samples.cross_validate))
        samples = config.samples.model_dump(exclude={"cross_validate"})
        let_in = set(filter(config.why_left_out, config.crossed))
        groups = [(replace(one, reference=None), *map(config.only_measures, one.columns)) for one in config.attributes]
        derived = config.derive if any(map(config.derives, config.fairness.columns)) else {}
        data = config.data.model_dump(exclude={"special"})
        return data, config.history, text_codes(config.data.special), samples, let_in, groups, derived, on_spark

    def _uses_spark(self, config: Config) -> bool:
        return is_spark_frame(self._frame) or config.engine == "spark"

    def _load(self, config: Config, progress: Progress) -> None:
        progress("Reading the data")
        self._unload()
        if self._uses_spark(config):
            from scorecard.spark.engine import spark_engine

            self._on_spark = self._spark.enter_context(spark_engine(config, self._frame))
            self._data: DataDescription = self._on_spark.description
        else:
            self.population = self._in_memory(config)
            self._data = self.population.description
        self._headers = Table.from_frame(pd.DataFrame(columns=[column.name for column in self._data.columns]))
        self._headers.source = self._data.source
        self._typed_with = dict(self._data.settings)
        self._inputs = assign_roles(self._headers, config).inputs
        self._loaded_for = self._rows_key(config)

    def _in_memory(self, config: Config) -> Population:
        key = config.data.model_dump(include={"target", "bad", "id", "date", *Origin.model_fields}), config.history
        held = self._cells if self._cells_for == key else None
        cells = held or RowsRead.of(config, self._frame, self._history)
        if self._keep_cells:
            self._cells, self._cells_for = cells, key
        return cells.population(config)

    def _to_retype(self, roles: Roles, common: tuple[Code, ...]) -> list[str]:
        """The columns that these settings might have read in another way."""
        found, settings = [], roles.settings
        for column in self._data.columns:
            asked, wanted = (inputs.get(column.name, "") for inputs in (self._inputs, roles.inputs))
            # A candidate is read alike whatever an expression asks of it, unless that is dates.
            other_use = asked != wanted and (column.role != "candidate" or wanted == "date")
            was, now = (_typing(one.get(column.name, _NO_SETTINGS), common) for one in (self._typed_with, settings))
            plainly_numbers = was == (None, False, now[2]) and column.reading and column.reading.type == "number"
            is_read = column.role != "excluded" or column.name in roles.inputs
            if other_use or (was != now and is_read and not (plainly_numbers and now[0] != "category")):
                found.append(column.name)
        return found

    def _retype(self, cells: RowsRead, held: Population, names: list[str], config: Config) -> None:
        columns = held.applicants.columns
        kept = {c.name: TypedColumn(c, columns.get(c.name)) for c in self._data.columns if c.name not in names}
        self.population = cells.population(config, kept)
        self._data = self.population.description
        self._typed_with |= {name: self._data.settings.get(name, _NO_SETTINGS) for name in names}
        if self._data.repeats != held.description.repeats:
            self._workings = Workings()  # Other rows are alike now, and the samples have followed them.

    def _read_rejects(self, config: Config, population: Population) -> tuple[Applicants, ScaleCheck]:
        key = config.rejects, config.model.population_bad_rate, population.description.input_readings
        if not self._rejects or self._rejects[0] != key:
            self._rejects = key, read_rejects(config, population, self._refused)
        return self._rejects[1]


def _typing(own: CharacteristicConfig, common: tuple[Code, ...]) -> tuple[str | None, bool, object]:
    """All of a column's settings that decide how it is read."""
    codes = text_codes(common if own.special is None else own.special)
    return own.implied_type, own.keep and not own.implied_type, codes


def _check_for_spark(config: Config, frame: Any) -> None:
    refuse_database_on_spark(config.data.location if frame is None else frame, config.data)
    if config.history:
        raise ConfigError("engine: spark does not support history. Use engine: memory, on a sample if need be.")
    if config.rejects:
        raise ConfigError("engine: spark does not support rejects. Use engine: memory, on a sample if need be.")
    if isinstance(frame, pd.DataFrame):
        raise ConfigError("engine: spark does not support a pandas frame. Pass a Spark frame, or use engine: memory.")
