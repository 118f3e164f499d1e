"""The date of each row. One format is decided for the whole column, and then applied."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from scorecard.errors import DataError
from scorecard.io.cells import Cells, Rows, among, first_row, narrow, text_array, trimmed
from scorecard.io.table import Table
from scorecard.values.cell import is_no_day, not_a_date
from scorecard.values.columns import NumberColumn, Reading
from scorecard.values.dates import (
    DATE_FORMATS,
    REAL_DAYS,
    TIME_OF_DAY,
    YEAR_FIRST,
    day_of,
    parse_day,
    read_day,
    self_evident_day,
    shows_time,
)
from scorecard.values.levels import level_text
from scorecard.values.numbers import missing_keys

Days = NDArray[np.datetime64]

_NO_LOAN_ENDS = 2060
_DAYS_ZERO = np.array(["1960-01-01", "1970-01-01"], "datetime64[D]").astype(int)
_WAY_OUT = "Correct it, or say how dates are written in data.date_format, such as %d/%m/%Y."


def decide_date_format(table: Table, header: str, rows: Rows = None) -> str | None:
    """`data.date_format`, or the one format that reads the column. None where no date needs one."""
    return table.options.date_format or _only_format(table, header, rows)


def input_reading(table: Table, header: str, usual: Reading, rows: Rows = None) -> Reading:
    """Of another column than data.date. The format of that one, or `data.date_format`, serves if it reads them all."""
    if form := table.options.date_format or usual.date_format:
        with suppress(DataError):
            return _with_century(table, header, replace(usual, date_format=form), rows)
    return _with_century(table, header, replace(usual, date_format=_only_format(table, header, rows)), rows)


def _with_century(table: Table, header: str, reading: Reading, rows: Rows) -> Reading:
    """62 is a year of birth, not 2062. The century then turns in the longest stretch of years that no row has."""
    days = among(read_dates(table, header, reading, rows, flag_first=False).values, rows)
    if "%y" not in (reading.date_format or ""):
        return reading
    years = np.array([day_of(day).year for day in np.unique(days[~np.isnan(days)]).tolist()])
    if not ((years >= _NO_LOAN_ENDS) & (years < reading.first_year + 100)).any():
        return reading
    short = np.unique([0, *(years % 100)])
    short = short[short < reading.first_year % 100]
    widest = int(np.diff(short).argmax())
    return replace(reading, first_year=1900 + int(short[widest] + short[widest + 1] + 1) // 2)


def _only_format(table: Table, header: str, rows: Rows) -> str | None:
    cells, texts = day_texts(table, header)
    present = np.flatnonzero(cells.text_counts(rows)).tolist()
    open_ = [i for i in present if texts[i] and not self_evident_day(texts[i])]
    if not open_:
        return None
    some = [texts[i] for i in open_[:: max(1, len(open_) // 20)]]
    hits = {form: sum(parse_day(text, form) is not None for text in some) for form in DATE_FORMATS}
    likely = [form for form in hits if hits[form] == max(hits.values())] if any(hits.values()) else []
    readings = {form: [parse_day(texts[i], form) for i in open_] for form in likely}
    complete = {form: [day for day in days if day] for form, days in readings.items() if all(days)}
    if not complete:
        # Applying the nearest format names the first value that it cannot read.
        return min(readings, key=lambda form: readings[form].count(None), default=DATE_FORMATS[0])
    (chosen, days), *rivals = complete.items()
    for rival, others in rivals:
        # Almost any 31/12/11 is also a day in 2031, but then the dates scatter over decades.
        if others != days and (rival not in YEAR_FIRST or _span(others) < _span(days)):
            index = next(i for i in range(len(days)) if days[i] != others[i])
            raise table.error(
                header,
                first_row(np.asarray(cells.codes) == open_[index], rows) or 0,
                f"could be {days[index]} or {others[index]}, and no other value in the column settles it. "
                f'Set data.date_format to "{chosen}" for the first, or to "{rival}" for the second.',
            )
    return chosen


def read_days(table: Table, header: str, date_format: str | None, rows: Rows = None) -> Days:
    """NaT for a blank, and for anything unreadable outside `rows`."""
    form = date_format or DATE_FORMATS[0]
    cells, texts = day_texts(table, header, keep_time=shows_time(form))
    days = np.array([parse_day(text, form) or self_evident_day(text) for text in texts], "datetime64[D]")
    if (position := _first_unread(cells, texts, days, rows)) is not None:
        like = f" like the others ({form})" if date_format and not np.isnat(days).all() else ""
        like = f" in the format {form}" if table.options.date_format else like
        raise table.error(header, position, f"is not a date{like}. {_WAY_OUT}")
    return cells.spread(days, "NaT")


def read_dates(
    table: Table, header: str, reading: Reading, rows: Rows = None, *, flag_first: bool = True
) -> NumberColumn:
    """An input of a card, as `read_cell` reads each of its cells. A format given for this file is tried first."""
    forms = [*filter(None, [flag_first and table.options.date_format]), reading.date_format]
    listed = replace(reading, missing=(*reading.missing, *table.options.missing))
    for form in reversed(forms):
        listed = with_blank_days(replace(listed, date_format=form or None))
    cells, texts = day_texts(table, header, any(form and shows_time(form) for form in forms), listed.missing)
    read = (next(filter(None, (read_day(text, form, reading.first_year) for form in forms)), None) for text in texts)
    days = np.array(list(read), "datetime64[D]")
    if (position := _first_unread(cells, texts, days, rows)) is not None:
        way_out = "If it means blank, list it under data.missing (--missing when scoring)."
        way_out += " If all are written so, name the format with --date-format." * flag_first
        raise table.error(header, position, f"{not_a_date(reading.date_format)} {way_out}")
    return NumberColumn(cells.spread(np.where(np.isnat(days), np.nan, days.astype(np.int64)), np.nan))


def _first_unread(cells: Cells, texts: Sequence[str], days: Days, rows: Rows) -> int | None:
    return first_row(cells.spread(np.isnat(days) & np.array([bool(text) for text in texts], bool), False), rows)


def with_blank_days(reading: Reading) -> Reading:
    """A day under `data.missing` is blank in each spelling that the column may come in, or stored as a date."""
    form, spellings = reading.date_format, list(reading.missing)

    def day_in(text: str) -> date | None:
        with suppress(ValueError, re.error):  # 31/12/9999 is no date to `read_day`.
            return read_day(text, form, reading.first_year) or datetime.strptime(text, form or "%Y-%m-%d").date()
        return None

    for day in filter(None, map(day_in, reading.missing)):
        own = day.strftime(form) if form else ""
        spellings += [text for text in (day.isoformat(), own, re.sub(r"\b0(?=\d\b)", "", own)) if day_in(text) == day]
    return replace(reading, missing=tuple(dict.fromkeys(spellings)))


def placeholder_days(column: NumberColumn, rows: Rows) -> tuple[str, ...]:
    """Days that no applicant has, and a spike on the day from which SAS or Unix counts. The commonest come first."""
    values = among(column.values, rows)
    days, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if not len(days):
        return ()
    spike = np.isin(days, _DAYS_ZERO) & (counts >= 10 * np.median(counts))
    found = np.flatnonzero((days < REAL_DAYS[0]) | (days >= REAL_DAYS[1]) | spike)
    return tuple(day_of(float(days[at])).isoformat() for at in found[np.argsort(-counts[found], kind="stable")][:5])


def day_texts(
    table: Table, header: str, keep_time: bool = False, missing: tuple[str, ...] = ()
) -> tuple[Cells, list[str]]:
    """The column with its times of day cut off, and its distinct texts with "" for each blank."""
    cells, missing = table.cells_as_written(header).as_text(), (*missing, *table.options.missing)
    texts = trimmed(cells.texts)
    # One that is listed with its time, such as 0000-00-00 00:00:00, would not be known without it.
    texts = pc.if_else(pc.is_in(pc.utf8_lower(texts), text_array(missing_keys(missing))), "", texts)
    days = (texts if keep_time else pc.replace_substring_regex(texts, TIME_OF_DAY, "")).dictionary_encode()
    cells = Cells(None, cells.spread(narrow(days.indices.to_numpy(), len(days.dictionary)), -1), days.dictionary)
    return cells, ["" if is_no_day(text, missing) else level_text(text) for text in cells.texts.to_pylist()]


def _span(days: Sequence[date]) -> timedelta:
    return max(days) - min(days)
