"""Profile a file, and propose a config that builds as it stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from scorecard.arrays import Flags
from scorecard.binning.columns import bin_columns
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.loading import parse_config
from scorecard.config.root import Config
from scorecard.counts.memory import MemoryEngine
from scorecard.data.population.loading import population_of
from scorecard.data.population.outcome import OutcomeRule, apply_outcome, read_labels
from scorecard.data.typed.inference import ColumnTyper, TypedColumn
from scorecard.develop.starter.outcome import OutcomeGuess, guess_outcome
from scorecard.develop.starter.roles import guess_date, guess_id, guess_weight
from scorecard.develop.starter.special_codes import common_to_all, special_codes, words_among_numbers
from scorecard.errors import DataError
from scorecard.io.table import Table
from scorecard.selection.leaks import leak_evidence
from scorecard.validation.findings.inputs import SUSPECT_IV
from scorecard.values.codes import Code
from scorecard.values.columns import NumberColumn
from scorecard.values.labels import outcome_key


@dataclass(frozen=True)
class Proposal:
    file_options: Mapping[str, Any]
    target: str
    outcome: OutcomeGuess
    id: str | None
    date: str | None
    date_trouble: str
    """Why the date is only suggested in a comment."""
    weight: str | None
    frequency: bool
    special: tuple[int, ...]
    own_special: Mapping[str, tuple[Code, ...]]
    unreadable: Mapping[str, str]
    leaks: Mapping[str, str] = field(default_factory=dict)
    lenders_own: Mapping[str, float] = field(default_factory=dict)
    """The IV of columns that seem to be results of the lending decision."""
    suspects: Mapping[str, float] = field(default_factory=dict)
    """The IV of columns that are kept, but strong enough to ask about."""

    def config(self) -> Config:
        data = {
            **self.file_options,
            "target": self.target,
            "bad": self.outcome.bad,
            "good": self.outcome.good,
            "id": self.id,
            "date": None if self.date_trouble else self.date,
            "weight": self.weight,
            "weight_kind": "frequency" if self.frequency else "sampling",
            "special": self.special,
            "exclude": [*self.unreadable, *self.leaks],
        }
        own = {name: {"special": codes} for name, codes in self.own_special.items()}
        return parse_config({"data": data, "characteristics": own})


def propose(table: Table, target: str, bad: Sequence[str] = ()) -> Proposal:
    (target,) = table.require([target])
    outcome = guess_outcome(table, target, bad)
    rows = _modelled_rows(table, target, outcome)
    typed, unreadable = _type_columns(table, target, rows)
    date, date_trouble = guess_date(table, typed, rows)
    index = slice(None) if rows.all() else rows
    numbers = {name: one.column.values[index] for name, one in typed.items() if isinstance(one.column, NumberColumn)}
    weight, frequency = guess_weight(numbers)
    numbers = {name: values for name, values in numbers.items() if name != weight}
    codes = {name: special_codes(values) for name, values in numbers.items()}
    special = common_to_all(codes, numbers)
    words = {name: one.profile.reading.codes for name, one in typed.items() if one.profile.reading}
    proposal = Proposal(
        file_options=table.options.model_dump(exclude_defaults=True),
        target=target,
        outcome=outcome,
        id=guess_id(typed),
        date=date,
        date_trouble=date_trouble,
        weight=weight,
        frequency=frequency,
        special=special,
        own_special={n: found + words[n] for n, found in codes.items() if words[n] or not set(found) <= set(special)},
        unreadable=unreadable,
    )
    try:
        return _with_leaks(table, proposal)
    except DataError as error:
        if not date or date_trouble:
            raise
        return _with_leaks(table, replace(proposal, date_trouble=str(error)))


def _modelled_rows(table: Table, target: str, outcome: OutcomeGuess) -> Flags:
    """A build types the columns from these alone, so a row of units or totals must not sway a guess."""
    rule = OutcomeRule(frozenset(map(outcome_key, outcome.bad)), frozenset(map(outcome_key, outcome.good)))
    found = apply_outcome(read_labels(table, target), rule)
    return found.bad | found.good


def _type_columns(table: Table, target: str, rows: Flags) -> tuple[dict[str, TypedColumn], dict[str, str]]:
    typer, typed, unreadable = ColumnTyper(table, rows), {}, {}
    for name in table.names:
        try:
            if name != target:
                typed[name] = _typed(typer, table, name, rows)
        except DataError as error:
            unreadable[name] = str(error)
    return typed, unreadable


def _typed(typer: ColumnTyper, table: Table, name: str, rows: Flags) -> TypedColumn:
    try:
        return typer.type_column(name, CharacteristicConfig())
    except DataError:
        if not (codes := words_among_numbers(table, name, rows)):
            raise
        return typer.type_column(name, CharacteristicConfig(), codes)


def _with_leaks(table: Table, proposal: Proposal) -> Proposal:
    config = proposal.config()
    population = population_of(table, config)
    leaks, own, suspects = {}, {}, {}
    for candidate in bin_columns(MemoryEngine(population.applicants, population.description), config):
        name, iv = candidate.name, candidate.table.iv
        if evidence := leak_evidence(candidate.fine, candidate.table):
            leaks[name] = f"a leak; {evidence}"
        elif candidate.nature.hindsight:
            leaks[name] = f"the name suggests the time after the decision (IV {iv:.2f})"
        elif candidate.nature.lenders_own:
            own[name] = iv
        elif iv > SUSPECT_IV:
            suspects[name] = iv
    candidates = population.applicants.columns.keys() - leaks - own.keys()
    own_special = {name: codes for name, codes in proposal.own_special.items() if name in candidates}
    return replace(proposal, leaks=leaks, lenders_own=own, suspects=suspects, own_special=own_special)
