"""`scorecard history`: monthly statuses in; curves, roll rates and a definition of the outcome out."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scorecard.card.history import OUTCOMES, Definition
from scorecard.config.loading import load_config, parse_config
from scorecard.config.root import Config
from scorecard.data.history.evidence import Study
from scorecard.data.history.joining import open_history, outcomes_of
from scorecard.data.history.reading import read_history
from scorecard.data.history.study import study
from scorecard.data.population.loading import read_applicants
from scorecard.data.population.roles import header_named
from scorecard.errors import ConfigError
from scorecard.reporting.folder import write_report
from scorecard.reporting.history.sections import history_document
from scorecard.reporting.history.tables import history_tables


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
