"""Match the column names in the config to the headers of the data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from scorecard.config.characteristics import KEYS_OF_A_COLUMN, KEYS_OF_A_GRID, CharacteristicConfig
from scorecard.config.root import MEASURES, Config
from scorecard.data.derived import pointing_at
from scorecard.data.description import ColumnProfile, Role
from scorecard.errors import ConfigError, nearest
from scorecard.io.table import Table
from scorecard.values.codes import text_codes
from scorecard.values.columns import InputType
from scorecard.values.levels import level_key
from scorecard.values.parsing import DURATIONS, Misplaced, Term, parse
from scorecard.values.wording import quoted_list

_BARRED = {"target": "the outcome", "weight": "the weight", "sample": "samples.column"}


@dataclass(frozen=True)
class Roles:
    headers: Mapping[Role, str]
    """The target, and the id, date, weight and sample columns where there are any."""
    set_aside: Mapping[str, ColumnProfile]
    """Those, and the excluded columns: all that is typed only for an expression."""
    settings: Mapping[str, CharacteristicConfig]
    codes: Mapping[str, tuple[str, ...]]
    """The special codes of each column that are text."""
    inputs: Mapping[str, InputType | None]
    """The columns that expressions read, with any type that a function asks of them."""
    ages: frozenset[str] = frozenset()
    """The columns of `fairness` that may also score, if their values prove to be ages."""


def assign_roles(table: Table, config: Config) -> Roles:
    data = config.data
    named: dict[Role, tuple[str, str | None]] = {
        "target": ("data.target", data.target),
        "id": ("data.id", data.id),
        "date": ("data.date", data.date),
        "weight": ("data.weight", data.weight),
        "sample": ("samples.column", config.samples.column),
    }
    headers: dict[Role, str] = {}
    set_aside: dict[str, ColumnProfile] = {}
    for role, (setting, name) in named.items():
        if name is None:
            continue
        header = headers[role] = header_named(table, name, setting)
        if header in set_aside:
            raise ConfigError(
                f"{named[set_aside[header].role][0]} and {setting} both name '{header}'. Give each a column of its own."
            )
        set_aside[header] = ColumnProfile(header, role)

    crosses = {level_key(name): name for name in config.crosses}
    inputs = _inputs(table, config, headers)
    ages = _ages_among_groups(table, config, headers)
    if taken := next((name for name in config.crosses if table.find(name) or config.derives(name)), None):
        raise ConfigError(f"crosses.{taken} has the name of a column of {table.source}. Give the cross another.")
    for name in data.include:
        if level_key(name) not in crosses and not config.derives(name):
            header_named(table, name, "data.include")
    for name in data.exclude:
        if level_key(name) in crosses:
            raise ConfigError(f"data.exclude names the cross '{name}'. Remove it from crosses instead.")
        if not config.derives(name):
            header_named(table, name, "data.exclude")
    for header in table.names:
        if reason := config.why_left_out(header):
            set_aside.setdefault(header, ColumnProfile(header, "excluded", reason))
    codes = {header: text_codes(config.special_of(header)) for header in table.names}
    settings = _settings(table, config, set_aside, crosses)
    # The side of a cross is typed and binned even if it may not stand alone.
    set_aside = {h: one for h, one in set_aside.items() if one.role != "excluded" or level_key(h) not in config.crossed}
    return Roles(headers, set_aside, settings, codes, inputs, ages)


def _ages_among_groups(table: Table, config: Config, headers: Mapping[Role, str]) -> frozenset[str]:
    """Also sees that each group's column exists, and that no cross scores it."""
    ages = set()
    for attribute, name in ((one, name) for one in config.attributes for name in one.columns):
        setting = f"fairness.groups.{attribute.name}"
        if config.derives(name):
            if config.only_measures(name) or not attribute.cuts:
                raise ConfigError(
                    f"{setting} is derived, so it must be an age with cuts. Or name a column of the data."
                )
            continue
        header = header_named(table, name, setting)
        if header == headers["target"]:
            raise ConfigError(f"{setting} names '{header}', which is the outcome. Name a column such as sex or age.")
        if not config.only_measures(header):
            ages.add(header)
        elif level_key(header) in config.crossed:
            raise ConfigError(f"'{header}' cannot be a side of a cross. {MEASURES}")
    return frozenset(ages)


