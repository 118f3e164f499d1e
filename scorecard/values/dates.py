"""The ways in which a day is written."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache

EXCEL_DAYS = "excel"
TIME_OF_DAY = r"(?:,? +|[Tt:_])[0-9]{1,2}:[0-9]{2}.*"
EPOCH = date(1970, 1, 1)
REAL_DAYS = (float((date(1902, 1, 1) - EPOCH).days), float((date(2099, 1, 1) - EPOCH).days))
"""A day outside these, such as 1900-01-01 or 9999-12-31, is what a system writes where it has none."""
_YEAR = "(?:19|20)[0-9]{2}"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
LOOKS_LIKE_A_DATE = (
    rf"(?:[0-9]{{4}}[-/.年][0-9]{{1,2}}[-/.月][0-9]{{1,2}}日?|{_YEAR}[-/年][01]?[0-9]月?|{_YEAR}[- ]?q[1-4]"
    rf"|[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.](?:{_YEAR}|[0-9]{{2}})|[01]?[0-9][-/]{_YEAR}"
    rf"|(?:[0-9]{{1,4}}[-/. ]*)?{_MONTH}[-/., ]*(?:[0-9]{{1,2}},? )?[0-9]{{2,4}})(?:{TIME_OF_DAY})?"
)
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_QUARTER = re.compile(rf"({_YEAR})[- ]?[Qq]([1-4])")
_DIGITS_IN = {"%Y%m%d": 8, "%Y%m": 6, "%Y": 4}
YEAR_FIRST = ("%y/%m/%d", "%y-%m-%d", "%y.%m.%d")
DATE_FORMATS = (
    "%Y-%m-%d",
    *(mark.join(parts) for mark in "-/." for parts in (("%Y", "%m", "%d"), ("%Y", "%m"), ("%m", "%Y"))),
    *(f"%d{mark}%m{mark}{year}" for mark in "/-." for year in ("%Y", "%y")),
    # Nobody who writes dates with points puts the month first.
    *(f"%m{mark}%d{mark}{year}" for mark in "/-" for year in ("%Y", "%y")),
    *(
        mark.join([*day, month, year])
        for mark in ("-", " ", "", "/")
        for day in ([], ["%d"])
        for month in ("%b", "%B")
        for year in ("%Y", "%y")
    ),
    *("%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y", "%Y-%b", "%Y-%b-%d", "%Y年%m月%d日", "%Y年%m月"),
    *_DIGITS_IN,
    *YEAR_FIRST,
    EXCEL_DAYS,
)


def self_evident_day(text: str) -> date | None:
    """ISO days, which is what a date cell becomes, and quarters are read whatever the format."""
    if quarter := _QUARTER.fullmatch(text):
        return date(int(quarter[1]), 3 * int(quarter[2]) - 2, 1)
    try:
        return date.fromisoformat(text) if _ISO.fullmatch(text) else None
    except ValueError:
        return None


def parse_day(text: str, form: str) -> date | None:
    try:
        if form == EXCEL_DAYS:
            # From 1970 to 2099. Smaller numbers are more likely SAS's days since 1960.
            number = float(text.replace(",", "."))
            return date(1899, 12, 30) + timedelta(int(number)) if 25_569 <= number < 73_051 else None
        if len(text) != _DIGITS_IN.get(form, len(text)):
            return None
        day = datetime.strptime(text, form).date()
    except (ValueError, re.error):
        return None
    return day if 1900 <= day.year < 2200 else None


def day_of(number: float) -> date:
    """The day that a date's value stands for."""
    return EPOCH + timedelta(number)


def shows_time(form: str) -> bool:
    return re.search("%[HIXc]", form) is not None


@lru_cache(maxsize=4096)
def read_day(text: str, form: str | None, first_year: int) -> date | None:
    """Any time of day is ignored."""
    form, day = form or DATE_FORMATS[0], re.sub(TIME_OF_DAY, "", text)
    found = parse_day(text if shows_time(form) else day, form)
    if found and "%y" in form and found.year >= first_year + 100:
        return found.replace(year=found.year - 100)
    return found or self_evident_day(day)
