"""The cells that try a column's bins: every level, both sides of every cut, and other spellings."""

from collections.abc import Iterator
from decimal import Decimal
from math import isinf, isnan, nan

import numpy as np

from scorecard.card.bins import Bins
from scorecard.export.grammar import blank_keys, blank_numbers, unlike
from scorecard.export.steps import EXCEL_1970
from scorecard.values.codes import tag_of, tagged
from scorecard.values.columns import Reading
from scorecard.values.dates import DATE_FORMATS, EXCEL_DAYS, day_of, read_day
from scorecard.values.expressions import Value
from scorecard.values.levels import level_key


def cells_for(bins: Bins, reading: Reading) -> Iterator[Value]:
    numbers = _written_numbers if reading.holds_text else _numbers
    return (_levels if reading.type == "category" else numbers)(bins, reading)


def written(value: Value, reading: Reading) -> Value:
    """A cell that is read as this value."""
    if not isinstance(value, float):
        return value
    if isnan(value):
        return next(
            (code for code in reading.codes if tag_of(tagged(reading.codes)[level_key(code)]) == tag_of(value)), None
        )
    if reading.type != "date":
        return _spellings(value, reading)[-1] if reading.holds_text else value
    day, form = day_of(value), reading.date_format or DATE_FORMATS[0]
    text = str(int(value) + EXCEL_1970) if form == EXCEL_DAYS else day.strftime(form)
    # A format may be unable to hold the day, as months alone are.
    return text if read_day(text, form, reading.first_year) == day else day.isoformat()


def _spellings(value: float, reading: Reading) -> list[str]:
    number, marks = Decimal(repr(value)).normalize(), str.maketrans(".,", ",." if reading.decimal == "," else ".,")
    signed = f"{number.scaleb(2):f}%" if reading.percent else f"{'-' * (number < 0)}${abs(number):,f}"
    return [text.translate(marks) for text in (f"{number:f}", signed)[: 1 + reading.formatted]]


def _written_numbers(bins: Bins, reading: Reading) -> Iterator[Value]:
    """Each number plain, and with the sign that the column came with, so that the export's reader is tested too."""
    yield from (text for number in _numbers(bins, reading) if not isnan(number) for text in _spellings(number, reading))
    for code in dict.fromkeys((*bins.text_codes, *reading.codes)):
        yield from (text for text in (code, f" {code} ", code.swapcase()) if level_key(text) == level_key(code))
    yield from (None, "NA")


def _numbers(bins: Bins, reading: Reading) -> Iterator[float]:
    printed = (*bins.special, *(rule.upper_test[1] for rule in bins.rules if rule.test == "below"))
    edges = sorted({*printed, *blank_numbers(reading)}) or [0.0]
    for edge in (edge for edge in edges if not isinf(edge)):
        # A step in the next decimal place, and smaller where edges lie closer than that.
        exact = Decimal(repr(edge)).normalize()
        gap = min((abs(Decimal(repr(other)) - exact) for other in edges if other != edge), default=Decimal(1))
        step = Decimal(1).scaleb(min(int(exact.as_tuple().exponent), gap.adjusted(), 0) - 1)
        below, above = float(exact - step), float(exact + step)
        yield from (min(below, float(np.nextafter(edge, -np.inf))), edge, max(above, float(np.nextafter(edge, np.inf))))
    yield nan


def _levels(bins: Bins, reading: Reading) -> Iterator[Value]:
    for rule in bins.rules:
        if rule.keys:
            first, *others = bins.levels_by_row[rule.row]
            yield from (first, *others)
            yield from (spelling for spelling in (f" {first} ", first.swapcase()) if level_key(spelling) in rule.keys)
            yield from sorted(set(rule.keys) - set(map(level_key, (first, *others))))
    yield from (unlike({*bins.row_of_level, *blank_keys(reading)}, "unseen"), None, *reading.missing)
