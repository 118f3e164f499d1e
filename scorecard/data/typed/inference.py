"""Decide what a column is: numbers, levels, or of no use."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from scorecard.arrays import Flags, Integers
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.data.description import ColumnProfile
from scorecard.data.typed import unusable
from scorecard.data.typed.dates import input_reading, placeholder_days, read_dates, with_blank_days
from scorecard.data.typed.decimals import NumberCells, settle_mark
from scorecard.data.typed.reading import read_levels, read_numbers
from scorecard.errors import ConfigError, DataError
from scorecard.io.cells import Cells, Rows, among, flags, matching, text_array, trimmed
from scorecard.io.table import Table
from scorecard.io.written import WrittenNumbers
from scorecard.values.cell import number_as_level
from scorecard.values.codes import tagged
from scorecard.values.columns import Column, InputType, NumberColumn, Reading
from scorecard.values.levels import level_key
from scorecard.values.numbers import missing_keys, missing_numbers
from scorecard.values.order import MOST_ORDERED, plain_order

# Up to this many different numbers beside some text can be codes, such as 0, 1, 2, C, X.
MOST_CODES = 15
_FEW_CODES = 5
_SLICE = 1_000
# 00029600, 28 years and R 29,600.00; not 021xx or Branch 12.
_NUMBER_IN_DISGUISE = r"[0-9]+|-?[0-9][0-9.,]* \pL+\.?|\pL{1,3}\.? ?-?[0-9]+[.,][0-9.,]+"


@dataclass(frozen=True)
class TypedColumn:
    profile: ColumnProfile
    column: Column | None = None
    """None where it is unusable."""


class ColumnTyper:
    """Types the columns of one table from the rows of its population alone."""

    def __init__(self, table: Table, rows: Rows = None, thinning: float = 1.0) -> None:
        """`thinning` is how many rows of the data there are for each in the table, where that is a sample."""
        self._thinning = thinning
        self._table = table
        self._rows = rows
        self._count = len(table) if rows is None else int(rows.sum())
        self._missing = table.options.missing

    def type_column(self, header: str, settings: CharacteristicConfig, codes: tuple[str, ...] = ()) -> TypedColumn:
        """`codes` are its special codes that are text."""
        guess = not (settings.keep or settings.implied_type)
        typed = None if settings.implied_type == "category" else self._as_numbers(header, settings, codes, guess)
        typed = typed or self._as_levels(header, guess)
        if typed.column is None or not (reason := unusable.without_variation(typed.column, self._rows)):
            return typed
        if not guess:
            raise ConfigError(
                f"Column '{header}' is set under characteristics or in the bins file, but cannot be used. {reason} "
                "Remove its settings, or add it to data.exclude."
            )
        return TypedColumn(ColumnProfile(header, "unusable", reason, blank_share=typed.profile.blank_share))

    def type_input(
        self,
        header: str,
        settings: CharacteristicConfig,
        codes: tuple[str, ...],
        wanted: InputType | None,
        aside: ColumnProfile | None,
        date_format: str | None,
    ) -> TypedColumn:
        """A column that an expression reads. It has values even if it is set `aside`, or is of no use by itself."""
        if wanted == "date":
            own = aside or ColumnProfile(header, "unusable", unusable.DATES)
            try:
                return _beside(own, self._as_dates(header, date_format, own.role == "date"))
            except DataError:
                # If it holds something else altogether, the fault is the expression's, which will say so.
                if self.type_column(header, CharacteristicConfig(), codes).profile.reason == unusable.DATES:
                    raise
        if aside is None and (typed := self.type_column(header, settings, codes)).column is not None:
            return typed
        own, asked = aside or typed.profile, settings.implied_type or wanted
        alone = self.type_column(header, CharacteristicConfig(), codes).profile if aside and not asked else own
        if alone.reason == unusable.DATES and asked != "category" and not settings.implied_type:
            return _beside(own, self._as_dates(header, date_format, False))
        as_numbers = None if asked == "category" else self._as_numbers(header, settings, codes, guess=False)
        return _beside(own, as_numbers or self._as_levels(header, guess=False))

    def _as_dates(self, header: str, date_format: str | None, is_the_date: bool) -> TypedColumn:
        """`date_format` is that of data.date."""
        reading = Reading("date", self._missing, date_format=date_format)
        reading = reading if is_the_date else input_reading(self._table, header, reading, self._rows)
        column = read_dates(self._table, header, reading, self._rows, flag_first=False)
        typed = self._candidate(header, column, with_blank_days(reading), "dates", Counter())
        return replace(typed, profile=replace(typed.profile, placeholders=placeholder_days(column, self._rows)))

    def _as_numbers(
        self, header: str, settings: CharacteristicConfig, codes: tuple[str, ...], guess: bool
    ) -> TypedColumn | None:
        """None where the column is text."""
        declared = settings.implied_type == "number"
        if not declared and self._plainly_text(self._table.cells(header)):
            return None
        raw = NumberCells.of(self._table, header, self._rows, self._missing + codes)
        if not declared and not self._holds_numbers(raw, guess):
            return None
        percent, currency = (bool(sign[raw.counts > 0].any()) for sign in (raw.written.percent, raw.written.currency))
        reading = Reading("number", self._missing, settle_mark(raw), percent or currency, percent, codes)
        way_out = (
            "Correct it, or list it under data.missing if it means blank, or under data.special for a bin of its own. "
            f"If the column holds codes, set type: category for '{header}' under characteristics."
        )
        column = read_numbers(raw, reading, way_out)
        if percent:
            _refuse_two_scales(raw, column)
        if guess and (reason := unusable.numbers_that_label(header, column, self._rows, self._thinning)):
            return TypedColumn(ColumnProfile(header, "unusable", reason))
        tokens = _tokens(raw.cells, raw.counts, raw.written.blank) + self._coded_blanks(raw, reading)
        tokens = Counter({text: rows for text, rows in tokens.items() if level_key(text) not in tagged(codes)})
        return self._candidate(header, column, reading, _number_style(raw, reading, percent, currency), tokens)

    def _plainly_text(self, cells: Cells) -> bool:
        """Spares a million names the number grammar."""
        if cells.numbers is not None or len(cells.texts) <= _SLICE:
            return False
        present = np.flatnonzero(cells.text_counts(self._rows))
        some = cells.texts.take(present[:: max(len(present) // _SLICE, 1)])
        return len(present) > _SLICE and bool(WrittenNumbers.parse(some, self._missing).is_number.mean() < 0.1)

    def _holds_numbers(self, raw: NumberCells, guess: bool) -> bool:
        """Whether the column is meant as numbers, so that any other text in it is a fault."""
        cells, written, present = raw.cells, raw.written, raw.counts > 0
        if not present.any():
            return True
        numbers = trimmed(cells.texts.filter(written.is_number & present))
        if matching(numbers, "0[0-9]+").any() and matching(numbers, "-?[0-9]+").all():
            return False
        others = int((written.is_other_text & present).sum())
        distinct = len(numbers)
        if cells.numbers is not None:
            stored = among(cells.numbers, self._rows)
            stored = stored[~np.isnan(stored)]
            distinct += len(pd.unique(stored if others else stored[:1]))
        if not others:
            return distinct > 0
        if cells.order or (distinct + others <= MOST_ORDERED and _is_a_scale(raw)):
            return False
        if guess and unusable.named_like_an_id(raw.header, distinct + others, self._count):
            return False
        if distinct > max(MOST_CODES, others):
            return True
        return distinct > others and self._text_is_stray(raw, distinct)

    def _text_is_stray(self, raw: NumberCells, distinct: int) -> bool:
        """Whether the text beside a few different numbers is too rare to be a code like them."""
        text_rows = raw.counts[raw.written.is_other_text].sum()
        filled = text_rows + raw.counts[raw.written.is_number].sum()
        if raw.cells.numbers is not None:
            filled += self._rows_with(~np.isnan(raw.cells.numbers))
        if distinct > _FEW_CODES:
            return bool(text_rows <= 0.05 * filled)
        letters = matching(trimmed(raw.cells.texts.filter(raw.written.is_other_text & (raw.counts > 0))), r"\pL")
        return bool(text_rows <= 0.01 * filled and not letters.all())

    def _as_levels(self, header: str, guess: bool) -> TypedColumn:
        cells = self._table.cells_as_written(header).as_text()
        counts = cells.text_counts(self._rows)
        keys = pc.utf8_lower(trimmed(cells.texts))
        blank = flags(pc.is_in(keys, text_array(sorted(missing_keys(self._missing)))))
        filled = (counts > 0) & ~blank
        if guess and (reason := unusable.text_that_labels(header, keys.filter(filled), counts[filled])):
            return TypedColumn(ColumnProfile(header, "unusable", reason))
        column = read_levels(cells, counts, self._missing)
        read_as = f"text, {len(column.levels):,} level{'s' * (len(column.levels) != 1)}"
        reading = Reading("category", self._missing)
        typed = self._candidate(header, column, reading, read_as, _tokens(cells, counts, blank))
        many = guess and len(column.levels) > MOST_CODES and not cells.order
        disguised = many and matching(keys.filter(filled), _NUMBER_IN_DISGUISE).all() and not plain_order(column.levels)
        return replace(typed, profile=replace(typed.profile, numbers_in_disguise=bool(disguised), order=cells.order))

    def _coded_blanks(self, raw: NumberCells, reading: Reading) -> Counter[str]:
        found: Counter[str] = Counter()
        for code in missing_numbers(reading.missing, reading.decimal):
            found[number_as_level(code)] += int(raw.counts[raw.written.under(reading.decimal) == code].sum())
            if raw.cells.numbers is not None:
                found[number_as_level(code)] += self._rows_with(raw.cells.numbers == code)
        return found

    def _candidate(
        self, header: str, column: Column, reading: Reading, read_as: str, tokens: Counter[str]
    ) -> TypedColumn:
        never_blank = isinstance(column, NumberColumn) and column.values.dtype.kind != "f"
        share = 0.0 if never_blank else self._rows_with(column.blanks()) / max(self._count, 1)
        listed = dict(sorted(tokens.items(), key=lambda item: (-item[1], item[0])))
        return TypedColumn(ColumnProfile(header, "candidate", "", reading, read_as, share, listed), column)

    def _rows_with(self, found: Flags) -> int:
        return int(np.count_nonzero(found) if self._rows is None else self._rows[found].sum())


def _beside(own: ColumnProfile, typed: TypedColumn) -> TypedColumn:
    return replace(typed, profile=replace(typed.profile, role=own.role, reason=own.reason, numbers_in_disguise=False))


def _tokens(cells: Cells, counts: Integers, blank: Flags) -> Counter[str]:
    found: Counter[str] = Counter()
    for position in np.flatnonzero(blank & (counts > 0)).tolist():
        text = cells.texts[position].as_py()
        if level_key(text):
            found[text.strip()] += int(counts[position])
    return found


def _refuse_two_scales(raw: NumberCells, column: NumberColumn) -> None:
    """23% beside 0.41 is one scale, and so is 23% beside a code such as 999. 23% beside 41, 57, 8 is not."""
    sizes, signed = np.abs(column.values), raw.cells.spread(raw.written.percent, False)
    usable = np.isfinite(sizes) & (sizes > 0) & (True if raw.rows is None else raw.rows > 0)
    if not (usable & signed).any():
        return
    too_large = usable & ~signed & (sizes > 10 * np.median(sizes[usable & signed]))
    if len(np.unique(sizes[too_large])) > max(MOST_CODES, len(np.unique(sizes[usable & ~signed])) / 2):
        problem = "has no percent sign, where other values have one and 25% is 0.25. Write the column in one way."
        raise raw.table.error(raw.header, int(too_large.argmax()), problem)


def _is_a_scale(raw: NumberCells) -> bool:
    """Whether all the text beside the numbers carries on their order, as 3+ does after 0, 1 and 2."""
    blank, cells = set(raw.cells.texts.filter(raw.written.blank).to_pylist()), raw.cells.as_text()
    levels = list(set(cells.texts.filter(cells.text_counts(raw.rows) > 0).to_pylist()) - blank)
    return len(plain_order(levels)) == len(levels)


def _number_style(raw: NumberCells, reading: Reading, percent: bool, currency: bool) -> str:
    comma = reading.decimal == "," and (raw.written.proves(",") | raw.written.is_ambiguous)[raw.counts > 0].any()
    signs = {"a percent sign": percent, "a currency sign": currency, "a decimal comma": comma}
    found = " and ".join(sign for sign, seen in signs.items() if seen)
    return f"numbers with {found}" if found else "numbers"
