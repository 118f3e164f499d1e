"""How a card prints its points.

Inside, points and scores are *held* as whole numbers of the last printed decimal, and higher is always safer. So sums
are exact, and no method needs to know how the card is printed. Whatever a user reads or types is *printed*.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar, cast

from scorecard.arrays import Flags, Integers
from scorecard.card.scale import Scale
from scorecard.values.wording import number_text

MOST_DECIMALS = 4
MOST_STEPS = 2_000_000
"""From a card's lowest score to its highest, in its last decimal. Rows are counted at every step."""
_MOST_LISTED = 2000
Amount = TypeVar("Amount")
"""A number, an array or a column."""


@dataclass(frozen=True)
class Units:
    decimals: int = 0
    rises_with_risk: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.decimals <= MOST_DECIMALS:
            raise ValueError(f"points may have up to {MOST_DECIMALS} decimals, not {self.decimals}")

    @property
    def per_point(self) -> int:
        """The held number that is printed as 1."""
        return int(10**self.decimals) * (-1 if self.rises_with_risk else 1)

    @property
    def plain(self) -> bool:
        return self.per_point == 1

    def printed(self, held: Amount) -> Amount:
        """One division gives the double nearest to the decimal. Adding 0 turns −0.0 into 0.0."""
        value: Any = held
        return cast(Amount, (value / self.per_point if self.decimals else value * self.per_point) + 0)

    def size(self, held: Amount) -> Amount:
        """Of a spread or a shortfall, which has no direction."""
        return Units(self.decimals).printed(held)

    def held(self, printed: float | Decimal) -> int:
        exact = Decimal(str(printed)) * self.per_point
        if not exact.is_finite() or exact != exact.to_integral_value():
            raise ValueError(f"{printed} is not {self.step_words}")
        return int(exact)

    def text(self, held: float) -> str:
        return f"{self.printed(held):z.{self.decimals}f}"

    def ends(self, low: int, high: int) -> tuple[float, float]:
        """A held range as it is printed, the lower figure first."""
        first, last = sorted((self.printed(low), self.printed(high)))
        return first, last

    def span(self, low: int, high: int, start: str = "from") -> str:
        return "{} {} to {}".format(start, *(number_text(end) for end in self.ends(low, high)))

    def shortfall(self, held: float) -> str:
        return f"{self.size(held):.{self.decimals}f} points {self.say('fewer', 'more')}"

    def worth_listing(self, scores: Integers) -> Flags:
        """Of consecutive scores, those for a table of cut-offs: the last decimals are skipped if it would be long."""
        steps = [10**places for places in range(self.decimals + 1)]
        return cast(Flags, scores % next((s for s in steps if len(scores) <= s * _MOST_LISTED), steps[-1]) == 0)

    def anchored(self, base_score: float, base_odds: float, pdo: float) -> Scale:
        """The held scale, from printed figures."""
        return Scale.anchored(base_score * self.per_point, base_odds, pdo * abs(self.per_point))

    @property
    def step_words(self) -> str:
        return f"a multiple of {self.size(1):.{self.decimals}f}" if self.decimals else "a whole number"

    @property
    def held_note(self) -> str:
        """For whoever reads exported code."""
        return f"To add up exactly, points are worked with at {self.per_point} times their printed value."

    def signed(self, scale: Scale) -> tuple[float, float]:
        """The printed offset and factor. The factor is negative if the score rises with risk."""
        return self.printed(scale.offset), self.printed(scale.factor)

    def say(self, usual: str, rising: str) -> str:
        """The words that are true of this card."""
        return rising if self.rises_with_risk else usual
