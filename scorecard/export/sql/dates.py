"""A date in SQL, by text and arithmetic alone: the databases' own date functions agree on little and stop at bad text.

Its value is 100 * months + the day of the month, with months counted from March of the year 0. That sorts as dates do,
and the whole hundreds in a difference are completed months.
"""

import re
from collections.abc import Iterator
from datetime import date
from itertools import product

from scorecard.errors import ConfigError
from scorecard.export.grammar import MONTHS, blank_keys
from scorecard.export.sql.dialects import Dialect
from scorecard.export.sql.levels import without_zeros
from scorecard.export.sql.stages import SqlValue, Stage
from scorecard.export.sql.syntax import among_texts, case, concat, replaced, string, trimmed
from scorecard.values.columns import Reading
from scorecard.values.dates import DATE_FORMATS, EXCEL_DAYS
from scorecard.values.numbers import missing_keys

_ISO = DATE_FORMATS[0]
# How each part of a format may look once every digit is a 9. Time and weekday are passed over.
_LOOKS = {
    **{part: ["99", "9"] for part in ("%d", "%m")},
    **{part: ["99"] for part in ("%y", "%H", "%M", "%S")},
    "%Y": ["9999"],
    "%q": ["9"],
    "%b": [month[:3] for month in MONTHS],
    "%B": list(MONTHS),
    "%a": ["mon", "tue", "wed", "thu", "fri", "sat", "sun"],
}
_QUARTERS = ("%Yq%q", "%Y-q%q", "%Y q%q")
# A | marks where the day ends.
_TIMES = dict.fromkeys([" 99:99", " 9:99", "t99:99", "t9:99", "_99:99", ":99:99", ",|"], "|")


def date_value(day: date) -> int:
    return 100 * (12 * day.year + day.month - 3) + day.day


def day_number(dialect: Dialect, value: str) -> str:
    """Days since a fixed day. A year that starts in March has its leap day last."""
    months, years, leap, century, fourth = (
        dialect.floor.format(f"{value} / {unit}") for unit in (100, 1200, 4800, 120_000, 480_000)
    )
    in_year = dialect.floor.format(f"(153 * ({months} - 12 * {years}) + 2) / 5")
    return f"365 * {years} + {leap} - {century} + {fourth}\n  + {in_year}\n  + {value} - 100 * {months}"


def read_date(stage: Stage, reading: Reading, cell: str, stem: str) -> SqlValue:
    dialect, form = stage.dialect, reading.date_format or _ISO
    text = _text(stage, reading, cell, f"{stem}_text")
    mask = stage.add(f"{stem}_mask", replaced(dialect, text, dict.fromkeys("012345678", "9") | {"|": "#"}))
    stage.add(mask, replaced(dialect, concat(dialect, mask, "'|'"), _TIMES))
    # Like the toolkit, it takes ISO days of any year and quarters whatever the format.
    branches = [] if form == EXCEL_DAYS else list(_layouts(dialect, form, text, mask, "2199", reading.first_year))
    branches += [next(_layouts(dialect, _ISO, text, mask))]
    branches += [branch for quarter in _QUARTERS for branch in _layouts(dialect, quarter, text, mask, "2099")]
    digits = stage.add(f"{stem}_digits", case(branches))
    year, month, day = (
        stage.add(f"{stem}_{part}", dialect.parsed(dialect.part.format(digits, start, size)))
        for part, start, size in (("year", 1, 4), ("month", 5, 2), ("day", 7, 2))
    )

    def divides(number: int) -> str:
        return f"{year} = {number} * {dialect.floor.format(f'{year} / {number}')}"

    leap = f"{divides(4)} AND NOT {divides(100)} OR {divides(400)}"
    last = case([(f"{month} IN (4, 6, 9, 11)", 30), (f"{month} <> 2", 31), (leap, 29)], 28)
    exists = f"{year} > 0 AND {month} BETWEEN 1 AND 12 AND {day} BETWEEN 1 AND {last}"
    found = case([(exists, f"100 * (12 * {year} + {month} - 3) + {day}")])
    if form == EXCEL_DAYS:
        found = f"COALESCE({_excel_day(stage, text, mask, stem)}, {found})"
    value = stage.add(f"{stem}_value", found)
    blank = stage.add(f"{stem}_blank", case(((test, 1) for test in _blanks(dialect, reading, text, mask)), 0))
    return SqlValue(f"{blank} = 1", number=value, unread=f"{value} IS NULL AND {blank} = 0")


