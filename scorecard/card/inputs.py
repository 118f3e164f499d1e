"""What a card reads from an applicant. Its characteristics are expressions over these."""

from dataclasses import dataclass

from scorecard.card.extremes import Extremes
from scorecard.values.columns import Reading


@dataclass(frozen=True)
class Input:
    name: str
    reading: Reading
    extremes: Extremes | None = None
