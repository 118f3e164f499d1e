"""From a config and its data to the applicants that a card is fitted on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from scorecard.arrays import Flags, Floats, Integers
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.data import Exclusion
from scorecard.config.root import Config
from scorecard.data.applicants import DEVELOPMENT, Applicants, Outcomes
from scorecard.data.description import PRINTABLE_ROWS, DataDescription, LeftOut
from scorecard.data.population.exclusions import is_on_dates
from scorecard.data.population.outcome import decide_outcome, outcome_values
from scorecard.data.population.roles import Roles, assign_roles
from scorecard.data.population.samples import decide_first_day
from scorecard.data.population.sifting import BLANK_DATE, ZERO_WEIGHT, Sifter, out_of_time_setting
from scorecard.data.population.waterfall import rows_and_bads
from scorecard.data.typed.dates import decide_date_format
from scorecard.data.typed.inference import ColumnTyper, TypedColumn
from scorecard.errors import ConfigError, DataError, NoCardError
from scorecard.io.files import file_hash, read_table
from scorecard.io.table import Table
from scorecard.threads import in_threads

MIN_DEVELOPMENT_BADS = 20
Steps = Mapping[tuple[int, str], Integers]


@dataclass(frozen=True)
class Population:
    applicants: Applicants
    description: DataDescription
    ids: pd.Series
    """Each applicant's id, or else its row from 1."""


def load_population(config: Config, frame: pd.DataFrame | None = None) -> Population:
    data = config.data
    if frame is not None:
        return population_of(Table.from_frame(frame, data), config)
    if data.path is None:
        raise ConfigError("data.path is missing. Name the file that holds the applicants.")
    labels = [name for name in (data.id, data.date) if name]
    population = population_of(read_table(data.path, data, [data.target], bad=data.bad, as_written=labels), config)
    return replace(population, description=replace(population.description, sha256=file_hash(data.path)))


def population_of(table: Table, config: Config, fewest_bads: int = MIN_DEVELOPMENT_BADS) -> Population:
    roles = assign_roles(table, config)
    headers, sifter = roles.headers, Sifter(table, roles, config)

    def check_rows_remain() -> None:
        if not sifter.included.any():
            raise no_rows_left(table.source, roles, sifter.waterfall.tally(sifter.included, None))

    check_rows_remain()
    rule = decide_outcome(table, headers["target"], sifter.labels, config.data.bad, config.data.good, sifter.included)
    sifter.judge(rule)
    date_format = decide_date_format(table, headers["date"], sifter.included) if "date" in headers else None
    sifter.read_dates(date_format)
    check_rows_remain()
    included, frequency, first_day = sifter.included, sifter.frequency, None
    if sifter.days is not None and (setting := out_of_time_setting(config, roles)):
        first_day = decide_first_day(sifter.days[included], None if frequency is None else frequency[included], setting)
    outcomes, repeated = sifter.outcomes(first_day)
    check_development(development_size(outcomes), fewest_bads)

    typed = type_columns(ColumnTyper(table, modelled_rows(included, frequency)), table, roles)
    columns = {one.profile.name: one.column for one in typed if one.column is not None}
    rows_read, bads_read = rows_and_bads(sifter.outcome.bad, sifter.rows_read).tolist()
    steps = left_out(sifter.waterfall.tally(sifter.outcome.bad, sifter.rows_read), config)
    description = DataDescription(
        source=table.source,
        rows_read=rows_read,
        bads_read=bads_read,
        left_out=steps,
        outcome_values=outcome_values(sifter.labels, rule, sifter.rows_read),
        columns=tuple(one.profile for one in typed),
        settings=roles.settings,
        date_format=date_format,
        out_of_time_from=first_day,
        exclusions=population_rules(table, roles, config, steps),
        remarks=tuple(table.remarks.values()),
    )
    ids = table.ids(headers["id"]) if "id" in headers else pd.Series(pd.RangeIndex(1, len(table) + 1), name="row")
    if repeated is not None:
        columns, ids = {name: column.take(repeated) for name, column in columns.items()}, ids.take(repeated)
    return Population(Applicants(columns, outcomes), description, ids)


def left_out(steps: Steps, config: Config) -> tuple[LeftOut, ...]:
    """The analyst's own rules are listed even where they leave out no row."""
    rules, found = config.data.exclude_rows, []
    for (number, reason), counts in sorted(steps.items()):
        rows, bads = counts.tolist()
        if number < len(rules):
            reason = rules[number].description(name_values=rows >= PRINTABLE_ROWS * len(rules[number].values))
        if rows or number < len(rules):
            found.append(LeftOut(reason, rows, bads))
    return tuple(found)


def population_rules(table: Table, roles: Roles, config: Config, steps: Sequence[LeftOut]) -> tuple[Exclusion, ...]:
    """Those that a report prints in full, less those on dates or the outcome, which describe only the sample."""
    of_the_sample = {header for role, header in roles.headers.items() if role != "id"}
    printed = {step.reason for step in steps}
    return tuple(
        rule.model_copy(update={"column": header})
        for rule in config.data.exclude_rows
        if (header := table.require([rule.column])[0]) not in of_the_sample
        and rule.description() in printed
        and not is_on_dates(table, header, rule)
    )


def no_rows_left(source: str, roles: Roles, steps: Steps) -> DataError:
    last = next((reason for (_, reason), counts in sorted(steps.items(), reverse=True) if counts[0]), None)
    if last == ZERO_WEIGHT:
        return DataError(f"Every weight in '{roles.headers['weight']}' is zero. Check data.weight.")
    if last == BLANK_DATE:
        return DataError(f"Column '{roles.headers['date']}' of {source} holds no dates. Check data.date.")
    if last:
        return DataError(f"data.exclude_rows leaves out every row once this rule applies: {last}.")
    return DataError(f"{source} has column names but no rows.")


def development_size(outcomes: Outcomes) -> Integers:
    """Its real rows and bads."""
    rows = outcomes.sample == DEVELOPMENT
    return rows_and_bads(outcomes.bad[rows], None if outcomes.rows is None else outcomes.rows[rows])


def check_development(size: Integers, fewest_bads: int = MIN_DEVELOPMENT_BADS) -> None:
    rows, bads = size.tolist()
    if bads < fewest_bads or rows == bads:
        raise NoCardError(
            f"The development sample has {bads:,} bads and {rows - bads:,} goods, and a scorecard needs at least "
            f"{fewest_bads} bads and some goods. Add rows, check data.bad, or hold fewer rows back "
            "with samples.test and samples.out_of_time."
        )


def modelled_rows(included: Flags, frequency: Floats | None) -> np.ndarray | None:
    """How many rows each one stands for, or None where each stands for itself."""
    return included * frequency if frequency is not None else None if included.all() else included


def type_columns(typer: ColumnTyper, table: Table, roles: Roles) -> list[TypedColumn]:
    default = CharacteristicConfig()
    in_index = [header for header in roles.headers.values() if header not in table.names]

    def typed(header: str) -> TypedColumn:
        aside = roles.set_aside.get(header)
        if not aside and header in ("(intercept)", "(score)"):
            raise DataError(f"{table.source} has a column named {header}, as the reports name a row. Rename it.")
        return TypedColumn(aside) if aside else typer.type_column(header, roles.settings.get(header, default))

    return list(in_threads(typed, [*in_index, *table.names], len(table)))
