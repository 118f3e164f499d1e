"""From bins to points."""

from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from scorecard.card.units import MOST_DECIMALS, Units
from scorecard.config.fields import (
    ConfigSection,
    Keyword,
    NotNegative,
    Points,
    Positive,
    Rate,
    Share,
    Texts,
    UpToOne,
    as_keyword,
)

_MOST_STEPS = 200_000


def _number_or(word: str, *, zero: bool) -> BeforeValidator:
    def check(value: Any) -> Any:
        with suppress(TypeError, ValueError, OverflowError):
            if (0 if zero else 1e-6) <= float(value) <= 1e12:
                return float(value)
        if as_keyword(value) == word:
            return word
        raise ValueError(f"must be {word} or a number {'from' if zero else 'above'} 0, not '{str(value)[:60]}'")

    return BeforeValidator(check)


MaxBins = Annotated[int, Field(ge=2, le=50)]
MinShare = Annotated[float, Field(ge=0, le=0.5)]
MinBads = Annotated[int, Field(ge=0)]
Shape = Literal["auto", "monotonic", "increasing", "decreasing", "u", "inverted_u", "free"]


class BinningConfig(ConfigSection):
    """The rules that automatic bins obey."""

    shape: Annotated[Shape, Keyword] = "auto"
    """The shape of the bad rate over a number characteristic."""
    max_bins: MaxBins = 10
    """The most range or category bins of a characteristic."""
    min_share: MinShare | None = None
    """The least share of development rows in a bin. Without it 2%, or less on overwhelming evidence."""
    min_bads: MinBads | None = None
    """The fewest bads in a bin, and the fewest goods. Without it 5, or fewer on overwhelming evidence."""
    min_gap: Share = 0.0
    """The least gap in bad rate between neighbouring bins; 0.01 is one percentage point."""
    penalty: NotNegative = 0.25
    """The log-likelihood that a further bin must gain; 1 is AIC."""
    unknown: Annotated[Literal["worst", "neutral"], Keyword] = "worst"
    """The WoE of a row with no evidence: the characteristic's worst, or 0."""

    @property
    def usual_share(self) -> float:
        return 0.02 if self.min_share is None else self.min_share

    @property
    def usual_bads(self) -> int:
        return 5 if self.min_bads is None else self.min_bads


class SelectionConfig(ConfigSection):
    """The screens that a candidate must pass."""

    min_iv: NotNegative = 0.01
    """The least information value."""
    max_correlation: UpToOne = 0.8
    """The highest correlation between the WoE of two characteristics."""
    max_vif: Annotated[float, Field(gt=1)] = 5
    """The highest variance inflation factor."""
    max_p: UpToOne = 0.05
    """The highest p-value, in the noise screen and in the Wald test."""
    max_characteristics: Annotated[int, Field(ge=1)] = 20
    """The most characteristics on the card."""
    fixed: Texts = ()
    """Exactly these characteristics, and no others. No screen or limit drops one."""


class ModelConfig(ConfigSection):
    """The logistic model."""

    method: Annotated[Literal["woe", "bins"], Keyword] = "woe"
    """One coefficient for each characteristic's WoE, or a value for every bin."""
    ridge: Annotated[float | Literal["auto"], _number_or("auto", zero=False)] = "auto"
    """Under method: bins, how strongly the values are smoothed and shrunk."""
    l1: Annotated[float | Literal["auto"], _number_or("auto", zero=True)] = 0.0
    """The lasso penalty on the coefficients."""
    l2: Annotated[float | Literal["auto"], _number_or("auto", zero=True)] = 0.0
    """The ridge penalty on the coefficients."""
    class_weight: Annotated[float | Literal["balanced"], _number_or("balanced", zero=False)] = 1.0
    """The weight of a bad in the fit. The PD stays calibrated."""
    population_bad_rate: Rate | None = None
    """The true bad rate, where goods were sampled down."""

    @property
    def refits(self) -> bool:
        return self.method == "bins" or bool(self.l1 or self.l2) or self.class_weight != 1


class ScalingConfig(ConfigSection):
    """From log-odds to points."""

    method: Annotated[Literal["odds", "stretch"], Keyword] = "odds"
    """A fixed odds scale, or one stretched to fill the range exactly."""
    range: tuple[Points, Points] = (300, 850)
    """The lowest and the highest score."""
    pdo: Annotated[float, Field(ge=0.01, le=10_000)] = 40
    """The points that double the odds."""
    base_score: float = 600
    """The score at the base odds."""
    base_odds: Positive = 10
    """Goods for each bad at the base score."""
    base_points: bool = False
    """Print the intercept as a row of its own, which every applicant earns, instead of sharing it out."""
    decimals: Annotated[int, Field(ge=0, le=MOST_DECIMALS)] = 0
    """The decimal places of the points, and so of the score."""
    higher_is: Annotated[Literal["better", "worse"], Keyword] = "better"
    """With worse, the score rises with risk, and those at or below a cut-off are approved."""

    @property
    def units(self) -> Units:
        return Units(self.decimals, self.higher_is == "worse")

    @property
    def held_range(self) -> tuple[int, int]:
        low, high = sorted(map(self.units.held, self.range))
        return low, high

    @model_validator(mode="after")
    def _range_holds_the_base(self) -> Self:
        low, high = self.range
        if low >= high:
            raise ValueError(f"needs a range from a lower score to a higher one, not [{low}, {high}]")
        if (high - low) * 10**self.decimals > _MOST_STEPS:
            raise ValueError(
                f"has over {_MOST_STEPS:,} possible scores from {low} to {high} with {self.decimals} decimals; "
                "use fewer decimals or a narrower range"
            )
        if self.method == "odds" and not low <= self.base_score <= high:
            raise ValueError(
                f"has base_score {self.base_score:g} outside the range [{low}, {high}]; "
                "change either, or set method: stretch"
            )
        return self
