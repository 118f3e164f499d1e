"""The layouts in which PMML, SAS and the workbook read a date from text, as `values.dates.read_day` does."""

import re
from collections.abc import Iterator
from itertools import product

from scorecard.export.grammar import Rewrite
from scorecard.values.dates import DATE_FORMATS, EXCEL_DAYS, TIME_OF_DAY

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
QUARTERS = {"q1": 1, "q2": 4, "q3": 7, "q4": 10}
DAY = "^@[0-9]+$"
"""What `date_rules` make of a date: a mark that tells it from other digits, then such a number as 20240630."""
_PARTS = {"%Y": "year", "%y": "year", "%m": "month", "%b": "month", "%B": "month", "%q": "month", "%d": "day"}
_DIGITS = {"%Y": (4,), "%y": (2,), "%m": (1, 2), "%d": (1, 2)}

Layout = list[tuple[str | None, str]]
"""The year, month or day with its digits as 0, or None with plain text. A month may be `name` or `quarter`."""


def layouts(form: str | None) -> Iterator[Layout]:
    """The card's own come first. A format with other parts than these gives none, which leaves ISO days."""
    own = re.sub("[ ,T:_]*%[HIX].*", "", form or DATE_FORMATS[0])
    if "%" in own and set(re.findall("%.", own)) <= _PARTS.keys() and "%y" in own.lower():
        yield from _layouts(own, padded=re.search("%[Yymd]%[Yymd]", own) is not None)
    for other in (DATE_FORMATS[0], "%Y%q", "%Y-%q", "%Y %q"):
        yield from _layouts(other, padded=True) if other != own else ()


def _layouts(form: str, padded: bool) -> Iterator[Layout]:
    def spellings(piece: str) -> Layout:
        if piece in _DIGITS:
            return [(_PARTS[piece], "0" * digits) for digits in _DIGITS[piece][-1 if padded else 0 :]]
        return [("month", "quarter" if piece == "%q" else "name") if piece in _PARTS else (None, piece.lower())]

    return map(list, product(*map(spellings, filter(None, re.split("(%.)", form)))))


def date_rules(form: str | None, first_year: int) -> Iterator[Rewrite]:
    """From a trimmed text in lower case to a `DAY`."""
    yield Rewrite("^@", "?")
    yield Rewrite(TIME_OF_DAY, "")
    every, names = list(layouts(form)), dict(QUARTERS)
    for layout in every:
        groups = {part: f"${n}" for n, part in enumerate(filter(None, (part for part, _ in layout)), start=1)}
        pattern = "".join(_pattern(*piece) for piece in layout)
        yield Rewrite(f"^{pattern}$", "@" + "-".join(groups.get(part, "1") for part in ("year", "month", "day")))
    if any(("month", "name") in layout for layout in every):
        names |= {f"{name[:3]}(?:{name[3:]})?": number for number, name in enumerate(MONTHS, start=1)}
    yield from (Rewrite(f"^(@[0-9]+)-{name}-", f"$1-{number}-") for name, number in names.items())
    if any(("year", "00") in layout for layout in every):
        tens, units = divmod(first_year % 100, 10)
        yield Rewrite(f"^@({tens}[{units}-9]|[{tens + 1}-9][0-9])-", "@19$1-")
        yield Rewrite("^@([0-9]{2})-", "@20$1-")
    yield from (Rewrite("^(@[0-9]+)-([0-9])-", "$1-0$2-"), Rewrite("^(@.*)-([0-9])$", "$1-0$2"))
    yield Rewrite("^@([0-9]{4})-([0-9]{2})-([0-9]{2})$", "@$1$2$3")
    if form == EXCEL_DAYS:
        yield Rewrite("^([0-9]{5})(?:[.,][0-9]*)?$", "@$1")


def _pattern(part: str | None, shape: str) -> str:
    if part is None:  # By its code, since a slash would end a pattern in SAS.
        return "".join(" +" if c == " " else f"\\x{ord(c):02x}" if c.isascii() and c != "-" else c for c in shape)
    return {"name": "([a-z]+)", "quarter": "(q[1-4])"}.get(shape, f"([0-9]{{{len(shape)}}})")
