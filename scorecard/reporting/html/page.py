"""Turn a document's blocks into text, and fill the templates with it."""

import os
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import count, groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from scorecard.errors import ConfigError
from scorecard.reporting.document import Block, Charts, Document, Figures, GridBlock, TableBlock, TableColumn, rows_of
from scorecard.reporting.formats import TEXT, Value
from scorecard.reporting.html.svg import to_svg
from scorecard.values.wording import visible
from scorecard.version import __version__

_SHORT_TABLE = 24
"""A table of up to this many rows is not split between printed pages."""


def to_page(document: Document) -> str:
    chart_numbers = count(1)
    page = _template("page.html").render(
        document=document,
        render=lambda block: _render(block, chart_numbers),
        built=_build_time().strftime("%Y-%m-%d %H:%M UTC"),
        version=__version__,
    )
    return visible(page)


def to_fragment(document: Document) -> str:
    """For a notebook: the page's body, with its styles confined to it."""
    page = to_page(document)
    style = page[page.index("<style>") + len("<style>") : page.index("@page")]
    style = re.sub(r"(?m)^(:root|html|body)\b", "&", style)
    body = page[page.index("<body>") + len("<body>") : page.rindex("</body>")]
    return f'<style>.scorecard-report {{{style}}}</style><div class="scorecard-report">{body}</div>'


def _render(block: Block, chart_numbers: Iterator[int]) -> Markup:
    """Each kind of block has a template of its name."""
    context: dict[str, Any] = {"block": block}
    match block:
        case GridBlock():
            context["lines"] = _grid(block)
        case TableBlock():
            context |= _table(block)
        case Figures():
            context["figures"] = [(f.label, f.format(f.value), f.remark) for f in block.figures]
        case Charts():
            half = len(block.charts) > 1
            context["charts"] = [Markup(to_svg(c, f"chart{next(chart_numbers)}", half=half)) for c in block.charts]
    return Markup(_template(f"blocks/{type(block).__name__.lower()}.html").render(context))


def _table(table: TableBlock) -> dict[str, Any]:
    columns = [column for column in table.columns if column.on_page]
    rows = rows_of(table.frame if table.abridged is None else table.abridged, columns)
    groups: list[tuple[Value, Sequence[Sequence[Value]]]] = [(None, rows)]
    if table.grouped:
        columns = columns[1:]
        groups = [(title, [row[1:] for row in group]) for title, group in groupby(rows, key=lambda row: row[0])]
    return {
        "classes": f"{table.style} {'whole' if len(rows) <= _SHORT_TABLE else ''}".strip(),
        "headings": [(_classes(column), column.heading) for column in columns],
        "groups": [
            (title, len(part) <= _SHORT_TABLE, [_cells(row, columns) for row in part]) for title, part in groups
        ],
    }


def _grid(grid: GridBlock) -> list[tuple[Value, list[list[Any]]]]:
    """Each line's label, and the pieces that start on it: their cell, height, width and text."""
    lines, above = [], dict[tuple[int, int, int], list[Any]]()
    for (label, *values), cells in zip(rows_of(grid.frame, grid.columns), grid.cells, strict=True):
        here = {}
        for cell, run in groupby(range(len(cells)), key=cells.__getitem__):
            left, *rest = run
            key = cell, left, len(rest)
            here[key] = above.get(key) or [cell, 0, len(rest) + 1, grid.columns[left + 1].format(values[left])]
            here[key][1] += 1
        lines.append((label, [piece for key, piece in here.items() if key not in above]))
        above = here
    return lines


def _cells(row: Sequence[Value], columns: Sequence[TableColumn]) -> list[tuple[str, str]]:
    return [(_classes(column), column.format(value)) for value, column in zip(row, columns, strict=True)]


def _classes(column: TableColumn) -> str:
    return ("text" if column.format == TEXT else "number") + (" strong" if column.strong else "")


def _build_time() -> datetime:
    """Now, or SOURCE_DATE_EPOCH where a reproducible build sets it."""
    given = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(given), UTC) if given else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise ConfigError(f"SOURCE_DATE_EPOCH must be whole seconds since 1970, not '{given}'.") from None


def _template(name: str) -> Template:
    return _environment().get_template(name)


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("scorecard.templates", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
