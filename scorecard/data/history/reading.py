"""From a table of statuses, long or wide and in any order, to a `History`."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from scorecard.arrays import Flags, Floats, Integers
from scorecard.card.history import Definition
from scorecard.config.history import MOST_MONTHS, severity
from scorecard.data.history.accounts import History, month_name
from scorecard.data.population.hashing import Keys, id_keys
from scorecard.data.population.non_applicants import non_applicants
from scorecard.data.population.outcome import read_labels
from scorecard.data.population.roles import header_named
from scorecard.data.typed.dates import day_texts, decide_date_format, read_days
from scorecard.errors import ConfigError, DataError
from scorecard.io.cells import Cells, first_row
from scorecard.io.files import value_table
from scorecard.io.table import Table
from scorecard.values.dates import LOOKS_LIKE_A_DATE
from scorecard.values.levels import level_key, level_text
from scorecard.values.numbers import BLANK_TOKENS
from scorecard.values.wording import quoted, quoted_list

# A larger number is a date: 202401, 20240131, or one of Excel's days.
_COUNTS_MONTHS_BELOW = 25_569
_WHOLE = r"[-+]?[0-9]{1,8}"


def account_keys(table: Table, header: str) -> tuple[Keys, Flags]:
    """Each row's key, and whether it has an id."""
    nowhere = np.zeros(len(table), np.int64)
    keys = id_keys(table.cells_as_written(header), nowhere, table.options.missing)
    return keys, keys != id_keys(Cells(np.array([np.nan])), np.zeros(1, np.int64))[0]


def read_history(table: Table, definition: Definition, applicants: tuple[Table, str] | None = None) -> History:
    """`applicants`, with their id's header, may hold the column `opened`."""
    id_header = header_named(table, definition.id, "history.id")
    real = ~non_applicants(table, [], id_header, {})
    columns: Mapping[str, Floats | float]
    if definition.month:
        header = header_named(table, definition.status[0], "history.status")
        month_header, statuses = header_named(table, definition.month, "history.month"), {}
        statuses[header] = _statuses(table, header, definition, real)
        known = ~np.isnan(statuses[header])
        months, dated = _months(table, month_header, known)
        if (position := first_row(np.isnan(months), known)) is not None:
            raise table.error(month_header, position, "is no month, but the row has a status. Fill it in.")
        columns = {header: months}
    else:
        columns, dated = month_columns(table, definition)
        statuses = {header: _statuses(table, header, definition, real) for header in columns}
    rows = {header: np.flatnonzero(~np.isnan(status)) for header, status in statuses.items()}
    row = np.concatenate(list(rows.values()))
    if not len(row):
        raise DataError(f"{table.source} holds no statuses.")
    month = np.concatenate([np.broadcast_to(columns[h], len(table))[at] for h, at in rows.items()]).astype(np.int32)
    status = np.concatenate([statuses[header][at] for header, at in rows.items()])
    keys, named = account_keys(table, id_header)
    if not named[row].all():
        raise table.error(id_header, int(row[~named[row]][0]), "names no account, but the row has a status.")
    _check_months(table.source, month, dated)
    account, distinct = pd.factorize(keys[row])
    moment = account * MOST_MONTHS + (month - month.min())
    order = np.argsort(moment, kind="stable")
    again = np.append(False, np.diff(moment[order]) == 0)
    if len(clashes := np.flatnonzero(again[1:] & (np.diff(status[order]) != 0))):
        pair, ends = order[clashes[0] : clashes[0] + 2], np.cumsum([len(at) for at in rows.values()])
        cells = [(list(rows)[np.searchsorted(ends, entry, "right")], int(row[entry])) for entry in pair]
        both = " and ".join(f"{quoted(table.cells_as_written(h).shown(at))} ({table.place(at)})" for h, at in cells)
        whose = quoted(table.cells_as_written(id_header).shown(cells[0][1]))
        others = len(np.unique(moment[order[clashes]])) - 1
        raise DataError(
            f"{table.source} has two statuses for account {whose} "
            f"in month {month_name(month[pair[0]], dated)}: {both}. Keep one of them"
            + (f", here and in {others:,} more such cases." if others else ".")
        )
    order = order[~again]
    account, month, status = account[order], month[order], status[order]
    first_on_file = month[np.append(True, np.diff(account) != 0)].astype(float)
    history = History(table.source, account, month, status, distinct, first_on_file, dated)
    if not definition.opened:
        return history
    holder = table, id_header
    if applicants and not table.find(definition.opened) and applicants[0].find(definition.opened):
        holder = applicants
    opened, opened_dated = _opened(*holder, definition.opened, distinct)
    return replace(history, opened=opened) if opened_dated == dated else _on_the_calendar(history, opened)


def _on_the_calendar(history: History, opened: Floats) -> History:
    """Whole numbers beside dates of opening are months on book, if accounts start together at 0 or 1."""
    if history.dated or history.first not in (0, 1) or (history.opened == history.first).mean() < 0.9:
        kinds = ("whole numbers", "dates")
        raise DataError(
            f"history.opened holds {kinds[not history.dated]}, but the months of {history.source} are "
            f"{kinds[history.dated]}, and not months on book. Give both in the same way."
        )
    known = ~np.isnan(opened)[history.account]
    account = history.account[known]
    month = history.month[known] - history.first + opened[account].astype(np.int32)
    _check_months(history.source, month, dated=True)
    return replace(history, account=account, month=month, status=history.status[known], opened=opened, dated=True)


