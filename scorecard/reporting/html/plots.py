"""Line and bar charts. Margins are fixed, in points: automatic layout would draw everything twice."""

from itertools import cycle
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from scorecard.arrays import Floats
from scorecard.reporting.charts import Axis, BarChart, LineChart
from scorecard.reporting.colours import BAR_COLOURS, GREY, INK, LINE_COLOURS

PAGE_WIDTH = 500
LETTER_WIDTH = 4.4
_LEGEND = 170
_LEFT, _RIGHT, _BOTTOM, _TOP = 42, 14, 30, 24


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width / 72, height / 72), dpi=72, frameon=False)


def rectangles(lefts: Floats, width: float, bottom: float, tops: Floats, colour: str) -> PolyCollection:
    """Bars as one artist, which is far cheaper than one each."""
    corners = [[(x, bottom), (x, y), (x + width, y), (x + width, bottom)] for x, y in zip(lefts, tops, strict=True)]
    return PolyCollection(corners, facecolors=f"#{colour}", edgecolors=f"#{INK}", linewidths=0.3)


def draw_lines(chart: LineChart, *, half: bool) -> Figure:
    beside = chart.legend == "beside"
    height = 230 if half else max(140, 40 + 11 * len(chart.lines) * beside)
    figure, axes = _frame(chart.title, chart.x.title, chart.y, half, height, right=_LEGEND if beside else _RIGHT)
    styles = zip(cycle(LINE_COLOURS), cycle(("-", "--", "-.")))
    markers = cycle("os^")
    for line in chart.lines:
        colour, dashes = {"guide": (GREY, ":"), "cloud": (GREY, "")}.get(line.role) or next(styles)
        marker = next(markers) if line.role == "points" else "." * (line.role == "cloud")
        axes.plot(
            line.x, line.y, color=f"#{colour}", ls=dashes, lw=1.2, marker=marker, ms=3.5, label=line.name, clip_on=False
        )
    axes.set_xlim(chart.x.low, chart.x.high)
    _mark(axes.xaxis, chart.x)
    if chart.legend == "beside":
        # Given by hand, since matplotlib would skip a name that starts with an underscore.
        names = [line.name if len(line.name) <= 36 else f"{line.name[:35]}…" for line in chart.lines]
        axes.legend(axes.lines, names, loc="upper left", bbox_to_anchor=(1, 1.05), handlelength=2.4, fontsize=7)
    elif len(chart.lines) > 1:
        axes.legend(loc=chart.legend, handlelength=2.4, borderaxespad=0.2, fontsize=7.5)
    return figure


def draw_bars(chart: BarChart, *, half: bool) -> Figure:
    figure, axes = _frame(chart.title, chart.x_title, chart.y, half, height=230 if half else 170)
    places, width = np.arange(len(chart.labels)), 0.76 / len(chart.bars)
    for index, (bars, colour) in enumerate(zip(chart.bars, cycle(BAR_COLOURS))):
        shapes = rectangles(places - 0.38 + index * width, width, 0, np.array(bars.heights), colour)
        shapes.set_label(bars.name)
        axes.add_collection(shapes, autolim=False)
    axes.set_xlim(-0.5, len(places) - 0.5)
    room = (figure.bbox.width - _LEFT - _RIGHT) / len(places)
    every = ceil((max(map(len, chart.labels)) + 1) * LETTER_WIDTH / room)
    axes.set_xticks(places[::every], chart.labels[::every])
    if len(chart.bars) > 1:
        spacing = {"handlelength": 1, "handletextpad": 0.4, "columnspacing": 1, "borderaxespad": 0}
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1.03), ncols=len(chart.bars), **spacing)
    return figure


def _frame(title: str, x_title: str, y: Axis, half: bool, height: float, right: float = _RIGHT) -> tuple[Figure, Axes]:
    width = PAGE_WIDTH / 2 if half else PAGE_WIDTH
    figure = new_figure(width, height)
    across, up = (width - _LEFT - right) / width, (height - _BOTTOM - _TOP) / height
    axes = figure.add_axes((_LEFT / width, _BOTTOM / height, across, up))
    figure.text(0, 1 - 12 / height, title, weight="bold", size=8.5)
    figure.text(_LEFT / width + across / 2, 4 / height, x_title, ha="center")
    figure.text(8 / width, _BOTTOM / height + up / 2, y.title, ha="center", rotation=90, rotation_mode="anchor")
    # A place that is given spares matplotlib from measuring every tick label to find one.
    axes.set_title("", y=1)
    axes.xaxis.set_label_coords(0, 0)
    axes.yaxis.set_label_coords(0, 0)
    axes.set_ylim(y.low, y.high)
    _mark(axes.yaxis, y)
    axes.grid(axis="y")
    return figure, axes


def _mark(drawn: XAxis | YAxis, axis: Axis) -> None:
    drawn.set_major_locator(MultipleLocator(axis.step))
    drawn.set_major_formatter(lambda value, _: axis.format(value))
