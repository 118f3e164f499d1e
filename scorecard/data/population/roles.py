"""Match the column names in the config to the headers of the data."""

from collections.abc import Mapping
from dataclasses import dataclass

from scorecard.config.characteristics import KEYS_OF_A_COLUMN, KEYS_OF_A_GRID, CharacteristicConfig
from scorecard.config.root import MEASURES, Config
from scorecard.data.description import ColumnProfile, Role
from scorecard.data.population.inputs import inputs_of
from scorecard.errors import ConfigError, nearest
from scorecard.io.table import Table
from scorecard.values.codes import text_codes
from scorecard.values.columns import InputType
from scorecard.values.levels import level_key
from scorecard.values.wording import quoted_list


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
    inputs = inputs_of(table, config, headers)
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
