"""The outcomes of new rows: the card's own column, one that is named in its place, or monthly statuses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from scorecard.card.history import BAD, GOOD, OUTCOME
from scorecard.card.scorecard import Scorecard
from scorecard.card.source import Source
from scorecard.config.history import HistoryConfig
from scorecard.config.loading import load_config, validated
from scorecard.data.history.joining import for_checking, open_history
from scorecard.data.population.outcome import decide_outcome, read_labels
from scorecard.errors import ConfigError, DataError
from scorecard.io.table import Table

Values = str | float | Iterable[str | float] | None
GivenHistory = pd.DataFrame | str | Path | Mapping[str, Any] | None
"""A frame, a file, a config with a `history`, or some keys of that section."""


def find_outcomes(
    table: Table, cards: Sequence[Scorecard], target: str | None, bad: Values, good: Values, history: GivenHistory
) -> tuple[Table, Source, list[Path]]:
    """The rows with their outcomes, the source that names those, and the files read.

    One outcome and one weight serve all cards: those of the first whose outcome is at hand.
    """
    sources = [card.source for card in cards] or [Source()]
    source = next((one for one in sources if table.find(one.target)), sources[0])
    bad, good = texts_of(bad), texts_of(good)
    if target or bad or good:
        if history is not None:
            raise ConfigError("--history gives the outcome, so leave out --target, --bad and --good.")
        return table, with_outcome(table, source, target, bad, good), []
    if history is not None:
        return _from_history(table, next((one for one in sources if one.history), source), history)
    if source.history:
        table.remarks["history"] = "The card's outcome comes from monthly statuses. For it, add --history."
    return table, source, []


def _from_history(table: Table, source: Source, given: GivenHistory) -> tuple[Table, Source, list[Path]]:
    frame, files, id_name = given if isinstance(given, pd.DataFrame) else None, [], source.id
    if isinstance(given, str | Path):
        given = {"path": given}
    keys = dict(given) if isinstance(given, Mapping) else {}
    if Path(keys.get("path") or "").suffix.lower() in (".yaml", ".yml"):
        files = [Path(keys["path"])]
        config = load_config(files[0])
        keys = config.history.model_dump(exclude_defaults=True) if config.history else {}
        keys = dict(config.history or {}) if "bad_from" in keys else keys
        id_name = config.data.id or id_name
    settings = validated(HistoryConfig, {**(vars(source.history) if source.history else {}), **keys}, "--history")
    definition = settings.definition(id_name)
    if definition.bad_from is None or definition.window is None:
        raise ConfigError(
            "The card was not built from a history, so it has no definition of bad. "
            "Give --history a config whose history has bad_from and window."
        )
    table = for_checking(table, id_name, definition, open_history(settings, definition, frame))
    source = replace(source, target=OUTCOME, bad=(BAD,), good=(GOOD,), other_outcomes_left_out=True)
    return table, source, [*files, *filter(None, [settings.path])]


def texts_of(values: Values) -> list[str]:
    if values is None:
        return []
    return [str(values)] if isinstance(values, str) or not isinstance(values, Iterable) else list(map(str, values))


def last_day(given: date | str | None) -> date | None:
    try:
        return None if given is None else date.fromisoformat(str(given)[:10])
    except ValueError:
        raise ConfigError(f"--outcomes-until must be a day such as 2024-06-30, not '{given}'.") from None


def with_outcome(table: Table, source: Source, target: str | None, bad: Sequence[str], good: Sequence[str]) -> Source:
    """The source with an outcome named on the command line. Unlike a card's own, it must be in the data."""
    if not (target or bad or good):
        return source
    if not (target := target or source.target):
        raise ConfigError("No card names the outcome's column, so name it with --target.")
    if not (bad or source.bad):
        raise ConfigError(f"No card names a bad outcome, so say with --bad which value of '{target}' is bad.")
    (header,) = table.require([target])
    if not bad:
        bad, good = source.bad, good or source.good
    try:
        rule = decide_outcome(table, header, read_labels(table, header), bad, good)
    except (ConfigError, DataError) as error:
        raise type(error)(str(error).replace("data.bad", "--bad").replace("data.good", "--good")) from None
    bad, good = sorted(rule.bad), sorted(rule.good)
    return replace(source, target=header, bad=tuple(bad), good=tuple(good), other_outcomes_left_out=True)
