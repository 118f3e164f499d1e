"""From the rows read to the rows modelled. Each decision is taken from tallies, so one sequence serves both engines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import accumulate
from typing import Any, Protocol

import numpy as np

from scorecard.arrays import Integers
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.data import Exclusion
from scorecard.config.root import MEASURES, Config
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT
from scorecard.data.description import PRINTABLE_ROWS, ColumnProfile, DataDescription, LeftOut, Role
from scorecard.data.population.exclusions import is_on_dates
from scorecard.data.population.non_applicants import Place, RowsAside
from scorecard.data.population.outcome import decide_outcome, level_counts, outcome_values, read_labels
from scorecard.data.population.roles import Roles
from scorecard.data.population.samples import decide_first_day
from scorecard.data.population.sifting import (
    BLANK_DATE,
    ZERO_WEIGHT,
    Plan,
    Sifter,
    Total,
    out_of_time_setting,
    rows_and_bads,
)
from scorecard.data.population.weights import unit_of
from scorecard.data.typed.dates import decide_date_format
from scorecard.data.typed.inference import ColumnTyper, TypedColumn
from scorecard.data.typed.nature import nature_of
from scorecard.errors import ConfigError, DataError, NoCardError
from scorecard.io.cells import Rows
from scorecard.io.files import value_table
from scorecard.io.table import Table
from scorecard.threads import in_threads
from scorecard.values.columns import Column

MIN_DEVELOPMENT_BADS = 20
Typed = Mapping[str, TypedColumn]


class Sifted(Protocol):
    """Partitions, each taken as far as the plan allows."""

    def total(self, plan: Plan, tally: Callable[[Sifter], Total]) -> Total: ...

    def values(self, plan: Plan, role: Role) -> tuple[Table, Rows]:
        """A table with the outcomes or dates that remain, and how many rows each of its own stands for."""


def sift(parts: Sifted, plan: Plan, fewest_bads: int = MIN_DEVELOPMENT_BADS) -> tuple[Plan, DataDescription, Integers]:
    """The whole plan, a description of all but the columns, and the number of rows in each sample."""
    config, roles, target = plan.config, plan.roles, plan.roles.headers["target"]
    table, rows = parts.values(plan, "target")
    if not np.any(rows):
        _check_rows_remain(parts, plan, table.source)
    rule = decide_outcome(table, target, read_labels(table, target), config.data.bad, config.data.good, rows)
    plan = replace(plan, rule=rule)
    if "date" in roles.headers:
        dates, rows = parts.values(plan, "date")
        plan = replace(plan, dates_decided=True, date_format=decide_date_format(dates, roles.headers["date"], rows))
    remaining, positions, weights, days = parts.total(plan, _extent)
    if not remaining:
        _check_rows_remain(parts, plan, table.source)
    if setting := out_of_time_setting(config, roles):
        first_day = decide_first_day(np.array(list(days), "datetime64[D]"), np.array(list(days.values())), setting)
        plan = replace(plan, first_day=first_day)
    if config.data.has_sampling_weights:
        plan = replace(plan, weight_unit=unit_of(max(weights.values())))
    plan = replace(plan, first_positions=running_starts(positions))

    def tally(part: Sifter) -> tuple[Any, ...]:
        bad, read, outcomes = part.outcome.bad, part.rows_read, part.outcomes
        return (
            rows_and_bads(bad, read),
            part.waterfall(bad, read),
            dict(level_counts(part.labels, read)),
            rows_and_bads(outcomes.bad, outcomes.rows, outcomes.sample == DEVELOPMENT),
            np.bincount(outcomes.sample, minlength=LEFT_OUT + 1),
            RowsAside.of(part.table, part.aside, part.place),
            _rules_on_dates(part.table, config),
        )

    read, steps, counts, development, sizes, aside, on_dates = parts.total(plan, tally)
    _check_development(development, fewest_bads)
    values, rows = value_table(table.source, target, counts, table.options)
    left_out = _left_out(steps, config)
    description = DataDescription(
        source=table.source,
        rows_read=int(read[0]),
        bads_read=int(read[1]),
        left_out=left_out,
        outcome_values=outcome_values(read_labels(values, target), rule, rows),
        columns=(),
        settings=roles.settings,
        date_format=plan.date_format,
        out_of_time_from=plan.first_day,
        weight_unit=plan.weight_unit,
        exclusions=_population_rules(on_dates, roles, config, left_out),
        remarks=tuple(aside.remarks.values()),
    )
    return plan, description, sizes


def with_columns(
    description: DataDescription, typer: ColumnTyper, table: Table, roles: Roles, kept: Typed
) -> tuple[dict[str, Column], DataDescription]:
    """Decide what each column of the table is, which may be a sample."""
    default = CharacteristicConfig()
    in_index = [header for header in roles.headers.values() if header not in table.names]

    def typed(header: str) -> TypedColumn:
        aside = roles.set_aside.get(header)
        if not aside and header in ("(intercept)", "(score)"):
            raise DataError(f"{table.source} has a column named {header}, as the reports name a row. Rename it.")
        how = header, roles.settings.get(header, default), roles.codes.get(header, ())
        if header in roles.inputs:
            return typer.type_input(*how, roles.inputs[header], aside, description.date_format)
        return TypedColumn(aside) if aside else typer.type_column(*how)

    def screened(header: str) -> TypedColumn:
        if header in kept:
            return kept[header]
        one = typed(header)
        if header not in roles.ages or one.column is None:
            return one
        nature = nature_of(header, one.column, roles.settings.get(header, default).age_rule or None)
        if nature.age and not nature.prohibited:
            return one
        if header in roles.inputs:
            raise ConfigError(f"No expression may read '{header}', whose values are not ages. {MEASURES}")
        return TypedColumn(ColumnProfile(header, "excluded", MEASURES))

    found = list(in_threads(screened, [*in_index, *table.names], len(table)))
    columns = {one.profile.name: one.column for one in found if one.column is not None}
    remarks = (*table.remarks.values(), *description.remarks)
    return columns, replace(description, columns=tuple(one.profile for one in found), remarks=remarks)


def running_starts(sizes: Mapping[Place, int]) -> dict[Place, int]:
    """How many come before each batch."""
    places = sorted(sizes)
    return dict(zip(places, accumulate((sizes[place] for place in places), initial=0), strict=False))


def _extent(part: Sifter) -> tuple[int, dict[Place, int], dict[Place, float], dict[date, float]]:
    """The rows that remain, those with an outcome, the largest weight, and the real rows on each day."""
    days = {}
    if part.days is not None and (dated := part.included & ~np.isnat(part.days)).any():
        first = part.days[dated].min()
        frequency = None if part.frequency is None else part.frequency[dated]
        per_day = np.bincount((part.days[dated] - first).astype(np.intp), frequency)
        days = {(first + later).item(): float(per_day[later]) for later in np.flatnonzero(per_day)}
    known = int((part.outcome.bad | part.outcome.good).sum())
    largest = 0.0 if part.weight is None else float(part.weight.max(initial=0, where=part.included))
    return int(part.included.sum()), {part.place: known}, {part.place: largest}, days


def _check_rows_remain(parts: Sifted, plan: Plan, source: str) -> None:
    remaining, steps = parts.total(plan, lambda part: (part.included.sum(), part.waterfall(part.included, None)))
    if remaining:
        return
    last = next((reason for (_, reason), counts in sorted(steps.items(), reverse=True) if counts[0]), None)
    if last == ZERO_WEIGHT:
        raise DataError(f"Every weight in '{plan.roles.headers['weight']}' is zero. Check data.weight.")
    if last == BLANK_DATE:
        raise DataError(f"Column '{plan.roles.headers['date']}' of {source} holds no dates. Check data.date.")
    if last:
        raise DataError(f"data.exclude_rows leaves out every row once this rule applies: {last}.")
    raise DataError(f"{source} has column names but no rows.")


def _rules_on_dates(table: Table, config: Config) -> dict[tuple[int, str], int]:
    """For each rule, by its number and its column's own header: 1 if it is on dates."""
    rules = [(table.require([rule.column])[0], rule) for rule in config.data.exclude_rows]
    return {(number, header): int(is_on_dates(table, header, rule)) for number, (header, rule) in enumerate(rules)}


