"""Derived columns: the config's expressions, bound to the columns of the data."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, cast

import numpy as np

from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.root import Config
from scorecard.data.applicants import LEFT_OUT, Applicants, Total
from scorecard.data.description import ColumnProfile, DataDescription
from scorecard.data.population.membership import with_derived_groups
from scorecard.data.typed import unusable
from scorecard.errors import ConfigError
from scorecard.values.codes import number_codes, text_codes
from scorecard.values.columns import Column, InputType, NumberColumn, Reading, TextColumn
from scorecard.values.expressions import Call, Constant, Expression, Name, nodes
from scorecard.values.levels import level_key
from scorecard.values.lowering import Operand, as_characteristic, lower
from scorecard.values.parsing import Misplaced, Term, parse, written_name
from scorecard.values.tolerance import as_by_hand
from scorecard.values.wording import quoted_list

_READ_AS = {"number": "numbers", "category": "text", "date": "dates"}
_MAX_STEPS = 10


@contextmanager
def pointing_at(setting: str, text: str) -> Iterator[None]:
    try:
        yield
    except Misplaced as error:
        raise ConfigError(f"{setting} {error.within(text)}") from None


class Meanings:
    """What the names in an expression stand for. `assign_roles` has seen to it that each exists."""

    def __init__(self, data: DataDescription, config: Config) -> None:
        self._config = config
        self._read = {level_key(c.name): c for c in data.columns if c.expression is None}
        self._derived = {level_key(name): name for name in config.derive}
        self._operands: dict[str, Operand] = {}
        self._uses: dict[str, tuple[str, ...]] = {}
        self._open: list[str] = []

    def condition(self, setting: str, text: str) -> Expression:
        """A truth over the inputs, for one of `Config.expressions`."""
        with pointing_at(setting, text):
            found = lower(parse(text), self._operand)
            if found.type != "truth" or not found.expression.inputs:
                raise Misplaced(0, "it has to be a condition on a column, such as income < 20000.")
        return found.expression

    def uses(self, text: str) -> tuple[str, ...]:
        """Every column behind an expression that has been lowered, whether read or derived."""
        found: dict[str, None] = {}
        for key in (level_key(term.name) for term in parse(text).names()):
            name = self._derived.get(key) or self._read[key].name
            if name not in found:
                found |= dict.fromkeys((name, *self._uses.get(name, ())))
        return tuple(found)

    def formula(self, text: str) -> str:
        """As it is printed, with the formulas of the derived names in it."""
        derive = self._config.derive
        steps = [f"{written_name(name)} = {derive[name]}" for name in self.uses(text) if name in derive]
        whole = f"{text}, where {'; '.join(steps)}" if steps else text
        return " ".join(line.strip() for line in whole.splitlines())

    def profile(self, name: str, own: CharacteristicConfig) -> ColumnProfile:
        text, codes = self._config.derive[name], own.special or ()
        value = as_characteristic(self._of_derived(name), number_codes(codes))
        kind = cast(InputType, value.type)
        if own.implied_type not in (None, kind) or (kind == "number" and text_codes(codes)):
            raise ConfigError(
                f"derive.{name} gives {_READ_AS[kind]}, which its settings under characteristics do not suit. "
                "Change either."
            )
        profile = ColumnProfile(name, "candidate", "", Reading(kind), f"{_READ_AS[kind]}, derived")
        formula, uses = self.formula(text), self._uses[name]
        return replace(profile, expression=value.expression, formula=formula, uses=uses, computed=value.inexact)

    def _of_derived(self, name: str) -> Operand:
        if name not in self._operands:
            text = self._config.derive[name]
            self._open.append(name)
            with pointing_at(f"derive.{name}", text):
                self._operands[name] = lower(parse(text), self._operand)
            self._uses[self._open.pop()] = self.uses(text)
        return self._operands[name]

    def _operand(self, term: Term) -> Operand:
        if name := self._derived.get(level_key(term.name)):
            if name in self._open:
                circle = " → ".join([*self._open[self._open.index(name) :], name])
                raise Misplaced(term.at, f"it is derived from itself, in a circle: {circle}.")
            if len(self._open) >= _MAX_STEPS:
                raise Misplaced(term.at, f"derived names may rest on each other at most {_MAX_STEPS} deep.")
            return self._of_derived(name)
        column = self._read[level_key(term.name)]
        assert column.reading
        return Operand.of_input(column.name, column.reading.type, self._config.special_of(column.name))


def with_derived(data: DataDescription, config: Config) -> DataDescription:
    """With a profile for each derived name. `measured` completes them, once there are columns."""
    scope, settings = Meanings(data, config), dict(data.settings)
    profiles = []
    for name in config.derive:
        own = settings.get(name, CharacteristicConfig())
        profile = scope.profile(name, own)
        # The side of a cross is binned even if it may not stand alone.
        if (reason := config.why_left_out(name)) and level_key(name) not in config.crossed:
            profile = replace(profile, role="excluded", reason=reason)
        elif profile.reading == Reading("date"):
            profile = replace(profile, role="unusable", reason=unusable.DATES)
        elif own.age_rule is None and any(
            data.settings[used].age_rule for used in profile.uses if used in data.settings
        ):
            settings[name] = own.model_copy(update={"age_rule": True})
        if level_key(name) in config.fairness.columns and (profile.reading and profile.reading.type) != "number":
            raise ConfigError(f"derive.{name} is put into bands under fairness.groups, so it must give a number.")
        profiles.append(profile)
    read = [column for column in data.columns if column.expression is None]
    return replace(data, columns=(*read, *profiles), settings=settings, attributes=config.attributes)


def with_derived_columns(
    rows: Applicants, data: DataDescription, held: Mapping[str, Column] | None = None
) -> Applicants:
    """All whose inputs the rows have. `held` are those that have been worked out already."""
    if not data.derived:
        return rows
    columns = dict(rows.columns)
    for name, profile in data.derived.items():
        assert profile.expression
        if held and name in held:
            columns[name] = held[name]
        elif columns.keys() >= set(profile.expression.inputs):
            column = profile.expression.evaluate(columns)
            if not profile.expression.inputs:
                column = column.take(np.zeros(len(rows.outcomes), np.intp))
            rounded = profile.computed and isinstance(column, NumberColumn) and NumberColumn(as_by_hand(column.values))
            columns[name] = rounded or column
    derived = {name: columns[name] for name in data.derived if name in columns}
    groups = with_derived_groups(rows.outcomes.groups, data.attributes, derived)
    return Applicants(columns, replace(rows.outcomes, groups=groups))


def measured(data: DataDescription, sample: Applicants, total: Total) -> DataDescription:
    """With the share of blanks in each derived column, and as unusable if it does not vary in the sample."""
    if not (names := list(data.derived)):
        return data

    def tally(part: Applicants) -> Any:
        real = (part.outcomes.sample != LEFT_OUT) * part.outcomes.real_rows
        return np.array([real.sum(), *(real @ part.columns[name].blanks() for name in names)])

    rows, *blanks = total(tally).tolist()
    shares, modelled = dict(zip(names, blanks, strict=True)), sample.outcomes.sample != LEFT_OUT

    def judged(column: ColumnProfile) -> ColumnProfile:
        if column.role == "candidate" and (reason := unusable.without_variation(sample.columns[column.name], modelled)):
            column = replace(column, role="unusable", reason=reason)
        if column.role != "candidate" and (own := data.settings.get(column.name)) and own.keep:
            raise ConfigError(f"'{column.name}' has keep: true, but is left out. {column.reason} Change either.")
        return replace(column, blank_share=shares[column.name] / rows)

    columns = tuple(judged(c) if c.name in shares else c for c in data.columns)
    return replace(data, columns=columns, remarks=(*data.remarks, *_absent_levels(data, sample)))


def _absent_levels(data: DataDescription, sample: Applicants) -> Iterator[str]:
    """A misspelt level would otherwise just never match."""
    for name, profile in data.derived.items():
        for node in dict.fromkeys(nodes(data.expression_of(name))):
            match node:
                case Call("in", (Name(read), *listed)) if isinstance(column := sample.columns[read], TextColumn):
                    levels = [str(one.value) for one in listed if isinstance(one, Constant)]
                    held = set(map(level_key, column.levels))
                    written = [level for level in levels if f"'{level}'" in profile.formula]
                    if absent := [level for level in written if level_key(level) not in held]:
                        yield f"derive.{name} looks for {quoted_list(absent)} in {read}, which no row has."