def _settings(
    table: Table, config: Config, set_aside: Mapping[str, ColumnProfile], crosses: Mapping[str, str]
) -> dict[str, CharacteristicConfig]:
    settings: dict[str, CharacteristicConfig] = {}
    for name, chosen in config.characteristics.items():
        cross = crosses.get(level_key(name))
        if stray := sorted(
            chosen.model_dump(include=KEYS_OF_A_COLUMN if cross else KEYS_OF_A_GRID, exclude_defaults=True)
        ):
            why = "is no setting of a cross. Set it on a side, or use sides" if cross else "needs an entry in crosses"
            raise ConfigError(f"characteristics.{name}.{stray[0]} {why}.")
        derived = next((own for own in config.derive if level_key(own) == level_key(name)), None)
        header = (
            cross
            or derived
            or header_named(table, name, f"characteristics or {config.bins.name}" if config.bins else "characteristics")
        )
        if header in settings:
            raise ConfigError(f"characteristics has two entries for the column '{header}'. Merge them.")
        aside = set_aside.get(header)
        if aside and aside.role != "excluded":
            raise ConfigError(
                f"'{header}' is the {aside.role} column, so it cannot be a characteristic. "
                "Remove it from characteristics."
            )
        if aside and chosen.keep:
            raise ConfigError(f"'{header}' has keep: true, but is left out. {aside.reason} Change either.")
        settings[header] = chosen
    return settings


def header_named(table: Table, name: str, setting: str) -> str:
    if header := table.find(name):
        return header
    hint = nearest(name, table.names) or f" Its columns are {quoted_list(table.names)}."
    raise ConfigError(f"{setting} names '{name}', but {table.source} has no such column.{hint}")


def _inputs(table: Table, config: Config, headers: Mapping[Role, str]) -> dict[str, InputType | None]:
    """The columns that expressions read, which need not be candidates, with any type that a function asks of each."""
    for name in config.derive:
        if header := table.find(name):
            raise ConfigError(f"derive.{name}: {table.source} has a column '{header}' already. Choose another name.")
    derived, roles = {level_key(name): name for name in config.derive}, {h: role for role, h in headers.items()}
    found: dict[str, InputType | None] = {}
    asked: list[tuple[str, str, InputType | None]] = [(*one, None) for one in config.expressions.items()]
    for setting, text, of_the_whole in asked:
        with pointing_at(setting, text):
            for term, wanted in _names(parse(text), of_the_whole):
                if name := derived.get(level_key(term.name), ""):
                    # What is asked of a derived name is asked of the columns that it chooses between.
                    if wanted and (again := (f"derive.{name}", config.derive[name], wanted)) not in asked:
                        asked.append(again)
                    continue
                if not (header := table.find(term.name)):
                    hint = nearest(term.name, [*table.names, *config.derive])
                    hint = hint or f" Text needs single quotes. The columns are {quoted_list(table.names)}."
                    raise Misplaced(term.at, f"{table.source} has no column '{term.name}'.{hint}")
                if what := _BARRED.get(roles.get(header, "")):
                    raise Misplaced(term.at, f"'{header}' is {what}, which a new applicant does not have.")
                if config.only_measures(header):
                    raise Misplaced(term.at, f"No expression may read '{header}'. {MEASURES}")
                found[header] = "date" if roles.get(header) == "date" else found.get(header) or wanted
    return found


def _names(term: Term, wanted: InputType | None) -> Iterator[tuple[Term, InputType | None]]:
    if term.what == "name":
        yield term, wanted
    beside_a_date = any(part.constant and part.constant.of == "date" for part in term.parts)
    for place, part in enumerate(term.parts):
        is_value = term.what in ("coalesce", "least", "greatest")
        is_value |= term.what == "CASE" and (place % 2 == 1 or place == len(term.parts) - 1)
        if term.what in DURATIONS or (beside_a_date and term.what not in ("+", "-", "*", "/", "CASE")):
            yield from _names(part, "date")
        elif term.what in ("+", "-", "*", "/", "abs"):
            yield from _names(part, "number")
        else:
            yield from _names(part, "category" if term.what == "left" else wanted if is_value else None)
