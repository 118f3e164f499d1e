"""Which rows are modelled, and in which sample.

What takes all rows to decide comes in a `Plan`, so the same steps serve a whole table and one batch of many.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.card.history import LEFT_OUT_BECAUSE
from scorecard.config.root import Config
from scorecard.data.applicants import Outcomes
from scorecard.data.population.exclusions import excluded_rows
from scorecard.data.population.hashing import Keys, id_keys, position_keys
from scorecard.data.population.membership import attributes_in, read_memberships
from scorecard.data.population.non_applicants import non_applicants
from scorecard.data.population.outcome import OutcomeRule, apply_outcome, read_labels
from scorecard.data.population.roles import Roles, header_named
from scorecard.data.population.samples import assign_samples, read_samples, read_segment, spare_draw, split_counts
from scorecard.data.population.waterfall import Waterfall
from scorecard.data.population.weights import read_weights
from scorecard.data.typed.dates import Days, read_days
from scorecard.errors import ConfigError
from scorecard.io.cells import Rows
from scorecard.io.table import Table

ZERO_WEIGHT, BLANK_DATE = "The weight is zero", "The date is blank"
Place = tuple[str | int, ...]
"""Where a batch comes in the order of the rows."""


def out_of_time_setting(config: Config, roles: Roles) -> float | date:
    setting = 0 if "sample" in roles.headers else config.samples.out_of_time
    if "date" not in roles.headers and isinstance(setting, date):
        raise ConfigError("samples.out_of_time is a day, so data.date must name the column of dates.")
    return setting if "date" in roles.headers else 0


@dataclass(frozen=True)
class Plan:
    """What has been decided so far."""

    config: Config
    roles: Roles
    rule: OutcomeRule | None = None
    dates_decided: bool = False
    date_format: str | None = None
    first_day: date | None = None
    weight_unit: float = 1.0
    first_positions: Mapping[Place, int] | None = None
    clustered: Mapping[Place, Outcomes] | None = None
    """Each batch's samples, draws and clusters, where rows repeat."""


class Sifter:
    """Applies `data.exclude_rows` to a table at once, and then takes it as far as a plan allows."""

    outcomes: Outcomes
    repeated: Integers | None
    """The row of the table that each of the outcomes belongs to, where sharing out frequencies has repeated some."""

    def __init__(self, table: Table, plan: Plan, place: Place = ()) -> None:
        config, roles = plan.config, plan.roles
        self.table, self.place, self._headers, self._config = table, place, roles.headers, config
        self._done = Plan(config, roles)
        self._needs_a_date = bool(out_of_time_setting(config, roles))
        self.labels = read_labels(table, roles.headers["target"])
        self.waterfall = Waterfall(len(table))
        self.weight: Floats | None = None
        self.frequency: Floats | None = None
        self.days: Days | None = None
        self.aside = non_applicants(table, [roles.headers["target"]], roles.headers.get("id"), {})
        for rule in config.data.exclude_rows:
            header = header_named(table, rule.column, "data.exclude_rows")
            applicants = self.included & ~self.aside
            is_date, codes = header == roles.headers.get("date"), config.codes_outside(rule)
            rows = excluded_rows(table, header, rule, applicants, is_date=is_date, missing=codes)
            self.waterfall.leave_out(rule.description(), rows & applicants)
        self.waterfall.leave_out("The row holds totals, units or a note", self.aside)

    @property
    def included(self) -> Flags:
        return self.waterfall.included

    @property
    def rows_read(self) -> Floats | None:
        """A row of frequency zero is still a row that was read and left out."""
        return None if self.frequency is None else np.maximum(self.frequency, 1)

    @property
    def modelled(self) -> Rows:
        """How many rows each one stands for, or None where each stands for itself."""
        if self.frequency is not None:
            return self.included * self.frequency
        return None if self.included.all() else self.included

    def follow(self, plan: Plan) -> Self:
        """Takes the steps that the plan allows, and that have not been taken yet."""
        if plan.rule and not self._done.rule:
            self._judge(plan.rule)
        if plan.dates_decided and not self._done.dates_decided:
            self._read_dates(plan.date_format)
        if plan.first_positions and not self._done.first_positions:
            if self.weight is not None and plan.weight_unit != 1:
                self.weight = np.where(self.included, self.weight, 0) / plan.weight_unit
            self.outcomes, self.repeated = self._outcomes(plan.first_day, plan.first_positions[self.place])
        if plan.clustered:
            own = self.outcomes
            self.outcomes = replace(plan.clustered[self.place], day=self.days, segment=own.segment, groups=own.groups)
        self._done = plan
        return self

    def _judge(self, rule: OutcomeRule) -> None:
        outcome = apply_outcome(self.labels, rule)
        self.outcome = outcome = replace(outcome, bad=outcome.bad & ~self.aside, good=outcome.good & ~self.aside)
        self.waterfall.leave_out("The outcome is blank", outcome.blank)
        for level, reason in LEFT_OUT_BECAUSE.items() if self._config.history else ():
            if level in self.labels.levels:
                self.waterfall.leave_out(reason, self.labels.codes == self.labels.levels.index(level))
        self.waterfall.leave_out("The outcome is neither good nor bad", ~outcome.bad & ~outcome.good)
        if "weight" in self._headers:
            frequency = self._config.data.weight_kind == "frequency"
            self.weight = read_weights(self.table, self._headers["weight"], self.included, frequency=frequency)
            self.frequency = self.weight if frequency else None
            self.waterfall.leave_out(ZERO_WEIGHT, self.weight == 0)

    def _read_dates(self, date_format: str | None) -> None:
        if "date" in self._headers:
            self.days = read_days(self.table, self._headers["date"], date_format, self.included)
            if self._needs_a_date:
                self.waterfall.leave_out(BLANK_DATE, np.isnat(self.days))

    def _outcomes(self, first_day: date | None, first_position: int) -> tuple[Outcomes, Integers | None]:
        table, samples, keys = self.table, self._config.samples, self._keys(first_position)
        if "sample" in self._headers:
            sample = read_samples(table, self._headers["sample"], self.included)
        else:
            sample = assign_samples(keys, self.included, samples, self.days, first_day)
        segment = read_segment(table, self._config.data.segment, self.included)
        draw = spare_draw(keys, samples.seed)
        outcomes = Outcomes(self.outcome.bad, sample, draw, self.weight, self.frequency, self.days, segment)
        groups = read_memberships(table, attributes_in(table, self._config.attributes), self.included)
        outcomes = replace(outcomes, groups=groups)
        if self.frequency is None or not samples.test or self._headers.keys() & {"id", "sample"}:
            return outcomes, None
        repeated, outcomes = split_counts(outcomes, keys, samples)
        return outcomes, repeated

    def _keys(self, first_position: int) -> Keys:
        # Empty rows, a row of units or a subtotal must not move the others.
        positions = np.cumsum(self.outcome.bad | self.outcome.good) + (first_position - 1)
        if "id" not in self._headers:
            return position_keys(positions)
        return id_keys(self.table.cells_as_written(self._headers["id"]), positions, self.table.options.missing)
