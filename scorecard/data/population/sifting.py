"""Which rows are modelled, and in which sample.

What takes all rows to decide comes in a `Plan`, so the same steps serve a whole table and one batch of many.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Self, TypeVar

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.card.history import LEFT_OUT_BECAUSE
from scorecard.config.root import Config
from scorecard.data.applicants import Outcomes
from scorecard.data.description import Role
from scorecard.data.population.exclusions import excluded_rows
from scorecard.data.population.hashing import Keys, id_keys, position_keys
from scorecard.data.population.membership import attributes_in, read_memberships
from scorecard.data.population.non_applicants import Place, non_applicants
from scorecard.data.population.outcome import OutcomeRule, apply_outcome, read_labels
from scorecard.data.population.roles import Roles, header_named
from scorecard.data.population.samples import assign_samples, read_samples, read_segment, spare_draw, split_counts
from scorecard.data.population.weights import read_weights
from scorecard.data.typed.dates import Days, read_days
from scorecard.errors import ConfigError
from scorecard.io.cells import Rows
from scorecard.io.table import Table

ZERO_WEIGHT, BLANK_DATE = "The weight is zero", "The date is blank"
Total = TypeVar("Total")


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
        self.included: Flags = np.ones(len(table), bool)
        self._left_out: list[tuple[str, Integers]] = []
        self.weight: Floats | None = None
        self.frequency: Floats | None = None
        self.days: Days | None = None
        self.aside = non_applicants(table, [roles.headers["target"]], roles.headers.get("id"), {})
        for rule in config.data.exclude_rows:
            header = header_named(table, rule.column, "data.exclude_rows")
            applicants = self.included & ~self.aside
            is_date, codes = header == roles.headers.get("date"), config.codes_outside(rule)
            rows = excluded_rows(table, header, rule, applicants, is_date=is_date, missing=codes)
            self._leave_out(rule.description(), rows & applicants)
        self._leave_out("The row holds totals, units or a note", self.aside)
        self._follow(plan)

    def total(self, plan: Plan, tally: Callable[[Self], Total]) -> Total:
        """As the only partition, which keeps its progress from step to step."""
        self._follow(plan)
        return tally(self)

    def values(self, plan: Plan, role: Role) -> tuple[Table, Rows]:
        """The table itself, which can name the row at fault."""
        self._follow(plan)
        return self.table, self.included

    def waterfall(self, bad: Flags, frequency: Floats | None) -> dict[tuple[int, str], Integers]:
        """The rows and the bads that each step left out, by its number and reason."""
        steps = enumerate(self._left_out)
        return {(number, reason): rows_and_bads(bad, frequency, rows) for number, (reason, rows) in steps}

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

    def _follow(self, plan: Plan) -> None:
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

    def _leave_out(self, reason: str, rows: Flags) -> None:
        """A row is counted under the first reason that leaves it out."""
        self._left_out.append((reason, np.flatnonzero(rows & self.included)))
        self.included = self.included & ~rows

    def _judge(self, rule: OutcomeRule) -> None:
        outcome = apply_outcome(self.labels, rule)
        self.outcome = outcome = replace(outcome, bad=outcome.bad & ~self.aside, good=outcome.good & ~self.aside)
        self._leave_out("The outcome is blank", outcome.blank)
        for level, reason in LEFT_OUT_BECAUSE.items() if self._config.history else ():
            if level in self.labels.levels:
                self._leave_out(reason, self.labels.codes == self.labels.levels.index(level))
        self._leave_out("The outcome is neither good nor bad", ~outcome.bad & ~outcome.good)
        if "weight" in self._headers:
            frequency = self._config.data.weight_kind == "frequency"
            self.weight = read_weights(self.table, self._headers["weight"], self.included, frequency=frequency)
            self.frequency = self.weight if frequency else None
            self._leave_out(ZERO_WEIGHT, self.weight == 0)

    def _read_dates(self, date_format: str | None) -> None:
        if "date" in self._headers:
            self.days = read_days(self.table, self._headers["date"], date_format, self.included)
            if self._needs_a_date:
                self._leave_out(BLANK_DATE, np.isnat(self.days))

    def _outcomes(self, first_day: date | None, first_position: int) -> tuple[Outcomes, Integers | None]:
        table, samples, keys = self.table, self._config.samples, self._keys(first_position)
        if "sample" in self._headers:
            sample = read_samples(table, self._headers["sample"], self.included)
        else:
            sample = assign_samples(keys, self.included, samples, self.days, first_day)
        segment = read_segment(table, self._config.data.segment, self.included)
        draw = spare_draw(keys, samples.seed)
        groups = read_memberships(table, attributes_in(table, self._config.attributes), self.included)
        outcomes = Outcomes(
            self.outcome.bad, sample, draw, self.weight, self.frequency, self.days, segment, groups=groups
        )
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


def rows_and_bads(bad: Flags, frequency: Floats | None, rows: Flags | Integers | slice = slice(None)) -> Integers:
    counts = np.bincount(bad[rows], None if frequency is None else frequency[rows], 2).astype(np.int64)
    return np.array([counts.sum(), counts[1]])
