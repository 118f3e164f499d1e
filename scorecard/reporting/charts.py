"""Charts as plain data. The page draws them as SVG, the workbook as native charts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, isnan, log10
from typing import Literal, Self

from scorecard.reporting.formats import Format, percent

Role = Literal["curve", "points", "guide", "cloud"]
"""A cloud is grey dots with no line."""


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    step: float
    format: Format

    @classmethod
    def covering(cls, title: str, low: float, high: float, format: Format, least_step: float = 1) -> Self:
        step = round_step(high - low, 6, least_step)
        first = floor(low / step)
        return cls(title, first * step, max(ceil(high / step), first + 1) * step, step, format)

    @classmethod
    def of_shares(cls, title: str, highest: float = 1) -> Self:
        return cls.covering(title, 0, highest, percent(0), least_step=0.01)


@dataclass(frozen=True)
class Line:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    role: Role = "curve"


@dataclass(frozen=True)
class LineChart:
    title: str
    x: Axis
    y: Axis
    lines: Sequence[Line]
    legend: Literal["lower right", "upper left", "upper right", "beside"] = "lower right"
    """The corner that the lines leave free, if any."""


@dataclass(frozen=True)
class Bars:
    name: str
    heights: Sequence[float]


@dataclass(frozen=True)
class BarChart:
    title: str
    x_title: str
    labels: Sequence[str]
    y: Axis
    bars: Sequence[Bars]

    @classmethod
    def of_shares(
        cls, title: str, x_title: str, labels: Iterable[str], y_title: str, shares: Mapping[str, Iterable[float]]
    ) -> Self:
        bars = [Bars(name, list(heights)) for name, heights in shares.items()]
        y = Axis.of_shares(y_title, max(height for one in bars for height in one.heights if not isnan(height)))
        return cls(title, x_title, list(labels), y, bars)


@dataclass(frozen=True)
class BinChart:
    """The bad rate of each bin above its share of applicants."""

    title: str
    numbers: Sequence[int]
    """Each bin's number in the table, which holds the labels that are too long for the chart."""
    labels: Sequence[str]
    shares: Sequence[float]
    bad_rates: Sequence[float]
    overall_bad_rate: float
    joined: int
    """How many of the first bins are ranges, whose bad rates a line may join."""

    @property
    def crowded(self) -> bool:
        """Whether there is room only for the bins' numbers."""
        return len(self.numbers) > 13


Chart = LineChart | BarChart | BinChart


def round_step(span: float, most_steps: int, least: float = 1) -> float:
    """The first of 1, 2, 5, 10, 20, ... (or of their tenths) that crosses the span in so many steps."""
    least = max(span / most_steps, least)
    unit = 10.0 ** floor(log10(least))
    return next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= least * (1 - 1e-9))
