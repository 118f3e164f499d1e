"""What the exports' readers share: the blanks of an input, and patterns that read alike in Java and in SAS.

SAS matches bytes, so a character outside ASCII is an alternative and never stands in a class. The numbers are a
subset of `values.numbers`: what these rewrites do not turn into `NUMBER` is refused, not guessed.
"""

import re
from collections.abc import Container, Iterable
from math import isfinite
from typing import NamedTuple

from scorecard.values.cell import number_as_level
from scorecard.values.columns import Reading
from scorecard.values.levels import SPACES
from scorecard.values.numbers import BLANK_TOKENS, CURRENCY_SIGNS, INFINITY, missing_keys, missing_numbers


class Rewrite(NamedTuple):
    pattern: str
    replacement: str
    only_if: str | None = None


_SPACE = "(?:" + "|".join(repr(c)[1:-1] if c.isascii() else c for c in SPACES) + ")"
_CURRENCY = "(?:" + "|".join(re.escape(sign.lower()) for sign in CURRENCY_SIGNS) + ")"
_INFINITY = "(?:" + "|".join(INFINITY) + ")"
NUMERAL = re.compile(r"-?[0-9]*\.?[0-9]+(?:e[-+]?[0-9]+)?")

LEVEL = (
    Rewrite(f"^{_SPACE}+|{_SPACE}+$", ""),
    Rewrite("\u00a0", " "),
    Rewrite(r"^(-?[0-9]+)\.0+$", "$1"),
    Rewrite("ς", "σ"),
)
"""On text in lower case, these give `level_key`."""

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


def blank_keys(reading: Reading) -> list[str]:
    return sorted(missing_keys(reading.missing) | (BLANK_TOKENS if reading.type != "category" else frozenset()))


def blank_numbers(reading: Reading) -> list[float]:
    return sorted(missing_numbers(reading.missing, reading.decimal)) if reading.type == "number" else []


def stored_numbers(keys: Iterable[str]) -> dict[float, str]:
    """The keys that a stored number is spelled as: 1, but not 01."""
    numerals = ((float(key), key) for key in keys if NUMERAL.fullmatch(key))
    return {number: key for number, key in numerals if isfinite(number) and number_as_level(number) == key}


def unlike(taken: Container[str], name: str) -> str:
    while name in taken:
        name += "_"
    return name