def _population_rules(
    on_dates: Mapping[tuple[int, str], int], roles: Roles, config: Config, steps: Sequence[LeftOut]
) -> tuple[Exclusion, ...]:
    """Those that a report prints in full, less those on dates or the outcome, which describe only the sample."""
    of_the_sample = {header for role, header in roles.headers.items() if role != "id"}
    printed = {step.reason for step in steps}
    return tuple(
        rule.model_copy(update={"column": header})
        for rule, ((_, header), dated) in zip(config.data.exclude_rows, on_dates.items(), strict=True)
        if header not in of_the_sample and rule.description() in printed and not dated
    )


def _left_out(steps: Mapping[tuple[int, str], Integers], config: Config) -> tuple[LeftOut, ...]:
    """The analyst's own rules are listed even where they leave out no row."""
    rules, found = config.data.exclude_rows, []
    for (number, reason), counts in sorted(steps.items()):
        rows, bads = counts.tolist()
        if number < len(rules):
            reason = rules[number].description(name_values=rows >= PRINTABLE_ROWS * len(rules[number].values))
        if rows or number < len(rules):
            found.append(LeftOut(reason, rows, bads))
    return tuple(found)


def _check_development(size: Integers, fewest_bads: int) -> None:
    rows, bads = size.tolist()
    if bads < fewest_bads or rows == bads:
        raise NoCardError(
            f"The development sample has {bads:,} bads and {rows - bads:,} goods, and a scorecard needs at least "
            f"{fewest_bads} bads and some goods. Add rows, check data.bad, or hold fewer rows back "
            "with samples.test and samples.out_of_time."
        )
