"""A chart as SVG that can be set inline beside others, or as a picture for Word."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from io import BytesIO, StringIO
from itertools import count
from threading import Lock
from typing import Any

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from scorecard.reporting.charts import BarChart, BinChart, Chart, LineChart
from scorecard.reporting.colours import GREY, RULE
from scorecard.reporting.html.bin_plot import draw_bins
from scorecard.reporting.html.plots import draw_bars, draw_lines

_SETTINGS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "scorecard",
    "text.parse_math": False,
    "font.family": "DejaVu Sans",
    "font.size": 8,
    "text.color": "#2B3138",
    "axes.labelcolor": "#2B3138",
    "axes.edgecolor": f"#{GREY}",
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": f"#{RULE}",
    "grid.linewidth": 0.5,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
}
_EAST_ASIAN_FONTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
_SETTINGS_IN_USE = Lock()
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_TAG = re.compile(r"<[^>]+>")
_ID_OR_REFERENCE = re.compile(r'( id="|href="#|url\(#)')


def to_svgs(blocks: Iterable[Sequence[Chart]]) -> list[list[str]]:
    """All the charts of a page. Those of one block stand side by side."""
    names = (f"chart{number}" for number in count(1))
    with _own_settings():
        return [[_to_svg(chart, next(names), half=len(block) > 1) for chart in block] for block in blocks]


def _to_svg(chart: Chart, name: str, *, half: bool) -> str:
    """`name` starts every id, and must be unique in the page."""
    file, figure = StringIO(), _drawn(chart, half)
    FigureCanvasSVG(figure).print_svg(file, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
    # The head goes: its style rule would reach the whole page, and its size is for the page to set.
    body = file.getvalue().split("</defs>", 1)[1]
    body = _TAG.sub(lambda tag: _ID_OR_REFERENCE.sub(rf"\1{name}-", tag[0]), body)
    width, height = figure.get_size_inches() * 72
    return f'<svg viewBox="0 0 {width:g} {height:g}" role="img" aria-label="{escape(chart.title)}">{body}'


def to_png(chart: Chart, *, half: bool = False) -> bytes:
    file = BytesIO()
    with _own_settings():
        matplotlib.rcParams["font.family"] = ["DejaVu Sans", *sorted(set(_EAST_ASIAN_FONTS) & set(get_font_names()))]
        _drawn(chart, half).savefig(file, format="png", dpi=200, metadata={"Software": None})
    return file.getvalue()


def _drawn(chart: Chart, half: bool) -> Figure:
    match chart:
        case LineChart():
            return draw_lines(chart, half=half)
        case BarChart():
            return draw_bars(chart, half=half)
        case BinChart():
            return draw_bins(chart)


@contextmanager
def _own_settings() -> Iterator[None]:
    """Matplotlib's defaults and ours, whatever the caller has set. The caller's come back afterwards."""
    defaults: Any = matplotlib.rcParamsDefault
    settings: Any = {key: defaults[key] for key in defaults if key != "backend"} | _SETTINGS
    with _SETTINGS_IN_USE, matplotlib.rc_context(settings), warnings.catch_warnings():
        # The browser sets the text in its own fonts, so a glyph that matplotlib lacks is no loss.
        warnings.filterwarnings("ignore", message="Glyph .* missing from|Matplotlib currently does not support")
        yield