def month_columns(table: Table, definition: Definition) -> tuple[dict[str, float], bool]:
    """The month of each column of a wide table, and whether they are dates."""
    if len(definition.status) > 1:
        headers = [header_named(table, name, "history.status") for name in definition.status]
        if len(set(headers)) < len(headers):
            raise ConfigError("history.status names a column twice.")
        if not all(re.fullmatch(f"{LOOKS_LIKE_A_DATE}|[0-9]{{6}}", header, re.IGNORECASE) for header in headers):
            return {header: float(number) for number, header in enumerate(headers, 1)}, False
        named = dict(zip(headers, headers, strict=True))
    else:
        (pattern,) = definition.status or ("*",)
        before, star, after = pattern.partition("*")
        form = re.compile(f"{re.escape(before)}({_WHOLE}|{LOOKS_LIKE_A_DATE}){re.escape(after)}", re.IGNORECASE)
        named = {header: found[1] for header in table.names if star and (found := form.fullmatch(header))}
    if not named:
        raise ConfigError(
            f"history.month is missing. Name the column of months in {table.source}; or, if each month has a column, "
            f"list them under history.status or give a pattern such as late_*. It has {quoted_list(table.names)}."
        )
    texts = dict.fromkeys(named.values(), 1)
    months, dated = _months(value_table(table.source, "its column names", texts, table.options)[0], "its column names")
    month_of = dict(zip(texts, months.tolist(), strict=True))
    return {header: month_of[text] for header, text in named.items()}, dated


def _statuses(table: Table, header: str, definition: Definition, rows: Flags) -> Floats:
    """NaN for a blank, which is a gap, and outside `rows`."""
    labels, decimal = read_labels(table, header), table.options.decimal or "."
    values = np.array([*(severity(level, definition.order, decimal) for level in labels.levels), np.nan])
    unknown = ~np.isfinite(values) & [*(level_key(level) not in BLANK_TOKENS for level in labels.levels), False]
    if (position := first_row(unknown[labels.codes], rows)) is not None:
        problem = "is not in history.order. Add it there" if definition.order else "is no number. Set history.order"
        raise table.error(
            header,
            position,
            f"{problem}, from best to worst, or list it under history.missing. "
            f"The column holds {quoted_list(labels.levels)}.",
        )
    return np.where(rows, values[labels.codes], np.nan)


def _months(table: Table, header: str, rows: Flags | None = None) -> tuple[Floats, bool]:
    """NaN for a blank. Also whether they are dates."""
    cells, texts = day_texts(table, header)
    numbers = np.array([float(text) if re.fullmatch(_WHOLE, level_text(text)) else np.nan for text in texts])
    present = (cells.text_counts(rows) > 0) & np.array([bool(text) for text in texts], bool)
    counting = np.abs(numbers) < _COUNTS_MONTHS_BELOW
    if 2 * (counting & present).sum() > present.sum():
        if (position := first_row(cells.spread(present & ~counting, False), rows)) is not None:
            raise table.error(header, position, "is not a whole number of months, as the others are.")
        return cells.spread(numbers, np.nan), False
    try:
        days = read_days(table, header, decide_date_format(table, header, rows), rows)
    except DataError as error:
        raise DataError(str(error).replace("data.date_format", "history.date_format")) from None
    return np.where(np.isnat(days), np.nan, days.astype("datetime64[M]").astype(np.int64)), True


def _check_months(source: str, month: Integers, dated: bool) -> None:
    span = f"{month_name(month.min(), dated)} to {month_name(month.max(), dated)}"
    if np.ptp(month) >= MOST_MONTHS:
        raise DataError(f"The months of {source} run from {span}, and the limit is {MOST_MONTHS:,} months.")
    steps = np.diff(np.flatnonzero(np.bincount(month - month.min())))
    if not dated and len(steps) and steps.min() >= 28:
        raise DataError(f"The months of {source}, {span}, seem to count days. Give dates, or count in months.")


def _opened(table: Table, id_header: str, name: str, accounts: Keys) -> tuple[Floats, bool]:
    header, (keys, named) = header_named(table, name, "history.opened"), account_keys(table, id_header)
    account = pd.Index(accounts).get_indexer(pd.Index(keys))
    months, dated = _months(table, header, named & (account >= 0))
    rows = np.flatnonzero(named & (account >= 0) & ~np.isnan(months))
    if not len(rows):
        raise DataError(f"Column '{header}' of {table.source} has no month for any account. Check history.opened.")
    opened = np.full(len(accounts), np.nan)
    opened[account[rows]] = months[rows]
    if len(differing := rows[opened[account[rows]] != months[rows]]):
        at = int(differing[0])
        whose, other = quoted(table.cells_as_written(id_header).shown(at)), month_name(opened[account[at]], dated)
        raise table.error(header, at, f"opens account {whose}, which another row opens in {other}. Keep one month.")
    return opened, dated
