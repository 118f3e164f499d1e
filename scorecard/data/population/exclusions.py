"""The rows that a rule of `data.exclude_rows`, or of a card, leaves out of the population."""

import calendar
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from math import isnan

import numpy as np
import pyarrow.compute as pc

from scorecard.arrays import Flags
from scorecard.card.population import PopulationRule, rule_bounds
from scorecard.card.scorecard import Scorecard
from scorecard.config.data import Exclusion
from scorecard.data.typed.dates import decide_date_format, read_days
from scorecard.data.typed.reading import read_column
from scorecard.errors import ConfigError
from scorecard.io.cells import matching, trimmed
from scorecard.io.table import Table
from scorecard.values.columns import NumberColumn, Reading, TextColumn
from scorecard.values.dates import LOOKS_LIKE_A_DATE, parse_day
from scorecard.values.labels import matching_keys, outcome_key
from scorecard.values.levels import level_key

_YEAR_OR_MONTH = re.compile(r"([12][0-9]{3})(?:-?(0[1-9]|1[0-2]))?")
_CALENDAR_NUMBER = re.compile(r"(?:19|20)[0-9]{2}(?:(?:0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])?)?")
_TIME_WORD = re.compile(r"date|year|yr|month|yyyy|vintage|cohort|period|fecha|año|ano|jahr|datum|ann[eéo]|年|月", re.I)


def excluded_rows(
    table: Table,
    header: str,
    rule: Exclusion | PopulationRule,
    rows: Flags,
    *,
    is_date: bool,
    missing: tuple[str, ...] = (),
) -> Flags:
    """Nothing outside `rows` is an error. A blank is in no range; the value "" matches it."""
    if rule.values:
        return _with_values(table, header, rule.values, rows, is_date, missing)
    low, high = rule_bounds(PopulationRule(header, start=rule.start, end=rule.end))
    if table.separator is None:
        table.cells_as_written(header)  # So that a workbook refuses a formula with no saved value.
    if is_date or _holds_dates(table, header) or isnan(low) or isnan(high):
        return _within_days(table, header, rule.start, rule.end, rows)
    _check_order(header, low <= high)
    column = read_column(table, header, Reading("number", (*missing, *table.options.missing)), rows)
    assert isinstance(column, NumberColumn)
    return np.asarray((column.values >= low) & (column.values <= high))


def is_on_dates(table: Table, header: str, rule: Exclusion) -> bool:
    """By the column's cells, by the rule's own values, or by years in a column that is named for time."""
    given = [text.strip().lower() for text in (*rule.values, rule.start, rule.end) if text]
    if _holds_dates(table, header) or any(re.fullmatch(LOOKS_LIKE_A_DATE, text) for text in given):
        return True
    in_calendar = [found for text in given if (found := _CALENDAR_NUMBER.fullmatch(text))]
    return bool(given) and len(in_calendar) == len(given) and bool(in_calendar[0][1] or _TIME_WORD.search(header))


def _holds_dates(table: Table, header: str) -> bool:
    texts = pc.utf8_lower(trimmed(table.cells(header).texts))
    return bool(matching(texts, LOOKS_LIKE_A_DATE).sum() > len(texts) / 2)


def _with_values(
    table: Table, header: str, values: tuple[str, ...], rows: Flags, is_date: bool, missing: tuple[str, ...]
) -> Flags:
    labels = read_column(table, header, Reading("category", missing))
    assert isinstance(labels, TextColumn)
    blanks = labels.blanks() & any(not level_key(value) for value in values)
    if is_date:
        periods = (_within_days(table, header, value, value, rows) for value in values if level_key(value))
        return np.asarray(np.any([blanks, *periods], axis=0))
    keys = [outcome_key(level) for level in labels.levels]
    wanted = matching_keys(values, set(keys))
    return np.asarray(np.array([key in wanted for key in keys] + [False])[labels.codes] | blanks)


def _within_days(table: Table, header: str, start: str | None, end: str | None, rows: Flags) -> Flags:
    first = date.min if start is None else _period(header, start, table.options.date_format)[0]
    last = date.max if end is None else _period(header, end, table.options.date_format)[1]
    _check_order(header, first <= last)
    days = read_days(table, header, decide_date_format(table, header, rows), rows)
    return (days >= np.datetime64(first)) & (days <= np.datetime64(last))


def _period(header: str, text: str, date_format: str | None) -> tuple[date, date]:
    """The first and last day of a year, a month or a day."""
    text = text.strip()
    if month := parse_day(text, "%b-%Y"):
        text = f"{month:%Y-%m}"
    if whole := _YEAR_OR_MONTH.fullmatch(text):
        year, first, last = int(whole[1]), int(whole[2] or 1), int(whole[2] or 12)
        return date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])
    for form in ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y%m%d", "%d.%m.%Y", date_format or "%Y/%m/%d"):
        if day := parse_day(text, form):
            return day, day
    raise ConfigError(
        f"data.exclude_rows for '{header}' has '{text}', which is neither a number nor a date. "
        "Write a date as 2011-12-31, 2011-12 or 2011."
    )


def _check_order(header: str, in_order: bool) -> None:
    if not in_order:
        raise ConfigError(f"data.exclude_rows for '{header}' has a from that lies after its to. Swap them.")


def outside(card: Scorecard, table: Table, rows: Flags) -> Iterator[tuple[PopulationRule, Flags]]:
    """For each rule whose column the table has, those of `rows` that it is the first to leave out."""
    for rule in card.exclusions:
        if header := table.find(rule.column):
            missing = card.source.file.missing + rule.codes
            left_out = excluded_rows(table, header, rule, rows, is_date=False, missing=missing) & rows
            rows = rows & ~left_out
            yield rule, left_out


def within(card: Scorecard, table: Table, rows: Flags) -> tuple[Flags, Counter[str]]:
    """The rows that remain, and how many each rule leaves out, by its description."""
    counts: Counter[str] = Counter()
    for rule, left_out in outside(card, table, rows):
        rows = rows & ~left_out
        counts[rule.description()] += int(np.count_nonzero(left_out))
    return rows, +counts
