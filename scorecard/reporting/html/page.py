"""Fill the templates with a document's blocks."""

import os
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from scorecard.errors import ConfigError
from scorecard.reporting.document import Block, Charts, Document, TableBlock
from scorecard.reporting.formats import TEXT
from scorecard.reporting.html.drawing import drawn
from scorecard.values.wording import visible
from scorecard.version import __version__

_SHORT_TABLE = 24
"""A table of up to this many rows is not split between printed pages."""
_TEMPLATES = Environment(
    loader=PackageLoader("scorecard.templates", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def to_page(document: Document, charts: Sequence[Sequence[str]] | None = None) -> str:
    """`charts` are its own, if they have been drawn already."""
    svgs = iter(drawn(document.charts) if charts is None else charts)

    def render(block: Block) -> Markup:
        """Each kind of block has a template of its name."""
        template = _TEMPLATES.get_template(f"blocks/{type(block).__name__.lower()}.html")
        context = _table(block) if type(block) is TableBlock else {}
        if isinstance(block, Charts):
            context["charts"] = map(Markup, next(svgs))
        return Markup(template.render(block=block, **context))

    built = _build_time().strftime("%Y-%m-%d %H:%M UTC")
    page = _TEMPLATES.get_template("page.html")
    return visible(page.render(document=document, render=render, built=built, version=__version__))


def to_fragment(document: Document) -> str:
    """For a notebook: the page's body, with its styles confined to it."""
    page = to_page(document)
    style = page[page.index("<style>") + len("<style>") : page.index("@page")]
    style = re.sub(r"(?m)^(:root|html|body)\b", "&", style)
    body = page[page.index("<body>") + len("<body>") : page.rindex("</body>")]
    return f'<style>.scorecard-report {{{style}}}</style><div class="scorecard-report">{body}</div>'


def _table(table: TableBlock) -> dict[str, Any]:
    columns, groups = table.on_page()
    classes = [("text" if column.format == TEXT else "number") + " strong" * column.strong for column in columns]
    is_short = sum(len(lines) for _, lines in groups) <= _SHORT_TABLE
    return {
        "classes": f"{table.style} {'whole' * is_short}".strip(),
        "headings": [(own, column.heading) for own, column in zip(classes, columns, strict=True)],
        "groups": [
            (title, len(lines) <= _SHORT_TABLE, [zip(classes, line, strict=True) for line in lines])
            for title, lines in groups
        ],
    }


def _build_time() -> datetime:
    """Now, or SOURCE_DATE_EPOCH where a reproducible build sets it."""
    given = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(given), UTC) if given else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        raise ConfigError(f"SOURCE_DATE_EPOCH must be whole seconds since 1970, not '{given}'.") from None
