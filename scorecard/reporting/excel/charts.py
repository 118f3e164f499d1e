"""Native charts, and the sheet of figures that they are drawn from."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from numbers import Real
from typing import Any

from openpyxl import chart as native
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal, StrData, StrRef, StrVal
from openpyxl.chart.series import Series, SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, OneCellAnchor
from openpyxl.drawing.text import CharacterProperties, Paragraph, ParagraphProperties
from openpyxl.drawing.xdr import XDRPositiveSize2D
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from scorecard.reporting.charts import Axis, BarChart, BinChart, Chart, LineChart
from scorecard.reporting.colours import BAR_COLOURS, GREY, INK, LINE_COLOURS, PALE, RULE
from scorecard.reporting.excel.cells import BODY, ListSheet
from scorecard.reporting.excel.layout import POINTS_PER_LETTER
from scorecard.reporting.formats import FOUR_PLACES, PERCENT, TEXT, Format, Value
from scorecard.values.wording import visible, width

_EMU_PER_POINT = 12_700
_LONGEST_LABEL = 28


class ChartData(ListSheet):
    """A list for each series. It is hidden so that it is not printed; the tables show what a reader needs."""

    def __init__(self, sheet: Worksheet) -> None:
        super().__init__(sheet)
        sheet.title, sheet.freeze_panes = "Chart data", "A3"

    def numbers(self, chart: Chart, name: str, values: Sequence[Value], format: Format) -> NumRef:
        """A chart keeps a copy of its cells, which is all that a preview reads."""
        cells, stored = self._add(chart, name, values, format)
        points = [NumVal(place, v=f"{value:.16g}") for place, value in enumerate(stored) if isinstance(value, Real)]
        return NumRef(cells, NumData(format.excel, len(stored), points))

    def labels(self, chart: Chart, name: str, values: Sequence[str]) -> StrRef:
        cells, stored = self._add(chart, name, values, TEXT)
        return StrRef(cells, StrData(len(stored), [StrVal(place, text or "") for place, text in enumerate(stored)]))

    def _add(self, chart: Chart, name: str, values: Sequence[Value], format: Format) -> tuple[str, list[Any]]:
        sheet, column = self.sheet, self.add(chart.title, name, values, replace(BODY, number_format=format.excel))
        sheet.column_dimensions[get_column_letter(column)].width = 22
        stored = [sheet.cell(row, column).value for row in range(3, len(values) + 3)]
        return str(native.Reference(sheet, column, 3, column, len(values) + 2)), stored


def place_charts(
    sheet: Worksheet, charts: Sequence[Chart], data: ChartData, row: int, widths: Sequence[float], height: float
) -> None:
    """Side by side across the sheet, inside one tall row."""
    each = sum(widths) * 0.99 / len(charts)
    for index, chart in enumerate(charts):
        column, offset = 0, index * each
        while offset > widths[column]:
            column, offset = column + 1, offset - widths[column]
        drawn = _draw(chart, data)
        corner = AnchorMarker(col=column, colOff=_emu(offset * POINTS_PER_LETTER), row=row - 1)
        drawn.anchor = OneCellAnchor(corner, XDRPositiveSize2D(_emu(each * POINTS_PER_LETTER), _emu(height - 2)))
        sheet.add_chart(drawn)


def _draw(chart: Chart, data: ChartData) -> Any:
    match chart:
        case LineChart():
            drawn = _lines(chart, data)
        case BarChart():
            drawn = _bars(chart, data)
        case BinChart():
            drawn = _bins(chart, data)
    drawn.legend.position = "b"
    drawn.roundedCorners = False
    drawn.graphical_properties = GraphicalProperties(ln=LineProperties(noFill=True))
    drawn.y_axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill=RULE))
    drawn.x_axis.majorGridlines = None
    drawn.x_axis.tickLblPos = "low"
    return drawn


def _lines(chart: LineChart, data: ChartData) -> Any:
    drawn: Any = native.ScatterChart(scatterStyle="lineMarker", varyColors=False)
    styles = zip(cycle(LINE_COLOURS), cycle(("solid", "dash", "dashDot")))
    for line in chart.lines:
        x = data.numbers(chart, chart.x.title, line.x, FOUR_PLACES)
        y = data.numbers(chart, line.name, line.y, FOUR_PLACES)
        series = XYSeries(tx=SeriesLabel(v=visible(line.name)), xVal=AxDataSource(numRef=x), yVal=NumDataSource(y))
        grey, marked = line.role in ("guide", "cloud"), line.role in ("points", "cloud")
        _stroke(series, *((GREY, "sysDot") if grey else next(styles)), marked=marked)
        if line.role == "cloud":
            series.graphicalProperties = GraphicalProperties(ln=LineProperties(noFill=True))
        drawn.series.append(series)
    _name(drawn, chart.title, size=10)
    _scale(drawn.x_axis, chart.x)
    _scale(drawn.y_axis, chart.y)
    drawn.x_axis.crosses = drawn.y_axis.crosses = "min"
    return drawn


def _bars(chart: BarChart, data: ChartData) -> Any:
    drawn: Any = native.BarChart(gapWidth=50, varyColors=False)
    labels = data.labels(chart, chart.x_title, chart.labels)
    for bars, colour in zip(chart.bars, cycle(BAR_COLOURS)):
        drawn.series.append(_series(data.numbers(chart, bars.name, bars.heights, PERCENT), labels, bars.name, colour))
    _name(drawn, chart.title, size=10)
    _show(drawn.x_axis, chart.x_title)
    _scale(drawn.y_axis, chart.y)
    return drawn


def _bins(chart: BinChart, data: ChartData) -> Any:
    names = map(str, chart.numbers) if chart.crowded else map(_bin_label, chart.numbers, chart.labels)
    labels = data.labels(chart, "Bin", list(names))
    drawn: Any = native.BarChart(gapWidth=80, varyColors=False)
    drawn.series.append(_series(data.numbers(chart, "Share", chart.shares, PERCENT), labels, "Share (left)", PALE))
    rates: Any = native.LineChart(varyColors=False)
    series = _series(data.numbers(chart, "Bad rate", chart.bad_rates, PERCENT), labels, "Bad rate (right)", INK)
    _stroke(series, INK, "solid", marked=True)
    # A line into a level, a special code or the blanks would suggest an order that is not there.
    series.graphicalProperties.line = LineProperties(noFill=True)
    rates.series.append(series)
    if chart.joined > 1:
        ranges = data.numbers(chart, "Bad rate of the ranges", chart.bad_rates[: chart.joined], PERCENT)
        rates.series.append(trend := _series(ranges, labels, "Over the ranges", INK))
        _stroke(trend, INK, "solid", marked=False)
    _show(drawn.x_axis, "")
    _scale(drawn.y_axis, Axis.of_shares("Share", max(chart.shares)))
    _scale(rates.y_axis, Axis.of_shares("Bad rate", max(chart.bad_rates)))
    rates.y_axis.axId, rates.y_axis.crosses, rates.y_axis.majorGridlines = 200, "max", None
    drawn += rates
    return drawn


def _bin_label(number: int, label: str) -> str:
    return f"{number}: {label}" if width(label) <= _LONGEST_LABEL else f"bin {number}"


def _series(values: NumRef, labels: StrRef, name: str, colour: str) -> Any:
    series: Any = Series(tx=SeriesLabel(v=visible(name)), cat=AxDataSource(strRef=labels), val=NumDataSource(values))
    series.graphicalProperties = GraphicalProperties(solidFill=colour)
    return series


def _stroke(series: Any, colour: str, dashes: Any, *, marked: bool) -> None:
    series.graphicalProperties = GraphicalProperties(ln=LineProperties(solidFill=colour, w=_emu(1.5), prstDash=dashes))
    series.smooth = False
    series.marker.symbol, series.marker.size = "circle" if marked else "none", 6
    series.marker.graphicalProperties = GraphicalProperties(solidFill=colour, ln=LineProperties(solidFill=colour))


def _scale(drawn: Any, axis: Axis) -> None:
    _show(drawn, axis.title)
    drawn.scaling.min, drawn.scaling.max, drawn.majorUnit = axis.low, axis.high, axis.step
    drawn.number_format = axis.format.excel


def _show(axis: Any, title: str) -> None:
    axis.delete = False
    axis.txPr = RichText(p=[Paragraph(pPr=ParagraphProperties(defRPr=CharacterProperties(sz=800)), r=[])])
    if title:
        _name(axis, title, size=9)


def _name(owner: Any, title: str, size: int) -> None:
    owner.title = visible(title)
    owner.title.overlay = False
    for paragraph in owner.title.tx.rich.p:
        paragraph.pPr = ParagraphProperties(defRPr=CharacterProperties(sz=100 * size, b=size > 9))


def _emu(points: float) -> int:
    return round(points * _EMU_PER_POINT)
