"""Applicants gain a column with the outcome that their history gives."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from scorecard.arrays import Integers
from scorecard.card.history import BAD, GOOD, NO_HISTORY, OUTCOME, OUTCOMES, Definition
from scorecard.config.history import HistoryConfig
from scorecard.config.root import Config
from scorecard.data.history.accounts import History, judge
from scorecard.data.history.evidence import Study
from scorecard.data.history.reading import account_keys, month_columns, read_history
from scorecard.data.history.study import doubts, study
from scorecard.data.population.roles import header_named
from scorecard.errors import ConfigError, DataError
from scorecard.io.cells import Cells, text_array
from scorecard.io.files import read_table
from scorecard.io.table import Table
from scorecard.values.levels import level_key


def open_history(settings: HistoryConfig, definition: Definition, frame: pd.DataFrame | None = None) -> Table:
    if not definition.id:
        raise ConfigError("A history needs data.id, or history.id: the column that names each account.")
    if frame is not None:
        return Table.from_frame(frame, settings)
    if settings.location is None:
        raise ConfigError("history.path is required. Name the file of monthly statuses, or give history.url.")
    labels = [name for name in (definition.id, definition.month) if name]
    written = [*labels, *definition.status, *filter(None, [definition.opened])]
    return read_table(settings.location, settings, labels, as_written=written)


def outcomes_of(applicants: Table, id_header: str, history: History, definition: Definition) -> Integers:
    """Each applicant's, as its place in OUTCOMES."""
    keys, named = account_keys(applicants, id_header)
    account = np.where(named, pd.Index(history.keys).get_indexer(pd.Index(keys)), -1)
    if len(account) and account.max() < 0:
        raise DataError(
            f"No id in column '{id_header}' of {applicants.source}, such as "
            f"'{applicants.cells_as_written(id_header).shown(0)}', is in column '{definition.id}' of {history.source}. "
            "Check that both name the account."
        )
    return np.append(judge(history, definition), OUTCOMES.index(NO_HISTORY))[account]


def for_development(table: Table, config: Config, frame: pd.DataFrame | None = None) -> tuple[Table, Study | None]:
    if (settings := config.history) is None:
        return table, None
    if open_ := [f"history.{key}" for key in ("bad_from", "window") if getattr(settings, key) is None]:
        raise ConfigError(f"A build needs {' and '.join(open_)}. For a proposal, run: scorecard history CONFIG -o DIR")
    if not config.data.id:
        raise ConfigError("A history is joined on data.id. Name the column that holds each applicant's account.")
    definition, id_header = settings.definition(config.data.id), header_named(table, config.data.id, "data.id")
    statuses = open_history(settings, definition, frame)
    history = read_history(statuses, definition, (table, id_header))
    # One wide table may hold both, and then its statuses must not predict themselves.
    own = () if definition.month else month_columns(statuses, definition)[0]
    hidden = [name for name in own if level_key(name) not in map(level_key, config.data.exclude)]
    outcomes = outcomes_of(table, id_header, history, definition)
    counts = dict(zip(OUTCOMES, np.bincount(outcomes, minlength=len(OUTCOMES)), strict=True))
    if not (counts[GOOD] and counts[BAD]):
        found = ", ".join(f"{outcome} {count:,}" for outcome, count in counts.items())
        raise DataError(
            f"A scorecard needs goods and bads, but {history.source} gives these outcomes: {found}. "
            "Check history.bad_from and history.window."
        )
    return _with_outcome(table, outcomes, hidden), study(history, definition)


def for_checking(table: Table, id_name: str | None, definition: Definition, statuses: Table) -> Table:
    (id_header,) = table.require([id_name if id_name and table.find(id_name) else definition.id])
    history = read_history(statuses, definition, (table, id_header))
    table = _with_outcome(table, outcomes_of(table, id_header, history, definition))
    table.remarks["history"] = f"The outcomes come from {history.source}. {definition.sentence}"
    table.remarks |= {topic: what for topic, (what, *_) in doubts(history, definition).items()}
    return table


def _with_outcome(table: Table, outcomes: Integers, hidden: Collection[str] = ()) -> Table:
    """An empty row stays empty."""
    left_out = {table.find(name) for name in (*hidden, OUTCOME)}
    names = [name for name in table.names if name not in left_out]
    added = Cells(None, np.where(table.empty_rows(), -1, outcomes).astype(np.int8), text_array(OUTCOMES))
    headers = [*names, OUTCOME, *table.in_index]
    return replace(
        table,
        headers=headers[: len(names) + 1],
        index_names=table.in_index,
        load=lambda at: added if at == len(names) else table.cells(headers[at]),
        load_as_written=lambda at: added if at == len(names) else table.cells_as_written(headers[at]),
    )
