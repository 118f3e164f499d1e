"""What the exports' readers share: the blanks of an input, and the layouts of a date as `read_day` takes it."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import product
from math import isfinite
from typing import Any

from scorecard.card.scorecard import Scorecard
from scorecard.values.cell import number_as_level
from scorecard.values.columns import Reading
from scorecard.values.dates import DATE_FORMATS, EPOCH, self_evident_day
from scorecard.values.expressions import Constant, Expression, nodes
from scorecard.values.levels import level_key
from scorecard.values.numbers import BLANK_TOKENS, missing_keys, missing_numbers

NUMERAL = re.compile(r"-?[0-9]*\.?[0-9]+(?:e[-+]?[0-9]+)?")
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
QUARTERS = {"q1": 1, "q2": 4, "q3": 7, "q4": 10}
ISO_SHAPE = "0000-00-00"
"""A day of this shape may be of any year. Others are from 1900 to 2199."""
_PARTS = {"%Y": "year", "%y": "year", "%m": "month", "%b": "month", "%B": "month", "%q": "month", "%d": "day"}
_DIGITS = {"%Y": (4,), "%y": (2,), "%m": (1, 2), "%d": (1, 2)}

Layout = list[tuple[str | None, str]]
"""The year, month or day with its digits as 0, or None with plain text. A month may be `name` or `quarter`."""


def blank_keys(reading: Reading) -> list[str]:
    return sorted(missing_keys(reading.missing) | (BLANK_TOKENS if reading.type != "category" else frozenset()))


def blank_tokens(reading: Reading) -> list[str]:
    """The keys that give no value: those of the blanks, and of a number's text codes."""
    return [*blank_keys(reading), *map(level_key, reading.codes)]


def blank_numbers(reading: Reading) -> list[float]:
    """The values under `data.missing`. A number is blank however it is written, a day if it is stored as a date."""
    if reading.type == "date":
        return [float((day - EPOCH).days) for day in map(self_evident_day, reading.missing) if day]
    return sorted(missing_numbers(reading.missing, reading.decimal)) if reading.type == "number" else []


def stored_numbers(keys: Iterable[str]) -> dict[float, str]:
    """The keys that a stored number is spelled as: 1, but not 01."""
    numerals = ((float(key), key) for key in keys if NUMERAL.fullmatch(key))
    return {number: key for number, key in numerals if isfinite(number) and number_as_level(number) == key}


def nodes_around(card: Scorecard, name: str) -> list[Expression]:
    """Every part of each expression that uses an input."""
    trees = [*(side.expression for side in card.sides), *(one.rule for one in card.segments if one.rule)]
    return [node for tree in trees if name in tree.inputs for node in nodes(tree)]


def constants_around(card: Scorecard, name: str) -> list[Any]:
    """The values of its own type that an input may be compared with."""
    constants = (node for node in nodes_around(card, name) if isinstance(node, Constant))
    return [node.value for node in constants if node.of == card.readings[name].type and node.value is not None]


def unlike(taken: Container[str], name: str) -> str:
    while name in taken:
        name += "_"
    return name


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
