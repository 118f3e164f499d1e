"""Number formats. Each is defined once for the page and for Excel, so that both show the same digits."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache, partial
from math import isnan

from scorecard.card.units import MOST_DECIMALS
from scorecard.values.wording import number_text

Value = str | float | None
NO_VALUE = "–"
_AS_EXCEL_ROUNDS = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class Format:
    excel: str
    write: Callable[[float], str]
    """Never a lambda: charts are sent to another process to be drawn."""

    def __call__(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        if value is None or isnan(value):
            return "" if self == TEXT else NO_VALUE
        return self.write(value).replace("-", "−")

    def excel_for(self, value: Value) -> str:
        """Excel has no format for significant digits, so each such cell gets the decimals that the page shows."""
        if self != SIGNIFICANT or value is None or isinstance(value, str) or isnan(value):
            return self.excel
        text = self.write(value)
        return "0.00E+00" if "e" in text else decimals(len(text.partition(".")[2])).excel


def is_blank(value: Value) -> bool:
    return value is None or value == "" or (isinstance(value, float) and isnan(value))


def decimals(places: int) -> Format:
    return Format(f"#,##0.{'0' * places}".rstrip("."), partial(_rounded, places=places))


def score_format(places: int) -> Format:
    return Format(f"0.{'0' * places}".rstrip("."), partial(_as_score, places=places))


def percent(places: int) -> Format:
    return Format(f"0.{'0' * places}".rstrip(".") + "%", partial(_as_percent, places=places))


@lru_cache(maxsize=1 << 14)  # The page and the widths of a sheet need the same figures.
def _rounded(number: float, places: int) -> str:
    """Halves go away from zero, as in Excel; Python's own formats take them to the even digit."""
    digits = Decimal(f"{number:.15g}")
    if digits.is_finite():
        digits = digits.quantize(Decimal(1).scaleb(-places), context=_AS_EXCEL_ROUNDS)
    return f"{digits:z,f}"


def _as_percent(share: float, places: int) -> str:
    return _rounded(100 * share, places) + "%"


def _as_score(score: float, places: int) -> str:
    return _rounded(score, places).replace(",", "")


def _as_exact_score(score: float) -> str:
    return _as_score(score, MOST_DECIMALS).rstrip("0").rstrip(".")


def _as_p_value(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else _rounded(p, 4)


def _to_three_digits(number: float) -> str:
    return _rounded(number, 0) if abs(number) >= 100 else f"{number:z.3g}"


TEXT = Format("General", str)
EXACT = Format("General", number_text)
WHOLE = decimals(0)
SCORE = Format("0", _as_exact_score)
MEAN_SCORE = score_format(0)
ONE_PLACE = decimals(1)
TWO_PLACES = decimals(2)
THREE_PLACES = decimals(3)
FOUR_PLACES = decimals(4)
EIGHT_PLACES = decimals(8)
PERCENT = percent(1)
PD = percent(2)
P_VALUE = Format('[<0.0001]"< 0.0001";0.0000', _as_p_value)
SCIENTIFIC = Format("0.0E+00", "{:.1e}".format)
SIGNIFICANT = Format("General", _to_three_digits)
"""For a column of unlike figures."""


def interval_text(low: float, high: float) -> str:
    return f"95%: {THREE_PLACES(low)} to {THREE_PLACES(high)}"
