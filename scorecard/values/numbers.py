"""The grammar of numbers written as text, and the tokens that mean blank among them."""

import re
from functools import lru_cache
from math import inf, isnan, nan
from typing import Literal, NamedTuple

from scorecard.values.levels import SPACES, level_key

Mark = Literal[".", ","]
MARKS: tuple[Mark, ...] = (".", ",")

# As `level_key` spells them. Among text they are levels: NA is Namibia.
BLANK_TOKENS = frozenset(
    {"na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "(null)", "none", "missing", "\\n"}
    | {"?", ".", "-", "--", "–", "—"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)

# The commonest numbers, which `float` reads as the grammar does. 1.200 and 007 are not among them.
PLAIN = r"-?(?:(?:0|[1-9][0-9]{3,})(?:\.[0-9]+)?|[1-9][0-9]{0,2}(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?)"

CURRENCY_SIGNS = (
    *("US$", "R$", "A$", "C$", "HK$", "NZ$", "$", "€", "£", "¥", "￥", "₹", "₩", "₽", "₺", "元"),
    *("USD", "EUR", "GBP", "CHF", "JPY", "CNY", "RMB", "INR", "CAD", "AUD", "kr.", "kr", "zł", "Kč"),
)
"""What may stand before or after an amount. Each comes before any shorter sign that is part of it."""

_CURRENCY = "|".join(map(re.escape, CURRENCY_SIGNS))
_AFFIXES = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_CURRENCY})? ?(?P<inner>[-+(]?)"
    r"(?P<digits>[0-9.,](?:[0-9.,' ]*[0-9.,])?)(?:[eE](?P<exponent>[-+]?[0-9]{1,4}))?"
    rf" ?(?:(?P<percent>%)|(?P<after>{_CURRENCY}))?(?P<last>[-)]?)"
)
_ACCOUNTING_ZERO = re.compile(rf"(?:{_CURRENCY}) *-|- *(?:{_CURRENCY})")
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
LOOK_ALIKES = dict(zip("−–’\u00a0\u202f\u2009０１２３４５６７８９．，％－", "--'   0123456789.,%-", strict=True))
_TO_ASCII = str.maketrans(LOOK_ALIKES)
INFINITY = ("inf", "infinity", "∞")
_INFINITIES = {sign + word: -inf if sign == "-" else inf for sign in ("", "+", "-") for word in INFINITY}


def _digits(mark: str, grouping: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?P<group>[{grouping} '])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*"
    lakhs = rf"[1-9][0-9]?(?:[{grouping}][0-9]{{2}})+[{grouping}][0-9]{{3}}" if mark == "." else "(?!)"
    return re.compile(rf"(?P<whole>[0-9]*|{thousands}|{lakhs})(?:[{mark}](?P<fraction>[0-9]*))?")


_DIGITS = (_digits(".", ","), _digits(",", "."))
_UNGROUPED = str.maketrans("", "", "., '")


class Written(NamedTuple):
    """What a text is worth under each decimal mark; NaN where it is no number under that mark."""

    point: float
    comma: float
    sign: Literal["", "percent", "currency"] = ""

    def value(self, mark: Mark) -> float:
        """Its only reading, or the one under `mark` where it has two."""
        first, second = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return second if isnan(first) else first


NO_NUMBER = Written(nan, nan)


def parse_number(text: str) -> Written:
    text = (text if text.isascii() else text.translate(_TO_ASCII)).strip(SPACES)
    bracketed = text.startswith("(") and text.endswith(")")
    parts = _AFFIXES.fullmatch(text[1:-1].strip() if bracketed else text)
    if parts is None:
        if _ACCOUNTING_ZERO.fullmatch(text):
            return Written(0.0, 0.0, "currency")
        infinity = _INFINITIES.get(text.lower())
        return NO_NUMBER if infinity is None else Written(infinity, infinity)
    sign = _SIGNS.get("()" * bracketed + parts["sign"] + parts["inner"] + parts["last"])
    if sign is None:
        return NO_NUMBER
    # A percentage moves the exponent: dividing 83.7 by 100 would miss 0.837 in the last digit.
    exponent = int(parts["exponent"] or 0) - (2 if parts["percent"] else 0)
    point, comma = (_value(pattern.fullmatch(parts["digits"]), sign, exponent) for pattern in _DIGITS)
    if parts["percent"]:
        return Written(point, comma, "percent")
    return Written(point, comma, "currency" if parts["before"] or parts["after"] else "")


def _value(digits: re.Match[str] | None, sign: str, exponent: int) -> float:
    if digits is None or not (digits["whole"] or digits["fraction"]):
        return nan
    return float(f"{sign}{digits['whole'].translate(_UNGROUPED)}.{digits['fraction'] or ''}e{exponent}")


@lru_cache(maxsize=256)
def missing_keys(missing: tuple[str, ...]) -> frozenset[str]:
    """The level keys that are blank in any column."""
    return frozenset({"", *map(level_key, missing)})


@lru_cache(maxsize=256)
def missing_numbers(missing: tuple[str, ...], decimal: Mark) -> frozenset[float]:
    """The numbers among the tokens of `data.missing`: 999 also covers 999.0 and 9.99e2."""
    values = (parse_number(token).value(decimal) for token in missing)
    return frozenset(value for value in values if not isnan(value))