def _blanks(dialect: Dialect, reading: Reading, text: str, mask: str) -> Iterator[str]:
    yield f"{text} IS NULL OR {among_texts(dialect, text, blank_keys(reading))}"
    # A day that means blank may have a time after it.
    for key in sorted(missing_keys(reading.missing) - {""}):
        start, end = dialect.part.format(text, 1, len(key)), dialect.part.format(mask, len(key) + 1, 1)
        yield f"{start} = {string(dialect, key)} AND {end} = '|'"


def _text(stage: Stage, reading: Reading, cell: str, text: str) -> str:
    """In lower case with single spaces."""
    dialect = stage.dialect
    written = dialect.text.format(dialect.day_text.format(cell))
    in_digits = re.fullmatch(f"{EXCEL_DAYS}|(?:%[YymdHMS])+", reading.date_format or "")
    if in_digits:
        # Such a date may be stored as a number, which each database spells in its own way.
        number = dialect.parsed(written)
        whole = dialect.text.format(dialect.whole.format(dialect.floor.format(number)))
        written = case([(dialect.fractional.format(cell), case([(f"ABS({number}) < 1e15", whole)], written))], written)
    spaced = replaced(dialect, trimmed(dialect, written), {"\u00a0": " ", "  ": " "})
    stage.add(text, f"LOWER({spaced})", on_table=True)
    if in_digits:
        stage.add(text, without_zeros(dialect, text))
    return text


def _layouts(
    dialect: Dialect, form: str, text: str, mask: str, last_year: str = "", first_year: int = 1969
) -> Iterator[tuple[str, str]]:
    """For each look that a day in this format can have: the test for it, and the day as eight digits."""
    parts = re.findall("%.|.", re.sub(r"(?:,? +|[Tt:_])(?:%[HI]:%M|%X).*", "", form))
    if unknown := [part for part in parts if len(part) > 1 and part not in _LOOKS]:
        raise ConfigError(f"SQL cannot read the {unknown[0]} of the date format {form}. Build the card on other dates.")
    # Where two numbers touch, only their full width tells them apart.
    widths = 1 if re.search("%[dmYy]%[dmYyH]", form) else None
    ways = (_LOOKS[part][: widths if part in "%d%m" else None] if part in _LOOKS else [part.lower()] for part in parts)
    for looks in product(*ways):
        start, found, tests = 1, {"year": "'1900'", "month": "'01'", "day": "'01'"}, []
        for part, look in zip(parts, looks, strict=True):
            own, start = dialect.part.format(text, start, len(look)), start + len(look)
            if part in ("%d", "%m"):
                found["day" if part == "%d" else "month"] = concat(dialect, *["'0'"] * (look == "9"), own)
            elif part in ("%b", "%B"):
                found["month"] = f"'{_LOOKS[part].index(look) + 1:02}'"
            elif part == "%q":
                found["month"] = case(((f"'{n}'", f"'{3 * n - 2:02}'") for n in range(1, 5)), "'00'", own)
            elif part == "%y":
                century = f"CASE WHEN {own} < '{first_year % 100:02}' THEN '20' ELSE '19' END"
                found["year"] = concat(dialect, century, own)
            elif part == "%Y":
                found["year"] = own
                tests += [f"{own} BETWEEN '1900' AND '{last_year}'"] * bool(last_year)
        look = re.sub("[0-9]", "9", "".join(looks)) + "|"
        matches = f"{dialect.part.format(mask, 1, len(look))} = {string(dialect, look)}"
        yield " AND ".join([matches, *tests]), concat(dialect, *found.values())


def _excel_day(stage: Stage, text: str, mask: str, stem: str) -> str:
    """From 1970 to 2099 every fourth year is a leap year."""
    dialect = stage.dialect
    floor, serial = dialect.floor.format, dialect.part.format(text, 1, 5)
    shaped = f"{dialect.part.format(mask, 1, 6)} IN ('99999|', '99999.', '99999,')"
    is_serial = f"{shaped} AND {serial} BETWEEN '25569' AND '73050'"
    # Day 61 is 1 March 1900.
    days = stage.add(f"{stem}_days", case([(is_serial, f"{dialect.parsed(serial)} - 61")]))
    whole_years = floor(f"(4 * {days} + 3) / 1461")
    years = stage.add(f"{stem}_years", whole_years)
    rest = stage.add(f"{stem}_rest", f"{days} - {floor(f'1461 * {whole_years} / 4')}")
    months = floor(f"(5 * {rest} + 2) / 153")
    return f"100 * (12 * (1900 + {years}) + {months})\n  + {rest} + 1 - {floor(f'(153 * {months} + 2) / 5')}"
