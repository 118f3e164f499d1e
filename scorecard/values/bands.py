"""Levels that name a stretch of a quantity: `< 1 year`, `18-25`, `3+`, `100 <= ... < 500 DM`, `(0, 10]`."""

import re
from math import inf, isnan
from typing import NamedTuple

from scorecard.values.levels import level_key
from scorecard.values.numbers import CURRENCY_SIGNS, parse_number

_BELOW = (
    "<|≤|less than|fewer than|under|below|up to|or less|or fewer|or younger|menos de|menor de|hasta|até|moins de"
    "|jusqu'à|weniger als|unter|bis zu|meno di|fino a|以下|以内|未满"
)
_ABOVE = (
    r">|≥|\+|more than|greater than|over|above|at least|or more|or older|plus de|et plus|ou plus|plus|más de|mayor de"
    "|o más|mais de|acima de|ou mais|mehr als|über|oder mehr|più di|oltre|以上"
)
_YEARS_IN = {
    "years?|yrs?|años?|anos?|ans?|jahre?n?|ann[oi]|年|岁": 1.0,
    "months?|mths?|mos?|mes|meses|mês|mois|monate?n?|mes[ei]|个月": 1 / 12,
    "weeks?|wks?|semanas?|semaines?|wochen?": 7 / 365,
    "days?|dpd|d[ií]as?|jours?|tage?n?|giorn[oi]|天": 1 / 365,
}
_MULTIPLES = {"k": 1e3, "m": 1e6, "万": 1e4}
_LINKS = {"to", "and", "or", "from", "between", "old", "a", "à", "de", "y", "e", "et", "entre", "von", "bis", "至"}


def _words(choices: str) -> str:
    return rf"(?<![a-zà-ÿ])(?:{choices})(?![a-zà-ÿ])"


def _signs_or_words(choices: str) -> re.Pattern[str]:
    return re.compile("|".join(_words(one) if re.match("[a-zà-ÿ]", one) else one for one in choices.split("|")))


_IS_BELOW, _IS_ABOVE = _signs_or_words(_BELOW), _signs_or_words(_ABOVE)
_CURRENCY = re.compile("|".join(re.escape(sign.lower()) for sign in CURRENCY_SIGNS if not sign.isalpha()) + "|%")
_TIME = re.compile(_words("|".join(_YEARS_IN)))
_AMOUNT = re.compile(
    r"(?P<minus>(?:^|(?<=[(\[<>=])|(?<=[,<>=o] ))-)?(?P<digits>[0-9]+(?:[.,][0-9]+| [0-9]{3}(?![0-9]))*|\binf\b)"
    rf"(?P<multiple>{_words('k|m')}|万)? ?(?P<time>{_TIME.pattern})?"
)
# The "a." or "01)" that makes labels sort, and a remark after a slash.
_TRIMMINGS = re.compile(r"^(?:[a-z]|[0-9]{1,2})[.):] +(?=.*[0-9])| / .*")


class Band(NamedTuple):
    low: float
    high: float
    """Equal for one value, and infinite at an open end. In years, if the level names any unit of time."""
    unit: str
    """The other words of the level; "time" for days, weeks, months or years."""
    years_each: float = 0.0
    """The length of its unit of time, if it names one."""


def band_of(level: str) -> Band | None:
    """None where the level names no one value or stretch. Whether an end is included is left open."""
    text = _CURRENCY.sub("", _TRIMMINGS.sub("", level_key(level))).strip()
    text = re.sub(r"^([(\[][^,]+),(?=[^, ]+[)\]]$)", r"\1, ", text)  # (0,100]
    text = re.sub(r"(?<=[<>=]) ?x|x ?(?=[<>=])", " ", text)
    found = list(_AMOUNT.finditer(text))
    if not 0 < len(found) <= 2:
        return None
    time = next(reversed(_TIME.findall(text)), None)
    ends = [_amount(one, one["time"] or time) for one in found]
    if len(found) == 2 and not found[0]["multiple"]:
        # In 10-20k the k is of both.
        shared = ends[0] * _MULTIPLES.get(found[1]["multiple"], 1.0)
        ends[0] = shared if shared < ends[1] else ends[0]
    rest = _TIME.sub(" ", _AMOUNT.sub(" ", text))
    words = re.findall(r"[^\W\d_]+", _IS_BELOW.sub(" ", _IS_ABOVE.sub(" ", rest)))
    unit = " ".join(["time"] * bool(time) + [word for word in words if word not in _LINKS])
    if any(map(isnan, ends)):
        return None
    if len(ends) == 2:
        is_range = ends[0] < ends[1] and text[found[0].end() : found[1].start()].strip() not in ("", "/", ":", ".")
        return Band(ends[0], ends[1], unit, _years_in(time)) if is_range else None
    below, above = bool(_IS_BELOW.search(rest)), bool(_IS_ABOVE.search(rest))
    if re.search("[<>≤≥]", text[found[0].end() :]):
        below, above = above, below  # 100 <= ...
    return Band(-inf if below else ends[0], inf if above else ends[0], unit, _years_in(time))


def _amount(found: re.Match[str], time: str | None) -> float:
    # Under this mark 1.000 and 1,000 are both a thousand, which is how bands are written.
    written = parse_number((found["minus"] or "") + found["digits"])
    number = written.value("," if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]00", found["digits"]) else ".")
    return round(number * _MULTIPLES.get(found["multiple"], 1.0) * (_years_in(time) or 1.0), 9)


def _years_in(time: str | None) -> float:
    return next((size for names, size in _YEARS_IN.items() if time and re.fullmatch(names, time)), 0.0)
