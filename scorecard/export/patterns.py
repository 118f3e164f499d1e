"""Patterns that turn a cell's text into a key or a plain number, and read alike in Java and in SAS.

SAS matches bytes, so a character outside ASCII is an alternative and never stands in a class. The numbers are a
subset of `values.numbers`: what these rewrites do not turn into `NUMBER` is refused, not guessed.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scorecard.export.grammar import ISO_SHAPE, MONTHS, QUARTERS, layouts
from scorecard.values.columns import Reading
from scorecard.values.dates import EXCEL_DAYS
from scorecard.values.levels import SPACES
from scorecard.values.numbers import CURRENCY_SIGNS, INFINITY


class Rewrite(NamedTuple):
    pattern: str
    replacement: str
    only_if: str | None = None


_SPACE = "(?:" + "|".join(repr(c)[1:-1] if c.isascii() else c for c in SPACES) + ")"
_CURRENCY = "(?:" + "|".join(re.escape(sign.lower()) for sign in CURRENCY_SIGNS) + ")"
_INFINITY = "(?:" + "|".join(INFINITY) + ")"

TRIM = (Rewrite(f"^{_SPACE}+|{_SPACE}+$", ""), Rewrite("\u00a0", " "))
KEY = (Rewrite(r"^(-?[0-9]+)\.0+$", "$1"), Rewrite("ς", "σ"))
"""From a trimmed text in lower case to its `level_key`."""

NUMBER = r"^[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,4})?$"


def number_rules(mark: str) -> tuple[Rewrite, ...]:
    """From a trimmed text in lower case to a `NUMBER`."""
    group = "," if mark == "." else "."
    start, three = "^[-+]?[1-9][0-9]{0,2}", "[0-9]{3}"
    grouped = rf"{start}([{group} ']){three}(?:\1{three})*(?:[{mark}][0-9]*)?%?$"
    # As in the toolkit, the card's mark only settles a number that has two readings. 1.200,50 has one.
    other_way = rf"{start}([{mark} ']){three}(?:(?:\1{three})+(?:[{group}][0-9]*)?|[{group}][0-9]*)%?$"
    return (
        Rewrite("−", "-"),
        Rewrite("\u202f", " "),
        Rewrite(f"^(?:{_CURRENCY} *-|- *{_CURRENCY})$", "0"),
        Rewrite(r"^\((.*)\)$", "-$1"),
        Rewrite(f"^([-+]?) ?{_CURRENCY} ?([-+]?[0-9.,])", "$1$2"),
        Rewrite(f"([0-9.,]) ?{_CURRENCY}$", "$1"),
        Rewrite(" %$", "%"),
        Rewrite(f"[{group} ']", "", only_if=grouped),
        Rewrite(f"[{mark} ']", "", only_if=other_way),
        Rewrite(",", "."),
        # Moving the exponent is exact; dividing 83.7 by 100 would miss 0.837 in the last digit.
        Rewrite("%$", "e-2"),
        # SAS has no infinity, and this is past any cut.
        Rewrite(rf"^\+?{_INFINITY}$", "1.7e308"),
        Rewrite(f"^-{_INFINITY}$", "-1.7e308"),
    )


def date_rules(reading: Reading) -> Iterator[Rewrite]:
    """From a day without its time to such a number as 20240630. On the way, @ tells a date from other digits."""
    yield Rewrite("^@", "?")
    every, names = list(layouts(reading.date_format)), dict(QUARTERS)
    for layout in every:
        groups = {part: f"${n}" for n, part in enumerate(filter(None, (part for part, _ in layout)), start=1)}
        pattern = "".join(_pattern(*piece) for piece in layout)
        if "".join(shape for _, shape in layout) != ISO_SHAPE:
            pattern = pattern.replace("[0-9]{4}", "(?:19|20|21)[0-9]{2}")
        yield Rewrite(f"^{pattern}$", "@" + "-".join(groups.get(part, "1") for part in ("year", "month", "day")))
    if any(("month", "name") in layout for layout in every):
        names |= {f"{name[:3]}(?:{name[3:]})?": number for number, name in enumerate(MONTHS, start=1)}
    yield from (Rewrite(f"^(@[0-9]+)-{name}-", f"$1-{number}-") for name, number in names.items())
    if any(("year", "00") in layout for layout in every):
        tens, units = divmod(reading.first_year % 100, 10)
        yield Rewrite(f"^@({tens}[{units}-9]|[{tens + 1}-9][0-9])-", "@19$1-")
        yield Rewrite("^@([0-9]{2})-", "@20$1-")
    yield from (Rewrite("^(@[0-9]+)-([0-9])-", "$1-0$2-"), Rewrite("^(@.*)-([0-9])$", "$1-0$2"))
    yield Rewrite("^@([0-9]{4})-([0-9]{2})-([0-9]{2})$", "@$1$2$3")
    if reading.date_format == EXCEL_DAYS:
        yield Rewrite("^([0-9]{5})(?:[.,][0-9]*)?$", "@$1")
    yield from (Rewrite("^[^@].*", "?"), Rewrite("^@([0-9]+)$", "$1"))


def _pattern(part: str | None, shape: str) -> str:
    if part is None:  # By its code, since a slash would end a pattern in SAS.
        return "".join(" +" if c == " " else f"\\x{ord(c):02x}" if c.isascii() and c != "-" else c for c in shape)
    return {"name": "([a-z]+)", "quarter": "(q[1-4])"}.get(shape, f"([0-9]{{{len(shape)}}})")
