"""The chart of a characteristic's bins.

Every value is printed beside its mark, so it needs no axes, which are most of the cost of a matplotlib chart.
Places are in points from the lower left corner.
"""

import re
import textwrap
from math import ceil

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, Transform

from scorecard.reporting.charts import BinChart
from scorecard.reporting.colours import GREY, INK, PALE
from scorecard.reporting.formats import PERCENT
from scorecard.reporting.html.plots import LETTER_WIDTH, PAGE_WIDTH, new_figure, rectangles
from scorecard.values.wording import width

_LEFT, _RIGHT = 44, 56
_LINE_HEIGHT, _LABEL_LINES = 9, 3
_BARS_HEIGHT, _RATES_HEIGHT = 22, 48
_NARROWEST_VALUE = 26


def draw_bins(chart: BinChart) -> Figure:
    room = (PAGE_WIDTH - _LEFT - _RIGHT) / len(chart.labels)
    middles = _LEFT + room * (np.arange(len(chart.labels)) + 0.5)
    letters = int(room / LETTER_WIDTH * 1.05)
    labels = [
        [f"{number}", *([] if chart.crowded else wrapped(label, letters))]
        for number, label in zip(chart.numbers, chart.labels, strict=True)
    ]
    floor = 4.0 + _LINE_HEIGHT * max(map(len, labels))
    rates_floor = floor + _BARS_HEIGHT + 17
    figure = new_figure(PAGE_WIDTH, rates_floor + _RATES_HEIGHT + 15)

    shares, rates = np.array(chart.shares), np.array([*chart.bad_rates, chart.overall_bad_rate])
    tops = floor + _BARS_HEIGHT * shares / shares.max()
    *heights, average = rates_floor + _RATES_HEIGHT * rates / rates.max()
    bar_width = min(0.6 * room, 46)
    bars = rectangles(middles - bar_width / 2, bar_width, floor, tops, PALE)
    bars.set_transform(_in_points(figure))
    figure.add_artist(bars)
    _rule(figure, floor, "-")
    _rule(figure, average, ":")
    _draw(figure, Line2D(middles[: chart.joined], heights[: chart.joined], color=f"#{INK}", lw=1.2))
    _draw(figure, Line2D(middles, heights, color=f"#{INK}", ls="", marker="o", ms=4))

    _write(figure, 0, rates_floor + _RATES_HEIGHT / 2, "Bad rate", align="left", colour=GREY)
    _write(figure, 0, floor + 6, "Share", align="left", colour=GREY)
    _write(figure, 0, floor - _LINE_HEIGHT - 1, "Bin", align="left", colour=GREY)
    _write(figure, PAGE_WIDTH, average - 2.5, f"All: {PERCENT(chart.overall_bad_rate)}", align="right", colour=GREY)
    for index in range(0, len(labels), ceil(_NARROWEST_VALUE / room)):
        middle = middles[index]
        _write(figure, middle, heights[index] + 6, PERCENT(chart.bad_rates[index]), colour=INK)
        _write(figure, middle, tops[index] + 3, PERCENT(chart.shares[index]), colour=GREY)
        for line, text in enumerate(labels[index], start=1):
            _write(figure, middle, floor - 1 - _LINE_HEIGHT * line, text, colour="2B3138" if line > 1 else GREY)
    return figure


def wrapped(label: str, letters: int) -> list[str]:
    """A label on short lines, ending in … where it does not fit. A number is shown whole or not at all."""
    room = max(letters * len(label) // max(width(label), 1), 2)
    # The label ends at a word that is too long for a line, with the start of that word unless it is a number.
    label = re.sub(rf"(?s)(?=\S{{{room + 1}}})([^\W\d]\S{{{room - 2}}})?.*", r"\1…", label)
    return textwrap.wrap(label, room, max_lines=_LABEL_LINES, placeholder=" …", break_on_hyphens=False)


def _in_points(figure: Figure) -> Transform:
    return Affine2D().scale(1 / 72) + figure.dpi_scale_trans


def _rule(figure: Figure, height: float, dashes: str) -> None:
    _draw(figure, Line2D([_LEFT, PAGE_WIDTH - _RIGHT + 8], [height] * 2, color=f"#{GREY}", ls=dashes, lw=0.6))


def _draw(figure: Figure, line: Line2D) -> None:
    line.set_transform(_in_points(figure))
    figure.add_artist(line)


def _write(figure: Figure, x: float, y: float, text: str, *, colour: str, align: str = "center") -> None:
    figure.text(x, y, text, ha=align, size=7.5, color=f"#{colour}", transform=_in_points(figure))
