"""`scorecard history`: monthly statuses in; curves, roll rates and a definition of the outcome out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scorecard.card.history import BAD, GOOD, OUTCOME, OUTCOMES, Definition
from scorecard.card.scorecard import Scorecard
from scorecard.card.source import Source
from scorecard.config.history import HistoryConfig
from scorecard.config.loading import load_config, parse_config, validated
from scorecard.config.root import Config
from scorecard.data.history.evidence import Study
from scorecard.data.history.joining import for_checking, open_history, outcomes_of
from scorecard.data.history.reading import read_history
from scorecard.data.history.study import study
from scorecard.data.population.loading import read_applicants
from scorecard.data.population.roles import header_named
from scorecard.errors import ConfigError
from scorecard.io.table import Table
from scorecard.reporting.folder import write_report
from scorecard.reporting.history.sections import history_document
from scorecard.reporting.history.tables import history_tables

GivenHistory = pd.DataFrame | str | Path | Mapping[str, Any] | None
"""A frame, a file, a config with a `history`, or some keys of that section."""


@dataclass(frozen=True, eq=False, repr=False)
class HistoryReport:
    study: Study
    tables: Mapping[str, pd.DataFrame]
    paths: list[Path]

    def __repr__(self) -> str:
        return f"<HistoryReport of {self.study.extent}>"

    @property
    def proposal(self) -> Definition:
        """With the `bad_from`, `indeterminate_from` and `window` that the evidence suggests."""
        return self.study.proposal


def history(
    config: str | Path | Mapping[str, Any] | Config,
    output: str | Path | None = None,
    *,
    frame: pd.DataFrame | None = None,
    history: pd.DataFrame | None = None,
) -> HistoryReport:
    """Study the config's history, and write the report to the folder `output`.

    `frame` and `history` stand in for the applicants, which are optional, and the monthly statuses.
    """
    path = [Path(config)] if isinstance(config, str | Path) else []
    given = load_config(Path(config)) if isinstance(config, str | Path) else parse_config(config)
    if given.history is None:
        raise ConfigError("The config has no history. Add one, as in history: {path: arrears.csv, month: month, ...}.")
    data, definition, applicants = given.data, given.history.definition(given.data.id), None
    statuses = open_history(given.history, definition, history)
    if data.id and (frame is not None or data.location):
        table = read_applicants(given, frame)[0]
        applicants = table, header_named(table, data.id, "data.id")
    accounts = read_history(statuses, definition, applicants)
    found = study(accounts, definition)
    outcomes = pd.DataFrame({"outcome": OUTCOMES, "accounts": found.outcomes})
    if applicants:
        own = outcomes_of(*applicants, accounts, found.definition)
        outcomes["applicants"] = np.bincount(own, minlength=len(OUTCOMES))
    tables, paths = history_tables(found) | {"outcomes": outcomes}, []
    if output:
        document = history_document(given.card_name, found, tables)
        paths = write_report(Path(output), "history", document, tables, [*path, *given.inputs])
    return HistoryReport(found, tables, paths)


def with_history(
    table: Table, source: Source, given: GivenHistory, named: object, cards: Sequence[Scorecard] = ()
) -> tuple[Table, Source, list[Path]]:
    """The rows with their outcomes, the source that names those, and the files read.

    `named` is any outcome that was named in another way. The first of `cards` that has a definition gives it.
    """
    if given is None:
        if source.history and not named:
            table.remarks["history"] = "The card's outcome comes from monthly statuses. For it, add --history."
        return table, source, []
    if named:
        raise ConfigError("--history gives the outcome, so leave out --target, --bad and --good.")
    source = next((card.source for card in cards if card.source.history), source)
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
