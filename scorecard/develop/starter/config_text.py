"""Profile a file, and write a short, commented config that builds as it stands."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from scorecard.arrays import Flags
from scorecard.binning.columns import bin_columns
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.loading import read_yaml
from scorecard.config.locations import URL
from scorecard.config.root import Config
from scorecard.config.yaml_text import comment, flow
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
from scorecard.values.codes import Code, text_codes
from scorecard.values.columns import NumberColumn
from scorecard.values.labels import outcome_key

QUESTION = "QUESTION:"
_OWN_OUTPUTS = (
    "Does the lender set these in deciding? Then they echo the old decision, and a new applicant has none. "
    "Remove from this list any that the applicant brings."
)


def config_text(table: Table, data_path: str, target: str, bad: Sequence[str] = ()) -> str:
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
    own_special = {n: found + words[n] for n, found in codes.items() if words[n] or not set(found) <= set(special)}

    def data(date_trouble: str) -> Iterator[str]:
        yield f"{'url' if URL.match(data_path) else 'path'}: {flow(data_path)}"
        yield from (f"{key}: {flow(value)}" for key, value in table.options.model_dump(exclude_defaults=True).items())
        yield f"target: {flow(target)}"
        yield from _outcome(outcome)
        if id_column := guess_id(typed):
            yield _guess(f"id: {flow(id_column)}", "it identifies the rows")
        if date_trouble:
            yield from _paragraph(f"guess: the date of application, but not usable yet. {date_trouble}")
            yield comment(f"date: {flow(date)}")
        elif date:
            yield _guess(f"date: {flow(date)}", "the date of application; the latest 20% are held out of time")
        if weight:
            yield _guess(f"weight: {flow(weight)}", "from its name")
        if frequency:
            yield _guess("weight_kind: frequency", "it counts identical rows")
        if special:
            yield _guess(f"special: {flow(special)}", "spikes far from the other values, in most columns")

    try:
        return _without_leaks(table, list(data(date_trouble)), unreadable, own_special)
    except DataError as error:
        if not date or date_trouble:
            raise
        return _without_leaks(table, list(data(str(error))), unreadable, own_special)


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


def _outcome(outcome: OutcomeGuess) -> Iterator[str]:
    if not outcome.why:
        yield from _paragraph(
            f"{QUESTION} Is {flow(outcome.bad[0])} the bad outcome? Neither the target's name nor its values "
            "say, and if it is not, the card will run backwards. Correct data.bad, or give init --bad."
        )
    for key, values in {"bad": outcome.bad, **({"good": outcome.good} if len(outcome.counts) > 2 else {})}.items():
        rows = sum(outcome.counts[value] for value in values)
        rest = "the other rows are left out" if outcome.neither else "all the rest"
        why = (outcome.why or "the rarer outcome") if key == "bad" else rest
        share = rows / sum(outcome.counts.values())
        setting, note = f"{key}: {flow(values if len(values) > 1 else values[0])}", f"{why}; {rows:,} rows, {share:.1%}"
        yield f"{setting}  {comment(note)}" if outcome.told and key == "bad" else _guess(setting, note)
    if outcome.neither:
        yield from _paragraph("Left out: " + ", ".join(f"{v} ({outcome.counts[v]:,})" for v in outcome.neither))


def _without_leaks(
    table: Table, data: Sequence[str], unreadable: Mapping[str, str], special: Mapping[str, tuple[Code, ...]]
) -> str:
    """Bins the columns as the config so far reads them, and excludes those that seem to know the outcome."""
    config = read_yaml(Path("config"), Config, _text([*data, *_exclusions({}, unreadable, {})], special))
    population = population_of(table, config)
    leaks, own, suspects = {}, {}, []
    for candidate in bin_columns(MemoryEngine(population.applicants, population.description), config):
        name, iv = candidate.name, candidate.table.iv
        if evidence := leak_evidence(candidate.fine, candidate.table):
            leaks[name] = f"a leak; {evidence}"
        elif candidate.nature.hindsight:
            leaks[name] = f"the name suggests the time after the decision (IV {iv:.2f})"
        elif candidate.nature.lenders_own:
            own[name] = iv
        elif iv > SUSPECT_IV:
            suspects.append(f"{name} (IV {iv:.2f})")
    data = [*data, *_exclusions(leaks, unreadable, own)]
    if suspects:
        data += _paragraph(f"Very strong, so exclude any that was not known at application: {', '.join(suspects)}")
    candidates = population.applicants.columns.keys() - leaks - own.keys()
    return _text(data, {name: codes for name, codes in special.items() if name in candidates})


def _exclusions(leaks: Mapping[str, str], unreadable: Mapping[str, str], own: Mapping[str, float]) -> Iterator[str]:
    """`own` has the IV of the columns that seem to be results of the lending decision."""
    if leaks or unreadable or own:
        yield "exclude:"
    for name, why in leaks.items():
        yield _guess(f"  - {flow(name)}", why)
    for name, error in unreadable.items():
        yield from (f"  {line}" for line in _paragraph(error))
        yield _guess(f"  - {flow(name)}", "left out until it can be read")
    if own:
        yield from (f"  {line}" for line in _paragraph(f"{QUESTION} {_OWN_OUTPUTS}"))
    for name, iv in own.items():
        yield _guess(f"  - {flow(name)}", f"the lender's own output (IV {iv:.2f})")


def _text(data: Sequence[str], special: Mapping[str, tuple[Code, ...]]) -> str:
    schema = Path(str(files("scorecard") / "config.schema.json")).as_uri()
    lines = [
        f"# yaml-language-server: $schema={schema}",
        '# A first config from `scorecard init`. Check each line marked "guess".',
        "data:",
        *(f"  {line}" for line in data),
        *(["characteristics:"] if special else []),
    ]
    for name, codes in special.items():
        why = "words among the numbers" if text_codes(codes) else "a spike far from the other values"
        lines += [f"  {flow(name)}:", _guess(f"    special: {flow(codes)}", why)]
    return "\n".join(lines) + "\n"


def _guess(setting: str, why: str) -> str:
    return f"{setting}  {comment(f'guess: {why}')}"


def _paragraph(text: str) -> list[str]:
    return [comment(line) for line in textwrap.wrap(text, 110)]
